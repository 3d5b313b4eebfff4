import base64
import copy
import dataclasses
import json
import struct
import unicodedata
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.assets.shapes import model_of, png, quad, signboard, texture
from vrguide.assets.clips import sample_clip
from vrguide.assets.gltf_reader import parse_model, read_model
from vrguide.assets.gltf_writer import write_glb
from vrguide.assets.model import Channel, Clip, Light, Material, Mesh, Node
from vrguide.assets.placement import bounds, model_from_nodes
from vrguide.errors import InputError


def everything():
    """A model that sets every field."""
    moved = texture(
        [[[9, 8, 7]]], uv_set=1, wrap=("clamp", "mirror"), offset=(0.5, 0), rotation=1, scale=(2, 3)
    )
    sharp = texture([[[1, 2, 3, 4]]], nearest=True)
    maps = {"colour_map": moved, "metallic_roughness_map": sharp, "emissive_map": moved}
    maps |= {"normal_map": sharp, "normal_scale": 0.5, "occlusion_map": sharp, "occlusion_strength": 0.25}
    ours = {"foliage": True, "casts_shadow": False, "sway": 0.1, "flicker": 0.2, "scattering": 0.3}
    flags = {
        "alpha_mode": "MASK",
        "alpha_cutoff": 0.25,
        "double_sided": True,
        "unlit": True,
        "alpha_occludes": True,
    }
    material = Material("æ", (0.1, 0.2, 0.3, 0.4), 0.5, 0.6, (4.0, 2.0, 1.0), **maps, **ours, **flags)
    uvs = (np.full((4, 2), 0.25, "f4"), np.full((4, 2), 0.5, "f4"))
    sign = Mesh(
        "sign", (quad(material=material, uvs=uvs, colours=np.full((4, 4), 0.5, "f4")), quad(normals=None))
    )
    lamp = Light((1, 0.5, 0.25), 3, 7, 0.5)
    node = Node("sign", 1, (1, 2, 3), (0, 1, 0, 0), (-1, 2, 3), 1, None, lamp, False, False, True, (5, 50))
    times, base = np.array([0, 1], "f4"), signboard()
    channels = (
        Channel(0, "translation", "STEP", times, np.ones((2, 3), "f4")),
        Channel(1, "rotation", "LINEAR", times, np.array([[0, 0, 0, 1], [0, 1, 0, 0]], "f4")),
        Channel(3, "weights", "CUBICSPLINE", times, np.ones((2, 3, 1), "f4")),
    )
    meshes = (dataclasses.replace(base.meshes[0], morph_weights=(0.5,)), sign)
    clips = (Clip("wave", channels),)
    return dataclasses.replace(base, nodes=(*base.nodes, node), meshes=meshes, clips=clips, copyright="CC0")


def plain(value):
    if dataclasses.is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray) else value


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def as_json(model):
    glb = write_glb(model)
    (length,) = struct.unpack_from("<I", glb, 12)
    document = json.loads(glb[20 : 20 + length])
    document["buffers"][0]["uri"] = data_uri(glb[28 + length :])
    return document


def parse(document, folder=None):
    return parse_model(json.dumps(document).encode(), "test.gltf", folder)


def bare(data, accessor, view=None, **primitive):
    """A document with one primitive whose positions are `data`."""
    return {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": data_uri(data), "byteLength": len(data)}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data), **(view or {})}],
        "accessors": [{"bufferView": 0, "type": "VEC3", "componentType": 5126, **accessor}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, **primitive}]}],
        "nodes": [{"mesh": 0}],
    }


def first_primitive(document):
    return parse(document).meshes[0].primitives[0]


TRIANGLE = np.eye(3, dtype="<f4").tobytes()
EVERYTHING, EVERYTHING_GLB = as_json(everything()), write_glb(everything())


def test_every_field_survives_writing_and_reading():
    assert plain(parse_model(EVERYTHING_GLB, "test.glb")) == plain(everything())


def test_equal_images_are_stored_once():
    assert len(EVERYTHING["images"]) == 2


def test_an_endless_draw_range_can_be_written():
    model = parse_model(write_glb(model_of(quad(), draw_range=(5, np.inf))), "test.glb")
    assert model.nodes[0].draw_range[1] > 1e6


def test_quantised_and_interleaved_values_are_scaled_as_the_specification_says():
    data = struct.pack("<12h", 32767, 0, -32768, 99, -32767, 16384, 0, 99, 0, 0, 0, 99)
    document = bare(data, {"componentType": 5122, "normalized": True, "count": 3}, {"byteStride": 8})
    expected = [[1, 0, -1], [-1, 16384 / 32767, 0], [0, 0, 0]]
    assert np.allclose(first_primitive(document).positions, expected)


@pytest.mark.parametrize(
    ("mode", "expected"), [(5, [[0, 1, 2], [1, 3, 2], [2, 3, 4]]), (6, [[1, 2, 0], [2, 3, 0], [3, 4, 0]])]
)
def test_strips_and_fans_become_triangles(mode, expected):
    assert first_primitive(bare(bytes(60), {"count": 5}, mode=mode)).triangles.tolist() == expected


def test_lines_are_left_out():
    assert parse(bare(TRIANGLE, {"count": 3}, mode=1)).meshes[0].primitives == ()


def test_children_listed_before_their_parents_keep_their_places():
    document = bare(TRIANGLE, {"count": 3})
    mirror = [-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1]
    document["nodes"] = [{"mesh": 0, "translation": [1, 0, 0]}, {"children": [0], "matrix": mirror}]
    assert np.allclose(bounds(parse(document)), [[6, 0, 0], [8, 1, 1]])


