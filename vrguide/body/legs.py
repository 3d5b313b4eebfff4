"""Plans one footstep at a time, and lets the body follow its feet.

Each footprint lies beside a waypoint. The body runs along the quadratic B-spline of the waypoints, so it is
midway between the feet at every touchdown, and starts, stops and rounds corners with no special case.
Distances are for a leg of usual length.
"""

import math
from typing import Literal, NamedTuple

from vrguide.body.carriage import Carriage, Touchdown
from vrguide.body.curves import clamp, ease, mix
from vrguide.body.footing import Footprint
from vrguide.body.landing import push_off, rise_between, standing_touchdown, walking_touchdown
from vrguide.body.leap import LANDING, LEAP_SECONDS, Leap
from vrguide.body.placing import EASY_RISE, FULL_STEP, SHORT_STEP, Placer, Support
from vrguide.body.running import RunningStride, running_touchdown
from vrguide.body.skeleton import Skeleton
from vrguide.body.solver import Foot
from vrguide.body.stride import Stride
from vrguide.body.surroundings import Surroundings
from vrguide.space import Point, flat_distance, wrap_angle

TICK = 1 / 60  # steps last whole ticks, so that no frame is drawn beyond the end of the planned step
MOST_GAIN = 0.42  # by which a step is longer than the one before
# The most that the body turns in a step, towards the moving foot and away from it.
OPENING_TURN, CLOSING_TURN = math.radians(75), math.radians(30)
SLIGHT_TURN = math.radians(15)  # made at the hips when the feet close
LEAST_TURN = math.radians(10)
MOST_ASKEW = math.radians(58)  # with this much still to turn, a step covers no ground
BEND_SHORTENING, HILL_SHORTENING = 0.3, 0.35  # in the sharpest bend, and on a `STEEP_HILL`
STEEP_HILL = math.radians(22)
TURN_STEP_SECONDS = 0.45

LONGEST_STAIR_STEP = 0.48
STAIR_SLOWING = 0.14
WEIGHT_SHIFT = 0.04
FAIRLY_LEVEL = 0.1  # metres of rise and fall over three footprints

LONGEST_WALKING = 1.3  # full steps
QUICKEST_WALKING = 0.42  # seconds for a runner's step without flight
FLYING_STEP, FLYING_RISE, FLYING_TURN = 0.66, 0.13, math.radians(40)  # the least, most and most with flight
MOMENTUM = 0.72  # a step that follows a flight is at least this share of it

SHUFFLE_FORCE, RUNNING_FORCE, LEAPING_FORCE = 0.3, 1.6, 2.5

Kind = Literal["walk", "run", "jump"]


class Move(NamedTuple):
    """What the next step should do. The legs may do less."""

    facing: float
    course: float = 0.0
    distance: float = 0.0
    seconds: float = TURN_STEP_SECONDS
    kind: Kind = "walk"


class Footfall(NamedTuple):
    time: float
    at: Point
    force: float  # 1 in a full walk


def turn_seconds(angle: float) -> float:
    """How long a turn on the spot takes."""
    angle, one = abs(angle), OPENING_TURN + SLIGHT_TURN
    steps = 0 if angle < LEAST_TURN else 2 if angle <= one else 3 if angle <= one + CLOSING_TURN else 4
    return steps * TURN_STEP_SECONDS


