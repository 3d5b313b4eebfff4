"""Runs every check, weighs each by what the computer is meant for, and words the result."""

import platform
import shutil
import textwrap
from collections.abc import Iterator
from typing import Any

from vrguide import __version__
from vrguide.app.doctor import hearing, ports, sight, understanding
from vrguide.app.doctor.findings import Finding, Request
from vrguide.app.doctor.isolation import Check, examine_all
from vrguide.app.loading import Programme, find_site
from vrguide.speech.stored import from_bundle
from vrguide_devices import opengl
from vrguide_devices.speech.voices import chosen_voice

_REINSTALL = "Delete the folder .venv, and run scripts/start again."
CHECKS = (
    Check("gl", sight.gl, opengl.REMEDY),
    Check("display", sight.display, opengl.REMEDY),
    Check("runtime", sight.runtime, "Restart the headset's software, or install it again."),
    Check("sound", hearing.sound, "Plug the headphones in again, or restart the computer."),
    Check("mic", hearing.microphone, "Plug the microphone in again, or restart the computer."),
    Check("voices", hearing.voices, _REINSTALL),
    Check("answers", understanding.questions, _REINSTALL),
    Check("camera", sight.camera, "Plug the camera in again, and close other programs that use it."),
    Check("ports", ports.serial, "Plug the GPS and the compass in again."),
    Check("network", ports.network, "Allow Python in the firewall."),
    Check("storage", ports.storage, "Set VRGUIDE_CACHE to a folder on this computer's own disk."),
)
_ALWAYS = ("gl", "voices", "storage")
_NEEDS = {
    "desktop": (*_ALWAYS, "display"),
    "vr": (*_ALWAYS, "display", "runtime"),
    "ar": (*_ALWAYS, "display", "camera", "ports"),
}
_IN_WORDS = {"desktop": "in a window", "vr": "in a headset", "ar": "on site"}
_COLUMNS = 18


def voices_of(name: str | None) -> dict[str, tuple[str, ...]]:
    """Those that speak the site's lines, unless they are recorded or in its bundle, by language."""
    site, _ = find_site(name)
    return {
        language: tuple(
            dict.fromkeys(
                chosen_voice(line)
                for tour in site.tours
                for line in Programme(site, language, tour).lines()
                if line.recording is None and from_bundle(line) is None
            )
        )
        for language in site.languages
    }


def _examined(request: Request) -> Iterator[tuple[Check, list[Finding]]]:
    yield from examine_all(CHECKS, request)
    if request.speed:  # alone, or the other checks would slow it
        from vrguide.app.doctor import speed

        yield from examine_all([Check("speed", speed.speed, opengl.REMEDY)], request, speed.PATIENCE)


def diagnose(request: Request) -> dict[str, Any]:
    named = {"camera": request.camera, "ports": request.gps or request.compass, "network": request.listen}
    needed = {*_NEEDS.get(request.mode, _ALWAYS), *(name for name, given in named.items() if given)}
    needed |= {"speed"} if request.speed else set()
    missed = {"sound", "mic", "display"}  # without these there are still captions, menus or a recording
    rows, failed = [], set()
    for check, findings in _examined(request):
        for finding in findings or [Finding("ok", "none is needed")]:
            status: str = finding.state
            if finding.state == "failed":
                failed.add(check.name)
                status = "error" if check.name in needed else "warning" if check.name in missed else "absent"
            rows.append(
                {"name": check.name, "status": status, "found": finding.found, "remedy": finding.remedy}
            )
    return {
        "version": 1,
        "system": f"vrguide {__version__}, Python {platform.python_version()}, {platform.platform()}",
        "checks": rows,
        "ready": {mode: failed.isdisjoint(names) for mode, names in _NEEDS.items()},
        "problems": [
            {"severity": row["status"], "where": row["name"], "message": f"{row['found']}. {row['remedy']}"}
            for row in rows
            if row["status"] in ("error", "warning")
        ],
    }


def as_lines(result: dict[str, Any]) -> Iterator[str]:
    indent = " " * _COLUMNS
    width = max(shutil.get_terminal_size((110, 24)).columns, 2 * _COLUMNS)

    def wrapped(first: str, text: str) -> list[str]:
        return textwrap.wrap(
            text,
            width,
            initial_indent=first,
            subsequent_indent=indent,
            break_long_words=False,
            break_on_hyphens=False,
        )

    yield from (result["system"], "")
    for row in result["checks"]:
        yield from wrapped(f"{row['status']:9}{row['name']}".ljust(_COLUMNS), row["found"])
        yield from wrapped(indent + "-> ", row["remedy"])
    yield ""
    for mode, ready in result["ready"].items():
        yield f"A visit {_IN_WORDS[mode]}: {'ready' if ready else 'not ready'}."
