"""Speech to text. The sound stays in memory, and goes when the words are known."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel
from numpy.typing import NDArray

from vrguide.answering.words import base_language
from vrguide.questions import RATE
from vrguide_devices.questions.conversion import converted

_CODES = {"nb": "no"}  # Whisper's own
_MOST_TOKENS = 96  # ends the loops that Whisper falls into on poor sound
_MOST_REPETITIVE = 2.4  # Whisper's own measure of such a loop: how well the text compresses
_MOST_GAIN = 30.0
_MARGIN = RATE // 4  # of silence: the voice detector misses a short word that fills the whole take


class Whisper:
    def __init__(self, source: Path) -> None:
        try:
            self._model = _load(converted(source))
        except Exception:  # whatever CTranslate2 and the tokenizer make of a damaged cache
            self._model = _load(converted(source, afresh=True))

    def knows(self, language: str) -> bool:
        return _code(language) in self._model.supported_languages

    def transcribe(self, samples: NDArray[np.int16], language: str, names: Sequence[str]) -> str:
        """Empty where nobody speaks."""
        sound = np.pad(samples.astype(np.float32) / 32768, _MARGIN)
        sound *= 0.7 / max(float(np.abs(sound).max()), 0.7 / _MOST_GAIN)
        segments, _ = self._model.transcribe(
            sound,
            language=_code(language),
            hotwords=", ".join(names) + ".",
            beam_size=3,
            temperature=0.0,
            max_new_tokens=_MOST_TOKENS,
            without_timestamps=True,
            condition_on_previous_text=False,
            vad_filter=True,  # given names and no speech, Whisper recites the names
        )
        return " ".join(each.text.strip() for each in segments if each.compression_ratio <= _MOST_REPETITIVE)


def _load(folder: Path) -> WhisperModel:
    return WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=1)


def _code(language: str) -> str:
    return _CODES.get(base_language(language), base_language(language))
