"""Joins two versions of a file that grew from one: setting by setting, cell by cell or line by line."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from vrguide.authoring.draft import settings, sheets
from vrguide.authoring.draft.sections import Keys
from vrguide.authoring.draft.spelling import rewritten
from vrguide.errors import InputError
from vrguide.files import decode
from vrguide.site.spreadsheet import SUFFIXES, read_sheet

_MOST_LINES = 5_000  # beyond it a comparison by lines would hold up the window


@dataclass(frozen=True, slots=True)
class Merged:
    """None stands for no file. The two versions differ only in the places that both sides changed."""

    mine: bytes | None
    theirs: bytes | None
    clashes: tuple[str, ...] = ()


def merge(path: Path, base: bytes | None, mine: bytes | None, theirs: bytes | None) -> Merged:
    """Layout and comments are theirs."""
    if mine in (base, theirs):
        return Merged(theirs, theirs)
    if theirs == base:
        return Merged(mine, mine)
    whole = Merged(mine, theirs, (path.name,))
    if base is None or mine is None or theirs is None:
        return whole
    suffix = path.suffix.casefold()
    by_parts = _settings if suffix == ".toml" else _cells if suffix in SUFFIXES else _lines
    try:
        return by_parts(path, base, mine, theirs) or whole
    except (InputError, settings.SettingError):
        return whole


def _settings(path: Path, base: bytes, mine: bytes, theirs: bytes) -> Merged:
    found = list(_differences((), *map(settings.parsed, (base, mine, theirs))))
    return Merged(
        settings.changed(theirs, [(keys, value) for keys, value, _ in found]),
        settings.changed(theirs, [(keys, value) for keys, value, clash in found if not clash]),
        tuple(f"{path.name}, {'.'.join(map(str, keys))}" for keys, _, clash in found if clash),
    )


def _differences(keys: Keys, base: Any, mine: Any, theirs: Any) -> Iterator[tuple[Keys, Any, bool]]:
    """What I changed, and whether they changed it too."""
    if mine in (base, theirs):
        return
    old, own, other = (_parts(each) for each in (base, mine, theirs))
    if own is not None and other is not None and (old is not None or base is None):
        old = old or {}
        for key in {**own, **old}:
            yield from _differences((*keys, key), old.get(key), own.get(key), other.get(key))
    elif mine is None and old and other is not None and len(keys) == 1 and theirs != base:
        for key, value in old.items():  # I removed the last of a kind, and they added one
            yield from _differences((*keys, key), value, None, other.get(key))
    else:
        yield keys, mine, theirs != base


def _parts(value: Any) -> dict[str, Any] | None:
    """A table's settings, or a list's tables by id. Any other value is merged whole."""
    if isinstance(value, dict):
        return value
    if isinstance(value, list) and value:
        by_id = {
            settings.look_up(item, ("id",)): item
            for item in value
            if isinstance(item, dict) and isinstance(settings.look_up(item, ("id",)), str)
        }
        return by_id if len(by_id) == len(value) else None
    return None


def _cells(path: Path, base: bytes, mine: bytes, theirs: bytes) -> Merged:
    old, own, other = (sheets.cells_of(path, each) for each in (base, mine, theirs))
    known = read_sheet(path, base, "id").headings
    all_mine: dict[str, dict[str, str] | None] = {}
    agreed: dict[str, dict[str, str] | None] = {}
    clashes = []
    for name in {**own, **old}:
        was, now, there = (_filled(each.get(name)) for each in (old, own, other))
        if now is None or there is None:
            if now not in (was, there):
                all_mine[name] = now
                if there == was:
                    agreed[name] = now
                else:
                    clashes.append(f"{path.name}, row {name}")
            continue
        for heading, text in own[name].items():
            before, beside = (was or {}).get(heading, ""), there.get(heading, "")
            if text not in (before, beside) or (heading not in known and not beside):
                all_mine[name] = {**(all_mine.get(name) or {}), heading: text}
                if beside == before:
                    agreed[name] = {**(agreed.get(name) or {}), heading: text}
                else:
                    clashes.append(f"{path.name}, row {name}, column {heading}")
    return Merged(
        sheets.changed(path, theirs, all_mine), sheets.changed(path, theirs, agreed), tuple(clashes)
    )


def _filled(cells: dict[str, str] | None) -> dict[str, str] | None:
    return cells and {heading: text for heading, text in cells.items() if text}


def _lines(path: Path, base: bytes, mine: bytes, theirs: bytes) -> Merged | None:
    old, own, other = (decode(each).splitlines(keepends=True) for each in (base, mine, theirs))
    if max(map(len, (old, own, other))) > _MOST_LINES:
        return None
    hunks = {
        (start, end, tuple(side[first:last]))
        for side in (own, other)
        for kind, start, end, first, last in SequenceMatcher(None, old, side, autojunk=False).get_opcodes()
        if kind != "equal"
    }
    lines: list[str] = []
    reached, began = 0, -1
    for start, end, new in sorted(hunks):
        if start < reached or start == began:
            return None
        lines += [*old[reached:start], *new]
        reached, began = end, start
    joined = rewritten("".join([*lines, *old[reached:]]), theirs)
    return Merged(joined, joined)
