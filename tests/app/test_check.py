"""`vrguide check` on a small site with faults put in."""

import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.nav.yard import box, yard
from tests.site.samples import yard_site
from vrguide.app.check import check, examine
from vrguide.app.checking import weight
from vrguide.app.loading import find_site, load
from vrguide.assets.gltf_writer import write_glb
from vrguide.assets.model import Material, Mesh, Node, Primitive, Texture

TOML = "site.toml"
IN_THE_AIR = (TOML, "[-8.5, 0, -8.5]", "[-8.5, 1.5, -8.5]")


def added(tables):
    return TOML, "[tours.full]", f"{tables}\n[tours.full]"


def found(folder):
    """Severity and place, without the folder."""
    problems = examine(str(folder))[1]
    assert all(problem.cause and problem.remedy for problem in problems)
    return [(each.severity, each.where.removeprefix(f"{folder}/")) for each in problems]


def test_a_sound_site_has_no_problem(tmp_path):
    assert check(str(yard_site(tmp_path)))["problems"] == []


def test_every_kind_of_problem_is_reported_at_once_and_none_brings_false_ones(tmp_path):
    folder = yard_site(
        tmp_path,
        IN_THE_AIR,
        (TOML, "name =", "nmae ="),
        (TOML, "[-3, 3.06, 0], inner = 2.0", "[-3, nan, 0], inner = -2.0"),
        (TOML, "[3, 0, 8], inner = 2.0, outer = 4.0 }", "[3, 0, 8] }, { position = [-6, 0, -7] }"),
        (TOML, 'id = "pump"', 'id = "pump"\nscript = "pump.xml"'),
        (TOML, 'id = "garden"', 'id = "garden"\nscript = "garden.xml"'),
        ("texts.csv", "(wall_l2)", "(wal)"),
        ("texts.csv", "The garden", ""),
        ("texts.csv", "Åse", "\u0378"),
    )
    (folder / "pump.xml").write_text('<bml id="b"><gaze id="g" target="pumpe"/></bml>')
    (folder / "garden.xml").write_text("<bml")
    assert sorted(found(folder)) == [
        ("error", "garden.xml line 1"),
        ("error", "pump.xml line 1"),
        ("error", "site.toml, features[1].activation[1].inner"),
        ("error", "site.toml, features[1].activation[1].position"),
        ("error", "site.toml, garden_g1"),
        ("error", "site.toml, nmae"),
        ("error", "texts.csv row 2, column text_en"),
        ("error", "texts.csv row 4, column text_en"),
        ("warning", "site.toml, garden"),
        ("warning", "texts.csv row 2, column title_en"),
    ]
    assert [feature["id"] for feature in check(str(folder))["features"]] == ["wall", "pump", "garden"]


def test_things_that_do_not_load_hide_neither_each_other_nor_the_ground(tmp_path):
    prop = added('[props.cup]\nmodel = "cup.glb"\nposition = [0, 0, 5]')
    folder = yard_site(tmp_path, IN_THE_AIR, prop, (TOML, "mannequin.glb", "nobody.glb"))
    assert found(folder) == [("error", place) for place in ("cup.glb", "nobody.glb", "site.toml, garden_g1")]


def test_with_no_ground_it_says_what_was_not_tried_and_suspects_the_unit(tmp_path):
    folder, model = yard_site(tmp_path), yard()
    tiny = replace(model, nodes=(replace(model.nodes[0], scale=(0.01,) * 3),))
    (folder / "yard.glb").write_bytes(write_glb(tiny))
    no_ground, untried, size = (problem.cause for problem in examine(str(folder))[1])
    assert ("no ground" in no_ground, "nobody has tried" in untried) == (True, True)
    assert size == "the model is 0.24 m across"


