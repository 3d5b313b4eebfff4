"""The BML behaviours of a verb, with variables for what the sentence names."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from xml.sax.saxutils import escape

from lxml import etree

from vrguide.bml.block import VGS
from vrguide.minds.outbox import element

VARIABLES = ("subject", "person", "prop", "thing", "path", "words", "caller")
EXTENSIONS = "http://www.bml-initiative.org/bml/coreextensions-1.0"
_PREFIXES = {f"{{{VGS}}}": "vgs:", f"{{{EXTENSIONS}}}": "ext:"}
_VARIABLE = re.compile(r"\{(\w+)(\??)\}")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_PARTS = {
    "legs": ("locomotion", "vgs:walk", "posture", "postureShift", "vgs:grasp", "vgs:putDown", "vgs:handOver"),
    "arms": ("gesture", "pointing", "vgs:reach", "vgs:grasp", "vgs:putDown", "vgs:handOver"),
    "voice": ("speech",),
    "eyes": ("gaze", "gazeShift"),
}


@dataclass(frozen=True, slots=True)
class Move:
    tag: str
    attributes: Mapping[str, str]
    content: str = ""  # XML

    @property
    def parts(self) -> set[str]:
        """Of the body, that it needs for itself."""
        return {part for part, tags in _PARTS.items() if self.tag in tags}

    def having(self, **attributes: str) -> "Move":
        """`vgs_x` stands for `vgs:x`."""
        added = {name.replace("_", ":"): value for name, value in attributes.items()}
        return replace(self, attributes={**self.attributes, **added})

    def __str__(self) -> str:
        return element(self.tag, self.content, **self.attributes)


def printable(text: str) -> str:
    return _NOT_XML.sub(" ", text)


def spoken(text: str) -> str:
    return element("text", escape(printable(text)))


def read_moves(bml: str) -> tuple[Move, ...]:
    """Raises a ValueError that gives the cause."""
    try:
        root = etree.fromstring(f'<bml xmlns:vgs="{VGS}" xmlns:ext="{EXTENSIONS}">{bml}</bml>')
    except etree.XMLSyntaxError as error:
        raise ValueError(f"this is not valid XML: {error.msg.partition(', line')[0]}") from None
    return tuple(map(_move, root.iterchildren("*")))


def filled(moves: Iterable[Move], values: Mapping[str, str]) -> list[Move]:
    """A move that lacks a `{value}` is left out. For a `{value?}` only that attribute is."""
    kept = []
    for move in moves:
        attributes = {}
        for name, written in move.attributes.items():
            lacking = [optional for key, optional in _VARIABLE.findall(written) if key not in values]
            if not lacking:
                attributes[name] = _VARIABLE.sub(lambda found: values[found[1]], written)
            elif not all(lacking):
                break
        else:
            kept.append(replace(move, attributes=attributes))
    return kept


def untied(moves: Iterable[Move], gone: Collection[str]) -> list[Move]:
    """Without the times that refer to the ids that are `gone`."""
    ties = tuple(f"{name}:" for name in gone)
    return [
        replace(move, attributes={k: v for k, v in move.attributes.items() if not v.startswith(ties)})
        for move in moves
    ]


def _move(node: etree._Element) -> Move:
    attributes = {_prefixed(str(name)): str(value) for name, value in node.attrib.items()}
    inside = (f"{_move(child)}{escape(child.tail or '')}" for child in node.iterchildren("*"))
    return Move(_prefixed(str(node.tag)), attributes, (escape(node.text or "") + "".join(inside)).strip())


def _prefixed(name: str) -> str:
    namespace, brace, local = name.rpartition("}")
    return _PREFIXES.get(namespace + brace, "") + local
