"""The standard rules with a site's own laid over them, ready to be matched in one language."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from vrguide.bml.actions import Animation, Gesture
from vrguide.bml.timing import Refusal
from vrguide.body.clips import gesture_for
from vrguide.body.repertoire import look_up, name_key, standard_repertoire
from vrguide.minds.nonverbal.parsing import LABELS, bare, is_denied, labelled, type_words
from vrguide.site.fields import Fields
from vrguide.site.nonverbal import Nonverbal, Rule, read_nonverbal
from vrguide.site.problems import Problem, refuse_errors

BEAT = Gesture("BEAT")
_POSTURES = {  # by what a name holds, in our words and in SmartBody's
    "ARMS_CROSSED": "CROSSEDARMS|ARMSCROSSED|FOLDED",
    "L_HAND_ON_HIP": "HANDONHIP",
    "ARMS_AKIMBO": "ONHIP|AKIMBO|DEFIANT",
    "ARMS_BEHIND": "BEHIND",
    "ARMS_CLASPED": "CLASPED|NERVOUS|ANXIOUS",
    "SITTING": "CHAIR|SITTING|SITAGAINST|SEATED",
    "": r"^$|HANDSATSIDE|NEUTRAL|STANDING|IDLE\d*$",
}


@lru_cache(maxsize=256)
def posture_key(name: str) -> str:
    key = name_key(name)
    return next((posture for posture, parts in _POSTURES.items() if re.search(parts, key)), key)


@cache
def standard_rules() -> Nonverbal:
    file, problems = Path(__file__).with_name("rules.toml"), list[Problem]()
    root = Fields(tomllib.loads(file.read_text(encoding="utf-8")), "the standard rules", "", problems)
    root.pass_over("format")
    rules = read_nonverbal(root, file.parent, problems)
    refuse_errors(problems)
    return rules


class Rulebook:
    def __init__(self, own: Nonverbal, language: str) -> None:
        self.language = language
        standard = {rule.name.casefold(): rule for rule in standard_rules().rules}
        self._clips = {name_key(k): v for k, v in {**standard_rules().clips, **own.clips}.items()}
        nvbg = [_with_keyword(rule, standard) for rule in own.nvbg] if language == "en" else []
        kept = {name: replace(rule, words={}) for name, rule in standard.items()} if nvbg else standard
        rules = [*(kept | {rule.name.casefold(): rule for rule in own.rules}).values(), *nvbg]
        self._meanings = {meaning.casefold(): rule for rule in rules for meaning in rule.fml}
        self._labels: list[tuple[str, Rule]] = []
        self._phrases: dict[str, list[tuple[list[str], Rule]]] = defaultdict(list)  # by first word
        for rule in rules:
            for pattern in dict.fromkeys((*rule.words.get("", ()), *rule.words.get(language, ()))):
                if pattern.upper() in LABELS and not pattern.islower():
                    self._labels.append((pattern.upper(), rule))
                elif phrase := [bare(word) for word in pattern.split()]:
                    self._phrases[phrase[0]].append((phrase, rule))

    def matches(self, words: Sequence[str]) -> Iterator[tuple[Rule, int, int]]:
        """Each with its first and last word. Of phrases that overlap, only the first and longest counts."""
        plain, free = [bare(word) for word in words], 0
        for at, word in enumerate(plain):
            found = [
                (len(p), rule) for p, rule in self._phrases.get(word, ()) if plain[at : at + len(p)] == p
            ]
            longest = max((length for length, _ in found), default=0)
            if longest and at + longest > free and not is_denied(words, at, self.language):
                free = at + longest
                yield from ((rule, at, free - 1) for length, rule in found if length == longest)
        labels = labelled(words, self.language)
        yield from ((rule, first, last) for label, rule in self._labels for first, last in labels[label])

    def meaning(self, kind: str, variety: str) -> Rule | None:
        """For an FML element and its type."""
        parts = type_words(variety)
        keys = [f"{kind}:{part}" for part in parts] + ([] if kind == "emotion" else [kind, *parts])
        return next((self._meanings[key] for key in keys if key in self._meanings), None)

    def gestures(self, rule: Rule, posture: str) -> list[Gesture]:
        """Those for the posture, or else those for standing at ease, or else any."""
        by_posture: dict[str, list[str]] = {}
        for name, names in rule.gestures.items():
            by_posture.setdefault(posture_key(name), []).extend(names)
        usual = by_posture.get("", next(iter(by_posture.values()), []))
        fitting = by_posture.get(posture_key(posture), usual)
        return [self.gesture(name, clip=rule.of_nvbg) or BEAT for name in fitting]

    def gesture(self, name: str, *, clip: bool) -> Gesture | None:
        """None for a clip that neither the table nor its name explains."""
        if not clip:
            return Gesture(look_up(standard_repertoire().lexemes, name) or name.upper())
        return Gesture(self._clips[key].upper()) if (key := name_key(name)) in self._clips else _named(name)


@lru_cache(maxsize=16)
def rulebook(own: Nonverbal, language: str) -> Rulebook:
    return Rulebook(own, language)


@lru_cache(maxsize=1024)
def _named(clip: str) -> Gesture | None:
    gesture = gesture_for(Animation(clip), standard_repertoire())
    return None if isinstance(gesture, Refusal) else gesture


def _with_keyword(rule: Rule, standard: Mapping[str, Rule]) -> Rule:
    """NVBG keeps the nods and faces of its keywords outside the rule file. Idling is not a speaker's."""
    name = rule.name.casefold()
    if name.startswith("idle"):
        return replace(rule, words={})
    if like := standard.get(name):
        chance = 1.0 if rule.gestures else like.chance
        gestures = rule.gestures or like.gestures
        return replace(
            rule,
            head=like.head,
            face=like.face,
            amount=like.amount,
            chance=chance,
            gestures=gestures,
            of_nvbg=bool(rule.gestures),
        )
    return rule if rule.gestures or rule.show else replace(rule, head="NOD", amount=0.25)
