"""A block and its behaviours while the realizer has them."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

from vrguide.bml.actions import BodyAction, Locomotion, Speech
from vrguide.bml.block import BLOCK_POINTS, ROUTINE, Behaviour, Block
from vrguide.bml.timing import Cue, Phase, Timing


@dataclass(slots=True, eq=False)
class Run:
    """One sending of a block."""

    block: Block
    order: int  # of arrival
    sent: float
    actor: str = ""  # known from its delivery
    start: float | None = None
    end: float | None = None  # once it is over
    interrupted: bool = False
    parts: dict[str, "Part"] = field(default_factory=dict)  # by behaviour, from its start
    playing: dict["Part", None] = field(default_factory=dict)  # parts with points still to report
    promised_end: float = math.nan
    links: dict[str, "Run"] = field(default_factory=dict)  # the blocks that it names; their ids may be reused
    watchers: dict["Run", None] = field(default_factory=dict)  # blocks that wait for it or follow it
    told: list[float | None] | None = None  # the outline that its followers were last given

    @property
    def lane(self) -> tuple[str, bool]:
        """Composition looks only at blocks of the same."""
        return self.actor, self.block.priority <= ROUTINE

    def time_of(self, point: str) -> float | None:
        """What persists counts only until it is reached, so that nothing waits for ever."""
        if self.start is None or point not in BLOCK_POINTS:
            return None
        if point == "start":
            return self.start
        if point == "end" and self.end is not None:
            return self.end
        times = (p.times[p.last if point == "end" else p.release] for p in self.parts.values() if not p.lost)
        return min(max(times, default=self.start), math.inf if self.end is None else self.end)

    def outline(self) -> list[float | None]:
        """Every time that another block may follow, without the noise of solving again."""
        times = [part.time_of(point) for part in self.parts.values() for point in part.points]
        times += map(self.time_of, BLOCK_POINTS)
        return [time and round(time, 6) for time in times]


class Part:
    """A behaviour on the timeline."""

    __slots__ = (
        "behaviour",
        "bodily",
        "cue",
        "has_set_end",
        "held",
        "hurries",
        "last",
        "lost",
        "order",
        "phases",
        "points",
        "priority",
        "release",
        "reported",
        "run",
        "times",
        "timing",
    )

    def __init__(self, run: Run, order: int, behaviour: Behaviour, timing: Timing) -> None:
        self.run, self.order, self.behaviour, self.timing = run, order, behaviour, timing
        self.priority = run.block.priority if behaviour.priority is None else behaviour.priority
        self.bodily = isinstance(timing.action, BodyAction | Speech)
        # Written times may leave a movement any time at all, unlike a voice, a walk or a wait.
        self.hurries = self.bodily and not (timing.utterance or timing.predicted)
        self.held = timing.claims  # what persists may lose some of them
        reached = 2 if behaviour.persistence else len(timing.points)
        self.points: tuple[str, ...] = timing.points[:reached]
        self.phases: tuple[Phase, ...] = timing.phases[: reached - 1]
        self.last = self.points[-1]
        self.release = "relax" if "relax" in self.points and not timing.utterance else self.last
        self.times: dict[str, float] = {}
        self.reported = 0  # points
        self.lost = False  # dropped or cut: its further points never come
        self.cue = Cue(
            f"{run.block.id}:{behaviour.id}", timing.action, {}, timing.utterance, timing.predicted
        )
        # Someone who arrives before the end that was written for his walk stands until then.
        paced = isinstance(timing.action, Locomotion) and timing.action.seconds is not None
        self.has_set_end = paced or any(relation.first.point == "end" for relation in behaviour.relations)

    @property
    def over(self) -> bool:
        return self.lost or self.reported == len(self.points)

    def forget_sound(self) -> None:
        """Once its block has ended, when only its times are of use."""
        if self.timing.utterance:
            self.timing, self.cue = replace(self.timing, utterance=None), replace(self.cue, utterance=None)

    def spelling(self, written: str) -> str:
        """Of a point that another block names. Its reader could not tell a marker from a standard point."""
        if written in self.points:
            return written
        folded = written.replace("_", "").casefold()
        return next((point for point in self.points if point.casefold() == folded), written)

    def comes(self, point: str) -> bool:
        return point in (self.points[: self.reported] if self.lost else self.points)

    def time_of(self, point: str) -> float | None:
        point = self.spelling(point)
        return self.times.get(point) if self.comes(point) else None


Instant: TypeAlias = tuple[Part | Run, str]  # and one of its points


class Tie(NamedTuple):
    """`second` comes `gap` seconds after `first`; or at least that, unless they are `equal`."""

    first: Instant
    second: Instant
    gap: float = 0.0
    equal: bool = False


def in_turn(early: Part, late: Part) -> Tie:
    """A body part is free from the moment that its user begins to retract."""
    return Tie((early, early.release), (late, "start"))
