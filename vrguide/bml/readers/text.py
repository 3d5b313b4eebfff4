"""BML 1.0 text to a block. A fault costs only the part that has it, and is always reported."""

import re
from dataclasses import replace
from typing import get_args

from lxml import etree

from vrguide.bml.actions import PLAIN
from vrguide.bml.block import BLOCK, Behaviour, Block, Composition, Constraint, Moment, Relation
from vrguide.bml.feedback import Warned
from vrguide.bml.readers.attributes import Attributes, Fault, read_moment
from vrguide.bml.readers.elements import is_core, read_action
from vrguide.bml.reading import Reading
from vrguide.bml.timing import Failure

MOST_BYTES = 1_000_000
MOST_PARTS = 200  # behaviours and constraints in one block
MOST_RELATIONS = 1000

_COMPOSITIONS: dict[str, Composition] = {name: name for name in get_args(Composition)}
_DECLARATION = re.compile(r"\A\ufeff?\s*(<\?xml\s[^>]*>)?")
_BLOCK_ID = re.compile(r"""<bml\b[^<>]{0,1000}?\sid\s*=\s*["']([\w.-]{1,200})["']""")


def read_bml(text: str, source: str = "") -> Reading:
    reader = _Reader(source)
    try:
        return Reading((reader.read(text),), tuple(reader.warnings))
    except Fault as fault:
        named = _BLOCK_ID.search(text[:10_000])
        message = f"{reader.block.place(reader.line)}: {fault}"
        return Reading((), (Warned(0, "", named[1] if named else "", "", fault.kind, message, refused=True),))


class _Reader:
    def __init__(self, source: str) -> None:
        self.block = Block("", None, "MERGE", (), (), source)
        self.line = 1
        self.warnings: list[Warned] = []
        self._ids: set[str] = set()  # of everything inside the block
        self._behaviours: dict[str, Behaviour] = {}
        self._constraints: list[Constraint] = []

    def read(self, text: str) -> Block:
        root = self._parse(text)
        self.line = _line(root)
        attributes = Attributes(root)
        if attributes.tag != BLOCK or not is_core(root):
            raise Fault(
                Failure.PARSING_FAILURE, f"the root is <{root.tag}>. Make it <bml>, in the BML 1.0 namespace."
            )
        composition = attributes.choice("composition", _COMPOSITIONS) or "MERGE"
        self.block = replace(self.block, id=attributes.id(), actor=attributes.optional("characterId"))
        self._warn_of_strangers("", attributes)
        parts = [
            (element, wrapped)
            for child in root
            for wrapped in [etree.QName(child).localname == "required" and is_core(child)]
            for element in (child if wrapped else [child])
        ]
        if len(parts) > MOST_PARTS:
            raise Fault(Failure.PARSING_FAILURE, f"the block has more than {MOST_PARTS} parts. Split it.")
        self._ids = {BLOCK} | {inner.get("id", "").strip() for inner in root.iterdescendants()}
        for element, required in parts:
            self._read_part(element, required)
        behaviours, constraints = tuple(self._behaviours.values()), tuple(self._constraints)
        block = replace(self.block, composition=composition, behaviours=behaviours, constraints=constraints)
        if len(block.relations()) > MOST_RELATIONS:
            raise Fault(Failure.PARSING_FAILURE, f"the block has more than {MOST_RELATIONS} times. Split it.")
        return block

    def _parse(self, text: str) -> etree._Element:
        # The text is decoded already, so whatever encoding it declares no longer holds.
        data = _DECLARATION.sub(lambda head: "\n" * head[0].count("\n"), text).encode(errors="replace")
        if len(data) > MOST_BYTES:
            raise Fault(
                Failure.PARSING_FAILURE, f"the block is larger than {MOST_BYTES / 1e6:g} MB. Split it."
            )
        parser = etree.XMLParser(
            resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
        )
        try:
            root = etree.fromstring(data, parser)
        except etree.XMLSyntaxError as error:
            self.line = error.lineno or 1
            raise Fault(Failure.PARSING_FAILURE, f"this is not valid XML: {error.msg}. Correct it.") from None
        if next(root.iter(etree.Entity), None) is not None:
            raise Fault(Failure.PARSING_FAILURE, "entities are never expanded. Write their text out.")
        return root

    def _read_part(self, element: etree._Element, required: bool) -> None:
        self.line = _line(element)
        attributes = Attributes(element)
        name = attributes.optional("id") or ""
        try:
            if attributes.tag == "constraint" and is_core(element):
                relations = tuple(relation for child in element for relation in self._relations(child))
                self._constraints.append(Constraint(name, relations, required, self.line))
            else:
                self._read_behaviour(attributes, required)
        except Fault as fault:
            if fault.fatal or required:
                raise
            self._warn(name, fault.kind, str(fault))
        else:
            self._warn_of_strangers(name, attributes)

    def _read_behaviour(self, attributes: Attributes, required: bool) -> None:
        action, points = read_action(attributes)
        name = attributes.id()
        if name in self._behaviours:
            raise Fault(Failure.PARSING_FAILURE, f'the id "{name}" is used twice. Rename one.')
        written = ((point, attributes.optional(point)) for point in points)
        relations = tuple(
            Relation(Moment(name, point), self._moment(text)) for point, text in written if text
        )
        self._behaviours[name] = Behaviour(name, attributes.tag, action, relations, required, self.line)

    def _relations(self, element: etree._Element) -> list[Relation]:
        attributes = Attributes(element)
        listed = [self._moment(Attributes(child).text("ref")) for child in element]
        if attributes.tag == "synchronize":
            return [Relation(moment, listed[0]) for moment in listed[1:]]
        if attributes.tag not in ("before", "after"):
            message = f"<{attributes.tag}> is no constraint. Use <synchronize>, <before> or <after>."
            raise Fault(Failure.CUSTOM_BEHAVIOR_NOT_SUPPORTED, message)
        bound = self._moment(attributes.text("ref"))
        pairs = ((moment, bound) if attributes.tag == "before" else (bound, moment) for moment in listed)
        return [Relation(first, second, equal=False) for first, second in pairs]

    def _moment(self, expression: str) -> Moment:
        moment = read_moment(expression, self._ids)
        if moment.block is None and moment.behaviour not in self._ids and moment.point in PLAIN:
            moment = Moment(BLOCK, moment.point, moment.offset, block=moment.behaviour)
        return replace(moment, block=None) if moment.block == self.block.id else moment

    def _warn_of_strangers(self, part: str, attributes: Attributes) -> None:
        for message in attributes.strangers()[:20]:
            self._warn(part, Failure.CUSTOM_ATTRIBUTE_NOT_SUPPORTED, message)

    def _warn(self, part: str, kind: Failure, message: str) -> None:
        self.warnings.append(
            Warned(0, "", self.block.id, part, kind, f"{self.block.place(self.line)}: {message}")
        )


def _line(element: etree._Element) -> int:
    line: object = element.sourceline
    return line if isinstance(line, int) else 1
