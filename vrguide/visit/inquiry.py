"""The course of a question: when the microphone is on, and how long an answer is waited for."""

from collections.abc import Iterator

from vrguide.frame import FrameInput
from vrguide.questions import MOST_CHARACTERS, Answer, Kind, Question
from vrguide.talk import Turn
from vrguide.wishes import Ask, Consent, Listen

# Seconds.
TAP = 0.4  # a shorter press asks him to listen until she falls silent
LONGEST_TAKE = 15.0
PATIENCE = 25.0  # for an answer; the first may have to wait for the models
_ECHO = 0.4  # of his own voice, as he breaks off
_SILENCE_BEFORE, _SILENCE_AFTER = 5.0, 1.3
_LEAST_THOUGHT = 1.0  # an answer that comes before he has turned to her seems not to be one
_SHOWN_FOR = 5.0

# On the meter's scale of 60 dB.
_AUDIBLE = 0.3
_FALL = 0.25  # below her loudest: she is silent, however noisy the room


class Inquiry:
    def __init__(self, language: str) -> None:
        self._language = language
        self.turn = Turn.NONE
        self.pending: Question | None = None
        self.asked: list[str] = []  # lately, in writing
        self._heard, self._heard_until = "", 0.0
        self._answer: Answer | None = None
        self._since = self._voiced_at = self._loudest = 0.0
        self._held = self._hands_free = False

    def heard(self, now: float) -> str:
        return self._heard if self.turn is Turn.THINKING or now < self._heard_until else ""

    def stirs(self, frame: FrameInput) -> bool:
        """Unless it does, there is nothing to follow."""
        return self.turn is not Turn.NONE or self._held or frame.intents.talking or bool(frame.intents.wishes)

    def follow(self, frame: FrameInput, now: float, near: str | None) -> Iterator[Answer]:
        """Gives what the guide is to respond to. `near` is the feature that "this" would mean."""
        talking, wishes = frame.intents.talking and frame.present, frame.intents.wishes
        pressed, self._held = talking and not self._held, talking
        if self.pending and frame.hearing.answer:
            self._answer, self.pending = frame.hearing.answer, None
            self._heard = self._heard or self._answer.heard
        if written := [text for wish in wishes if isinstance(wish, Ask) and (text := _tidy(wish.text))]:
            self.asked = [*self.asked[-30:], written[-1]]
            self._pose(written[-1], now, near)
        elif pressed or Listen() in wishes:
            if self.turn is Turn.LISTENING:
                self._pose("", now, near)
            else:
                self._enter(Turn.LISTENING, now)
                self._hands_free, self._loudest = not pressed, 0.0
        elif any(not isinstance(wish, Ask | Consent) for wish in wishes):  # she has other plans
            self._enter(Turn.NONE, now)
        if self.turn is Turn.LISTENING:
            if not frame.present:
                self._enter(Turn.NONE, now)
            elif not frame.hearing.ready:
                yield self._give_up("deaf", now)
            elif self._has_spoken(frame.hearing.loudness, now):
                self._pose("", now, near)
        elif (answer := self._answer) and (answer.command or now >= self._since + _LEAST_THOUGHT):
            self.turn, self._answer, self._heard_until = Turn.NONE, None, now + _SHOWN_FOR
            yield answer
        elif self.pending and now > self._since + PATIENCE:
            yield self._give_up("unheard", now)

    def _has_spoken(self, loudness: float, now: float) -> bool:
        lasted = now - self._since
        self._hands_free |= not self._held and lasted < TAP
        if lasted > _ECHO:
            self._loudest = max(self._loudest, loudness)
            self._voiced_at = now if loudness > self._loudest - _FALL else self._voiced_at
        if lasted > LONGEST_TAKE:
            return True
        if not self._hands_free:
            return not self._held
        if self._loudest < _AUDIBLE:
            return lasted > _SILENCE_BEFORE
        return now - self._voiced_at > _SILENCE_AFTER

    def _pose(self, text: str, now: float, near: str | None) -> None:
        self._enter(Turn.THINKING, now)
        self.pending, self._heard = Question(0, self._language, text, near=near), text

    def _give_up(self, kind: Kind, now: float) -> Answer:
        self._enter(Turn.NONE, now)
        return Answer(0, kind)

    def _enter(self, turn: Turn, now: float) -> None:
        self.turn, self._since = turn, now
        self.pending, self._answer, self._heard = None, None, ""


def _tidy(text: str) -> str:
    return " ".join(text[:MOST_CHARACTERS].split())
