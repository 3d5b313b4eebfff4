"""The guide tells of a feature: at its own place, or from wherever she has pointed at it."""

from collections.abc import Callable

from vrguide.minds.itinerary import Itinerary
from vrguide.minds.mind import Prompt, TourEvent, TourNews
from vrguide.minds.nearness import apart
from vrguide.minds.outbox import Sent, element
from vrguide.minds.seeking import win_her_back
from vrguide.minds.steps import Outcome, Steps, unless, until
from vrguide.minds.wits import CAUGHT_UP, FOLLOWING_AT, LAGGING, Doing, Wits
from vrguide.site.site import EGO, Feature

# Seconds.
_AFTER_A_STORY = 1.2
_TO_LOOK_ROUND = 4.0  # for a visitor who cannot linger, since she is about to be moved on
_TURNING = 0.9
_COMING_OVER = 15.0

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


class Presenter:
    def __init__(self, wits: Wits, itinerary: Itinerary) -> None:
        self._wits, self._itinerary = wits, itinerary
        self.telling: Feature | None = None  # between its start and its end or abort
        self.last_told: Feature | None = None
        self._repeat_asked = False
        self._in_a_part = False  # a script may have changed his look, face or posture

    def present(self, feature: Feature) -> Outcome:
        """False if she leaves before the end."""
        wits = self._wits

        def she_left() -> bool:
            return not wits.interest.in_earshot(feature)

        wits.doing, wits.feature = Doing.PRESENTING, feature
        if (yield from unless(she_left, self._take_place(feature))):
            wits.doing = Doing.FOLLOWING
            return False
        return (yield from self._hold_forth(feature, she_left))

    def answer(self, feature: Feature, sight: str) -> Steps:
        """She has pointed at `sight`. A feature with a script has to be seen from near, and is only named."""
        wits = self._wits
        wits.doing, wits.feature = Doing.PRESENTING, feature
        if wits.apart > CAUGHT_UP:
            walk = wits.walk(EGO, proximity=FOLLOWING_AT)
            yield from unless(walk.has_ended, wits.pause(_COMING_OVER))
        wits.turn_to(sight)
        yield from wits.pause(_TURNING)
        too_far = feature.script and not wits.interest.in_earshot(feature)
        yield from wits.say("go_nearer" if too_far else "tell_of", spot=sight)
        wits.turn_to(EGO)
        if not too_far:
            limit = max(wits.apart, CAUGHT_UP) + LAGGING
            yield from self._hold_forth(feature, lambda: wits.apart > limit)

    def repeat(self) -> None:
        """Of the story or script that is under way."""
        self._repeat_asked = True

    def stop(self) -> None:
        """Ends what he tells, if anything. Its place is kept."""
        if feature := self.telling:
            self._announce("featureAbort", feature)

    def compose_himself(self, *, wholly: bool = False) -> Steps:
        """Once a script has let go of him, he leaves off whatever he does."""
        yield from until(lambda: not self._wits.percept.scripted)
        self._wits.outbox.send(*_HIMSELF if wholly or self._in_a_part else (), replace=True)
        self._in_a_part = False

    def _hold_forth(self, feature: Feature, she_left: Callable[[], bool]) -> Outcome:
        wits = self._wits
        self._repeat_asked, self._in_a_part = False, feature.script is not None
        self._announce("featureStart", feature)
        if (yield from unless(she_left, self._tell(feature))):
            self.stop()
            self._itinerary.set_back(feature.id)
            wits.doing = Doing.FOLLOWING
            yield from wits.speaker.finish_clause()
            yield from self.compose_himself()
            yield from wits.say("break_off")
            return False
        if feature.script:
            yield from self.compose_himself()
        wits.speaker.close(feature.id)
        self._announce("featureEnd", feature)
        self.last_told = feature
        wits.interest.told(feature.id)
        self._itinerary.strike(feature.id, from_here=wits.interest.in_earshot(feature))
        return True

    def linger(self) -> Steps:
        return self._wits.pause(_TO_LOOK_ROUND if self._wits.percept.conveyed else _AFTER_A_STORY)

    def _tell(self, feature: Feature) -> Steps:
        wits, resuming = self._wits, True
        while (yield from unless(lambda: self._repeat_asked, self._perform(feature, resuming=resuming))):
            self._repeat_asked = resuming = False
            if wits.percept.dialogue:
                wits.outbox.announce(Prompt.HOLD)
            else:
                wits.speaker.rewind(feature.id)
            yield from wits.say("again", stop=True)

    def _perform(self, feature: Feature, *, resuming: bool) -> Steps:
        """The story, and then the script, during which he does nothing of his own."""
        wits = self._wits
        yield from wits.speaker.tell(feature.id, resuming=resuming, between=lambda: win_her_back(wits))
        if feature.script:
            yield  # so that the percept knows of it
        while wits.percept.scripted:
            wits.outbox.announce(Prompt.PLAY)
            yield

    def _take_place(self, feature: Feature) -> Steps:
        wits = self._wits
        yield from wits.speaker.finish_sentence()
        yield from until(lambda: not wits.percept.in_transit)
        away = [apart(wits.ground, point, wits.percept.ego) for point in feature.guide_points]
        walk = Sent(cut=True)
        while walk.cut:
            walk = wits.walk(f"{feature.id}_g{away.index(min(away)) + 1}")
            yield from until(walk.has_ended)

    def _announce(self, kind: TourNews, feature: Feature) -> None:
        self.telling = feature if kind == "featureStart" else None
        self._wits.outbox.announce(TourEvent(self._wits.percept.time, kind, feature.id))
