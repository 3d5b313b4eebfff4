"""The posture that a body holds: its own at rest, with those that behaviours ask for laid over it."""

import math
from typing import NamedTuple

from vrguide.bml.actions import HELD, PLAIN, Posture, Stance
from vrguide.bml.timing import STANCE, Cue, Refusal, Timing
from vrguide.body import arm_pose
from vrguide.body.arms import move_towards, raised
from vrguide.body.changes import Changes
from vrguide.body.curves import ease, glide, mix
from vrguide.body.legs import Legs, turn_seconds
from vrguide.body.posed_feet import STEP_SECONDS, PosedFeet
from vrguide.body.postures import ARMS, LEGS, Arrangement, FootPlace, Frame, HeldArm, Postures
from vrguide.body.room import find_room
from vrguide.body.skeleton import Skeleton
from vrguide.body.solver import Foot
from vrguide.body.stance import DEPTHS, Descent
from vrguide.body.surroundings import Surroundings
from vrguide.body.tracks import hold, movement
from vrguide.space import ORIGIN, Floats, Point

POSE_SECONDS, HOLD_SECONDS = 1.0, 2.0
QUICKEST = 0.5  # times the root of a change's usual seconds: he drops no faster than he would fall
MOST_SAVED = 1.9  # seconds by which a long change can be hurried
IN_FRONT = 0.35  # arm lengths, from which a hand that touches the body is over the lap
SETTLED, RECLINING = 0.1, 0.7  # depth still to go when the feet may take a pose, and may stretch out to lie
LEAN_AT_HIPS, LEAN_BALANCE = 0.5, 0.2  # a share, and metres that the pelvis goes back for each radian
FOOT_KINDS = {"STANDING": "standing", "CROUCHING": "crouching", "SITTING": "sitting", "LYING": "sitting"}


class Attitude(NamedTuple):
    """What a posture does to the trunk at one moment."""

    frame: Frame = Frame()
    head: Point = ORIGIN
    afoot: float = 1.0  # falls to 0 as he goes down


UPRIGHT = Attitude()


