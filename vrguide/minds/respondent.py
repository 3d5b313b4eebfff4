"""The guide in conversation. It is an aside: the tour waits, and then does again whatever was cut short."""

import math
from collections.abc import Callable, Iterator

from vrguide.minds.mind import Prompt, Request
from vrguide.minds.outbox import Sent, element
from vrguide.minds.steps import Steps, unless, until
from vrguide.minds.wits import CAUGHT_UP, FOLLOWING_AT, LAGGING, Doing, Wits
from vrguide.questions import Answer
from vrguide.site.site import EGO, Site
from vrguide.talk import Turn
from vrguide.wishes import Farewell, GoTo, Repeat, Skip

# Seconds.
OFFER_STANDS = 10.0
LONGEST_HALT = 90.0  # she may not know how to set him going again
_FRESH = 1.5  # into what he says next, "say that again" still means the answer
_NOD_EVERY = 2.5
_LOOKS_AWAY, _MUSES = 0.6, 2.5  # into his thinking
_AFTERTHOUGHT = 1.2  # in which she can ask more before he goes on
_HELD = 40  # longer than any turn; the next block ends the pose

_TO_HER = element("gazeShift", id="look", target=EGO, influence="WHOLE")
_LISTENING = (
    element("posture", element("pose", part="HEAD", lexeme="HEAD_TILTED"), id="tilt", start=0, end=_HELD),
    element("faceLexeme", id="brows", lexeme="RAISE_BROWS", amount=0.4, start=0, attackPeak=0.3, end=_HELD),
)
_THINKING = element("gesture", id="chin", lexeme="THINK", start=0, relax=_HELD)
_AWAY = element(
    "gaze", id="away", target=EGO, influence="HEAD", offsetDirection="UPLEFT", offsetAngle=18, relax=_HELD
)


class Respondent:
    def __init__(
        self, site: Site, wits: Wits, obey: Callable[[Request], None], telling: Callable[[], bool]
    ) -> None:
        self._site, self._wits, self._obey, self._telling = site, wits, obey, telling
        self.conduct: Iterator[None] = iter(())
        self.engaged = self.halted = False
        self.offer: str | None = None
        self._turn = Turn.NONE
        self._last: Answer | None = None
        self._fresh_until = -math.inf

    def attend(self, turn: Turn) -> None:
        before, self._turn = self._turn, turn
        if turn is not before and turn is not Turn.NONE:
            self._begin(self._listen() if turn is Turn.LISTENING else self._think())

    def respond(self, answer: Answer) -> None:
        offer, self.offer = self.offer, None
        match answer.command:
            case "go_to" if answer.feature in self._site.features:
                self._comply(GoTo(answer.feature or "", on_foot=True))
            case "yes" if offer:
                self._comply(GoTo(offer, on_foot=True))
            case "repeat":
                self.offer = offer
                if not self.repeat():
                    self._comply(Repeat())
            case "skip":
                self._comply(Skip())
            case "farewell":
                self._comply(Farewell())
            case "stop":
                self.halted = True
                self._begin(self._wits.say("halt", stop=True))
            case "yes" | "go_on":
                self.halted = False
                self._begin(self._acknowledge(None if self._telling() else "skip"), promptly=True)
            case "no" | "thanks":
                self._begin(self._acknowledge("skip" if answer.command == "no" else "thanked"))
            case _:
                self.offer = offer if answer.kind == "unheard" else None
                self._begin(self._reply(answer))

    def consent(self, *, given: bool) -> None:
        if self.offer or (self.halted and given):
            self.respond(Answer(0, "command", command="yes" if given else "no"))

    def repeat(self) -> bool:
        """Whether it is an answer that she must mean."""
        self._forget_if_stale()
        if self._last is None:
            return False
        self._begin(self._reply(self._last))
        return True

    def leave_off(self) -> None:
        if self.engaged:
            self._wits.turn_to(EGO)
        self.conduct, self.engaged, self.halted, self.offer, self._last = iter(()), False, False, None, None

    def _comply(self, request: Request) -> None:
        self.leave_off()
        self._obey(request)

    def _begin(self, steps: Steps, *, promptly: bool = False) -> None:
        self._forget_if_stale()
        if not self.engaged:
            self._wits.outbox.announce(Prompt.HOLD)
        self.engaged, self.conduct = True, self._converse(steps, 0.0 if promptly else _AFTERTHOUGHT)

    def _converse(self, steps: Steps, afterthought: float) -> Steps:
        wits = self._wits
        limit = max(wits.apart, CAUGHT_UP) + LAGGING

        def she_left() -> bool:
            return wits.apart > limit

        if (yield from unless(she_left, steps)):
            wits.turn_to(EGO)
        yield from unless(she_left, wits.pause(OFFER_STANDS if self.offer else afterthought))
        self.offer = None
        if self.halted:
            yield from wits.pause(LONGEST_HALT)
            self.halted = False
        if self._telling() and not she_left():
            yield from wits.say("resume")
        elif wits.doing is Doing.LEADING and not (she_left() or wits.percept.conveyed):
            yield from wits.say("onward", gesture="BECKON")
        self.engaged = False
        self._fresh_until = wits.percept.time + (_FRESH if self._telling() else OFFER_STANDS)

    def _listen(self) -> Steps:
        wits = self._wits
        wits.outbox.send(_TO_HER, *_LISTENING, replace=True)
        while not (yield from unless(lambda: self._turn is Turn.NONE, wits.pause(_NOD_EVERY))):
            wits.outbox.send(element("head", id="nod", lexeme="NOD", amount=0.25))
        wits.turn_to(EGO)

    def _think(self) -> Steps:
        yield from unless(lambda: self._turn is Turn.NONE, self._muse())
        self._wits.turn_to(EGO)

    def _muse(self) -> Steps:
        wits = self._wits
        wits.outbox.send(_TO_HER, _THINKING, replace=True)
        yield from wits.pause(_LOOKS_AWAY)
        wits.outbox.send(_AWAY)
        yield from wits.pause(_MUSES)
        yield from wits.speaker.murmur("think")
        yield from until(lambda: False)

    def _forget_if_stale(self) -> None:
        if not self.engaged and self._wits.percept.time > self._fresh_until:
            self._last = None

    def _acknowledge(self, phrase: str | None) -> Steps:
        self._wits.turn_to(EGO)
        self._last = None
        if phrase:
            yield from self._wits.say(phrase)

    def _reply(self, answer: Answer) -> Steps:
        wits = self._wits
        yield from wits.speaker.finish_murmur()
        wits.turn_to(EGO)
        if not answer.text:
            phrase = answer.kind if answer.kind in ("unheard", "deaf") else "decline"
            yield from wits.say(phrase, gesture="SHRUG")
            self._last = self._last if answer.kind == "unheard" else None
            return
        self._last = answer
        walk = Sent(ended=True)
        if wits.apart > LAGGING and not self._telling():  # he has gone on ahead
            walk = wits.walk(EGO, proximity=FOLLOWING_AT)
        if answer.kind == "related":
            yield from wits.say("related")
        yield from wits.speaker.recite(answer.text)
        if not walk.ended:
            wits.turn_to(EGO)
        feature = self._site.features.get(answer.feature or "")
        if feature and feature is not wits.feature and not wits.interest.in_earshot(feature):
            self.offer = feature.id
            yield from wits.speaker.say("offer", feature.id)
