"""Gives the legs their orders: a walk while there is one, else any turn on the spot that is asked for."""

import math
from dataclasses import replace

from vrguide.bml.actions import PLAIN, Locomotion
from vrguide.bml.timing import Cue, Failure, Phase, Refusal, Timing
from vrguide.body.courtesy import Courtesy
from vrguide.body.gaits import ALIASES, SPEEDS
from vrguide.body.leap import Leap
from vrguide.body.legs import LEAST_TURN, Legs, Move
from vrguide.body.refusals import unknown_target, unknown_word
from vrguide.body.skeleton import Skeleton
from vrguide.body.surroundings import Surroundings
from vrguide.body.traffic import Intent, Lookout, Passer
from vrguide.body.walk import Walk
from vrguide.space import Point, wrap_angle

RETRY = 0.25  # seconds between looks at the people round him, while he stands
SOON = 0.1  # a walk that is not over ends no sooner than this


class Walker:
    def __init__(
        self, name: str, skeleton: Skeleton, position: Point, yaw: float, surroundings: Surroundings
    ) -> None:
        self._name, self._skeleton, self._surroundings = name, skeleton, surroundings
        self.legs = Legs(skeleton, position, yaw, surroundings)
        self.walk: Walk | None = None
        self.facing = yaw  # what he is turning to, when he does not walk
        self.due = -math.inf  # until then `step` does nothing, unless he is given new orders
        self._lookout, self._courtesy = Lookout(name), Courtesy(skeleton.size)
        self._cue: Cue | None = None
        self._began = self._next_look = 0.0
        self._ends: dict[Cue, float] = {}  # of the playing cues: predicted, or past

    @property
    def busy(self) -> bool:
        """Whether the legs step, or are about to."""
        return bool(
            self.walk or self.legs.stride or abs(wrap_angle(self.facing - self.legs.heading)) >= LEAST_TURN
        )

    def place(self, time: float, position: Point, yaw: float) -> None:
        yaw = self.legs.heading + wrap_angle(yaw - self.legs.heading)
        self.legs = Legs(self._skeleton, position, yaw, self._surroundings)
        self.facing, self._courtesy.place = yaw, None
        self._post(time, position, None)
        if self.walk:
            self.walk = None
            self._predict(time, None)

    def plan(self, action: Locomotion, delay: float) -> Timing | Refusal:
        """He needs `delay` seconds to get to his feet."""
        action = replace(action, manner=ALIASES.get(action.manner, action.manner))
        if action.manner not in SPEEDS:
            return unknown_word("manner", action.manner, SPEEDS, ALIASES)
        if action.facing and self._surroundings.sight(action.facing) is None:
            return unknown_target(action.facing)
        walk = self._walk(action)
        if walk is None:
            return unknown_target(action.target)
        if not walk.reachable:
            way = "step-free way" if action.step_free else "way"
            message = f'There is no {way} to "{action.target}". Move it on to ground that can be walked to.'
            return Refusal(Failure.IMPOSSIBLE_TO_SCHEDULE, message)
        seconds = delay + walk.seconds_left()
        return Timing(action, PLAIN, (Phase(0.0, seconds),), frozenset({"legs"}), predicted=True)

    def begin(self, time: float, cue: Cue, action: Locomotion, delay: float) -> None:
        if self._cue in self._ends and self.walk:
            self._ends[self._cue] = time
        self._ends[cue] = time
        if walk := self._walk(action):
            self.walk, self._cue, self._began, self._next_look = walk, cue, time, time
            self._courtesy.place = None
            if action.seconds is not None:
                stride = self.legs.stride
                walk.fit(action.seconds - (stride.end.time - time if stride else delay))
            self._predict(time + delay, walk)
        elif self.walk:  # the target has gone since it was planned
            self.walk.abandon()

    def end(self, cue: Cue) -> None:
        self._ends.pop(cue, None)
        if cue is self._cue and self.walk:
            self.walk.abandon()

    def arrival(self, time: float, cue: Cue) -> float:
        end = self._ends[cue] if cue in self._ends else cue.times["end"]
        return time + SOON if end < time + SOON and cue is self._cue and self.walk else end

    def step(self, time: float, delay: float, *, free: bool) -> None:
        """The feet cannot step for `delay` seconds yet. If he is `free`, he may leave his place unasked."""
        legs, walk, self.due = self.legs, self.walk, math.inf
        if delay and not legs.stride:
            if walk and self._cue in self._ends:
                self._began = time
                self._predict(time + delay, walk)
            else:
                self.walk = None
                self._post(time, legs.waypoint, None)
            return
        if time > legs.busy_until:
            if walk is None:
                self._stand(time, free)
            elif legs.stride or time >= self._next_look:
                self._go_on(time, walk)
        self.due = legs.busy_until if legs.stride else self._next_look if free or self.walk else time + RETRY

    def _go_on(self, time: float, walk: Walk) -> None:
        legs = self.legs
        self._take(time, walk.steer(time, time - self._began, self._look(time)), walk)
        if legs.advance or isinstance(legs.stride, Leap):
            walk.count_step()
        self.facing, self._next_look = legs.heading, time + RETRY
        if walk.stopping and not (legs.stride and self._cue in self._ends):
            self.walk = None
            self._post(time, legs.waypoint, None)
        self._predict(time, self.walk)

    def _stand(self, time: float, free: bool) -> None:
        legs, move = self.legs, None
        if free and (legs.stride or time >= self._next_look):
            self._next_look = time + RETRY
            move = self._courtesy.move(self._surroundings.ground, time, legs, self._look(time))
        if move or legs.stride or self.facing != legs.heading:
            self._take(time, move or Move(self.facing), None)
            if not legs.stride:
                self.facing = legs.heading

    def _look(self, time: float) -> list[Passer]:
        around = self._surroundings
        return self._lookout.look(time, self.legs.waypoint, around.people(), around.intents)

    def _take(self, time: float, move: Move, walk: Walk | None) -> None:
        before = self.legs.waypoint
        self.legs.take(time, move)
        self._post(time, before, walk)

    def _post(self, time: float, before: Point, walk: Walk | None) -> None:
        """Tells the others of the step from `before`."""
        stride, bound, intents = self.legs.stride, self.legs.waypoint, self._surroundings.intents
        wish, held_up = (walk.wish, walk.held_up) if walk and not walk.stopping else (None, False)
        if not stride and wish is None:
            intents.pop(self._name, None)
            return
        seconds = stride.end.time - stride.start.time if stride else RETRY
        velocity = (bound[0] - before[0]) / seconds, (bound[2] - before[2]) / seconds
        intents[self._name] = Intent(bound, time + 1.5 * seconds, velocity, wish, held_up)

    def _walk(self, action: Locomotion) -> Walk | None:
        goal = self._surroundings.place(action.target)
        return goal and Walk(action, goal, self.legs, self._skeleton.size, self._surroundings)

    def _predict(self, time: float, walk: Walk | None) -> None:
        if self._cue in self._ends:
            stride = self.legs.stride
            self._ends[self._cue] = (stride.end.time if stride else time) + (
                walk.seconds_left() if walk else 0.0
            )
