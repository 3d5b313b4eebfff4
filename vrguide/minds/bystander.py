"""Someone who lives at the site: he minds his own business, and acknowledges a visitor who comes near."""

import math
from collections.abc import Mapping, Sequence

from vrguide.bml.actions import STRIKES
from vrguide.minds.mind import Decision, Percept
from vrguide.minds.outbox import Outbox, Sent, element
from vrguide.minds.steps import Steps, pause, unless, until
from vrguide.site.site import EGO, Character
from vrguide.space import Point, flat_distance

_NOTICES, _FORGETS = 6.0, 9.0  # metres
_WITHIN_REACH = 2.5
_AT_HIS_PLACE, _A_STEP = 0.3, 1.0
_WATCHES_FOR, _LOOKS_UP_FOR, _PONDERS_FOR, _RESTS_FOR = 7.0, 2.0, 4.0, 1.5  # seconds
_STROKES = (7, 4, 9, 5)  # of his work, in turn


class Bystander:
    def __init__(
        self, name: str, character: Character, locations: Mapping[str, Point], tools: Sequence[str] = ()
    ) -> None:
        """His business is the nearest of `locations`, if one is within reach. `tools` are his own props."""
        self._tools = tools
        self._outbox = Outbox(name, priority="routine")
        self._work, self._place = character.work, character.placement
        away = {target: math.dist(self._place.position, point) for target, point in locations.items()}
        self._business = min((t for t in away if away[t] < _WITHIN_REACH), key=away.__getitem__, default=None)
        self._percept = Percept(0.0, self._place.position, self._place.position, ())
        self._in_company = self._greeted = False
        self._bouts = 0
        self._conduct = self._live()

    def think(self, percept: Percept) -> list[Decision]:
        self._percept = percept
        self._outbox.read(percept.feedback)
        self._in_company = math.dist(percept.own, percept.ego) < (_FORGETS if self._in_company else _NOTICES)
        self._greeted &= self._in_company
        next(self._conduct)
        return self._outbox.take()

    def _live(self) -> Steps:
        while True:
            yield from unless(lambda: self._percept.scripted, self._pass_the_time())
            self._outbox.send(replace=True)
            yield from until(lambda: not self._percept.scripted)
            self._greeted = self._in_company
            if self._work and flat_distance(self._percept.own, self._place.position) < _A_STEP:
                yield from unless(lambda: self._percept.scripted, self._go_back())

    def _pass_the_time(self) -> Steps:
        while True:
            if self._business or self._work:
                yield from unless(lambda: self._in_company and not self._greeted, self._be_busy())
            if self._in_company and not (self._work and self._greeted):
                yield from self._watch_her()
            yield

    def _watch_her(self) -> Steps:
        nod = element("head", id="nod", lexeme="NOD", start="look:end")
        greeting = () if self._greeted else (nod, element("faceLexeme", id="smile", lexeme="SMILE"))
        self._greeted = True
        self._look(EGO, *greeting)
        yield from self._pause(_LOOKS_UP_FOR if self._work else _WATCHES_FOR)

    def _be_busy(self) -> Steps:
        if not self._work or flat_distance(self._percept.own, self._place.position) > _AT_HIS_PLACE:
            self._look(self._business or EGO)
            yield from self._pause(_PONDERS_FOR)
            return
        self._bouts += 1
        strokes = _STROKES[self._bouts % len(_STROKES)]
        struck = self._business if self._tools and self._work in STRIKES else None
        work = element("gesture", id="work", lexeme=self._work, target=struck, vgs_repetition=strokes)
        yield from until(self._look(self._business or self._ahead(), work).has_ended)
        yield from self._pause(_RESTS_FOR)

    def _go_back(self) -> Steps:
        yield from self._pause(_RESTS_FOR)
        for tool in self._tools:  # a script that was cut short may have left one lying
            yield from until(self._outbox.send(element("vgs:grasp", id="tool", prop=tool)).has_ended)
        place = " ".join(map(str, self._place.position))
        walk = element("locomotion", id="back", target=place, vgs_facing=self._ahead())
        yield from until(self._look(self._business or self._ahead(), walk).has_ended)

    def _look(self, target: str, *also: str) -> Sent:
        influence = "SHOULDER" if self._work else None  # his feet stay as his work needs them
        return self._outbox.send(
            element("gazeShift", id="look", target=target, influence=influence), *also, replace=True
        )

    def _ahead(self) -> str:
        (x, y, z), yaw = self._place.position, self._place.yaw
        return f"{x + math.sin(yaw):.3f} {y + 1:.3f} {z + math.cos(yaw):.3f}"

    def _pause(self, seconds: float) -> Steps:
        return pause(lambda: self._percept.time, seconds)
