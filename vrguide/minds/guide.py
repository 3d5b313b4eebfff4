"""The guide: he leads, waits, follows, presents and says goodbye."""

import math
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from itertools import chain

import numpy as np

from vrguide.minds.caution import Caution
from vrguide.minds.interest import Interest
from vrguide.minds.itinerary import Itinerary
from vrguide.minds.mind import Decision, Percept, Prompt, TourEvent
from vrguide.minds.nearness import apart
from vrguide.minds.outbox import Outbox, Sent, element
from vrguide.minds.phrasebook import Phrasebook
from vrguide.minds.speaker import Speaker
from vrguide.minds.steps import Outcome, Steps, pause, unless, until
from vrguide.nav.ground import Ground
from vrguide.site.site import EGO, GUIDE, ZONE_HEIGHT, Feature, Site
from vrguide.space import Point

# Metres between him and the visitor.
_LAGGING = 7.0
_CAUGHT_UP = 4.0
_GOING_HER_OWN_WAY = 3.0  # further off than she has been since he stopped for her
_FOLLOWING_AT = 2.2
_MOST_SLACK = 4.0
_UNPLACED = 40.0  # an accuracy that says nothing about where she is
_IN_HIS_WAY = 1.5
_IN_PLACE = 2.4  # and between him and his guide point

# Seconds.
_GLANCE_EVERY = (6.0, 10.0)
_CALL_AFTER = 3.5
_FETCH_AFTER = 20.0
_INVITE_AFTER = 2.5
_PATIENCE = 6.0  # of her standing still before he offers to go on; doubled each time that she declines

_MOST_SETBACKS = 3  # stories that she left or walks that failed, before a feature is given up

# It undoes what a script may have shifted.
_HIMSELF = (
    element("gazeShift", id="look", target=EGO),
    element("faceShift", element("lexeme", lexeme="SMILE"), id="face", amount=0),
    element(
        "postureShift",
        element("stance", type="STANDING")
        + element("pose", part="ARMS", lexeme="ARMS_NEUTRAL")
        + element("pose", part="LEGS", lexeme="LEGS_NEUTRAL"),
        id="posture",
    ),
)


class Doing(Enum):
    GREETING = auto()
    LEADING = auto()
    WAITING = auto()
    FOLLOWING = auto()
    PRESENTING = auto()
    PARTING = auto()


