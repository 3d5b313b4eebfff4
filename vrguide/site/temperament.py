"""What moves the guide and how it shows: the standard `temperament.toml`, with a site's own laid over it."""

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TypeAlias

from vrguide.errors import suggest
from vrguide.site.fields import Fields
from vrguide.site.names import language_code
from vrguide.site.problems import Problem, refuse_errors

FILE, FORMAT = "temperament.toml", 1
NEUTRAL = "neutral"
KINDS = ("gesture", "head", "face", "gaze", "pointing")
MOST_EMOTIONS = 20

Stirring: TypeAlias = Mapping[str, float]  # what is added to each emotion


@dataclass(frozen=True, slots=True)
class Emotion:
    face: str = ""
    arms: str = ""  # a pose
    half_life: float = 30.0  # seconds


@dataclass(frozen=True, slots=True)
class WordClass:
    shows: tuple[tuple[str, str], ...] = ()  # one of KINDS, and a lexeme or a target
    words: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by language; `burn*` is a stem
    stirs: Stirring = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Temperament:
    emotions: Mapping[str, Emotion] = field(default_factory=dict)
    events: Mapping[str, Stirring] = field(default_factory=dict)  # by a phrase, a feature, `asked` or `told`
    classes: Mapping[str, WordClass] = field(default_factory=dict)
    words: Mapping[tuple[str, str], Mapping[str, str]] = field(
        default_factory=dict
    )  # language, name: emotion
    silence: float = 0.0  # seconds in which nobody speaks, before he remarks on it. Zero: never
    quiet: float = 0.0  # and in which she asks for nothing
    business: tuple[str, ...] = ()  # gestures


@cache
def standard_temperament() -> Temperament:
    path = Path(__file__).with_name(FILE)
    problems: list[Problem] = []
    root = Fields(tomllib.loads(path.read_text(encoding="utf-8")), str(path), "", problems)
    root.pass_over("format")
    temperament = read_temperament(root, Temperament())
    refuse_errors(problems)
    return temperament


def read_temperament(root: Fields, base: Temperament) -> Temperament:
    emotions, table = dict(base.emotions), root.table("emotions")
    for name in table.names():
        emotions[name.casefold()] = _emotion(table.table(name), emotions.get(name.casefold(), Emotion()))
    if len(emotions) > MOST_EMOTIONS:
        table.complain("", f"there are more than {MOST_EMOTIONS}", "Remove some.")
    events, table = dict(base.events), root.table("events")
    events |= {name.casefold(): _stirring(table.table(name), emotions) for name in table.names()}
    classes, table = dict(base.classes), root.table("classes")
    for name in table.names():
        known = classes.get(name.casefold(), WordClass())
        classes[name.casefold()] = _word_class(table.table(name), known, emotions)
    words, table = dict(base.words), root.table("words")
    for language in table.names():
        sets = table.table(language)
        words |= {
            (language_code(language), name.casefold()): _by_emotion(sets, name, emotions)
            for name in sets.names()
        }
    temperament = Temperament(
        emotions,
        events,
        classes,
        words,
        root.number("silence", base.silence, 0, 3600),
        root.number("quiet", base.quiet, 0, 3600),
        tuple(filter(None, root.texts("business", list(base.business)))),
    )
    root.refuse_strangers()
    return temperament


def _emotion(table: Fields, base: Emotion) -> Emotion:
    face, arms = table.get("face", str, base.face), table.get("arms", str, base.arms)
    return Emotion(
        face.strip().upper(), arms.strip().upper(), table.number("half_life", base.half_life, 1, 3600)
    )


def _emotions_in(table: Fields, emotions: Collection[str]) -> list[str]:
    for name in table.names():
        if name.casefold() not in emotions:
            table.pass_over(name)
            table.complain(name, "there is no such emotion", suggest(name, list(emotions)))
    return [name for name in table.names() if name.casefold() in emotions]


def _stirring(table: Fields, emotions: Collection[str]) -> Stirring:
    return {name.casefold(): table.number(name, 0, -1, 1) for name in _emotions_in(table, emotions)}


def _word_class(table: Fields, base: WordClass, emotions: Collection[str]) -> WordClass:
    shows = []
    for written in table.texts("shows", [":".join(show) for show in base.shows]):
        kind, _, name = (part.strip() for part in written.rpartition(":"))
        kind = kind.casefold() or KINDS[0]
        if kind not in KINDS or not name:
            remedy = (
                f'Write a gesture, or a kind and a name, as in "head:NOD". The kinds: {", ".join(KINDS)}.'
            )
            table.complain("shows", f'"{written}" is nothing that he can show', remedy)
        shows.append((kind, name.casefold() if kind in ("gaze", "pointing") else name.upper()))
    words, listed = dict(base.words), table.table("words")
    for language in listed.names():
        added = listed.get(language, str, "").casefold().replace(",", " ").split()
        words[language_code(language)] = (*words.get(language_code(language), ()), *added)
    return WordClass(tuple(shows), words, {**base.stirs, **_stirring(table.table("stirs"), emotions)})


def _by_emotion(sets: Fields, name: str, emotions: Collection[str]) -> dict[str, str]:
    if not sets.has_table(name):
        return {NEUTRAL: sets.get(name, str, "")}
    table = sets.table(name)
    words = {each.casefold(): table.get(each, str, "") for each in _emotions_in(table, [NEUTRAL, *emotions])}
    if NEUTRAL not in words:
        table.complain("", "there is no word for when he is calm", f'Add {NEUTRAL} = "...".')
    return words
