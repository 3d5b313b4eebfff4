"""The site's life during a tour: keeps the scene up to date, and runs the scenario and the props' trees."""

import zlib
from collections.abc import Iterator

import numpy as np

from vrguide.bml.feedback import Feedback
from vrguide.minds.guide import Guide
from vrguide.minds.life.conditions import Scene
from vrguide.minds.life.resident import Resident
from vrguide.minds.life.scenario import SCENARIO, Scenario
from vrguide.minds.mind import Decision, Mind, Percept, TourEvent
from vrguide.minds.wits import Doing
from vrguide.site.site import Site
from vrguide.space import Point
from vrguide.visit.company import Company


class Household:
    """Each life has chances of its own, so that one more changes nothing for the others."""

    def __init__(self, site: Site, language: str, company: Company, seed: int) -> None:
        self.scene = Scene()
        self._site, self._language, self._company, self._seed = site, language, company, seed
        self._scenario = Scenario(site, language, self.scene, self._random(SCENARIO))
        self._minds: dict[str, Mind] = {SCENARIO: self._scenario}
        self._minds |= {name: mind for name in site.props if (mind := self.mind_for(name))}
        self._unread: dict[str, list[Feedback]] = {name: [] for name in self._minds}
        self._lively = bool(site.life.trees or site.life.states)

    def mind_for(self, name: str) -> Mind | None:
        if name not in self._site.life.trees:
            return None
        return Resident(name, self._site, self._language, self.scene, self._random(name))

    def hear(self, event: TourEvent | Feedback) -> None:
        self._scenario.hear(event)
        if not isinstance(event, TourEvent) and self._lively and event.actor in self._unread:
            self._unread[event.actor].append(event)

    def think(self, guide: Guide, time: float, ego: Point) -> Iterator[tuple[str, Decision]]:
        if not self._lively:
            return
        company, scene = self._company, self.scene
        people = company.people()
        scene.positions, scene.people = {**company.places, **company.props_about(), **people}, tuple(people)
        presenting = guide.doing is Doing.PRESENTING
        scene.stop = guide.feature if presenting or guide.doing is Doing.LEADING else None
        scene.speech = presenting or guide.respondent.engaged or bool(company.speaking)
        scene.speech_at = time if scene.speech else scene.speech_at
        for name, mind in self._minds.items():
            feedback, self._unread[name] = tuple(self._unread[name]), []
            own = scene.positions.get(name)
            away = own is None and name != SCENARIO  # with its owner
            for decision in mind.think(Percept(time, own or ego, ego, feedback, scripted=away)):
                yield name, decision

    def _random(self, name: str) -> np.random.Generator:
        return np.random.default_rng([self._seed, zlib.crc32(name.encode())])
