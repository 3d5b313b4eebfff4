"""A story's text as sentences of words, marks and quotations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

QUOTE = '"'  # begins a token that is a quotation, and is the whole of one that never ends
_TOKEN = re.compile(
    r"""(?P<remark>^[ \t]*\#.*) | (?P<gap>\n[ \t]*(?=\n))
    | ["“„«](?P<said>(?:[^"“”«»\n]|\n(?![ \t]*\n))*+)["”“»]
    | (?<!\w)['‘](?P<single>(?:[^'‘’\n]|(?<=\w)['’](?=\w))*+)['’]
    | (?P<word>\w+(?:['’-]\w+)*) | (?P<mark>\S)""",
    re.VERBOSE | re.MULTILINE,
)
_ENDINGS = (".", "!", "?", "…")
_OPENERS = ("The", "A", "He", "She", "They", "Then", "Meanwhile", "While", "As", "After", "When")


@dataclass(frozen=True, slots=True)
class Sentence:
    line: int
    text: str
    tokens: tuple[str, ...]  # words are in lower case


def is_quotation(token: str) -> bool:
    return token.startswith(QUOTE)


def split(text: str) -> Iterator[Sentence]:
    """A line that begins with # is a remark."""
    line, counted = 1, 0
    for found in _groups(text):
        start = found[0].start()
        line, counted = line + text.count("\n", counted, start), start
        tokens = tuple(_token(each) for each in found if each["mark"] not in _ENDINGS)
        if any(each[0] == "." for each in found[:-1]) and tokens[0].endswith(","):
            tokens = (tokens[0][:-1] + ".", *tokens[1:])  # he has ended a sentence before he speaks on
        if tokens:
            yield Sentence(line, " ".join(text[start : found[-1].end()].split()), tokens)


def _groups(text: str) -> Iterator[list[re.Match[str]]]:
    group: list[re.Match[str]] = []
    for found, following in pairwise([*_TOKEN.finditer(text), None]):
        assert found
        blank = found.lastgroup in ("remark", "gap")
        if group and (blank or (_is_over(group, found) and not _speaks_on(group, found, following))):
            yield group
            group = []
        if not blank:
            group.append(found)
    if group:
        yield group


def _is_over(group: list[re.Match[str]], following: re.Match[str]) -> bool:
    """A quotation's full stop ends the sentence too, unless the speaker is still to be named."""
    last = _token(group[-1])
    if not is_quotation(last):
        return last in _ENDINGS
    return len(group) > 1 and last.endswith(_ENDINGS) and not (following[0].islower() or following[0] == ",")


def _speaks_on(group: list[re.Match[str]], found: re.Match[str], following: re.Match[str] | None) -> bool:
    """As in `"Stop!" he said. "Who is there?"`, if the second is on that line and has no speaker itself."""
    if not (is_quotation(_token(group[0])) and group[-1][0] == "." and is_quotation(said := _token(found))):
        return False
    if "\n" in found.string[group[-1].end() : found.start()] or not said.endswith(_ENDINGS):
        return False
    return (
        following is None
        or following[0] in _OPENERS
        or is_quotation(_token(following))
        or ("\n" in found.string[found.end() : following.end()] and not following[0].islower())
    )


def _token(found: re.Match[str]) -> str:
    if found.lastgroup in ("said", "single"):
        return QUOTE + " ".join(found[found.lastgroup].split())
    return QUOTE if found[0] in "“”„«»" else found[0].casefold().replace("’", "'")
