"""No hand or forearm inside the body, and no joint past its limit, on real meshes."""

import functools
import itertools
from dataclasses import replace

import numpy as np
import pytest

from tests.body.flesh import Flesh, past_limits
from tests.body.stage import Stage, World, polar
from tests.body.test_postures import Bench, shift
from vrguide.assets.gltf_reader import parse_model, read_model
from vrguide.bml.actions import Gaze, Gesture, Locomotion, Pointing
from vrguide.body import arm_pose
from vrguide.body.bulk import NO_BULK
from vrguide.body.motion import standard_motion
from vrguide_scenes.bundled import model_bytes

pytestmark = pytest.mark.slow

MOTION = standard_motion()
TOUCH = 0.015  # metres that cloth and flesh give
HANDS = ("RIGHT_HAND", "LEFT_HAND", "BOTH_HANDS")
OTHERS = ("smith", "woman", "king", "stout", "mesh2motion_human-male.glb")


def fattened(model):
    """With a belly that stands out half as far again."""

    def widened(part):
        x, y, _ = part.positions.T
        belly = np.exp(-(((y - 1.1) / 0.25) ** 2) - (x / 0.24) ** 8)[:, None]
        return replace(part, positions=(part.positions * (1 + belly * (0.15, 0, 0.5))).astype(np.float32))

    return replace(
        model, meshes=tuple(replace(m, primitives=tuple(map(widened, m.primitives))) for m in model.meshes)
    )


@functools.cache
def bundled(name):
    model = parse_model(model_bytes("warrior" if name == "stout" else name), name)
    return Flesh(fattened(model) if name == "stout" else model)


@pytest.fixture
def flesh(request):
    if request.param.endswith(".glb"):
        return Flesh(read_model(request.getfixturevalue("reference_data") / "people" / request.param))
    return bundled(request.param)


class Examined(Stage):
    """Looks at every so many ticks."""

    def __init__(self, flesh, every, world=None, **options):
        super().__init__(world, watch=False, **{"skeleton": flesh.skeleton} | options)
        self.flesh, self.every, self.faults = flesh, every, []

    def tick(self):
        super().tick()
        if self.ticks % self.every == 0:
            self.joints.append(self.body.humanoid()[0])
            depth, bone = self.flesh.deepest(self.body.pose(self.time)[0])
            if depth > TOUCH:
                self.faults.append(
                    (round(depth, 3), bone, round(self.time, 2), [str(c.action)[:70] for c in self.cues])
                )

    def assert_sound(self):
        assert not self.faults, str(sorted(self.faults, reverse=True)[:4])
        assert past_limits(self) == {}


def with_each_form_alone(**changes):
    gestures = {
        f"{name}{number}": replace(entry, forms=(replace(form, **changes),))
        for name, entry in MOTION.repertoire.gestures.items()
        for number, form in enumerate(entry.forms)
    }
    lexemes = {name.replace("_", ""): name for name in gestures}
    return replace(MOTION, repertoire=replace(MOTION.repertoire, gestures=gestures, lexemes=lexemes))


@pytest.mark.parametrize("flesh", ["warrior"], indirect=True)
@pytest.mark.parametrize("hand", HANDS)
def test_every_form_of_every_gesture_in_every_hand(flesh, hand):
    motion = with_each_form_alone()
    stage = Examined(flesh, 15, motion=motion)
    for lexeme in motion.repertoire.gestures:
        stage.play(Gesture(lexeme, hand))
    stage.assert_sound()


@pytest.mark.parametrize("flesh", OTHERS, indirect=True)
def test_every_gesture_flows_into_the_next_on_other_bodies(flesh):
    stage = Examined(flesh, 15)
    for lexeme, hand in zip(MOTION.repertoire.gestures, itertools.cycle(HANDS)):
        stage.until(stage.start(Gesture(lexeme, hand)).times["strokeEnd"])
        stage.cues.clear()
    stage.assert_sound()


@pytest.mark.parametrize("flesh", ["warrior", *OTHERS], indirect=True)
def test_every_posture_and_the_way_to_it(flesh):
    stage = Examined(flesh, 15)
    for name in MOTION.postures.names:
        stage.play(shift(None, name))
    stage.assert_sound()


@pytest.mark.parametrize("flesh", ["warrior"], indirect=True)
def test_from_every_pose_of_the_arms_to_every_other(flesh):
    stage = Examined(flesh, 10)
    for first, second in itertools.combinations(
        (n for n in MOTION.postures.names if n.startswith("ARMS")), 2
    ):
        stage.play(shift(None, first))
        stage.play(shift(None, second))
    stage.assert_sound()


@pytest.mark.parametrize("flesh", ["warrior", "stout"], indirect=True)
@pytest.mark.parametrize("stance", ["CROUCHING", "SITTING", "LYING", "on a seat", "walking"])
def test_poses_and_gestures_in_every_stance(flesh, stance):
    world = World({"far": (0.0, 0.0, 60.0), "aside": polar(70, 2, 0.5)})
    stage = Examined(flesh, 15, replace(world, ground=Bench()) if stance == "on a seat" else world)
    if stance == "walking":
        stage.start(Locomotion("far"))
    else:
        stage.play(shift(stance.replace("on a seat", "SITTING")))
    stage.start(Gaze("aside", shift=True))
    for pose, action in (
        ("ARMS_CROSSED", Gesture("HUSH")),
        ("ARMS_BEHIND", Gesture("BOW")),
        ("ARMS_AKIMBO", Pointing("aside", "RIGHT_HAND")),
        ("ARMS_CLASPED", Gesture("LOW")),
    ):
        stage.until(stage.start(shift(None, pose)).times["end"])
        stage.until(stage.start(action).times["end"])
    if stance != "walking":
        stage.play(shift("STANDING", "NEUTRAL"))
    stage.assert_sound()


@pytest.mark.parametrize("flesh", ["warrior"], indirect=True)
@pytest.mark.parametrize("wrist", [(-0.3, -0.45, 0.08), (-0.2, 0.3, 0.12), (-0.12, -0.95, 0.05)])
def test_a_gesture_that_is_written_into_the_body_stays_outside_and_only_by_the_guard(flesh, wrist):
    stroke = MOTION.repertoire.gestures["SELF"].forms[0].stroke.copy()
    stroke[: arm_pose.FORWARD + 1] = wrist
    motion = with_each_form_alone(stroke=stroke, settle=stroke)
    guarded = Examined(flesh, 5, motion=motion)
    unguarded = Examined(flesh, 15, motion=motion, skeleton=replace(flesh.skeleton, bulk=NO_BULK))
    for stage in (guarded, unguarded):
        stage.play(Gesture("SELF0"))
    guarded.assert_sound()
    assert max(fault[0] for fault in unguarded.faults) > 2 * TOUCH
