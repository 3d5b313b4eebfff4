"""The camera's moves from one frame to the next, in each of the views that are not the visitor's own."""

import math
from dataclasses import replace

from vrguide.body.body import Body
from vrguide.desk import DeskInput
from vrguide.foyer.cameras import FURTHEST, NEAREST, Camera, along, flown, room
from vrguide.nav.ground import Ground
from vrguide.space import Point, as_point, rotate

_GLIDE = 0.6  # seconds from one view to the next
_STEADYING = 0.1  # seconds in which the camera takes up a character's moves, less the jolts of his steps
_BACKING = 0.4  # seconds in which it backs away again once a wall is passed
_FIRST_RADIUS, _ZOOM_PER_NOTCH = 3.2, 0.88
_FROM_ABOVE = math.radians(12)  # of an orbit, when the mouse is level
_STEEPEST = math.radians(88)
_BELOW_THE_EYES = 0.12  # of the radius: from near it shows his face, and from afar all of him
_LOWEST_PIVOT = 0.5  # metres below his eyes
_FLYING, _HURRYING = 2.0, 3.0  # times as fast as walking, and that again
_RISING = 2.5  # m/s


class Flight:
    """It lasts while the camera is away. The mouse turns it as it would her head."""

    def __init__(self, ground: Ground, start: Camera, head: Camera) -> None:
        """`head` is hers on the stage."""
        self.camera = self._from = self._goal = start
        self._ground, self._head = ground, head
        self._yaw = start.yaw - head.yaw
        self._glided = 1.0
        self._radius = self._clear_radius = _FIRST_RADIUS
        self._eyes: Point | None = None  # the character's, steadied

    def cut(self, yaw: float | None = None) -> None:
        """A new view or character begins: it glides there, and keeps its direction unless given one."""
        self._from, self._goal, self._glided, self._eyes = self.camera, self.camera, 0.0, None
        self._yaw = (self.camera.yaw if yaw is None else yaw) - self._head.yaw

    def turn(self, head: Camera) -> None:
        self._head = head

    def follow(self, body: Body, seconds: float, *, steered: bool) -> None:
        eyes = self._steadied(body.eyes, seconds)
        self._move(self._turned(eyes) if steered else Camera.facing(eyes, body.facing), seconds)

    def orbit(self, body: Body, zoom: float, seconds: float) -> None:
        self._radius = min(max(self._radius * _ZOOM_PER_NOTCH ** min(max(zoom, -50), 50), NEAREST), FURTHEST)
        x, y, z = self._steadied(body.eyes, seconds)
        pivot = x, y - min(self._radius * _BELOW_THE_EYES, _LOWEST_PIVOT), z
        camera = self._turned(pivot, _FROM_ABOVE)
        back = rotate(camera.pose.orientation, (0.0, 0.0, 1.0))
        free = room(self._ground, pivot, back, self._radius)
        eased = self._clear_radius + (free - self._clear_radius) * -math.expm1(-seconds / _BACKING)
        self._clear_radius = min(free, eased)
        self._move(replace(camera, position=along(pivot, back, self._clear_radius)), seconds)

    def fly(self, walk: tuple[float, float], desk: DeskInput, visitor: Point, seconds: float) -> None:
        camera = self._turned(self._goal.position)
        east, up, south = rotate(camera.pose.orientation, (walk[0] * _FLYING, 0.0, -walk[1] * _FLYING))
        way = seconds * (_HURRYING if desk.hurry else 1.0)
        move = as_point((east * way, (up + desk.rise * _RISING) * way, south * way))
        self._move(replace(camera, position=flown(self._ground, camera.position, move, visitor)), seconds)

    def _turned(self, position: Point, dip: float = 0.0) -> Camera:
        return Camera(position, self._yaw + self._head.yaw, max(self._head.pitch - dip, -_STEEPEST))

    def _steadied(self, eyes: Point, seconds: float) -> Point:
        """Only in height: a camera that lagged behind his eyes would look through his neck."""
        height = self._eyes[1] if self._eyes else eyes[1]
        self._eyes = eyes[0], height + (eyes[1] - height) * -math.expm1(-seconds / _STEADYING), eyes[2]
        return self._eyes

    def _move(self, goal: Camera, seconds: float) -> None:
        self._goal, self._glided = goal, min(self._glided + seconds / _GLIDE, 1.0)
        self.camera = self._from.towards(goal, self._glided**2 * (3 - 2 * self._glided))
