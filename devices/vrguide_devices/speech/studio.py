"""Inside the worker: finds an engine for each line, falls back to eSpeak, and fills the cache."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from vrguide import cache
from vrguide.errors import DeviceError, InputError
from vrguide.speech.excerpts import excerpt
from vrguide.speech.shifting import shifted
from vrguide.speech.stored import CACHE_KIND, decode, encode, speech_key
from vrguide.utterance import Line, Recording, Utterance
from vrguide_devices.speech import espeak_engine, voices

_LOADED_VOICES = 4  # each takes about 150 MB


class Studio:
    def __init__(self, announce: Callable[[str], None]) -> None:
        self._announce = announce
        self._piper = lru_cache(_LOADED_VOICES)(self._load_piper)
        self._whole = lru_cache(1)(self._aligned)  # its sentences are asked for one after another
        self._lacking: set[str] = set()

    def speak(self, line: Line, voice: str) -> bytes:
        """The encoded utterance. A fallback is cached as eSpeak's, so the proper voice is tried next time."""
        if line.recording is None:
            return self._synthesised(line, voice)
        if line.recording.whole:
            return self._excerpt(line, line.recording, voice)
        try:
            return self._cached(line, voice, partial(self._played, line.recording))
        except InputError as error:
            spoken = decode(line, self._synthesised(replace(line, recording=None), voice))
            return encode(replace(spoken, problem=f"{error} Until then the line is synthesised."))

    def _excerpt(self, line: Line, recording: Recording, voice: str) -> bytes:
        """A recording that does not say its text cannot be cut into sentences, so they are synthesised."""
        bare = Recording(recording.path)
        whole = replace(line, text=recording.whole, pauses=(), rate=1.0, recording=bare, sayings=())
        try:
            heard = self._whole(whole, bare, voices.source_identity(whole, voice))
            if recording.trusted or not heard.problem:
                return self._cached(line, voice, partial(excerpt, heard, first=recording.first_word))
            trouble = heard.problem
        except InputError as error:
            trouble = str(error)
        self._announce(f"{trouble} Until then it is synthesised.")
        return self._synthesised(replace(line, recording=None), voice)

    def _aligned(self, line: Line, recording: Recording, _identity: str) -> Utterance:
        return decode(line, self._cached(line, "", partial(self._played, recording)))

    def _played(self, recording: Recording, line: Line) -> Utterance:
        from vrguide.speech.recorded import recorded  # numba and FFmpeg are slow to load
        from vrguide_devices.speech import decoding

        samples = decoding.decoded(Path(recording.path))
        model = espeak_engine.speak(replace(line, rate=1.0), self._announce)
        return recorded(line, recording, samples, decoding.RATE, model)

    def _synthesised(self, line: Line, voice: str) -> bytes:
        if not voice:
            self._announce(
                f'No Piper voice is known for the language "{line.language}", so eSpeak speaks it.'
            )
        elif voice != voices.ESPEAK and voice not in self._lacking:
            try:
                return self._cached(line, voice, partial(shifted, self._piper(voice)))
            except DeviceError as error:
                self._lacking.add(voice)
                self._announce(f"{error} Until then eSpeak speaks instead.")
        espeak = partial(espeak_engine.speak, announce=self._announce)
        return self._cached(line, voices.ESPEAK, partial(shifted, espeak))

    def _cached(self, line: Line, voice: str, speak: Callable[[Line], Utterance]) -> bytes:
        key = speech_key(line, voices.source_identity(line, voice))
        data = cache.recall(CACHE_KIND, key)
        if data is None:
            data = encode(speak(line))
            try:
                cache.store(CACHE_KIND, key, data)
            except InputError as error:
                self._announce(str(error))
        return data

    def _load_piper(self, voice: str) -> Callable[[Line], Utterance]:
        files = voices.local_files(voice)
        if files is None:
            voices.check_offered(voice)
            self._announce(voices.download_notice(voice))
            files = voices.download(voice)
        try:
            from vrguide_devices.speech.piper_engine import PiperEngine
        except ImportError as error:
            raise DeviceError("Piper", f"cannot be loaded ({error})", "Reinstall piper-tts.") from error
        return PiperEngine(*files).speak