class Bearing:
    def __init__(self, skeleton: Skeleton, surroundings: Surroundings, postures: Postures) -> None:
        self._skeleton, self._surroundings, self._postures = skeleton, surroundings, postures
        self._rest, self._wanted = Arrangement("STANDING"), Arrangement("STANDING")
        self._held: dict[Cue, Arrangement] = {}  # in the order they began
        self._due: dict[str, float] = {}  # by part: when its next change should be complete
        self._descent, self._feet = Descent(skeleton, self._postures), PosedFeet(skeleton)
        self._arms: dict[str, Changes[HeldArm]] = {part: Changes() for part in ARMS.values()}
        self._bends: dict[str, Changes[Point]] = {"trunk": Changes(), "head": Changes()}
        self._planned: Stance | None = None  # since the last tick
        self._fitting: Stance | None = None  # the wanted stance or what there is room for, once he has looked
        self.time = 0.0
        self._still: Attitude | None = None  # once trunk, head and feet have come to rest
        self._arms_arrive = math.inf
        self.plain = True  # nothing shows, and nothing is about to

    @property
    def standing(self) -> bool:
        """And not about to go down."""
        return self.plain or (self._wanted.stance == "STANDING" and self._descent.standing(self.time))

    @property
    def steady_until(self) -> float:
        """Until then `step` would only note the `time`, unless the cues change or his legs are needed."""
        if self._still is None:
            return math.inf if self.plain else -math.inf
        until = self._arms_arrive
        for cue in self._held:
            until = min(until, cue.times["relax"])
        return until

    def holds_arm(self, side: float) -> bool:
        return self._arms[ARMS[side]].goal is not None

    def seconds_to_step(self, legs: Legs, *, planned: bool = False) -> float:
        """Until he could be standing with both feet on their prints; or from a stance just `planned`."""
        if planned and self._planned not in (None, "STANDING"):
            return self._descent.seconds_between(DEPTHS[self._planned or "STANDING"], 0.0)
        return 0.0 if self.plain else self._feet.seconds_home(self.time) + self._seconds_to("STANDING", legs)

    def plan(self, action: Posture, legs: Legs) -> Timing | Refusal:
        arrangement = self._postures.arrange(action)
        if isinstance(arrangement, Refusal):
            return arrangement
        there = back = POSE_SECONDS
        parts = frozenset(f"pose:{part}" for part in arrangement.parts)
        if stance := arrangement.stance:
            parts |= {STANCE}
            fitting, turn = self._find_room(stance, legs)
            way = self._seconds_to(fitting, legs)
            if turn:
                way = self._seconds_to("STANDING", legs) + turn_seconds(turn)
                way += self._descent.seconds_between(0.0, DEPTHS[fitting])
            if self._planned:  # it may well come first
                way = max(way, self._descent.seconds_between(DEPTHS[self._planned], DEPTHS[stance]))
            if way:
                steps = sum(leg is not None for leg in arrangement.legs.values())
                there = back = max(way + self._feet.seconds_home(self.time) + STEP_SECONDS * steps, there)
            self._planned = stance if action.shift else self._planned
        if action.shift:
            return Timing(action, PLAIN, (movement(there),), displaces=parts)
        return Timing(action, HELD, (movement(there), hold(HOLD_SECONDS), movement(back)), parts)

    def begin(self, cue: Cue, action: Posture) -> None:
        arrangement = self._postures.arrange(action)
        if isinstance(arrangement, Refusal):
            return
        if action.shift:
            self._shift(arrangement)
        else:
            self._held[cue] = arrangement
        self._rearrange(arrangement, cue.times["end" if action.shift else "ready"])

    def end(self, cue: Cue, by: float = -math.inf) -> None:
        if arrangement := self._held.pop(cue, None):
            self._rearrange(arrangement, by)

    def get_up(self) -> None:
        """For good, as a walk needs."""
        if not self.plain:
            self._shift(standing := Arrangement("STANDING"))
            self._rearrange(standing, -math.inf)

    def settle(self, legs: Legs) -> None:
        """He has been put elsewhere, where there may be another seat, or none."""
        descent, time, self._fitting, self._still = self._descent, self.time, None, None
        if descent.goal:
            seconds = descent.seconds_between(0.0, DEPTHS[descent.stance])
            descent.aim(time, descent.stance, seconds, self._surroundings.ground, legs.waypoint, legs.heading)

    def step(self, time: float, legs: Legs, legs_needed: bool) -> float:
        """A stance or a pose of the legs waits while they are needed for a walk or a turn.

        Gives the angle by which the feet must first turn, to make room behind him.
        """
        self.time, self._planned = time, None
        if self.plain:
            return 0.0
        for cue in [cue for cue in self._held if time >= cue.times["relax"]]:
            self.end(cue, cue.times["end"])
        still, self._still = self._still, None
        wanted, descent, ground = self._wanted, self._descent, self._surroundings.ground
        if not (legs_needed or self._fitting):
            self._fitting, turn = self._find_room(wanted.stance or "STANDING", legs)
            if turn:
                return turn
        stance = "STANDING" if legs_needed else self._fitting or "STANDING"
        for side in LEGS:
            place = None if legs_needed or stance != descent.stance else self._foot_place(side, stance)
            self._feet.step(time, side, place, legs.prints[side], legs.heading, ground)
        if stance != descent.stance and not self._feet.seconds_home(time):
            seconds = self._seconds("stance", self._seconds_to(stance, legs))
            descent.aim(time, stance, seconds, ground, legs.root(time)[0], legs.heading)
        for part, arm in self._arms.items():
            arm.step(time)
            if arm.goal != wanted.arms.get(part):
                arm.aim(wanted.arms.get(part), time, self._seconds(part, POSE_SECONDS))
        for part, bend in self._bends.items():
            bend.step(time)
            if bend.goal != wanted.bends.get(part):
                bend.aim(wanted.bends.get(part), time, self._seconds(part, POSE_SECONDS))
        showing = self._feet or any(self._arms.values()) or any(self._bends.values())
        self.plain = not (showing or self._held or any(wanted.legs.values())) and self.standing
        waits = legs_needed and (wanted.stance != "STANDING" or any(wanted.legs.values()))
        if not (self.plain or waits) and stance == descent.stance and self._complete(time):
            self._still = still or self.attitude(time)
            coming = [arm.complete_at for arm in self._arms.values() if arm.complete_at > time]
            self._arms_arrive = min(coming, default=math.inf)
        return 0.0

    def attitude(self, time: float) -> Attitude:
        if self.plain or self._still:
            return self._still or UPRIGHT
        depth = self._descent.depth(time)
        frame = self._descent.at(time)[0] if depth else Frame()
        afoot, lean = 1 - ease(abs(depth)), _bent(self._bends["trunk"], time)[1]
        if lean:
            lean *= 1 - ease(depth - 2) * (lean < 0)  # the ground is behind a lying man's back
            frame = frame._replace(
                back=frame.back + LEAN_BALANCE * lean * afoot,
                hips=frame.hips + LEAN_AT_HIPS * lean,
                chest=frame.chest + lean,
            )
        return Attitude(frame, _bent(self._bends["head"], time), afoot)

    def feet(self, time: float, legs: Legs, heels: float) -> tuple[Foot, Foot, float]:
        """The left and the right, and the metres by which they send the pelvis to the left."""
        if not heels and (self.plain or not self._feet):
            return *legs.feet(time), 0.0
        left, right = (self._feet.foot(time, side, legs.prints[side], legs.heading, heels) for side in LEGS)
        return left[0], right[0], left[1] + right[1]

    def move_arms(self, time: float, frame: Frame, running: float, left: Floats, right: Floats) -> None:
        if depth := self._descent.depth(time):
            for pose, goal in zip((left, right), self._descent.at(time)[1:], strict=True):
                pose += (goal - pose) * ease(2 * abs(depth))
        for pose, changes in zip((left, right), self._arms.values(), strict=True):
            neutral = pose.copy()
            for arm, share in changes.at(time):
                goal = neutral
                if arm:
                    over_lap = ease(arm.pose[arm_pose.FORWARD] / IN_FRONT) if arm.touching else 1.0
                    goal = raised(arm.pose, frame.clearance * over_lap)
                    # A runner needs his arms, and the ground leaves no room behind his back.
                    if loss := max(running, ease(depth - 1) * (arm.pose[arm_pose.FORWARD] < 0)):
                        move_towards(goal := goal.copy(), neutral, loss)
                move_towards(pose, goal, glide(share))

    def _complete(self, time: float) -> bool:
        """But for the arms, which take no part in an `Attitude`."""
        bent_at = max(self._bends["trunk"].complete_at, self._bends["head"].complete_at)
        return time >= max(self._feet.busy_until, bent_at) and self._descent.arrived(time)

    def _shift(self, arrangement: Arrangement) -> None:
        """It is later than all that is held, so it takes its parts from them."""
        self._rest.update(arrangement)
        for cue, held in self._held.items():
            self._held[cue] = held.only(tuple(set(held.parts) - set(arrangement.parts)))
            self._held[cue].stance = None if arrangement.stance else held.stance

    def _rearrange(self, changed: Arrangement, due: float) -> None:
        self.plain, self._wanted, self._still = False, Arrangement(), None
        for arrangement in (self._rest, *self._held.values()):
            self._wanted.update(arrangement)
        self._due |= dict.fromkeys(changed.parts, due)
        if changed.stance:  # the feet follow it
            self._fitting = None
            self._due["stance"] = due - STEP_SECONDS * sum(map(bool, self._wanted.legs.values()))

    def _seconds(self, part: str, usual: float) -> float:
        """A posture cannot be made smaller, so with less than its least time it is reached late."""
        given = self._due.pop(part, -math.inf) - self.time
        least = max(QUICKEST * math.sqrt(usual), usual - MOST_SAVED)
        return max(given, least) if -usual < given < math.inf else usual

    def _find_room(self, stance: Stance, legs: Legs) -> tuple[Stance, float]:
        feet, ground = legs.root(self.time)[0], self._surroundings.ground
        if stance == "SITTING" and self._descent.find_seat(ground, feet, legs.heading):
            return stance, 0.0
        return find_room(stance, self._surroundings, feet, legs.heading, self._skeleton.size)

    def _seconds_to(self, stance: Stance, legs: Legs) -> float:
        feet = legs.root(self.time)[0]
        return self._descent.seconds_to(self.time, stance, self._surroundings.ground, feet, legs.heading)

    def _foot_place(self, side: float, stance: Stance) -> FootPlace | None:
        descent = self._descent
        if abs(descent.depth(self.time) - descent.goal) > (RECLINING if stance == "LYING" else SETTLED):
            return None
        place = (self._wanted.legs.get(LEGS[side]) or {}).get(FOOT_KINDS[stance])
        return place or (self._postures.lying[LEGS[side]] if stance == "LYING" else None)


def _bent(changes: Changes[Point], time: float) -> Point:
    pitch = roll = 0.0
    for bend, share in changes.at(time):
        _, to_pitch, to_roll = bend or ORIGIN
        pitch, roll = mix(pitch, to_pitch, glide(share)), mix(roll, to_roll, glide(share))
    return 0.0, pitch, roll
