"""A site while it is being made or changed. What was there stays as it was until `save`."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from vrguide.app.outputs import writing
from vrguide.authoring.draft.sections import Keys
from vrguide.authoring.draft.settings import changed, parsed, plain
from vrguide.files import find_file, overlaid, read_bytes
from vrguide.site.reader import MOST_BYTES, examine_site
from vrguide.site.saving import save_together
from vrguide.site.site import BUILTIN, Site
from vrguide_scenes.bundled import DEFAULT_CHARACTER

_SKELETON = f"""\
format = 1
name = "-"
model = "-"
texts = "-"
texts_lead = true  # the spreadsheet's rows are the features; this file says where they are

# Lengths are metres. +X is east, +Y up and -Z north.
[visitor]
position = [0, 0, 0]
facing = [0, 0, -1]

[characters.guide]
model = "{BUILTIN}{DEFAULT_CHARACTER}"
position = [0, 0, 0]
facing = [0, 0, 1]

[tours.full]
ordered = true  # as the rows are; with false the guide finds a short way round
"""


class Bench:
    """On leaving without a save, every file and folder that it made is removed."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.file = folder, find_file(folder, "site.toml")
        self.is_new = not self.file.exists()
        self._settings = _SKELETON.encode() if self.is_new else read_bytes(self.file, MOST_BYTES)
        self._saved = b"" if self.is_new else self._settings
        self._unsaved: dict[Path, bytes] = {}
        self._made: list[Path] = []

    def __enter__(self) -> Self:
        self._made = [each for each in (self.folder, *self.folder.parents) if not each.exists()][::-1]
        with writing(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        for path in reversed(self._made):
            with suppress(OSError):
                path.rmdir() if path.is_dir() else path.unlink()

    @property
    def settings(self) -> dict[str, Any]:
        return parsed(self._settings)

    def site(self) -> Site:
        with overlaid({self.file: self._settings, **self._unsaved}):
            return examine_site(self.file)[0]

    def change(self, changes: Iterable[tuple[Keys, Any]]) -> None:
        self._settings = changed(self._settings, [(keys, plain(value, keys)) for keys, value in changes])

    def put(self, path: Path, data: bytes) -> None:
        self._unsaved[path] = data

    def free_path(self, name: str) -> Path:
        """For a file that the caller is about to write."""
        stem, suffix = Path(name).stem, Path(name).suffix
        paths = (find_file(self.folder, f"{stem}-{n}{suffix}" if n > 1 else name) for n in count(1))
        self._made.append(next(path for path in paths if not path.exists() and path not in self._unsaved))
        return self._made[-1]

    def save(self) -> None:
        files = self._unsaved | ({self.file: self._settings} if self._settings != self._saved else {})
        if files:
            save_together(self.folder, {path.name: data for path, data in files.items()})
        self._made.clear()
