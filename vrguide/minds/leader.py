"""Getting the visitor to a feature: the guide leads, waits, follows, or has them both conveyed."""

import math

from vrguide.minds.itinerary import Itinerary
from vrguide.minds.mind import Convey
from vrguide.minds.nearness import apart
from vrguide.minds.outbox import Sent, element
from vrguide.minds.seeking import search
from vrguide.minds.steps import Outcome, Steps, unless, until
from vrguide.minds.wits import CAUGHT_UP, FOLLOWING_AT, LAGGING, Doing, Wits
from vrguide.site.site import EGO, ZONE_HEIGHT, Feature
from vrguide.space import Point

# Metres between him and the visitor.
_GOING_HER_OWN_WAY = 3.0  # further off than she has been since he stopped for her
_UNPLACED = 40.0  # an accuracy that says nothing about where she is
_IN_HIS_WAY = 1.5
_IN_PLACE = 2.4  # and between him and his guide point

# Seconds.
_GLANCE_EVERY = (6.0, 10.0)
_CALL_AFTER = 3.5
_FETCH_AFTER = 20.0
_INVITE_AFTER = 2.5
PATIENCE = 6.0  # of her standing still before he offers to go on


class Leader:
    def __init__(self, wits: Wits, itinerary: Itinerary) -> None:
        self._wits, self._itinerary = wits, itinerary
        self.invited: Feature | None = None  # to be presented, though she is not right in it
        self.opening = "set_off"  # the phrase with which he next leads off

    def lead(self, feature: Feature) -> Outcome:
        """False if she goes her own way."""
        wits = self._wits
        wits.doing, wits.feature = Doing.LEADING, feature
        if not self._placed():
            yield from wits.say("unplaced")
            yield from until(self._placed)
        opening, self.opening = self.opening, "onward"
        yield from wits.say(opening, gesture="BECKON", stop=opening == "take_up")
        stand = feature.guide_points[0]
        while True:
            if not (yield from self._walk_ahead(f"{feature.id}_g1", stand)):
                if not (yield from self._wait_for_her()):
                    return False
            elif apart(wits.ground, wits.percept.own, stand) < _IN_PLACE:
                return (yield from self._receive(feature))
            elif wits.apart < _IN_HIS_WAY:
                yield from wits.say("excuse_me")
                yield from unless(lambda: wits.apart > _IN_HIS_WAY, wits.pause(_FETCH_AFTER))
            else:
                self._itinerary.set_back(feature.id)
                return True

    def convey(self, feature: Feature) -> Steps:
        """He tells her first, so that the fade is no surprise."""
        wits = self._wits
        wits.doing, wits.feature, self.opening = Doing.LEADING, feature, "onward"
        yield from wits.say("convey", gesture="BECKON", stop=True)
        wits.outbox.announce(Convey(feature.id))
        yield
        yield from until(lambda: not wits.percept.in_transit)
        if wits.interest.in_earshot(feature):
            self.invited = feature
        else:
            self._itinerary.set_back(feature.id)

    def follow(self, patience: float) -> Steps:
        """Stays near her until she has stood still for `patience` seconds."""
        wits = self._wits
        wits.doing, wits.feature = Doing.FOLLOWING, None
        walk, since = Sent(ended=True), wits.percept.time
        while not (walk.ended and min(wits.interest.standing_for, wits.percept.time - since) > patience):
            if (trail := wits.lookout.trail) and wits.apart > CAUGHT_UP:
                yield from search(wits, trail)
                walk = Sent(ended=True)
            if walk.ended and wits.apart > CAUGHT_UP:
                walk = wits.walk(EGO, proximity=FOLLOWING_AT)
                yield from wits.pause(1.0)
            yield

    def _walk_ahead(self, target: str, stand: Point) -> Outcome:
        """False if he has to stop because she lags."""
        wits = self._wits
        wits.doing = Doing.LEADING
        walk = wits.walk(target, replace=False)
        glance_at = wits.percept.time + wits.random.uniform(*_GLANCE_EVERY)
        while not walk.ended or walk.cut:
            if walk.cut:
                walk = wits.walk(target)
            gap = wits.apart
            yield from unless(walk.has_ended, wits.pause(0.7))
            if wits.apart > max(LAGGING, gap - 0.1) and not self._is_ahead(stand):
                return False
            if wits.percept.time > glance_at and math.dist(wits.percept.own, stand) > CAUGHT_UP:
                wits.outbox.send(element("gaze", id="glance", target=EGO, relax="glance:ready+0.6"))
                glance_at = wits.percept.time + wits.random.uniform(*_GLANCE_EVERY)
        return True

    def _placed(self) -> bool:
        return (self._wits.percept.accuracy or 0.0) < _UNPLACED

    def _is_ahead(self, goal: Point) -> bool:
        own, ego = self._wits.percept.own, self._wits.percept.ego
        return math.dist(ego, goal) < math.dist(own, goal) and abs(ego[1] - goal[1]) < ZONE_HEIGHT

    def _wait_for_her(self) -> Outcome:
        """He stops, looks back and calls. False if she does not come."""
        wits = self._wits
        wits.doing = Doing.WAITING
        wits.turn_to(EGO)
        since, nearest, called = wits.percept.time, wits.seeming, False
        while wits.apart > CAUGHT_UP:
            if wits.seeming < nearest - 1:
                since, nearest = wits.percept.time, wits.seeming
            waited = wits.percept.time - since
            if wits.seeming > nearest + _GOING_HER_OWN_WAY or waited > _FETCH_AFTER:
                return False
            if waited > _CALL_AFTER and not called:
                called = True
                yield from wits.say("call", gesture="BECKON")
            yield
        return True

    def _receive(self, feature: Feature) -> Outcome:
        """He is in place. If she stops short he asks her closer, and then begins even so."""
        wits = self._wits
        wits.doing = Doing.WAITING
        asked_at = math.inf
        while wits.percept.time < asked_at + PATIENCE or not wits.interest.in_earshot(feature):
            if wits.percept.time > asked_at + _FETCH_AFTER:
                return False
            if wits.apart > LAGGING and not (yield from self._wait_for_her()):
                return False
            if wits.interest.standing_for > _INVITE_AFTER and math.isinf(asked_at):
                yield from wits.say("closer")
                asked_at = wits.percept.time
            yield
        self.invited = feature
        return True
