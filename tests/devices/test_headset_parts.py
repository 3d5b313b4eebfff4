"""The headset rig's decisions that need no runtime."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.render.hands import joints as right_hand
from vrguide.errors import DeviceError
from vrguide.frame import EYE_HEIGHT, Hand
from vrguide.optics import Lens, Picture
from vrguide.settings import Side
from vrguide.space import Pose, as_point, compose, yaw_pitch_rotation
from vrguide_devices.openxr.clock import Clock
from vrguide_devices.openxr.pinch import INDEX_TIP, THUMB_TIP, BareHand
from vrguide_devices.openxr.profiles import PROFILES
from vrguide_devices.openxr.recentring import Recentring

# From the OpenGL and OpenXR registries.
RGBA8, RGBA16, RGBA16F, SRGB8, SRGB8_ALPHA8 = 0x8058, 0x805B, 0x881A, 0x8C41, 0x8C43
DEPTH16, DEPTH24, DEPTH32F = 0x81A5, 0x81A6, 0x8CAC
VIEW, LOCAL, STAGE = 1, 2, 3
SECOND = 10**9

HEAD = Pose((0.0, 1.6, 0.0))
HELD_OUT = Pose((0.15, 1.43, -0.35))
PALM_TO_FACE = Pose((0.05, 1.5, -0.35), compose(yaw_pitch_rotation(0, math.pi / 2), (0.0, 0.0, 1.0, 0.0)))


def test_an_srgb_format_is_preferred_and_any_other_holds_linear_light():
    from vrguide_devices.openxr.swapchain import choose_depth_format, choose_format

    assert choose_format([RGBA16, RGBA16F, SRGB8_ALPHA8, RGBA8]) == (SRGB8_ALPHA8, False)
    assert choose_format([RGBA8, RGBA16F]) == (RGBA16F, True)
    assert choose_format([SRGB8, RGBA8]) == (SRGB8, False)
    assert choose_format([SRGB8, RGBA8], alpha=True) == (RGBA8, True)
    with pytest.raises(DeviceError, match="no colour format"):
        choose_format([DEPTH24])
    assert choose_depth_format([RGBA8, DEPTH16, DEPTH32F]) == DEPTH32F
    assert choose_depth_format([RGBA8]) is None


def test_without_a_room_the_floor_is_laid_at_eye_height_below_the_head():
    from vrguide_devices.openxr.session import stage_among

    room, seated = stage_among([VIEW, LOCAL, STAGE]), stage_among([VIEW, LOCAL])
    assert (room.reference_space_type, room.pose_in_reference_space.position.y) == (STAGE, 0)
    assert seated.reference_space_type == LOCAL
    assert seated.pose_in_reference_space.position.y == pytest.approx(-EYE_HEIGHT)


def test_the_clock_follows_display_times_and_never_runs_back():
    clock = Clock()
    times = [clock.tick(shown) for shown in (70 * SECOND, 72 * SECOND, 71 * SECOND, None, SECOND, 4 * SECOND)]
    assert times[:3] == [0, 2, 2]
    assert times == sorted(times)
    assert times[5] - times[4] == pytest.approx(3)
    clock.skip()
    assert clock.tick(9 * SECOND) == times[5]


@pytest.mark.parametrize("profile", PROFILES, ids=lambda profile: profile.name)
def test_either_hand_of_any_controller_can_point_choose_and_open_the_menu(profile):
    for side in Side:
        actions = {action for action, path in profile.bindings() if f"/{side}/" in path}
        assert actions >= {"aim", "grip", "select"} | (set() if profile.extension else {"menu", "buzz"})


class TestRecentring:
    @given(st.lists(st.integers(1, 50), min_size=1, max_size=10))
    def test_it_is_told_once_at_each_change_time_however_often_it_is_announced(self, times):
        recentring = Recentring()
        for time in times:
            recentring.expect(time)
        told = [now for now in range(60) if recentring.happened(now, tracked=True, present=True)]
        assert told == sorted(set(times))

    @pytest.mark.parametrize("change_time", [0, 3600 * SECOND])
    def test_a_change_time_that_makes_no_sense_means_now(self, change_time):
        recentring = Recentring()
        recentring.expect(change_time)
        assert [recentring.happened(now, tracked=True, present=True) for now in (5, 6)] == [True, False]

    def test_it_waits_for_a_head_pose_and_is_repeated_after_the_system_menu(self):
        recentring = Recentring(moved=True)
        frames = [(False, True), (True, False), (True, False), (True, True), (True, True)]
        told = [recentring.happened(1, tracked=tracked, present=present) for tracked, present in frames]
        assert told == [False, True, False, True, False]


def hand(stage_from_wrist, side=Side.RIGHT, gap=0.08):
    """`gap` is in metres, between the skin of thumb and forefinger."""
    joints = np.array(right_hand(Pose()))
    joints[THUMB_TIP, :3] = joints[INDEX_TIP, :3] - (gap + joints[[THUMB_TIP, INDEX_TIP], 3].sum(), 0, 0)
    joints[:, 0] *= 1 if side is Side.RIGHT else -1
    joints[:, :3] = [stage_from_wrist.apply(as_point(place)) for place in joints[:, :3]]
    return joints


class TestBareHand:
    def test_a_pinch_chooses_and_does_not_move_the_ray(self):
        apart, half, shut = (
            BareHand(Side.RIGHT).read(hand(HELD_OUT, gap=gap), HEAD, 0) for gap in (0.05, 0.02, 0)
        )
        assert apart.select == 0 < half.select < shut.select == 1
        assert apart.stage_from_aim == shut.stage_from_aim
        assert shut.stage_from_aim.looking == pytest.approx((0, 0, -1), abs=0.1)

    @given(st.floats(-math.pi, math.pi), st.floats(-5, 5), st.sampled_from(Side))
    def test_it_means_the_same_wherever_she_stands_and_faces_and_in_either_hand(self, yaw, east, side):
        moved, mirror = Pose((east, 0, 1), yaw_pitch_rotation(yaw)), (1 if side is Side.RIGHT else -1, 1, 1)
        wrist = moved @ Pose(as_point(np.multiply(HELD_OUT.position, mirror)))
        here = BareHand(Side.RIGHT).read(hand(HELD_OUT), HEAD, 0).stage_from_aim
        there = BareHand(side).read(hand(wrist, side), moved @ HEAD, 0).stage_from_aim
        assert (moved.inverse() @ there).looking == pytest.approx(np.multiply(here.looking, mirror), abs=1e-6)

    @pytest.mark.parametrize("side", Side)
    def test_a_pinch_with_the_palm_to_the_face_asks_for_the_menu_and_chooses_nothing(self, side):
        bare = BareHand(side)
        read = [bare.read(hand(PALM_TO_FACE, side, gap), HEAD, 0) for gap in (0.05, 0.022, 0.0, 0.022, 0.05)]
        assert [each.menu for each in read] == [False, False, True, True, False]
        assert {(each.select, each.stage_from_aim) for each in read} == {(0, None)}

    def test_a_hand_that_hangs_at_her_side_does_nothing(self):
        hanging = hand(Pose((0.25, 0.8, 0.0), yaw_pitch_rotation(0, -1.5)), gap=0)
        read = BareHand(Side.RIGHT).read(hanging, HEAD, 0)
        assert (read.select, read.menu, read.stage_from_aim) == (0, False, None)

    def test_the_ray_is_steadied_but_keeps_up_with_a_sweep(self):
        bare, random = BareHand(Side.RIGHT), np.random.default_rng(0)
        shaken = [Pose(as_point(HELD_OUT.position + random.normal(0, 0.002, 3))) for _ in range(200)]
        raw = [BareHand(Side.RIGHT).read(hand(wrist), HEAD, 0).stage_from_aim.looking[0] for wrist in shaken]
        steady = [bare.read(hand(w), HEAD, n / 90).stage_from_aim.looking[0] for n, w in enumerate(shaken)]
        assert np.std(steady[20:]) < np.std(raw) / 3
        swept = hand(Pose((-0.1, 1.43, -0.35)))
        goal = BareHand(Side.RIGHT).read(swept, HEAD, 0).stage_from_aim.looking
        *_, last = (bare.read(swept, HEAD, n / 90) for n in range(200, 214))
        assert math.dist(last.stage_from_aim.looking, goal) < math.radians(1)

    def test_the_runtimes_own_ray_and_pinch_are_preferred(self):
        given_by_runtime = Hand(Side.RIGHT, "controller", Pose((1.0, 2.0, 3.0)), select=0.7)
        read = BareHand(Side.RIGHT).read(hand(HELD_OUT), HEAD, 0, given_by_runtime)
        assert (read.kind, read.stage_from_aim, read.select) == ("bare", given_by_runtime.stage_from_aim, 0.7)


@given(st.floats(-0.5, 0.5), st.floats(-0.35, 0.35), st.floats(-0.2, 0.1))
def test_a_thing_lies_in_the_camera_layer_in_the_direction_in_which_the_lens_saw_it(right, up, bend):
    from vrguide_devices.openxr.camera_layer import frame_of, straightened

    lens = Lens((160, 120), 130.0, 125.0, 83.0, 57.0, (bend, 0, 0, 0, 0))
    across, down = np.meshgrid(np.arange(160), np.arange(120))
    x, y = lens.project((right, up, -1))
    glow = 255 * np.exp(-np.minimum((across - x) ** 2 + (down - y) ** 2, 200) / 6)
    seen = straightened(Picture(0, np.dstack([glow] * 3).astype(np.uint8)), lens)[..., 0]
    column, row = (np.average(axis, weights=seen) + 0.5 for axis in (across, down))
    camera_from_picture, width, height = frame_of(lens)
    place = camera_from_picture.apply(((column / 160 - 0.5) * width, (0.5 - row / 120) * height, 0))
    assert np.divide(place, -place[2]) == pytest.approx((right, up, -1), abs=0.002)
