"""What people write that is not XML, though its meaning is clear. Every line keeps its number."""

import re
from functools import partial
from html.entities import html5

from vrguide.bml.readers.origin import Origin

# Each branch that may run far also ends at the end of the text, so that nothing is searched twice.
_IRREGULAR = re.compile(
    r"""(?P<kept><!\[CDATA\[.*?(?:]]>|\Z))
      | (?P<blank><!--.*?-->|<\?xml\s[^<>]*+>|<!DOCTYPE[^\[<>]*+(?:\[[^\]]*+]\s*+)?>
          | [\x00-\x08\x0b\x0c\x0e-\x1f\ufeff]+)
      | (?P<unclosed><!--.*|<!DOCTYPE.*)
      | (?P<pasted><[\w:/][^<>\xa0“”„‘’]*+[\xa0“”„‘’][^<>]*+>)
      | &(?P<entity>[\w.-]{1,40};)
      | (?P<ampersand>&)(?!\#\w{1,10};)""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
# In a tag that came from a word processor or a web page. What stands in straight quotes is let be.
_PASTED = re.compile(
    r"""(?P<equals>=[ \t\n]*+)(?:"[^"]*+"|'[^']*+'"""
    r"""|[“”„](?P<double>[^"“”„]*+)["“”]|[‘’](?P<single>[^"‘’]*+)[‘’])|\xa0"""
)
_XML_ENTITIES = ("amp;", "lt;", "gt;", "quot;", "apos;")


def repaired(text: str, origin: Origin, first_line: int) -> str:
    """Without comments, declarations and DOCTYPE, so that no entity is ever defined."""
    ampersands: list[int] = []

    def mend(found: re.Match[str], start: int = 0) -> str:
        if found["blank"]:
            return "\n" * found[0].count("\n")
        if found["pasted"]:
            return "<" + _IRREGULAR.sub(
                partial(mend, start=found.start()), _PASTED.sub(_retyped, found[0][1:])
            )
        if found["ampersand"]:
            ampersands.append(start + found.start())
            return "&amp;"
        if found["entity"] in html5 and found["entity"] not in _XML_ENTITIES:
            return "".join(f"&#{ord(character)};" for character in html5[found["entity"]])
        return found[0]

    mended = _IRREGULAR.sub(mend, text)
    if ampersands:
        line = first_line + text.count("\n", 0, ampersands[0])
        origin.warn(line, 'a lone "&" is not valid XML, and was read as text. Write "&amp;".')
    return mended


def _retyped(found: re.Match[str]) -> str:
    if found.lastgroup in ("double", "single"):
        return f'{found["equals"]}"{found[found.lastgroup]}"'
    return found[0].replace("\xa0", " ")
