"""Utterances as bytes, for the cache and the worker's pipe: a line of JSON, then 16-bit samples."""

import json
import os
from functools import lru_cache
from pathlib import Path

import numpy as np

from vrguide.cache import Baked, content_key
from vrguide.speech.script import script
from vrguide.speech.shifting import name_and_shift
from vrguide.utterance import Line, Span, Utterance

CACHE_KIND = "speech"
_FORMAT = "utterance 1"  # of `encode`. Raising it costs every bundle its speech
_VERSION = "speech 3"  # raise it when the format changes, or the way an engine sounds


@lru_cache(maxsize=4096)  # it takes a millisecond or two, which a frame is spared for a prepared line
def speech_key(line: Line, source: str) -> str:
    """`source` tells the voice or the recording from any other, and from its earlier self.

    The key is built on the script, so that editing a pronunciation remakes only the lines that use it.
    """
    manner = (line.pauses, line.rate, line.recording, name_and_shift(line.voice)[1], line.sayings)
    return content_key(_VERSION, ascii((source, line.language, line.text, script(line), manner)))


def baked_name(line: Line, site_folder: Path) -> str:
    """What a bundle keeps it under: what the site asks for, and nothing of this machine or this vrguide."""

    def portable(file: str) -> str:
        real, folder = Path(os.path.realpath(file)), os.path.realpath(site_folder)
        return real.relative_to(folder).as_posix() if real.is_relative_to(folder) else real.name

    voice = portable(line.voice) if Path(line.voice).is_absolute() else line.voice
    recording = line.recording and (portable(line.recording.path), line.recording.first_word)
    sayings = [(s.word, s.alias, s.ipa, s.kind, s.rate, s.gain) for s in line.sayings]
    return json.dumps([_FORMAT, line.text, line.language, voice, line.pauses, line.rate, recording, sayings])


def from_bundle(line: Line) -> Utterance | None:
    """The baked folder lies in the site's."""
    if not line.baked:
        return None
    folder = Path(line.baked)
    data = Baked(folder).recall(CACHE_KIND, baked_name(line, folder.parent))
    return None if data is None else decode(line, data)


def encode(utterance: Utterance) -> bytes:
    header = {
        "rate": utterance.rate,
        "problem": utterance.problem,
        "words": [(word.start, word.end) for word in utterance.words],
        "phonemes": [(phoneme.text, phoneme.start, phoneme.end) for phoneme in utterance.phonemes],
    }
    return json.dumps(header).encode() + b"\n" + utterance.samples.astype("<i2").tobytes()


def decode(line: Line, data: bytes) -> Utterance:
    first_line, _, samples = data.partition(b"\n")
    header = json.loads(first_line)
    return Utterance(
        line,
        tuple(Span(text, *times) for text, times in zip(line.text.split(), header["words"], strict=True)),
        tuple(Span(*phoneme) for phoneme in header["phonemes"]),
        np.frombuffer(samples, "<i2"),
        header["rate"],
        header["problem"],
    )
