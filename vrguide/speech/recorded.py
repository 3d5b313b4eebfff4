"""A recording as an utterance: levelled, with times from its side file or else estimated from its sound."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np

from vrguide.space import Bools, Floats
from vrguide.speech.takes import levelled, loudness_of, quantised
from vrguide.utterance import Line, Recording, Span, Utterance, in_order, paced

_WINDOW = 0.01  # seconds
_BELOW_THE_VOICE = 0.05  # of the loud parts' level: -26 dB
_ABOVE_THE_NOISE = 2.0  # times the quiet parts' level
_SHORTEST_PAUSE = 0.15  # shorter gaps are the closures of stops
_SHORTEST_VOICING = 0.05  # shorter noises on their own are clicks
_OVERRUN = 0.3  # seconds by which a side file may outlast its sound, as the mouth closes
_EDGE_FADE = 0.005
_MOUTH_WINDOW = 0.04
_VOWEL_BAND = (500.0, 2500.0)  # Hz; its energy follows the jaw better than plain loudness does
_OPENINGS = ((0.5, "ɑ"), (0.2, "ə"), (0.0, "n"))  # each from that share of the loud vowels' level


def recorded(line: Line, recording: Recording, samples: Floats, rate: int, model: Utterance) -> Utterance:
    """`samples` are mono, at any level, and `model` is the same text as an engine speaks it."""
    duration = len(samples) / rate
    loudness = loudness_of(samples, rate, _WINDOW)
    voiced = _voiced(loudness)
    word_fault, phoneme_fault = _fault(recording.words, duration), _fault(recording.phonemes, duration)
    if recording.words and len(recording.words) != len(model.words):
        word_fault = f"times {len(recording.words)} words where the text has {len(model.words)}"
    elif any(after.start < before.start for before, after in pairwise(recording.words)):
        word_fault = "has words out of order"

    if recording.words and not word_fault:
        words = [Span(own.text, w.start, w.end) for own, w in zip(model.words, recording.words, strict=True)]
        words = list(in_order(words, duration))
    else:
        words = _spread(model.words, voiced)
    if recording.phonemes and not phoneme_fault:
        phonemes = sorted(recording.phonemes, key=lambda phoneme: phoneme.start)
    else:
        phonemes = _fitted(model, words) or _mouthed(samples, rate, voiced)

    sound = levelled(samples, loudness[voiced]) if loudness[voiced].any() else np.zeros(len(samples))
    from_edge = np.minimum(np.arange(len(sound)), np.arange(len(sound))[::-1])
    sound *= np.minimum(from_edge / (_EDGE_FADE * rate), 1.0)
    fault = word_fault or phoneme_fault
    return Utterance(
        line,
        in_order(words, duration),
        tuple(phoneme for phoneme in in_order(phonemes, duration) if phoneme.end > phoneme.start),
        quantised(sound),
        rate,
        fault and f"{recording.path}: its side file {fault}, so times are estimated. Correct it, in seconds.",
    )


def _fault(spans: Sequence[Span], duration: float) -> str:
    for span in spans:
        if not -_OVERRUN <= span.start <= span.end <= duration + _OVERRUN:
            return f'puts "{span.text}" at {span.start:g} to {span.end:g} in a sound of {duration:.2f} s'
    return ""


def _voiced(loudness: Floats) -> Bools:
    """Whether each window is part of a phrase. All are, in a sound that has no phrases to tell."""
    quiet, loud = np.percentile(loudness, [5, 99])
    voiced: Bools = loudness > max(_BELOW_THE_VOICE * loud, min(_ABOVE_THE_NOISE * quiet, loud / 4))
    for first, last in _runs(~voiced):
        if first > 0 and last < len(voiced) and (last - first) * _WINDOW < _SHORTEST_PAUSE:
            voiced[first:last] = True
    for first, last in _runs(voiced):
        voiced[first:last] = (last - first) * _WINDOW >= _SHORTEST_VOICING
    return voiced if voiced.any() else ~voiced


def _runs(flags: Bools) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _spread(words: Sequence[Span], voiced: Bools) -> list[Span]:
    """Each word gets the share of the voiced time that it has in the model. Pauses fall between words."""
    windows = np.flatnonzero(voiced)
    edges = np.cumsum([0.0, *(word.end - word.start for word in words)])
    if not edges[-1]:
        return [Span(word.text, 0.0, 0.0) for word in words]
    edges *= len(windows) / edges[-1]
    # A speaker pauses where the model does, if that is anywhere near.
    silences = np.array([0.0, *(after.start - before.end for before, after in pairwise(words)), 0.0])
    lure = np.where(silences > _SHORTEST_PAUSE / 2, 0.2, 1.0)
    pins = [(0.0, 0.0)]
    for pause in (np.flatnonzero(np.diff(windows) > 1) + 1).tolist():
        expected = np.interp(edges, *np.transpose([*pins, (edges[-1], len(windows))]))
        edge = float(edges[np.argmin((np.abs(expected - pause) + 1) * lure)])
        if pins[-1][0] < edge < edges[-1]:
            pins.append((edge, pause))
    counts = np.interp(edges, *np.transpose([*pins, (edges[-1], len(windows))])).round().astype(int)
    starts = windows[np.minimum(counts[:-1], len(windows) - 1)] * _WINDOW
    ends = (windows[np.maximum(counts[1:] - 1, 0)] + 1) * _WINDOW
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


def _mouthed(samples: Floats, rate: int, voiced: Bools) -> list[Span]:
    """Sounds that open the mouth about as far as the recording's do."""
    size = round(_MOUTH_WINDOW * rate)
    windows = np.pad(samples, (0, -len(samples) % size)).reshape(-1, size)
    pitches = np.fft.rfftfreq(size, 1 / rate)
    band = (pitches >= _VOWEL_BAND[0]) & (pitches <= _VOWEL_BAND[1])
    levels = np.linalg.norm(np.fft.rfft(windows * np.hanning(size))[:, band], axis=1)
    loud = np.percentile(levels, 98)
    middles = (np.arange(len(levels)) + 0.5) * _MOUTH_WINDOW / _WINDOW
    heard = levels * voiced[np.minimum(middles.astype(int), len(voiced) - 1)]
    sounds = (next((text for least, text in _OPENINGS if level > least * loud), "") for level in heard)
    spans, start = [], 0.0
    for text, run in groupby(sounds):
        end = start + len(list(run)) * size / rate
        spans += [Span(text, start, end)] if text else []
        start = end
    return spans
