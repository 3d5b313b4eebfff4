"""A second speaker from one voice: "en_US-john-medium@-3" is three semitones deeper, as a bigger man is."""

import re
from collections.abc import Callable
from dataclasses import replace

from vrguide.utterance import Line, Utterance, paced

_SHIFTED_VOICE = re.compile(r"(.*)@([+-]?[0-6](?:\.\d+)?)")


def name_and_shift(voice: str) -> tuple[str, float]:
    match = _SHIFTED_VOICE.fullmatch(voice)
    return (match[1], float(match[2])) if match else (voice, 0.0)


def shifted(speak: Callable[[Line], Utterance], line: Line) -> Utterance:
    """The samples are played at another rate, and spoken so much faster or slower that the tempo stays."""
    factor = 2 ** (name_and_shift(line.voice)[1] / 12)
    pauses = tuple((words_before, seconds * factor) for words_before, seconds in line.pauses)
    plain = speak(replace(line, rate=line.rate / factor, pauses=pauses))
    moved = replace(plain, line=line, rate=round(plain.rate * factor))
    pace = [(0.0, 0.0), (plain.duration, moved.duration)]
    return replace(moved, words=paced(plain.words, pace), phonemes=paced(plain.phonemes, pace))
