"""What holds whatever a body is asked to do."""

import re

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.body.stage import TICK, Stage, World, polar
from tests.support.manual import ROOT
from vrguide.bml.actions import Face, FaceLexeme, Gaze, Gesture, Head, Locomotion, Pointing, Posture
from vrguide.body import arm_solver, arms, articulation, lids, solver, trunk
from vrguide.body.gaits import SPEEDS
from vrguide.body.motion import standard_postures
from vrguide.body.posing import warm_up
from vrguide.body.repertoire import squashed, standard_repertoire
from vrguide.body.rigs import face_map


def muddle(seed, seconds, *, watch=True, each_tick=lambda stage: None):
    """Behaviours begun and cut off at random, with a visitor who circles and sometimes teleports."""
    random = np.random.default_rng(seed)
    targets = {f"t{n}": polar(*random.uniform((-180, 0, 0), (180, 6, 3)).tolist()) for n in range(6)}
    stage = Stage(World(targets, {"ego": (0.0, 0.0, 2.0)}), seed=seed, watch=watch)
    while stage.time < seconds:
        target = str(random.choice([*targets, "ego"]))
        actions = [
            Locomotion(target),
            Locomotion(target, str(random.choice(["JOG", "STRAFE", "STEP", "JUMP"]))),
            Posture(None, (("WHOLEBODY", str(random.choice(standard_postures().names))),)),
            Posture(str(random.choice(["CROUCHING", "SITTING", "LYING"]))),
            Gaze(target),
            Gaze(target, shift=True),
            Pointing(target),
            Gesture(str(random.choice(sorted(standard_repertoire().gestures)))),
            Head("SHAKE"),
            Face((FaceLexeme("SMILE"),)),
        ]
        action = actions[random.integers(len(actions))]
        stage.cues = [c for c in stage.cues if type(c.action) is not type(action) and random.random() > 0.15]
        stage.start(action)
        for _ in range(random.integers(5, 90)):
            stage.world.others["ego"] = polar(20 * stage.time + 150 * (stage.time // 7), 2.5, 0.0)
            stage.tick()
            each_tick(stage)
    return stage


@pytest.mark.parametrize("seed", range(4))
def test_nothing_ever_jumps(seed):
    stage = muddle(seed, 30)
    for joint in (
        "hips",
        "head",
        "leftLowerLeg",
        "rightToes",
        "leftLowerArm",
        "rightHand",
        "leftIndexDistal",
    ):
        assert stage.speed(joint).max() < 8, joint
        turns = Rotation.from_quat(stage.turns(joint))
        assert np.degrees((turns[1:] * turns[:-1].inv()).magnitude()).max() < 25, joint
    assert all(0 < weight <= 1 for face in stage.faces for weight in face.values())


def test_a_frame_between_ticks_leads_on_to_the_next_tick():
    shown, jumps = [], []

    def draw(stage):
        if shown:
            jumps.append(np.abs(stage.body.pose(stage.time)[0] - shown[-1])[:, :3, 3].max())
        shown.append(stage.body.pose(stage.time + TICK)[0])

    muddle(5, 20, watch=False, each_tick=draw)
    assert np.percentile(jumps, 90) < 0.001
    assert max(jumps) < 0.02


def test_drawing_changes_nothing():
    unseen = muddle(7, 20, watch=False)
    seen = muddle(7, 20, each_tick=lambda stage: stage.body.pose(stage.time + TICK / 2))
    assert unseen.positions == seen.positions
    assert unseen.body.humanoid() == seen.body.humanoid()


def test_the_cheap_eyes_and_facing_are_near_the_real_ones():
    stage = Stage(World({"thing": polar(60, 3, 2.5)}))
    stage.start(Gaze("thing"))
    stage.run(1.5)
    assert stage.body.eyes == pytest.approx((stage.at("leftEye") + stage.at("rightEye"))[-1] / 2, abs=0.08)
    assert stage.body.facing == pytest.approx(
        Rotation.from_quat(stage.turns("head")[-1]).apply([0, 0, 1]), abs=0.05
    )


def test_without_idle_motion_he_stands_quite_still():
    stage = Stage(idle=0.0)
    stage.run(8)
    assert max(stage.speed(joint).max() for joint in ("hips", "neck", "leftHand")) < 1e-6


def test_at_rest_he_breathes_and_shifts_his_weight_on_planted_feet():
    stage = Stage()
    stage.run(30)
    collar = (stage.at("leftUpperArm") + stage.at("rightUpperArm") - 2 * stage.at("neck"))[:, 1]
    above = collar > collar.mean()
    assert 5 <= np.count_nonzero(above[1:] & ~above[:-1]) <= 10
    assert 0.02 < np.ptp(stage.at("hips")[:, 0]) < 0.1
    assert stage.speed("leftFoot").max() < 1e-6


def test_two_can_point_at_each_others_hands_without_trembling():
    worlds = World(), World()
    pair = Stage(worlds[0], idle=0.0), Stage(worlds[1], position=(0.0, 0.0, 1.6), yaw=np.pi, idle=0.0)
    for tick in range(100):
        for stage, other in (pair, pair[::-1]):
            stage.world.targets["hand"] = other.body.joint("rightHand")
            if not tick:
                stage.start(Pointing("hand"))
            stage.tick()
    assert pair[0].speed("rightIndexDistal")[-30:].max() < 0.01
    assert pair[0].body.joint("head") == pytest.approx(pair[0].at("head")[-1], abs=0.03)
    assert pair[0].body.joint("tail") is None


def test_the_manual_names_every_gesture_posture_and_manner():
    manual = "".join((ROOT / f"docs/{page}.md").read_text(encoding="utf-8") for page in ("gestures", "body"))
    named = set(map(squashed, re.findall(r"`(\w+)`", manual)))
    assert set(map(squashed, (*standard_repertoire().lexemes, *standard_postures().names, *SPEEDS))) <= named


def test_he_can_be_his_own_target():
    stage = Stage(World(others={"guide": (0.0, 0.0, 0.0)}))
    stage.play(Gaze("guide"), Pointing("guide"), Locomotion("guide"))
    assert np.isfinite(stage.at("rightIndexDistal")).all()
    assert stage.body.position == pytest.approx((0, 0, 0))


def test_nothing_is_compiled_after_the_warm_up():
    warm_up()
    modules = (arm_solver, arms, articulation, face_map, lids, solver, trunk)
    kernels = [each for module in modules for each in vars(module).values() if hasattr(each, "signatures")]
    before = {kernel: len(kernel.signatures) for kernel in kernels}
    assert before[trunk.carried]
    muddle(9, 10, each_tick=lambda stage: stage.body.pose(stage.time))
    stage = Stage(World({"thing": (1, 0, 2)}), position=(0, 0, 0), yaw=0)
    stage.say("mama")
    stage.play(Gaze("thing"), Pointing("thing"), Locomotion("thing"))
    assert {kernel: len(kernel.signatures) for kernel in kernels} == before
