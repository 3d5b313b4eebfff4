import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.body.stage import (
    FEET,
    Slope,
    Stage,
    World,
    assert_clear_of_the_trunk,
    degrees_between,
    finger_miss,
    sole_heights,
)
from vrguide.bml.actions import Gaze, Gesture, Locomotion, Pointing, Posture
from vrguide.bml.timing import Failure, Timing
from vrguide.body.motion import standard_postures
from vrguide.nav.ground import FlatGround

STANCES = ("STANDING", "CROUCHING", "SITTING", "LYING")
LIMBS = ("leftHand", "rightHand", "leftToes", "rightToes")


class Bench(FlatGround):
    def height(self, near):
        return 0.45 if near[2] < -0.3 else 0.0


def shift(stance=None, *lexemes, part="WHOLEBODY"):
    return Posture(stance, tuple((part, lexeme) for lexeme in lexemes), shift=True)


def still(world=None, **options):
    stage = Stage(world, idle=0.0, **options)
    stage.tick()
    return stage


def moved(stage, joint):
    return np.linalg.norm(stage.at(joint)[-1] - stage.at(joint)[0])


def assert_above_the_ground(stage):
    assert sole_heights(stage).min() > -0.005
    assert min(pose[1] for joints in stage.joints for pose in joints.values()) > 0.0


@pytest.mark.parametrize(
    ("stance", "hips", "eyes"), [("CROUCHING", 0.46, 1.1), ("SITTING", 0.14, 0.85), ("LYING", 0.11, 0.25)]
)
def test_a_stance_is_taken_and_left_on_planted_feet(stance, hips, eyes):
    stage = still()
    cue = stage.start(Posture(stance))
    while stage.cues:
        stage.tick()
        real = np.mean([stage.joints[-1][eye][:3] for eye in ("leftEye", "rightEye")], axis=0)
        assert np.linalg.norm(real - stage.body.eyes) < 0.09
    stage.run(0.5)
    held = stage.frame(cue.times["relax"])
    assert stage.at("hips")[held, 1] == pytest.approx(hips, abs=0.06)
    assert stage.at("leftEye")[held, 1] == pytest.approx(eyes, abs=0.1)
    assert max(moved(stage, joint) for joint in ("head", *LIMBS)) < 0.005
    assert np.min([stage.speed(joint) for joint in FEET], axis=0).max() < 0.01
    assert stage.speed("head").max() < 2.2
    assert_above_the_ground(stage)


def test_he_sits_on_a_seat_that_is_behind_him():
    stage = still(World(ground=Bench()))
    stage.play(shift("SITTING"))
    _, y, z = stage.at("leftUpperLeg")[-1]
    assert 0.5 < y < 0.6
    assert z < -0.35
    assert max(moved(stage, joint) for joint in FEET) < 1e-6


def test_put_where_there_is_no_seat_he_sits_on_the_ground():
    stage = still(World(ground=Bench()))
    stage.play(shift("SITTING"))
    stage.body.place((0.0, 0.0, 5.0), 0.0)
    stage.run(3)
    assert stage.at("hips")[-1, 1] < 0.2


def test_he_lies_along_a_slope():
    ground = Slope(0.06, 0.3)
    stage = still(World(ground=ground), position=(0.0, ground.level(2.5), 2.5), yaw=np.pi)
    stage.play(shift("LYING"))
    for joint in ("hips", "upperChest", "head"):
        _, y, z = stage.at(joint)[-1]
        assert 0.05 < y - ground.level(z) < 0.2, joint


@pytest.mark.parametrize("name", standard_postures().names)
def test_every_posture_is_reached_smoothly_and_outside_the_body(name):
    stage = still()
    stage.play(shift(None, name))
    assert_clear_of_the_trunk(stage)
    assert_above_the_ground(stage)
    assert max(stage.speed(joint).max() for joint in LIMBS) < 2.5
    assert np.linalg.norm(stage.at("leftFoot") - stage.at("rightFoot"), axis=1).min() > 0.09


@pytest.mark.parametrize(
    ("part", "lexeme", "limbs"),
    [
        ("ARMS", "ARMS_AKIMBO", {"leftHand", "rightHand"}),
        ("LEFT_ARM", "ARMS_CROSSED", {"leftHand"}),
        ("RIGHT_ARM", "ARMS_OPEN", {"rightHand"}),
        ("LEGS", "open", {"leftToes", "rightToes"}),
        ("LEFT_LEG", "LEGS_CROSSED", {"leftToes"}),
        ("RIGHT_LEG", "LEGS_OPEN", {"rightToes"}),
        ("WHOLEBODY", "LHandOnHip", {"leftHand"}),
        ("WHOLEBODY", "CHRHARMONY_IDLECROSSEDARMS001", {"leftHand", "rightHand"}),
        ("WHOLEBODY", "ChrBrad@Idle01", set()),
        ("WHOLEBODY", "DEFAULT", set()),
    ],
)
def test_a_pose_moves_its_own_limbs(part, lexeme, limbs):
    stage = still()
    stage.play(shift(None, lexeme, part=part))
    stage.run(0.1)
    assert {limb for limb in LIMBS if moved(stage, limb) > 0.12} == limbs


