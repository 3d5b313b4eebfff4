"""Speech made ahead of the frame, by one worker process at low priority."""

import json
from collections import deque
from collections.abc import Callable, Iterable

from vrguide import cache
from vrguide.speech.stored import CACHE_KIND, decode, from_bundle, speech_key
from vrguide.speech.takes import unvoiced
from vrguide.utterance import Line, Utterance
from vrguide_devices.courier import Courier, Request
from vrguide_devices.speech.messages import JOB, SPEECH, encode_job
from vrguide_devices.speech.voices import ESPEAK, chosen_voice, download_notice, is_at_hand, source_identity

# Seconds of silence after which the worker is taken to hang. It may only be slow, so later attempts get more.
_PATIENCE = (30.0, 120.0, 120.0)
_A_LETTER, _A_RECORDING = 0.1, 300.0  # on top of that; a recording is aligned whole
_DOWNLOAD_PATIENCE = 3600.0


class SpeechService(Courier[Line, Utterance]):
    """Every request is answered: by the line's voice, else by eSpeak, else with timed silence.

    `announce` hears of each download and fallback once, during `collect` and on its caller's thread.
    """

    def __init__(self, announce: Callable[[str], None]) -> None:
        super().__init__("vrguide_devices.speech.worker", announce)
        self._ahead: deque[Line] = deque()

    def prepare(self, lines: Iterable[Line]) -> None:
        """Makes lines ahead into the cache, behind anything requested."""
        missing = [line for line in dict.fromkeys(lines) if not _is_made(line)]
        with self._changed:
            self._ahead.extend(missing)
            self._changed.notify_all()

    def request(self, lines: Iterable[Line]) -> None:
        """Asks for lines that are wanted now. Each gets one utterance from `collect`."""
        if requests := [Request(line, _recall(line)) for line in lines]:
            with self._changed:
                self._requests += requests
                self._changed.notify_all()

    def _carry(self) -> None:
        """Hands the worker one line at a time, so that a request overtakes all that is being prepared."""
        while (line := self._next_line()) is not None:
            utterance = _recall(line) or self._synthesise(line)
            with self._changed:
                for request in self._unanswered():
                    if request.asked == line:
                        request.answer = utterance
                self._changed.notify_all()
        self._worker.dismiss()

    def _next_line(self) -> Line | None:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._ahead or self._unanswered())
            if self._closed:
                return None
            waiting = self._unanswered()
            return waiting[0].asked if waiting else self._ahead.popleft()

    def _synthesise(self, line: Line) -> Utterance:
        voice = chosen_voice(line)
        if line.baked and not is_at_hand(voice):  # a bundle downloads nothing
            self._notices.append(f"The bundle lacks a line and the voice {voice}, so eSpeak speaks it.")
            voice = ESPEAK
        further = _A_RECORDING if line.recording else _A_LETTER * len(line.text)
        for attempt, patience in zip((voice, voice, ESPEAK), _PATIENCE, strict=True):
            try:
                utterance = decode(line, self._ask_worker(line, attempt, patience + further))
            except OSError:
                self._worker.dismiss()
                continue
            if attempt != voice:
                self._notices.append(f"The voice {voice} keeps failing, so eSpeak speaks where it does.")
            return utterance
        self._notices.append("Speech cannot be made, so there are captions only. Reinstall vrguide.")
        return unvoiced(line)

    def _ask_worker(self, line: Line, voice: str, patience: float) -> bytes:
        with self._worker.watched(patience):
            self._worker.send(JOB, encode_job(line, voice))
            kind, body = self._worker.receive()
        while kind != SPEECH:
            self._notices.append(notice := json.loads(body))
            with self._worker.watched(_DOWNLOAD_PATIENCE if notice == download_notice(voice) else patience):
                kind, body = self._worker.receive()
        return body


def _key(line: Line) -> str:
    return speech_key(line, source_identity(line, chosen_voice(line) or ESPEAK))


def _is_made(line: Line) -> bool:
    if from_bundle(line):
        return True
    with cache.opened(CACHE_KIND, _key(line)) as file:
        return file is not None


def _recall(line: Line) -> Utterance | None:
    if baked := from_bundle(line):
        return baked
    data = cache.recall(CACHE_KIND, _key(line))
    return None if data is None else decode(line, data)
