"""A tree's actions as BML. None of them competes with the guide."""

import math
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from vrguide.minds.delivery import Orator
from vrguide.minds.life.conditions import Judge, Scene
from vrguide.minds.outbox import Outbox, element
from vrguide.minds.steps import Outcome
from vrguide.site.life.life import HOME, THEM, Node
from vrguide.site.site import GUIDE, Site
from vrguide.site.story import sentences
from vrguide.space import Point

CLEAR_OF_THE_STORY = 7.0  # metres within which no walk ends
_HUSH = 15.0  # metres from the visitor within which no sound is made while somebody speaks
_LULL = 2.0  # seconds of quiet before he speaks; a shorter gap is only a breath
_PATIENCE = 180.0  # seconds for one action, beyond those that it is given
_ARRIVED = 2.0  # metres; someone may stand on the very spot


class Deeds:
    def __init__(
        self, name: str, site: Site, language: str, scene: Scene, judge: Judge, random: np.random.Generator
    ) -> None:
        self.outbox = Outbox(name, priority="routine")
        self._name, self._site, self._language = name, site, language
        self._scene, self._judge, self._random = scene, judge, random
        self._orator = Orator(site, language, random) if site.life.actions("say") else None
        self._drawn: dict[Node, str] = {}

    def do(self, node: Node) -> Outcome:
        """Says whether it was done. It takes one percept or more."""
        if node.kind == "wait":
            end = self._judge.percept.time + self._random.uniform(*node.seconds)
            yield
            while self._judge.percept.time < end:
                yield
            return True
        value, target = self._draw(node), self._named(node.target)
        if node.kind == "go_to":
            return (yield from self._go(node, value, target))
        if node.kind == "say":
            return (yield from self._say(value))
        needless = partial(self._is_needless, node, value)
        if needless():
            yield
            return True
        behaviours = self._behaviours(node, value, target)
        return (yield from self._perform(node.seconds[1], *behaviours, needless=needless))

    def leave_off(self) -> None:
        """Whatever is cut here begins again if its action is taken up."""
        if self._name in self._site.characters:
            self.outbox.send(replace=True)

    def _is_needless(self, node: Node, value: str) -> bool:
        held = value in self._judge.percept.holding
        done = {"grasp": held, "put_down": not held, "create": value in self._scene.people}
        return done.get(node.kind) or (node.kind == "sound" and self._disturbs(node.target))

    def _perform(
        self,
        seconds: float,
        *behaviours: str,
        goal: Point | None = None,
        needless: Callable[[], bool] = lambda: False,
    ) -> Outcome:
        while goal is None or self._scene.from_the_story(goal) > CLEAR_OF_THE_STORY:
            sent, end = self.outbox.send(*behaviours), self._judge.percept.time + seconds + _PATIENCE
            yield
            while not (sent.ended or sent.cut):
                barred = goal is not None and self._scene.from_the_story(goal) <= CLEAR_OF_THE_STORY
                if barred or self._judge.percept.time > end:
                    self.leave_off()
                    return False
                yield
            if not sent.cut:
                return sent.warned <= {"look"}  # work can do without it
            if needless():  # it was cut after it had done its work
                return True
        return False

    def _go(self, node: Node, place: str, facing: str | None) -> Outcome:
        if (goal := self._judge.position(place)) is None:
            return False
        if place == HOME and not facing:
            facing = f"{math.degrees(self._site.characters[self._name].placement.yaw):.2f}"
        manner, target = node.manner.upper() or None, self._named(place)
        walk = element("locomotion", id="do", target=target, manner=manner, vgs_facing=facing)
        done = yield from self._perform(0.0, walk, goal=None if place == HOME else goal)
        return done and math.dist(self._judge.percept.own, self._judge.position(place) or goal) < _ARRIVED

    def _say(self, row: str) -> Outcome:
        if self._judge.percept.time < self._scene.speech_at + _LULL:
            return False
        site = self._site
        text = site.story(row, self._language) or site.story(row, site.languages[0])
        for sentence in sentences(text):
            if self._scene.speech or self._orator is None:
                return False
            self._scene.speech = True  # or another who thinks in this moment would begin too
            if not (yield from self._speak(self._orator.deliver(sentence).behaviours)):
                return False
        return True

    def _speak(self, behaviours: Iterable[str]) -> Outcome:
        """A sentence that is cut is not begun again, since the guide may be speaking by then."""
        sent, end = self.outbox.send(*behaviours), self._judge.percept.time + _PATIENCE
        while not (sent.ended or sent.cut or self._judge.percept.time > end):
            yield
            if (guide := self._judge.percept.aware.of(GUIDE)) and guide.speaking:
                self.leave_off()
        return sent.ended and not sent.cut

    def _behaviours(self, node: Node, value: str, target: str | None) -> list[str]:
        seconds = f"{self._random.uniform(*node.seconds):.2f}"
        own = self._name if self._name in self._scene.positions else None
        match node.kind:
            case "look":
                influence = node.manner.upper() or None
                return [element("gaze", id="do", target=self._named(value), influence=influence, end=seconds)]
            case "gesture":
                times = int(self._random.integers(round(node.times[0]), round(node.times[1]) + 1))
                repetition = times if times > 1 else None
                made = element(
                    "gesture", id="work", lexeme=value.upper(), target=target, vgs_repetition=repetition
                )
                look = element("gaze", id="look", target=target, influence="SHOULDER", end="work:end")
                return [made, look] if target else [made]
            case "head":
                return [element("head", id="do", lexeme=value.upper())]
            case "face":
                return [element("faceLexeme", id="do", lexeme=value.upper(), end=seconds)]
            case "grasp":
                return [element("vgs:grasp", id="do", prop=value)]
            case "put_down":
                return [element("vgs:putDown", id="do", prop=value, target=target)]
            case "sound":
                return [element("vgs:sound", id="do", name=value, location=target or own)]
            case "texture":
                return [element("vgs:texture", id="do", name=value, target=target or own)]
            case "event":
                return [element("vgs:event", id="do", message=value)]
        return [element(f"vgs:{node.kind}", id="do", name=value)]

    def _draw(self, node: Node) -> str:
        """Never the same twice running."""
        fresh = [value for value in node.values if value != self._drawn.get(node)] or node.values
        self._drawn[node] = fresh[self._random.integers(len(fresh))]
        return self._drawn[node]

    def _named(self, target: str) -> str | None:
        shot = self._site.life.cameras.get(target)
        if point := shot.position if shot else self._judge.position(HOME) if target == HOME else None:
            return " ".join(map(str, point))
        return (self._judge.them if target == THEM else target) or None

    def _disturbs(self, at: str) -> bool:
        percept = self._judge.percept
        return self._scene.speech and math.dist(self._judge.position(at) or percept.own, percept.ego) < _HUSH
