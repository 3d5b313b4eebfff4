"""What passes between the speech service and its worker."""

import json
from dataclasses import astuple

from vrguide.utterance import Line, Recording, Span

NOTICE, SPEECH, JOB = range(3)


def encode_job(line: Line, voice: str) -> bytes:
    return json.dumps([astuple(line), voice]).encode()


def decode_job(job: bytes) -> tuple[Line, str]:
    (text, language, own_voice, pronunciations, pauses, rate, recording), voice = json.loads(job)
    if recording:
        path, *spans = recording
        recording = Recording(path, *(tuple(Span(*span) for span in kind) for kind in spans))
    pronunciations, pauses = (tuple(map(tuple, pairs)) for pairs in (pronunciations, pauses))
    return Line(text, language, own_voice, pronunciations, pauses, rate, recording), voice
