"""A curator's text as sentences of words, with the things to point at: `Look at [the well](well).`"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from vrguide.site.marks import Mark, unmarked
from vrguide.site.spreadsheet import id_in

_LINK = re.compile(r"\[([^\[\]]+)\]\(\s*([^()\s]+(?: +[^()\s]+)*)\s*\)")
_ENDING = re.compile(r"[.!?…。][\"'”’»)]*$")
_SHORT_FORM = re.compile(
    r"\(?(?:(?:[^\W\d]\.)+|\d\d?\.|(?:Mr|Mrs|Ms|Mt|[Dd]r|St|[Pp]rof|[Cc]a|No|[Nn]r|vs|approx|cf)\."
    r"|(?i:bl\.a|f\.eks|dvs|kl|pga|hhv|jf|inkl|iflg|ifm|omkr)\.)"
)
_PAUSE = (",", ";", ":")
MOST_WORDS = 45  # a longer sentence is split, so that its caption fits and the guide can stop in time


@dataclass(frozen=True, slots=True)
class Link:
    word: int  # the first of its words in the sentence
    target: str


@dataclass(frozen=True, slots=True)
class Sentence:
    words: tuple[str, ...]
    links: tuple[Link, ...] = ()
    marks: tuple[Mark, ...] = ()

    @property
    def text(self) -> str:
        return " ".join(self.words)


def marked_words(text: str) -> tuple[list[str], dict[int, str]]:
    """The words, and the name in each link's round brackets by the number of its first word."""
    text, plain, targets, done = unmarked(text)[0], "", {}, 0
    for link in _LINK.finditer(text):
        plain += text[done : link.start()]
        if label := link[1].strip():
            targets[len((plain + label[0]).split()) - 1] = link[2]
        plain += label
        done = link.end()
    return (plain + text[done:]).split(), targets


def sentences(text: str) -> tuple[Sentence, ...]:
    words, targets = marked_words(text)
    found, marks = [], _marks(text, len(words))
    for first, end in sentence_edges(words):
        links = tuple(Link(at - first, id_in(targets[at])) for at in range(first, end) if at in targets)
        own = tuple(
            Mark(mark.first - first, min(mark.last, end - 1) - first, mark.name, mark.bare)
            for mark in marks
            if first <= mark.first < end
        )
        found.append(Sentence(tuple(words[first:end]), links, own))
    return tuple(found)


def _marks(text: str, count: int) -> list[Mark]:
    plain, spans = unmarked(text)
    marks = []
    for start, end, name in spans:
        before, through = (_LINK.sub(r"\1", plain[:at]) for at in (start, end))
        bare, spaced = not plain[start:end].strip(), plain[start : start + 1].isspace()
        first = min(len(f"{before}{' ' * spaced}x".split()), count) - 1
        marks.append(Mark(first, first if bare else max(len(through.split()) - 1, first), name, bare))
    return marks


def marked_sentences(text: str) -> list[str]:
    """Each sentence as it was written, with its links. A link that runs over an ending joins two."""
    text = unmarked(text)[0]
    links = [link.span() for link in _LINK.finditer(text)]
    # Blanking a link's markup leaves every word where it stands in the text.
    blanked = _LINK.sub(lambda link: f"\0{link[1]}".ljust(len(link[0]), "\0"), text)
    found = [word for word in re.finditer(r"\S+", blanked) if word[0].strip("\0")]
    starts = [found[first].start() for first, _ in sentence_edges([w[0].replace("\0", "") for w in found])]
    cuts = [at for at in starts[1:] if not any(start < at < end for start, end in links)]
    return [text[a:b].strip() for a, b in pairwise([0, *cuts, len(text)])] if found else []


def sentence_edges(words: list[str]) -> Iterator[tuple[int, int]]:
    end = 0
    while end < len(words):
        first, end = end, _end_of_sentence(words, end)
        yield first, end


def pauses_after(word: str) -> bool:
    return word.endswith(_PAUSE)


def ends_clause(word: str) -> bool:
    return pauses_after(word) or _ENDING.search(word) is not None


def _end_of_sentence(words: list[str], first: int) -> int:
    limit = first + MOST_WORDS
    for at in range(first + 1, min(len(words), limit + 1)):
        if (
            _ENDING.search(words[at - 1])
            and not _SHORT_FORM.fullmatch(words[at - 1])
            and not words[at][0].islower()
        ):
            return at
    if len(words) <= limit:
        return len(words)
    return next(
        (at for at in range(limit, first + MOST_WORDS // 3, -1) if pauses_after(words[at - 1])), limit
    )
