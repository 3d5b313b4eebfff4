import contextlib

import numpy as np
import pytest

from tests.authoring.scans import exports
from tests.authoring.scans.exports import COLOURS, EXPORTS, FAR, SHAPE, drawn, imported, written
from vrguide.assets.gltf_reader import read_model
from vrguide.assets.gltf_writer import write_glb
from vrguide.assets.model import Light, Mesh, Model, Node, Primitive
from vrguide.assets.placement import model_from_nodes
from vrguide.authoring.scans.importing import import_scan
from vrguide.authoring.scans.looks import vertex_colours
from vrguide.errors import InputError

QUAD = np.array([[0, 1, 2], [0, 2, 3]])


@pytest.mark.parametrize("export", EXPORTS)
def test_a_far_model_keeps_its_colours_and_every_tenth_of_a_millimetre(export, tmp_path):
    report, model = imported(written(export, tmp_path))
    [part] = drawn(model)
    assert (report.scan.metres, report.scan.up, report.triangles) == (0.01, "z", 2)
    assert np.abs(part.positions).max() < 6
    apart = np.linalg.norm(report.scan.from_site(part.positions)[:, None] - (SHAPE + FAR), axis=2)
    assert apart.min(axis=1).max() < 0.01
    assert vertex_colours(part)[:, :3] == pytest.approx(COLOURS[apart.argmin(axis=1)] / 255, abs=0.02)
    first, second, third = part.positions[part.triangles[0]]
    assert np.cross(second - first, third - first)[1] > 0
    guessed = any("guessed" in note for note in report.notes)
    assert guessed == (export in (exports.obj, exports.ply_text, exports.ply_binary))


@pytest.mark.parametrize("export", [exports.ply_text, exports.ply_binary, exports.fbx_binary, exports.obj])
def test_a_damaged_file_is_read_or_refused_and_never_a_bug(export, tmp_path):
    path, random = written(export, tmp_path), np.random.default_rng(0)
    sound, refused = path.read_bytes(), 0
    for attempt in range(16):
        data = bytearray(sound[: random.integers(len(sound))] if attempt % 2 else sound)
        if export in (exports.ply_text, exports.ply_binary) and data:  # the others can crash Assimp itself
            data[random.integers(len(data))] = random.integers(256)
        path.write_bytes(data)
        refused += 1
        with contextlib.suppress(InputError):
            imported(path)
            refused -= 1
    assert refused >= 4


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        (
            "a.ply",
            b"ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nend_header\n1\n",
            "point cloud",
        ),
        ("a.ply", b"ply\nformat ascii 1.0\nelement face 90000000\nend_header\n", "limit is 20,000,000"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\n", "point cloud.*Build a mesh"),
        ("a.obj", b"v 0 0 zero\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "not a number"),
        ("a.e57", b"", "point cloud"),
        ("a.dae", b"<COLLADA>", "cannot be read"),
        ("a.skp", b"", r"Give one of: \.glb"),
    ],
)
def test_what_cannot_be_imported_is_told_why(name, data, message, tmp_path):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=message):
        imported(tmp_path / name)


def test_a_texture_outside_the_folder_is_not_read_and_is_named(tmp_path):
    (tmp_path / "private.png").write_bytes(exports.picture())
    (tmp_path / "in").mkdir()
    path = written(exports.obj, tmp_path / "in")
    (path.parent / "my scan.mtl").write_text("newmtl m\nmap_Kd ../private.png\n")
    report, model = imported(path)
    assert drawn(model)[0].material.colour_map is None
    assert any('"../private.png" was not found' in note for note in report.notes)


@pytest.mark.parametrize(
    ("size", "metres"),
    [
        ((12, 3, 8), 1),
        ((300, 40, 200), 1),
        ((500, 280, 400), 0.01),
        ((9000, 1500, 7000), 0.01),
        ((8000, 3000, 6000), 0.001),
    ],
)
@pytest.mark.parametrize("up", ["y", "z"])
def test_unit_and_axis_are_guessed_aloud_unless_given(size, metres, up, tmp_path):
    corners = np.array([[0, 0, 0], [0, 0, 1], [1, 0, 1], [1, 0, 0], [0, 1, 0], [1, 1, 0]]) * size
    lines = [f"v {x} {y} {z}" if up == "y" else f"v {x} {-z} {y}" for x, y, z in corners]
    (tmp_path / "room.obj").write_text("\n".join([*lines, "f 1 2 3 4", "f 1 4 6 5"]))
    report, _ = imported(tmp_path / "room.obj")
    assert (report.scan.metres, report.scan.up) == (metres, up)
    assert np.array(report.bounds) == pytest.approx(np.array([(0, 0, 0), size]) * metres)
    assert sum("guessed" in note for note in report.notes) == 2
    report, _ = imported(tmp_path / "room.obj", metres=0.0254, up="y")
    assert (report.scan.metres, report.scan.up) == (0.0254, "y")
    assert not any("guessed" in note for note in report.notes)


def test_a_modelled_gltf_keeps_its_coordinates_instances_and_lights(tmp_path):
    floor = Mesh("tile", (Primitive(np.array([[0, 0, 0], [0, 0, 4], [4, 0, 4], [4, 0, 0.0]]), QUAD),))
    lamp = Node("lamp", 0, (1, 2, 3), light=Light((1, 1, 1), 5, 6))
    model = Model((Node("a", mesh=0), Node("b", translation=(4, 0, 0), mesh=0), lamp), (floor,))
    (tmp_path / "hall.glb").write_bytes(write_glb(model))
    report, made = imported(tmp_path / "hall.glb")
    assert (report.notes, report.bounds, len(made.meshes)) == ((), ((0, 0, 0), (8, 0, 4)), 1)
    assert made.nodes[-1].light == lamp.light
    assert model_from_nodes(made)[-1, :3, 3] == pytest.approx([1, 2, 3])


def test_a_gltf_on_a_map_is_z_up_in_centimetres_whatever_its_format_says(tmp_path):
    model = Model((Node("a", translation=tuple(FAR), mesh=0),), (Mesh("", (Primitive(SHAPE, QUAD),)),))
    (tmp_path / "far.glb").write_bytes(write_glb(model))
    report, made = imported(tmp_path / "far.glb")
    assert (report.scan.metres, report.scan.up) == (0.01, "z")
    assert np.abs(report.scan.from_site(drawn(made)[0].positions) - (SHAPE + FAR)).max() < 0.01


def test_the_import_reports_progress_from_its_process_and_a_failure_keeps_the_old_model(tmp_path):
    path, target, shares = written(exports.collada, tmp_path), tmp_path / "site" / "scan.glb", []
    assert import_scan(path, target, None, lambda step, share: shares.append(share)).triangles == 2
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(InputError, match=r"scan\.dae: the model cannot be read"):
        import_scan(path, target)
    assert len(read_model(target).meshes) == 1
    assert list(target.parent.iterdir()) == [target]
