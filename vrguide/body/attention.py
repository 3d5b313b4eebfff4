"""Decides what is looked at, at what pace, and when the feet must turn for it."""

import math

import numpy as np

from vrguide.bml.actions import Gaze, HeadDirection
from vrguide.bml.timing import Cue, cut_short
from vrguide.body.curves import clamp
from vrguide.body.focus import FAR, GLANCE_TURN, OVERHEAD, REST_TURN, WHOLE_TURN, Focus, focus_for
from vrguide.body.footing import moved
from vrguide.body.rapport import DISTANT
from vrguide.body.resting_gaze import RestingGaze
from vrguide.body.surroundings import Surroundings
from vrguide.body.walk import PROSPECT, Walk
from vrguide.body.wandering import Wandering
from vrguide.frame import EYE_HEIGHT
from vrguide.space import Point, flat_distance, wrap_angle, yaw_towards

DWELL = 0.6  # seconds that the rest target must stay far round before the feet turn
RETURN = 1.0  # seconds after a passing gaze before feet that turned for it turn back
HOME = math.radians(5)  # so near is back
STEP_TURN = math.radians(60)
SETTLING = 0.4  # seconds after a gaze is ready before the eyes begin to stray
STEADY_UNREST, REST_UNREST, IDLE_UNREST = math.radians(0.7), math.radians(1.2), math.radians(5)
LOOK_DOWN = 0.45  # metres below eye level, at which he watches the way
APPROACH = 2.0  # metres from the end of a walk, where a rest target in front is looked at again
IN_FRONT = math.radians(70)
TRACKING = 8.0  # stiffness of the head when nothing sets its pace
LEISURE = 0.7  # of that, when he watches the way or lets his gaze wander
STIFFNESS = (0.3, 24.0)


