"""Writes text back in the encoding and with the line ends that its file had."""

import codecs

from vrguide.files import decode

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)


def exact_text(data: bytes) -> str:
    """As `decode` reads it, but with its own line ends."""
    return (_spelling(data) or (b"", "", decode(data)))[2]


def line_end(text: str) -> str:
    """The one that ends the first line."""
    first = text.partition("\n")[0]
    return (
        "\n" if "\r" not in first else "\r\n" if first.find("\r") == len(first) - 1 < len(text) - 1 else "\r"
    )


def encoded_like(text: str, old: bytes) -> bytes:
    """If the old encoding lacks a letter, UTF-8 takes over, with the mark by which Excel knows it."""
    if spelling := _spelling(old):
        data = spelling[0] + text.encode(spelling[1], errors="replace")
        if decode(data) == _plain(text):
            return data
    return codecs.BOM_UTF8 + text.encode(errors="replace")


def rewritten(text: str, old: bytes) -> bytes:
    """The whole of a file, given with plain line ends."""
    if _plain(text) == decode(old):
        return old
    return encoded_like(_plain(text).replace("\n", line_end(exact_text(old))), old)


def _plain(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def _spelling(data: bytes) -> tuple[bytes, str, str] | None:
    """The mark, the encoding and the text, if one encoding accounts for every byte."""
    marked = [(mark, encoding) for mark, encoding in _MARKS if data.startswith(mark)]
    unmarked = [(b"", encoding) for encoding in ("utf-8", "cp1252", "utf-16-le", "utf-16-be")]
    meant = decode(data)
    for mark, encoding in marked or unmarked:
        text = data[len(mark) :].decode(encoding, errors="replace")
        if _plain(text) == meant:
            return mark, encoding, text.rstrip("\x1a")
    return None
