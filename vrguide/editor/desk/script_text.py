"""A script as it is written. Each change touches only its own characters, so comments and layout stay."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from vrguide.bml.block import BLOCK, CORE, VGS
from vrguide.bml.readers.blocks import Ids
from vrguide.bml.readers.expressions import POINTS, split_expression
from vrguide.bml.readers.headers import ACTOR, as_id
from vrguide.bml.readers.nodes import BLOCKS, key
from vrguide.bml.readers.origin import Fault
from vrguide.editor.desk.markup import (
    Element,
    free_name,
    outline,
    quoted,
    value_of,
    with_attribute,
    with_free_id,
)
from vrguide.errors import InputError

EMPTY_SCRIPT = f'<vgs:script xmlns="{CORE}" xmlns:vgs="{VGS}">\n</vgs:script>\n'


@dataclass(frozen=True, slots=True)
class WrittenBlock:
    id: str  # as the reader calls it, even if it has none
    actor: str  # empty: the guide
    time: str  # as written
    element: Element
    lines: range  # counted from 1


class ScriptText:
    """It never changes: each edit gives the new text."""

    def __init__(self, text: str) -> None:
        self.text, self._root = text, outline(text)
        self.blocks: list[WrittenBlock] = []
        ids, line, done = Ids(), 1, 0
        for element in _blocks_in(self._root):
            layers = (element, _holder(element))
            written = as_id(next((each.get("id") for each in layers if each.get("id")), ""))
            name = written if written and ids.is_new(written) else ids.make(written)
            line, done = line + text.count("\n", done, element.start), element.start
            lines = range(line, line + text.count("\n", element.start, element.end) + 1)
            actor = element.get(*ACTOR) or layers[1].get(*ACTOR)
            self.blocks.append(WrittenBlock(name, actor, element.get("time"), element, lines))

    def block(self, name: str) -> WrittenBlock | None:
        return next((block for block in self.blocks if block.id == name), None)

    def source(self, block: WrittenBlock) -> str:
        return textwrap.dedent(
            self._indent(block.element) + self.text[block.element.start : block.element.end]
        )

    def with_source(self, block: WrittenBlock, source: str) -> str:
        element = block.element
        indented = source.replace("\n", "\n" + self._indent(element))
        return self.text[: element.start] + indented + self.text[element.end :]

    def with_actor(self, block: WrittenBlock, actor: str) -> str:
        inner = _holder(block.element)
        element = inner if inner.find(*ACTOR) and not block.element.find(*ACTOR) else block.element
        names = ("actor", *ACTOR) if element.kind == "block" else ACTOR
        return with_attribute(self.text, element, actor, *names)

    def with_time(self, block: WrittenBlock, time: str) -> str:
        """A plain <bml> has no time, and is put in a block that has."""
        element = block.element
        if element.kind == "block":
            return with_attribute(self.text, element, None if time in ("", "0") else time, "time")
        inner = textwrap.indent(self.source(block), "  ")
        return self.with_source(block, f"<vgs:block time={quoted(time or '0')}>\n{inner}\n</vgs:block>")

    def with_behaviour_moved(self, block: WrittenBlock, name: str, seconds: float) -> str:
        """All of its sync attributes are moved alike, but those that name its own points."""
        element = _behaviour(block, name)
        if element is None:
            raise InputError(block.id, "this behaviour has no id", "Give it one, and then move it.")
        timed = [found for found in element.attributes if key(found["name"]) in POINTS]
        if not timed:
            return (
                with_attribute(self.text, element, shifted("0", seconds), "start")
                if seconds > 0
                else self.text
            )
        text = self.text
        for found in reversed(timed):
            if not value_of(found).startswith(f"{name}:"):
                text = with_attribute(text, element, shifted(value_of(found), seconds), found["name"])
        return text

    def with_behaviour(self, block: WrittenBlock, behaviour: str) -> str:
        """At the block's end, under an id that is free in it."""
        return self._appended(_holder(block.element), with_free_id(behaviour, self.source(block)), "\n")

    def with_block(self, stem: str, actor: str, behaviour: str) -> tuple[str, str]:
        """One that follows the last. Gives the text and the block's id."""
        name = free_name(stem, {block.id for block in self.blocks})
        time = f" time={quoted(self.blocks[-1].id + ':end')}" if self.blocks else ""
        head = f"<vgs:block id={quoted(name)} actor={quoted(actor)}{time}>"
        block = f"{head}\n{textwrap.indent(behaviour, '  ')}\n</vgs:block>"
        roots = self._root.children
        if len(roots) == 1 and not any(each.element is roots[0] for each in self.blocks):
            return self._appended(roots[0], block, "\n\n" if self.blocks else "\n"), name
        return f"{self.text.rstrip()}\n{block}\n".lstrip(), name

    def without(self, block: WrittenBlock) -> str:
        """Blocks that waited for it take over its time, so that the rest still plays."""
        script = self
        for number, other in enumerate(self.blocks):
            if other is not block and other.time.startswith(f"{block.id}:"):
                script = ScriptText(script.with_time(script.blocks[number], block.time))
        element = script.blocks[self.blocks.index(block)].element
        return script.text[: element.start].rstrip() + script.text[element.end :]

    def renamed(self, block: WrittenBlock, name: str) -> str:
        """Whatever names its sync points follows."""
        if not name or as_id(name) != name or self.block(name):
            raise InputError(
                block.id, f'"{name}" cannot be its name', "Use a new one, with no space or colon."
            )
        own = next((e for e in (block.element, _holder(block.element)) if e.find("id")), block.element)
        text = with_attribute(self.text, own, name, "id")
        for element in reversed(list(outline(text).descendants())):
            for found in reversed(element.attributes):
                value, called = value_of(found), key(found["name"])
                # With one colon, only a block's time names a block: elsewhere that is a behaviour's point.
                names_it = called == "time" or (called in (*POINTS, "ref") and value.count(":") > 1)
                if names_it and value.startswith(f"{block.id}:"):
                    text = with_attribute(text, element, name + value.removeprefix(block.id), found["name"])
        return text

    def waiting_for(self, block: WrittenBlock) -> set[str]:
        """The block and all whose time hangs on it. It cannot wait for any of these."""
        found = {block.id}
        while more := {b.id for b in self.blocks if b.time.partition(":")[0] in found} - found:
            found |= more
        return found

    def created(self) -> list[str]:
        """The characters that it brings in."""
        return [
            each.get("name")
            for each in self._root.descendants()
            if each.kind == "create" and each.get("name")
        ]

    def models(self) -> set[str]:
        """That it asks for."""
        return {each.get("model") for each in self._root.descendants()} - {""}

    def rows(self, block: WrittenBlock) -> list[str]:
        """Of the texts, that it speaks."""
        named = (element.get("vgs:text").casefold() for element in block.element.descendants())
        return list(dict.fromkeys(filter(None, named)))

    def _indent(self, element: Element) -> str:
        before = self.text[self.text.rfind("\n", 0, element.start) + 1 : element.start]
        return "" if before.strip() else before

    def _appended(self, parent: Element, source: str, gap: str) -> str:
        text, outer = self.text, self._indent(parent)
        inner = (self._indent(parent.children[-1]) if parent.children else "") or outer + "  "
        added = f"{gap}{textwrap.indent(source, inner)}\n{outer}"
        if parent.end == parent.head_end:  # <block/>
            head = re.sub(r"\s*/>$", ">", text[: parent.end])
            return f"{head}{added}</{parent.name}>{text[parent.end :]}"
        return text[: parent.content_end].rstrip() + added + text[parent.content_end :]


