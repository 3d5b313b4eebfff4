"""`vrguide say`: one line through the guide's voice, with the times of its words and mouth shapes."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from vrguide.body.faces import standard_faces
from vrguide.errors import DeviceError, InputError
from vrguide.utterance import Line, Span
from vrguide_devices.audio.outputs import play_aloud
from vrguide_devices.speech.service import SpeechService
from vrguide_devices.video import WaveFile

LONGEST_TEXT = 10_000  # characters: over ten minutes of speech


def say(
    text: str, language: str, out: Path | None, announce: Callable[[str], None], *, aloud: bool = False
) -> dict[str, Any]:
    """The command's JSON. `out` gets a mono WAV file, and `aloud` plays the line if there is a sound card."""
    if len(text) > LONGEST_TEXT:
        raise InputError("TEXT", f"has {len(text)} characters", f"Say at most {LONGEST_TEXT} at a time.")
    if out and out.suffix.lower() != ".wav":
        raise InputError(out, "speech is written only as WAV", "End the name in .wav.")
    with SpeechService(announce) as service:
        service.request([Line(text, language)])
        (utterance,) = service.collect(wait=True)
    if out:
        with WaveFile(out, utterance.rate, channels=1) as file:
            file.add_sound(utterance.samples[:, None] / 32768)
    if aloud:
        try:
            play_aloud(utterance)
        except DeviceError as error:
            announce(str(error))
    return {
        "duration": round(utterance.duration, 4),
        "words": [{"text": word.text, "start": word.start, "end": word.end} for word in utterance.words],
        "visemes": [viseme for phoneme in utterance.phonemes for viseme in _visemes(phoneme)],
    }


def _visemes(phoneme: Span) -> list[dict[str, Any]]:
    return [
        {"viseme": viseme.name, "phoneme": phoneme.text, "start": phoneme.start, "end": phoneme.end}
        for viseme in standard_faces().visemes_of(phoneme.text)[:1]
    ]
