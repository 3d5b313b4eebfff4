"""HTML as a tree, so that the curator's text can only ever be text."""

import base64
import re
from collections.abc import Iterable
from typing import TypeAlias
from xml.etree.ElementTree import Element, tostring

Content: TypeAlias = "Element | str | Iterable[Content] | None"

_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")


def tag(name: str, /, *content: Content, **attributes: object) -> Element:
    """`name` may have classes, as in `td.number`. In an attribute's name, _ stands for -."""
    name, *classes = name.split(".")
    written = {key.replace("_", "-"): _clean(str(value)) for key, value in attributes.items()}
    element = Element(name, written | ({"class": " ".join(classes)} if classes else {}))
    _fill(element, content)
    return element


def table(name: str, headings: Iterable[Content], rows: Iterable[Iterable[Content]]) -> Element:
    head = tag("thead", tag("tr", (tag("th", heading) for heading in headings)))
    return tag(name, head, tag("tbody", (tag("tr", (tag("td", cell) for cell in row)) for row in rows)))


def embedded(data: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def document(root: Element) -> str:
    return f"<!DOCTYPE html>\n{tostring(root, encoding='unicode', method='html')}\n"


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}"


def _fill(element: Element, content: Content) -> None:
    if isinstance(content, Element):
        element.append(content)
    elif isinstance(content, str) and len(element):
        element[-1].tail = (element[-1].tail or "") + _clean(content)
    elif isinstance(content, str):
        element.text = (element.text or "") + _clean(content)
    else:
        for item in content or ():
            _fill(element, item)


def _clean(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)
