"""A recording as an utterance: levelled, with times from its side file or else aligned to its text."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from vrguide.space import Bools, Floats
from vrguide.speech.aligning.hearing import blocks, levels, mouthed, phrases
from vrguide.speech.aligning.spectra import STEP
from vrguide.speech.aligning.verdict import MISMATCH, cut_off, ends_abruptly, judge
from vrguide.speech.aligning.words import align
from vrguide.speech.takes import levelled, quantised
from vrguide.utterance import Line, Recording, Span, Utterance, in_order, paced

_OVERRUN = 0.3  # seconds by which a side file may outlast its sound, as the mouth closes
_EDGE_FADE = 0.005
_FAINTEST = 3e-4  # RMS, -70 dB: anything fainter is a dead microphone's hiss
_SILENT = "is silent. Check the microphone, and record it again."


def recorded(line: Line, recording: Recording, samples: Floats, rate: int, model: Utterance) -> Utterance:
    """`samples` are mono, at any level, and `model` is the same text as an engine speaks it."""
    duration = len(samples) / rate
    loudness = levels(samples, rate)
    voiced = phrases(loudness) & (loudness.max() > _FAINTEST)
    word_fault, phoneme_fault = _fault(recording.words, duration), _fault(recording.phonemes, duration)
    if recording.words and len(recording.words) != len(model.words):
        word_fault = f"times {len(recording.words)} words where the text has {len(model.words)}"
    elif any(after.start < before.start for before, after in pairwise(recording.words)):
        word_fault = "has words out of order"

    if recording.words and not word_fault:
        words = [Span(own.text, w.start, w.end) for own, w in zip(model.words, recording.words, strict=True)]
        words = list(in_order(words, duration))
        phonemes, fault = _fitted(model, words) or mouthed(samples, rate, voiced), ""
    else:
        words, phonemes, fault = _aligned(samples, rate, loudness, voiced, model)
    if recording.phonemes and not phoneme_fault:
        phonemes = list(recording.phonemes)
    if side_fault := word_fault or phoneme_fault:
        fault = f"its side file {side_fault}, so times are estimated. Correct it, in seconds."

    phonemes.sort(key=lambda phoneme: phoneme.start)
    return Utterance(
        line,
        in_order(words, duration),
        tuple(phoneme for phoneme in in_order(phonemes, duration) if phoneme.end > phoneme.start),
        _sound(samples, rate, _voice_levels(loudness, voiced, words)),
        rate,
        fault and f"{recording.path}: {fault}",
    )


def _aligned(
    samples: Floats, rate: int, loudness: Floats, voiced: Bools, model: Utterance
) -> tuple[list[Span], list[Span], str]:
    """Words, phonemes and what is wrong. Wherever the text is no guide, the lips follow the sound."""
    if not voiced.any():
        return _spread(model.words, ~voiced), [], _SILENT
    if not model.phonemes:
        fault = cut_off(loudness) if ends_abruptly(loudness, voiced) else ""
        return _spread(model.words, voiced), mouthed(samples, rate, voiced), fault
    alignment = align(samples, rate, voiced, model)
    verdict = judge(alignment, model.words, loudness, voiced)
    if verdict.fault == MISMATCH:
        return _spread(model.words, voiced), mouthed(samples, rate, voiced), MISMATCH
    phonemes = [phoneme for phoneme in alignment.phonemes if phoneme.end > phoneme.start]
    return alignment.words, phonemes + mouthed(samples, rate, verdict.unscripted), verdict.fault


def _voice_levels(loudness: Floats, voiced: Bools, words: Sequence[Span]) -> Floats:
    """Of the frames in words if there are any, so that a slammed door does not set the level."""
    in_words = np.zeros(len(voiced), bool)
    for word in words:
        in_words[round(word.start / STEP) : round(word.end / STEP)] = True
    return loudness[voiced & in_words if loudness[voiced & in_words].any() else voiced]


def _sound(samples: Floats, rate: int, voice_levels: Floats) -> NDArray[np.int16]:
    if not voice_levels.any():
        return np.zeros(len(samples), np.int16)
    offset = samples.mean()  # cheap microphones have one
    sound = np.concatenate(
        [quantised(levelled(each - offset, voice_levels)) for each in blocks(samples, rate)]
    )
    fade = np.linspace(0.0, 1.0, round(_EDGE_FADE * rate))[: len(sound)]
    sound[: len(fade)] = sound[: len(fade)] * fade
    sound[-len(fade) :] = sound[-len(fade) :] * fade[::-1]
    return sound


def _fault(spans: Sequence[Span], duration: float) -> str:
    for span in spans:
        if not -_OVERRUN <= span.start <= span.end <= duration + _OVERRUN:
            return f'puts "{span.text}" at {span.start:g} to {span.end:g} in a sound of {duration:.2f} s'
    return ""


def _spread(words: Sequence[Span], voiced: Bools) -> list[Span]:
    """Each word gets the share of the voiced time that it has in the model, so that captions still move."""
    frames = np.flatnonzero(voiced)
    edges = np.cumsum([0.0, *(word.end - word.start for word in words)])
    if not edges[-1]:
        return [Span(word.text, 0.0, 0.0) for word in words]
    counts = np.round(edges * len(frames) / edges[-1]).astype(int)
    starts = frames[np.minimum(counts[:-1], len(frames) - 1)] * STEP
    ends = (frames[np.maximum(counts[1:] - 1, 0)] + 1) * STEP
    starts = np.where(counts[1:] > counts[:-1], starts, ends)
    return list(map(Span, (word.text for word in words), starts.tolist(), ends.tolist()))


def _fitted(model: Utterance, words: Sequence[Span]) -> list[Span]:
    """The model's phonemes, with those of each word moved into that word's place."""
    firsts = np.searchsorted(
        [(phoneme.start + phoneme.end) / 2 for phoneme in model.phonemes],
        [*(word.start for word in model.words), math.inf],
    )
    return [
        phoneme
        for own, word, (first, last) in zip(model.words, words, pairwise(firsts), strict=True)
        for phoneme in paced(model.phonemes[first:last], [(own.start, word.start), (own.end, word.end)])
    ]
