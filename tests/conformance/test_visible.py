"""Each element and standard lexeme of BML 1.0 does what its name says, against the same run without it.

The guide faces +Z, so his left is +X. Lengths are metres, angles degrees and shapes ARKit weights.
"""

import numpy as np
import pytest

from tests.conformance.audience import TARGETS, block, degrees_between, film, speech

SECONDS, RATE = 6, 10
HOLD = 'id="x" start="0" end="4"'
MIDDLE, LAST = 19, -1  # frames: in the middle of a hold, and well after it
SIDES = ("Left", "Right")


@pytest.fixture(scope="module")
def run(stages):
    def run(content, seconds=SECONDS):
        stage = stages({"guide": {"position": [0, 0, 0], "idle": 0}})
        shot = film(stage, seconds, {0: block(content)}, RATE)
        shot.report.check_faultless("b")
        return shot

    return run


@pytest.fixture(scope="module")
def rest(run):
    return run("")


def gain(shot, rest, shape):
    """The median over the hold, which leaves out blinks."""
    return np.median((shot.weights(shape) - rest.weights(shape))[MIDDLE - 5 : MIDDLE + 5])


def moved(shot, rest, joint):
    return shot.places(joint) - rest.places(joint)[: len(shot.times)]


def turned(shot, rest, joint):
    return np.degrees((shot.turns(joint) * rest.turns(joint).inv()).magnitude())


def miss(shot, joint, target):
    return degrees_between(shot.ahead(joint), TARGETS[target] - shot.places(joint))


def check_back_at_rest(shot, rest):
    for joint in ("hips", "head", "leftHand", "rightHand"):
        assert np.linalg.norm(moved(shot, rest, joint)[LAST]) < 0.06, joint
    assert turned(shot, rest, "head")[LAST] < 3


def sided(lexeme, both, shape):
    """A lexeme for both sides and one for each: the shapes that rise, and those that do not."""
    left, right = (shape + side for side in SIDES)
    one = [(lexeme.format("LEFT"), [left], [right]), (lexeme.format("RIGHT"), [right], [left])]
    return [(both, [left, right], []), *one]


@pytest.mark.parametrize(
    ("lexeme", "rising", "still"),
    [
        *sided("RAISE_{}_BROW", "RAISE_BROWS", "browOuterUp"),
        *sided("LOWER_{}_BROW", "LOWER_BROWS", "browDown"),
        *sided("RAISE_{}_MOUTH_CORNER", "RAISE_MOUTH_CORNERS", "mouthSmile"),
        *sided("LOWER_{}_MOUTH_CORNER", "LOWER_MOUTH_CORNERS", "mouthFrown"),
        ("OBLIQUE_BROWS", ["browInnerUp"], ["browOuterUpLeft"]),
        ("OPEN_MOUTH", ["jawOpen"], []),
        ("OPEN_LIPS", ["mouthUpperUpLeft", "mouthLowerDownRight"], ["jawOpen"]),
        ("WIDEN_EYES", ["eyeWideLeft", "eyeWideRight"], []),
        ("CLOSE_EYES", ["eyeBlinkLeft", "eyeBlinkRight"], []),
    ],
)
def test_a_face_lexeme_moves_its_own_shapes_and_lets_go(run, rest, lexeme, rising, still):
    shot = run(f'<faceLexeme {HOLD} lexeme="{lexeme}" amount="1"/>', 4.5)
    for shape in rising:
        assert np.median(shot.weights(shape)[MIDDLE - 5 : MIDDLE + 5] - rest.weights(shape)[MIDDLE]) > 0.35
        assert shot.weights(shape)[-4:].min() < rest.weights(shape)[41:45].min() + 0.05
    for shape in still:
        assert shot.weights(shape)[MIDDLE] < rest.weights(shape)[MIDDLE] + 0.15


@pytest.mark.parametrize(
    ("content", "shapes", "stays"),
    [
        (f'<ext:faceFacs {HOLD} au="12" side="LEFT" amount="1"/>', ["mouthSmileLeft"], False),
        (f'<ext:faceVA {HOLD} valence="1" arousal="0.5"/>', ["mouthSmileLeft"], False),
        (
            f'<face {HOLD} amount="1"><lexeme lexeme="OPEN_MOUTH" amount="1"/>'
            '<ext:facs au="4" amount="1"/></face>',
            ["jawOpen", "browDownLeft"],
            False,
        ),
        (
            '<faceShift id="x" amount="1"><lexeme lexeme="LOWER_BROWS" amount="1"/></faceShift>',
            ["browDownLeft"],
            True,
        ),
    ],
)
def test_the_other_face_elements_show_and_only_a_shift_stays(run, rest, content, shapes, stays):
    shot = run(content)
    for shape in shapes:
        assert gain(shot, rest, shape) > 0.3
        assert (shot.weights(shape)[LAST] - rest.weights(shape)[LAST] > 0.1) == stays


