"""The checks of the sound card, the microphone and the voices. Nothing is played, kept or downloaded."""

import time
from collections.abc import Iterator
from contextlib import closing

from vrguide.app.doctor.findings import Finding, Request
from vrguide.errors import UserError
from vrguide.utterance import Line
from vrguide_devices.speech import voices as catalogue

_NO_OUTPUT = "No Output"  # OpenAL Soft's name for its null driver
_SETTLING = 0.5  # seconds for a card to start running
_TRIAL = "1 2"  # any language can say it


def sound(_: Request) -> Iterator[Finding]:
    from vrguide_devices.audio.library import quiet
    from vrguide_devices.audio.openal import Device
    from vrguide_devices.audio.outputs import unreported_delay

    with quiet(), closing(Device(loopback=False)) as device:
        if _NO_OUTPUT in device.name:
            yield Finding("warning", "sound goes nowhere", "Unset ALSOFT_DRIVERS, and connect headphones.")
        elif not device.binaural:
            remedy = "Set the output to stereo at 48 kHz in the system's settings."
            yield Finding("warning", f"plays on {device.name}, but not in 3D", remedy)
        else:
            time.sleep(_SETTLING)
            late_ms = 1000 * (device.latency + unreported_delay())
            yield Finding("ok", f"plays on {device.name}, in 3D, {late_ms:.0f} ms late")


def microphone(_: Request) -> Iterator[Finding]:
    from vrguide_devices.audio.microphone import Microphone

    with Microphone() as device:
        device.start()
        time.sleep(_SETTLING)
        if device.stop().any():  # even a quiet room is never exactly silent
            yield Finding("ok", f"listens on {device.name}")
        else:
            remedy = "Unmute it, and let programs use it in the system's settings."
            yield Finding("warning", f"{device.name} gives only silence", remedy)


def voices(request: Request) -> Iterator[Finding]:
    for language, names in request.voices.items():
        if not names:
            yield Finding(
                "ok", f"{language}: no voice is needed, since every line is recorded or in the bundle"
            )
        for name in names:
            try:
                yield _voice(name, language, request.site)
            except UserError as error:
                found = f"{language}: {error.place}: {error.cause.rstrip('.')}, so the robotic eSpeak speaks"
                yield Finding("warning", found, error.remedy)


def _voice(name: str, language: str, site: str | None) -> Finding:
    from vrguide_devices.speech import espeak_engine

    line = Line(_TRIAL, language)
    if espeak_engine.speak(line, lambda _: None).problem:  # Piper too takes its phonemes from eSpeak
        remedy = "Correct the language's code, or give its texts recordings."
        return Finding(
            "warning", f"{language}: no voice knows this language, so it is read as English", remedy
        )
    if name == catalogue.ESPEAK:
        return Finding("ok", f"{language}: eSpeak speaks, as was chosen")
    if not name:
        remedy = "Name a Piper voice for it in site.toml, or give its texts recordings."
        return Finding("warning", f"{language}: only the robotic eSpeak speaks it", remedy)
    if (files := catalogue.local_files(name)) is None:
        folder = f' "{site}"' if site else ""
        remedy = f"With a network, run `vrguide rehearse{folder} --language {language}` once."
        return Finding("warning", f"{language}: {name} is not downloaded, so offline eSpeak speaks", remedy)
    from vrguide_devices.speech.piper_engine import PiperEngine

    PiperEngine(*files)  # it tries itself
    return Finding("ok", f"{language}: {name} speaks, with no network")
