"""Cuts a stream of bytes into command lines and XML documents, wherever the network has split it."""

import codecs
import re
from dataclasses import dataclass

from vrguide.errors import InputError
from vrguide.files import decode

MOST_LINE_BYTES = 4096
MOST_BLOCK_BYTES = 65_536

_BLANK = re.compile(rb"(?:\s+|%b)*+" % codecs.BOM_UTF8)
_FULL_STOP = re.compile(rb"\n\.\r?\n")
_MARKUP = re.compile(
    rb"""<(?:(?P<aside>!--|!\[CDATA\[)
    |(?P<closing>/)?(?P<name>[^\s<>/!?]++)(?P<rest>(?:[^<>"']++|"[^<"]*+"|'[^<']*+')*+>)?)""",
    re.VERBOSE,
)
_ENDS_OF_ASIDES = {b"!--": b"-->", b"![CDATA[": b"]]>"}
_LOOK_BACK = len(b"<![CDATA[")  # the longest mark that a split can cut in two


@dataclass(frozen=True, slots=True)
class Command:
    text: str


@dataclass(frozen=True, slots=True)
class Document:
    text: str


class Framer:
    """A message that begins with `<` lasts until its root closes, or until a line with only a full stop.

    Only tags with the root's name are counted, so a block with a wrong tag inside still ends where it should.
    """

    def __init__(self) -> None:
        self._buffer = bytearray()
        self._begin()

    def _begin(self) -> None:
        self._searched = 0  # for a full stop, up to here
        self._scanned = self._depth = 0
        self._root: bytes | None = None
        self._awaited = b""  # the end of the comment or CDATA that is open

    def feed(self, data: bytes) -> None:
        self._buffer += data

    def take(self, *, last: bool = False) -> Command | Document | None:
        """The next whole message. If no more will come, an unfinished one is given as it is."""
        blank = _BLANK.match(self._buffer)
        del self._buffer[: blank.end() if blank else 0]
        if not self._buffer.startswith(b"<"):
            return self._command(last)
        stop = _FULL_STOP.search(self._buffer, max(self._searched - _LOOK_BACK, 0))
        self._searched = stop.start() if stop else len(self._buffer)
        end = self._end_of_root(self._searched)
        if (end or self._searched) > MOST_BLOCK_BYTES:
            raise InputError("block", f"it is larger than {MOST_BLOCK_BYTES} bytes", "Split it.")
        if end is None and stop is None and not (last and self._root):
            return None
        text = decode(bytes(self._buffer[: end or self._searched]))
        del self._buffer[: end or (stop.end() if stop else None)]
        self._begin()
        return Document(text)

    def _command(self, last: bool) -> Command | None:
        line, newline, _ = self._buffer[: MOST_LINE_BYTES + 1].partition(b"\n")
        if len(line) > MOST_LINE_BYTES:
            raise InputError("line", f"it is longer than {MOST_LINE_BYTES} bytes", "Begin a block with <.")
        if not (newline or (last and line)):
            return None
        del self._buffer[: len(line) + 1]
        return Command(line.decode(errors="replace").strip())

    def _end_of_root(self, limit: int) -> int | None:
        """Goes on from where it stopped the last time."""
        while self._leave_aside(limit) and (found := _MARKUP.search(self._buffer, self._scanned, limit)):
            if found["name"] and not found["rest"] and self._buffer.find(b"<", found.end(), limit) < 0:
                self._scanned = found.start()  # the rest of this tag is still to come
                return None
            self._scanned = found.end()
            if found["aside"]:
                self._awaited = _ENDS_OF_ASIDES[found["aside"]]
            elif self._closes_root(found):
                return found.end()
        self._scanned = max(self._scanned, limit - _LOOK_BACK)
        return None

    def _leave_aside(self, limit: int) -> bool:
        if self._awaited and (at := self._buffer.find(self._awaited, self._scanned, limit)) >= 0:
            self._scanned, self._awaited = at + len(self._awaited), b""
        return not self._awaited

    def _closes_root(self, tag: re.Match[bytes]) -> bool:
        name = tag["name"].lower()
        self._root = self._root or name
        if name != self._root:
            return False
        self._depth += -1 if tag["closing"] else 0 if tag[0].endswith(b"/>") else 1
        return self._depth <= 0
