"""Checked access to a glTF file's JSON. Whatever is wrong is reported with its path in the document."""

import reprlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from vrguide.assets import gltf_codes as codes
from vrguide.errors import InputError

Choice = TypeVar("Choice", str, int)

LARGEST_NUMBER = 1e12  # leaves room for products of transforms in float32
LONGEST_LIST = 1_000_000
EXPORT_AGAIN = "Export the model again as glTF 2.0."
MAKE_SMALLER = "Simplify the model or shrink its textures."


@dataclass(frozen=True, slots=True)
class Entry:
    """One JSON object. An absent one is empty, so optional parts need no special case."""

    fields: dict[str, Any]
    file: str
    path: str = ""

    def __contains__(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def error(self, cause: str, remedy: str = EXPORT_AGAIN) -> InputError:
        return InputError(f"{self.file}, {self.path}" if self.path else self.file, cause, remedy)

    def child(self, key: str) -> "Entry":
        return self._entry(self._value(key, {}), key)

    def children(self, key: str) -> list["Entry"]:
        return [self._entry(item, f"{key}[{place}]") for place, item in enumerate(self._list(key))]

    def extension(self, name: str) -> "Entry":
        return self.child("extensions").child(name)

    def extras(self) -> "Entry":
        """`extras` may hold any JSON value; only an object can hold something for us."""
        return (
            self.child("extras") if isinstance(self.fields.get("extras"), dict) else self._entry({}, "extras")
        )

    def own_extras(self) -> "Entry":
        ours = self.extras().child(codes.EXTRAS)
        if ours.whole("version", codes.EXTRAS_VERSION) > codes.EXTRAS_VERSION:
            raise ours.error("it was written by a newer vrguide", "Update vrguide.")
        return ours

    def number(self, key: str, default: float) -> float:
        return self._number(self._value(key, default), key)

    def numbers(self, key: str, default: Sequence[float]) -> Any:
        """A tuple of floats as long as `default`."""
        values = self._value(key, list(default))
        if not isinstance(values, list) or len(values) != len(default):
            raise self._wrong(key, values, f"a list of {len(default)} numbers")
        return tuple(self._number(value, key) for value in values)

    def whole(self, key: str, default: int | None = None) -> int:
        """A count or an offset. Without a default it must be there."""
        return self._whole(self._value(key, default), key)

    def index(self, key: str, count: int) -> int:
        return self._index(self._value(key, None), key, count)

    def optional_index(self, key: str, count: int) -> int | None:
        return self.index(key, count) if key in self else None

    def indices(self, key: str, count: int) -> list[int]:
        return [self._index(value, key, count) for value in self._list(key)]

    def text(self, key: str) -> str:
        value = self._value(key, "")
        if not isinstance(value, str):
            raise self._wrong(key, value, "text")
        return value

    def texts(self, key: str) -> list[str]:
        return [str(value) for value in self._list(key)]

    def flag(self, key: str, default: bool) -> bool:
        value = self._value(key, default)
        if not isinstance(value, bool):
            raise self._wrong(key, value, "true or false")
        return value

    def choice(self, key: str, choices: Collection[Choice], default: Choice | None = None) -> Any:
        value = self._value(key, default)
        if not isinstance(value, str | int) or value not in choices:
            raise self._wrong(key, value, f"one of {', '.join(map(str, choices))}")
        return value

    def _value(self, key: str, default: object) -> Any:
        return self.fields[key] if key in self else default

    def _entry(self, value: object, key: str) -> "Entry":
        if not isinstance(value, dict):
            raise self._wrong(key, value, "an object")
        return Entry(value, self.file, f"{self.path}.{key}" if self.path else key)

    def _list(self, key: str) -> list[Any]:
        value = self._value(key, [])
        if not isinstance(value, list):
            raise self._wrong(key, value, "a list")
        if len(value) > LONGEST_LIST:
            raise self.error(f"it has {len(value):,} {key}; the limit is {LONGEST_LIST:,}", MAKE_SMALLER)
        return value

    def _number(self, value: object, key: str) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) <= LARGEST_NUMBER:
            raise self._wrong(key, value, f"a number within {LARGEST_NUMBER:g} of zero")
        return float(value)

    def _whole(self, value: object, key: str) -> int:
        number = self._number(value, key)
        if number < 0 or not number.is_integer():
            raise self._wrong(key, value, "a whole number, zero or more")
        return int(number)

    def _index(self, value: object, key: str, count: int) -> int:
        index = self._whole(value, key)
        if index >= count:
            raise self.error(f"`{key}` refers to number {index}, but there are only {count}")
        return index

    def _wrong(self, key: str, value: object, wanted: str) -> InputError:
        found = "missing" if value is None else reprlib.repr(value)
        return self.error(f"`{key}` is {found}, but must be {wanted}")
