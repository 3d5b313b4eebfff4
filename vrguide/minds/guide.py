"""The guide: he greets, takes her from feature to feature, does as she asks and says goodbye."""

import math
from collections import deque
from collections.abc import Iterator
from itertools import chain

import numpy as np

from vrguide.minds.caution import Caution
from vrguide.minds.itinerary import Itinerary
from vrguide.minds.leader import PATIENCE, Leader
from vrguide.minds.manner import Manner
from vrguide.minds.mind import MOST_REQUESTS, Decision, Percept, PointedAt, Prompt, Request, TourEvent
from vrguide.minds.outbox import element
from vrguide.minds.presenter import Presenter
from vrguide.minds.respondent import Respondent
from vrguide.minds.steps import Steps, unless, until
from vrguide.minds.wits import LAGGING, Doing, Wits
from vrguide.nav.ground import Ground
from vrguide.questions import Answer
from vrguide.site.site import EGO, Feature, Site
from vrguide.talk import Turn
from vrguide.wishes import Consent, Farewell, GoTo, Repeat, Skip

_UNDER_WAY = (Doing.LEADING, Doing.WAITING)


class Guide:
    """Where the tour stands is kept in fields and not in his conduct, which any request may cut short."""

    def __init__(
        self, site: Site, tour: str, language: str, ground: Ground, random: np.random.Generator
    ) -> None:
        self.itinerary = Itinerary(site, site.tours[tour], ground)
        self.caution = Caution(site.keep_outs)
        self.ended = False
        self._site, self._tour = site, tour
        self._wits = Wits(site, language, ground, random, step_free=site.tours[tour].step_free)
        self._leader = Leader(self._wits, self.itinerary)
        self._presenter = Presenter(self._wits, self.itinerary)
        self.respondent = Respondent(site, self._wits, self._hear, lambda: self.telling is not None)
        self.manner = Manner(site, self._wits)
        self._greeted = False
        self._parting_words = "goodbye"
        self._patience = PATIENCE  # doubled each time that she declines to go on
        self._requests: deque[Request] = deque(maxlen=MOST_REQUESTS)
        self._errand: GoTo | PointedAt | None = None  # it comes before the tour
        self._reply: str | None = None  # a phrase that he owes her
        self._rethink = False
        self._aside: Iterator[None] = iter(())
        self._describing: str | None = None  # the object that the aside is about
        self._conduct = self._guide()

    @property
    def doing(self) -> Doing:
        return self._wits.doing

    @property
    def feature(self) -> Feature | None:
        """That he leads to or presents."""
        return self._wits.feature

    @property
    def telling(self) -> Feature | None:
        return self._presenter.telling

    @property
    def subject(self) -> str | None:
        """The feature that her "this" and "here" would mean."""
        last = self._presenter.last_told
        near = self.telling or (last if last and self._wits.interest.in_earshot(last) else self.feature)
        return near.id if near else None

    @property
    def heard(self) -> frozenset[str]:
        return frozenset(self._wits.interest.heard)

    def think(self, percept: Percept) -> list[Decision]:
        wits = self._wits
        newly_conveyed = percept.conveyed and not wits.percept.conveyed
        self._rethink |= newly_conveyed and self.doing in (*_UNDER_WAY, Doing.FOLLOWING)
        wits.perceive(percept)
        self.manner.attend()
        for request in percept.requests:
            self._route(request)
        self.respondent.attend(percept.turn)
        if percept.taken_over:
            self._aside = iter(())
            self.respondent.leave_off()
        elif self.caution.warning_due(percept):
            wits.outbox.announce(Prompt.HOLD)
            self._aside = wits.say("danger", stop=True)
        # His conduct waits during an aside, and then does again whatever that cut short.
        next(chain(self._aside, self.respondent.conduct, self._conduct))
        self.manner.act(engaged=self.respondent.engaged or bool(self.caution.danger))
        return wits.outbox.take()

    def take_over_from(self, other: "Guide") -> None:
        """Goes on where he is, though the language, the period or the tour may be another."""
        features, same_tour = self._site.features, other._tour == self._tour
        self._wits.interest.recall(other._wits.interest)
        self._wits.speaker.recall(other._wits.speaker)
        self.manner.recall(other.manner)
        self._wits.outbox.count = other._wits.outbox.count
        self._greeted, self._leader.opening = other._greeted, other._leader.opening
        self._requests = other._requests.copy()
        if last := other._presenter.last_told:
            self._presenter.last_told = features.get(last.id)
        if not same_tour:
            self.itinerary.take_up([stop for stop in self.itinerary.remaining if stop in other.heard], ())
            return
        self.itinerary.take_up(other.itinerary.done, other.itinerary.remaining)
        self.ended, self._parting_words = other.ended, other._parting_words
        if self.ended or self._parting_words != "goodbye":
            self.itinerary.abandon()
        if other._errand and other._errand.feature in features:
            self._errand = other._errand
        if unfinished := other._leader.invited or other.telling:
            self._leader.invited = features.get(unfinished.id)

    def _route(self, request: Request) -> None:
        respondent = self.respondent
        if thing := self._describing:  # whatever she wants ends it, and these two want no more than that
            self._wits.outbox.send(replace=True)
            self._aside = self._describe(thing) if isinstance(request, Repeat) else iter(())
            if isinstance(request, Skip | Repeat):
                return
        match request:
            case Answer():
                respondent.respond(request)
            case Consent(given):
                respondent.consent(given=given)
            case Skip() if respondent.offer:  # its key is N
                respondent.consent(given=False)
            case Repeat() if respondent.repeat():
                pass
            case _:
                respondent.leave_off()
                self._hear(request)

    def _hear(self, request: Request) -> None:
        """What need not end his conduct is seen to at once."""
        telling, dialogue = self.telling, self._wits.percept.dialogue
        match request:
            case Repeat() if telling and not self._requests:
                self._presenter.repeat()
            case GoTo(feature) if feature not in self._site.features:
                pass
            case GoTo(feature) if telling and feature == telling.id and self._wits.interest.is_in(telling):
                pass
            case PointedAt(str(thing)) if thing in self._site.objects:
                if not (dialogue or self.caution.danger):
                    self._aside = self._describe(thing)
            case PointedAt(feature, sight) if feature is None or (telling and feature == telling.id):
                if not (dialogue or self.caution.danger):
                    self._aside = self._wits.say("that_one" if feature else "unknown", stop=True, spot=sight)
            case Farewell() if self.ended or self.doing is Doing.PARTING:
                pass
            case _:
                self._requests.append(request)

    def _describe(self, thing: str) -> Steps:
        """Leaves off whatever he is doing, and tells of an object for as long as she stays and listens."""
        wits, self._describing = self._wits, thing

        def unheeded() -> bool:
            return wits.apart > 2 * LAGGING or wits.percept.turn is not Turn.NONE

        try:
            wits.outbox.send(replace=True)
            yield from unless(unheeded, wits.speaker.describe(thing))
        finally:
            self._describing = None

    def _guide(self) -> Steps:
        wits = self._wits
        wits.outbox.send(element("gazeShift", id="look", target=EGO))
        yield from wits.pause(0.8)
        while True:
            yield from unless(self._called_away, self._give_the_tour())
            cut_short = self.telling
            self._presenter.stop()
            if taken_over := wits.percept.taken_over:
                wits.outbox.send(replace=True)
                self._leader.invited = cut_short or self._leader.invited
                yield from until(lambda: not wits.percept.taken_over)
            yield from self._presenter.compose_himself(wholly=taken_over)
            while self._requests:
                self._grant(self._requests.popleft(), cut_short)
                cut_short = None
            self._rethink = False
            if self.doing is Doing.FOLLOWING and self.itinerary.remaining:
                wits.doing, self._leader.opening = Doing.LEADING, "take_up"

    def _called_away(self) -> bool:
        percept = self._wits.percept
        return percept.taken_over or (bool(self._requests or self._rethink) and not percept.in_transit)

    def _grant(self, request: Request, cut_short: Feature | None) -> None:
        """`cut_short` is the feature that he was telling of."""
        wits, leader, last = self._wits, self._leader, self._presenter.last_told
        if not isinstance(request, Repeat):
            self._greeted, self._errand, self._reply, leader.invited = True, None, None, None
        match request:
            case Repeat() if cut_short:
                leader.invited = cut_short
            case Repeat() if last and not self._errand and wits.interest.in_earshot(last):
                self._reply, leader.invited = "again", last
            case Repeat() if last and self.ended:
                self._errand = PointedAt(last.id, last.id)
            case Skip():
                if (feature := self.feature) and self.doing is not Doing.FOLLOWING:
                    wits.speaker.close(feature.id)
                    wits.interest.declined(feature.id)
                    self.itinerary.strike(feature.id, from_here=False)
                self._reply, wits.feature = "skip", None
            case GoTo():
                self._errand = request
            case PointedAt():
                self._errand, leader.invited = request, cut_short
            case Farewell():
                self.itinerary.abandon()
                self._parting_words = "farewell"
        if isinstance(request, GoTo | Farewell):  # she has no wish to hear of where she stands
            for here in filter(wits.interest.in_earshot, self._site.features.values()):
                wits.interest.put_off(here.id)

    def _give_the_tour(self) -> Steps:
        wits, leader = self._wits, self._leader
        if not self._greeted:
            yield from unless(lambda: wits.apart > 2 * LAGGING, wits.say("welcome", gesture="WAVE"))
            self._greeted = True
        if reply := self._reply:
            self._reply = None
            yield from wits.say(reply)
        if errand := self._errand:
            yield from self._run(errand)
        while True:
            if feature := leader.invited:
                yield from self._present(feature)
            elif self.itinerary.remaining:
                yield from self._until_she_enters(self._escort())
            elif not self.ended:
                yield from self._part()
            else:
                yield from self._until_she_enters(leader.follow(math.inf))

    def _run(self, errand: GoTo | PointedAt) -> Steps:
        wits, leader, feature = self._wits, self._leader, self._site.features[errand.feature or ""]
        if isinstance(errand, PointedAt):
            yield from self._presenter.answer(feature, errand.sight or feature.id)
            self._errand, leader.invited = None, None if leader.invited is feature else leader.invited
            yield from self._presenter.linger()
            return
        on_site = wits.percept.accuracy is not None  # where nobody can be conveyed
        if errand.on_foot or on_site:
            yield from unless(lambda: wits.interest.is_in(feature), self._escort_to(feature))
        # A walk that ends short, though she did not stray, found no way: stairs, on a step-free tour.
        settled = errand.on_foot and (self.doing is Doing.FOLLOWING or wits.interest.in_earshot(feature))
        if not (on_site or settled or wits.interest.is_in(feature)):
            yield from leader.convey(feature)
        self._errand = None
        if wits.interest.in_earshot(feature):
            leader.invited = feature

    def _until_she_enters(self, meanwhile: Steps) -> Steps:
        def entered() -> Feature | None:
            roaming = self.doing is Doing.FOLLOWING
            found = self._wits.interest.entered(self.itinerary.awaited(roaming=roaming), roaming=roaming)
            return None if self._wits.percept.in_transit else self._leader.invited or found

        yield from unless(lambda: entered() is not None, meanwhile)
        self._leader.invited = entered()

    def _escort(self) -> Steps:
        """Takes her to the next feature, following her whenever she would rather lead."""
        while self.itinerary.remaining and not self._leader.invited:
            if self.doing is Doing.FOLLOWING:
                yield from self._leader.follow(PATIENCE if self._wits.percept.conveyed else self._patience)
                self._patience *= 2
                self._leader.opening = "take_up"
            yield from self._escort_to(self._site.features[self.itinerary.remaining[0]])

    def _escort_to(self, feature: Feature) -> Steps:
        if self._wits.percept.conveyed:
            yield from self._leader.convey(feature)
        elif not (yield from self._leader.lead(feature)):
            self._wits.doing = Doing.FOLLOWING
            if not self._wits.lookout.trail:  # else there is nobody to say it to
                yield from self._wits.say("follow", stop=True)

    def _present(self, feature: Feature) -> Steps:
        told = self._wits.interest.in_earshot(feature) and (yield from self._presenter.present(feature))
        self._leader.invited = None
        if told:
            self._patience, self._leader.opening = PATIENCE, "onward"
            self._wits.speaker.feelings.happen("told")
            yield from self._presenter.linger()
            if self.itinerary.remaining:
                yield from self.manner.invite_a_question()

    def _part(self) -> Steps:
        wits = self._wits
        wits.doing, wits.feature = Doing.PARTING, None
        yield from wits.say(self._parting_words)
        yield from wits.speaker.gesture("BOW")
        wits.outbox.announce(TourEvent(wits.percept.time, "tourEnd", self._tour))
        self.ended = True
