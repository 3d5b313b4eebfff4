"""Height, recentring, walls and the vignette, as a headset's frames bring them about."""

import math
from dataclasses import replace

import pytest

from tests.bml.stage import skeletons
from tests.nav.yard import OUTLINE, START, box, yard
from vrguide.frame import EYE_HEIGHT, FrameInput, Intents
from vrguide.nav.baked import bake_ground
from vrguide.settings import Settings, Travel
from vrguide.site.site import Placement
from vrguide.site.stage import default_stage
from vrguide.space import Pose, flat_distance, yaw_pitch_rotation
from vrguide.visit.venue import Venue
from vrguide.visit.visit import Visit

RATE = 30
WALL = 1.0  # its face, to the north of her


def head(x=0.0, y=1.6, z=0.0, yaw=0.0):
    return Pose((x, y, z), yaw_pitch_rotation(yaw))


class Wearer:
    def __init__(self, ground, x=-5.0, z=3.0):
        site = default_stage("mannequin")
        guide = replace(site.lead, placement=Placement((-9, 0, 7), 0))
        site = replace(site, visitor=Placement((x, 0, z), math.pi), characters={"guide": guide})
        self.visit, self.time = Visit(Venue(site, ground, skeletons()), "en", None, 0), 0.0

    def frames(self, heads, **more):
        """Paused, unless told otherwise: comfort must not wait for the tour."""
        snapshots = []
        for each in heads:
            self.time += 1 / RATE
            frame = FrameInput(self.time, each, **{"present": False} | more)
            snapshots.append(self.visit.advance(frame, posed=False))
        return snapshots

    def hold(self, pose, seconds=0.5, **more):
        return self.frames([pose] * round(seconds * RATE), **more)[-1]

    def eyes(self, height, seconds=0.5, **more):
        return self.hold(head(y=height), seconds, **more).listener.position[1]


@pytest.fixture(scope="module")
def ground():
    return bake_ground(yard(box((-9, 0, 10), (-7, 1.0, 10.3))), OUTLINE, START, "yard")


@pytest.mark.parametrize("worn", [None, False])
@pytest.mark.parametrize("seated", [False, True])
def test_height_is_measured_on_her_word_and_not_on_the_table(ground, worn, seated):
    her = Wearer(ground)
    her.visit.settings = Settings(seated=seated)
    her.frames([None] * 20)
    assert her.eyes(0.8, 4, worn=worn) == pytest.approx(0.8, abs=1e-3)
    her.eyes(1.2)
    her.visit.calibrate_height()
    her.frames([None] * 5)
    assert her.eyes(1.2) == pytest.approx(EYE_HEIGHT, abs=1e-3)
    assert her.eyes(1.1) == pytest.approx(EYE_HEIGHT - 0.1, abs=1e-3)


def test_a_standing_adult_keeps_her_own_floor_and_may_crouch(ground):
    her = Wearer(ground)
    her.visit.calibrate_height()
    assert (her.eyes(1.8), her.eyes(0.9, 5)) == pytest.approx((1.8, 0.9), abs=1e-3)


def test_she_may_choose_seated_before_she_sits_and_stand_up_again(ground):
    her = Wearer(ground)
    her.eyes(1.7)
    her.visit.settings = Settings(seated=True)
    assert [her.eyes(height, 3) for height in (1.7, 1.15, 1.7)] == pytest.approx([EYE_HEIGHT] * 3, abs=1e-3)
    her.visit.settings = Settings()
    assert her.eyes(1.7) == pytest.approx(1.7, abs=1e-3)


def test_a_wrong_floor_does_not_leave_her_in_the_dark(ground):
    assert Wearer(ground).hold(head(y=-0.1)).fade == 0


def test_the_floor_moves_only_in_the_dark(ground):
    her = Wearer(ground)
    before = her.hold(head(y=1.2))
    her.visit.calibrate_height()
    (after,) = her.frames([head(y=1.2)])
    assert after.site_from_stage.position[1] - before.site_from_stage.position[1] == pytest.approx(0.42)
    assert (after.fade, her.hold(head(y=1.2)).fade) == (1, 0)


