"""The steps and glances that go with a reach, as cues that no block asked for."""

import math
from collections.abc import Sequence

from vrguide.bml.actions import Gaze, Locomotion
from vrguide.bml.timing import Cue
from vrguide.body.reaching import Pace
from vrguide.body.stoop import Stand
from vrguide.space import Point

LOOKS_AHEAD, LOOK_SECONDS = 1.5, 0.5  # before the arm is ready; and for the head to get there, or back


def coordinates(point: Point) -> str:
    return "{:.4f} {:.4f} {:.4f}".format(*point)


def walk_to(stand: Stand) -> Locomotion:
    return Locomotion(coordinates(stand.feet), yaw=stand.yaw)


class Errands:
    def __init__(self) -> None:
        self._cues: list[tuple[Pace, Cue]] = []

    def next_change(self, time: float) -> float:
        """When one next begins or ends."""
        moments = (cue.times["start" if cue.times["start"] > time else "end"] for _, cue in self._cues)
        return min(moments, default=math.inf)

    def walk(self, time: float, pace: Pace, walk: Locomotion) -> None:
        self._cues.append((pace, Cue(pace.cue.id, walk, {"start": time, "end": pace.times[3]})))

    def glance(self, time: float, pace: Pace, target: str) -> None:
        _, ready, _, _, struck, _, end = pace.times
        start = max(time, ready - LOOKS_AHEAD)
        relax = max(struck, start + LOOK_SECONDS)
        times = {
            "start": start,
            "ready": start + LOOK_SECONDS,
            "relax": relax,
            "end": max(end, relax + LOOK_SECONDS),
        }
        self._cues.append((pace, Cue(pace.cue.id, Gaze(target, "HEAD"), times)))

    def added_to(self, time: float, cues: Sequence[Cue]) -> Sequence[Cue]:
        """What he has been told to do goes before what he would do of himself."""
        if not self._cues:
            return cues
        self._cues = [(pace, cue) for pace, cue in self._cues if time < min(pace.halted, cue.times["end"])]
        told = {type(cue.action) for cue in cues}
        return [*cues, *(c for _, c in self._cues if c.times["start"] <= time and type(c.action) not in told)]
