"""What passes between a visit and the microphone and question service. No sound ever enters the visit."""

from enum import Enum, auto

from vrguide.questions import Answer, Question
from vrguide.records import record


class Turn(Enum):
    NONE = auto()
    LISTENING = auto()  # the microphone is on; at other times only for `Talk.overhears`
    THINKING = auto()


@record
class Hearing:
    """Into a frame."""

    ready: bool = False  # a spoken question could be understood
    loudness: float = 0.0  # 0 to 1, over 60 dB
    answer: Answer | None = None  # once: to the last snapshot's `pending`


@record
class Talk:
    """Out of a frame."""

    turn: Turn = Turn.NONE
    pending: Question | None = None  # the same object until it is answered. With no text, it is what she said
    loudness: float = 0.0
    heard: str = ""  # her question, for as long as it is to be shown
    offer: str | None = None  # the feature to which he has offered to take her
    halted: bool = False  # she has told him to stop
    language: str = ""  # in which the next question will come, if any can
    overhears: bool = False  # the site wants the microphone's level between questions too
