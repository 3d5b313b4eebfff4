"""Sync expressions, as they are written."""

import re
from collections.abc import Container

from vrguide.bml.actions import PEAKED, STROKED
from vrguide.bml.block import BLOCK, BLOCK_POINTS, Moment
from vrguide.bml.readers.attributes import NUMBER, as_number
from vrguide.bml.readers.limits import LONGEST
from vrguide.bml.readers.nodes import key
from vrguide.bml.readers.origin import Fault, shown

ID = re.compile(r"[^\s:+]{1,200}")
POINTS = {key(point): point for point in (*STROKED, *PEAKED)}

_OFFSET = re.compile(rf"(\+ ?-|[+-]) ?({NUMBER})$")
_PREDICATE = re.compile(r"(after|before) ?\(([^()]*)\)(.*)", re.IGNORECASE)


class BadExpression(Fault):
    def __init__(
        self, text: str, remedy: str = 'Write seconds (up to a day), or as in "g1:stroke+0.2".'
    ) -> None:
        super().__init__(f'"{shown(text)}" is no sync expression. {remedy}')


def split_predicate(expression: str) -> tuple[str, str]:
    """`after` or `before` and what is inside it; or nothing, and the expression."""
    found = _PREDICATE.fullmatch(expression) if ")" in expression else None
    return (found[1].lower(), found[2] + found[3]) if found else ("", expression)


def split_expression(expression: str, markers: Container[str] = ()) -> tuple[list[str], float]:
    """The names between the colons, and the offset. A trailing number that ends a marker is no offset."""
    text = " ".join(expression.split()).replace("−", "-").replace("–", "-")  # a typeset minus
    if (offset := as_number(text)) is not None:
        names = [BLOCK, "start"]
    elif (
        ("+" in text or "-" in text)
        and (found := _OFFSET.search(text))
        and text.rpartition(":")[2] not in markers
    ):
        names, offset = text[: found.start()].split(":"), as_number(found[1][-1] + found[2])
    else:
        names, offset = text.split(":"), 0.0
    names = [name.strip() for name in names]
    if offset is None or abs(offset) > LONGEST or len(names) > 4 or not all(map(ID.fullmatch, names)):
        raise BadExpression(text)
    return names, offset


def read_delivery(expression: str) -> Moment:
    """`2.5`, `b1:end+0.3` or `b1:s:word`."""
    names, offset = split_expression(expression)
    if names == [BLOCK, "start"] and offset >= 0:
        return Moment(offset=offset)
    if len(names) == 2 and names[0] != BLOCK and names[1].lower() in BLOCK_POINTS:
        return Moment(BLOCK, names[1].lower(), offset, names[0])
    if len(names) == 3:
        return Moment(names[1], usual_spelling(names[2]), offset, names[0])
    raise BadExpression(expression, 'Write seconds from 0 up, or as in "b1:end+0.3" or "b1:s:word".')


def usual_spelling(point: str) -> str:
    """Of a point in another block. It may be a marker, so only the drafts' two names are changed."""
    return POINTS[key(point)] if point.lower() in ("stroke_start", "stroke_end") else point
