"""A playing cue's progress through its sync points, which stays smooth when they are moved."""

import math
from operator import itemgetter
from typing import TypeVar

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
        self._times_of = itemgetter(*points)
        self._times: tuple[float, ...] = self._times_of(cue.times)
        self._anchor = (self._times[0], 0.0)  # a time, and the phase then
        self._halted = self._fading = math.inf
        self.playing = True  # it has not been halted

    def follow(self, time: float) -> None:
        """Takes up the cue's present times from here on."""
        times = self._times_of(self.cue.times)
        if times != self._times and self.playing:
            self._anchor, self._times = (time, self.phase(time)), times

    def halt(self, time: float, hold: float = 0.0) -> None:
        """Comes to rest where it is, and fades after `hold` seconds."""
        if self.playing:
            self.playing, self._halted, self._fading = False, time, time + hold

    def is_over(self, time: float) -> bool:
        return not self.playing and (
            time >= self._fading + self._release or self.phase(time) >= len(self._points) - 1
        )

    def phase(self, time: float) -> float:
        if time > self._halted:
            time = self._halted + HALTING * (1 - math.exp((self._halted - time) / HALTING))
        since, phase = self._anchor
        index = int(phase) + 1
        for until in self._times[index:]:
            if time < until:
                return phase + (index - phase) * (time - since) / (until - since) if time > since else phase
            if until > since:
                since = until
            phase, index = index, index + 1
        return phase

    def fade(self, time: float) -> float:
        return 1 - ease((time - self._fading) / self._release) if time > self._fading else 1.0

    def weight(self, time: float, phase: float) -> float:
        """Rises over the first phase and falls over the last."""
        return glide(phase) * glide(len(self._points) - 1 - phase) * self.fade(time)


AnyTrack = TypeVar("AnyTrack", bound=Track)


def follow_all(time: float, tracks: list[AnyTrack]) -> None:
    """Removes those that are over, and lets the rest take up their cues' times."""
    for track in reversed(tracks):
        if track.playing or not track.is_over(time):
            track.follow(time)
        else:
            tracks.remove(track)
