"""How far he must bend or squat to get a hand somewhere, and where he should stand for it."""

import math
from collections.abc import Collection
from typing import NamedTuple

from vrguide.body.curves import clamp, ease
from vrguide.body.footing import left_of, moved
from vrguide.body.postures import Frame
from vrguide.body.skeleton import Skeleton
from vrguide.nav.ground import Ground
from vrguide.space import Point, flat_distance, yaw_towards

EASY_REACH, FULL_REACH = 0.94, 0.99  # of the arm's length
HAND = 0.13  # arm lengths that a hand adds to the reach
# In leg lengths: his deepest squat, and the heights of a hand over which he gets from none to that.
DEEPEST, KNEES_FROM, KNEES_OVER = 0.7, 0.03, 0.9  # from just above a hanging wrist
BACK_FOR_LEAN, BACK_FOR_SQUAT = 0.07, 0.05  # leg lengths that the pelvis goes back: a radian, a full squat
HIPS_SHARE, CHEST_SHARE = 0.55, 1.37  # of the lean
HEELS = math.radians(26)
MOST_LEAN = math.radians(73)
EASY_LEANS = (math.radians(24), math.radians(62))  # upright and squatting: beyond these he would rather step
# Arm lengths ahead and out to the hand's side at which a thing lies best.
BEST = {"high": (0.85, 0.25), "low": (0.45, 0.71), "blow": (1.15, 0.0)}
ELBOW_ROOM = 0.75  # metres from anybody else's feet
_TURNS = [math.radians(30 * step) for step in sorted(range(-5, 7), key=abs)]


class Stand(NamedTuple):
    feet: Point
    yaw: float


class Stoop(NamedTuple):
    low: float = 0.0  # metres by which the pelvis sinks
    lean: float = 0.0
    short: float = 0.0  # metres that the arm still lacks


def stoop_for(
    skeleton: Skeleton, stand: Stand, base: Frame, side: float, goal: Point, extra: float = 0.0
) -> Stoop:
    """What the wrist, or a point `extra` arm lengths beyond it, needs on top of the posture `base`."""
    ahead, out, up = _seen_from(stand, side, goal)
    arm, leg, hips = skeleton.arm, skeleton.leg, skeleton.foot.ankle + skeleton.leg
    spine, aside = skeleton.shoulder[1] - hips, out - skeleton.shoulder[0]
    below = skeleton.shoulder[1] - arm * (1 + extra) - up
    wanted = DEEPEST * leg * ease((below / leg + KNEES_FROM) / KNEES_OVER)
    low, lean = max(wanted - base.low, 0.0), 0.0
    leaning, rise = 0.45 * base.hips + 0.55 * base.chest, up - (hips - base.low - low)
    easy = EASY_REACH + (FULL_REACH - EASY_REACH) * wanted / (DEEPEST * leg)  # to spare his back
    reach = math.sqrt(max((arm * (easy + extra)) ** 2 - aside * aside, (0.3 * arm) ** 2))
    for _ in range(3):  # leaning takes the pelvis back
        far = ahead + base.back + pelvis_back(skeleton, low, lean)
        span = max(math.hypot(far, rise), 1e-6)
        spare = math.acos(clamp((spine**2 + span**2 - reach**2) / (2 * spine * span), -1.0, 0.97))
        lean = clamp(math.atan2(max(far, 0.0), rise) - spare - leaning, 0.0, max(MOST_LEAN - leaning, 0.0))
    far = ahead + base.back + pelvis_back(skeleton, low, lean) - spine * math.sin(leaning + lean)
    away = math.hypot(far, aside, rise - spine * math.cos(leaning + lean))
    return Stoop(low, lean, max(away - arm * (FULL_REACH + extra), 0.0))


def stooped(skeleton: Skeleton, frame: Frame, low: float, lean: float) -> Frame:
    squat = low / (DEEPEST * skeleton.leg)
    return frame._replace(
        low=frame.low + low,
        back=frame.back + pelvis_back(skeleton, low, lean),
        hips=frame.hips + HIPS_SHARE * lean,
        chest=frame.chest + CHEST_SHARE * lean,
        heels=max(frame.heels, HEELS * ease(1.6 * squat - 0.6)),
    )


def suits(skeleton: Skeleton, stand: Stand, base: Frame, side: float, goal: Point, *, blow: bool) -> bool:
    """Whether he can do it from there without strain."""
    ahead, out, _ = (metres / skeleton.arm for metres in _seen_from(stand, side, goal))
    stoop = stoop_for(skeleton, stand, base, side, goal, HAND + 0.35 * blow)
    squat = min((stoop.low + base.low) / (DEEPEST * skeleton.leg), 1.0)
    if blow:
        return 0.95 < ahead < 1.35 and abs(out) < 0.3 and not stoop.short
    easy = stoop.lean < EASY_LEANS[0] + (EASY_LEANS[1] - EASY_LEANS[0]) * math.sqrt(squat)
    clear = out > (0.6 if squat > 0.3 else -0.3) and ahead > (
        0.35 if out < 0.6 else 0.0
    )  # of knees and belly
    return easy and clear and not stoop.short


def stand_for(
    skeleton: Skeleton,
    ground: Ground,
    start: Point,
    side: float,
    goal: Point,
    others: Collection[Point],
    *,
    blow: bool,
) -> Stand | None:
    """A place from which he reaches it, by choice on the side that he comes from, clear of `others`."""
    floor = ground.nearest((goal[0], goal[1] - 0.6, goal[2]), 2.0) or start
    low = goal[1] - floor[1] < 0.62 * skeleton.leg
    ahead, out = (skeleton.arm * lengths for lengths in BEST["blow" if blow else "low" if low else "high"])
    if goal[1] - floor[1] > skeleton.shoulder[1] + 0.4 * skeleton.arm:
        ahead *= 0.55
    aside = math.atan2(side * out, ahead)
    coming = yaw_towards(start, goal) - aside
    for easy, further in ((True, 1.0), (True, 0.6), (True, 1.7), (False, 1.0)):
        for turn in _TURNS:
            best = moved((goal[0], floor[1], goal[2]), coming + turn, -ahead * further, -side * out)
            if (feet := ground.nearest(best, 0.6)) is None:
                continue
            if easy and flat_distance(feet, best) > 0.15:
                continue
            if any(math.dist(feet, other) < ELBOW_ROOM for other in others):
                continue
            stand = Stand(feet, yaw_towards(feet, goal) - aside)
            if not stoop_for(skeleton, stand, Frame(), side, goal, HAND + 0.35 * blow).short:
                return stand
    return None


def _seen_from(stand: Stand, side: float, point: Point) -> Point:
    """Ahead, out to that side, and up."""
    feet, yaw = stand
    return left_of(feet, yaw - math.pi / 2, point), side * left_of(feet, yaw, point), point[1] - feet[1]


def pelvis_back(skeleton: Skeleton, low: float, lean: float) -> float:
    return BACK_FOR_LEAN * skeleton.leg * lean + BACK_FOR_SQUAT * low / DEEPEST
