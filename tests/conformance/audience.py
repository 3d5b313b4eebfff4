"""Sends BML and watches what happens, through the public API alone."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

TOLERANCE = 0.02  # seconds
TARGETS = {"box": [-1.5, 1.0, 2.0], "door": [3.0, 1.5, 2.0]}  # to the guide's right, and to his left
NAMESPACES = (
    'xmlns="http://www.bml-initiative.org/bml/bml-1.0" '
    'xmlns:ext="http://www.bml-initiative.org/bml/coreextensions-1.0"'
)

STROKED = ["start", "ready", "strokeStart", "stroke", "strokeEnd", "relax", "end"]
HELD = ["start", "ready", "relax", "end"]
PEAKED = ["start", "attackPeak", "relax", "end"]
PLAIN = ["start", "end"]


def block(content, name="b", attributes=""):
    return f'<bml {NAMESPACES} id="{name}" {attributes}>{content}</bml>'


def speech(text, name="s", attributes=""):
    return f'<speech id="{name}" {attributes}><text>{text}</text></speech>'


def at(seconds):
    return pytest.approx(seconds, abs=TOLERANCE)


class Report:
    """Feedback. Indexing it by an id gives that point's time."""

    def __init__(self, feedback):
        self.progress = [each for each in feedback if each.kind in ("blockProgress", "syncPointProgress")]
        self.warnings = [each for each in feedback if each.kind == "warningFeedback"]
        self.times = {each.id: each.time for each in self.progress}

    def __getitem__(self, name):
        assert name in self.times, (name, self.complaints)
        return self.times[name]

    @property
    def complaints(self):
        return [(each.id, each.details["type"], each.details["message"]) for each in self.warnings]

    def points(self, behaviour):
        """In the order reported."""
        names = (each.id.rpartition(":") for each in self.progress)
        return [point for owner, _, point in names if owner == behaviour]

    def check_order(self):
        """Nothing comes twice or backwards, and each block's sync points lie between its start and end."""
        order = [each.id for each in self.progress]
        assert [name for name, count in Counter(order).items() if count > 1] == []
        times = [each.time for each in self.progress]
        assert times == sorted(times)
        playing = set()
        for each in self.progress:
            name, _, point = each.id.partition(":")
            if each.kind == "blockProgress" and point == "start":
                playing.add(name)
            assert name in playing, each.id
            if each.kind == "blockProgress" and point == "end":
                playing.remove(name)

    def check_faultless(self, *blocks):
        self.check_order()
        assert self.complaints == [], self.complaints
        for name in blocks:
            assert self.points(name) == PLAIN
        return self


def play(stage, *deliveries):
    """Each is BML, or seconds to let pass. Plays to the end."""
    feedback = []
    for each in deliveries:
        if isinstance(each, str):
            stage.send(each)
        else:
            feedback += stage.step(each)
    feedback += stage.run(150)
    assert stage.idle
    return Report(feedback)


@dataclass
class Film:
    """The guide's poses."""

    times: np.ndarray
    poses: list
    report: Report

    def weights(self, shape):
        return np.array([pose.face.get(shape, 0.0) for pose in self.poses])

    def places(self, joint):
        return np.array([pose.joints[joint][:3] for pose in self.poses])

    def turns(self, joint):
        return Rotation.from_quat([pose.joints[joint][3:] for pose in self.poses])

    def ahead(self, joint):
        return self.turns(joint).apply([0.0, 0.0, 1.0])

    def between(self, start, end):
        return (self.times >= start) & (self.times <= end)


def film(stage, seconds, deliveries, rate=60):
    """`deliveries` are BML by the time to send it at."""
    feedback, poses, times = [], [], []
    due = {round(time * rate): bml for time, bml in deliveries.items()}
    for frame in range(round(seconds * rate)):
        if frame in due:
            stage.send(due[frame])
        feedback += stage.step(1 / rate)
        poses.append(stage.pose("guide"))
        times.append(stage.time)
    return Film(np.array(times), poses, Report(feedback))


def degrees_between(directions, others):
    sines = np.linalg.norm(np.cross(directions, others), axis=-1)
    return np.degrees(np.arctan2(sines, np.sum(directions * others, axis=-1)))
