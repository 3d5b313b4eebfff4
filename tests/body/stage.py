"""Plays behaviours on one body at their preferred times, and keeps what it did."""

import itertools
import math
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from tests.body.mannequin import mannequin
from vrguide.bml.actions import Speech
from vrguide.bml.timing import Cue, Timing
from vrguide.body.body import Body
from vrguide.body.skeleton import Skeleton
from vrguide.nav.ground import FlatGround, Ground
from vrguide.space import Point
from vrguide.utterance import Line, Span, Utterance

TICK = 1 / 60
MANNEQUIN = Skeleton.from_model(mannequin(), "mannequin")
FEET = ("leftFoot", "leftToes", "rightFoot", "rightToes")
SOLE = (("Foot", (0, -0.08, -0.06)), ("Toes", (0, -0.02, 0)), ("Toes", (0, -0.02, 0.07)))  # the mannequin's


@dataclass
class World:
    targets: dict[str, Point] = field(default_factory=dict)
    others: dict[str, Point] = field(default_factory=dict)
    ground: Ground = field(default_factory=FlatGround)
    speaking: set[str] = field(default_factory=set)
    intents: dict = field(default_factory=dict)

    def sight(self, target):
        if feet := self.others.get(target):
            return feet[0], feet[1] + 1.62, feet[2]
        return self.targets.get(target)

    def place(self, target):
        return self.others.get(target) or self.targets.get(target)

    def people(self):
        return self.others

    def things(self):
        return self.targets

    def speakers(self):
        return self.speaking


class Stairs(FlatGround):
    """Steps that rise towards +Z from z = 2."""

    def __init__(self, riser=0.18, tread=0.3, count=10):
        self.riser, self.tread, self.count = riser, tread, count

    def level(self, z):
        return self.riser * min(max(math.floor((z - 2) / self.tread) + 1, 0), self.count)

    def height(self, near):
        return level if abs((level := self.level(near[2])) - near[1]) <= 0.6 else None

    def slide(self, start, east, south):
        return start[0] + east, self.level(start[2] + south), start[2] + south

    def route(self, start, goal, *, step_free=False):
        route = super().route(start, goal)
        route.points[-1, 1] = self.level(goal[2])
        return route


class Slope(Stairs):
    def level(self, z):
        return self.riser / self.tread * min(max(z - 2, 0), self.count * self.tread)


class Corridor(FlatGround):
    """Along Z; a walker's middle stays within `room` of x = 0."""

    def __init__(self, room):
        self.room = room

    def slide(self, start, east, south):
        return min(max(start[0] + east, -self.room), self.room), 0.0, start[2] + south


