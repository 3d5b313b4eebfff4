import math

import numpy as np
import pytest

from tests.support.monado import objections
from tests.support.program import environment
from tests.support.visits import BUILDING, RUN, LiveVisit, ahead, turned_right
from tests.support.waiting import wait_until
from vrguide.space import Pose, flat_distance, yaw_pitch_rotation

pytestmark = pytest.mark.slow

# Monado's remote headset, and its window.
BETWEEN_EYES = 0.063
FOCAL_LENGTH = 240 / math.tan(math.radians(85 / 2))  # pixels
STANDING = (0.0, 1.6, 0.0)


def shift(before, after):
    """Pixels by which the middle of the picture has moved to the right; None while it is blank."""
    before, after = (picture[200:300].mean(axis=2) for picture in (before, after))
    if min(before.std(), after.std()) < 2:
        return None
    return min(
        range(-80, 81), key=lambda by: np.abs(after[:, 180 + by : 300 + by] - before[:, 180:300]).mean()
    )


def close_to(pixels, expected, share):
    return pixels is not None and pixels == pytest.approx(expected, rel=share)


def check_the_picture(monado, visit, start):
    def castle():
        left = monado.eyes()[0]
        return [left] if left[60:120, :, 2].mean() > 100 and left[200:300].std() > 10 else None

    [facing] = wait_until(castle, "the castle under its sky")
    monado.move_head(Pose(STANDING, yaw_pitch_rotation(math.radians(10))))
    visit.ego_once(lambda ego: turned_right(start, ego) == pytest.approx(-10, abs=0.1), "the head to turn")
    swing = FOCAL_LENGTH * math.tan(math.radians(10))
    wait_until(lambda: close_to(shift(facing, monado.eyes()[0]), swing, 0.15), "the picture to swing")

    # Looking straight down, all the ground is at one distance, which sets how far apart the eyes see it.
    monado.move_head(Pose((0.0, 0.7, 0.0), yaw_pitch_rotation(0, -math.pi / 2)))
    parallax = -FOCAL_LENGTH * BETWEEN_EYES / 0.7
    wait_until(lambda: close_to(shift(*monado.eyes()), parallax, 0.25), "parallax on the ground")
    monado.move_head(Pose(STANDING))
    visit.ego_once(lambda ego: ego.looking == pytest.approx(start.looking, abs=0.01), "the head to rise")


def check_the_controllers(monado, visit, start):
    monado.use_hand("right", stick=(1, 0))
    stopped = visit.ego_once(
        lambda ego: turned_right(start, ego) == pytest.approx(30, abs=0.1), "a snap turn"
    )

    # Each change must last a frame. The head is sent with it, and shows in the trace when it has.
    downwards = Pose((0.2, 1.2, -0.2), yaw_pitch_rotation(math.radians(30), math.radians(-25)))
    monado.use_hand("right", pose=downwards, trigger=1)
    for yaw in (5, 0):
        monado.move_head(Pose(STANDING, yaw_pitch_rotation(math.radians(yaw))))
        aiming = visit.ego_once(lambda ego, yaw=yaw: abs(turned_right(stopped, ego) + yaw) < 0.1, "aiming")
    assert flat_distance(aiming.position, stopped.position) < 0.05
    monado.use_hand("right")
    landed = visit.ego_once(lambda ego: flat_distance(ego.position, aiming.position) > 0.1, "a teleport")
    assert 1 < ahead(start, landed) - ahead(start, aiming) < 4


def test_the_tour_runs_in_a_headset_with_the_validation_layer_silent(monado, tmp_path):
    monado.move_head(Pose(STANDING))
    with LiveVisit(monado.client(*RUN, "--mode", "vr", "--detail", "low"), monado.env, tmp_path) as visit:
        start = visit.begins()
        check_the_picture(monado, visit, start)
        check_the_controllers(monado, visit, start)
        monado.screen.xdotool("windowfocus", monado.screen.window("vrguide"), "key", "Escape")
        assert visit.finish() == 0
    assert "applicationName: vrguide" in visit.stderr
    assert "Core Validation Layer is initialized" in visit.stdout
    assert not objections(visit)


def test_asking_for_a_headset_without_a_runtime_is_one_message(tmp_path):
    with LiveVisit([*RUN, "--mode", "vr"], environment(), tmp_path) as visit:
        assert visit.finish(BUILDING) == 2
    assert "no OpenXR runtime is active" in visit.stderr.splitlines()[-1]
    assert all(line.startswith("vrguide: ") for line in visit.stderr.splitlines())
