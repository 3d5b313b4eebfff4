"""A character or a prop that lives by a behaviour tree. Each node runs as a generator."""

import math

import numpy as np

from vrguide.minds.life.conditions import Judge, Scene
from vrguide.minds.life.deeds import Deeds
from vrguide.minds.mind import Decision, Percept
from vrguide.minds.steps import Outcome, Steps, pause
from vrguide.site.life.life import Node
from vrguide.site.site import Site
from vrguide.space import ORIGIN

_RETRY = 0.5  # seconds after a failure
_COMPOSURE = 1.5  # seconds after others have directed him


class Resident:
    def __init__(
        self, name: str, site: Site, language: str, scene: Scene, random: np.random.Generator
    ) -> None:
        character, prop = site.characters.get(name), site.props.get(name)
        home = character.placement.position if character else prop.position if prop else ORIGIN
        self.judge = Judge(name, home, scene)
        self._deeds, self._random = Deeds(name, site, language, scene, self.judge, random), random
        self._begun: dict[Node, float] = {}
        self._banned: frozenset[str] = frozenset()  # by the named behaviour that ended last
        self._directed, self._rests_until, self._ended = False, 0.0, -math.inf
        self._conduct: Steps | Outcome | None = None
        if tree := site.life.trees.get(name):
            self._conduct = self._live(tree)

    def once(self, tree: Node | None) -> None:
        """In place of whatever it is doing."""
        self._conduct = self._run(tree) if tree else None

    def think(self, percept: Percept) -> list[Decision]:
        self.judge.percept = percept
        self._deeds.outbox.read(percept.feedback)
        if percept.scripted:
            self._rests_until = percept.time + _COMPOSURE
        if percept.scripted and not self._directed:
            self._deeds.leave_off()
        self._directed = percept.scripted
        if self._conduct and percept.time >= self._rests_until:
            next(self._conduct, None)
        return self._deeds.outbox.take()

    def _live(self, tree: Node) -> Steps:
        while True:
            if (yield from self._run(tree)):
                yield
            else:
                yield from pause(lambda: self.judge.percept.time, _RETRY)

    def _ready(self, node: Node) -> bool:
        rested = self.judge.percept.time >= self._begun.get(node, -math.inf) + node.cooldown
        if not (rested and self.judge.hold(node.when + node.during)):
            return False
        return node.kind != "do" or self._ready(node.children[0])

    def _run(self, node: Node) -> Outcome:
        if not self._ready(node):
            return False
        self._begun[node] = self.judge.percept.time
        groups = {"parallel": self._parallel, "select": self._select, "pick": self._pick}
        steps = groups.get(node.kind, self._sequence if node.children else self._deeds.do)(node)
        while (outcome := _step(steps)) is None:
            them = self.judge.them  # another branch may meet someone else meanwhile
            yield
            self.judge.them = them
            if not self.judge.hold(node.during):
                self._deeds.leave_off()
                return False
        if node.name and outcome:
            now = self.judge.percept.time  # one that ends with its last part keeps that part's ban
            self._banned = node.not_followed_by.union(self._banned if now == self._ended else ())
            self._ended = now
        return outcome

    def _sequence(self, node: Node) -> Outcome:
        for child in node.children:
            if not (yield from self._run(child)):
                return False
        return True

    def _parallel(self, node: Node) -> Outcome:
        running, done = [self._run(child) for child in node.children], True
        while True:
            outcomes = [(steps, _step(steps)) for steps in running]
            running = [steps for steps, outcome in outcomes if outcome is None]
            done &= all(outcome is not False for _, outcome in outcomes)
            if not running:
                return done
            yield

    def _select(self, node: Node) -> Outcome:
        """The first child that can. An earlier one breaks in, and the later goes on afterwards."""
        children, spent = node.children, set[int]()  # they may begin again once their conditions have lapsed
        running: list[tuple[int, Outcome]] = []  # the last of them has the body
        while True:
            above = range(running[-1][0] if running else len(children))
            spent = {i for i in spent if not running or self._ready(children[i])}
            first = next((i for i in above if i not in spent and self._ready(children[i])), None)
            if first is not None:
                if running:
                    self._deeds.leave_off()
                running.append((first, self._run(children[first])))
            elif not running:
                return False
            outcome = _step(running[-1][1])
            if outcome is None:
                yield
            elif not outcome:
                spent.add(running.pop()[0])
            elif len(running) == 1:
                return True
            else:
                spent.add(running.pop()[0])
                yield

    def _pick(self, node: Node) -> Outcome:
        for index in self._random.permutation(len(node.children)):
            child = node.children[index]
            if child.name not in self._banned and (yield from self._run(child)):
                return True
        self._banned = frozenset()  # or he would stand there for good
        return False


def _step(steps: Outcome) -> bool | None:
    """None while it runs."""
    try:
        next(steps)
    except StopIteration as end:
        return bool(end.value)
    return None
