"""An engine's raw sentences, trimmed, levelled and joined into an utterance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vrguide.space import Bools, Floats
from vrguide.speech.limiter import limited
from vrguide.speech.manner import with_manner
from vrguide.speech.pauses import with_pauses
from vrguide.speech.phonemes import STRESS_MARKS, is_modifier, is_sound
from vrguide.speech.script import script, speed
from vrguide.utterance import Line, Span, Utterance

SPEECH_LEVEL = 0.1  # RMS while sounding: -20 dB of full scale
_SENTENCE_PAUSE = 0.45  # seconds, besides the margins
_CLAUSE_PAUSE = 0.15  # where a long sentence was cut
_MARGIN = 0.04  # kept before and after a sentence's sounds, and faded
_WINDOW = 0.005
_AUDIBLE = 0.02  # of a sentence's RMS: -34 dB
_SHORTEST_SILENCE = 0.1  # shorter gaps are the closures of stops, so they belong to the next sound
_LONGEST_CLOSURE = 0.05  # how long a sound may lead its noise after a silence
_LONGEST_OVERHANG = 0.2  # how far a sound may outlast its label; beyond that it is breath or noise
_UNVOICED_RATE = 8000
_UNVOICED_LETTER = 0.07  # seconds: about 150 words a minute


@dataclass(frozen=True, slots=True)
class Symbol:
    """One IPA character as an engine timed it, in seconds from the start of its take."""

    text: str
    start: float
    end: float
    word: int | None  # an index into `line.text.split()`; None for spaces and punctuation


@dataclass(frozen=True, slots=True, eq=False)
class Take:
    """One sentence, as an engine spoke it."""

    samples: Floats  # mono, at any level
    symbols: Sequence[Symbol]
    pause: str  # the punctuation that ends it


@dataclass(slots=True)
class _Sound:
    text: str
    start: float
    end: float
    word: int


def join_takes(line: Line, takes: Sequence[Take], rate: int) -> Utterance:
    parts: list[Floats] = []
    sounds: list[_Sound] = []
    pause = 0.0
    for take in takes:
        own = _sounds(take.symbols)
        if not own or not take.samples.any():
            continue
        loudness = loudness_of(take.samples, rate, _WINDOW)
        audible = loudness > _AUDIBLE * np.sqrt(np.mean(loudness**2))
        _fit_to_noise(own, audible, round(_WINDOW * rate) / rate)
        parts.append(np.zeros(round(pause * rate)))
        shift = sum(map(len, parts)) / rate + _MARGIN - own[0].start
        parts.append(levelled(_trimmed(take.samples, own[0].start, own[-1].end, rate), loudness[audible]))
        sounds += [_Sound(each.text, each.start + shift, each.end + shift, each.word) for each in own]
        pause = (_SENTENCE_PAUSE if take.pause in (".", "!", "?") else _CLAUSE_PAUSE) / speed(line)
    samples = np.concatenate(parts) if parts else np.zeros(0)
    phonemes = tuple(Span(each.text, round(each.start, 4), round(each.end, 4)) for each in sounds)
    return with_pauses(with_manner(Utterance(line, _words(line, sounds), phonemes, quantised(samples), rate)))


def unvoiced(line: Line) -> Utterance:
    """Silence, with the words at a speaking pace, so that captions and gestures go on with no engine."""
    sounds = []
    time = 0.0
    for sentence in script(line):
        for piece in sentence:
            length = _UNVOICED_LETTER * (len(piece.text) + 1) / speed(line)
            sounds.append(_Sound(piece.text, time, time + length, piece.word))
            time += length
        time += _SENTENCE_PAUSE
    samples = np.zeros(round(time * _UNVOICED_RATE), np.int16)
    return with_pauses(Utterance(line, _words(line, sounds), (), samples, _UNVOICED_RATE))


def _sounds(symbols: Sequence[Symbol]) -> list[_Sound]:
    """Stress marks give their time to the next sound, length marks and diacritics to the one before."""
    sounds: list[_Sound] = []
    stressed_from = None
    for symbol in symbols:
        if symbol.word is None:
            stressed_from = None
        elif symbol.text in STRESS_MARKS:
            stressed_from = symbol.start
        elif is_sound(symbol.text):
            start = symbol.start if stressed_from is None else stressed_from
            sounds.append(_Sound(symbol.text, start, symbol.end, symbol.word))
            stressed_from = None
        elif sounds and is_modifier(symbol.text):
            sounds[-1].text += symbol.text
            sounds[-1].end = symbol.end
    return sounds


def loudness_of(samples: Floats, rate: int, window: float) -> Floats:
    """RMS in windows of that many seconds."""
    size = round(window * rate)
    windows = np.pad(samples.astype(float), (0, -len(samples) % size)).reshape(-1, size)
    result: Floats = windows.std(axis=1)
    return result


def _fit_to_noise(sounds: list[_Sound], audible: Bools, window: float) -> None:
    """Moves the edges of gaps to where the noise really stops and starts, and closes gaps that hold none.

    Piper gives time to spaces and commas while the voice sounds on, and to sounds while it is silent.
    """
    heard = np.flatnonzero(audible) * window
    for before, after in zip([None, *sounds], [*sounds, None], strict=True):
        if before and after and after.start - before.end < window:
            after.start = before.end
            continue
        first = (before.start + before.end) / 2 if before else -1.0
        last = after.end - window if after else len(audible) * window + 1.0
        times = np.concatenate([[first], heard[(heard > first) & (heard < last)] + window / 2, [last]])
        widest = int(np.argmax(np.diff(times)))
        falls, rises = float(times[widest]), float(times[widest + 1])
        if before and after and rises - falls < _SHORTEST_SILENCE:
            before.end = after.start = (before.end + after.start) / 2
            continue
        if before:
            before.end = min(falls, before.end + _LONGEST_OVERHANG)
        if after:
            labelled = max(after.start, rises - _LONGEST_CLOSURE)
            after.start = max(min(rises, labelled), after.start - _LONGEST_OVERHANG, 0.0)


def _trimmed(samples: Floats, start: float, end: float, rate: int) -> Floats:
    margin = round(_MARGIN * rate)
    first, last = round(start * rate), round(end * rate) + 2 * margin
    kept = np.pad(samples.astype(float), (margin, max(last - len(samples), 0)))[first:last]
    fade = np.linspace(0.0, 1.0, margin)
    kept[:margin] *= fade
    kept[-margin:] *= fade[::-1]
    return kept


def quantised(samples: Floats) -> NDArray[np.int16]:
    return np.round(samples * 32767).astype(np.int16)


def levelled(samples: Floats, loudness: Floats) -> Floats:
    """At SPEECH_LEVEL, with the peaks limited. `loudness` is of the windows in which the voice sounds."""
    return limited(samples * (SPEECH_LEVEL / np.sqrt(np.mean(loudness**2))))


def _words(line: Line, sounds: list[_Sound]) -> tuple[Span, ...]:
    starts = {sound.word: sound.start for sound in reversed(sounds)}
    ends = {sound.word: sound.end for sound in sounds}
    words = []
    end = 0.0
    for index, text in enumerate(line.text.split()):
        start, end = starts.get(index, end), ends.get(index, end)
        words.append(Span(text, round(start, 4), round(end, 4)))
    return tuple(words)
