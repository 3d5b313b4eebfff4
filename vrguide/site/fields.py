"""Typed values out of parsed TOML or JSON, with a problem noted for each one that is wrong."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from vrguide.errors import InputError, suggest
from vrguide.site.problems import Problem, refuse_errors
from vrguide.space import FARTHEST, ORIGIN, Point, as_point

Value = TypeVar("Value")

MOST_ENTRIES = 10_000  # in any table or list
MOST_PROBLEMS = 500  # after which reading stops

_ESCAPED_PATH = re.compile(r"[^\b\t\n\f\r]*[\b\t\n\f\r].{0,200}\.\w{3,4}")  # as of "models\tower.glb"
_KINDS = {str: "text in quotes", bool: "true or false", list: "a list in brackets", dict: "a table"}


class Fields:
    """One table. Keys match in any letter case. A wrong value gives a harmless one, so reading can go on."""

    def __init__(self, values: dict[str, Any], file: str, path: str, problems: list[Problem]) -> None:
        self._values, self._file, self._path, self._problems = values, file, path, problems
        self._check_length("", values)
        self._keys = {_folded(key): key for key in values}
        self._listed = False  # its keys are the author's own names
        self._asked: list[str] = []
        self._children: list[Fields] = []

    def place(self, key: str = "") -> str:
        path = ".".join(filter(None, (self._path, key)))
        return f"{self._file}, {path}" if path else self._file

    def complain(self, key: str, cause: str, remedy: str) -> None:
        self._problems.append(Problem(self.place(key), cause, remedy))
        if len(self._problems) > MOST_PROBLEMS:
            cause = f"there are more than {MOST_PROBLEMS} problems, so the rest is not read"
            self._problems.append(Problem(self._file, cause, "Correct these first."))
            refuse_errors(self._problems)

    def names(self) -> list[str]:
        self._listed = True
        return list(self._values)

    def get(self, key: str, kind: type[Value], default: Value | None = None) -> Value:
        """With no default the key is required."""
        value = self._raw(key, required=default is None)
        if default is None and isinstance(value, str) and not value.strip():
            self.complain(key, "it is empty", "Fill it in.")
        if isinstance(value, str) and _ESCAPED_PATH.fullmatch(value):
            self.complain(key, f"the backslash in {_shown(value)} is misread", "Write a path with / instead.")
        if isinstance(value, kind):
            return value
        if value is not None:
            self.complain(key, f"{_shown(value)} does not fit here", f"Write {_KINDS[kind]}.")
        return kind() if default is None else default

    def number(self, key: str, default: float | None, least: float, most: float = FARTHEST) -> float:
        value = self._raw(key, required=default is None)
        default = default or 0.0
        if value is None:
            return default
        number = _as_number(value)
        if number is None or not least <= number <= most:
            self.complain(
                key, f"{_shown(value)} does not fit here", f"Write a number from {least:g} to {most:g}."
            )
            return default
        return number

    def point(self, key: str, default: Point | None = None) -> Point:
        value = self._raw(key, required=default is None)
        return (default or ORIGIN) if value is None else as_point(self._numbers(key, value, "x, y, z"))

    def rows(self, key: str, columns: str) -> list[list[float]]:
        """A list of lists of numbers. A single one may stand without the outer brackets."""
        rows: list[Any] = self.get(key, list, [])
        if rows and not isinstance(rows[0], list):
            rows = [rows]
        return [self._numbers(key, row, columns) for row in rows]

    def numbers(self, key: str, columns: Mapping[str, tuple[float, float]]) -> list[float]:
        """One for each column, between its least and its most. None if they are left out or wrong."""
        value = self._raw(key, required=False)
        numbers = [_as_number(item) for item in value] if isinstance(value, list) else []
        if len(numbers) == len(columns) and all(
            n is not None and low <= n <= high
            for n, (low, high) in zip(numbers, columns.values(), strict=True)
        ):
            return [number or 0.0 for number in numbers]
        if value is not None:
            wanted = ", ".join(f"{name} {low:g} to {high:g}" for name, (low, high) in columns.items())
            self.complain(
                key, f"{_shown(value)} does not fit here", f"Write {len(columns)} numbers: [{wanted}]."
            )
        return []

    def pass_over(self, *keys: str) -> None:
        """They are not read, and yet no strangers."""
        self._asked += keys

    def texts(self, key: str, default: list[str]) -> list[str]:
        values: list[Any] = self.get(key, list, default)
        if not all(isinstance(value, str) for value in values):
            self.complain(key, f"{_shown(values)} does not fit here", "Write a list of names in quotes.")
            return default
        return [value.strip() for value in values]

    def has_text(self, key: str) -> bool:
        return isinstance(self._raw(key, required=False), str)

    def has_table(self, key: str) -> bool:
        return isinstance(self._raw(key, required=False), dict)

    def table(self, key: str) -> "Fields":
        return self._child(self.get(key, dict, {}), key)

    def tables(self, key: str) -> Iterator["Fields"]:
        value = self._raw(key, required=False)
        for number, item in enumerate(
            value if isinstance(value, list) else [] if value is None else [value], 1
        ):
            if isinstance(item, dict):
                yield self._child(item, f"{key}[{number}]")
            else:
                self.complain(key, f"{_shown(item)} does not fit here", "Write a table.")

    def mixed(self, key: str) -> "Iterator[str | Fields]":
        """Names and tables. A single one may stand without brackets."""
        value = self._raw(key, required=False)
        for number, item in enumerate(value if isinstance(value, list) else [value], 1):
            if isinstance(item, dict):
                yield self._child(item, f"{key}[{number}]")
            elif isinstance(item, str):
                yield item
            else:
                self.complain(key, f"{_shown(item)} does not fit here", "Write a name in quotes, or a table.")

    def refuse_strangers(self) -> None:
        """Notes every key that nobody asked for, here and below: it is most likely misspelt."""
        asked = {_folded(key) for key in self._asked}
        for key in self._values:
            if _folded(key) not in asked:
                self.complain(key, "this setting is unknown", suggest(key, self._asked))
            elif (twin := self._keys[_folded(key)]) != key and not self._listed:
                self.complain(key, f'it is also written "{twin}"', "Spell it one way, and set it once.")
        for child in self._children:
            child.refuse_strangers()

    def _child(self, values: dict[str, Any], key: str) -> "Fields":
        path = f"{self._path}.{key}" if self._path else key
        self._children.append(Fields(values, self._file, path, self._problems))
        return self._children[-1]

    def _raw(self, key: str, *, required: bool) -> Any:
        self._asked.append(key)
        value = self._values.get(key if key in self._values else self._keys.get(_folded(key), key))
        if value is None and required:
            self.complain(key, "this setting is missing", "Add it.")
        self._check_length(key, value)
        return value

    def _check_length(self, key: str, value: object) -> None:
        if isinstance(value, list | dict) and len(value) > MOST_ENTRIES:
            raise InputError(self.place(key), f"there are more than {MOST_ENTRIES:,} entries", "Remove some.")

    def _numbers(self, key: str, value: Any, columns: str) -> list[float]:
        count = columns.count(",") + 1
        numbers = [_as_number(item) for item in value] if isinstance(value, list) else []
        if len(numbers) == count and all(n is not None and abs(n) <= FARTHEST for n in numbers):
            return [number or 0.0 for number in numbers]
        remedy = (
            f"Write [{columns}] with decimal points, in metres within {FARTHEST / 1000:g} km of the origin."
        )
        self.complain(key, f"{_shown(value)} is not {count} usable numbers", remedy)
        return [0.0] * count


def _folded(key: str) -> str:
    return key.strip().casefold()


def _as_number(value: Any) -> float | None:
    try:
        number = float(value.replace(",", ".") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        return None
    return None if isinstance(value, bool) else number


def _shown(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
