import numpy as np
import pytest

from tests.body.stage import Stage, World
from vrguide.bml.actions import Gaze, Saccade


def watching(distance, *actions, seconds=20, speaking=False, **options):
    """The stage, and in each tenth of a second by how many degrees he misses her eyes."""
    stage = Stage(World(others={"ego": (0.0, 0.0, distance)}), **options)
    stage.play(Gaze("ego", shift=True), *actions)
    if speaking:
        stage.say("la" * 120)
    stage.run(seconds)
    return stage, np.array([stage.miss("leftEye", (0, 1.62, distance), t) for t in stage.times[90::6]])


@pytest.mark.parametrize("seed", range(2))
def test_at_one_metre_he_reads_her_face_glances_away_and_stirs(seed):
    stage, misses = watching(1.0, seed=seed)
    assert 0.75 < np.mean(misses < 4.5) < 0.97
    assert misses.max() < 15
    assert 10 < np.count_nonzero(np.abs(np.diff(stage.yaws("leftEye")[::6])) > 1.5) < 60
    assert 0.05 < np.ptp(stage.face("mouthSmileLeft")) < 0.2
    assert stage.speed("head")[90:].max() < 0.1


def test_further_off_he_looks_away_only_while_he_speaks():
    assert watching(3.0, seconds=10)[1].max() < 2 < 6 < watching(3.0, seconds=10, speaking=True)[1].max()


def test_stilled_eyes_and_no_idle_motion_hold_her_gaze():
    assert watching(1.0, Saccade("STILL"), seconds=9)[1].max() < 0.1
    assert watching(1.0, seconds=9, idle=0.0)[1].max() < 0.1
