"""The verb table, with the adverbs and nouns: the standard ones, and those of a site's `stories.toml`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from vrguide.errors import suggest
from vrguide.minds.stories.concepts import Manner
from vrguide.minds.stories.moves import VARIABLES, Move, read_moves
from vrguide.site.extras import open_extra
from vrguide.site.fields import Fields
from vrguide.site.problems import Problem, refuse_errors
from vrguide.site.site import EGO, Site

FILE, FORMAT = "stories.toml", 1
SLOTS = ("PERSON", "PROP", "THING", "PATH", "WORDS")
SUBJECT = "SUBJECT"
_MOST_TIMES = 10


@dataclass(frozen=True, slots=True)
class Verb:
    name: str
    forms: frozenset[str]
    frames: tuple[tuple[str, ...], ...]  # what may follow it: slots and plain words
    moves: tuple[Move, ...]
    steps: tuple[tuple[str, ...], ...]  # the simpler clauses that it stands for, in place of moves
    says: str  # if the story quotes nothing
    prompts: bool  # a "he" that follows is its PERSON
    brief: bool  # what follows does not wait for it
    state: bool
    mutual: bool  # as if "each other" followed


@dataclass(slots=True)
class Vocabulary:
    verbs: dict[str, Verb] = field(default_factory=dict)  # the site's come first
    adverbs: dict[str, Manner] = field(default_factory=dict)
    nouns: dict[str, tuple[str, ...]] = field(default_factory=dict)
    pronouns: dict[str, str] = field(default_factory=dict)  # "he" or "she", by character

    def senses(self, word: str) -> list[Verb]:
        return [verb for verb in self.verbs.values() if word in verb.forms]


def read_vocabulary(site: Site) -> Vocabulary:
    """Raises all the errors of the site's file together."""
    problems: list[Problem] = []
    vocabulary = Vocabulary()
    folders = [site.file.parent] if site.file.suffix else []
    for folder in (*folders, Path(__file__).parent):
        if root := open_extra(folder, FILE, FORMAT, problems):
            _add(vocabulary, root, site)
            root.refuse_strangers()
    refuse_errors(problems)
    return vocabulary


def _add(vocabulary: Vocabulary, root: Fields, site: Site) -> None:
    verbs, adverbs, nouns, pronouns = map(root.table, ("verbs", "adverbs", "nouns", "pronouns"))
    for name in verbs.names():
        vocabulary.verbs.setdefault(name.casefold(), _verb(name.casefold(), verbs.table(name)))
    for word in adverbs.names():
        entry = adverbs.table(word)
        pace, times = entry.number("pace", 1.0, 0.3, 2), round(entry.number("times", 1, 1, _MOST_TIMES))
        manner = Manner(word, pace, times, entry.get("face", str, ""))
        vocabulary.adverbs.setdefault(word.casefold(), manner)
    known = {name.casefold(): name for name in (EGO, *site.characters, *site.props, *site.targets())}
    for noun in nouns.names():
        vocabulary.nouns[noun] = tuple(_named(nouns, noun, known))
    for name in pronouns.names():
        pronoun = pronouns.get(name, str).strip().casefold()
        if name.casefold() not in known:
            pronouns.complain(name, "there is no such character", suggest(name, site.characters))
        elif pronoun not in ("he", "she"):
            pronouns.complain(name, f'"{pronoun}" does not fit here', 'Write "he" or "she".')
        vocabulary.pronouns[name.casefold()] = pronoun


def _named(nouns: Fields, noun: str, known: Mapping[str, str]) -> Iterator[str]:
    for name in (part.strip() for part in nouns.get(noun, str).split(",")):
        if name.casefold() in known:
            yield known[name.casefold()]
        else:
            nouns.complain(noun, f'the site has no "{name}"', suggest(name, known.values()))


def _verb(name: str, entry: Fields) -> Verb:
    frames = tuple(map(_pattern, entry.texts("frames", [""])))
    steps = tuple(map(_pattern, entry.texts("steps", [])))
    for key, patterns, known in (("frames", frames, SLOTS), ("steps", steps, (*SLOTS[:3], SUBJECT))):
        for slot in {word for words in patterns for word in words if word.isupper()} - set(known):
            entry.complain(key, f"there is no slot {slot}", suggest(slot, known))
    bml = entry.get("bml", str, "")
    moves: tuple[Move, ...] = ()
    try:
        moves = read_moves(bml)
    except ValueError as error:
        entry.complain("bml", str(error), 'Write behaviours such as <gesture id="act" lexeme="WAVE"/>.')
    for variable in sorted(set(re.findall(r"\{(\w*)\??\}", bml)) - set(VARIABLES)):
        entry.complain("bml", f"there is no variable {{{variable}}}", suggest(variable, VARIABLES))
    if bool(bml.strip()) == bool(steps):
        entry.complain("", "a verb has either bml or steps", "Give it one of the two.")
    forms = frozenset(form for written in entry.texts("words", [name]) for form in _forms(written))
    flags = (entry.get(key, bool, False) for key in ("prompts", "brief", "state", "mutual"))
    return Verb(name, forms, frames, moves, steps, entry.get("says", str, ""), *flags)


def _pattern(written: str) -> tuple[str, ...]:
    return tuple(word if word.isupper() else word.casefold() for word in written.split())


def _forms(written: str) -> list[str]:
    """Of "walk", or of "run ran" with its irregular forms. Misspellings such as "stoped" do no harm."""
    base, *irregular = written.casefold().split() or [""]
    stems = (base, base.removesuffix("e"), base + base[-1:], base.removesuffix("y") + "i")
    return [base, base + "s", *irregular, *(stem + end for stem in stems for end in ("es", "ed", "ing"))]
