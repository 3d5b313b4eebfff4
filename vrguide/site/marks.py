"""Spans in a text, on which a gesture may fall: `tell me [g0] your [/g0] opinion`."""

import re
from dataclasses import dataclass

_TAG = re.compile(r"\[(/?)([^\W\d]\w{0,59})\](?!\()")
_NUMBERED = re.compile(r"g\d+")


@dataclass(frozen=True, slots=True)
class Mark:
    first: int  # word
    last: int
    name: str  # of a class or a gesture, in lower case. Empty: the words decide
    bare: bool = False  # it encloses nothing, and falls on the word beside it


def unmarked(text: str) -> tuple[str, list[tuple[int, int, str]]]:
    """The text without its tags, and each span's start, end and name. A lone `[sic]` stays as it is."""
    opened: dict[str, re.Match[str]] = {}
    edges: list[tuple[re.Match[str], re.Match[str] | None]] = []  # a tag, with the one that it closes
    for tag in _TAG.finditer(text):
        name = tag[2].casefold()
        if name in opened and (tag[1] or _NUMBERED.fullmatch(name)):
            edges += [(opened[name], None), (tag, opened.pop(name))]
        elif not tag[1]:
            opened[name] = tag
    plain, done, starts, spans = "", 0, {}, []
    for tag, opening in sorted(edges, key=lambda edge: edge[0].start()):
        plain, done = plain + text[done : tag.start()], tag.end()
        if opening is None:
            starts[tag.start()] = len(plain)
            continue
        kept, name = plain.rstrip(), tag[2].casefold()
        spans.append((starts[opening.start()], len(kept), "" if _NUMBERED.fullmatch(name) else name))
        if not text[done : done + 1].isalnum() and text[done : done + 1] != "[":  # as in `you [/g0].`
            plain = kept
    return plain + text[done:], sorted(spans)


def stray_tag(text: str) -> str | None:
    """The first that is clearly meant for a span, but has no partner."""
    tags = _TAG.finditer(unmarked(text)[0])
    return next((tag[0] for tag in tags if tag[1] or _NUMBERED.fullmatch(tag[2].casefold())), None)
