"""The problems of the unsaved site, and where in the editor each is mended."""

import os
import re
import threading
from contextlib import AbstractContextManager
from dataclasses import dataclass

from vrguide.app.check import examine
from vrguide.authoring.draft.draft import Draft
from vrguide.errors import UserError
from vrguide.site.problems import Problem
from vrguide.site.texts import row_id

_ROW = re.compile(r" row (\d+)(?:, column (?:title|text)_(\w+))?")
_SHEET = re.compile(r"[^,]*\.(csv|tsv|xlsx)\b", re.IGNORECASE)
_LINE = re.compile(r" line (\d+)")
_NAME = re.compile(r"[\w-]+")
_QUOTED = re.compile(r'"([^"]+)"')
_NUMBERED = re.compile(r"features\W+(\d+)")


@dataclass(frozen=True, slots=True)
class Whereabouts:
    tab: str | None = None  # Texts, Script or Tours
    names: tuple[
        str, ...
    ] = ()  # a row, a feature or a tour; with no tab, things in the view, likeliest first
    language: str = ""
    line: int = 0


class Findings:
    """Those of reading are there at once. The whole of `vrguide check` runs beside the editor when asked."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._checked: tuple[int, list[Problem]] = -1, []  # of that revision
        self._read_then: list[Problem] = []
        self._thread: threading.Thread | None = None

    @property
    def checking(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    @property
    def current(self) -> bool:
        return self._checked[0] == self._draft.revision

    @property
    def problems(self) -> list[Problem]:
        """Errors first. Until the next check, what only the last one found is still listed."""
        deeper = (problem for problem in self._checked[1] if self.current or problem not in self._read_then)
        found = dict.fromkeys([*(() if self.current else self._draft.problems), *deeper])
        return sorted(found, key=lambda problem: problem.severity != "error")

    def check(self) -> None:
        if not (self.checking or self.current):
            draft = self._draft
            state = draft.revision, list(draft.problems), draft.unsaved()
            self._thread = threading.Thread(target=self._examine, args=state, name="check", daemon=True)
            self._thread.start()

    def wait(self, seconds: float | None = None) -> None:
        if self._thread:
            self._thread.join(seconds)

    def _examine(self, revision: int, read: list[Problem], unsaved: AbstractContextManager[None]) -> None:
        folder = str(self._draft.folder)
        try:
            with unsaved:
                found = examine(folder)[1]
        except UserError as error:
            found = [*read, Problem(error.place, error.cause, error.remedy)]
        except Exception as error:  # the top of this thread: silence would read as "no problems"
            found = [
                *read,
                Problem(folder, f"the check broke off ({error!r})", "Save, and run vrguide check."),
            ]
        self._read_then, self._checked = read, (revision, found)


def short_place(problem: Problem, draft: Draft) -> str:
    return problem.where.replace(f"{draft.site.file.parent}{os.sep}", "")


def whereabouts(problem: Problem, draft: Draft) -> Whereabouts:
    site, where = draft.site, short_place(problem, draft)
    quoted = [name.casefold() for name in _QUOTED.findall(problem.cause)]
    if _SHEET.match(where) and not where.startswith(draft.questions_name):
        row = _ROW.search(where)
        named = [row_id(each) for each in draft.rows() if row and each.number == int(row[1])]
        return Whereabouts("Texts", (*named, *quoted), ((row and row[2]) or "").replace("_", "-"))
    for feature in site.features.values():
        if feature.script and problem.where.startswith(str(feature.script)):
            line = _LINE.search(where)
            return Whereabouts("Script", (feature.id,), line=int(line[1]) if line else 0)
    keys = _NAME.findall(where.partition(", ")[2])
    if keys[:1] == ["tours"]:
        return Whereabouts("Tours", tuple(keys[1:2]))
    if numbered := _NUMBERED.search(where):
        keys.append(str(draft.get(("features", int(numbered[1]) - 1, "id"), "")))
    return Whereabouts(None, (*keys, *quoted))