class Stage:
    def __init__(
        self,
        world=None,
        *,
        name="guide",
        skeleton=MANNEQUIN,
        position=(0.0, 0.0, 0.0),
        yaw=0.0,
        seed=0,
        watch=True,
        idle=1.0,
        motion=None,
    ):
        self.world, self.watch = world or World(), watch
        self.body = Body(name, skeleton, position, yaw, self.world, np.random.default_rng(seed), idle, motion)
        self.ticks, self.cues, self.walks = 0, [], set()
        self.times, self.joints, self.faces, self.positions = [], [], [], []

    @property
    def time(self):
        return self.ticks * TICK

    def start(self, action, delay=0.0):
        timing = self.body.plan(action)
        assert isinstance(timing, Timing), timing
        times = itertools.accumulate((phase.preferred for phase in timing.phases), initial=self.time + delay)
        cue = Cue("test", timing.action, dict(zip(timing.points, times, strict=True)))
        self.cues.append(cue)
        if timing.predicted:
            self.walks.add(cue)
            cue.times["end"] += 2 * TICK
        return cue

    def say(self, phonemes, seconds=0.09):
        """Each of `phonemes` lasts `seconds`; "_" is a silence."""
        spans = [Span(text, n * seconds, (n + 1) * seconds) for n, text in enumerate(phonemes)]
        duration = len(spans) * seconds
        sounds = tuple(span for span in spans if span.text != "_")
        samples = np.zeros(round(duration * 1000), np.int16)
        utterance = Utterance(Line("word"), (Span("word", 0.0, duration),), sounds, samples, 1000)
        self.cues.append(
            Cue("test", Speech("word"), {"start": self.time, "end": self.time + duration}, utterance)
        )
        return self.cues[-1]

    def tick(self):
        self.ticks += 1
        self.cues = [cue for cue in self.cues if cue.times["end"] > self.time]
        playing = [cue for cue in self.cues if cue.times["start"] <= self.time]
        self.body.step(self.time, playing)
        for cue in self.walks.intersection(playing):
            cue.times["end"] = self.body.arrival(cue)
        self.times.append(self.time)
        self.positions.append(self.body.position)
        if self.watch:
            joints, face = self.body.humanoid()
            self.joints.append(joints)
            self.faces.append(face)

    def run(self, seconds):
        self.until(self.time + seconds)

    def until(self, time):
        while self.time < time - 1e-9:
            self.tick()

    def play(self, *actions):
        """Starts the actions and runs until every cue has ended."""
        cues = [self.start(action) for action in actions]
        limit = self.time + 200
        while self.cues:
            assert self.time < limit
            self.tick()
        return cues

    def at(self, joint):
        return np.array([joints[joint][:3] for joints in self.joints])

    def turns(self, joint):
        return np.array([joints[joint][3:] for joints in self.joints])

    def speed(self, joint):
        return np.linalg.norm(np.diff(self.at(joint), axis=0), axis=1) / TICK

    def face(self, shape):
        return np.array([face.get(shape, 0.0) for face in self.faces])

    def frame(self, time):
        return int(np.searchsorted(self.times, time - 1e-9))

    def miss(self, eye, target, time):
        """Degrees by which an eye misses a point."""
        pose = self.joints[self.frame(time)][eye]
        return degrees_between(Rotation.from_quat(pose[3:]).apply([0, 0, 1]), np.subtract(target, pose[:3]))

    def yaws(self, joint):
        """Degrees, unwrapped."""
        ahead = Rotation.from_quat(self.turns(joint)).apply([0, 0, 1])
        return np.degrees(np.unwrap(np.arctan2(ahead[:, 0], ahead[:, 2])))


def degrees_between(a, b):
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), np.sum(np.multiply(a, b), axis=-1)))


def polar(degrees, distance, height):
    """So far to the left of straight ahead, for a body at the origin that faces +Z."""
    return distance * math.sin(math.radians(degrees)), height, distance * math.cos(math.radians(degrees))


def finger_miss(stage, side, target, time):
    joints = stage.joints[stage.frame(time)]
    knuckle, tip = (np.array(joints[f"{side}Index{part}"][:3]) for part in ("Proximal", "Distal"))
    return degrees_between(tip - knuckle, target - knuckle)


def elbow_bend(stage, side):
    shoulder, elbow, wrist = (stage.at(side + joint) for joint in ("UpperArm", "LowerArm", "Hand"))
    return degrees_between(elbow - shoulder, wrist - elbow)


def sole_points(stage):
    """For each heel, ball and tip, its place in every frame."""
    return [
        stage.at(side + joint) + Rotation.from_quat(stage.turns(side + joint)).apply(offset)
        for side in ("left", "right")
        for joint, offset in SOLE
    ]


def sole_heights(stage):
    """(frames, points): how far each is above the ground."""
    level = getattr(stage.world.ground, "level", lambda z: 0.0)
    return np.array([[y - level(z) for _, y, z in track] for track in sole_points(stage)]).T


def assert_clear_of_the_trunk(stage):
    """The mannequin's is taken as an oval column, from the hips to the neck."""
    chest = Rotation.from_quat(stage.turns("chest")).inv()
    for side, joint in itertools.product(
        ("left", "right"), ("Hand", "MiddleDistal", "ThumbDistal", "LowerArm")
    ):
        x, y, z = chest.apply(stage.at(side + joint) - stage.at("chest")).T
        assert np.hypot(x / 0.16, z / 0.12)[np.abs(y) < 0.34].min(initial=2) > 1, side + joint
