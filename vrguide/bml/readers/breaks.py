"""Why XML is broken, in the words of whoever typed it. Expat itself says little but "invalid token"."""

import re
from xml.parsers.expat import ErrorString, errors

from vrguide.bml.readers.origin import shown

_REACH = 2000  # bytes searched on either side of the break
_DUPLICATE = errors.codes[errors.XML_ERROR_DUPLICATE_ATTRIBUTE]
_UNDEFINED_ENTITY = errors.codes[errors.XML_ERROR_UNDEFINED_ENTITY]
_TAG = r"""</?(?P<tag>[\w:.-]++)(?:\s++[\w:.-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'))*"""
_NAME = r"(?P<name>[\w:.-]++)"
# Each is matched from the last "<" before the break, with NUL standing at the break. The first fit wins.
_SLIPS = [
    (re.compile(pattern), message)
    for pattern, message in (
        (r"[^\0]*\0<!--", 'a comment is never closed. End it with "-->".'),
        (r"<\0", 'a lone "<" is not valid XML. Write "&lt;".'),
        (rf"{_TAG}\s*/?\0<", '<{tag}> lacks its ">". Add it.'),
        (rf"{_TAG}\s+{_NAME}\s*=\s*\0", '{name} in <{tag}> has no quotes. Write {name}="...".'),
        (rf"{_TAG}\s+{_NAME}\s*\0", '{name} in <{tag}> has no value. Write {name}="...".'),
        (
            rf"""{_TAG}\s+{_NAME}\s*=\s*(?:"[^"]*\0<|'[^']*\0<|"[^"]*=\s*"\0)""",
            '{name} in <{tag}> lacks its closing quote. Add it, or write "&lt;" for a "<" in the value.',
        ),
        (rf"{_TAG}\0{_NAME}\s*=", "<{tag}> has no space before {name}. Add one."),
    )
]


def explain_break(code: int, data: bytes, at: int) -> str:
    """Cause and remedy of expat's error `code` at that byte."""
    begin = max(data.rfind(b"<", max(at - _REACH, 0), at), 0)
    before, after = (
        part.decode(errors="replace") for part in (data[begin:at][-_REACH:], data[at : at + _REACH])
    )
    if code == _UNDEFINED_ENTITY:
        return 'entities are never expanded. Write their text out, or "&amp;" for a plain "&".'
    if code == _DUPLICATE:
        return f"the attribute {shown(after.partition('=')[0].strip())} is written twice. Remove one."
    marked = f"{before}\0{after}"
    for pattern, message in _SLIPS:
        if found := pattern.match(marked):
            return message.format_map({part: shown(text) for part, text in found.groupdict().items()})
    near = " ".join("".join(filter(_is_visible, before[-30:] + after[:20])).split())
    return f'this is not valid XML near "{near}": {ErrorString(code)}. Correct it.'


def _is_visible(character: str) -> bool:
    return character.isprintable() or character.isspace()