def test_only_the_default_scene_is_shown():
    document = bare(TRIANGLE, {"count": 3})
    document |= {"nodes": [{"mesh": 0}] * 2, "scenes": [{"nodes": [0]}, {"nodes": [1]}], "scene": 1}
    assert [node.mesh for node in parse(document).nodes] == [None, 0]


def test_a_node_may_override_its_meshs_morph_weights():
    document = as_json(signboard())
    document["nodes"][3]["weights"] = [0.5]
    assert bounds(parse(document))[1, 1] == pytest.approx(2.5)


@pytest.mark.parametrize(
    ("name", "uri"),
    [
        ("a b❤.bin", "a%20b%E2%9D%A4.bin"),
        ("100%20.bin", "100%20.bin"),
        ("å.bin", unicodedata.normalize("NFD", "å.bin")),
    ],
)
def test_files_are_found_however_their_names_are_spelt(tmp_path, name, uri):
    document = bare(TRIANGLE, {"count": 3})
    document["buffers"][0]["uri"] = uri
    (tmp_path / name).write_bytes(TRIANGLE)
    (tmp_path / "model.gltf").write_text(json.dumps(document), encoding="utf-8-sig")
    assert (
        read_model(tmp_path / "model.gltf").meshes[0].primitives[0].positions.tolist() == np.eye(3).tolist()
    )


@pytest.mark.parametrize(
    ("uri", "cause"),
    [
        ("../outside.bin", "outside the model's folder"),
        ("%2e%2e/outside.bin", "outside the model's folder"),
        ("{root}/outside.bin", "outside the model's folder"),
        ("link.bin", "outside the model's folder"),
        ("file://{root}/outside.bin", "nothing is fetched"),
        ("absent.bin", "cannot read"),
        ("nul%00.bin", "cannot be a file name"),
        (".", "not a file"),
    ],
)
def test_only_files_in_the_models_folder_are_read(tmp_path, uri, cause):
    (tmp_path / "outside.bin").write_bytes(TRIANGLE)
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "link.bin").symlink_to(tmp_path / "outside.bin")
    document = bare(TRIANGLE, {"count": 3})
    document["buffers"][0]["uri"] = uri.format(root=tmp_path)
    with pytest.raises(InputError, match=cause):
        parse(document, tmp_path / "model")


def changed(path, value):
    document = place = copy.deepcopy(EVERYTHING)
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    return document


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("asset", "version"), "1.0", "glTF 1.0"),
        (("extensionsRequired",), ["KHR_texture_basisu"], "KTX2.*compression turned off"),
        (("nodes", 4, "children"), [0], "cycle"),
        (("nodes", 3, "children"), [4], "child of both"),
        (("nodes", 4, "mesh"), 7, r"nodes\[4\].*only 2"),
        (("nodes", 4, "translation"), [0, float("nan"), 0], "translation"),
        (("nodes", 4, "extras", "vrguide", "version"), 2, "newer vrguide"),
        (("accessors", 0, "count"), 10**11, "limit"),
        (("accessors", 0, "count"), 5, "bytes"),
        (("bufferViews", 0, "byteLength"), 10**6, "buffer has only"),
        (("images", 0), {"uri": data_uri(png([[1, 2]])[:-20])}, r"images\[0\].*damaged"),
        (("buffers", 0, "uri"), "beside.bin", "separate file"),
    ],
)
def test_a_broken_document_is_refused_with_its_place_and_cause(path, value, message):
    with pytest.raises(InputError, match=message):
        parse(changed(path, value))


def test_a_position_that_is_not_a_number_is_refused():
    with pytest.raises(InputError, match="NaN"):
        parse(bare(np.full(9, np.nan, "<f4").tobytes(), {"count": 3}))


def test_a_triangle_beyond_the_vertices_is_refused():
    broken = dataclasses.replace(quad(), triangles=np.array([[0, 1, 9]]))
    with pytest.raises(InputError, match="vertex 9"):
        parse_model(write_glb(model_of(broken)), "test.glb")


@given(st.integers(0, len(EVERYTHING_GLB) - 1))
def test_a_file_cut_short_anywhere_is_refused(length):
    with pytest.raises(InputError):
        parse_model(EVERYTHING_GLB[:length], "test.glb")


def paths_in(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [found for key, item in items for found in [(*path, key), *paths_in(item, (*path, key))]]


def use(model):
    bounds(model)
    for clip in model.clips:
        model_from_nodes(model, sample_clip(model, clip, 0.3))


ODD_VALUES = [
    None,
    True,
    -1,
    0,
    1,
    2,
    3,
    0.5,
    2**40,
    1e300,
    "",
    "VEC4",
    "data:,",
    [],
    [0],
    [[]],
    {},
    {"index": 0},
]


@settings(max_examples=600)
@given(st.sampled_from(paths_in(EVERYTHING)), st.sampled_from(ODD_VALUES))
def test_any_wrong_value_gives_a_usable_model_or_an_input_error(path, value):
    with suppress(InputError):
        use(parse(changed(path, value)))


@settings(max_examples=300)
@given(st.integers(0, len(EVERYTHING_GLB) - 1), st.integers(0, 255))
def test_any_damaged_byte_gives_a_usable_model_or_an_input_error(place, byte):
    with suppress(InputError):
        use(parse_model(EVERYTHING_GLB[:place] + bytes([byte]) + EVERYTHING_GLB[place + 1 :], "test.glb"))
