"""What passes between the speech service and its worker."""

import json
from dataclasses import astuple

from vrguide.utterance import Line, Recording, Saying, Span

NOTICE, SPEECH, JOB = range(3)


def encode_job(line: Line, voice: str) -> bytes:
    return json.dumps([astuple(line), voice]).encode()


def decode_job(job: bytes) -> tuple[Line, str]:
    fields, voice = json.loads(job)
    text, language, own_voice, pronunciations, pauses, rate, recording, sayings, baked = fields
    if recording:
        path, words, phonemes, *excerpt = recording
        words, phonemes = (tuple(Span(*span) for span in kind) for kind in (words, phonemes))
        recording = Recording(path, words, phonemes, *excerpt)
    pronunciations, pauses = (tuple(map(tuple, pairs)) for pairs in (pronunciations, pauses))
    sayings = tuple(Saying(*saying) for saying in sayings)
    return Line(text, language, own_voice, pronunciations, pauses, rate, recording, sayings, baked), voice
