"""Whether a recording says its text. Warping always finds a path, so the path has to be judged."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vrguide.space import Bools, Floats
from vrguide.speech.aligning.hearing import runs
from vrguide.speech.aligning.spectra import STEP
from vrguide.speech.aligning.words import Alignment
from vrguide.utterance import Span

# Shares of the best possible fit. In tuning, right texts had 0.74 or more and wrong ones 0.64 at the median.
_DOUBTFUL = 0.73
_HOPELESS = 0.66
_LEAST_IN_A_STRETCH = 0.62
_STRETCH = 200  # frames
_LOUD = 0.5  # of the level of the words: vowels pass it, breaths do not
_MOST_UNSCRIPTED = 0.3  # seconds of loud sound in one gap
_MOST_LEAD_IN = (0.8, 3.0)  # the same before the first word ("Take two"), for a short text and a long one
_SHORTEST_OMISSION = 0.1  # seconds of the model
_LAST_FRAMES = 5
_LEAST_OF_A_WORD = 0.65  # of its length at the reader's pace
_MOST_FAULTS = 3
_QUOTED_WORDS = 6
MISMATCH = "does not match its text. Correct the text or its language, or record it again."
_DOUBT = "does not match its text, or is very noisy. Correct the text, or record it nearer the microphone."
_CUT_REMEDY = "Copy the whole file again, or record it again."


@dataclass(frozen=True, slots=True, eq=False)
class Verdict:
    fault: str  # cause and remedy, or nothing
    unscripted: Bools  # the frames of what is said besides the text, after its first word


def judge(alignment: Alignment, model: Sequence[Span], loudness: Floats, voiced: Bools) -> Verdict:
    """`model` has the words as the engine says them. If the fault is MISMATCH, the times mean nothing."""
    words, said = alignment.words, alignment.owners >= 0
    unscripted = np.zeros(len(voiced), bool)
    fit, best = alignment.merits[said].sum(axis=0)
    if fit <= _HOPELESS * best:
        return Verdict(MISMATCH, unscripted)
    if fit < _DOUBTFUL * best:
        return Verdict(_DOUBT, unscripted)
    loudness = loudness[: len(said)]
    loud = voiced[: len(said)] & (loudness > _LOUD * np.sqrt(np.mean(loudness[said] ** 2)))
    omissions = _omissions(words, model)
    faults = [(words[first].start, f"leaves out {_quoted(words[first:last])}") for first, last in omissions]
    faults += _poor_stretches(alignment)
    for first, last in runs(~said):
        allowed = _MOST_UNSCRIPTED if first else np.clip(loud[said].sum() * STEP, *_MOST_LEAD_IN)
        if loud[first:last].sum() * STEP > allowed:
            start, end = (first + np.flatnonzero(loud[first:last])[[0, -1]]) * STEP
            faults.append((start, f"has {end - start:.1f} s of sound that is not in the text"))
            unscripted[first:last] = voiced[first:last] & (first > 0)

    abrupt = ends_abruptly(loudness, voiced) or _ends_inside_a_word(alignment, model)
    if omissions and omissions[-1][1] == len(words) and len(faults) == 1:
        missing = _quoted(words[omissions[-1][0] :])
        remedy = _CUT_REMEDY if abrupt else "Record the rest, or take it out of the text."
        return Verdict(f"is cut off at {_clock(len(said) * STEP)}, before {missing}. {remedy}", unscripted)
    if not faults:
        return Verdict(cut_off(loudness) if abrupt else "", unscripted)
    listed = "; ".join(f"at {_clock(time)} it {fault}" for time, fault in sorted(faults)[:_MOST_FAULTS])
    more = f"; and {len(faults) - _MOST_FAULTS} more" if len(faults) > _MOST_FAULTS else ""
    remedy = "Listen there, and correct the text or the recording."
    return Verdict(f"does not match its text: {listed}{more}. {remedy}", unscripted)


def ends_abruptly(loudness: Floats, voiced: Bools) -> bool:
    level = np.sqrt(np.mean(loudness[voiced[: len(loudness)]] ** 2))
    noise = np.percentile(loudness, 5)
    return bool(np.median(loudness[-_LAST_FRAMES:]) > max(_LOUD * level, 2 * noise))


def _ends_inside_a_word(alignment: Alignment, model: Sequence[Span]) -> bool:
    """A file that is merely trimmed closely ends on a whole word, and a last word is drawn out."""
    last = alignment.owners[-1]
    heard, own = (np.array([word.end - word.start for word in words]) for words in (alignment.words, model))
    return bool(last >= 0 and heard[last] / own[last] < _LEAST_OF_A_WORD * heard.sum() / own[heard > 0].sum())


def cut_off(loudness: Floats) -> str:
    return f"is cut off at {_clock(len(loudness) * STEP)}, in the middle of a sound. {_CUT_REMEDY}"


def _omissions(words: Sequence[Span], model: Sequence[Span]) -> list[tuple[int, int]]:
    lengths = np.array([word.end - word.start for word in model])
    unheard = runs(np.array([word.end == word.start for word in words]))
    return [(first, last) for first, last in unheard if lengths[first:last].sum() > _SHORTEST_OMISSION]


def _poor_stretches(alignment: Alignment) -> list[tuple[float, str]]:
    frames = np.flatnonzero(alignment.owners >= 0)
    if len(frames) < _STRETCH:
        return []
    fits, bests = (np.convolve(each, np.ones(_STRETCH), "valid") for each in alignment.merits[frames].T)
    faults = []
    for first, last in runs(np.convolve(fits < _LEAST_IN_A_STRETCH * bests, np.ones(_STRETCH)) > 0):
        words = alignment.words[alignment.owners[frames[first]] : alignment.owners[frames[last - 1]] + 1]
        faults.append((words[0].start, f"does not seem to say {_quoted(words)}"))
    return faults


def _quoted(words: Sequence[Span]) -> str:
    more = " ..." if len(words) > _QUOTED_WORDS else ""
    return f'"{" ".join(word.text[:40] for word in words[:_QUOTED_WORDS])}{more}"'


def _clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"
