"""A block as its author wrote it, but with the markers that added behaviour needs in its speeches."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from xml.sax.saxutils import escape, quoteattr

from vrguide.bml.actions import Speech
from vrguide.bml.block import Block
from vrguide.bml.readers.nodes import BLOCKS, Node
from vrguide.minds.outbox import element

_WRAPPERS = BLOCKS | {"fmlapml", "script"}
_REWRITTEN = ("id", "text", "type", "voice", "language", "xml:lang")  # of a speech's attributes


class Authored:
    def __init__(
        self, root: Node | None, block: Block, markers: Mapping[str, Mapping[str, int]], language: str
    ) -> None:
        """`root` is what the block was read from, unless that was plain text."""
        self._markers, self._language = markers, language
        self._unwritten = {
            one.id: (one.line, one.action) for one in block.behaviours if isinstance(one.action, Speech)
        }
        nodes = list(_behaviours(root)) if root else []
        written = [self._written(node) for node in nodes]
        self.behaviours = [*(self._speech(name, {}) for name in list(self._unwritten)), *written]
        self.prefixes = {
            prefix: namespace
            for node in nodes
            for each in (node, *node.descendants())
            for prefix, namespace in each.namespaces.items()
            if prefix
        }

    def _written(self, item: Node | str) -> str:
        if isinstance(item, str):
            return escape(item)
        if item.name == "speech":
            on_its_line = (name for name, (line, _) in self._unwritten.items() if line == item.line)
            name = item.get("id") if item.get("id") in self._unwritten else next(on_its_line, None)
            if name:
                return self._speech(name, item.written)
        return _element(item.tag, item.written, "".join(map(self._written, item.content)))

    def _speech(self, name: str, written: Mapping[str, str]) -> str:
        speech = self._unwritten.pop(name)[1]
        # In this order, each of the author's markers stays on its side of the gap between two words.
        own, added = {marker.id for marker in speech.markers}, self._markers.get(name, {})
        gaps: defaultdict[int, str] = defaultdict(str)
        for at, mark in (
            *((one.words_before, element("sync", id=one.id)) for one in speech.markers if one.closes),
            *((at, element("break", time=f"{seconds:g}s")) for at, seconds in speech.pauses),
            *((at, element("sync", id=new)) for new, at in added.items() if new not in own),
            *((one.words_before, element("sync", id=one.id)) for one in speech.markers if not one.closes),
        ):
            gaps[at] += mark
        words = speech.text.split()
        text = " ".join(gaps[at] + escape(word) for at, word in enumerate(words)) + gaps[len(words)]
        if speech.rate != 1:
            text = element("prosody", text, rate=f"{speech.rate * 100:g}%")
        kept = {key: value for key, value in written.items() if key.lower() not in _REWRITTEN}
        attributes = {"id": name, "xml:lang": speech.language or self._language, **kept}
        return _element("speech", attributes, element("text", text))


def _behaviours(wrapper: Node) -> Iterator[Node]:
    for node in wrapper.children:
        if node.name in _WRAPPERS:
            yield from _behaviours(node)
        elif node.name not in ("fml", "participant") and wrapper.name != "fmlapml":
            yield node


def _element(tag: str, attributes: Mapping[str, str], content: str) -> str:
    written = "".join(f" {name}={quoteattr(value)}" for name, value in attributes.items())
    return f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>"
