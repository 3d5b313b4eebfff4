"""Each gaze option as it is written, from the text to the bundled guide's joints."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.body.stage import degrees_between, polar
from vrguide import Stage

TARGETS = {"left": polar(35, 20, 1.7), "ahead": polar(0, 50, 1.7), "behind": polar(180, 20, 1.7)}
JOINTS = {"BACK": "spine", "CHEST": "upperChest", "NECK": "neck", "HEAD": "head", "EYES": "leftEye"}


@pytest.fixture(scope="module")
def one_stage():
    with Stage({"guide": {"position": [0, 0, 0], "idle": 0}}, TARGETS) as stage:
        yield stage


@pytest.fixture
def stage(one_stage):
    one_stage.reset()
    return one_stage


def angles(stage):
    """By joint: degrees to the left, down and leaning right."""
    joints = stage.pose("guide").joints
    turns = Rotation.from_quat([joints[name][3:] for name in JOINTS.values()])
    return dict(zip(JOINTS, turns.as_euler("YXZ", degrees=True), strict=True))


def miss(stage, point, eye="leftEye"):
    pose = stage.pose("guide").joints[eye]
    return degrees_between(Rotation.from_quat(pose[3:]).apply([0, 0, 1]), np.subtract(point, pose[:3]))


def yaws(stage, options, seconds=1.5, target="left"):
    """By joint, at every tick of a gaze."""
    stage.reset()
    stage.send(f'<bml><gaze target="{target}" {options}/></bml>')
    frames = [(stage.step(), angles(stage))[1] for _ in range(round(60 * seconds))]
    return {joint: np.array([frame[joint][0] for frame in frames]) for joint in JOINTS}


@pytest.mark.parametrize(
    ("direction", "bearing"),
    [
        *zip(["UP", "UPRIGHT", "RIGHT", "DOWNRIGHT"], range(0, 180, 45), strict=True),
        *zip(["DOWN", "DOWNLEFT", "LEFT", "UPLEFT"], range(180, 360, 45), strict=True),
        ("POLAR 20", 20),
    ],
)
def test_direction_and_angle(stage, direction, bearing):
    stage.send(f'<bml><gaze target="ahead" direction="{direction}" angle="25"/></bml>')
    stage.step(1.5)
    expected = [-25 * math.sin(math.radians(bearing)), -25 * math.cos(math.radians(bearing))]
    assert angles(stage)["EYES"][:2] == pytest.approx(expected, abs=0.5)


@pytest.mark.parametrize(
    "ends", ["EYES", "HEAD EYES", "NECK EYES", "EYES CHEST", "BACK EYES", "CHEST NECK", "BACK CHEST"]
)
def test_joint_range(stage, ends):
    final = {joint: track[-1] for joint, track in yaws(stage, f'sbm:joint-range="{ends}"').items()}
    bends = np.abs(np.diff([0, *final.values()]))
    places = [list(JOINTS).index(end) for end in ends.split()]
    assert (bends > 1.2).tolist() == [min(places) <= place <= max(places) for place in range(5)]


@pytest.mark.parametrize("joint", ["CHEST", "NECK", "HEAD"])
def test_priority_joint(stage, joint):
    options = f'direction="LEFT" angle="25" sbm:priority-joint="{joint}"'
    assert yaws(stage, options, target="ahead")[joint][-1] == pytest.approx(25, abs=1.5)


@pytest.mark.parametrize(
    ("speeds", "joint", "top"),
    [("8 1500 2000", "CHEST", 8), ("1000 20 2000", "HEAD", 20), ("1000 1500 40", "EYES", 40)],
)
def test_joint_speed(stage, speeds, joint, top):
    usual, slow = (
        60 * np.diff(yaws(stage, f'influence="WAIST" {option}')[joint]).max()
        for option in ("", f'sbm:joint-speed="{speeds}"')
    )
    assert 0.5 * top < slow < 1.1 * top < 0.5 * usual


@pytest.mark.parametrize(
    ("option", "joint"),
    [
        ('sbm:speed-smoothing="0.97 0.8 0.1"', "CHEST"),
        ('sbm:speed-smoothing="0.8 0.97 0.1"', "HEAD"),
        ('sbm:speed-smoothing="0.8 0.8 0.9"', "EYES"),
        ('sbm:time-hint="1.5"', "HEAD"),
    ],
)
def test_smoothing_and_time_hint(stage, option, joint):
    usual, slow = (yaws(stage, f'influence="WAIST" {each}', 2)[joint] for each in ("", option))
    assert np.argmax(slow > 0.7 * usual[-1]) > 1.7 * np.argmax(usual > 0.7 * usual[-1])


def test_the_defaults_of_smartbody_change_nothing(stage):
    written = yaws(stage, 'sbm:joint-speed="1000 1500 2000" sbm:speed-smoothing="0.8 0.8 0.1"')
    assert written["HEAD"] == pytest.approx(yaws(stage, "")["HEAD"], abs=0.1)


def test_roll(stage):
    yaws(stage, 'sbm:roll="15"', target="ahead")
    assert angles(stage)["HEAD"][2] == pytest.approx(15, abs=1)


def test_the_eyes_converge_on_what_is_near(stage):
    left, right = (np.array(stage.pose("guide").joints[eye][:3]) for eye in ("leftEye", "rightEye"))
    x, y, z = near = (left + right) / 2 + (0, 0, 0.3)
    stage.send(f'<bml><gaze target="{x} {y} {z}"/></bml>')
    stage.step(1)
    assert max(miss(stage, near, eye) for eye in ("leftEye", "rightEye")) < 0.1
    assert angles(stage)["EYES"][0] == pytest.approx(-math.degrees(math.atan2(left[0] - x, 0.3)), abs=0.5)


@pytest.mark.parametrize("influence", ["", 'influence="HEAD"'])
@pytest.mark.parametrize(
    "before",
    [
        '<locomotion id="a" target="0 0 -2"/>',
        '<locomotion id="a" target="1 0 0" vgs:facing="behind"/>',
        '<gazeShift id="a" target="behind" influence="WHOLE"/>',
    ],
)
def test_a_gaze_is_on_time_although_its_own_block_has_turned_him(stage, before, influence):
    stage.send(f'<bml id="b">{before}<gaze id="z" target="ahead" start="a:end" {influence}/></bml>')
    assert any("b:z:ready" in [each.id for each in stage.step()] for _ in range(600))
    assert miss(stage, TARGETS["ahead"]) < 1.5


@pytest.mark.parametrize(("after", "target"), [(0.2, "ahead"), (3.0, "left")])
def test_shifts_that_are_interrupted_leave_things_as_they_were(stage, after, target):
    stage.send(
        '<bml><gazeShift target="ahead"/><faceShift amount="1"><lexeme lexeme="FROWN"/></faceShift></bml>'
    )
    stage.run()
    shifts = '<gazeShift target="left"/><faceShift amount="1"><lexeme lexeme="JOY"/></faceShift>'
    stage.send(f'<bml id="b">{shifts}<wait duration="9"/></bml>')
    stage.step(after)
    stage.interrupt("b")
    stage.step(1.5)
    assert miss(stage, TARGETS[target]) < 0.1
    assert ("mouthFrownLeft" in stage.pose("guide").face) == (target == "ahead")


def test_two_shifts_that_are_interrupted_together_are_both_undone(stage):
    stage.send('<bml><gazeShift target="left"/></bml>')
    stage.run()
    stage.step(2)
    before = angles(stage)
    stage.send('<bml id="b"><gazeShift target="ahead" end="2"/></bml>')
    stage.step(0.2)
    stage.send('<bml id="c"><headDirectionShift target="-3 1.7 5" end="2"/></bml>')
    stage.step(0.2)
    stage.interrupt("b", "c")
    stage.step(2)
    assert angles(stage)["HEAD"] == pytest.approx(before["HEAD"], abs=0.5)
