"""One stop, as another program describes it."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,2000}>")
_BLOCK = re.compile(r"</?(?:p|br|div|li|h\d|tr|td)\b", re.IGNORECASE)
UNSTATED = ""  # as a language


@dataclass(frozen=True, slots=True)
class Stop:
    id: str  # empty if it has none
    titles: Mapping[str, str] = field(default_factory=dict)  # by language
    texts: Mapping[str, str] = field(default_factory=dict)
    where: Mapping[str, str] = field(default_factory=dict)  # cells: lat and lon, or x, y and z


def plain(text: str) -> str:
    """Descriptions are often HTML, which nobody wants read aloud."""
    bare = _TAG.sub(lambda tag: " " if _BLOCK.match(tag[0]) else "", text)
    return " ".join(html.unescape(bare).split())