def split_time(expression: str) -> tuple[str, float]:
    """The sync point, which is empty for the beginning, and the seconds after it."""
    try:
        names, offset = split_expression(expression or "0")
    except Fault:
        return expression, 0.0
    return "" if names == [BLOCK, "start"] else ":".join(names), offset


def joined_time(point: str, offset: float) -> str:
    offset = round(offset, 2)
    if not point:
        return f"{max(offset, 0.0) + 0.0:g}"
    return f"{point}{offset:+g}" if offset else point


def shifted(expression: str, seconds: float) -> str:
    point, offset = split_time(expression)
    return joined_time(point, offset + seconds)


def _blocks_in(parent: Element) -> Iterator[Element]:
    for child in parent.children:
        holds_blocks = child.kind != "block" and any(each.kind == "block" for each in child.children)
        if child.kind in BLOCKS and not holds_blocks:
            yield child
        else:
            yield from _blocks_in(child)


def _holder(block: Element) -> Element:
    """The element whose children are the behaviours."""
    inner = next((child for child in block.children if child.kind in BLOCKS), None)
    return _holder(inner) if inner else block


def _behaviour(block: WrittenBlock, name: str) -> Element | None:
    named = (each for each in _holder(block.element).descendants() if each.kind not in ("sync", "tm", "mark"))
    return next((each for each in named if each.get("id") == name), None)
