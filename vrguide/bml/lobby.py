"""Blocks that have not started: what each waits for, and which of them start together."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from vrguide.bml.agenda import SAME_TIME, Agenda
from vrguide.bml.block import BLOCK, Moment, moments
from vrguide.bml.performers import Performers
from vrguide.bml.register import Register
from vrguide.bml.runs import Run

_SPEECH_NOTICE = 2.0  # seconds before a block is due at which its speech is asked for
_MOST_NEEDED = 400  # behaviours planned together because the earlier blocks refer to the later
_MOST_INVITED = 60  # and because the later refer to the earlier; beyond this they only follow


@dataclass(slots=True, eq=False)
class _Guest:
    run: Run
    after: list[Moment]
    refers_to: list[str]  # blocks whose points its behaviours name
    dormant: bool  # until it is activated
    delivered: bool = False
    blocker: Run | None = None  # the waiting block that it waits for
    forgone: set[Run] = field(default_factory=set)  # those for which it would have waited for ever


class _Obstacle(NamedTuple):
    run: Run | None = None  # it may go when this changes
    until: float = math.inf  # or then


class Lobby:
    def __init__(self, register: Register, performers: Performers) -> None:
        self._register, self._performers = register, performers
        self._guests: dict[Run, _Guest] = {}
        self._alarms: Agenda[Run] = Agenda()
        self._undelivered: Agenda[Run] = Agenda()  # to look at now, in order of arrival
        self._delivered: Agenda[Run] = Agenda()
        self._speechless: dict[Run, None] = {}
        self.deadlocks: list[tuple[Run, Run]] = []  # each with the block for which it no longer waits

    def __len__(self) -> int:
        return len(self._guests)

    @property
    def awaits_speech(self) -> bool:
        return bool(self._speechless)

    def next_alarm(self) -> float:
        return self._alarms.earliest()

    def admit(self, run: Run) -> None:
        block = run.block
        refers_to = dict.fromkeys(moment.block for moment in moments(block.relations()) if moment.block)
        self._guests[run] = _Guest(run, list(block.after), list(refers_to), block.preplanned)
        self.wake(run)

    def dismiss(self, run: Run) -> None:
        self._guests.pop(run, None)
        self._speechless.pop(run, None)
        self._alarms.cancel(run)

    def wake(self, run: Run) -> None:
        """Has it looked at again."""
        if guest := self._guests.get(run):
            (self._delivered if guest.delivered else self._undelivered).put(run, 0.0, (run.order,))

    def listen_for_speech(self) -> None:
        for run in self._speechless:
            self.wake(run)

    def activate(self, run: Run) -> None:
        if (guest := self._guests.get(run)) and guest.dormant:
            guest.dormant = False
            self.wake(run)

    def hold_back(self, run: Run, until: Moment, leader: Run) -> None:
        if guest := self._guests.get(run):
            run.links[leader.block.id] = leader
            guest.after.append(until)

    def is_dormant(self, run: Run) -> bool:
        """Whether it waits for an activation, its own or another's."""
        return any(guest.dormant for guest in self._chain(run))

    def next_delivery(self, now: float) -> Run | None:
        while run := self._alarms.take_due(now):
            self.wake(run)
        while run := self._undelivered.take_due(0.0):
            if (guest := self._guests.get(run)) and not self._detain(guest, self._early(guest, now), now):
                guest.delivered = True
                self.wake(run)
                for name in guest.refers_to:
                    self._register.follow(run, name)
                return run
        return None

    def next_group(self, now: float) -> list[Run]:
        """Blocks that start now and are planned together, in order of arrival."""
        while run := self._delivered.take_due(0.0):
            guest = self._guests.get(run)
            if guest is None or self._detain(guest, self._obstacle(guest, now), now):
                continue
            group = {run: guest}
            if not self._detain(guest, self._gather(group, guest, now), now):
                self._invite(group, now)
                return sorted(group, key=lambda member: member.order)
        return []

    def ask_for_speech(self, run: Run) -> bool:
        """Says whether it is all at hand."""
        actor = run.actor or self._register.actor_for(run.block)
        return None not in [self._performers.utterance(actor, speech) for speech in run.block.speeches()]

    def _early(self, guest: _Guest, now: float) -> _Obstacle | None:
        run, moment = guest.run, guest.run.block.delivery
        if moment.block is not None:
            return self._awaited(guest, moment, now)
        due = run.sent + moment.offset
        return _Obstacle(until=due) if due > now + SAME_TIME else None

    def _awaited(self, guest: _Guest, moment: Moment, now: float) -> _Obstacle | None:
        """A point that will never come counts as its block's end, so that a script goes on."""
        other = self._register.follow(guest.run, moment.block or "")
        if other is None or other in guest.forgone:
            return None
        if other.start is None:
            return _Obstacle(other)
        owner = other if moment.behaviour == BLOCK else other.parts.get(moment.behaviour, other)
        time = owner.time_of(moment.point) if moment.behaviour == BLOCK or owner is not other else None
        due = ((other.time_of("end") or 0.0) if time is None else time) + moment.offset
        return _Obstacle(other, due) if due > now + SAME_TIME else None

    def _obstacle(self, guest: _Guest, now: float) -> _Obstacle | None:
        """What keeps a delivered block from starting, apart from the blocks that its behaviours name."""
        run = guest.run
        if not guest.delivered or guest.dormant:
            return _Obstacle()
        earlier = self._register.queue(run)
        if earlier and run.block.composition == "APPEND" and earlier not in guest.forgone:
            earlier.watchers[run] = None
            return _Obstacle(earlier)
        for moment in guest.after:
            if obstacle := self._awaited(guest, moment, now):
                return obstacle
        if not self.ask_for_speech(run):
            self._speechless[run] = None
            return _Obstacle()
        self._speechless.pop(run, None)
        return None

    def _gather(self, group: dict[Run, _Guest], first: _Guest, now: float) -> _Obstacle | None:
        """Adds the waiting blocks that `first` needs, or tells of one that cannot start yet."""
        unread, size = deque([first]), _size(group)
        while unread:
            guest = unread.popleft()
            for other in self._referred(guest):
                too_many = size + len(other.run.block.behaviours) > _MOST_NEEDED
                if other.run in group or other.run in first.forgone or too_many:
                    continue
                if self._obstacle(other, now):
                    other.run.watchers[first.run] = None
                    return _Obstacle(other.run)
                group[other.run] = other
                unread.append(other)
                size += len(other.run.block.behaviours) + 1
        return None

    def _referred(self, guest: _Guest) -> Iterator[_Guest]:
        for name in guest.refers_to:
            run = self._register.follow(guest.run, name)
            if run and (other := self._guests.get(run)) and not other.dormant and run not in guest.forgone:
                yield other

    def _invite(self, group: dict[Run, _Guest], now: float) -> None:
        """Adds ready blocks that refer to the group, so that their ties bind both sides."""
        hosts = deque(group)
        while hosts:
            host = hosts.popleft()
            for run in list(host.watchers):
                if _size(group) + len(run.block.behaviours) > _MOST_INVITED:
                    return
                guest = self._guests.get(run)
                if guest is None or run in group or host.block.id not in guest.refers_to:
                    continue
                if all(other.run in group for other in self._referred(guest)) and not self._obstacle(
                    guest, now
                ):
                    group[run] = guest
                    hosts.append(run)

    def _detain(self, guest: _Guest, obstacle: _Obstacle | None, now: float) -> bool:
        guest.blocker = obstacle.run if obstacle and obstacle.run in self._guests else None
        self._alarms.cancel(guest.run)
        if obstacle is None:
            return False
        soon = obstacle.until - now <= _SPEECH_NOTICE + SAME_TIME
        if obstacle.until < math.inf:
            self._alarms.put(guest.run, obstacle.until - (0.0 if soon else _SPEECH_NOTICE), ())
        if soon or (obstacle.until == math.inf and obstacle.run and not guest.blocker):
            self.ask_for_speech(guest.run)
        if guest.blocker and guest.run.watchers:
            self._break_circle(guest)
        return True

    def _break_circle(self, guest: _Guest) -> None:
        """Of blocks that wait for each other, the first to have come stops waiting."""
        circle = list(self._chain(guest.run))
        if circle[-1].blocker is guest.run:
            first = min(circle, key=lambda member: member.run.order)
            assert first.blocker is not None
            self.deadlocks.append((first.run, first.blocker))
            first.forgone.add(first.blocker)
            first.blocker = None
            self.wake(first.run)

    def _chain(self, run: Run | None) -> Iterator[_Guest]:
        """It, the waiting block that it waits for, and so on."""
        seen: set[Run] = set()
        while run and run not in seen and (guest := self._guests.get(run)):
            seen.add(run)
            yield guest
            run = guest.blocker


def _size(group: dict[Run, _Guest]) -> int:
    return sum(len(run.block.behaviours) + 1 for run in group)
