"""The silences that a line asks for, each exactly as long as it asks, in place of the voice's own."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from vrguide.utterance import Line, Span, Utterance, in_order

MOST_SILENCE = 600.0  # seconds, for all the pauses of a line
_RING = 0.04  # seconds of the voice's own sound that fade into a pause, and out of it


def asked_pauses(line: Line) -> dict[int, float]:
    """Seconds by the number of words before them, in order."""
    count = len(line.text.split())
    pauses: dict[int, float] = defaultdict(float)
    for words_before, seconds in sorted(line.pauses):
        if seconds > 0:
            pauses[min(max(words_before, 0), count)] += min(seconds, 2 * MOST_SILENCE)
    return dict(pauses)


def with_pauses(utterance: Utterance) -> Utterance:
    pauses = asked_pauses(utterance.line)
    if sum(pauses.values()) > MOST_SILENCE:
        problem = f"Its pauses come to over {MOST_SILENCE:.0f} s, so they are left out. Use a wait instead."
        return replace(utterance, problem=problem)
    # Pauses with only silent words between them share one gap.
    sounding = [index for index, word in enumerate(utterance.words) if word.end > word.start]
    gaps: dict[int, dict[int, float]] = defaultdict(dict)
    for words_before, seconds in pauses.items():
        gaps[int(np.searchsorted(sounding, words_before))][words_before] = seconds
    if not gaps:
        return utterance

    rate, words = utterance.rate, utterance.words
    parts = []
    resumed = 0  # the first sample that is not yet among the parts
    word_shifts, phoneme_shifts = np.zeros(len(words)), np.zeros(len(utterance.phonemes))
    middles = [(phoneme.start + phoneme.end) / 2 for phoneme in utterance.phonemes]
    samples = utterance.samples.copy()
    for place, shares in gaps.items():
        following = sounding[place] if place < len(sounding) else len(words)
        falls = round(words[sounding[place - 1]].end * rate) if place else 0
        rises = round(words[following].start * rate) if following < len(words) else len(samples)
        length = round(sum(shares.values()) * rate)
        sides = 2 if 0 < place < len(sounding) else 1
        ring = min(round(_RING * rate), min(length, rises - falls) // sides)
        out, into = ring * (place > 0), ring * (place < len(sounding))
        samples[falls : falls + out] = samples[falls : falls + out] * np.linspace(1.0, 0.0, out)
        samples[rises - into : rises] = samples[rises - into : rises] * np.linspace(0.0, 1.0, into)
        parts += [samples[resumed : falls + out], np.zeros(length - out - into, np.int16)]
        resumed = rises - into
        for words_before, seconds in shares.items():
            word_shifts[words_before:following] += seconds
        word_shifts[following:] += (length - rises + falls) / rate
        phoneme_shifts[np.searchsorted(middles, falls / rate) :] += (length - rises + falls) / rate
    samples = np.concatenate([*parts, samples[resumed:]])
    return replace(
        utterance,
        words=in_order(map(_shifted, words, word_shifts.tolist()), len(samples) / rate),
        phonemes=in_order(map(_shifted, utterance.phonemes, phoneme_shifts.tolist()), len(samples) / rate),
        samples=samples,
    )


def _shifted(span: Span, seconds: float) -> Span:
    return Span(span.text, span.start + seconds, span.end + seconds)