class Guide:
    def __init__(
        self, site: Site, tour: str, language: str, ground: Ground, random: np.random.Generator
    ) -> None:
        self.doing = Doing.GREETING
        self.feature: Feature | None = None  # that he leads to or presents
        self.itinerary = Itinerary(site, site.tours[tour], ground)
        self.caution = Caution(site.keep_outs)
        self._site, self._tour, self._ground, self._random = site, tour, ground, random
        self._outbox, self._interest = Outbox(GUIDE), Interest(site.features)
        self._percept = Percept(0.0, site.characters[GUIDE].placement.position, site.visitor.position, ())
        self._seeming = self._slack = 0.0
        self._speaker = Speaker(Phrasebook(site, language), self._outbox, self._clock, random)
        self._setbacks: Counter[str] = Counter()
        self._invited: Feature | None = None
        self._patience = _PATIENCE
        self._opening = "set_off"  # the phrase with which he next leads off
        self._aside: Iterator[None] = iter(())
        self._conduct = self._guide()

    @property
    def heard(self) -> frozenset[str]:
        return frozenset(self._interest.heard)

    def think(self, percept: Percept) -> list[Decision]:
        self._percept = percept
        accuracy = percept.accuracy or 0.0
        self._seeming = apart(self._ground, percept.own, percept.ego)
        # She gets the benefit of the doubt.
        self._slack = min(accuracy / 2, _MOST_SLACK, max(self._seeming - _FOLLOWING_AT, 0.0))
        self._outbox.read(percept.feedback)
        self._interest.watch(percept.time, percept.ego, accuracy)
        if self.caution.warning_due(percept):
            self._outbox.announce(Prompt.HOLD)
            self._aside = self._say("danger", stop=True)
        # His conduct waits while he warns her, and then does again whatever that cut short.
        next(chain(self._aside, self._conduct))
        return self._outbox.take()

    @property
    def _apart(self) -> float:
        return self._seeming - self._slack

    def _guide(self) -> Steps:
        self._outbox.send(element("gazeShift", id="look", target=EGO))
        yield from self._pause(0.8)
        yield from unless(lambda: self._apart > 2 * _LAGGING, self._say("welcome", gesture="WAVE"))
        while self.itinerary.remaining:
            yield from self._present_what_she_enters(self._escort())
        self.doing, self.feature = Doing.PARTING, None
        yield from self._say("goodbye")
        yield from self._speaker.gesture("BOW")
        self._outbox.announce(TourEvent(self._percept.time, "tourEnd", self._tour))
        while True:
            yield from self._present_what_she_enters(self._follow(math.inf))

    def _present_what_she_enters(self, meanwhile: Steps) -> Steps:
        def entered() -> Feature | None:
            roaming = self.doing is Doing.FOLLOWING
            return self._interest.entered(self.itinerary.remaining, roaming=roaming) or self._invited

        yield from unless(lambda: entered() is not None, meanwhile)
        feature, self._invited = entered(), None
        if feature:
            yield from self._present(feature)

    def _escort(self) -> Steps:
        """Takes her to the next feature, following her whenever she would rather lead."""
        while self.itinerary.remaining and not self._invited:
            if self.doing is Doing.FOLLOWING:
                yield from self._follow(self._patience)
                self._patience *= 2
                self._opening = "take_up"
            if not (yield from self._lead(self._site.features[self.itinerary.remaining[0]])):
                self.doing = Doing.FOLLOWING
                yield from self._say("follow", stop=True)

    def _lead(self, feature: Feature) -> Outcome:
        """False if she goes her own way."""
        self.doing, self.feature = Doing.LEADING, feature
        if not self._placed():
            yield from self._say("unplaced")
            yield from until(self._placed)
        opening, self._opening = self._opening, "onward"
        yield from self._say(opening, gesture="BECKON", stop=opening == "take_up")
        stand = feature.guide_points[0]
        while True:
            if not (yield from self._walk_ahead(f"{feature.id}_g1", stand)):
                if not (yield from self._wait_for_her()):
                    return False
            elif apart(self._ground, self._percept.own, stand) < _IN_PLACE:
                return (yield from self._receive(feature))
            elif self._apart < _IN_HIS_WAY:
                yield from self._say("excuse_me")
                yield from unless(lambda: self._apart > _IN_HIS_WAY, self._pause(_FETCH_AFTER))
            else:
                self._setback(feature)
                return True

    def _walk(self, target: str, *, proximity: float | None = None, replace: bool = True) -> Sent:
        step_free = "true" if self._site.tours[self._tour].step_free else None
        manner = {"vgs_proximity": proximity, "vgs_facing": EGO, "vgs_stepFree": step_free}
        return self._outbox.send(element("locomotion", id="walk", target=target, **manner), replace=replace)

    def _walk_ahead(self, target: str, stand: Point) -> Outcome:
        """False if he has to stop because she lags."""
        self.doing = Doing.LEADING
        walk = self._walk(target, replace=False)
        glance_at = self._percept.time + self._random.uniform(*_GLANCE_EVERY)
        while not walk.ended or walk.cut:
            if walk.cut:
                walk = self._walk(target)
            gap = self._apart
            yield from unless(walk.has_ended, self._pause(0.7))
            if self._apart > max(_LAGGING, gap - 0.1) and not self._is_ahead(stand):
                return False
            if self._percept.time > glance_at and math.dist(self._percept.own, stand) > _CAUGHT_UP:
                self._outbox.send(element("gaze", id="glance", target=EGO, relax="glance:ready+0.6"))
                glance_at = self._percept.time + self._random.uniform(*_GLANCE_EVERY)
        return True

    def _placed(self) -> bool:
        return (self._percept.accuracy or 0.0) < _UNPLACED

    def _is_ahead(self, goal: Point) -> bool:
        own, ego = self._percept.own, self._percept.ego
        return math.dist(ego, goal) < math.dist(own, goal) and abs(ego[1] - goal[1]) < ZONE_HEIGHT

    def _wait_for_her(self) -> Outcome:
        """He stops, looks back and calls. False if she does not come."""
        self.doing = Doing.WAITING
        self._outbox.send(element("gazeShift", id="look", target=EGO, influence="WHOLE"), replace=True)
        since, nearest, called = self._percept.time, self._seeming, False
        while self._apart > _CAUGHT_UP:
            if self._seeming < nearest - 1:
                since, nearest = self._percept.time, self._seeming
            waited = self._percept.time - since
            if self._seeming > nearest + _GOING_HER_OWN_WAY or waited > _FETCH_AFTER:
                return False
            if waited > _CALL_AFTER and not called:
                called = True
                yield from self._say("call", gesture="BECKON")
            yield
        return True

    def _receive(self, feature: Feature) -> Outcome:
        """He is in place. If she stops short he asks her closer, and then begins even so."""
        self.doing = Doing.WAITING
        asked_at = math.inf
        while self._percept.time < asked_at + _PATIENCE or not self._interest.in_earshot(feature):
            if self._percept.time > asked_at + _FETCH_AFTER:
                return False
            if self._apart > _LAGGING and not (yield from self._wait_for_her()):
                return False
            if self._interest.standing_for > _INVITE_AFTER and math.isinf(asked_at):
                yield from self._say("closer")
                asked_at = self._percept.time
            yield
        self._invited = feature
        return True

    def _follow(self, patience: float) -> Steps:
        """Stays near her until she has stood still for `patience` seconds."""
        self.doing, self.feature = Doing.FOLLOWING, None
        walk, since = Sent(ended=True), self._percept.time
        while not (walk.ended and min(self._interest.standing_for, self._percept.time - since) > patience):
            if walk.ended and self._apart > _CAUGHT_UP:
                walk = self._walk(EGO, proximity=_FOLLOWING_AT)
                yield from self._pause(1.0)
            yield

    def _present(self, feature: Feature) -> Steps:
        def she_left() -> bool:
            return not self._interest.in_earshot(feature)

        self.doing, self.feature = Doing.PRESENTING, feature
        if (yield from unless(she_left, self._take_place(feature))):
            self.doing = Doing.FOLLOWING
            return
        self._outbox.announce(TourEvent(self._percept.time, "featureStart", feature.id))
        if (yield from unless(she_left, self._tell(feature))):
            self._outbox.announce(TourEvent(self._percept.time, "featureAbort", feature.id))
            self._setback(feature)
            self.doing = Doing.FOLLOWING
            yield from self._speaker.finish_clause()
            yield from until(lambda: not self._percept.scripted)
            self._outbox.send(*_HIMSELF if feature.script else (), replace=True)
            yield from self._say("break_off")
            return
        if feature.script:
            self._outbox.send(*_HIMSELF, replace=True)
        self._speaker.close(feature.id)
        self._outbox.announce(TourEvent(self._percept.time, "featureEnd", feature.id))
        self._interest.told(feature.id)
        self.itinerary.strike(feature.id, from_here=True)
        self._patience, self._opening = _PATIENCE, "onward"
        yield from self._pause(1.2)

    def _tell(self, feature: Feature) -> Steps:
        """The story, and then the script, during which he does nothing of his own."""
        yield from self._speaker.tell(feature.id)
        if feature.script:
            yield  # so that the percept knows of it
        while self._percept.scripted:
            self._outbox.announce(Prompt.PLAY)
            yield

    def _take_place(self, feature: Feature) -> Steps:
        yield from self._speaker.finish_sentence()
        away = [apart(self._ground, point, self._percept.ego) for point in feature.guide_points]
        walk = Sent(cut=True)
        while walk.cut:
            walk = self._walk(f"{feature.id}_g{away.index(min(away)) + 1}")
            yield from until(walk.has_ended)

    def _setback(self, feature: Feature) -> None:
        self._setbacks[feature.id] += 1
        if self._setbacks[feature.id] >= _MOST_SETBACKS:
            self.itinerary.strike(feature.id, from_here=False)

    def _say(self, phrase: str, *, gesture: str | None = None, stop: bool = False) -> Steps:
        """With `stop` he first leaves off whatever he is doing."""
        if stop:
            self._outbox.send(replace=True)
        yield from self._speaker.say(phrase, self.feature.id if self.feature else "", gesture)

    def _clock(self) -> float:
        return self._percept.time

    def _pause(self, seconds: float) -> Steps:
        return pause(self._clock, seconds)
