"""The attributes of one element, in any of the spellings that the dialects have for them."""

import difflib
import math
import re
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import TypeVar

from vrguide.bml.readers.limits import FARTHEST, LONGEST, LONGEST_VALUE
from vrguide.bml.readers.nodes import Node, key
from vrguide.bml.readers.origin import Fault, Scope, likely_unit, shown
from vrguide.bml.timing import Failure
from vrguide.errors import suggest

Choice = TypeVar("Choice")

NUMBER = r"(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?"
_SIGNED = re.compile(rf"[+-]?{NUMBER}")
_TRUTHS = {"TRUE": True, "FALSE": False, "1": True, "0": False, "YES": True, "NO": False}
_MOST_STRANGERS = 20


class Missing(Fault):
    """An element does not say what to do."""


def as_number(text: str) -> float | None:
    """A decimal comma will do."""
    return float(text.replace(",", ".")) if len(text) < 100 and _SIGNED.fullmatch(text) else None


def as_numbers(text: str) -> list[float] | None:
    """`1 2 3`, `1,2,3`, `1, 2, 3` or `1,5 2 3`."""
    words = text.replace(", ", " ").replace(";", " ").split()
    numbers = [as_number(word) for word in (text.split(",") if len(words) == 1 else words)]
    return None if None in numbers else [number for number in numbers if number is not None]


def spellings(names: Iterable[Choice]) -> dict[str, Choice]:
    return {str(name): name for name in names}


class Attributes:
    """Remembers which were read, so that the rest can be warned about. Of several names, the first wins."""

    def __init__(self, node: Node, scope: Scope, part: str = "") -> None:
        self.node, self.scope, self.part = node, scope, part
        self._unread = set(node.values)
        self._asked: list[str] = []
        self._last = ""  # the name under which a value was last found

    def inner(self, node: Node) -> "Attributes":
        return Attributes(node, self.scope, self.part)

    def warn(self, message: str, kind: Failure = Failure.PARSING_FAILURE, line: int = 0) -> None:
        self.scope.origin.warn(line or self.node.line, message, kind, self.scope.block, self.part)

    def optional(self, *names: str, longest: int = LONGEST_VALUE) -> str | None:
        self._asked.append(names[0])
        found, values = None, self.node.values
        for name in names:
            if (folded := key(name)) in values:
                self._unread.discard(folded)
                if found is None:
                    found, self._last = values[folded].strip() or None, name
        if found and len(found) > longest:
            raise Fault(f"{self._last} has more than {longest} characters. Shorten it.")
        return found

    def present(self, keys: Mapping[str, str]) -> list[tuple[str, str]]:
        """Many names at once, each with its key. Gives those that have a value, with that."""
        self._asked += keys
        values = self.node.values
        return [(name, text) for name, key in keys.items() if key in values and (text := self.optional(name))]

    @property
    def exhausted(self) -> bool:
        return not self._unread

    def text(self, *names: str) -> str:
        if (value := self.optional(*names)) is None:
            raise self.lacks(names[0])
        return value

    def lacks(self, name: str) -> Missing:
        typo = self.misspelling(name)
        remedy = f'Did you mean "{name}" by "{typo}"?' if typo else "Add that attribute."
        return Missing(f"<{shown(self.node.tag)}> has no {name}. {remedy}")

    def misspelling(self, name: str) -> str | None:
        """An attribute that was probably meant to be that one."""
        others = [written for written in islice(self.node.values, _MOST_STRANGERS) if written != name]
        return next(iter(difflib.get_close_matches(name, others, 1, 0.8)), None)

    def word(self, *names: str) -> str:
        """Vocabulary, in upper case; empty if there is none."""
        return (self.optional(*names) or "").upper()

    def listed(self, *names: str) -> tuple[str, ...]:
        return tuple((self.optional(*names, longest=20 * LONGEST_VALUE) or "").replace(",", " ").split())

    def number(self, least: float, most: float, *names: str) -> float | None:
        """One beyond the range is taken as the nearest within it, with a warning."""
        if (value := self.optional(*names)) is None:
            return None
        number = as_number(value)
        if number is not None and least <= number <= most:
            return number
        written, remedy = f'{self._last}="{shown(value)}"', f"Write a number from {least:g} to {most:g}."
        if number is None or not math.isfinite(number):
            raise Fault(f"{written} is no number. {remedy}", line=self.node.line)
        number = min(max(number, least), most)
        self.warn(f"{written} does not fit, and is taken as {number:g}. {remedy}")
        return number

    def number_or(self, default: float, least: float, most: float, *names: str) -> float:
        number = self.number(least, most, *names)
        return default if number is None else number

    def seconds(self, *names: str) -> float | None:
        return self.number(0, LONGEST, *names)

    def angle(self, *names: str) -> float | None:
        """Degrees, given in radians."""
        degrees = self.number(-360, 360, *names)
        return None if degrees is None else math.radians(degrees)

    def choice(self, options: Mapping[str, Choice], *names: str) -> Choice | None:
        """The options' keys are upper case; the value may have any case."""
        return None if (value := self.optional(*names)) is None else self.chosen(options, value)

    def chosen(self, options: Mapping[str, Choice], value: str) -> Choice:
        if (word := value.upper()) not in options:
            message = f'{self._last}="{shown(value)}" is unknown. {suggest(value, options)}'
            raise Fault(message, line=self.node.line)
        return options[word]

    def flag(self, *names: str) -> bool:
        return self.choice(_TRUTHS, *names) or False

    def target(self, *names: str) -> str | None:
        """A name as written, or coordinates in metres."""
        value = self.optional(*names)
        if value is None or value[0].isalpha() or len(numbers := as_numbers(value) or []) < 2:
            return value
        if max(map(abs, numbers)) > FARTHEST:
            raise Fault(f'"{shown(value)}" is too far away. Keep coordinates within {FARTHEST:,.0f}.')
        unit = self.scope.origin.unit or likely_unit(numbers)
        return " ".join(f"{number * unit:.10g}" for number in numbers)

    def overlook(self, *names: str) -> None:
        """Attributes that tune another realizer, and mean nothing here."""
        self._unread.difference_update(map(key, names))

    def warn_of_strangers(self) -> None:
        """XML's own attributes are let be."""
        if not self._unread:
            return
        unread = (name for name in self.node.written if self.node.key_of(name) in self._unread)
        strangers = [name for name in unread if not name.lower().startswith(("xml:", "xsi:"))]
        for name in strangers[:_MOST_STRANGERS]:
            message = f"<{shown(self.node.tag)}> ignores the attribute {shown(name)}."
            self.warn(f"{message} {suggest(name, self._asked)}", Failure.CUSTOM_ATTRIBUTE_NOT_SUPPORTED)

    def children(self, known: Iterable[str]) -> list["Attributes"]:
        """Those with a `known` name. The others are warned about, but for descriptions."""
        children = [child for child in self.node.children if child.name != "description"]
        for child in [child for child in children if child.name not in known][:_MOST_STRANGERS]:
            message = f"<{shown(self.node.tag)}> ignores <{shown(child.tag)}>. {suggest(child.name, known)}"
            self.warn(message, Failure.CUSTOM_BEHAVIOR_NOT_SUPPORTED, child.line)
        children = [child for child in children if child.name in known]
        if len(children) > 100:
            raise Fault(f"<{shown(self.node.tag)}> holds more than 100 elements. Split it.")
        return [self.inner(child) for child in children]
