"""Going down and getting up, with the feet where they stood.

One number, the depth, says how far: -1 on a seat, 0 standing, 1 crouching, 2 on the ground and 3 lying.
"""

import math

import numpy as np

from vrguide.bml.actions import Stance
from vrguide.body import arm_pose
from vrguide.body.curves import bump, clamp, ease, hermite, mix
from vrguide.body.footing import moved
from vrguide.body.postures import Frame, Postures
from vrguide.body.skeleton import Skeleton
from vrguide.nav.ground import Ground
from vrguide.space import Floats, Point

ON_SEAT, DEEPEST = -1.0, 3.0
DEPTHS: dict[Stance, float] = {"STANDING": 0.0, "CROUCHING": 1.0, "SITTING": 2.0, "LYING": DEEPEST}
KEYS_PER_DEPTH = 2
SEAT_HEIGHTS = (0.25, 0.62)  # metres, for a leg of usual length
SEAT_DISTANCES = (0.3, 0.38, 0.46, 0.54)  # behind him, where a seat's edge is looked for
SEAT_DEPTH = 0.1  # from its edge to the hip joints
BUTTOCKS = 0.095  # from the hip joints down to what he sits on
HEAD_END = 0.7  # from the hip joints, where the ground under a lying trunk is felt
CUT_CORNERS = 0.55  # depth over which the keys are averaged in the greatest hurry
SHORTEST = 0.4  # seconds for any change


class Descent:
    def __init__(self, skeleton: Skeleton, postures: Postures) -> None:
        self._size, self._keys, self._marks = skeleton.size, postures.descent, postures.descent_seconds
        self._standing = skeleton.foot.ankle + skeleton.leg
        self._slopes = _steady_slopes(self._keys)
        self.stance: Stance = "STANDING"  # that he has, or is on his way to
        self.goal = self._from = self._rate = 0.0
        self._start, self._seconds = -math.inf, 1.0
        self._blurs = (0.0, 0.0)  # as a change begins, and added in its middle
        self._seat = (0.0, 0.0)  # as `find_seat` gave it
        self._ground = (0.0, 0.0)  # its rise from the feet to the pelvis, and its slope on to the head

    def depth(self, time: float) -> float:
        share = (time - self._start) / self._seconds
        if share >= 1:
            return self.goal
        depth = hermite(self._from, self._rate * self._seconds, self.goal, 0.0, share)
        return clamp(depth, ON_SEAT, DEEPEST)

    def arrived(self, time: float) -> bool:
        return time >= self._start + self._seconds

    def standing(self, time: float) -> bool:
        return not self.goal and self.arrived(time)

    def seconds_to(self, time: float, stance: Stance, ground: Ground, feet: Point, yaw: float) -> float:
        """That it would take, unhurried, from where he is now."""
        if stance == self.stance:
            return max(self._start + self._seconds - time, 0.0)
        seated = stance == "SITTING" and self.find_seat(ground, feet, yaw)
        return self.seconds_between(self.depth(time), ON_SEAT if seated else DEPTHS[stance])

    def seconds_between(self, depth: float, other: float) -> float:
        keys = [(depth - ON_SEAT) * KEYS_PER_DEPTH, (other - ON_SEAT) * KEYS_PER_DEPTH]
        first, last = np.interp(keys, range(len(self._marks)), self._marks).tolist()
        return max(abs(float(last - first)), SHORTEST)

    def aim(
        self, time: float, stance: Stance, seconds: float, ground: Ground, feet: Point, yaw: float
    ) -> None:
        """A change in mid-movement starts with the speed that he has."""
        depth, moment = self.depth(time), 1e-3
        blur = self._blur(time)
        self._from, self._rate = depth, (self.depth(time + moment) - depth) / moment
        self.stance, self.goal, self._start, self._seconds = stance, DEPTHS[stance], time, seconds
        if stance == "SITTING" and (seat := self.find_seat(ground, feet, yaw)):
            self.goal, self._seat = ON_SEAT, seat
        elif self.goal > 1:
            back = Frame(*self._keys[-1, : len(Frame._fields)].tolist()).back * self._size
            pelvis = moved(feet, yaw, -back)
            under = ground.height(pelvis)
            pelvis = (pelvis[0], feet[1] if under is None else under, pelvis[2])
            head = ground.height(moved(pelvis, yaw, -HEAD_END * self._size))
            slope = 0.0 if head is None else math.atan2(head - pelvis[1], HEAD_END * self._size)
            self._ground = pelvis[1] - feet[1], max(slope, -0.2)
        hurry = ease(1.6 * (1 - seconds / self.seconds_between(depth, self.goal)))
        self._blurs = blur, CUT_CORNERS * mix(0.35, 1.0, hurry) * min(abs(self.goal - depth) / 2, 1.0) ** 2

    def at(self, time: float) -> tuple[Frame, Floats, Floats]:
        """The trunk, with `low` and `back` in metres, and the left and right arm."""
        depth, size = self.depth(time), self._size
        row = self._row(depth)
        if blur := self._blur(time):
            row = (self._row(depth - blur) + row + self._row(depth + blur)) / 3
        fields = len(Frame._fields)
        frame = Frame(*row[:fields].tolist())
        level = self._seat[0] if depth < 0 else self._ground[0] * ease(depth - 1)
        frame = frame._replace(
            low=frame.low * (self._standing - level - BUTTOCKS * size),
            back=frame.back * size + self._seat[1] * ease(-depth),
            recline=frame.recline - mix(0.0, self._ground[1], ease(depth - 2)),
        )
        return frame, row[fields : fields + arm_pose.SIZE], row[fields + arm_pose.SIZE :]

    def _row(self, depth: float) -> Floats:
        place = (clamp(depth, ON_SEAT, DEEPEST) - ON_SEAT) * KEYS_PER_DEPTH
        key = min(int(place), len(self._keys) - 2)
        share, rest = place - key, 1 - place + key
        row: Floats = self._keys[key] + (self._keys[key + 1] - self._keys[key]) * ease(share)
        row += share * rest * (self._slopes[key] * rest - self._slopes[key + 1] * share)
        return row

    def _blur(self, time: float) -> float:
        """On a long way he cuts the corners of the keys, the more the faster he goes."""
        share = (time - self._start) / self._seconds
        return self._blurs[0] * (1 - ease(share)) + self._blurs[1] * bump(share)

    def find_seat(self, ground: Ground, feet: Point, yaw: float) -> tuple[float, float] | None:
        """Its height, and how much further back it is than the keys expect."""
        low, high = (height * self._size for height in SEAT_HEIGHTS)
        expected = Frame(*self._keys[0, : len(Frame._fields)].tolist()).back
        for distance in SEAT_DISTANCES:
            behind = moved((feet[0], feet[1] + high, feet[2]), yaw, -distance * self._size)
            surface = ground.height(behind)
            if surface is not None and low <= surface - feet[1] <= high:
                return surface - feet[1], (distance + SEAT_DEPTH - expected) * self._size
        return None


def _steady_slopes(keys: Floats) -> Floats:
    """For a curve through the keys that never overshoots them."""
    steps = np.diff(keys, axis=0, prepend=keys[:1], append=keys[-1:])
    before, after = steps[:-1], steps[1:]
    slopes = np.zeros_like(keys)
    np.divide(2 * before * after, before + after, out=slopes, where=before * after > 0)
    return slopes