def test_the_runtime_recentring_leaves_her_where_she_is_however_often_it_says_so(ground):
    her = Wearer(ground)
    her.visit.calibrate_height()
    her.hold(head(y=1.2))
    before = her.hold(head(0.5, 1.2, 0.3, yaw=1)).listener
    her.frames([None], recentred=True)
    for recentred in (False, True, True, False):
        after = her.hold(head(y=0.0), recentred=recentred).listener
        assert (*after.position, *after.looking) == pytest.approx((*before.position, *before.looking))


def test_staff_recentring_puts_the_guide_straight_ahead(ground):
    her = Wearer(ground)
    her.hold(head())
    her.hold(head(yaw=-2))
    her.visit.recentre()
    x, _, z = her.hold(head(yaw=-2)).listener.inverse().apply((-9, 0, 7))
    assert (x, z) == pytest.approx((0, -math.hypot(4, 4)), abs=1e-3)


def test_a_headset_that_is_carried_off_takes_nobody_along(ground):
    her = Wearer(ground)
    her.hold(head())
    her.frames([head(x=step / 10) for step in range(30)], worn=False)
    assert flat_distance(her.hold(head(x=2.9)).listener.position, (-5, 0, 3)) < 1e-3


def test_a_wall_goes_black_before_she_sees_into_it_and_the_world_moves_only_then(ground):
    her = Wearer(ground)
    snapshots = her.frames([head(z=-step / 25) for step in range(80)])
    assert {s.fade for s in snapshots if s.listener.position[2] > WALL + 0.25} == {0}
    assert {s.fade for s in snapshots if s.listener.position[2] < WALL + 0.09} == {1}
    assert any(0 < s.fade < 1 for s in snapshots)
    start = snapshots[0].site_from_stage.position
    assert {s.fade for s in snapshots if math.dist(s.site_from_stage.position, start) > 1e-4} == {1}
    assert her.visit.ego.feet[2] > WALL


def test_one_step_back_brings_her_out_however_far_she_went(ground):
    her = Wearer(ground, z=1.5)
    her.frames([head(z=-step / 10) for step in range(30)])
    assert her.frames([head(z=-2.1)])[0].fade == 0


def test_whoever_stays_in_a_wall_is_put_back_before_it(ground):
    her = Wearer(ground, z=1.5)
    her.hold(head())
    assert her.hold(head(z=-0.7), 1).fade == 1
    out = her.hold(head(z=-0.7), 1.5)
    assert (out.fade, out.listener.position[2] > WALL + 0.2) == (0, True)


def test_she_may_lean_over_a_parapet_but_not_walk_out_over_the_drop(ground):
    her = Wearer(ground, x=-8, z=9.6)
    her.hold(head())
    assert her.hold(head(y=1.4, z=0.55), 3).fade == 0
    her = Wearer(ground, z=11)
    snapshots = her.frames([head(z=step / 15) for step in range(40)])
    assert min(s.fade for s in snapshots if s.listener.position[2] > 12.4) > 0.5
    assert (snapshots[-1].fade, her.visit.ego.feet[2] < 12) == (1, True)


def test_gliding_along_a_wall_or_up_the_stairs_darkens_nothing(ground):
    for x, z, walk in ((-5, 1.5, (1.0, 1.0)), (8, 8, (0, 1.4))):
        her = Wearer(ground, x, z)
        snapshots = her.frames([head(y=1.75)] * 5 * RATE, intents=Intents(walk), present=True)
        assert {s.fade for s in snapshots} == {0}
    assert her.visit.ego.feet[1] > 2.9


@pytest.mark.parametrize(
    ("settings", "intents", "narrowed"),
    [
        (Settings(travel=Travel.SMOOTH), Intents((0, 1.4)), 1),
        (Settings(travel=Travel.SMOOTH), Intents((0, 0.5)), 0.5),
        (Settings(smooth_turning=True), Intents(turn=0.03), 1),
        (Settings(), Intents((0, 1.4), turn=0.03), 0),
    ],
)
def test_the_view_narrows_by_degrees_while_she_glides_by_choice(ground, settings, intents, narrowed):
    her = Wearer(ground, z=9)
    her.visit.settings = settings
    closing = [s.vignette for s in her.frames([head()] * 15, intents=intents, present=True)]
    assert (closing[0] < 0.3, closing[-1]) == (True, narrowed)
    assert her.hold(head(), present=True).vignette == 0
