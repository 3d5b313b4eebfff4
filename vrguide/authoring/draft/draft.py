"""A site opened for editing: its settings, its spreadsheet and its scripts."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

from vrguide.authoring.draft import settings, sheets
from vrguide.authoring.draft.sections import Keys
from vrguide.authoring.draft.spelling import rewritten
from vrguide.authoring.draft.working_copy import WorkingCopy
from vrguide.errors import InputError
from vrguide.files import decode, find_file, is_file, site_file
from vrguide.site.problems import Problem
from vrguide.site.questions import USUAL_FILES
from vrguide.site.reader import examine_site
from vrguide.site.site import Site
from vrguide.site.spreadsheet import Row, Sheet, heading_of, id_in, read_sheet


class Draft(WorkingCopy):
    """An edit that cannot be made raises an InputError and changes nothing."""

    def __init__(self, path: Path) -> None:
        """`path` is the folder or its site.toml."""
        file = path if path.suffix.casefold() == ".toml" else find_file(path, "site.toml")
        super().__init__(file.parent)
        self._name = file.name
        self.read(self._name)
        self._site, self._problems = examine_site(file)
        self._examined = self.revision
        self._watch()

    @property
    def site(self) -> Site:
        """Faults and all. While site.toml cannot be read, the last one that could."""
        self._examine()
        return self._site

    @property
    def problems(self) -> list[Problem]:
        self._examine()
        return self._problems

    def get(self, keys: Keys, default: Any = None) -> Any:
        with suppress(settings.SettingError):
            if (value := settings.look_up(settings.parsed(self.read(self._name) or b""), keys)) is not None:
                return deepcopy(value)
        return default

    def set(self, keys: Keys, value: Any) -> None:
        """None removes the setting."""
        changes = [(keys, settings.plain(value, keys))]
        self._edit("Remove" if value is None else "Change", keys, lambda old: settings.changed(old, changes))

    def rename(self, keys: Keys, name: str) -> None:
        self._edit("Rename", keys, lambda old: settings.renamed(old, keys, name))

    def remove(self, keys: Keys) -> None:
        self.set(keys, None)

    def append(self, keys: Keys, value: Any) -> int:
        """Gives its index."""
        items = self.get(keys, [])
        with self.step(f"Add to {keys[-1]}"):
            if not isinstance(items, list):
                self.set(keys, items := [items])
            self.set((*keys, len(items)), value)
        return len(items)

    @property
    def sheet_name(self) -> str:
        return self.in_folder(str(self.get(("texts",), "texts.csv")))

    @property
    def questions_name(self) -> str:
        """Whether or not there is such a file."""
        usual = (name for name in USUAL_FILES if is_file(find_file(self.folder, name)))
        return str(self.get(("questions", "file"), "")).strip() or next(usual, USUAL_FILES[0])

    def rows(self) -> list[Row]:
        """Empty if the spreadsheet cannot be read; `problems` says why."""
        return list(sheet.rows) if (sheet := self._sheet()) else []

    def headings(self) -> list[str]:
        return list(filter(None, sheet.headings)) if (sheet := self._sheet()) else []

    def row(self, name: str) -> Row | None:
        return next((row for row in self.rows() if id_in(row.cells.get("id", "")) == id_in(name)), None)

    def cell(self, name: str, heading: str) -> str:
        """As it is written, with its line breaks."""
        return row.written.get(heading_of(heading), "") if (row := self.row(name)) else ""

    def set_cell(self, name: str, heading: str, text: str) -> None:
        self.set_cells(name, {heading: text})

    def set_cells(self, name: str, cells: Mapping[str, str] | None) -> None:
        """Adds the row and the columns if need be."""
        file = self.sheet_name
        if not id_in(name):
            raise InputError(self.folder / file, "a row needs an id", "Give it one.")
        data = self.read(file) or sheets.new_sheet([["id"]])
        with self.step(f"{'Remove' if cells is None else 'Change'} the text of {name}"):
            self.write(file, sheets.changed(self.folder / file, data, {name: cells}))

    def remove_row(self, name: str) -> None:
        self.set_cells(name, None)

    def remove_rows(self, file: str, key: str, name: str) -> None:
        """In any spreadsheet, those that have this id in the column headed `key`."""
        if data := self.read(file := self.in_folder(file)):
            self.write(file, sheets.without(self.folder / file, data, key, name))

    def change_cells(self, file: str, key: str, change: Callable[[str, str], str]) -> None:
        """In any spreadsheet with a column headed `key`. `change` is given each heading and text."""
        if data := self.read(name := self.in_folder(file)):
            self.write(name, sheets.mapped(self.folder / name, data, key, change))

    def text(self, file: str | Path) -> str:
        """Empty if there is no such file. A name is taken from the site's folder."""
        return decode(self.read(self.in_folder(file)) or b"")

    def set_text(self, file: str | Path, text: str) -> None:
        name = self.in_folder(file)
        self.write(name, rewritten(text, self.read(name) or b""))

    def in_folder(self, file: str | Path) -> str:
        """The one name by which a file is known here, however it was written."""
        name = os.path.relpath(file, self.folder) if isinstance(file, Path) else file
        return site_file(self.folder, name.strip()).relative_to(self.folder).as_posix()

    def _edit(self, verb: str, keys: Keys, change: Callable[[bytes], bytes]) -> None:
        place = ".".join(map(str, keys))
        try:
            with self.step(f"{verb} {place}"):
                self.write(self._name, change(self.read(self._name) or b""))
        except settings.SettingError as error:
            remedy = "Correct the file in a text editor."
            raise InputError(f"{self.folder / self._name}, {place}", str(error), remedy) from None

    def _sheet(self) -> Sheet | None:
        with suppress(InputError):
            return read_sheet(self.folder / self.sheet_name, self.read(self.sheet_name) or b"", "id")
        return None

    def _examine(self) -> None:
        if self._examined != self.revision:
            self._examined = self.revision
            try:
                with self.unsaved():
                    self._site, self._problems = examine_site(self.folder / self._name)
            except InputError as error:
                self._problems = [Problem.of(error)]
            self._watch()

    def _watch(self) -> None:
        self._sheet()
        scripts = (feature.script for feature in self._site.features.values() if feature.script)
        files: list[str | Path] = [*scripts, *self.folder.glob("*.toml"), self.questions_name]
        for file in files:
            with suppress(InputError):
                self.read(self.in_folder(file))
