import numpy as np
import pytest

from vrguide.app.lagging import Lag
from vrguide.frame import ActorPose, Snapshot
from vrguide.space import Pose


def at(time, *names, east=None):
    """Everybody walks east at 1 m/s, and his one face shape tells the time."""
    joints = np.eye(4, dtype=np.float32)[None].copy()
    joints[0, 0, 3] = time if east is None else east
    actors = tuple(ActorPose(name, "man", joints, np.array([time], np.float32)) for name in names)
    return Snapshot(time, Pose(), Pose((time, 0, 0)), actors)


@pytest.mark.parametrize("seed", range(5))
def test_at_any_frame_rate_faces_and_joints_are_as_late_as_the_sound_and_her_head_is_not(seed):
    random, lag = np.random.default_rng(seed), Lag()
    latency = random.uniform(0.04, 0.5)
    for time in np.cumsum(random.uniform(0.005, 0.1, 100)):
        shown = lag.shown(at(time, "guide"), time, latency)
        if time > 0.7:
            (guide,) = shown.actors
            seen = time + 0.03  # the picture's own latency
            assert guide.morph_weights[0] == pytest.approx(seen - latency, abs=1e-4)
            assert guide.site_from_joint[0, 0, 3] == pytest.approx(seen - latency, abs=1e-4)
            assert (guide.site_from_joint.dtype, shown.listener.position[0]) == (np.float32, time)


def test_prompt_sound_changes_nothing():
    snapshot = at(1.0, "guide")
    assert Lag().shown(snapshot, 1.0, 0.02) is snapshot


def test_who_is_there_is_never_late_even_on_a_clock_that_stands_still():
    lag = Lag()
    for time, names in [(0, ["guide"]), (0, []), (0.1, ["guide", "smith"]), (0.3, ["smith"]), (9, ["monk"])]:
        assert [pose.actor for pose in lag.shown(at(time, *names), time, 0.2).actors] == names


def test_somebody_who_is_put_elsewhere_is_never_seen_on_the_way():
    lag = Lag()
    shown = [lag.shown(at(t, "guide", east=20 * (t > 0.5)), t, 0.205) for t in np.arange(60) / 60]
    assert {each.actors[0].site_from_joint[0, 0, 3] for each in shown} == {0, 20}
