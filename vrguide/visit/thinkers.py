"""Gives each character of a tour a mind, and carries percepts to it and decisions from it."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from vrguide.bml.feedback import Feedback
from vrguide.body.body import Body
from vrguide.minds.bystander import Bystander
from vrguide.minds.guide import Guide
from vrguide.minds.mind import MOST_REQUESTS, Decision, Mind, Percept, Request
from vrguide.minds.outbox import is_own
from vrguide.site.site import GUIDE, Site
from vrguide.space import Point
from vrguide.talk import Turn
from vrguide.visit.detail import TICKS_PER_THOUGHT, Detail
from vrguide.visit.director import Director
from vrguide.visit.household import Household
from vrguide.visit.perception import Perception
from vrguide.visit.troupe import Troupe
from vrguide.visit.undercurrent import Undercurrent

_APART = 7  # ticks from one character's turn to the next's. It divides no level's time between thoughts


class Common(NamedTuple):
    """The part of a percept that is the same for everyone."""

    time: float
    ego: Point
    accuracy: float | None
    conveyed: bool
    in_transit: bool
    turn: Turn


@dataclass(slots=True)
class _Thinker:
    body: Body
    mind: Mind
    turn: int  # the ticks by which he thinks out of step with the guide
    directed: bool = False  # at his last thought
    unread: list[Feedback] = field(default_factory=list)


class Thinkers:
    def __init__(self, site: Site, troupe: Troupe, director: Director, seed: int, language: str) -> None:
        self._troupe, self._director = troupe, director
        self._things = {name: point for f in site.features.values() for name, point in f.sights().items()}
        self._all: dict[str, _Thinker] = {}
        self._bodies: list[Body] = []  # theirs
        self._rota: list[list[tuple[str, int]]] = [[]] * TICKS_PER_THOUGHT  # by tick, with their turns
        self._turns, self._detail = count(0, _APART), Detail(troupe.bodies)
        self.requests: deque[Request] = deque(maxlen=MOST_REQUESTS)  # that the guide has yet to hear
        self.taken_over: str | None = None
        self.driven: frozenset[str] = frozenset()
        self.perception = Perception(troupe.company, self._detail)
        self.household = Household(site, language, troupe.company, seed)
        self.undercurrent = Undercurrent(troupe, seed)

    def post(self, feedback: Feedback) -> None:
        if thinker := self._all.get(feedback.actor):
            thinker.unread.append(feedback)

    def review(self, visitor: Point) -> None:
        """Sets each character's level of detail."""
        engaged = filter(self._director.engages, self._troupe.bodies)
        self._detail.review(visitor, {GUIDE, self.taken_over or GUIDE, *self.driven, *engaged})

    def lead(self, guide: Guide, common: Common) -> Iterator[tuple[str, Decision]]:
        """The guide's turn. Each decision must be acted on before the next is taken."""
        if (bodies := list(self._troupe.bodies.values())) != self._bodies:
            self._muster(bodies, guide)
        yield from self.household.think(guide, common.time, common.ego)
        if GUIDE in self._all:
            yield from self.think(GUIDE, common)
        # Those in a script that he has begun leave off what they do at once, and not at their own turn.
        for name, thinker in self._all.items():
            if name != GUIDE and thinker.directed != self._is_directed(name):
                yield from self.think(name, common)

    def due(self, tick: int) -> list[str]:
        """The others take turns, so that no tick has all of the thinking."""
        level, turns = self._detail.of, self._rota[tick % TICKS_PER_THOUGHT]
        return [name for name, turn in turns if (tick + turn) % level(name).ticks_per_thought == 0]

    def think(self, name: str, common: Common) -> Iterator[tuple[str, Decision]]:
        thinker = self._all[name]
        if self._troupe.bodies.get(name) is thinker.body:
            percept = self._percept(name, thinker, common)
            for decision in thinker.mind.think(percept):
                yield name, decision
            for block in self.undercurrent.think(name, percept):
                yield name, block

    def _percept(self, name: str, thinker: _Thinker, common: Common) -> Percept:
        body, feedback, requests = thinker.body, tuple(thinker.unread), tuple[Request, ...]()
        thinker.unread.clear()
        if name == GUIDE:
            thinker.directed, requests = self._director.busy, tuple(self.requests)
            self.requests.clear()
        else:
            thinker.directed = self._is_directed(name)
        return Percept(
            common.time,
            body.position,
            common.ego,
            feedback,
            common.accuracy,
            scripted=thinker.directed,
            dialogue=self._director.dialogue,
            taken_over=self._rests(name),
            conveyed=common.conveyed,
            in_transit=common.in_transit,
            turn=common.turn,
            requests=requests,
            aware=self.perception.of(name),
            yaw=body.yaw,
            speaking=name in self._troupe.company.speaking,
            walking=body.walking,
            holding=tuple([prop.name for prop in body.hands.held()]),
        )

    def _rests(self, name: str) -> bool:
        """His own mind does, while the visitor or another process drives him."""
        return name == self.taken_over or name in self.driven

    def _is_directed(self, name: str) -> bool:
        """By a script, by the visitor, or by any block that his own mind did not send."""
        for cue in self._troupe.cues.get(name, ()):
            if not is_own(cue.id, name):
                return True
        return self._rests(name) or self._director.engages(name)

    def _muster(self, bodies: list[Body], guide: Guide) -> None:
        self._bodies, self._all = (
            bodies,
            {body.name: self._thinker(body.name, body, guide) for body in bodies},
        )
        self._rota = [[] for _ in range(TICKS_PER_THOUGHT)]
        for name, thinker in self._all.items():
            if name != GUIDE:
                self._rota[-thinker.turn % TICKS_PER_THOUGHT].append((name, thinker.turn))

    def _thinker(self, name: str, body: Body, guide: Guide) -> _Thinker:
        """Whoever is created during a tour is given a mind too."""
        if (known := self._all.get(name)) and known.body is body:
            return known
        part = self._troupe.company.parts[name]
        tools = [prop.name for prop in body.hands.held()]
        mind = guide if name == GUIDE else self.household.mind_for(name)
        return _Thinker(body, mind or Bystander(name, part, self._things, tools), next(self._turns))
