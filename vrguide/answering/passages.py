"""All that the guide may say in answer, in one language: the curator's answers and the stories."""

import re
from dataclasses import dataclass

from vrguide.site.site import Site
from vrguide.site.story import marked_sentences, marked_words

_MOST_NAMES = 40  # Whisper's prompt holds some 220 tokens


@dataclass(frozen=True, slots=True)
class Passage:
    feature: str | None
    text: str  # what is said, with its links
    gist: str  # the part of it that is searched, without links
    wordings: tuple[str, ...] = ()  # the questions that the curator wrote it for


@dataclass(frozen=True, slots=True)
class Story:
    title: str
    text: str  # empty where a script is all that there is to a feature


@dataclass(frozen=True, slots=True)
class Library:
    language: str
    passages: tuple[Passage, ...]
    stories: dict[str, Story]  # by feature
    names: tuple[str, ...]  # that a recogniser would not expect
    caution: float = 0.0


def library_of(site: Site, language: str) -> Library:
    passages = []
    for entry in site.questions.entries:
        if entry.language == language and (text := entry.answer or site.story(entry.feature or "", language)):
            passages.append(Passage(entry.feature, text, plain(entry.answer), entry.wordings))
    for feature in site.features:
        passages += _excerpts(feature, marked_sentences(site.story(feature, language)))
    stories = {name: Story(site.title(name, language), site.story(name, language)) for name in site.features}
    return Library(language, tuple(passages), stories, _names(site, passages), site.questions.caution)


def plain(text: str) -> str:
    return " ".join(marked_words(text)[0])


def _excerpts(feature: str, sentences: list[str]) -> list[Passage]:
    """Each sentence between its neighbours, which say who "he" is and how sure we are."""
    return [
        Passage(feature, " ".join(sentences[max(at - 1, 0) : at + 2]), plain(sentence))
        for at, sentence in enumerate(sentences)
    ]


def _names(site: Site, passages: list[Passage]) -> tuple[str, ...]:
    """The site's own, the words with a pronunciation, and then whatever has a capital inside a sentence."""
    text = " ".join(passage.gist for passage in passages)
    listed = {word for entries in site.pronunciations.values() for word, _ in entries}
    pronounced = [word for word in re.findall(r"\w+", text) if word.casefold() in listed]
    capitals = [word for word in re.findall(r"(?<=[\w,] )\w{3,}", text) if word.istitle()]
    return tuple(dict.fromkeys([site.name, *pronounced, *capitals]))[:_MOST_NAMES]
