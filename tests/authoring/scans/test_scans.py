import math

import numpy as np
import pytest

from benchmarks.ruin_scan import DOOR, HOLES, UTM, make_scan, true_height, write_obj
from benchmarks.scans import errors
from tests.authoring.scans.exports import drawn, imported
from vrguide.assets.images import decode_image
from vrguide.assets.model import Primitive
from vrguide.assets.simplify import reduced
from vrguide.authoring.scans.mending import collision_shape, floor_patches
from vrguide.authoring.scans.welding import crossed
from vrguide.nav.baked import bake_ground
from vrguide.nav.grid import RADIUS, bake


@pytest.fixture(scope="module")
def ruin(tmp_path_factory):
    path = tmp_path_factory.mktemp("scan") / "ruin.obj"
    write_obj(make_scan(45_000, 768, noise=0.02), path)
    return imported(path, most_triangles=9000, most_pixels=512**2)


def on_the_ruin(report, east, north):
    place = np.array([east, north, true_height(np.array(east), np.array(north))])
    return tuple(report.scan.to_site((place + UTM) * 100).tolist())


def sheet(count, step, heights=lambda x, z: 0 * x):
    z, x = np.mgrid[: count + 1, : count + 1] * step
    first = (np.arange(count)[:, None] * (count + 1) + np.arange(count)).reshape(-1, 1)
    triangles = (first + np.array([0, count + 1, 1, 1, count + 1, count + 2])).reshape(-1, 3)
    return np.stack([x, heights(x, z), z], axis=-1).reshape(-1, 3), triangles


def test_a_scan_comes_within_its_budgets_with_shape_and_texture_in_place(ruin):
    report, model = ruin
    assert 8500 < report.triangles <= 9000
    material = drawn(model)[0].material
    assert decode_image(material.colour_map.image, "").size == (512, 512)
    assert material.unlit
    assert material.double_sided
    height, colour = errors(model, report.scan)
    assert height < 0.02
    assert colour < 4


def test_the_far_stray_is_left_out(ruin):
    assert np.ptp(ruin[0].bounds, axis=0)[::2] == pytest.approx([30, 30], abs=0.01)


def test_holes_and_a_speck_in_the_doorway_stop_nobody_but_the_wall_does(ruin):
    report, model = ruin
    start, inside = on_the_ruin(report, 0, -12), on_the_ruin(report, 0, 0)
    ground = bake_ground(model, ((-16, -16), (16, -16), (16, 16), (-16, 16)), start, "ruin")
    route = ground.route(start, inside)
    assert route.complete
    assert np.linalg.norm(np.diff(route.points, axis=0), axis=1).sum() < 12.3
    for east, north in (DOOR, *(hole[:2] for hole in HOLES)):
        place = on_the_ruin(report, east, north)
        assert ground.height(place) == pytest.approx(place[1], abs=0.05)
    assert ground.distance(on_the_ruin(report, 0, 8), on_the_ruin(report, 0, 4), 99) > 25


def test_an_atlas_of_tiny_charts_is_painted_anew_and_can_be_lit(tmp_path):
    write_obj(make_scan(12_000, 768, chart=1), tmp_path / "ruin.obj")
    report, model = imported(tmp_path / "ruin.obj", most_triangles=2500, look="lit")
    assert report.triangles <= 2500
    assert errors(model, report.scan)[1] < 7
    assert not any(part.material.unlit for part in drawn(model))
    assert np.median(np.concatenate([part.normals[:, 1] for part in drawn(model)])) > 0.9


@pytest.mark.parametrize(("width", "patched"), [(0.5, True), (1.25, True), (2.0, False)])
def test_only_a_small_hole_is_patched_and_no_outline(width, patched):
    points, triangles = sheet(16, 0.25)
    middles = points[triangles].mean(axis=1)[:, ::2]
    holed = triangles[~((middles > 1) & (middles < 1 + width)).all(axis=1)]
    edges, _ = floor_patches(Primitive(points, holed))
    assert len(edges) == (16 * width if patched else 0)
    assert not len(floor_patches(Primitive(*sheet(4, 0.25)))[0])
    assert not len(floor_patches(Primitive(points[:, [0, 2, 1]], holed))[0])  # a window


def test_noisy_stairs_can_be_climbed_only_through_their_collision():
    random = np.random.default_rng(2)
    points, triangles = sheet(130, 0.03, lambda x, z: np.floor(x.clip(1, 3) / 0.3) * 0.17)
    points[:, 1] += random.normal(0, 0.02, len(points))
    square, smooth = (
        np.array([[0, 0], [4, 0], [4, 4], [0, 4.0]]),
        collision_shape(Primitive(points, triangles)),
    )
    assert not len(bake(points[triangles], square, (0.6, 0.51, 2)).points)
    grid = bake(smooth.positions[smooth.triangles], square, (0.6, 0.51, 2))
    assert grid.points[grid.clearance > 0.4, 1].max() == pytest.approx(1.7, abs=0.05)


@pytest.mark.parametrize("seed", range(5))
def test_reduction_meets_any_budget_and_keeps_the_area_covered(seed):
    random = np.random.default_rng(seed)
    wave, most = random.uniform(0.3, 1.5), int(random.integers(150, 1500))
    points, triangles = sheet(30, 0.2, lambda x, z: 0.3 * np.sin(wave * x) * np.cos(z))
    *_, left = reduced(points, triangles, np.zeros((len(points), 0)), most)
    assert most - 2 <= len(left) <= most
    assert math.isclose(crossed(Primitive(points, left))[:, 1].sum() / 2, 36, rel_tol=0.001)


def test_a_painted_room_keeps_its_picture_and_its_floor_under_the_ceiling(tmp_path):
    face, triangles = sheet(40, 1 / 40)
    sides = [np.roll(face + np.array([0, far, 0]), turn, axis=1) for turn in range(3) for far in (0, 1)]
    points = np.concatenate(sides) * (6, 3, 5)
    points += 0.004 * np.sin(points[:, [1, 2, 0]] * 91)
    red = (np.abs(points - (3, 1.5, 0)) < (1, 0.5, 0.1)).all(axis=1)
    rows = np.zeros(len(points), [("place", "<f4", 3), ("colour", "u1", 3)])
    rows["place"], rows["colour"] = points, np.where(red[:, None], (255, 0, 0), 255)
    faces = np.zeros(6 * len(triangles), [("corners", "u1"), ("vertices", "<i4", 3)])
    faces["corners"], faces["vertices"] = 3, np.concatenate([triangles + len(face) * n for n in range(6)])
    kinds = ["float x", "float y", "float z", "uchar red", "uchar green", "uchar blue"]
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(rows)}"]
    header += [*(f"property {kind}" for kind in kinds), f"element face {len(faces)}"]
    header += ["property list uchar int vertex_indices", "end_header\n"]
    (tmp_path / "room.ply").write_bytes("\n".join(header).encode() + rows.tobytes() + faces.tobytes())
    report, model = imported(tmp_path / "room.ply", most_triangles=1500)
    [room] = drawn(model)
    assert (report.scan.metres, report.scan.up, room.material.unlit) == (1, "y", True)
    redness = 1 - room.colours[room.triangles, 1].mean(axis=1)
    assert redness @ np.linalg.norm(crossed(room), axis=1) / 2 == pytest.approx(2, rel=0.15)
    ground = bake_ground(model, ((-1, -1), (7, -1), (7, 6), (-1, 6)), (3, 0, 2), "room")
    assert ground.route((1, 0, 1), (5, 0, 4)).complete
    assert np.abs(ground.grid.points[ground.grid.clearance >= RADIUS, 1]).max() < 0.05
