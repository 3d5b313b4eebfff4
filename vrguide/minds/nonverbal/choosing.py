"""Which proposals are performed: the lowest priority number has each part of the body first."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vrguide.bml.actions import Gesture
from vrguide.body.repertoire import USUAL_SECONDS, standard_repertoire
from vrguide.minds.nonverbal.proposals import AUTHORED, INTENDED, NAMED, Proposal

CHANNELS = {
    "gesture": "arms",
    "pointing": "arms",
    "head": "head",
    "face": "face",
    "gaze": "eyes",
    "aversion": "eyes",
}
EARLY = 0.25  # seconds: a stroke before this would hold the speech back for long
_MOST_CHOSEN = 300  # well within what a block may hold
_TAKES = {
    "pointing": (1.0, 1.6),
    "head": (0.5, 0.9),
    "face": (0.4, 1.0),
    "gaze": (0.5, 1.0),
    "aversion": (0.4, 1.0),
}
_BETWEEN_GESTURES = 0.35  # seconds
URGENT = 2  # the priority up to which a gesture is made even in a rest, and never delays its words
_TELLING = 3  # and that up to which it may open a sentence
_EYES_NEED = 4  # words: an authored look that comes sooner after another is left to the finger


def choose(
    proposals: Sequence[Proposal], onsets: Sequence[float], random: np.random.Generator
) -> list[Proposal]:
    """In the order of their words. A tie is settled at random, as in NVBG."""
    chosen: list[Proposal] = []
    taken: dict[str, list[tuple[float, float]]] = {channel: [] for channel in CHANNELS.values()}
    ranks = [(one.priority, one.first if one.priority <= NAMED else random.random()) for one in proposals]
    for _, one in sorted(zip(ranks, proposals, strict=True), key=lambda pair: pair[0]):
        start, end = _takes(one, onsets)
        busy = taken[CHANNELS[one.kind]]
        if one.priority == AUTHORED:
            fits = one.kind != "gaze" or not any(
                other.kind == "gaze" and one.first - other.first < _EYES_NEED for other in chosen
            )
        elif (one.priority, one.kind) == (INTENDED, "face"):
            fits = True  # one emotion fades as the next comes
        else:
            hasty = one.kind == "gesture" and onsets[one.first] < EARLY and one.priority > _TELLING
            fits = not hasty and len(chosen) < _MOST_CHOSEN and all(end <= a or b <= start for a, b in busy)
        if fits:
            busy.append((start, end))
            chosen.append(one)
    return sorted(chosen, key=lambda one: one.first)


def varied(chosen: Sequence[Proposal], history: list[str], random: np.random.Generator) -> list[Proposal]:
    """Settles each gesture, never on one for the third time running. `history` has his last two."""
    kept = []
    for one in chosen:
        if one.kind == "gesture":
            fresh = [gesture for gesture in one.gestures if [gesture.lexeme] != history[-1:]]
            allowed = fresh or [
                g for g in one.gestures if [g.lexeme] * 2 != history or one.priority == AUTHORED
            ]
            if not allowed:
                continue
            gesture = allowed[random.integers(len(allowed))]
            history[:] = [*history[-1:], gesture.lexeme]
            kept.append(replace(one, name=gesture.lexeme, gestures=(gesture,)))
        else:
            kept.append(one)
    return kept


def _takes(one: Proposal, onsets: Sequence[float]) -> tuple[float, float]:
    if one.kind == "gesture":
        phases = [_seconds(gesture) for gesture in one.gestures]
        before = max(sum(each[:2]) for each in phases)
        after = max(sum(each[2:4]) for each in phases) + _BETWEEN_GESTURES
    else:
        before, after = _TAKES[one.kind]
    at = max(onsets[one.first], before) if onsets[one.first] < EARLY else onsets[one.first]
    return at - before, max(at + after, onsets[one.last + 1] if one.held or one.kind == "face" else 0)


def _seconds(gesture: Gesture) -> tuple[float, ...]:
    entry = standard_repertoire().gestures.get(gesture.lexeme)
    return entry.seconds if entry else USUAL_SECONDS
