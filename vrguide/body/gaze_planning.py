"""Times a gaze for the way he stands now, and for the way that its own block may leave him standing.

A block is planned before any of it plays, and the body is not told in which order it will. So a gaze gets
time enough to begin now, after the block's last walk, or after its last gaze.
"""

from dataclasses import replace
from typing import NamedTuple

from vrguide.bml.actions import Gaze, HeadDirection, Locomotion
from vrguide.bml.timing import Refusal, Timing
from vrguide.body.focus import OVERHEAD, focus_for
from vrguide.body.footing import moved
from vrguide.body.gaze_timing import gaze_timing
from vrguide.body.refusals import unknown_target
from vrguide.body.surroundings import Surroundings
from vrguide.space import Point, flat_distance, yaw_towards


class Outlook(NamedTuple):
    eyes: Point
    yaw: float  # of the hips
    pending: float  # a turn that the feet have yet to make
    head: tuple[float, float]  # yaw and elevation


class GazePlanner:
    def __init__(self, surroundings: Surroundings) -> None:
        self._surroundings = surroundings
        self._after_walk: Outlook | None = None
        self._after_gaze: Outlook | None = None

    def forget(self) -> None:
        """Call it each tick: what is planned later belongs to another block."""
        self._after_walk = self._after_gaze = None

    def foresee(self, walk: Locomotion, eyes: Point, feet: Point, yaw: float) -> None:
        """He is taken to arrive in a straight line."""
        goal = self._surroundings.place(walk.target) or feet
        if (way := flat_distance(feet, goal)) > OVERHEAD:
            yaw = yaw_towards(feet, goal)
        x, _, z = moved(feet, yaw, max(way - (walk.proximity or 0.0), 0.0))
        eyes = x, goal[1] + eyes[1] - feet[1], z
        faced = self._surroundings.place(walk.facing) if walk.facing else None
        yaw = yaw_towards(eyes, faced) if faced else yaw if walk.yaw is None else walk.yaw
        self._after_walk = Outlook(eyes, yaw, 0.0, (yaw, 0.0))

    def plan(self, action: Gaze | HeadDirection, time: float, now: Outlook) -> Timing | Refusal:
        timings, after = [], None
        for outlook in filter(None, (now, self._after_walk, self._after_gaze)):
            focus = focus_for(action)
            if not focus.see(time, outlook.eyes, outlook.yaw, self._surroundings):
                return unknown_target(action.target or "")
            timings.append(gaze_timing(action, focus, outlook.yaw, outlook.pending, outlook.head))
            after = Outlook(outlook.eyes, outlook.yaw + focus.feet_turn(outlook.yaw), 0.0, focus.angles)
        self._after_gaze = after
        if len(timings) == 1:
            return timings[0]
        reaching, *others = timings[0].phases
        preferred = max(timing.phases[0].preferred for timing in timings)
        return replace(timings[0], phases=(replace(reaching, preferred=preferred), *others))
