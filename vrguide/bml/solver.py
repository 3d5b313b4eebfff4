"""Gives every sync point of some behaviours its time.

Only knots enter the network: a behaviour's start and end, and the points that a tie names. Whatever must
hold goes in first. What is merely preferred then narrows the choice until one time is left for each.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from vrguide.bml.actions import HELD, PLAIN
from vrguide.bml.contradictions import Contradiction
from vrguide.bml.network import ZERO, Network
from vrguide.bml.phases import HASTE, share
from vrguide.bml.runs import Instant, Part, Run, Tie
from vrguide.bml.timing import Phase

_SHORTEST = 1e-5  # seconds that any movement takes, so that it cannot end as it starts
_FORGIVEN = 0.1  # seconds by which a block may come too late for a point of another, as over a network


class _Stretch(NamedTuple):
    """The phases between two knots."""

    first: int
    second: int
    phases: Sequence[Phase]
    least: float
    unhurried: float
    preferred: float
    most: float


class Solver:
    def __init__(self, parts: Sequence[Part], ties: Iterable[Tie], now: float) -> None:
        """`ties` are all that may be imposed. Parts that have times already are revised: their past stays."""
        self._parts, self._now = parts, now
        self._first_time = not any(part.times for part in parts)
        self._named = dict.fromkeys(instant for tie in ties for instant in (tie.first, tie.second))
        self._knots: dict[Instant, int] = {}
        self._fixed = {part: _fixed_points(part) for part in parts}
        self._stretches = {part: list(self._tie_knots(part)) for part in parts}
        runs = {part.run for part in parts}
        closings = [
            (run, at) for run, at in self._named if isinstance(run, Run) and run in runs and at != "start"
        ]
        self._closings = [self._add_knot(closing) for closing in closings]
        self._network = Network(len(self._knots) + 1)
        for part in parts:
            self._impose_nature(part)
        for run, point in closings:
            self._impose_closing(run, point)

    def impose(self, ties: Sequence[Tie]) -> Contradiction | None:
        """All of them, or none if they cannot all hold."""
        trial = self._network.copy() if len(ties) > 1 else self._network
        for tie in ties:
            first, second, least, most = self._bound(tie)
            if not trial.require(first, second, least, most):
                low, high = trial.bounds(first, second)
                return Contradiction(tie, low - least + tie.gap, high - least + tie.gap)
        self._network = trial
        return None

    def impose_nearly(self, ties: Iterable[Tie]) -> None:
        """As far as what has already happened allows."""
        for tie in ties:
            self._network.approach(*self._bound(tie))

    def keep_natural(self) -> None:
        """A voice or a walk changes its pace only if it must, and a movement is left time to be seen."""
        approach = self._network.approach
        for part in self._parts:
            for stretch in self._stretches[part] if part.bodily and not part.hurries else ():
                approach(stretch.first, stretch.second, stretch.preferred, stretch.preferred)
        for part in self._parts:
            for stretch in self._stretches[part] if part.hurries else ():
                approach(stretch.first, stretch.second, HASTE * stretch.least)

    def settle(self) -> dict[Part, dict[str, float]]:
        """A block that came earlier gives way to a later one only as far as that one needs."""
        approach = self._network.approach
        blocks: dict[Run, list[Part]] = {}
        for part in self._parts:
            blocks.setdefault(part.run, []).append(part)
            for stretch in self._stretches[part]:
                approach(stretch.first, stretch.second, stretch.least)
        for parts in blocks.values():
            stretches = [stretch for part in parts for stretch in self._stretches[part]]
            for stretch in stretches:
                approach(stretch.first, stretch.second, stretch.unhurried)
            self._make_early(self._knots[part, "start"] for part in parts if self._sets_the_pace(part))
            for stretch in stretches:
                approach(stretch.first, stretch.second, stretch.preferred, stretch.preferred)
            self._make_early(self._knots[part, "start"] for part in parts)
        self._make_early(self._closings)
        earliest = self._network.earliest()
        return {part: self._times(part, earliest) for part in self._parts}

    def _add_knot(self, instant: Instant) -> int:
        knot = self._knots[instant] = len(self._knots) + 1
        return knot

    def _tie_knots(self, part: Part) -> Iterator[_Stretch]:
        points, phases = part.points, _phases_now(part, self._now)
        free_from = max(self._fixed[part] - 1, 0)
        always = (0, free_from, len(points) - 1)
        closing = part.release if (part.run, "relax") in self._named else None
        knots = [
            (at, self._add_knot((part, point)))
            for at, point in enumerate(points)
            if at in always or point == closing or (part, point) in self._named
        ]
        written = {relation.first.point for relation in part.behaviour.relations}
        for (begin, first), (end, second) in pairwise([knot for knot in knots if knot[0] >= free_from]):
            elastic = points[end] in written  # its holds last as long as that leaves them
            least = unhurried = preferred = most = 0.0
            for phase in phases[begin:end]:
                least, preferred, most = least + phase.least, preferred + phase.preferred, most + phase.most
                unhurried += phase.least if phase.hold and elastic else phase.preferred
            yield _Stretch(first, second, phases[begin:end], least, unhurried, preferred, most)

    def _impose_nature(self, part: Part) -> None:
        approach, start = self._network.approach, self._knots[part, "start"]
        for point in part.points[: self._fixed[part]]:
            if knot := self._knots.get((part, point)):
                approach(ZERO, knot, part.times[point] - self._now, part.times[point] - self._now)
        if not self._fixed[part]:
            approach(ZERO, start, 0.0)
        yields = part.hurries and self._first_time
        for stretch in self._stretches[part]:
            approach(stretch.first, stretch.second, 0.0 if yields else stretch.least, stretch.most)
        if yields and part.timing.points != PLAIN:  # a shift may be written as a change at one time
            approach(start, self._knots[part, part.last], _SHORTEST)

    def _impose_closing(self, run: Run, point: str) -> None:
        for part in self._parts:
            if part.run is run:
                own = self._knots[part, part.last if point == "end" else part.release]
                self._network.approach(own, self._knots[run, point], 0.0)

    def _bound(self, tie: Tie) -> tuple[int, int, float, float]:
        (first, first_offset), (second, second_offset) = self._place(tie.first), self._place(tie.second)
        gap = tie.gap + first_offset - second_offset
        return first, second, gap, gap if tie.equal else math.inf

    def _place(self, instant: Instant) -> tuple[int, float]:
        """A knot, and the seconds after it. What belongs to no part of ours is a constant."""
        if knot := self._knots.get(instant):
            return knot, 0.0
        time = instant[0].time_of(instant[1])
        assert time is not None
        ahead = time - self._now
        return ZERO, 0.0 if self._first_time and -_FORGIVEN < ahead < 0 and instant[1] == "start" else ahead

    def _sets_the_pace(self, part: Part) -> bool:
        """Speech and walking wait for nothing that is only preferred, nor does a look with no set start."""
        if part.timing.points == HELD:
            return (part, "start") not in self._named and (part, "ready") not in self._named
        return part.bodily and not part.hurries

    def _make_early(self, knots: Iterable[int]) -> None:
        for knot in knots:
            self._network.approach(ZERO, knot, -math.inf, -math.inf)

    def _times(self, part: Part, earliest: list[float]) -> dict[str, float]:
        times = [part.times[point] for point in part.points[: self._fixed[part]]]
        times = times or [self._now + earliest[self._knots[part, "start"]]]
        for stretch in self._stretches[part]:
            begin, end = times[-1], max(self._now + earliest[stretch.second], times[-1])
            if len(stretch.phases) > 1:
                inner = accumulate(share(stretch.phases, end - begin)[:-1])
                times += [min(begin + length, end) for length in inner]
            times.append(end)
        return dict(zip(part.points, times, strict=True))


def _fixed_points(part: Part) -> int:
    """A movement in progress keeps its speed; a hold may still change."""
    moving = 0 < part.reported < len(part.points) and not part.phases[part.reported - 1].hold
    return part.reported + moving


def _phases_now(part: Part, now: float) -> Sequence[Phase]:
    """A hold that is under way cannot be shorter than it has been."""
    at = part.reported - 1
    if not 0 <= at < len(part.phases) or not (hold := part.phases[at]).hold:
        return part.phases
    least = max(hold.least, now - part.times[part.points[at]])
    held = replace(hold, least=least, preferred=max(hold.preferred, least), most=max(hold.most, least))
    return (*part.phases[:at], held, *part.phases[at + 1 :])
