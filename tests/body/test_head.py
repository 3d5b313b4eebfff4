import numpy as np
import pytest
from scipy.signal import find_peaks
from scipy.spatial.transform import Rotation

from tests.body.stage import Stage
from vrguide.bml.actions import Head
from vrguide.body.head import ALIASES, HEAD_LEXEMES

YAW, PITCH, ROLL = range(3)


def performed(*actions, pace=1.0):
    """The head's turn from rest, in degrees to the left, down and leaning right."""
    stage = Stage(idle=0.0)
    stage.tick()
    for action in actions:
        cue = stage.start(action)
        cue.times = {point: stage.time + (time - stage.time) * pace for point, time in cue.times.items()}
    stage.until(cue.times["end"] + 0.1)
    return turned(stage)


def turned(stage):
    angles = Rotation.from_quat(stage.turns("head")).as_euler("YXZ", degrees=True)
    return angles - angles[0]


def jolt(angles):
    return np.abs(np.diff(angles, 2, axis=0)).max()


@pytest.mark.parametrize("lexeme", [*HEAD_LEXEMES, *ALIASES, "Down_Aside_Left"])
def test_every_lexeme_is_seen_and_is_smooth_and_returns(lexeme):
    angles = performed(Head(lexeme))
    assert np.abs(angles).max() > 6
    assert jolt(angles) < 1
    assert np.abs(angles[-1]).max() < 0.01


@pytest.mark.parametrize(("lexeme", "axis"), [("NOD", PITCH), ("SHAKE", YAW), ("TILT", ROLL)])
@pytest.mark.parametrize("repetition", [1, 2, 5])
def test_repetition_counts_the_strokes(lexeme, axis, repetition):
    assert len(find_peaks(performed(Head(lexeme, repetition))[:, axis], height=4)[0]) == repetition


def test_the_first_stroke_falls_on_its_sync_point():
    stage = Stage(idle=0.0)
    (cue,) = stage.play(Head("NOD", 3))
    assert abs(turned(stage)[:, PITCH].argmax() - stage.frame(cue.times["stroke"])) <= 1


def test_half_a_shake_goes_one_way_and_a_negative_amount_the_other():
    half = performed(Head("SHAKE", 0.5))[:, YAW]
    assert half.min() > -0.01
    assert performed(Head("SHAKE", 0.5, -0.5))[:, YAW] == pytest.approx(-half, abs=0.01)
    assert performed(Head("SHAKE"))[:, YAW].min() < performed(Head("SHAKE", 0.75))[:, YAW].min() < -3


def test_period_sets_the_time_from_stroke_to_stroke():
    peaks, _ = find_peaks(performed(Head("NOD", 3, period=1.0))[:, PITCH], height=4)
    assert np.diff(peaks) == pytest.approx(60, abs=1)


def test_a_spin_goes_round():
    angles = performed(Head("SPIN", 2))
    round_about = np.unwrap(np.arctan2(angles[:, PITCH], angles[:, YAW])[np.hypot(*angles.T[:2]) > 3])
    assert abs(round_about[-1] - round_about[0]) > 3.5 * np.pi


def test_a_nod_can_be_stretched_and_a_squeezed_one_gets_smaller():
    usual, slow, squeezed = (performed(Head("NOD"), pace=pace) for pace in (1.0, 6.0, 0.55 / 4))
    assert slow.max() == pytest.approx(usual.max(), abs=0.2)
    assert 0.5 < squeezed.max() < usual.max() / 4
    assert np.abs(np.diff(squeezed, axis=0)).max() < np.abs(np.diff(usual, axis=0)).max()


def test_movements_add_up_inside_the_limits_of_the_neck():
    assert not Stage().body.plan(Head("NOD")).claims
    both = performed(Head("NOD"), Head("SHAKE"))
    assert min(both[:, PITCH].max(), both[:, YAW].max()) > 9
    assert performed(*[Head("NOD", amount=1.0)] * 10)[:, PITCH].max() < 57


def test_an_interrupted_movement_lets_go_smoothly():
    stage = Stage(idle=0.0)
    stage.tick()
    stage.until(stage.start(Head("SHAKE", 4, 1.0)).times["stroke"] + 0.1)
    stage.cues.clear()
    stage.run(0.5)
    assert jolt(turned(stage)) < 1.5
    assert np.abs(turned(stage)[-1]).max() < 0.01


def test_an_unknown_lexeme_is_refused_with_the_nearest_and_the_known():
    message = Stage().body.plan(Head("SHAEK")).message
    assert "Did you mean SHAKE?" in message
    assert "WAGGLE" in message
