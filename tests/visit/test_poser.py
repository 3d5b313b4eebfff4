"""Levels of detail for animation, against the full poses of the same visit."""

from collections import Counter

import numpy as np
import pytest

from tests.body.test_props import Play, thing
from vrguide.body.body import Body
from vrguide.frame import FrameInput
from vrguide.visit.poser import HIDDEN_BEHIND, HIDDEN_LAG, LONGEST_LAG

FRAME = 1 / 90
FAR, NEAR = (40.0, 1.6, 0.0), (1.0, 1.6, 1.0)
WALK = '<locomotion id="w" target="0 0 9"/>'
CUP = {"cup": thing("cup", holder="guide")}


def watch(play, seconds, eye):
    """Each frame's poses by actor, as shown and in full. `eye` is a function of the time."""
    visit, shown, full = play.visit, [], []
    for _ in range(round(seconds / FRAME)):
        visit.advance(FrameInput(visit.time + FRAME, None), posed=False)
        shown.append({pose.actor: pose for pose in visit.troupe.poses(visit.time, eye(visit.time))})
        full.append(visit.troupe.bodies["guide"].pose(visit.time)[0])
    return shown, np.array(full)[:, :, :3, 3]


def places(shown, actor="guide"):
    return np.array([frame[actor].site_from_joint[:, :3, 3] for frame in shown])


def test_someone_near_is_shown_exactly_and_someone_far_only_late():
    shown, full = watch(Play({}).send(WALK), 1, lambda _: NEAR)
    assert np.array_equal(places(shown), full)
    shown, full = watch(Play({}).send(WALK), 4, lambda _: FAR)
    late = round(LONGEST_LAG / FRAME)
    misses = np.linalg.norm(places(shown)[100:] - full[100 - late : -late], axis=2)
    assert misses.max() < 0.1  # a swinging foot cuts its corners
    assert misses.mean() < 0.01
    assert {frame["guide"].site_from_joint.dtype for frame in shown} == {np.dtype(np.float32)}


@pytest.mark.parametrize("period", [0.7, 2.3])
def test_nobody_pops_or_stalls_when_the_visitor_teleports_to_and_fro(period):
    play = Play({}).send(WALK).run(1.5)
    shown, full = watch(
        play, 5, lambda time: FAR if time // period % 2 else play.visit.troupe.bodies["guide"].eyes
    )
    moved, true = (np.linalg.norm(np.diff(each, axis=0), axis=2) for each in (places(shown), full))
    assert moved.max() < 1.3 * true.max()
    assert moved[:, 0].min() > 0.7 * true[:, 0].min() > 0


def test_a_planted_foot_does_not_slide_in_the_distance():
    shown, full = watch(Play({}).send(WALK).run(1.5), 4, lambda _: FAR)
    toes = full[0, :, 1].argmin()
    still, true = (
        np.linalg.norm(np.diff(each[:, toes], axis=0), axis=1) < 1e-5 for each in (places(shown), full)
    )
    assert still.mean() > 0.6 * true.mean() > 0.2


def test_a_prop_stays_in_a_distant_hand():
    shown, _ = watch(Play(CUP).send(WALK), 3, lambda _: FAR)
    apart = np.linalg.norm(places(shown) - places(shown, "cup"), axis=2)
    assert np.ptp(apart, axis=0).min() < 0.003


def test_one_who_is_put_elsewhere_does_not_fly_there():
    play = Play({})
    watch(play, 1, lambda _: FAR)
    play.visit.troupe.bodies["guide"].place((0.0, 0.0, 5.0), 0.0)
    shown, _ = watch(play, 0.2, lambda _: FAR)
    assert places(shown)[:, 0, 2] == pytest.approx(5, abs=0.1)


def test_a_pause_holds_a_distant_walker_still_from_any_camera():
    play = Play({}).send(WALK)
    last = watch(play, 1.5, lambda _: FAR)[0][-1]["guide"]
    for eye in (FAR, NEAR, None):
        (paused,) = play.visit.troupe.poses(play.visit.time, eye)
        assert np.array_equal(paused.site_from_joint, last.site_from_joint)


def test_a_face_is_posed_only_where_it_can_be_made_out():
    def stirring(eye):
        shown, _ = watch(Play({}).send('<faceLexeme id="f" lexeme="SMILE"/>'), 1, lambda _: eye)
        return np.ptp([frame["guide"].morph_weights for frame in shown], axis=0).max()

    assert stirring((10.0, 1.6, 0.0)) > 0.2
    assert stirring(FAR) == 0


def test_those_behind_a_crowd_keep_up_with_their_bodies():
    cast = {f"m{n}": {"position": [30 + n % 7, 0, n // 7]} for n in range(HIDDEN_BEHIND)}
    play = Play({}, {"guide": {"position": [0, 0, 0]}} | cast).send(WALK)
    shown, full = watch(play, 1.8, lambda _: FAR)
    hips, late = places(shown)[:, 0], round(HIDDEN_LAG * 90)
    assert np.linalg.norm(hips[120:] - full[120 - late : -late, 0], axis=1).max() < 0.05
    assert np.diff(hips[120::2, 2]).min() > 0


def test_a_distant_crowd_is_solved_seldom_and_in_turns(monkeypatch):
    play = Play(
        {}, {"guide": {"position": [0, 0, 0]}} | {f"m{n}": {"position": [0, 0, n]} for n in range(1, 16)}
    )
    solved, pose = Counter(), Body.pose
    watch(play, 1, lambda _: FAR)
    monkeypatch.setattr(
        Body, "pose", lambda body, time, **how: solved.update([time]) or pose(body, time, **how)
    )
    watch(play, 1, lambda _: FAR)
    assert solved.total() - 90 <= 16 * 11  # less the test's own
    assert max(solved.values()) <= 8
