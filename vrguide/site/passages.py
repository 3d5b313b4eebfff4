"""Evidence labels in a text: `[found: Dig report, 1938] The footings are here. [/found]`."""

import re
from collections.abc import Iterator
from dataclasses import replace

from vrguide.evidence import Claim, Kind
from vrguide.site.problems import Problem
from vrguide.site.site import Site
from vrguide.site.story import marked_words, sentence_edges

_TAG = re.compile(rf"\[ ?(/?) ?({'|'.join(Kind)}) ?(?::([^\[\]]*))?\](?!\()", re.IGNORECASE)
MOST_SOURCE = 200  # characters, which a caption can still hold
MOST_TAGS = 400  # in one text
_START, _END = "\x02", "\x03"

Span = tuple[int, int, Claim]  # the start and the end, in the text without its labels


def without_labels(text: str) -> tuple[str, list[Span], list[str]]:
    """The text, its labelled passages, and the tags that close nothing.

    A passage runs to its closing tag, to the next label, or to the end of the text.
    """
    plain, done, spans, strays = "", 0, list[Span](), []
    opened: tuple[int, Claim] | None = None
    for tag in _TAG.finditer(text):
        plain, done, kind = plain + text[done : tag.start()], tag.end(), Kind(tag[2].casefold())
        if tag[1] and not (opened and opened[1].kind is kind):
            strays.append(tag[0])
        if opened:
            spans.append((opened[0], len(plain.rstrip()), opened[1]))
        following = text[done : done + 1]
        if tag[1] and not following.isalnum() and following != "[":  # as in `here [/found].`
            plain = plain.rstrip()
        elif following == " " and not plain[-1:].strip():
            done += 1
        opened = None if tag[1] else (len(plain), Claim(kind, " ".join((tag[3] or "").split())))
    plain += text[done:]
    if opened:
        spans.append((opened[0], len(plain), opened[1]))
    return plain, spans, strays


def labelled_sentences(plain: str, spans: list[Span]) -> Iterator[tuple[str, tuple[Claim, ...]]]:
    """Each sentence as it is spoken, with the claims of the passages that reach into it."""
    words = marked_words(plain)[0]
    reaches = list(_in_words(plain, [span for span in spans if plain[span[0] : span[1]].strip()]))
    for first, end in sentence_edges(words):
        if claims := tuple(dict.fromkeys(claim for a, b, claim in reaches if a < end and b > first)):
            yield " ".join(words[first:end]), claims


def with_passages(site: Site, problems: list[Problem]) -> Site:
    """Takes the labels out of the texts and the answers, so that nothing else has to know of them."""
    sentences = dict[tuple[str, str], tuple[Claim, ...]]()

    def taken(text: str, language: str, place: str) -> str:
        if not (tags := len(_TAG.findall(text))):
            return text
        if tags > MOST_TAGS:
            problems.append(Problem(place, f"there are more than {MOST_TAGS} labels", "Remove some."))
            return text
        plain, spans, strays = without_labels(text)
        problems.extend(_problems(place, spans, strays))
        for sentence, claims in labelled_sentences(plain, spans):
            sentences.setdefault((sentence, language), claims)
        return plain.strip()

    texts = {
        key: replace(text, body=taken(text.body, key[1], text.place)) for key, text in site.texts.items()
    }
    entries = tuple(replace(e, answer=taken(e.answer, e.language, e.place)) for e in site.questions.entries)
    questions, evidence = (
        replace(site.questions, entries=entries),
        replace(site.evidence, sentences=sentences),
    )
    return replace(site, texts=texts, questions=questions, evidence=evidence)


def _in_words(plain: str, spans: list[Span]) -> Iterator[Span]:
    """The same spans by the numbers of spoken words. Two signs ride along through the other markup."""
    plain, signed, done = plain.replace(_START, "?").replace(_END, "?"), "", 0
    for start, end, _ in spans:
        signed, done = f"{signed}{plain[done:start]}{_START}{plain[start:end]}{_END}", end
    count, starts, ends = 0, list[int](), list[int]()
    for word in marked_words(signed + plain[done:])[0]:
        starts += [count] * word.count(_START)
        count += bool(word.strip(_START + _END))
        ends += [count] * word.count(_END)
    return zip(starts, ends, (claim for _, _, claim in spans), strict=False)


def _problems(place: str, spans: list[Span], strays: list[str]) -> Iterator[Problem]:
    for tag in strays:
        yield Problem(place, f'"{tag[:60]}" closes nothing', "Write [found: the source] the words [/found].")
    for _, _, claim in spans:
        if len(claim.source) > MOST_SOURCE:
            yield Problem(place, f"a source has more than {MOST_SOURCE} characters", "Shorten it.")
        elif not claim.source and claim.kind is not Kind.CONJECTURE:
            cause = f"a passage is labelled {claim.kind} with no source"
            yield Problem(place, cause, f"Write [{claim.kind}: the source].", "warning")
