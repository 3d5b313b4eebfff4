"""Who has which body part, and when."""

import math
from bisect import bisect_left, insort
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from vrguide.bml.agenda import SAME_TIME
from vrguide.bml.runs import Part


class Claim(NamedTuple):
    start: float
    release: float
    order: tuple[int, int]  # unique, so that parts are never compared
    part: Part

    @classmethod
    def of(cls, part: Part, times: Mapping[str, float]) -> "Claim":
        return cls(times["start"], times[part.release], (part.run.order, part.order), part)


class Ledger:
    """The claims of behaviours that will not give way to their equals, in order of time."""

    def __init__(self) -> None:
        self._books: dict[tuple[str, str], dict[float, list[Claim]]] = {}  # by actor, body part and priority
        self._entered: dict[Part, Claim] = {}

    def enter(self, claim: Claim) -> None:
        part = claim.part
        if part.timing.claims and not part.behaviour.persistence:
            self.remove(part)
            self._entered[part] = claim
            for name in part.timing.claims:
                insort(
                    self._books.setdefault((part.run.actor, name), {}).setdefault(part.priority, []), claim
                )

    def remove(self, part: Part) -> None:
        if (claim := self._entered.pop(part, None)) is None:
            return
        for name in part.timing.claims:
            books = self._books[part.run.actor, name]
            book = books[part.priority]
            del book[bisect_left(book, claim)]
            if not book:
                del books[part.priority]
            if not books:
                del self._books[part.run.actor, name]

    def obstacle(self, claim: Claim) -> Claim | None:
        """An equal at any time of the claim, or a higher one at its start. That may still cut it short."""
        for priority, book in self._books_for(claim.part):
            if priority > claim.part.priority:
                until = claim.start + 2 * SAME_TIME
            elif priority == claim.part.priority and not claim.part.behaviour.takes_over:
                until = max(claim.release, claim.start + 2 * SAME_TIME)
            else:
                continue
            at = bisect_left(book, (until - SAME_TIME,))
            if at and book[at - 1].release > claim.start + SAME_TIME:
                return book[at - 1]
        return None

    def next_need(self, part: Part) -> float:
        """When an equal next claims something that the part has."""
        needed = math.inf
        for priority, book in self._books_for(part):
            at = bisect_left(book, (part.times["start"] + SAME_TIME,))
            if priority == part.priority and at < len(book):
                needed = min(needed, book[at].start)
        return needed

    def _books_for(self, part: Part) -> Iterator[tuple[float, list[Claim]]]:
        for name in sorted(part.timing.claims):
            yield from self._books.get((part.run.actor, name), {}).items()


class Verdict(Enum):
    SHARE = auto()
    REPLACE = auto()  # the holder persists, and gives up the contested parts
    CUT = auto()  # the holder stops
    REFUSE = auto()  # the newcomer does not start


def judge(holder: Part, newcomer: Part, now: float) -> Verdict:
    """Between a behaviour that is playing and one that starts."""
    contested = not holder.held.isdisjoint(newcomer.held)
    if holder.behaviour.persistence:
        if holder.priority > newcomer.priority:
            return Verdict.REFUSE if contested else Verdict.SHARE
        displaced = contested or not holder.held.isdisjoint(newcomer.timing.displaces)
        return Verdict.REPLACE if displaced else Verdict.SHARE
    if not contested or holder.times[holder.release] <= now + SAME_TIME:
        return Verdict.SHARE
    if holder.priority != newcomer.priority:
        return Verdict.CUT if newcomer.priority > holder.priority else Verdict.REFUSE
    # Equals meet here only if one takes over, or if a walk has moved one of them since it was planned.
    wins = newcomer.behaviour.takes_over or newcomer.run.order <= holder.run.order
    return Verdict.CUT if wins else Verdict.REFUSE


def busy(holder: Part, loser: Part) -> str:
    shared = sorted({name.partition(":")[0] for name in holder.timing.claims & loser.timing.claims})
    remedy = "Change the time or the priority of one"
    if holder.run is loser.run:
        remedy = f'Write start="{holder.behaviour.id}:{holder.release}" to have it follow'
    return f"{holder.cue.id} is using the {' and '.join(shared)} then. {remedy}."
