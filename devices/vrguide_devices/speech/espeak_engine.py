"""eSpeak NG: a robotic voice for a hundred languages that needs no download. Not thread-safe."""

import _ctypes
import ctypes
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import espeakng_loader
import numpy as np

from vrguide.speech.languages import base_language
from vrguide.speech.phonemes import STRESS_MARKS, owners
from vrguide.speech.script import Sentence, script, speed
from vrguide.speech.takes import Symbol, Take, join_takes
from vrguide.utterance import Line, Utterance
from vrguide_devices.speech.mnemonics import espeak_text

_WORDS_PER_MINUTE = 140  # nominal; short words make it about 160
_SHORTEST_PHONEME = 0.02  # seconds
_REMEDY = "Give a code such as en, nb or de."
_VOICE_NAMES = {"nn": "nb", "zh": "cmn"}

# From speak_lib.h.
_SYNCHRONOUS = 2
_IPA_EVENTS_AND_NO_EXIT = 0x8003
_RATE_PARAMETER = 1
_BY_CHARACTER = 1
_UTF8_WITH_PHONEMES = 0x101
_PHONEME_EVENT = 7


class _Event(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int),
        ("identifier", ctypes.c_uint),
        ("text_position", ctypes.c_int),
        ("length", ctypes.c_int),
        ("milliseconds", ctypes.c_int),
        ("sample", ctypes.c_int),
        ("user_data", ctypes.c_void_p),
        ("name", ctypes.c_char * 8),
    )


_Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.POINTER(_Event))


def speak(line: Line, announce: Callable[[str], None]) -> Utterance:
    base = base_language(line.language)
    names = [line.language.lower().replace("_", "-"), _VOICE_NAMES.get(base, base)]
    # eSpeak opens a name as a file, so only what looks like a language is passed on.
    plausible = (name for name in names if re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{1,8}){0,3}", name))
    problem = ""
    with _fresh_library() as (library, rate):
        if all(library.espeak_SetVoiceByName(name.encode()) for name in plausible):
            problem = f'No voice knows the language "{line.language}", so it is read as English. {_REMEDY}'
            announce(problem)
            library.espeak_SetVoiceByName(b"en")
        library.espeak_SetParameter(_RATE_PARAMETER, round(_WORDS_PER_MINUTE * speed(line)), 0)
        takes = [_take(library, sentence, rate, base) for sentence in script(line)]
    utterance = join_takes(line, takes, rate)
    return replace(utterance, problem=utterance.problem or problem)


@contextmanager
def _fresh_library() -> Iterator[tuple[ctypes.CDLL, int]]:
    """The library and its sample rate. Only unloading resets its oscillators, so that a line repeats."""
    library = ctypes.CDLL(espeakng_loader.get_library_path())
    data = espeakng_loader.get_data_path().encode()
    rate = library.espeak_Initialize(_SYNCHRONOUS, 0, data, _IPA_EVENTS_AND_NO_EXIT)
    library.espeak_ng_SetRandSeed(ctypes.c_long(1))
    try:
        yield library, rate
    finally:
        library.espeak_Terminate()
        if sys.platform == "win32":
            _ctypes.FreeLibrary(library._handle)
        else:
            _ctypes.dlclose(library._handle)


def _take(library: ctypes.CDLL, sentence: Sentence, rate: int, language: str) -> Take:
    """Words are found from the phonemes, since eSpeak's word events skip "the" and repeat inside numbers."""
    texts = [espeak_text(piece, language) for piece in sentence]
    alone = ["".join(name for name, _ in _synthesise(library, text)[1]) for text in texts]
    whole = " ".join(text + piece.pause for text, piece in zip(texts, sentence, strict=True))
    sound, events = _synthesise(library, whole)
    samples = np.frombuffer(sound, np.int16) / 32768
    timed = _letters(events, len(samples) / rate)
    symbols = [
        Symbol(*each, None if index is None else sentence[index].word)
        for each, index in zip(timed, owners([letter for letter, _, _ in timed], alone), strict=True)
    ]
    return Take(samples, symbols, sentence[-1].pause)


def _letters(events: list[tuple[str, float]], duration: float) -> list[tuple[str, float, float]]:
    """Each IPA character with its start and end. Those of one phoneme share its time."""
    edges = [start for _, start in events] + [duration]
    for place in range(1, len(events)):
        # An l or r that colours the vowel before it is reported when both are over.
        if events[place][0] and edges[place + 1] - edges[place] < _SHORTEST_PHONEME:
            edges[place] -= (edges[place] - edges[place - 1]) / 3
    letters = []
    for (name, _), start, end in zip(events, edges, edges[1:], strict=False):
        text = name.lstrip(STRESS_MARKS)
        times = np.linspace(start, end, len(text) + 1).tolist()
        letters += list(zip(text, times, times[1:], strict=False))
    return letters


def _synthesise(library: ctypes.CDLL, text: str) -> tuple[bytes, list[tuple[str, float]]]:
    """16-bit samples, and each phoneme with its start. A pause has an empty name."""
    chunks: list[bytes] = []
    phonemes: list[tuple[str, float]] = []

    def receive(samples: int | None, count: int, events: Any) -> int:
        if samples:
            chunks.append(ctypes.string_at(samples, 2 * count))
        for event in events:
            if not event.type:
                break
            if event.type == _PHONEME_EVENT:
                name = event.name.decode(errors="ignore")
                phonemes.append(("" if name.startswith("(") else name, event.milliseconds / 1000))
        return 0

    callback = _Callback(receive)
    library.espeak_SetSynthCallback(callback)
    data = text.encode() + b"\0"
    size = ctypes.c_size_t(len(data))
    library.espeak_Synth(data, size, 0, _BY_CHARACTER, 0, _UTF8_WITH_PHONEMES, None, None)
    return b"".join(chunks), phonemes
