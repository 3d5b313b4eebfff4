"""Selecting, dragging, adding and removing, without a window."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.site.samples import yard_site
from vrguide.assets.gltf_reader import read_model
from vrguide.assets.gltf_writer import write_glb
from vrguide.authoring.draft.draft import Draft
from vrguide.editor import adding, changing, shapes
from vrguide.editor.bench import Bench
from vrguide.editor.camera import Camera, Sight
from vrguide.editor.dragging import Drag
from vrguide.editor.surfaces import Surfaces, Triangles
from vrguide.editor.things import Handle, Thing
from vrguide.nav.grid import RADIUS
from vrguide.nav.spans import CELL
from vrguide.site.reader import read_site

SIZE = (800, 450)
cameras = st.builds(Camera, st.tuples(*[st.floats(-500, 500)] * 3), st.floats(-7, 7), st.floats(-1.5, 1.5))
pixels = st.tuples(st.floats(30, 830), st.floats(60, 510))


@pytest.fixture
def bench(tmp_path):
    opened = Bench(Draft(yard_site(tmp_path)))
    opened.cursor, opened.camera = (0.0, 0.0, 11.0), Camera((0.0, 4.0, 14.0), 0, -0.6)
    return opened


def quad(a, b, c, d):
    return [(a, b, c), (a, c, d)]


FLOOR = quad((-9, 0, -9), (-9, 0, 9), (9, 0, 9), (9, 0, -9))
WALL = quad((-9, 0, -4), (9, 0, -4), (9, 3, -4), (-9, 3, -4))
CEILING = quad((-9, 3, -9), (-9, 3, 9), (9, 3, 9), (9, 3, -9))
ROOM = Surfaces(Triangles(np.array([*FLOOR, *WALL, *CEILING], float)))
IN_THE_ROOM = Sight(Camera((0, 2.5, 4), 0, -0.3).pose, (0, 0), SIZE)


def dragged(handle, to, grip="place"):
    return Drag.of(handle, grip, (0, 0), ROOM).to(*IN_THE_ROOM.project(to)[0, :2], IN_THE_ROOM, ROOM)


@given(cameras, pixels, st.floats(0.5, 900))
def test_a_pixels_ray_is_drawn_on_that_pixel(camera, pixel, metres):
    sight = Sight(camera.pose, (30, 60), SIZE)
    point = np.add(camera.position, np.multiply(sight.ray(*pixel), metres))
    assert sight.project(point)[0, :2] == pytest.approx(pixel, abs=1e-4)


@given(cameras, pixels, st.floats(-3, 3), st.floats(-3, 3))
def test_circling_keeps_the_pivot_under_the_mouse(camera, pixel, left, up):
    pivot = tuple(np.add(camera.position, np.multiply(Sight(camera.pose, (30, 60), SIZE).ray(*pixel), 8)))
    after = Sight(camera.orbited(pivot, left, up).pose, (30, 60), SIZE)
    assert after.project(pivot)[0, :2] == pytest.approx(pixel, abs=1e-4)


def test_a_thing_indoors_is_shown_from_inside_the_room():
    camera = Camera((0, 50, -30), math.pi).framing([(0, 0, -3)], 6, ROOM)
    assert 0 < camera.position[1] < 3
    assert camera.position[2] > -4


def test_a_location_sticks_to_a_wall_and_a_place_to_stand_drops_to_its_foot():
    on_the_wall = (1, 1.5, -4)
    assert dragged(Handle(Thing("location"), (0, 0, 0)), on_the_wall).position == pytest.approx(
        on_the_wall, abs=1e-4
    )
    assert dragged(Handle(Thing("guide"), (0, 0, 0)), on_the_wall).position == pytest.approx(
        (1, 0, -3.5), abs=1e-4
    )


def test_a_dragged_lamp_keeps_its_height_and_stays_in_front_of_walls():
    lamp = Handle(Thing("light"), (0, 1.8, 0))
    assert dragged(lamp, (2, 1.8, -1)).position == pytest.approx((2, 1.8, -1))
    assert dragged(lamp, (0, 1.8, -8)).position[2] == pytest.approx(-3.7, abs=1e-4)


def test_one_cylinder_pushes_the_other_along():
    zone = Handle(Thing("activation"), (0, 0, 0), radii=(1.0, 2.0))
    assert dragged(zone, (3, 0, 0), "inner").radii == (3, 3)
    assert dragged(zone, (0.1, 0, 0), "outer").radii == (0.5, 0.5)


def test_all_that_is_added_can_be_moved_renamed_saved_and_undone(bench):
    folder = bench.draft.folder
    before = {file.name: file.read_bytes() for file in folder.iterdir()}
    for add, source in (
        (adding.add_keep_out, ()),
        (adding.add_light, ()),
        (adding.add_sound, ["builtin:crow"]),
        (adding.add_character, ["mannequin.glb"]),
        (adding.add_object, ["builtin:bucket"]),
    ):
        add(bench, *source)
        changing.rename(bench, bench.selected, f"My {bench.selected.kind}")
        if bench.selected.kind in changing.COPIED:
            changing.duplicate(bench, bench.selected)
        assert not bench.message.bad, bench.message
    targets = {
        thing: (h.position[0] + 0.5, h.position[1], h.position[2]) for thing, h in bench.handles.items()
    }
    for thing, position in targets.items():
        changing.put(bench, replace(bench.handles[thing], position=position))
    changing.put(bench, replace(bench.handles[Thing("object", "my_object")], yaw=math.pi / 2, scale=2.0))
    assert bench.save()

    reopened = Bench(Draft(folder))
    for thing, position in targets.items():
        assert reopened.handles[thing].position[::2] == pytest.approx(position[::2])
    site = read_site(folder)[0]
    assert (site.objects["my_object"].yaw, site.objects["my_object"].scale) == (math.pi / 2, 2)
    assert site.lights["my_light_2"].position == (1.5, 1.8, 11)
    assert site.soundings.sounds["my_sound"].every
    while bench.draft.undo_label:
        bench.undo()
    assert bench.save()
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == before


def test_an_object_takes_its_row_and_links_along_and_a_namesake_sound_does_not(bench):
    draft = bench.draft
    draft.set(("texts_lead",), True)
    draft.set(("sounds", "pump"), {**adding.repeating("builtin:crow"), "position": (0, 0, 0)})
    changing.rename(bench, Thing("sound", "pump"), "crow")
    assert "crow" in bench.site.soundings.sounds
    adding.add_object(bench, "builtin:bucket")
    draft.set_cell("bucket", "text_en", "It leaks.")
    draft.set_cell("wall", "text_en", "See [this](bucket).")
    changing.rename(bench, Thing("object", "bucket"), "pail")
    assert [bench.site.story(name, "en") for name in ("pail", "wall")] == ["It leaks.", "See [this](pail)."]
    changing.remove(bench, Thing("object", "pail"))
    assert (set(bench.site.features), bench.site.story("wall", "en")) == (
        {"wall", "pump", "garden"},
        "See this.",
    )


def test_what_a_site_needs_cannot_be_removed(bench):
    adding.add_keep_out(bench)
    changing.remove(bench, Thing("corner", "keep_out", 3))
    revision = bench.draft.revision
    for thing in (
        Thing("visitor"),
        Thing("character", "guide"),
        Thing("guide", "pump"),
        Thing("corner", "keep_out"),
    ):
        changing.remove(bench, thing)
        assert bench.message.bad
    assert bench.draft.revision == revision
    assert len(bench.site.keep_outs[0].outline) == 3


def test_the_ground_and_the_route_follow_a_keep_out_area(bench):
    assert bench.world.way(bench.site, "backwards", wait=True).stops == ("garden", "pump")
    bench.cursor = bench.site.features["pump"].guide_points[0]
    adding.add_keep_out(bench)
    assert bench.world.way(bench.site, "backwards", wait=True).unreached == ("pump",)
    grid = bench.world.ground(bench.site).grid
    a, b, c = shapes.walkable(grid, (0, 0, 1))[:, :3].astype(float).reshape(-1, 3, 3).transpose(1, 0, 2)
    area = np.abs(np.cross(b - a, c - a)[:, 1]).sum() / 2
    assert area == pytest.approx((grid.clearance >= RADIUS).sum() * CELL**2, rel=1e-3)


def test_a_start_in_the_void_is_explained_and_features_can_still_be_added(bench):
    changing.put(bench, replace(bench.handles[Thing("visitor")], position=(0, 40, 0)))
    adding.add_feature(bench)
    assert "no ground to stand on" in str(bench.world.grounds.error)
    assert bench.site.features[bench.feature].activations[0].position[1] == 0


def test_a_dropped_file_is_copied_in_but_overwrites_nothing(bench, tmp_path):
    folder = bench.draft.folder
    (tmp_path / "Statue.GLB").write_bytes((folder / "mannequin.glb").read_bytes())
    adding.add_file(bench, tmp_path / "Statue.GLB")
    assert bench.site.objects["statue"].model == "Statue.GLB"
    assert bench.surfaces.owner((0, 5, 11), (0, -1, 0)) == "statue"
    scan = (folder / "yard.glb").read_bytes()
    for name, words in (
        ("yard.glb", "another file of that name"),
        ("notes.txt", "neither a model nor a sound"),
    ):
        (tmp_path / name).write_bytes(b"something else")
        adding.add_file(bench, tmp_path / name)
        assert words in bench.message.text
    assert (folder / "yard.glb").read_bytes() == scan


def test_the_mouse_meets_what_is_drawn_and_not_what_is_solid(bench):
    model = read_model(bench.draft.folder / "yard.glb")
    for flags, expected in (({"solid": False}, (0, 0, 11)), ({"visible": False}, None)):
        changed = replace(model, nodes=tuple(replace(node, **flags) for node in model.nodes))
        name = f"{next(iter(flags))}.glb"
        (bench.draft.folder / name).write_bytes(write_glb(changed))
        bench.draft.set(("model",), name)
        assert bench.surfaces.below((0, 2, 11)) == (expected and pytest.approx(expected, abs=1e-5))
