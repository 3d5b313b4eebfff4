import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vrguide.foyer.absence import Absence
from vrguide.frame import FrameInput, Hand, Intents
from vrguide.settings import Side
from vrguide.site.kiosk import KioskRules
from vrguide.space import Pose, yaw_pitch_rotation

TABLE = Pose((0.3, 0.8, 0.0))


def leaves_after(frame_at, seconds=120, *, rate=30, headset=True, listening=False):
    """When the visitor is taken to have left; None if never."""
    absence = Absence(KioskRules(), headset=headset)
    for step in range(seconds * rate):
        absence.watch(frame_at(step / rate), 1 / rate, listening=listening)
        if absence.gone:
            return step / rate
    return None


def seen(head, **rest):
    return lambda time: FrameInput(time, head(time) if callable(head) else head, **rest)


@settings(max_examples=8)
@given(st.integers(0, 2**32), st.sampled_from([10, 30, 90]), st.sampled_from([None, True]))
def test_a_headset_that_lies_jittering_resets_in_45_seconds_whatever_its_sensor_says(seed, rate, worn):
    random = np.random.default_rng(seed)

    def jittering(_):
        place = tuple(TABLE.position + random.normal(0, 0.0003, 3))
        return Pose(place, yaw_pitch_rotation(*random.normal(0, math.radians(0.03), 2)))

    assert leaves_after(seen(jittering, worn=worn), rate=rate) == pytest.approx(45, abs=0.2)


@pytest.mark.parametrize(("metres", "degrees"), [(0.002, 0), (0, 0.25)], ids=["breathing", "nodding"])
def test_a_quiet_listener_is_not_even_asked(metres, degrees):
    absence = Absence(KioskRules(), headset=True)
    for step in range(120 * 15):
        swing = math.sin(2 * math.pi * step / 15 / 5)
        head = Pose((0, 1.2, metres * swing), yaw_pitch_rotation(0, math.radians(degrees * swing)))
        absence.watch(FrameInput(step / 15, head), 1 / 15)
        assert absence.countdown is None


def test_a_headset_that_says_it_is_off_resets_sooner_even_while_it_is_carried():
    assert leaves_after(seen(lambda time: Pose((time, 1, 0)), worn=False)) == pytest.approx(10, abs=0.1)


def test_wiping_her_glasses_does_not_end_the_visit():
    assert leaves_after(lambda time: FrameInput(time, Pose((time, 1, 0)), worn=time % 20 > 8)) is None


def test_a_headset_that_sleeps_or_keeps_losing_its_tracking_is_still():
    assert leaves_after(seen(None, present=False)) == pytest.approx(45, abs=0.1)
    flickering = seen(lambda time: None if time % 2 < 1 else Pose((time // 2 % 2, 0.8, 0)))
    assert leaves_after(flickering) == pytest.approx(45, abs=0.1)


def test_a_controller_that_lies_on_its_trigger_is_nobody_but_one_in_use_is():
    assert leaves_after(seen(TABLE, hands=(Hand(Side.LEFT, select=1),))) == pytest.approx(45, abs=0.1)
    assert leaves_after(lambda t: FrameInput(t, TABLE, hands=(Hand(Side.LEFT, select=t % 20 < 1),))) is None


def test_whoever_lifts_a_headset_that_has_lain_a_while_is_a_new_visitor():
    def lifted_at(moment):
        return seen(lambda time: Pose((0, min(0.8 + max(time - moment, 0) * 0.4, 1.6), 0)))

    assert leaves_after(lifted_at(35), 44) == pytest.approx(35.8, abs=0.3)
    assert leaves_after(lifted_at(10), 44) is None


def test_at_a_window_listening_counts_as_being_there_and_so_does_walking():
    assert leaves_after(seen(TABLE), headset=False) == pytest.approx(90, abs=0.1)
    assert leaves_after(seen(TABLE), headset=False, listening=True) is None
    assert leaves_after(seen(TABLE, intents=Intents(walk=(0, 1))), headset=False) is None


def test_a_stall_is_no_absence():
    absence = Absence(KioskRules(), headset=True)
    absence.watch(FrameInput(600, TABLE), 600)
    assert not absence.gone
