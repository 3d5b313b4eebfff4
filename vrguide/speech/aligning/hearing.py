"""What a recording tells with no text: where it is voiced, and how far the mouth is open."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from vrguide.space import Bools, Floats
from vrguide.speech.aligning.spectra import STEP
from vrguide.speech.takes import loudness_of
from vrguide.utterance import Span

_BLOCK = 20  # seconds worked on at a time, which bounds memory
_BELOW_THE_VOICE = 0.05  # of the loud parts' level: -26 dB
_ABOVE_THE_NOISE = 2.0  # times the quiet parts' level
_DIGITAL_SILENCE = 1e-3  # of the loud parts' level
_SHORTEST_PAUSE = 0.15  # seconds; shorter gaps are the closures of stops
_SHORTEST_VOICING = 0.05  # shorter noises on their own are clicks
_MOUTH_WINDOW = 0.04
_VOWEL_BAND = (500.0, 2500.0)  # Hz; its energy follows the jaw better than plain loudness does
_OPENINGS = ((0.5, "ɑ"), (0.2, "ə"), (0.0, "n"))  # each from that share of the loud vowels' level


def blocks(samples: Floats, rate: int) -> Iterator[Floats]:
    return (samples[first : first + _BLOCK * rate] for first in range(0, len(samples), _BLOCK * rate))


def levels(samples: Floats, rate: int) -> Floats:
    """RMS of each frame."""
    return np.concatenate([loudness_of(block, rate, STEP) for block in blocks(samples, rate)])


def phrases(loudness: Floats) -> Bools:
    """Whether each frame is part of a phrase."""
    if not loudness.any():
        return np.zeros(len(loudness), bool)
    loud = np.percentile(loudness[loudness > 0], 99)
    quiet = np.percentile(loudness[loudness > _DIGITAL_SILENCE * loud], 5)
    voiced: Bools = loudness > max(_BELOW_THE_VOICE * loud, min(_ABOVE_THE_NOISE * quiet, loud / 4))
    for first, last in runs(~voiced):
        if first > 0 and last < len(voiced) and (last - first) * STEP < _SHORTEST_PAUSE:
            voiced[first:last] = True
    for first, last in runs(voiced):
        voiced[first:last] = (last - first) * STEP >= _SHORTEST_VOICING
    return voiced


def runs(flags: Bools) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def mouthed(samples: Floats, rate: int, voiced: Bools) -> list[Span]:
    """Sounds that open the mouth about as far as the recording's do, in the frames that are `voiced`."""
    if not voiced.any():
        return []
    size = round(_MOUTH_WINDOW * rate)
    heard = np.concatenate([_vowel_levels(block, rate, size) for block in blocks(samples, rate)])
    middles = (np.arange(len(heard)) + 0.5) * _MOUTH_WINDOW / STEP
    speaking = voiced[np.minimum(middles.astype(int), len(voiced) - 1)]
    loud = np.percentile(heard[speaking] if speaking.any() else heard, 98)
    sounds = (
        next((text for least, text in _OPENINGS if each > least * loud), "") for each in heard * speaking
    )
    spans, start = [], 0.0
    for text, run in groupby(sounds):
        end = start + len(list(run)) * size / rate
        spans += [Span(text, start, end)] if text else []
        start = end
    return spans


def _vowel_levels(samples: Floats, rate: int, size: int) -> Floats:
    windows = np.pad(samples, (0, -len(samples) % size)).reshape(-1, size)
    pitches = np.fft.rfftfreq(size, 1 / rate)
    band = (pitches >= _VOWEL_BAND[0]) & (pitches <= _VOWEL_BAND[1])
    result: Floats = np.linalg.norm(np.fft.rfft(windows * np.hanning(size))[:, band], axis=1)
    return result
