"""The state machine that turns what happens on the site into a state which every life can ask for."""

from collections import deque

import numpy as np

from vrguide.bml.feedback import Feedback, Notice
from vrguide.minds.life.conditions import Scene
from vrguide.minds.life.resident import Resident
from vrguide.minds.mind import Decision, Percept, TourEvent
from vrguide.site.life.life import Transition
from vrguide.site.site import Site

SCENARIO = "the-scenario"  # the sender of its blocks
_MOST_NEWS = 64  # between two thoughts


class Scenario:
    def __init__(self, site: Site, language: str, scene: Scene, random: np.random.Generator) -> None:
        self._states, self._scene = site.life.states, scene
        self._hands = Resident(SCENARIO, site, language, scene, random)
        self._news: deque[str] = deque(maxlen=_MOST_NEWS)
        self._entered = 0.0

    def hear(self, event: TourEvent | Feedback) -> None:
        if isinstance(event, TourEvent):
            self._news += (event.kind.casefold(), f"{event.kind} {event.id}".casefold())
        elif isinstance(event, Notice) and event.subject == "event":
            self._news += ("event", " ".join(f"event {event.values['message']}".casefold().split()))

    def think(self, percept: Percept) -> list[Decision]:
        self._hands.judge.percept = percept
        if state := self._states.get(self._scene.state):
            following = next((each.to for each in state.transitions if self._due(each, percept.time)), None)
        else:
            following = next(iter(self._states), None)
        self._news.clear()
        if following:
            self._scene.state, self._entered = following, percept.time
            self._hands.once(self._states[following].conduct)
        return self._hands.think(percept)

    def _due(self, transition: Transition, time: float) -> bool:
        happened = not transition.on or transition.on in self._news
        return (
            happened and time >= self._entered + transition.after and self._hands.judge.hold(transition.when)
        )
