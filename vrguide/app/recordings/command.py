"""`vrguide recordings`: which lines lack a recording, and a sitting to record them."""

from collections.abc import Sequence
from typing import Any

from vrguide.app.console import announce
from vrguide.app.loading import find_site, language_of, refuse_bundle
from vrguide.app.recordings import booth
from vrguide.app.recordings.parts import Part
from vrguide.app.recordings.review import survey
from vrguide.app.recordings.shelf import shelf_of
from vrguide.app.scripts import read_scripts
from vrguide.errors import InputError, suggest
from vrguide_devices.speech.service import SpeechService


def recordings(
    name: str | None, language: str | None, only: Sequence[str], *, record: bool = False, again: bool = False
) -> dict[str, Any]:
    """The command's JSON, as things stand at its end."""
    site, _ = find_site(name)
    if record:
        refuse_bundle(site, name)
    shelf = shelf_of(site, read_scripts(site))
    languages = [language_of(site, language)] if language else site.languages
    parts = _chosen([part for part in shelf.parts if part.language in languages], only)
    with SpeechService(announce) as speech:
        result = survey(site, shelf, parts, speech)
        lacking = {(row["id"], row["language"]) for row in result["missing"]}
        due = [part for part in parts if again or (part.name, part.language) in lacking]
        if not (record and due):
            return result
        announce(f"Takes kept: {booth.record(site, shelf, due, speech)}.")
        return survey(site, shelf_of(site, read_scripts(site)), parts, speech)


def _chosen(parts: list[Part], only: Sequence[str]) -> list[Part]:
    names = dict.fromkeys(name for part in parts for name in (part.kind, part.actor, part.name))
    wanted = {name.casefold() for name in only}
    for name in sorted(wanted - set(names)):
        raise InputError("--only", f'no line is called "{name}"', suggest(name, names))
    return [part for part in parts if not wanted or wanted & {part.kind, part.actor, part.name}]