def test_a_greater_amount_shows_more_and_overshoot_adds_its_share_at_the_attack_peak(run):
    def brow(attributes):
        face = f'<faceLexeme id="x" lexeme="LOWER_BROWS" start="0" attackPeak="0.5" end="3" {attributes}/>'
        return run(face, 3.1).weights("browDownLeft")

    held = [brow(f'amount="{amount}"')[MIDDLE] for amount in (0, 0.25, 0.5, 0.75, 1)]
    assert np.diff(held).min() > 0.05
    overshot = brow('overshoot="0.5"')
    assert (overshot[4], overshot[MIDDLE]) == pytest.approx((held[3], held[2]), abs=0.03)


@pytest.mark.parametrize(("lexeme", "axis"), [("NOD", 0), ("SHAKE", 1), ("TILT", 2)])
def test_the_head_turns_about_the_axis_of_its_lexeme(run, rest, lexeme, axis):
    shot = run(f'<head id="x" lexeme="{lexeme}"/>')
    swing = np.ptp((shot.turns("head") * rest.turns("head").inv()).as_rotvec(degrees=True), axis=0)
    assert swing[axis] > max(6, 2 * np.delete(swing, axis).max())
    check_back_at_rest(shot, rest)


def test_a_nod_is_repeated(run, rest):
    down = turned(run(f'<head {HOLD} lexeme="NOD" repetition="3"/>'), rest, "head")
    assert np.count_nonzero(np.diff((down > 0.55 * down.max()).astype(int)) > 0) == 3


@pytest.mark.parametrize("element", ['gesture lexeme="BEAT"', 'pointing target="ego"'])
@pytest.mark.parametrize(
    ("mode", "hands"), [("LEFT_HAND", ["left"]), ("RIGHT_HAND", ["right"]), ("BOTH_HANDS", ["left", "right"])]
)
def test_the_hands_of_the_mode_rise_and_no_other(run, rest, element, mode, hands):
    shot = run(f'<{element} id="x" mode="{mode}"/>')
    assert [
        side for side in ("left", "right") if moved(shot, rest, f"{side}Hand")[:, 1].max() > 0.12
    ] == hands
    check_back_at_rest(shot, rest)


@pytest.mark.parametrize(("target", "side"), [("box", "right"), ("door", "left")])
def test_the_nearer_index_finger_points_at_the_target(run, target, side):
    shot = run(f'<pointing {HOLD} target="{target}" stroke="2"/>')
    knuckle, tip = (shot.places(f"{side}Index{bone}")[MIDDLE] for bone in ("Proximal", "Distal"))
    assert degrees_between(tip - knuckle, TARGETS[target] - knuckle) < 10


@pytest.mark.parametrize(
    ("influence", "moving", "still"),
    [
        ("EYES", "leftEye", "head"),
        ("HEAD", "head", "chest"),
        ("SHOULDER", "leftShoulder", "hips"),
        ("WAIST", "spine", "leftFoot"),
        ("WHOLE", "hips", None),
    ],
)
def test_a_gaze_reaches_its_target_with_the_parts_of_its_influence(run, rest, influence, moving, still):
    target = "box" if influence == "EYES" else "door"
    shot = run(f'<gaze {HOLD} target="{target}" influence="{influence}"/>')
    assert miss(shot, "leftEye", target)[MIDDLE] < (
        3 if target == "door" else 12
    )  # eyes alone go only so far
    assert turned(shot, rest, moving)[MIDDLE] > 5
    assert still is None or turned(shot, rest, still)[MIDDLE] < 2
    assert degrees_between(shot.ahead("leftEye"), rest.ahead("leftEye"))[LAST] < 3


@pytest.mark.parametrize("up", ["UP", "", "DOWN"])
@pytest.mark.parametrize("side", ["LEFT", "", "RIGHT"])
def test_a_gaze_is_offset_in_its_direction(run, rest, up, side):
    offset = f'offsetAngle="20" offsetDirection="{up}{side}"' if up or side else ""
    shot = run(f'<gaze id="x" start="0" end="2.5" target="ego" {offset}/>', 2.6)
    eye, plain = shot.ahead("leftEye")[12], rest.ahead("leftEye")[12]
    assert degrees_between(eye, plain) == pytest.approx(20 if offset else 0, abs=2.5)
    signs = {"LEFT": 1, "UP": 1, "": 0, "RIGHT": -1, "DOWN": -1}
    assert np.sign(np.round(5 * (eye - plain)[:2])).tolist() == [signs[side], signs[up]]


def test_a_gaze_shift_stays(run):
    assert miss(run('<gazeShift id="x" target="door"/>'), "leftEye", "door")[LAST] < 3


def test_a_head_direction_shift_turns_the_head_for_good_and_leaves_the_eyes(run, rest):
    eye_contact = '<gazeShift id="z" target="ego" influence="EYES"/>'
    shot = run(eye_contact + '<headDirectionShift id="x" target="box" start="1"/>')
    assert miss(shot, "head", "box")[LAST] < 8
    assert degrees_between(shot.ahead("leftEye"), rest.ahead("leftEye"))[LAST] < 15


