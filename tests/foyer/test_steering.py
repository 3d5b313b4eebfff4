import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vrguide.foyer.steering import WALK_SPEED, Steering
from vrguide.frame import Hand, Intents
from vrguide.settings import Settings, Side, Travel
from vrguide.space import Pose

STEADY, JERKED = Pose((0.2, 1.2, -0.3)), Pose((0.2, 1.0, -0.1))
FRAME = 1 / 90
tilt = st.floats(-1, 1)


def hand(stick=(0, 0), select=0.0, aim=STEADY, side=Side.RIGHT, kind="controller"):
    return Hand(side, kind, aim, aim, select, stick=stick)


def left(**state):
    return hand(side=Side.LEFT, **state)


def steer(*frames, **settings):
    """Each frame is the hands, or the right one beside an idle left. Both were at rest before."""
    steering, frames = Steering(), [(left(), f) if isinstance(f, Hand) else f for f in frames]
    return [steering.step(hands, Settings(**settings), FRAME) for hands in [(left(), hand()), *frames]][1:]


@given(st.lists(st.tuples(tilt, tilt, tilt, tilt), max_size=8))
def test_by_default_no_stick_makes_the_world_glide_or_spin(sticks):
    for intents in steer(*((left(stick=each[:2]), hand(each[2:])) for each in sticks)):
        assert intents.walk == (0, 0)
        assert round(abs(math.degrees(intents.turn)), 6) in (0, 30)


@given(tilt, tilt)
def test_by_choice_the_left_stick_walks_its_own_way_and_never_faster_than_a_stroll(right, forward):
    (intents,) = steer((left(stick=(right, forward)), hand()), travel=Travel.SMOOTH)
    assert math.hypot(*intents.walk) <= WALK_SPEED + 1e-9
    assert intents.walk[0] * forward == pytest.approx(intents.walk[1] * right)
    assert intents.walk[0] * right + intents.walk[1] * forward >= 0
    assert (intents.turn, intents.aim) == (0, None)


def test_a_worn_stick_does_not_creep():
    hands = left(stick=(0.1, -0.12)), hand((0.15, 0.1))
    assert steer(hands, travel=Travel.SMOOTH, smooth_turning=True) == [Intents()]


def test_a_flick_turns_once_however_long_it_is_held_or_trembles():
    sticks = [(1, 0), (1, 0), (0.5, 0), (0.9, 0), (0, 0), (-0.8, 0.1)]
    turns = [math.degrees(intents.turn) for intents in steer(*map(hand, sticks))]
    assert turns == pytest.approx([-30, 0, 0, 0, 0, 30])


def test_smooth_turning_is_steady():
    turns = [math.degrees(intents.turn) for intents in steer(*[hand((1, 0))] * 90, smooth_turning=True)]
    assert turns == pytest.approx([-60 / 90] * 90)


@pytest.mark.parametrize("grip", [{"select": 1.0}, {"stick": (0.1, 0.9)}])
def test_letting_go_teleports_once_to_where_she_last_aimed(grip):
    intents = steer(hand(**grip), hand(aim=JERKED), hand(aim=JERKED))
    assert intents == [Intents(aim=STEADY), Intents(aim=STEADY, teleport=True), Intents()]


def test_either_trigger_aims_with_its_own_hand():
    assert steer((left(select=1), hand(aim=JERKED)))[0].aim == STEADY


def test_a_stick_that_slips_sideways_while_aiming_does_not_turn():
    intents = steer(*map(hand, [(0, 1), (1, 0), (0, 0)]))
    assert [(each.turn, each.teleport) for each in intents] == [(0, False), (0, False), (0, True)]


@pytest.mark.parametrize("lost", [hand(aim=None), (left(),)])
def test_a_controller_lost_while_aiming_sends_nobody_anywhere(lost):
    assert steer(hand(select=1), lost, hand())[1:] == [Intents(), Intents()]


def test_the_pull_that_closed_a_menu_does_not_go_on_to_teleport():
    assert steer((left(),), hand(select=1), hand()) == [Intents()] * 3


def test_a_pinch_must_be_meant_and_lands_where_it_aimed_before_the_fingers_opened():
    pinched, opening = hand(select=1, kind="bare"), hand(select=0.5, aim=JERKED, kind="bare")
    opened = hand(aim=JERKED, kind="bare")
    assert steer(pinched, pinched, opened)[-1] == Intents()
    assert steer(*[pinched] * 40, opening, opening, opened)[-1] == Intents(aim=STEADY, teleport=True)


def test_one_hand_walks_turns_and_teleports_while_the_other_is_ignored():
    other = left(stick=(1, 0), select=1)
    moves = [hand((0, 1)), hand(), hand((-1, 0)), hand(select=1), hand()]
    intents = steer(*((other, each) for each in moves), travel=Travel.SMOOTH, one_hand=Side.RIGHT)
    assert [each.walk[1] for each in intents] == [WALK_SPEED, 0, 0, 0, 0]
    assert [round(math.degrees(each.turn)) for each in intents] == [0, 0, 30, 0, 0]
    assert [each.teleport for each in intents] == [False] * 4 + [True]


def test_whoever_follows_the_guide_can_turn_but_not_stray():
    intents = steer(hand(select=1), hand((0, 1)), hand(), hand((1, 0)), travel=Travel.FOLLOW)
    assert intents == [Intents()] * 3 + [Intents(turn=-math.radians(30))]


def test_the_mouse_steers_nothing():
    assert steer(hand(select=1, kind="mouse"), hand(kind="mouse")) == [Intents()] * 2