class Legs:
    def __init__(self, skeleton: Skeleton, position: Point, yaw: float, surroundings: Surroundings) -> None:
        self._skeleton, self._surroundings = skeleton, surroundings
        self._placer = Placer(skeleton, surroundings)
        self.waypoint, self.heading = position, yaw  # of the latest step; the yaw is never wrapped
        self.advance = 0.0  # the latest step's length
        self.stride: Stride | Leap | None = None
        self.rough = False  # on fairly level ground, a foot's swing need not look for what lies in its way
        self._closed = True  # the latest step leaves the feet side by side
        self._side = 1.0  # of the foot that moved last
        self.prints: dict[float, Footprint] = {}
        self._standing: tuple[Foot, Foot] | None = None  # on those prints, once asked for
        self._touchdown: Touchdown
        self._stand(0.0)

    @property
    def busy_until(self) -> float:
        """After that a new step can begin."""
        return self.stride.end.time - TICK / 2 if self.stride else -math.inf

    @property
    def footfall(self) -> Footfall | None:
        """The landing of the step that is under way."""
        if self.stride is None:
            return None
        at = self.prints[self._side].at
        if isinstance(self.stride, Leap):
            return Footfall(self.stride.start.time + LANDING, at, LEAPING_FORCE)
        walking = mix(SHUFFLE_FORCE, 1.0, min(self.advance / self._skeleton.size / FULL_STEP, 1.0))
        return Footfall(self.stride.end.time, at, RUNNING_FORCE if self.stride.end.trailing else walking)

    def root(self, time: float) -> tuple[Point, float]:
        if self.stride:
            return self.stride.root(time)
        standing = self._touchdown.carriage
        return standing[:3], standing.yaw

    def carriage(self, time: float) -> Carriage:
        return self.stride.carriage(time) if self.stride else self._touchdown.carriage

    def feet(self, time: float) -> tuple[Foot, Foot]:
        if self.stride:
            return self.stride.feet(time)
        if self._standing is None:
            shape = self._skeleton.foot
            self._standing = self.prints[1.0].rolled(shape, 0.0), self.prints[-1.0].rolled(shape, 0.0)
        return self._standing

    def take(self, time: float, move: Move) -> None:
        """Begins the next step, or stands if the feet are together and there is nothing to do."""
        wanted = wrap_angle(move.facing - self.heading)
        if move.kind == "jump":
            if self._closed and abs(wanted) < LEAST_TURN:
                self._leap(time, move)
                return
            move = Move(move.facing)
        if self._closed and not move.distance and abs(wanted) < LEAST_TURN:
            self.stride = self._standing = None
            return
        side = self._leading_side(move, wanted) if self._closed else -self._side
        turn = side * clamp(side * wanted, -CLOSING_TURN, OPENING_TURN)
        distance = self._step_length(move.distance, turn, wanted - turn)
        if self._touchdown.trailing and distance < MOMENTUM * self.advance:
            move, distance = move._replace(course=self.heading), MOMENTUM * self.advance
            turn = clamp(turn, -CLOSING_TURN, CLOSING_TURN)
        heading, size = self.heading + turn, self._skeleton.size
        waypoint, footprint = self._placer.step(self._from(side), side, move.course, distance, heading)

        advance = flat_distance(self.waypoint, waypoint)
        seconds = mix(TURN_STEP_SECONDS, move.seconds, ease(max(advance, self.advance) / SHORT_STEP / size))
        rise = rise_between(self.prints[-side], footprint)
        flying = advance > FLYING_STEP * size and abs(rise) < FLYING_RISE * size and abs(turn) < FLYING_TURN
        flying = flying and move.kind == "run"
        if move.kind == "run" and not flying:
            seconds = max(seconds, QUICKEST_WALKING * math.sqrt(size))
        seconds *= 1 + STAIR_SLOWING * min(abs(rise) / EASY_RISE / size, 1.8) ** 2
        seconds = round(seconds / TICK) * TICK
        prints = (self.prints[side], self.prints[-side], footprint)
        start = self._touchdown._replace(time=time)
        onward = min(advance * math.cos(move.course - heading) / size / FULL_STEP, LONGEST_WALKING)

        self._closed = advance < 1e-3 and abs(turn) <= SLIGHT_TURN and not self._closed
        way = Carriage(*self.waypoint, self.heading), Carriage(*waypoint, heading)
        self.prints[side], self._side = footprint, side
        self.waypoint, self.heading, self.advance = waypoint, heading, advance

        landing = self._skeleton, time + seconds, seconds, side, way, prints[1:]
        if flying:
            self._touchdown = running_touchdown(*landing)
        elif self._closed:
            self._touchdown = standing_touchdown(time + seconds, way[1], prints[1:])
        else:
            self._touchdown = walking_touchdown(*landing, onward)
        push = push_off(start, clamp(start.carriage.onward, 0.0, 1.0) * clamp(0.6 + onward, 0.0, 1.0))
        slowness = 1 - (start.carriage.pace + min(abs(onward), 1.0)) / 2
        shift = WEIGHT_SHIFT * size * slowness
        unheeding = self.rough and abs(rise) + abs(prints[1].at[1] - prints[0].at[1]) < FAIRLY_LEVEL
        ground, stride = None if unheeding else self._surroundings.ground, RunningStride if flying else Stride
        self.stride = stride(ground, self._skeleton, side, prints, start, self._touchdown, push, shift)

    def _leap(self, time: float, move: Move) -> None:
        start, origins = self._touchdown._replace(time=time), list(self.prints.values())
        self.waypoint = self._placer.step(self._from(1.0), 1.0, move.course, move.distance, self.heading)[0]
        self._stand(time + LEAP_SECONDS)
        self.stride = Leap(self._skeleton, origins, list(self.prints.values()), start, self._touchdown)

    def _stand(self, time: float) -> None:
        """Puts both feet beside the waypoint."""
        here, yaw = self.waypoint, self.heading
        self.prints = {side: self._placer.stand(side, here, yaw) for side in (1.0, -1.0)}
        self._touchdown = standing_touchdown(
            time, Carriage(*here, yaw), (self.prints[1.0], self.prints[-1.0])
        )

    def _from(self, side: float) -> Support:
        return Support(self.waypoint, self.heading, self.prints[-side])

    def _step_length(self, wanted: float, turn: float, turn_left: float) -> float:
        """He gathers speed gradually, slows for bends and hills, and sets off only once he faces the way."""
        on_stairs = abs(rise_between(*self.prints.values())) > EASY_RISE / 2
        gain = MOST_GAIN / 2 if on_stairs and self.advance else MOST_GAIN
        length = min(wanted, self.advance + gain * self._skeleton.size)
        hill = min(abs(footprint.slope) for footprint in self.prints.values())
        length = min(
            length, wanted * (1 - HILL_SHORTENING * ease(hill / STEEP_HILL) * (wanted > SHORT_STEP * 2))
        )
        if on_stairs and not (hill or self._touchdown.trailing):
            length = min(length, LONGEST_STAIR_STEP * self._skeleton.size)
        length *= 1 - BEND_SHORTENING * ease(abs(turn) / OPENING_TURN)
        return length * (1 - ease(abs(turn_left) / MOST_ASKEW))

    def _leading_side(self, move: Move, turn: float) -> float:
        """From standing, the foot on the side to which he turns or steps goes first."""
        aside = math.sin(move.course - self.heading) if move.distance else 0.0
        lead = turn if abs(turn) >= LEAST_TURN else aside
        return math.copysign(1.0, lead) if abs(lead) >= LEAST_TURN else -self._side