def test_each_manner_of_locomotion_arrives_at_its_end(run):
    ends = {}
    for manner in ("WALK", "RUN", "STRAFE"):
        shot = run(f'<locomotion id="x" target="door" manner="{manner}"/>', 9)
        ends[manner] = shot.report["b:x:end"]
        hips = shot.places("hips")[shot.times >= ends[manner]][:, ::2]
        assert np.linalg.norm(hips[0] - TARGETS["door"][::2]) < 1
        assert np.linalg.norm(hips[-1] - hips[0]) < 0.1
        assert np.ptp(shot.places("leftFoot")[:, 1]) > 0.03
    assert ends["RUN"] < ends["WALK"]


def apart(shot, part):
    """How far the left one is to the left of the right one."""
    return (shot.places(f"left{part}") - shot.places(f"right{part}"))[:, 0]


def akimbo(shot, rest, side):
    hand_from_hips = np.linalg.norm(shot.places(f"{side}Hand") - shot.places("hips"), axis=1)
    return (np.abs(moved(shot, rest, f"{side}LowerArm")[:, 0]) > 0.05) & (hand_from_hips < 0.33)


POSTURES = {
    '<stance type="SITTING"/>': lambda shot, rest: moved(shot, rest, "hips")[:, 1] < -0.3,
    '<stance type="CROUCHING"/>': lambda shot, rest: moved(shot, rest, "hips")[:, 1] < -0.25,
    '<stance type="LYING"/>': lambda shot, rest: shot.places("head")[:, 1] < 0.45,
    "ARMS ARMS_AKIMBO": lambda shot, rest: akimbo(shot, rest, "left") & akimbo(shot, rest, "right"),
    "LEFT_ARM ARMS_AKIMBO": lambda shot, rest: akimbo(shot, rest, "left") & ~akimbo(shot, rest, "right"),
    "RIGHT_ARM ARMS_AKIMBO": lambda shot, rest: akimbo(shot, rest, "right") & ~akimbo(shot, rest, "left"),
    "ARMS ARMS_CROSSED": lambda shot, rest: apart(shot, "Hand") < 0,
    "ARMS ARMS_OPEN": lambda shot, rest: apart(shot, "Hand") > apart(rest, "Hand") + 0.15,
    "LEGS LEGS_CROSSED": lambda shot, rest: apart(shot, "Foot") < 0,
    "LEGS LEGS_OPEN": lambda shot, rest: apart(shot, "Foot") > apart(rest, "Foot") + 0.12,
    "LEFT_LEG LEGS_OPEN": lambda shot, rest: moved(shot, rest, "leftFoot")[:, 0] > 0.06,
    "RIGHT_LEG LEGS_OPEN": lambda shot, rest: moved(shot, rest, "rightFoot")[:, 0] < -0.06,
    "WHOLEBODY LEANING_FORWARD": lambda shot, rest: moved(shot, rest, "head")[:, 2] > 0.06,
    "WHOLEBODY LEANING_BACKWARD": lambda shot, rest: moved(shot, rest, "head")[:, 2] < -0.06,
    "HEAD LEANING_FORWARD": lambda shot, rest: turned(shot, rest, "neck") > 4,
}


def posed(posture):
    return posture if "<" in posture else '<pose part="{}" lexeme="{}"/>'.format(*posture.split())


@pytest.mark.parametrize("posture", POSTURES)
def test_a_posture_is_held_from_ready_to_relax_and_then_left(run, rest, posture):
    shot = run(f'<posture id="x" start="0" ready="2" relax="3" end="5">{posed(posture)}</posture>')
    shows = POSTURES[posture](shot, rest)
    assert shows[shot.between(2, 3)].all()
    assert not shows[0]
    assert not shows[shot.between(5, SECONDS)].any()


@pytest.mark.parametrize(
    ("posture", "undoing"),
    [
        ('<stance type="SITTING"/>', '<stance type="STANDING"/>'),
        ("ARMS ARMS_CROSSED", "ARMS ARMS_NEUTRAL"),
        ("LEGS LEGS_OPEN", "LEGS LEGS_NEUTRAL"),
    ],
)
def test_a_posture_shift_stays_until_the_neutral_one_undoes_it(run, rest, posture, undoing):
    shift = '<postureShift id="{0}" start="{0}" end="{1}">{2}</postureShift>'
    shot = run(shift.format(0, 1.5, posed(posture)) + shift.format(4, 5.5, posed(undoing)))
    shows = POSTURES[posture](shot, rest)
    assert shows[shot.between(1.5, 4)].all()
    assert not shows[shot.between(5.5, SECONDS)].any()


def test_speech_moves_the_jaw_only_while_it_lasts(run, rest):
    shot = run(speech("Far away, my father had a farm.", "x", 'start="1"'))
    jaw = shot.weights("jawOpen") - rest.weights("jawOpen")
    speaking = shot.between(1, shot.report["b:x:end"] + 0.2)
    assert jaw[speaking].max() > 0.2
    assert jaw[~speaking].max() < 0.01


def test_a_wait_takes_its_time_and_moves_nothing(run, rest):
    shot = run('<wait id="x" duration="2"/>')
    assert shot.report["b:end"] == pytest.approx(2)
    assert shot.poses == rest.poses