@pytest.mark.parametrize(("lexeme", "sign"), [("LEANING_FORWARD", 1), ("LEANING_BACKWARD", -1)])
def test_the_trunk_leans_or_the_head_alone(lexeme, sign):
    whole, head = still(), still()
    whole.play(shift(None, lexeme))
    head.play(shift(None, lexeme, part="HEAD"))
    assert sign * np.diff(whole.at("neck")[[0, -1], 2]) > 0.04
    assert moved(head, "neck") < 1e-6
    assert sign * np.diff(head.at("leftEye")[[0, -1], 2]) > 0.01


def test_a_posture_returns_to_the_last_shift_and_a_gesture_to_the_posture():
    stage = still()
    stage.play(shift(None, "HandsBehindBack"))
    behind = stage.at("rightHand")[-1]
    for action in (Posture(None, (("ARMS", "ARMS_CROSSED"),)), Gesture("YOU", "RIGHT_HAND")):
        (cue,) = stage.play(action)
        assert stage.at("rightHand")[stage.frame(cue.times["relax"]), 2] > 0.15
        assert stage.at("rightHand")[-1] == pytest.approx(behind, abs=0.005)
    assert_clear_of_the_trunk(stage)


def test_a_persistent_posture_lasts_until_it_is_taken_away():
    stage = still()
    cue = stage.start(Posture(None, (("WHOLEBODY", "HandsOnHip"),)))
    cue.times.update(relax=np.inf, end=np.inf)
    stage.run(5)
    assert moved(stage, "leftHand") > 0.12
    stage.cues.clear()
    stage.run(1.2)
    assert moved(stage, "leftHand") < 0.005


def test_a_posture_claims_its_parts_and_a_shift_displaces_them():
    body, poses = Stage().body, (("LEFT_ARM", "ARMS_AKIMBO"),)
    held, shifted = (body.plan(Posture("SITTING", poses, shift)) for shift in (False, True))
    assert held.claims == shifted.displaces == {"stance", "pose:leftArm"}
    assert not held.displaces | shifted.claims


def test_a_gesture_leaves_a_hand_on_the_hip():
    stage = still()
    stage.play(shift(None, "RHandOnHip"))
    assert stage.body.plan(Gesture("PRESENT")).claims == {"leftArm"}


@pytest.mark.parametrize("stance", STANCES[1:])
def test_he_looks_and_points_from_any_stance_without_moving_his_feet(stance):
    target = (-1.5, 2.0, 1.0)
    stage = still(World({"thing": target, "behind": (0.0, 1.0, -5.0)}))
    stage.play(shift(stance))
    stage.run(1)
    settled = stage.ticks
    _, pointing = stage.play(Gaze("thing"), Pointing("thing"))
    assert finger_miss(stage, "right", target, pointing.times["stroke"]) < 3
    assert stage.miss("leftEye", target, pointing.times["relax"]) < 3
    stage.play(Gaze("behind"), Pointing("behind"))
    assert max(stage.speed(joint)[settled:].max() for joint in FEET) < 1e-6


@pytest.mark.parametrize("stance", STANCES)
def test_a_walk_stands_him_up_first_and_allows_for_it(stance):
    stage = still(World({"door": (0.0, 0.0, 2.0)}))
    stage.play(shift(stance, "LEGS_CROSSED"))
    stage.run(1)
    predicted = stage.start(Locomotion("door")).times["end"]
    stage.play()
    assert stage.time == pytest.approx(predicted, abs=0.6)
    stage.run(1)
    under_way = np.array(stage.positions)[:, 2] > 0
    assert stage.at("hips")[under_way, 1].min() > 0.9
    assert np.min([stage.speed(joint) for joint in FEET], axis=0).max() < 0.02


def test_a_stance_that_begins_with_a_walk_is_taken_on_arrival():
    stage = still(World({"door": (0.0, 0.0, 2.0)}))
    stage.play(shift("SITTING"), Locomotion("door"))
    stage.run(2.5)
    assert stage.body.position[2] == pytest.approx(2, abs=0.06)
    assert stage.at("hips")[-1, 1] < 0.2


