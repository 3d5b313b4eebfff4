"""Where the tags of XML stand in its text, however broken: to colour it, and to change it in place."""

import html
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal
from xml.sax.saxutils import escape

Ink = Literal["text", "tag", "attribute", "value", "comment", "punctuation"]
Stretches = list[tuple[Ink, str]]  # a line

_PIECE = re.compile(
    r"""(?P<comment><!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:]]>|\Z)|<[?!][^<>]*+>?)
      | <(?P<closing>/?)(?P<name>[\w:.-]++)(?P<inside>(?:"[^"<]*+"|'[^'<]*+'|[^<>])*+)(?P<closed>>?)""",
    re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""(?P<space>\s++)(?P<name>[\w:.-]++)(?:\s*+=\s*+(?P<value>"[^"]*+"|'[^']*+'))?""")
_DEEPEST = 100


@dataclass(slots=True)
class Element:
    """All places are offsets in the text."""

    name: str
    start: int
    head_end: int  # of its opening tag
    content_end: int
    end: int
    attributes: list[re.Match[str]]
    children: list["Element"] = field(default_factory=list)

    @property
    def kind(self) -> str:
        return self.name.rpartition(":")[2].lower()

    def find(self, *names: str) -> re.Match[str] | None:
        wanted = {name.lower() for name in names}
        return next((found for found in self.attributes if found["name"].lower() in wanted), None)

    def get(self, *names: str) -> str:
        found = self.find(*names)
        return value_of(found) if found else ""

    def descendants(self) -> Iterator["Element"]:
        for child in self.children:
            yield child
            yield from child.descendants()


def value_of(attribute: re.Match[str]) -> str:
    return html.unescape((attribute["value"] or "")[1:-1]).strip()


def quoted(value: str) -> str:
    return '"' + escape(value, {'"': "&quot;"}) + '"'


def outline(text: str) -> Element:
    """A nameless element that holds the roots. One that is never closed ends where its parent does."""
    opened = [Element("", 0, 0, len(text), len(text), [])]
    for tag in (piece for piece in _PIECE.finditer(text) if piece["name"]):
        if not tag["closing"]:
            attributes = list(_ATTRIBUTE.finditer(text, *tag.span("inside")))
            element = Element(tag["name"], tag.start(), tag.end(), tag.end(), tag.end(), attributes)
            opened[-1].children.append(element)
            if not tag["inside"].endswith("/") and len(opened) < _DEEPEST:
                element.content_end = element.end = len(text)
                opened.append(element)
        elif any(element.name == tag["name"] for element in opened):
            while (element := opened.pop()).name != tag["name"]:
                element.content_end = element.end = tag.start()
            element.content_end, element.end = tag.span()
    return opened[0]


def with_attribute(text: str, element: Element, value: str | None, *names: str) -> str:
    """Sets the attribute that has any of the names, or adds one with the first. None removes it."""
    if found := element.find(*names):
        written = "" if value is None else f"{found['space']}{found['name']}={quoted(value)}"
        return text[: found.start()] + written + text[found.end() :]
    if value is None:
        return text
    at = element.attributes[-1].end() if element.attributes else element.start + 1 + len(element.name)
    return f"{text[:at]} {names[0]}={quoted(value)}{text[at:]}"


def free_name(stem: str, taken: Collection[str]) -> str:
    names = (f"{stem}{number if number > 1 else ''}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def with_free_id(behaviour: str, among: str) -> str:
    """Under an id that nothing in the other text has."""
    own, taken = outline(behaviour).children[0], {each.get("id") for each in outline(among).descendants()}
    return with_attribute(behaviour, own, free_name(own.get("id") or "b", taken), "id")


def inked(text: str) -> list[Stretches]:
    """Line by line, each stretch with its colour. Together they are the text."""
    lines: list[Stretches] = [[]]
    done = 0

    def paint(ink: Ink, until: int) -> None:
        nonlocal done
        for number, stretch in enumerate(text[done:until].split("\n")):
            if number:
                lines.append([])
            if stretch:
                lines[-1].append((ink, stretch))
        done = until

    for piece in _PIECE.finditer(text):
        paint("text", piece.start())
        if piece["name"]:
            paint("punctuation", piece.start("name"))
            paint("tag", piece.end("name"))
            for attribute in _ATTRIBUTE.finditer(text, *piece.span("inside")):
                paint("punctuation", attribute.start("name"))
                paint("attribute", attribute.end("name"))
                if attribute["value"]:
                    paint("punctuation", attribute.start("value"))
                    paint("value", attribute.end("value"))
        paint("punctuation" if piece["name"] else "comment", piece.end())
    paint("text", len(text))
    return lines


def folded(line: Stretches, columns: int, indent: int = 4) -> list[Stretches]:
    """Broken at spaces, to fit so many letters of equal width. Each further line is set in."""
    text = "".join(stretch for _, stretch in line)
    inks = [ink for ink, stretch in line for _ in stretch]
    margin = " " * min(len(text) - len(text.lstrip()) + indent, columns // 2)
    lines: list[Stretches] = []
    start = 0
    while not lines or start < len(text):
        end = start + max(columns - len(margin) * bool(lines), 1)
        if end < len(text) and (space := text.rfind(" ", start + len(margin), end + 1)) > start:
            end = space + 1
        runs = groupby(range(start, min(end, len(text))), inks.__getitem__)
        lead: Stretches = [("text", margin)] if lines else []
        lines.append([*lead, *((ink, "".join(text[at] for at in run)) for ink, run in runs)])
        start = end
    return lines


def laid_out(block: str) -> str:
    """A block that a program wrote on one line, with a line for each behaviour and no namespaces."""
    roots = outline(block).children
    if "\n" in block or len(roots) != 1 or not roots[0].children:
        return block
    root = roots[0]
    head = re.sub(r'\sxmlns(:\w+)?="[^"]*"', "", block[root.start : root.head_end])
    behaviours = (f"  {block[child.start : child.end]}" for child in root.children)
    return "\n".join([head, *behaviours, block[root.content_end : root.end]])
