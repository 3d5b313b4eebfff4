"""The geometry from which clothes are cut, and their fit in motion."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from vrguide_scenes.people.cast import CAST
from vrguide_scenes.people.drape import TUNIC_LIFT, Drape
from vrguide_scenes.people.figure import Figure
from vrguide_scenes.people.flatten import flatten
from vrguide_scenes.people.forms import Tube, around, hull_reach, loft, lump, outwards, sweep
from vrguide_scenes.people.legwear import dress_legs
from vrguide_scenes.people.patch import border
from vrguide_scenes.people.skeleton import bound_to, share_of
from vrguide_scenes.surfaces import face_normals

HIPS = bound_to(hips=1)


def square():
    x, y = np.meshgrid(np.linspace(0, 1, 5), np.linspace(1, 0, 5))
    return loft(np.dstack([x, y, 0 * x]), HIPS)


def area_facing_z(patch):
    return face_normals(patch.positions, patch.triangles)[:, 2].sum() / 2


def volume(patch):
    return np.linalg.det(patch.positions[patch.triangles]).sum() / 6


@given(st.floats(0.05, 1), st.floats(0.05, 1))
def test_cutting_off_a_corner_leaves_a_right_triangle_with_no_cracks(width, height):
    x, y, _ = square().positions.T
    corner = square().where(1 - x / width - y / height)
    assert area_facing_z(corner) == pytest.approx(width * height / 2, abs=1e-3)
    outline = np.linalg.norm(np.diff(corner.positions[border(corner.triangles)], axis=1), axis=2).sum()
    assert outline == pytest.approx(width + height + np.hypot(width, height), abs=5e-3)
    assert np.allclose(corner.uvs, corner.positions[:, :2] * (1, -1) + (0, 1))


def test_cutting_everything_away_leaves_an_empty_patch():
    assert len(square().where(-np.ones(25)).triangles) == 0


def test_subdividing_keeps_the_surface():
    fine = square().subdivided()
    assert (len(fine.positions), len(fine.triangles)) == (81, 128)
    assert area_facing_z(fine) == pytest.approx(1)


def test_half_a_cylinder_flattens_to_its_true_size_and_stays_upright():
    points = outwards(np.linspace(-np.pi / 2, np.pi / 2, 30)) + np.linspace(2, 0, 8)[:, None, None] * (
        0,
        1,
        0,
    )
    panel = loft(points, HIPS)
    flat = flatten(panel.positions, panel.triangles, panel.positions[:, :2] * (1, -1))
    assert flat[-1] - flat[0] == pytest.approx((np.pi, 2), abs=0.02)


@given(st.floats(-7, 7))
def test_a_hull_reaches_the_side_of_a_square(angle):
    direction = np.array([np.sin(angle), np.cos(angle)])
    points = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1), (0.2, 0.3)])
    assert hull_reach(points, direction) == pytest.approx(1 / np.abs(direction).max())


@given(st.floats(0, 1), st.floats(-7, 7))
def test_a_tube_round_two_circles_is_a_cone(height, angle):
    circle = outwards(around(200))
    tube = Tube.round([circle, circle * 2], np.array([0.0, 1.0]))
    expected = outwards(angle) * (1.1 + height) + (0, height, 0)
    assert tube.at(height, angle, 0.1) == pytest.approx(expected, abs=1e-3)


def test_closed_forms_face_outwards():
    assert volume(lump((0, 0, 0), 1, HIPS, sides=48)) == pytest.approx(4 / 3 * np.pi, rel=0.02)
    ring = sweep(outwards(around(90)), (0, 1, 0), 0.1, 0.05, HIPS, sides=4)
    assert volume(ring) == pytest.approx(2 * np.pi * 0.1 * 0.05, rel=0.02)


@pytest.fixture(scope="module", params=[name for name in CAST if CAST[name].outfit.tunic.length == "knee"])
def drape(request):
    return Drape(Figure(CAST[request.param]))


def with_thighs_raised(patch, figure, degrees):
    """(T, 3, 3) corners, skinned with straight knees."""
    points = patch.positions.copy()
    for side, angle in zip(("left", "right"), degrees, strict=True):
        offsets = patch.positions - figure.joints[side + "UpperLeg"]
        moves = Rotation.from_euler("x", -angle, degrees=True).apply(offsets) - offsets
        points += moves * share_of(patch.weights, side + "UpperLeg", side + "LowerLeg")[:, None]
    return points[patch.triangles]


def crossings(first, second):
    """How many edges of the first triangles pass through the second (Möller and Trumbore 1997)."""
    start, along = first[:, 0, None], (first[:, 1] - first[:, 0])[:, None]
    one, two, offset = second[:, 1] - second[:, 0], second[:, 2] - second[:, 0], start - second[:, 0]
    across, over = np.cross(along, two), np.cross(offset, one)
    scale = np.sum(across * one, axis=-1) + 1e-30
    u, v, t = (np.sum(a * b, axis=-1) / scale for a, b in ((offset, across), (along, over), (two, over)))
    return np.count_nonzero((u > 0) & (v > 0) & (u + v < 1) & (t > 0) & (t < 1))


@pytest.mark.parametrize("thighs", [(0, 0), (32, -20), (-20, 32), (65, 0), (0, 65)], ids=str)
def test_no_thigh_comes_through_the_skirt_in_a_stride_or_on_a_stair(drape, thighs):
    figure, outfit = drape.figure, drape.figure.person.outfit
    skirt = drape.skirt(drape.belt, drape.hem, TUNIC_LIFT)
    legs = [leg.where(leg.positions[:, 1] - drape.knee) for leg in dress_legs(drape, outfit)]
    hose = np.concatenate([with_thighs_raised(leg, figure, thighs) for leg in legs])
    assert len(hose) > 100
    assert crossings(hose, with_thighs_raised(skirt, figure, thighs)) == 0