def test_crossed_legs_are_undone_for_a_turn_and_crossed_again():
    stage = still(World({"behind": (0.1, 1.6, -5.0)}))
    stage.play(shift(None, "LEGS_CROSSED"))
    stage.play(Gaze("behind", shift=True))
    stage.run(4)
    assert abs(stage.body.yaw) > 2.8
    assert stage.at("rightFoot")[-1, 0] < stage.at("leftFoot")[-1, 0]
    assert np.min([stage.speed(joint) for joint in FEET], axis=0).max() < 0.02


@settings(max_examples=12)
@given(
    st.lists(
        st.tuples(st.sampled_from(STANCES), st.sampled_from(standard_postures().names), st.floats(0.1, 3)),
        min_size=2,
        max_size=4,
    )
)
def test_postures_may_cut_each_other_off_at_any_moment(changes):
    stage = still()
    for stance, name, seconds in changes:
        stage.cues.clear()
        stage.start(shift(stance, name))
        stage.run(seconds)
    assert_above_the_ground(stage)
    for joint in ("head", "leftLowerLeg", "rightLowerArm", *LIMBS):
        assert stage.speed(joint).max() < 4, joint
    hip, knee, ankle = (stage.at("right" + joint) for joint in ("UpperLeg", "LowerLeg", "Foot"))
    assert degrees_between(knee - hip, ankle - knee).max() < 155


@given(st.text(max_size=40))
def test_any_name_is_planned_or_refused_with_the_known_ones(name):
    outcome = Stage().body.plan(shift(None, name))
    if not isinstance(outcome, Timing):
        assert outcome.type == Failure.CANNOT_CREATE_BEHAVIOR
        assert "ARMS_AKIMBO" in outcome.message


class Walled(FlatGround):
    """A room from -x to x and from `back` to z."""

    def __init__(self, x, back, z):
        self.low, self.high = np.array([-x, -1, back]), np.array([x, 9, z])

    def holds(self, points):
        return bool(np.all((self.low < points) & (points < self.high)))

    def ray(self, start, end):
        return None if self.holds(end) else end


class Ledge(FlatGround):
    def height(self, near):
        return None if near[2] < -0.5 else 0.0


@pytest.mark.parametrize(
    ("room", "hips", "head"),
    [(Walled(3, -0.5, 3), 0.2, 0.3), (Walled(1.1, -0.5, 0.6), 0.2, 0.9), (Walled(0.6, -0.5, 0.6), 0.55, 1.2)],
)
def test_he_turns_to_have_room_and_goes_down_as_far_as_it_allows(room, hips, head):
    stage = still(World(ground=room))
    stage.play(shift("LYING"))
    stage.run(0.3)
    assert hips - 0.15 < stage.at("hips")[-1, 1] < hips
    assert head - 0.25 < stage.at("head")[-1, 1] < head
    assert all(room.holds(stage.at(joint)) for joint in ("head", "hips", *LIMBS))


def test_he_lies_neither_over_an_edge_nor_on_somebody():
    stage = still(World(others={"ego": (-1.0, 0.0, 0.0)}, ground=Ledge()))
    stage.play(shift("LYING"))
    x, _, z = stage.at("head")[-1]
    assert x > 1
    assert z > -0.5


@pytest.mark.parametrize(
    ("stance", "given", "taken"),
    [("SITTING", 0.8, 0.8), ("SITTING", 0.5, 0.8), ("CROUCHING", 0.6, 0.6), ("LYING", 0.5, 1.85)],
)
def test_a_hurried_stance_is_on_time_unless_he_would_have_to_fall(stance, given, taken):
    stage = still()
    stage.start(shift(stance)).times["end"] = stage.time + given
    stage.run(2.2)
    assert np.ptp(stage.at("head")[stage.frame(taken + 0.05) :], axis=0).max() < 0.005
    assert np.abs(np.diff(stage.speed("head"))).max() < 0.6


@pytest.mark.parametrize("target", [(0.0, 5.0, 0.0), (0.0, 2.0, -3.0), (2.0, 0.5, -1.0)])
def test_a_pointing_arm_does_not_jump_while_he_rises(target):
    stage = still(World({"thing": target}))
    stage.play(shift("LYING"))
    stage.start(Pointing("thing", "RIGHT_HAND")).times.update(relax=99, end=100)
    stage.run(1)
    stage.start(shift("STANDING"))
    stage.run(5)
    assert np.linalg.norm(np.diff(stage.at("rightHand"), 2, axis=0), axis=1).max() < 0.02
