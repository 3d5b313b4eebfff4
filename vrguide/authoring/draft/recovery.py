"""Unsaved work, kept in the site's folder until the editor is closed on purpose."""

import base64
import json
import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from vrguide.authoring.draft.history import Files
from vrguide.errors import InputError
from vrguide.files import read_bytes
from vrguide.site.saving import is_plain_name, write_through

_FORMAT = {"format": "vrguide-unsaved", "version": 1}
_PREFIX = ".vrguide-unsaved-"
_MOST_BYTES = 200_000_000


@dataclass(frozen=True, slots=True)
class Recovery:
    file: Path
    when: datetime
    saved: Files  # what the work was based on, so that it can be merged with later changes
    unsaved: Files

    @property
    def names(self) -> list[str]:
        return list(self.unsaved)


def new_file(folder: Path) -> Path:
    """Each editor has its own, so that none writes over work that is still to be recovered."""
    return folder / f"{_PREFIX}{secrets.token_hex(4)}.json"


def keep(file: Path, saved: Files, unsaved: Files) -> None:
    files = {name: [_packed(saved[name]), _packed(data)] for name, data in unsaved.items()}
    partial = file.with_suffix(".part")
    write_through(partial, json.dumps({**_FORMAT, "files": files}).encode())
    partial.replace(file)


def find(folder: Path) -> list[Recovery]:
    """The newest first. One that cannot be read is left where it is."""
    found = []
    for file in folder.glob(f"{_PREFIX}*.json"):
        with suppress(
            InputError, OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError
        ):
            stored = json.loads(read_bytes(file, _MOST_BYTES))
            if _FORMAT.items() <= stored.items() and all(is_plain_name(folder, n) for n in stored["files"]):
                saved, unsaved = (
                    {n: _unpacked(both[i]) for n, both in stored["files"].items()} for i in (0, 1)
                )
                when = datetime.fromtimestamp(file.stat().st_mtime).astimezone()
                found.append(Recovery(file, when, saved, unsaved))
    return sorted(found, key=lambda each: each.when, reverse=True)


def _packed(data: bytes | None) -> str | None:
    return None if data is None else base64.b64encode(data).decode()


def _unpacked(text: str | None) -> bytes | None:
    return None if text is None else base64.b64decode(text, validate=True)