@pytest.mark.parametrize(
    ("change", "place", "cause"),
    [
        ((TOML, 'id = "pump"', 'id = "pump"\nunplaced = true'), "pump", "unplaced"),
        (
            (TOML, "[3, 0, 8], inner = 2.0, outer = 4.0", "[3, 0, 8], inner = 3, outer = 3"),
            "pump_a1",
            "alike",
        ),
        ((TOML, "[3, 0, 8], inner = 2.0, outer = 4.0", "[3, 0, 8], inner = 200"), "pump_a1", "200 m away"),
        ((TOML, "[[4.5, 0, 9.5]]", "[[3.2, 0, 8]]"), "pump_a1", "stands on the listener's spot"),
        ((TOML, "[[7, 1, 9]]", "[[70000, 1, 9]]"), "pump_l1", "70 km"),
        ((TOML, "[-7.5, 0, 9.5]", "[70, 0, 10]"), "characters.guide", "80 m from the visitor"),
        (
            added('[characters.cook]\nmodel = "mannequin.glb"\nposition = [0, 2, 5]'),
            "characters.cook",
            "no floor",
        ),
        (
            added('[[keep_out]]\nid = "pit"\noutline = [[2, 7], [4, 7], [4, 9], [2, 9]]'),
            "pump_a1",
            'area "pit"',
        ),
    ],
)
def test_a_number_that_cannot_be_meant_is_named(tmp_path, change, place, cause):
    problems = examine(str(yard_site(tmp_path, change)))[1]
    assert [each for each in problems if each.where.endswith(f", {place}") and cause in each.cause]


def test_a_story_without_a_recording_is_named_once_another_has_one(tmp_path):
    folder = yard_site(tmp_path)
    (folder / "recordings").mkdir()
    for name in ("pump_en", "wall_en"):  # as their transcripts are out of date, nobody listens to them
        (folder / f"recordings/{name}.wav").touch()
        (folder / f"recordings/{name}.txt").write_text("Other words.")
    (lack,) = (problem for problem in examine(str(folder))[1] if problem.severity == "warning")
    assert ("row 2" in lack.where, "garden_en.wav" in lack.remedy) == (True, True)


def test_a_site_too_heavy_for_a_headset_is_told_by_how_much(tmp_path):
    premises = load(find_site(str(yard_site(tmp_path)))[0])
    light = {each.what: each.amount for each in weight.weigh(premises)}
    images = [io.BytesIO() for _ in range(3)]
    for shade, image in enumerate(images):
        Image.new("1", (8192, 8192 - shade)).save(image, "PNG", compress_level=1)
    parts = [
        box((0, 0, 0), (1, 1, 1), Material(colour_map=Texture(image.getvalue()))) for image in images * 2
    ]
    dense = Primitive(np.zeros((1, 3), np.float32), np.zeros((800_000, 3), np.int32))
    nodes = Node(mesh=1), Node(mesh=2), Node(mesh=2), Node(mesh=2, draw_range=(500, 900))
    model = yard()
    heavy = replace(
        model, nodes=model.nodes + nodes, meshes=(*model.meshes, Mesh("", tuple(parts)), Mesh("", (dense,)))
    )
    triangles, textures = (each.cause for each in weight.weight_problems(replace(premises, scenery=heavy)))
    assert f"{light['triangles'] + 6 * 12 + 1_600_000:,} triangles" in triangles
    assert "1,074 MB" in textures  # 3 x 8192 x 8192 x 4 bytes, and a third for mipmaps


@pytest.fixture(scope="module")
def mangled(tmp_path_factory):
    folder = yard_site(tmp_path_factory.mktemp("mangled"))
    return folder, (folder / TOML).read_text().splitlines()


@settings(max_examples=15)
@given(st.data())
def test_whatever_settings_are_wrong_the_check_ends_with_errors_and_no_crash(mangled, data):
    folder, lines = mangled
    lines, settings = list(lines), [n for n, line in enumerate(lines) if " = " in line][1:]
    for number in data.draw(st.sets(st.sampled_from(settings), min_size=1, max_size=4)):
        value = data.draw(st.sampled_from(["nan", "-1", "[[], 1]", "{ a = 1 }"]))
        lines[number] = f"{lines[number].partition(' = ')[0]} = {value}"
    (folder / TOML).write_text("\n".join(lines))
    assert found(folder)[0][0] == "error"
