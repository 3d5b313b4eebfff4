"""The attributes of one BML element, and the sync expressions in them."""

import math
import re
from collections.abc import Container, Mapping
from typing import TypeVar

from lxml import etree

from vrguide.bml.block import BLOCK, VGS, Moment
from vrguide.bml.timing import Failure
from vrguide.errors import suggest

Choice = TypeVar("Choice")

LONGEST = 86_400.0  # seconds, for any time or offset

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
_TIME = re.compile(rf"[+-]?{_NUMBER}")
_OFFSET = re.compile(rf"([+-]) ?({_NUMBER})$")
_ID = re.compile(r"[^\s:+]{1,200}")


class Fault(Exception):
    """Something unusable in a block. It costs the behaviour, or the whole block if it is `fatal`."""

    def __init__(self, kind: Failure, message: str, *, fatal: bool = False) -> None:
        super().__init__(message)
        self.kind, self.fatal = kind, fatal


def read_moment(expression: str, ids: Container[str] = ()) -> Moment:
    """`2.5`, `g1:stroke`, `g1:stroke-0.2` or `b7:g1:stroke+1`. A trailing number is an offset, unless it ends
    one of the `ids`.
    """
    text = " ".join(expression.split())[:1000]
    if _TIME.fullmatch(text):
        names, offset = [BLOCK, "start"], float(text)
    elif (found := _OFFSET.search(text)) and text.rpartition(":")[2] not in ids:
        names, offset = text[: found.start()].rstrip().split(":"), float(found[1] + found[2])
    else:
        names, offset = text.split(":"), 0.0
    if len(names) not in (2, 3) or not all(map(_ID.fullmatch, names)) or abs(offset) > LONGEST:
        message = (
            f'"{text[:60]}" is no sync expression. Write seconds (up to a day), or as in "g1:stroke+0.2".'
        )
        raise Fault(Failure.PARSING_FAILURE, message, fatal=True)
    return Moment(names[-2], names[-1], offset, names[0] if len(names) == 3 else None)


class Attributes:
    """Remembers which were read, so that the rest can be warned about."""

    def __init__(self, element: etree._Element) -> None:
        self.element = element
        self.tag = etree.QName(element).localname
        self._values = {str(key).replace(f"{{{VGS}}}", "vgs:"): str(value) for key, value in element.items()}
        self._asked: list[str] = []

    def optional(self, name: str) -> str | None:
        self._asked.append(name)
        return self._values.get(name, "").strip() or None

    def text(self, name: str) -> str:
        if (value := self.optional(name)) is None:
            raise Fault(Failure.PARSING_FAILURE, f"<{self.tag}> has no {name}. Add that attribute.")
        return value

    def id(self) -> str:
        value = self.text("id")
        if not _ID.fullmatch(value) or value == BLOCK:
            message = f'"{value[:60]}" cannot be an id. Use no space, colon or plus sign, and not "{BLOCK}".'
            raise Fault(Failure.PARSING_FAILURE, message)
        return value

    def number(self, name: str, least: float, most: float) -> float | None:
        if (value := self.optional(name)) is None:
            return None
        number = float(value) if _TIME.fullmatch(value[:100]) and len(value) < 100 else math.nan
        if not least <= number <= most:
            message = f'{name}="{value[:60]}" does not fit. Write a number from {least:g} to {most:g}.'
            raise Fault(Failure.PARSING_FAILURE, message)
        return number

    def choice(self, name: str, options: Mapping[str, Choice]) -> Choice | None:
        """The options' keys are upper case; the value may have any case."""
        if (value := self.optional(name)) is None:
            return None
        if value.upper() not in options:
            raise Fault(
                Failure.PARSING_FAILURE, f'{name}="{value[:60]}" is unknown. {suggest(value, options)}'
            )
        return options[value.upper()]

    def strangers(self) -> list[str]:
        """A message for each attribute that nobody read. XML's own, such as xml:lang, are let be."""
        return [
            f"<{self.tag}> ignores the attribute {name.rpartition('}')[2]}. {suggest(name, self._asked)}"
            for name in self._values
            if name not in self._asked and not name.startswith("{http://www.w3.org/")
        ]
