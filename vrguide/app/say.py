"""`vrguide say`: one line through the guide's voice, with the times of its words and mouth shapes."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from vrguide.body.faces import standard_faces
from vrguide.errors import DeviceError, InputError, suggest
from vrguide.site.reader import read_site
from vrguide.utterance import Line, Recording, Span, Utterance
from vrguide.visit.repertoire import line_for
from vrguide_devices.audio.outputs import play_aloud
from vrguide_devices.speech.service import SpeechService
from vrguide_devices.video import WaveFile
from vrguide_scenes import bundled

LONGEST_TEXT = 30_000  # characters: more than the longest recording can hold


def say(
    text: str,
    language: str,
    out: Path | None,
    announce: Callable[[str], None],
    *,
    aloud: bool = False,
    recording: Path | None = None,
    speaker: Line | None = None,
) -> dict[str, Any]:
    """The command's JSON. `out` gets a mono WAV file, and `aloud` plays the line if there is a sound card.

    With a `recording`, the text is aligned to that, and `problems` says where the two differ.
    """
    if len(text) > LONGEST_TEXT:
        raise InputError("TEXT", f"has {len(text)} characters", f"Say at most {LONGEST_TEXT} at a time.")
    if out and out.suffix.lower() != ".wav":
        raise InputError(out, "speech is written only as WAV", "End the name in .wav.")
    if out and recording and out.resolve() == recording.resolve():
        raise InputError(out, "is the recording itself, which would be lost", "Give --out another name.")
    with SpeechService(announce) as service:
        line = replace(speaker, text=text) if speaker else Line(text, language)
        service.request([replace(line, recording=Recording(str(recording)) if recording else None)])
        (utterance,) = service.collect(wait=True)
    findings = {"problems": _problems(utterance, recording)} if recording else {}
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
        **findings,
    }


def speaker_at(site_name: str | None, character: str, language: str, voice: str | None) -> Line:
    """An empty line with that character's voice, or `voice`, and the site's pronunciations."""
    if site_name:
        from vrguide.app.loading import find_site  # slow to import

        site, _ = find_site(site_name)
    else:
        site, _ = read_site(bundled.site_folders()[bundled.DEFAULT_SITE])
    if character.casefold() not in site.characters:
        raise InputError("--character", f'the site has no "{character}"', suggest(character, site.characters))
    line = line_for(site, language, character.casefold(), "")
    return replace(line, voice=voice) if voice else line


def _problems(utterance: Utterance, recording: Path) -> list[dict[str, str]]:
    if not utterance.problem:
        return []
    from vrguide_devices.speech.decoding import decoded  # FFmpeg is slow to load

    decoded(recording)  # a tour synthesises in place of a file that cannot be read, but here it is an error
    message = utterance.problem.removeprefix(f"{recording}: ")
    return [{"severity": "warning", "where": str(recording), "message": message}]


def _visemes(phoneme: Span) -> list[dict[str, Any]]:
    return [
        {"viseme": viseme.name, "phoneme": phoneme.text, "start": phoneme.start, "end": phoneme.end}
        for viseme in standard_faces().visemes_of(phoneme.text)[:1]
    ]
