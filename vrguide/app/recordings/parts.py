"""Everything at a site that can be recorded, and what the file of each is called."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from vrguide.bml.actions import Speech
from vrguide.bml.reading import Reading
from vrguide.minds.phrasebook import Phrasebook
from vrguide.site.site import GUIDE, PHRASE, Site
from vrguide.site.story import Sentence, marked_words, sentences
from vrguide.visit.adapting import actions
from vrguide.visit.targets import as_known

KINDS = ("story", "script", "answer", "phrase")
_NAMING_WORDS = 6
_NAMING_LETTERS = 60


@dataclass(frozen=True, slots=True)
class Part:
    """What one recording says."""

    name: str
    language: str
    kind: str  # one of KINDS
    actor: str
    lines: tuple[str, ...]  # each is spoken by itself

    @property
    def text(self) -> str:
        return " ".join(self.lines)

    @property
    def stem(self) -> str:
        return f"{self.name}_{self.language}"


def words_of(text: str) -> tuple[str, ...]:
    """Without letter case and punctuation."""
    return tuple(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).casefold()))


def parts_of(site: Site, scripts: Mapping[str, Reading]) -> list[Part]:
    """By language, and then in the order of KINDS. No two have the same name, or say the same."""
    parts: dict[object, Part] = {}
    uses: Counter[tuple[str, ...]] = Counter()
    for language in site.languages:
        for part in _parts(site, scripts, language):
            said = (language, part.actor, part.text)
            if words_of(part.text) and said not in parts:
                uses[words_of(part.stem)] += 1
                count = uses[words_of(part.stem)]
                parts[said] = replace(part, name=f"{part.name}.{count}") if count > 1 else part
    return list(parts.values())


def _parts(site: Site, scripts: Mapping[str, Reading], language: str) -> Iterator[Part]:
    def of_the_guide(name: str, kind: str, said: tuple[Sentence, ...]) -> Part:
        return Part(name, language, kind, GUIDE, tuple(sentence.text for sentence in said))

    phrasebook = Phrasebook(site, language)
    for feature in site.features:
        yield of_the_guide(feature, "story", phrasebook.story(feature))
    for thing in (name for name, each in site.objects.items() if each.selectable):
        yield of_the_guide(thing, "story", phrasebook.story(thing))
    for feature, script in scripts.items():
        yield from _script_parts(site, feature, script, language)
    for entry in site.questions.entries:
        if entry.language == language:
            yield of_the_guide(f"answer.{_slug(entry.wordings[0])}", "answer", sentences(entry.answer))
    for name, said in phrasebook.wordings():
        yield of_the_guide(PHRASE + name, "phrase", said)


def _script_parts(site: Site, feature: str, script: Reading, language: str) -> Iterator[Part]:
    for block, speech in actions(script):
        if not isinstance(speech, Speech) or speech.recording:
            continue
        actor = (as_known(block.actor, site.characters) or block.actor) if block.actor else GUIDE
        if (speech.language or language).casefold() != language:
            continue
        if not speech.row:
            yield Part(f"{feature}.{_slug(speech.text)}", language, "script", actor, (speech.text,))
        elif text := site.texts.get((row := speech.row.strip().casefold(), language)):
            name = re.sub(r"[^\w.-]+", "-", row).strip(".")
            yield Part(name, language, "script", actor, (" ".join(marked_words(text.body)[0]),))


def _slug(text: str) -> str:
    return "-".join(words_of(text)[:_NAMING_WORDS])[:_NAMING_LETTERS]
