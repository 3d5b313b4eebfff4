"""The guide between his lines: his three states, his emotion in face and arms, and his way with a silence."""

import math
from collections.abc import Iterator
from enum import Enum, auto

from vrguide.minds.feelings import SPEAKS
from vrguide.minds.outbox import element
from vrguide.minds.steps import Steps
from vrguide.minds.wits import LAGGING, Doing, Wits
from vrguide.questions import Answer
from vrguide.site.site import Site
from vrguide.site.temperament import Emotion
from vrguide.talk import Turn

_FACE_STEP, _FULLEST_FACE = 0.15, 0.75  # a lasting face is milder than a passing one
_POSE_KEPT = 0.25  # down to this intensity, so that his arms do not come and go
_SETTLING = 2.5  # seconds between two shifts, so that one is complete before the next
_MOST_REMARKS = 2  # on one silence. Then he leaves her in peace
_BUSINESS_EVERY = (9.0, 16.0)  # seconds
_BUSINESS_LASTS = 3.5
_PLAIN = Emotion()


class State(Enum):
    OWN_BUSINESS = auto()
    LISTENING = auto()
    SPEAKING = auto()


class Manner:
    def __init__(self, site: Site, wits: Wits) -> None:
        self._site, self._temperament, self._wits = site, site.temperament, wits
        self.state = State.OWN_BUSINESS
        self._face, self._arms = ("", 0.0), ""  # as last sent
        self._settled_at = 0.0
        self._last_word = self._last_wish = math.inf  # until his first percept
        self._remarks = self._invitations = self._chores = 0
        self._pastime: Iterator[None] | None = None

    def attend(self) -> None:
        """Before his conduct has its turn."""
        percept, speaker = self._wits.percept, self._wits.speaker
        listening = percept.turn is Turn.LISTENING
        self.state = State.LISTENING if listening else State.SPEAKING if speaker.busy else State.OWN_BUSINESS
        if any(isinstance(request, Answer) and request.text for request in percept.requests):
            speaker.feelings.happen("asked")
        if listening or percept.requests or math.isinf(self._last_wish):
            self._last_wish, self._last_word, self._remarks = percept.time, percept.time, 0
        if self.state is State.SPEAKING or percept.dialogue or percept.aware.speaker:
            self._last_word = percept.time

    def act(self, *, engaged: bool) -> None:
        """After it. `engaged`: he is in a conversation, or warns her."""
        wits, percept = self._wits, self._wits.percept
        directed = percept.scripted or percept.taken_over
        if engaged or directed or percept.requests or wits.doing is not Doing.FOLLOWING:
            self._pastime, self._last_word = None, percept.time
            self._remarks = 0 if wits.doing is Doing.PRESENTING else self._remarks
        elif self._pastime is None:
            self._pastime = self._pass_the_time()
        else:
            next(self._pastime, None)
        self._show_feelings(directed=directed)

    def invite_a_question(self) -> Steps:
        """Between two stories, if she has long been quiet. Each time he waits twice as long."""
        wits, patience = self._wits, self._temperament.quiet * 2**self._invitations
        if patience and wits.percept.time - self._last_wish > patience:
            self._invitations, self._last_wish = self._invitations + 1, wits.percept.time
            yield from wits.say("quiet")

    def recall(self, other: "Manner") -> None:
        self._face, self._arms, self._invitations = other._face, other._arms, other._invitations

    def _pass_the_time(self) -> Steps:
        wits, patience = self._wits, self._temperament.silence
        chore_at = 0.0
        while patience:
            yield
            now = wits.percept.time
            if now - self._last_word < patience or wits.percept.walking:
                continue
            overdue = now - self._last_word > patience * 2**self._remarks
            if overdue and self._remarks < _MOST_REMARKS and wits.apart < LAGGING:
                self._remarks += 1
                yield from wits.say("silence")
            elif now > chore_at and self._temperament.business:
                chore_at = now + wits.random.uniform(*_BUSINESS_EVERY)
                self._do_a_chore()
                yield from wits.pause(_BUSINESS_LASTS + 1)

    def _do_a_chore(self) -> None:
        """He studies one of the sights nearby."""
        own, gestures = self._wits.percept.own, self._temperament.business
        near = sorted(self._site.features.values(), key=lambda feature: feature.distance(own))[:3]
        self._chores += 1
        self._wits.outbox.send(
            element(
                "gaze", id="study", target=near[self._chores % len(near)].id, start=0, relax=_BUSINESS_LASTS
            ),
            element(
                "gesture",
                id="chore",
                lexeme=gestures[self._chores % len(gestures)],
                start=0.5,
                relax=_BUSINESS_LASTS,
            ),
        )

    def _show_feelings(self, *, directed: bool) -> None:
        """Whoever directs him gets him with a plain face and free arms."""
        percept, speaker = self._wits.percept, self._wits.speaker
        if not directed and percept.time < self._settled_at:
            return
        name, level = speaker.feelings.strongest()
        emotion = _PLAIN if directed else self._temperament.emotions.get(name, _PLAIN)
        amount = round(min(max(round(level / _FACE_STEP), 1) * _FACE_STEP, _FULLEST_FACE), 2)
        face = (emotion.face, amount) if emotion.face else ("", 0.0)
        least = _POSE_KEPT if emotion.arms == self._arms else SPEAKS
        arms = emotion.arms if level >= least and not percept.walking else ""
        shifts = []
        if face != self._face:
            lexeme = element("lexeme", lexeme=face[0], amount=face[1]) if face[0] else ""
            times = {"start": 0, "end": 0} if percept.taken_over else {}  # she has him at once
            shifts.append(element("faceShift", lexeme, id="mood", amount=1, **times))
        if arms != self._arms:
            pose = element("pose", part="ARMS", lexeme=arms or "ARMS_NEUTRAL")
            shifts.append(element("postureShift", pose, id="bearing"))
        self._face, self._arms, speaker.posture = face, arms, arms
        if shifts:
            self._wits.outbox.send(*shifts)
        if shifts or directed:
            self._settled_at = percept.time + _SETTLING
