"""A playing cue's progress through its sync points, which stays smooth when they are moved."""

import math

from vrguide.bml.timing import Cue, Phase
from vrguide.body.curves import ease, glide

# Phases of a stroked behaviour: the number of sync points passed since the start, with a fraction.
READY, STROKE_START, STROKE, STROKE_END, RELAX, END = 1.0, 2.0, 3.0, 4.0, 5.0, 6.0
HALTING = 0.08  # seconds in which an interrupted movement loses most of its speed
LEAST_SHARE = 0.55  # of its preferred time, in which a movement can still be made


def movement(seconds: float) -> Phase:
    return Phase(LEAST_SHARE * seconds, seconds)


def hold(seconds: float) -> Phase:
    return Phase(0.0, seconds, hold=True)


class Track:
    def __init__(self, cue: Cue, points: tuple[str, ...], release: float) -> None:
        """`release` is the seconds in which the behaviour lets go if it is interrupted."""
        self.cue, self._points, self._release = cue, points, release
        self._times = [cue.times[point] for point in points]
        self._anchor = (self._times[0], 0.0)  # a time, and the phase then
        self._halted = self._fading = math.inf

    @property
    def playing(self) -> bool:
        return self._halted == math.inf

    def follow(self, time: float) -> None:
        """Takes up the cue's present times from here on."""
        times = [self.cue.times[point] for point in self._points]
        if times != self._times and self.playing:
            self._anchor, self._times = (time, self.phase(time)), times

    def halt(self, time: float, hold: float = 0.0) -> None:
        """Comes to rest where it is, and fades after `hold` seconds."""
        if self.playing:
            self._halted, self._fading = time, time + hold

    def is_over(self, time: float) -> bool:
        return time >= self._fading + self._release or (
            not self.playing and self.phase(time) >= len(self._points) - 1
        )

    def phase(self, time: float) -> float:
        if time > self._halted:
            time = self._halted + HALTING * (1 - math.exp((self._halted - time) / HALTING))
        since, phase = self._anchor
        for index in range(int(phase) + 1, len(self._times)):
            until = self._times[index]
            if time < until:
                return phase + (index - phase) * (time - since) / (until - since) if time > since else phase
            since, phase = max(until, since), float(index)
        return phase

    def fade(self, time: float) -> float:
        return 1 - ease((time - self._fading) / self._release) if time > self._fading else 1.0

    def weight(self, time: float, phase: float) -> float:
        """Rises over the first phase and falls over the last."""
        return glide(phase) * glide(len(self._points) - 1 - phase) * self.fade(time)
