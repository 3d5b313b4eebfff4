"""Text to a tree of nodes. It may have several roots, and a break in the XML costs only the block it is in.

Expat runs without namespaces, because real files leave prefixes undeclared. It reads inside a root of ours,
where no DOCTYPE is legal: no entity can be defined, and nothing outside the text is ever opened.
"""

import re
from xml.parsers import expat

from vrguide.bml.readers.breaks import explain_break
from vrguide.bml.readers.limits import DEEPEST, MOST_BREAKS, MOST_ELEMENTS
from vrguide.bml.readers.nodes import BLOCKS, Node
from vrguide.bml.readers.origin import Fault, Origin, shown
from vrguide.bml.readers.repairs import repaired

_ROOT = "vrguide.document"
_UNITS = BLOCKS | {"fmlapml"}
_DECLARATION = re.compile(r"\ufeff?(?:<\?xml [^<>\n]*>)?")
_OPENING = re.compile(rb"<((?:\w{1,40}:)?(?:bml|act|block))[\s/>]", re.IGNORECASE)
_ID = re.compile(rb"""[^<>]{0,1000}?\sid\s*=\s*["']([\w.-]{1,200})["']""")
_MISMATCH = expat.errors.codes[expat.errors.XML_ERROR_TAG_MISMATCH]


def parse(text: str, origin: Origin, first_line: int = 1) -> Node:
    """A node that holds the roots. Where the XML is broken, a node has a `fault`."""
    declaration = _DECLARATION.match(text)
    tree = _Tree(text[declaration.end() if declaration else 0 :], first_line)
    if (fault := tree.read_from(0)) is None:
        return tree.root
    if tree.is_full:
        tree = _Tree("", first_line)
        tree.add_fault(fault)
        return tree.root
    tree = _Tree(repaired(text, origin, first_line), first_line)
    start: int | None = 0
    for _ in range(MOST_BREAKS):
        if start is None or (fault := tree.read_from(start)) is None:
            return tree.root
        start = tree.skip_broken(fault)
    if start is not None:
        message = f"the XML is broken in {MOST_BREAKS} places, and the rest was not read. Correct those."
        tree.add_fault(Fault(message, line=tree.line_at(start)))
    return tree.root


class _Tree:
    def __init__(self, text: str, first_line: int) -> None:
        self.root = Node(_ROOT, {}, first_line, {})
        self._data = text.encode(errors="replace")
        self._open = [self.root]
        self._elements = 0
        self._unit: tuple[int, int] | None = None  # the depth and byte at which the open block began
        self._start = self._stop = 0  # the bytes between which the parser last read

    @property
    def is_full(self) -> bool:
        return self._elements > MOST_ELEMENTS

    def read_from(self, start: int) -> Fault | None:
        """Goes on inside the elements that are open. None if the rest is well-formed."""
        parser = expat.ParserCreate("utf-8")
        parser.buffer_text = True
        reopened = "".join(f"<{node.tag}>" for node in self._open).encode()
        parser.Parse(reopened)
        lines, shift, opened = self.line_at(start) - 1, start - len(reopened), self._open
        self._start = start

        def begin(tag: str, written: dict[str, str]) -> None:
            node = Node(tag, written, lines + parser.CurrentLineNumber, opened[-1].namespaces)
            self._elements += 1
            if self.is_full:
                raise Fault(f"there are more than {MOST_ELEMENTS:,} elements. Split it.", line=node.line)
            if len(opened) > DEEPEST:
                raise Fault(f"elements are nested more than {DEEPEST} deep. Close them.", line=node.line)
            if self._unit is None and node.name in _UNITS:
                self._unit = (len(opened), shift + parser.CurrentByteIndex)
            opened[-1].content.append(node)
            opened.append(node)

        def end(_: str) -> None:
            if len(opened) > 1:
                opened.pop()
            if self._unit and self._unit[0] == len(opened):
                self._unit = None

        parser.StartElementHandler, parser.EndElementHandler = begin, end
        parser.CharacterDataHandler = lambda text: opened[-1].content.append(text)
        try:
            parser.Parse(self._data[start:] + f"</{_ROOT}>".encode(), True)
        except Fault as fault:
            self._stop = len(self._data)
            return fault
        except expat.ExpatError as error:
            self._stop = shift + parser.ErrorByteIndex
            return Fault(self._explain(error.code), line=lines + error.lineno)
        finally:
            parser.StartElementHandler = None  # it refers to the parser
        return None

    def skip_broken(self, fault: Fault) -> int | None:
        """Gives the fault to the block that holds it. Returns the byte at which the next one begins."""
        tag = max(self._data.rfind(b"<", self._start, self._stop + 1), self._start)
        if self._unit:
            depth, begun = self._unit
            self._open[depth].fault, name = fault, self._open[depth].tag.encode()
            del self._open[depth:]
            self._unit = None
        elif opening := _OPENING.match(self._data, tag):
            begun, name, named = tag, opening[1], _ID.match(self._data, tag + 1)
            self.add_fault(fault, {"id": named[1].decode()} if named else {})
        else:
            self.add_fault(fault)
            return self._next_block(max(self._stop, self._start + 1))
        boundary = re.compile(rb"</?%s[\s/>]" % re.escape(name), re.IGNORECASE).search(self._data, begun + 1)
        return self._next_block(boundary.start()) if boundary else None

    def add_fault(self, fault: Fault, written: dict[str, str] | None = None) -> None:
        node = Node("bml", written or {}, fault.line, {})
        node.fault = fault
        self._open[-1].content.append(node)

    def line_at(self, byte: int) -> int:
        return self.root.line + self._data.count(b"\n", 0, byte)

    def _next_block(self, byte: int) -> int | None:
        opening = _OPENING.search(self._data, byte) if not self.is_full else None
        return opening.start() if opening else None

    def _explain(self, code: int) -> str:
        inner = self._open[-1]
        if code == _MISMATCH and inner is self.root:
            return "mismatched tag: it closes nothing. Remove it."
        if code == _MISMATCH:
            tag = shown(inner.tag)
            return f"mismatched tag: <{tag}> from line {inner.line} is still open. Close it with </{tag}>."
        return explain_break(code, self._data, self._stop)
