"""The visitor's hands and controllers, each a few tapering capsules. No make of controller is copied."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from OpenGL import GL

from vrguide.compiled import compiled, portable
from vrguide.frame import NEAR, Hand, View
from vrguide.render.gl import Defines, Objects, Programs, stream
from vrguide.space import Floats, Point, Pose, rotate

_rotate = portable(rotate)

_SHAPE_BLOCK = 4
_MOST_CAPSULES = 32
_GOLD, _GLOVE = np.array([1.0, 0.8, 0.4]), np.array([0.9, 0.92, 0.96])
_SHELL, _KEY = (0.27, 0.29, 0.33), (0.88, 0.89, 0.92)
_HAND_LOOK, _CONTROLLER_LOOK = (0.0055, 0.9), (0.0007, 1.0)  # as in hand.frag

# XR_EXT_hand_tracking's joints: the palm, the wrist, four of the thumb and five of each finger.
_FINGERS = (range(2, 6), range(6, 11), range(11, 16), range(16, 21), range(21, 26))
_WEBS = ((3, 6), (3, 0), (7, 12), (12, 17), (17, 22), (1, 2), (1, 6), (1, 21))
_BONES = np.array([*((joint, joint + 1) for finger in _FINGERS for joint in finger[:-1]), *_WEBS])
_PINCHERS = np.isin(_BONES[:, 1], (5, 10))
_RADII = (0.006, 0.024)  # metres; runtimes give anything from nothing upwards

# In the aim's space, where the ray leaves the origin along -Z. Each is its two ends with their radii.
_CONTROLLER = np.array(
    [
        [(0, -0.006, 0.022, 0.019), (0, -0.008, 0.052, 0.024), (*_SHELL, 1)],  # head
        [(0, -0.014, 0.060, 0.020), (0, -0.060, 0.112, 0.016), (*_SHELL, 1)],  # handle
        [(0, -0.001, 0.002, 0.005), (0, -0.003, 0.010, 0.009), (*_KEY, 1)],  # nose
        [(0, -0.022, 0.030, 0.007), (0, -0.044, 0.026, 0.005), (*_KEY, 1)],  # trigger
        [(0, 0.012, 0.040, 0.004), (0, 0.023, 0.040, 0.006), (*_KEY, 1)],  # stick
        [(0, 0.009, 0.063, 0.005), (0, 0.010, 0.064, 0.005), (*_KEY, 1)],  # menu button
    ]
)
_TRIGGER, _STICK = 3, 4
_TRIGGER_TRAVEL, _STICK_TRAVEL = 0.014, 0.009
_GRIP_FROM_AIM = Pose((0.0, -0.04, -0.09), (-math.sin(math.pi / 6), 0.0, 0.0, math.cos(math.pi / 6)))


def capsules_of(hand: Hand) -> Floats | None:
    """(N, 3, 4) as in capsules.glsl, or None if there is nothing to see."""
    if hand.kind == "bare" and hand.joints is not None:
        return _bare(hand.joints, hand.select)
    pose = hand.stage_from_aim or (hand.stage_from_grip and hand.stage_from_grip @ _GRIP_FROM_AIM)
    return _controller(hand, pose) if hand.kind == "controller" and pose else None


def _bare(joints: Floats, pinch: float) -> Floats | None:
    if not np.isfinite(joints).all():
        return None
    rows = np.empty((len(_BONES), 3, 4), np.float32)
    rows[:, :2] = joints[_BONES]
    rows[:, :2, 3] = rows[:, :2, 3].clip(*_RADII)
    rows[:, :2, 0] += (0, 1e-5)  # a capsule needs an axis
    rows[:, 2, :3] = _GLOVE
    rows[_PINCHERS, 2, :3] = _GLOVE + (_GOLD - _GLOVE) * pinch
    return rows


def _controller(hand: Hand, stage_from_aim: Pose) -> Floats:
    position, turn = stage_from_aim.position, stage_from_aim.orientation
    return carried(_worked(hand.select, hand.stick, hand.menu), np.array((*position, *turn), float))


@compiled
def carried(capsules: Floats, pose: Floats) -> Floats:
    """`pose` is a position and then an orientation."""
    rows = np.empty(capsules.shape, np.float32)
    for each in range(len(rows)):
        for part in range(3):
            x, y, z = capsules[each, part, 0], capsules[each, part, 1], capsules[each, part, 2]
            turned = _rotate((pose[3], pose[4], pose[5], pose[6]), (x, y, z))
            for axis in range(4):
                moves = part < 2 and axis < 3
                rows[each, part, axis] = turned[axis] + pose[axis] if moves else capsules[each, part, axis]
    return rows


@lru_cache(maxsize=4)
def _worked(select: float, stick: tuple[float, float], menu: bool) -> Floats:
    """What is pressed moves and turns gold, which shows a newcomer which control her finger is on."""
    rows = _CONTROLLER.astype(np.float32)
    right, forward = stick
    rows[_TRIGGER, 1, 2] += _TRIGGER_TRAVEL * select
    rows[_STICK, 1, :3] += (_STICK_TRAVEL * right, 0, -_STICK_TRAVEL * forward)
    pressed = np.array([[select], [min(math.hypot(right, forward), 1)], [menu]])
    rows[_TRIGGER:, 2, :3] += (_GOLD - _KEY) * pressed
    return rows


class Hands:
    def __init__(self, objects: Objects, programs: Programs) -> None:
        self._programs = programs
        self._buffers = [objects.buffer(), objects.buffer()]
        self._rows = np.zeros((_MOST_CAPSULES, 3, 4), np.float32)
        self._shapes: list[tuple[int, int, tuple[float, float]]] = []  # buffer, capsules and look

    def program(self, view: View) -> int:
        defines: Defines = {"LINEAR": view.linear, "CAPSULES": _MOST_CAPSULES, "NEAR": str(NEAR)}
        return self._programs.get(("hand.vert", "hand.frag"), defines)

    def pose(self, hands: Sequence[Hand], eye: Point) -> bool:
        """Returns whether there is any to draw."""
        shapes = [(rows, hand.kind) for hand in hands if (rows := capsules_of(hand)) is not None]
        shapes.sort(key=lambda shape: -math.dist(shape[0][0, 0, :3].tolist(), eye))
        self._shapes = []
        for buffer, (rows, kind) in zip(self._buffers, shapes, strict=False):
            self._rows[: len(rows)] = rows
            stream(buffer, self._rows)
            self._shapes.append((buffer, len(rows), _HAND_LOOK if kind == "bare" else _CONTROLLER_LOOK))
        return bool(self._shapes)

    def draw(self, view: View) -> None:
        if self._shapes:
            GL.glUseProgram(self.program(view))
        for buffer, count, look in self._shapes:
            GL.glBindBufferBase(GL.GL_UNIFORM_BUFFER, _SHAPE_BLOCK, buffer)
            GL.glUniform1i(0, count)
            GL.glUniform2f(1, *look)
            self._programs.draw_quad()
