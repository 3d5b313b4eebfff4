"""What the scheduler and a body tell each other."""

import math
from dataclasses import dataclass
from enum import StrEnum

from vrguide.bml.actions import Action
from vrguide.records import record
from vrguide.utterance import Utterance

STANCE = "stance"  # a claim without which the rest of a posture makes no sense


class Failure(StrEnum):
    """The warning types of BML 1.0."""

    PARSING_FAILURE = "PARSING_FAILURE"
    NO_SUCH_TARGET = "NO_SUCH_TARGET"
    IMPOSSIBLE_TO_SCHEDULE = "IMPOSSIBLE_TO_SCHEDULE"
    BEHAVIOR_TYPE_NOT_SUPPORTED = "BEHAVIOR_TYPE_NOT_SUPPORTED"
    CUSTOM_BEHAVIOR_NOT_SUPPORTED = "CUSTOM_BEHAVIOR_NOT_SUPPORTED"
    CUSTOM_ATTRIBUTE_NOT_SUPPORTED = "CUSTOM_ATTRIBUTE_NOT_SUPPORTED"
    CANNOT_CREATE_BEHAVIOR = "CANNOT_CREATE_BEHAVIOR"


@record
class Refusal:
    type: Failure
    message: str  # cause and remedy


@record
class Phase:
    """The seconds from one sync point to the next."""

    least: float  # for a movement, without haste: times that are written may still ask for less
    preferred: float
    most: float = math.inf
    hold: bool = False  # spare time goes to holds before any movement is slowed


@record
class Timing:
    """How a body can perform an action."""

    action: Action  # as it will be performed: choices left to the realizer, such as the hand, are made
    points: tuple[str, ...]
    phases: tuple[Phase, ...]  # one fewer than the points
    # Body parts that it needs for itself. Two behaviours may share one only while the earlier retracts
    # (from its `relax`), and the body then flows from one into the other.
    claims: frozenset[str] = frozenset()
    displaces: frozenset[str] = frozenset()  # parts that a shift does not claim, but takes from what persists
    predicted: bool = False  # the end is a guess that the body revises while it plays, like a walk's
    utterance: Utterance | None = None  # for speech


@dataclass(slots=True, eq=False)
class Cue:
    """A scheduled behaviour. The scheduler may move those of its `times` that are still to come."""

    id: str  # block:behaviour
    action: Action
    times: dict[str, float]  # visit time of each sync point; `relax` and `end` are infinite while it persists
    utterance: Utterance | None = None  # for speech
    predicted: bool = False  # the body says when it ends


def cut_short(cue: Cue, time: float) -> bool:
    """Whether a cue that is gone at `time` was interrupted."""
    return time < cue.times["end"] - 1e-3
