"""Steers a character who has been taken over. Like any mind, it does so by sending BML."""

import math
from collections import deque
from dataclasses import dataclass

from vrguide.bml.block import CORE, VGS
from vrguide.bml.readers.text import read_bml
from vrguide.desk import Act
from vrguide.foyer.cameras import Camera, along
from vrguide.minds.outbox import element
from vrguide.space import Point, flat_distance, wrap_angle
from vrguide.visit.visit import Visit

_LEAD = 3.0  # seconds of walking to the place that he is sent to
_RENEWAL = 1.0  # seconds after which that place is moved on, long before he would brake for it
_SOONEST = 0.2  # seconds between two orders: he heeds one only at his next step
_NEW_COURSE, _NEW_LOOK = math.radians(8), math.radians(15)
_NEW_SPEED = 0.3  # m/s
_SLOWEST, _FASTEST_WALK = 0.4, 1.8
_SHORTEST_WAY = 0.3  # metres
_HORIZON = 40.0  # metres to what he looks or points at, if nothing is nearer
_OPEN_BLOCKS = 32  # that may still be playing
_ACTS = {
    Act.WAVE: ("gesture", "WAVE"),
    Act.BOW: ("gesture", "BOW"),
    Act.NOD: ("head", "NOD"),
    Act.SHAKE: ("head", "SHAKE"),
}


@dataclass(frozen=True, slots=True)
class _Order:
    time: float
    course: float  # as a camera's yaw
    speed: float


class Puppeteer:
    def __init__(self, visit: Visit) -> None:
        self.name: str | None = None
        self._visit = visit
        self._count = 0
        self._blocks: deque[str] = deque(maxlen=_OPEN_BLOCKS)
        self._order: _Order | None = None
        self._look: Camera | None = None

    def hold(self, name: str | None) -> None:
        """None lets go: his own mind carries on from where he stands."""
        if name != self.name:
            self._visit.interrupt(*self._blocks)
            self._blocks.clear()
            self.name, self._order, self._look = name, None, None
            self._visit.take_over(name)

    def walk(self, velocity: tuple[float, float], yaw: float) -> None:
        """`velocity` is to the right of and ahead of a camera with that `yaw`."""
        last, speed = self._order, math.hypot(*velocity)
        order = _Order(self._visit.time, yaw + math.atan2(-velocity[0], velocity[1]), speed)
        if speed < _SLOWEST:
            self._halt()
        elif last is None or _outdates(order, last):
            self._set_off(order)

    def look(self, camera: Camera) -> None:
        """As he stands, he turns to where a camera in his eyes looks."""
        last = self._look
        if self._order is None and (
            last is None
            or math.hypot(wrap_angle(camera.yaw - last.yaw), camera.pitch - last.pitch) > _NEW_LOOK
        ):
            self._look = camera
            self._send(_gaze(along(camera.position, camera.pose.looking, _HORIZON)))

    def act(self, act: Act, camera: Camera) -> None:
        if act is Act.POINT:
            far = along(camera.position, camera.pose.looking, _HORIZON)
            seen = self._visit.venue.ground.ray(camera.position, far) or far
            self._send(element("pointing", id="act", target=_written(seen)), _gaze(seen))
        else:
            tag, lexeme = _ACTS[act]
            self._send(element(tag, id="act", lexeme=lexeme))

    def _set_off(self, order: _Order) -> None:
        assert self.name
        body, east, south = (
            self._visit.troupe.bodies[self.name],
            -math.sin(order.course),
            -math.cos(order.course),
        )
        way = order.speed * _LEAD
        goal = self._visit.venue.ground.slide(body.position, east * way, south * way)
        self._order, self._look = order, None
        gaze = _gaze(along(body.eyes, (east, 0.0, south), _HORIZON))
        if flat_distance(goal, body.position) < _SHORTEST_WAY:  # a wall or an edge is in the way
            self._send(element("vgs:walk", id="walk"), gaze)
            return
        manner = "WALK" if order.speed <= _FASTEST_WALK else "RUN"
        walk = element(
            "vgs:walk", id="walk", target=_written(goal), manner=manner, speed=f"{order.speed:.2f}"
        )
        self._send(walk, gaze)

    def _halt(self) -> None:
        if self._order:
            self._order = None
            self._send(element("vgs:walk", id="walk"))

    def _send(self, *behaviours: str) -> None:
        assert self.name
        self._count += 1
        header = {"xmlns": CORE, "xmlns_vgs": VGS, "id": f"steered{self._count}", "characterId": self.name}
        self._blocks += self._visit.send(read_bml(element("bml", "".join(behaviours), **header), self.name))


def _outdates(order: _Order, last: _Order) -> bool:
    changed = (
        abs(wrap_angle(order.course - last.course)) > _NEW_COURSE
        or abs(order.speed - last.speed) > _NEW_SPEED
    )
    return order.time - last.time >= (_SOONEST if changed else _RENEWAL)


def _gaze(point: Point) -> str:
    return element("gazeShift", id="look", target=_written(point))


def _written(point: Point) -> str:
    return " ".join(f"{part:.3f}" for part in point)