class Attention:
    def __init__(self, name: str, surroundings: Surroundings, random: np.random.Generator) -> None:
        self._name, self._surroundings, self._random = name, surroundings, random
        self._rest = RestingGaze()
        self._shifting: dict[Cue, Focus] = {}  # shifts under way
        self._gazes: dict[Cue, Focus] = {}  # in the order they began
        self._wanderings: dict[Focus, Wandering] = {}
        self._way, self._company = Focus(Gaze(None)), Focus(Gaze(None, "WAIST"))
        self.foci: list[Focus] = []  # the later has the last word on its joints
        self.unrest = IDLE_UNREST  # how far the eyes stray
        self._paces = [(0.0, TRACKING)] * 2  # of trunk and head: until when, and how stiffly
        self._pacer: Focus | None = None
        self._tracking = TRACKING
        self._settled = 0.0  # when the latest change of gaze is to be complete
        self._home: float | None = None  # where the feet pointed before a passing gaze turned them
        self._returning = False
        self._left = -math.inf  # when they were last needed elsewhere
        self._faced = -math.inf  # when the rest target was last in front

    def rest_target(self) -> str | None:
        target = None
        for focus in self._rest.foci:
            target = focus.gaze.target if "EYES" in focus.rules else target
        for cue, focus in self._gazes.items():
            target = focus.gaze.target if "EYES" in focus.rules and _persists(cue) else target
        return target

    def rest_point(self) -> Point | None:
        """Where he looks at rest: as a rule, at his listener."""
        return self._surroundings.sight(target) if (target := self.rest_target()) else None

    def begin(self, cue: Cue, action: Gaze | HeadDirection) -> None:
        focus = focus_for(action)
        ready = cue.times["end" if focus.gaze.shift else "ready"]
        if focus.gaze.wander:
            self._wanderings[focus] = Wandering(self._name, self._surroundings, self._random, ready + DWELL)
        if focus.gaze.shift:
            self._shift(cue, focus)
        else:
            self._gazes[cue] = focus
        if not (focus.gaze.shift and any(gaze.rules for gaze in self._gazes.values())):
            self._pace(focus, cue.times["start"], ready)

    def end(self, time: float, cue: Cue) -> None:
        """A shift that is cut short leaves him looking where he did before."""
        focus = self._gazes.pop(cue, None)
        if (shift := self._shifting.pop(cue, None)) and cut_short(cue, time):
            self._rest.undo(focus := shift)
        if focus:
            self._wanderings.pop(focus, None)
            if focus is self._pacer:  # a slow gaze that is cut short does not slow the way back
                self._paces, self._settled = [(0.0, TRACKING)] * 2, 0.0

    def step(self, time: float, eyes: Point, yaw: float, walk: Walk | None) -> None:
        if walk:
            self.forget_way_back()
        foci = self._on_the_way(time, eyes, yaw, walk) if walk else self._at_rest(time, eyes, yaw)
        for cue, focus in tuple(self._gazes.items()) if self._gazes else ():
            if time >= cue.times["relax"]:
                self.end(time, cue)
                if time >= self._settled:  # else a gaze that has just begun sets the pace
                    self._pace(focus, time, cue.times["end"])
            elif focus.see(time, eyes, yaw, self._surroundings) and not (
                walk and _persists(cue) and abs(wrap_angle(focus.angles[0] - yaw)) > GLANCE_TURN[0]
            ):
                foci.append(focus)
                self.unrest = STEADY_UNREST
        for focus in self._wanderings:
            if focus in foci:
                self._wanderings[focus].steer(time, focus, eyes, yaw)
                self._tracking = LEISURE * TRACKING
        self.foci = foci

    def contact(self, eyes: Point) -> float:
        """The distance to the face on which his eyes rest; infinite for a thing, or a held gaze."""
        for focus in reversed(self.foci):
            if "EYES" in focus.rules:
                gaze = focus.gaze
                if not gaze.shift or gaze.wander or (distance := math.dist(eyes, focus.point)) >= DISTANT:
                    break
                return (
                    math.inf
                    if any(gaze.offset) or gaze.target not in self._surroundings.people()
                    else distance
                )
        return math.inf

    def settled(self, time: float) -> bool:
        return time > self._settled + SETTLING

    def stiffness(self, time: float, stepping: bool) -> tuple[float, float]:
        """Of the trunk and the head. They lead a turning body."""
        ((trunk_until, trunk), (head_until, head)), tracking = self._paces, self._tracking
        return (
            tracking if time >= trunk_until or (stepping and trunk < tracking) else trunk,
            tracking if time >= head_until or (stepping and head < tracking) else head,
        )

    def turn(self, time: float, yaw: float, heading: float, pointing: bool) -> float:
        """How far from `heading` the feet of a standing body should turn. They have come as far as `yaw`."""
        focus = None
        for each in self.foci:
            focus = each if each.turn and each.rules else focus
        if focus and not focus.gaze.shift:
            turn, self._faced = focus.feet_turn(heading), time
            if any(gaze is focus and not _persists(cue) for cue, gaze in self._gazes.items()):
                self._left = time
                if self._returning:  # he stops turning back, and goes on from where his step lands
                    self._returning = False
                    landing = yaw + clamp(wrap_angle(heading - yaw), -STEP_TURN, STEP_TURN)
                    return wrap_angle(landing - heading) + focus.feet_turn(landing)
                if turn and self._home is None:
                    self._home = heading
                return turn
            if turn:
                self.forget_way_back()
                return turn
        elif focus and not pointing and (turn := self._resting_turn(time, heading, focus)):
            self.forget_way_back()
            return turn
        if pointing:
            self._left = time
        if self._home is None or time < self._left + RETURN:
            return 0.0
        if abs(wrap_angle(self._home - yaw)) < HOME or (focus and focus.feet_turn(self._home)):
            self.forget_way_back()
        if self._home is None or self._returning:
            return 0.0
        self._returning = True
        return wrap_angle(self._home - heading)

    def forget_way_back(self) -> None:
        self._home, self._returning = None, False

    def _resting_turn(self, time: float, heading: float, focus: Focus) -> float:
        turn = focus.feet_turn(heading)
        if not turn:
            self._faced = time
            if focus.turn == WHOLE_TURN:  # once he has faced it, he does not shuffle after its every move
                focus.turn = REST_TURN
        return turn if time - self._faced > DWELL else 0.0

    def _shift(self, cue: Cue, focus: Focus) -> None:
        """Takes its joints from what went before it and would never end."""
        for earlier_cue, earlier in self._gazes.items():
            if _persists(earlier_cue):
                earlier.yield_to(focus)
        self._rest.shift(focus, settled=not self._shifting)
        self._shifting[cue], self._faced = focus, -math.inf
        self.forget_way_back()
        self._wanderings = {
            each: wandering
            for each, wandering in self._wanderings.items()
            if self._rest.remembers(each) or each in self._gazes.values()
        }

    def _pace(self, focus: Focus, start: float, end: float) -> None:
        self._pacer, self._settled = focus, end
        for part, joints in enumerate((("BACK", "CHEST"), ("NECK", "HEAD"))):
            if not focus.rules.keys().isdisjoint(joints):
                self._paces[part] = end, clamp(5.5 / max(end - start, 0.01), *STIFFNESS)

    def _at_rest(self, time: float, eyes: Point, yaw: float) -> list[Focus]:
        foci = [focus for focus in self._rest.foci if focus.see(time, eyes, yaw, self._surroundings)]
        self.unrest, self._tracking = REST_UNREST if foci else IDLE_UNREST, TRACKING
        return foci

    def _on_the_way(self, time: float, eyes: Point, yaw: float, walk: Walk) -> list[Focus]:
        if walk.company:  # turning to them also takes his shoulder out of their way
            x, y, z = walk.company
            self._company.aim(eyes, (x, y + EYE_HEIGHT, z))
            self.unrest, self._tracking = REST_UNREST, TRACKING
            return [self._company]
        if walk.remaining < APPROACH:
            rest = self._at_rest(time, eyes, yaw)
            if rest and (walk.stopping or abs(wrap_angle(rest[-1].angles[0] - yaw)) < IN_FRONT):
                return rest
            if walk.stopping:
                if abs(wrap_angle((final := walk.final_yaw(eyes, yaw)) - yaw)) <= HOME:
                    return []
                self._way.aim(eyes, moved(eyes, final, FAR))  # the eyes and the head lead a turn
                return [self._way]
        place, climb = walk.prospect
        course = yaw_towards(eyes, place) if flat_distance(eyes, place) > 2 * OVERHEAD else yaw
        x, y, z = moved(eyes, course, PROSPECT + 1)
        climb = 0.3 * climb if climb > 0 else climb  # going up, he watches the steps
        self._way.aim(eyes, (x, y + climb - LOOK_DOWN, z))
        self.unrest, self._tracking = IDLE_UNREST / 2, TRACKING if self._gazes else LEISURE * TRACKING
        return [self._way]


def _persists(cue: Cue) -> bool:
    return cue.times["relax"] == math.inf
