"""The `[recordings]` table, and the voices that a site brings along."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from vrguide.errors import InputError
from vrguide.files import site_file
from vrguide.site.fields import Fields
from vrguide.site.paths import named_file
from vrguide.utterance import Recording

if TYPE_CHECKING:
    from vrguide.site.site import Character


@dataclass(frozen=True, slots=True)
class Recordings:
    folder: str = "recordings"  # inside the site's
    trusted: tuple[str, ...] = ()  # names of files that are played even if they seem not to say their text
    found: Mapping[tuple[str, str, str], Recording] = field(default_factory=dict)  # by actor, language, text
    formerly: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # earlier ids, still on files


def read_recordings(fields: Fields, site_folder: Path) -> Recordings:
    usual = Recordings()
    folder = fields.get("folder", str, "").strip() or usual.folder
    try:
        path = site_file(site_folder, folder)
    except InputError:
        path = site_folder
    if path == site_folder:
        fields.complain("folder", f'"{folder}" is no folder inside the site\'s', "Move it into that.")
        return usual
    if folder != usual.folder and not os.path.isdir(path):  # noqa: PTH112
        fields.complain("folder", f'there is no folder "{folder}"', "Make it, or correct the name.")
    trusted = tuple(name.replace("\\", "/").casefold() for name in fields.texts("trusted", []))
    renamed = fields.table("formerly")
    formerly = {name.casefold(): tuple(renamed.texts(name, [])) for name in renamed.names()}
    return Recordings(folder, trusted, formerly=formerly)


def with_own_voices(character: "Character", fields: Fields, folder: Path) -> "Character":
    """A voice's file is found from the site's folder, and so is one that lies in `voices` under its name."""

    def located(voice: str) -> str:
        name, at, shift = voice.rpartition("@") if "@" in voice[-6:] else (voice, "", "")
        is_file = name.lower().endswith(".onnx")
        file = name if is_file else f"voices/{name}.onnx"
        path = named_file(fields, "voices", folder, file)
        if not (path and named_file(fields, "voices", folder, f"{file}.json")):
            return ""
        found = is_file or (name and os.path.isfile(path))  # noqa: PTH113
        return f"{path.absolute()}{at}{shift}" if found else voice

    return replace(character, voices={code: located(voice) for code, voice in character.voices.items()})
