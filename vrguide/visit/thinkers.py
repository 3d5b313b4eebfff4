"""Gives each character of a tour a mind, and carries percepts to it and decisions from it."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from vrguide.bml.feedback import Feedback
from vrguide.body.body import Body
from vrguide.minds.bystander import Bystander
from vrguide.minds.guide import Guide
from vrguide.minds.mind import MOST_REQUESTS, Decision, Mind, Percept, Request
from vrguide.minds.outbox import is_own
from vrguide.site.site import GUIDE, Site
from vrguide.visit.director import Director
from vrguide.visit.household import Household
from vrguide.visit.perception import Perception
from vrguide.visit.troupe import Troupe
from vrguide.visit.undercurrent import Undercurrent


@dataclass(slots=True)
class _Thinker:
    body: Body
    mind: Mind
    unread: list[Feedback] = field(default_factory=list)


class Thinkers:
    def __init__(self, site: Site, troupe: Troupe, director: Director, seed: int, language: str) -> None:
        self._troupe, self._director = troupe, director
        self._things = {name: point for f in site.features.values() for name, point in f.sights().items()}
        self._all: dict[str, _Thinker] = {}
        self.requests: deque[Request] = deque(maxlen=MOST_REQUESTS)  # that the guide has yet to hear
        self.taken_over: str | None = None
        self.driven: frozenset[str] = frozenset()
        self.perception = Perception(troupe.company)
        self.household = Household(site, language, troupe.company, seed)
        self.undercurrent = Undercurrent(troupe, seed)

    def post(self, feedback: Feedback) -> None:
        if thinker := self._all.get(feedback.actor):
            thinker.unread.append(feedback)

    def think(self, guide: Guide, common: Percept) -> Iterator[tuple[str, Decision]]:
        """`common` holds what all perceive alike. Each decision must be acted on before the next is taken."""
        self._all = {name: self._thinker(name, body, guide) for name, body in self._troupe.bodies.items()}
        yield from self.household.think(guide, common)
        # The guide comes first, so that those in a script that he begins leave off what they do.
        for name, thinker in sorted(self._all.items(), key=lambda entry: entry[0] != GUIDE):
            feedback, thinker.unread = tuple(thinker.unread), []
            percept = replace(
                common,
                own=thinker.body.position,
                feedback=feedback,
                scripted=self._director.busy if name == GUIDE else self._is_directed(name),
                dialogue=self._director.dialogue,
                taken_over=self._rests(name),
                aware=self.perception.of(name),
                yaw=thinker.body.yaw,
                speaking=name in self._troupe.company.speaking,
                walking=thinker.body.walking,
                holding=tuple(prop.name for prop in thinker.body.hands.held()),
                requests=tuple(self.requests),
            )
            self.requests.clear()
            for decision in thinker.mind.think(percept):
                yield name, decision
            for block in self.undercurrent.think(name, percept):
                yield name, block

    def _rests(self, name: str) -> bool:
        """His own mind does, while the visitor or another process drives him."""
        return name == self.taken_over or name in self.driven

    def _is_directed(self, name: str) -> bool:
        """By a script, by the visitor, or by any block that his own mind did not send."""
        by_others = any(not is_own(cue.id, name) for cue in self._troupe.cues.get(name, ()))
        return by_others or self._rests(name) or self._director.engages(name)

    def _thinker(self, name: str, body: Body, guide: Guide) -> _Thinker:
        """Whoever is created during a tour is given a mind too."""
        if (known := self._all.get(name)) and known.body is body:
            return known
        part = self._troupe.company.parts[name]
        tools = [prop.name for prop in body.hands.held()]
        mind = guide if name == GUIDE else self.household.mind_for(name)
        return _Thinker(body, mind or Bystander(name, part, self._things, tools))
