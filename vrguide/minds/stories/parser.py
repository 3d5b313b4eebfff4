"""Sentences to conceptual structures. What follows a verb must fit one of its frames, word for word."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from vrguide.errors import suggest
from vrguide.minds.stories.concepts import (
    Clause,
    Event,
    Manner,
    Meaning,
    Newcomer,
    Path,
    Place,
    Thing,
    Thread,
    Unstageable,
)
from vrguide.minds.stories.nouns import BUNDLED, Group, Nouns, is_pronoun
from vrguide.minds.stories.sentences import QUOTE, is_quotation
from vrguide.minds.stories.vocabulary import FILE, SLOTS, Verb, Vocabulary

MOST_TOKENS = 120
_LINKS = (",", ";", "and", "then", "but", "next", "finally", "afterwards")
_BESIDE = ("while", "whilst", "as")
_AFTER = ("after", "when")
_BE = ("is", "was", "are", "were")
_UNREAL = ("not", "never", "no", "nobody", "if", "would", "could", "should", "might", "may", "will", "cannot")
# Table 1 of the paper, with the relation of each path's place.
_PATHS = {
    **dict.fromkeys(("back to", "over to", "up to", "down to", "off to", "to"), ("to", "at")),
    **dict.fromkeys(("toward", "towards"), ("toward", "at")),
    "into": ("to", "in"),
    "away from": ("away_from", "at"),
    "from": ("from", "at"),
    **dict.fromkeys(("across", "along", "over"), ("via", "on")),
    "through": ("via", "in"),
    "past": ("via", "beside"),
}
_BARE_PATHS = {"back": "back", "away": "away_from", "off": "away_from"}
_NO_NOUNS = (*_PATHS, *_BARE_PATHS, *_LINKS, "at", "on", "in", "by", "with", "for", "up", "down")


@dataclass(slots=True)
class _Match:
    at: int
    roles: list[tuple[str, Group]] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    words: str = ""
    mutual: bool = False  # "each other"
    by_pronoun: list[Group] = field(default_factory=list)


class Parser:
    def __init__(self, vocabulary: Vocabulary, nouns: Nouns) -> None:
        self._vocabulary, self._nouns = vocabulary, nouns
        self._bound: Mapping[str, Thing] = {}
        self._subjects: Group = ()

    def meaning(self, written: Sequence[str]) -> Meaning:
        _check(written)
        tokens, self._subjects = list(written), ()
        if newcomer := self._newcomer(tokens):
            return Meaning(newcomer=newcomer)
        if meanwhile := tokens[0] == "meanwhile":
            del tokens[0]
        tokens = self._speaker_first(tokens)
        if tokens[:1] == ["before"]:
            raise Unstageable('"before" tells things out of order', 'Tell them in order, with "then".')
        if tokens[:1] and tokens[0] in (*_BESIDE, *_AFTER):
            if "," not in tokens:
                raise Unstageable(f'the "{tokens[0]}" clause has no end', "Put a comma after it.")
            tokens[tokens.index(",")] = "then" if tokens[0] in _AFTER else tokens[0]
            del tokens[0]
        parts: list[list[str]] = [[]]
        for token in tokens:
            if token in _BESIDE:
                parts.append([])
            else:
                parts[-1].append(token)
        threads = tuple(self._thread(part, beside=len(parts) > 1) for part in parts)
        return Meaning(threads, meanwhile)

    def step(self, tokens: Sequence[str], bound: Mapping[str, Thing]) -> Clause:
        """One of the steps of a verb, whose slots are `bound`."""
        self._bound = bound
        try:
            return self._clause(list(tokens), 0)[0]
        finally:
            self._bound = {}

    def _newcomer(self, tokens: list[str]) -> Newcomer | None:
        match tokens:
            case [name, "is" | "was", "a", model, *rest] if name.isalpha() and not is_pronoun(name):
                if self._nouns.knows(name):
                    raise Unstageable(f'the name "{name}" is in use', "Choose another, or leave this out.")
                if model not in BUNDLED:
                    raise Unstageable(f'no bundled person is a "{model}"', suggest(model, BUNDLED))
                (place, *_), end = self._nouns.read(rest, 1) if rest else ((None,), 0)
                if rest and (end < len(rest) or rest[0] not in ("at", "by", "in", "near")):
                    raise Unstageable("only a place may follow", 'End it as in "at the gate".')
                self._nouns.introduce(newcomer := Newcomer(name, model, place))
                return newcomer
        return None

    def _speaker_first(self, tokens: list[str]) -> list[str]:
        """From `"Go," said he to her, "now."` to `he said to her "Go, now."`"""
        if not (tokens and is_quotation(tokens[0])):
            return tokens
        said, rest = tokens[0], tokens[1 + (tokens[1:2] == [","]) :]
        if not rest:
            raise Unstageable("nobody is named as the speaker", 'Add "said the guide".')
        if self._vocabulary.senses(rest[0]) and not self._nouns.knows(rest[0]):
            end = self._nouns.read(rest, 1)[1]
            rest = [*rest[1:end], rest[0], *rest[end:]]
        end = next(
            (at for at, t in enumerate(rest) if t in (*_LINKS, *_BESIDE) or is_quotation(t)), len(rest)
        )
        tail = rest[end:]
        more = tail[1:] if tail[:1] == [","] else tail
        if more and is_quotation(more[0]):
            said, tail = f"{said} {more[0][1:]}", more[1:]
        return [*rest[:end], said, *tail]

    def _thread(self, tokens: list[str], *, beside: bool) -> Thread:
        clauses: list[Clause] = []
        at = 0
        while True:
            while at < len(tokens) and tokens[at] in _LINKS:
                at += 1
            if at == len(tokens) and clauses:
                return tuple(clauses)
            clause, at = self._clause(tokens, at)
            clauses.append(tuple(replace(event, ongoing=event.ongoing and not beside) for event in clause))

    def _clause(self, tokens: list[str], at: int) -> tuple[Clause, int]:
        manners = self._adverbs(tokens, at)
        word = tokens[at] if at < len(tokens) else ""
        implied = self._subjects and self._vocabulary.senses(word) and not self._nouns.knows(word)
        subjects, at = (self._subjects, at) if implied else self._read_subjects(tokens, at)
        ongoing = at + 1 < len(tokens) and tokens[at] in _BE and tokens[at + 1].endswith("ing")
        verb, match = self._predicate(tokens, at + ongoing, subjects)
        if match.mutual and len(subjects) < 2:
            raise Unstageable("that takes two", "Name them both.")
        events = []
        for number, subject in enumerate(subjects):
            roles = [(slot, _one(group, slot)) for slot, group in match.roles]
            roles += [("PERSON", subjects[number - 1])] * match.mutual
            paths = tuple(match.paths)
            events.append(
                Event(verb.name, subject, tuple(roles), paths, match.words, manners, ongoing, verb.state)
            )
        if not self._bound:
            prompted = [group for slot, group in match.roles if slot == "PERSON" and verb.prompts]
            kept = [subjects] * is_pronoun(word) + match.by_pronoun
            places = [(path.place.thing,) for path in match.paths if path.place]
            self._nouns.note([*prompted, *kept, subjects, *(group for _, group in match.roles), *places])
            self._subjects = subjects
        return tuple(events), match.at

    def _adverbs(self, tokens: list[str], at: int) -> tuple[Manner, ...]:
        """Takes those of this clause out of the tokens."""
        found, verb_seen = [], False
        while at < len(tokens) and not (verb_seen and tokens[at] in _LINKS):
            for length in (2, 1):
                if manner := self._vocabulary.adverbs.get(" ".join(tokens[at : at + length])):
                    found.append(manner)
                    del tokens[at : at + length + (not verb_seen and tokens[at + length :][:1] == [","])]
                    break
            else:
                verb_seen |= bool(self._vocabulary.senses(tokens[at]))
                at += 1
        return tuple(found)

    def _read_subjects(self, tokens: list[str], at: int) -> tuple[Group, int]:
        subjects, at = self._noun(tokens, at, ())
        while at < len(tokens) and tokens[at] in ("and", ","):
            more, at = self._noun(tokens, at + 1 + (tokens[at : at + 2] == [",", "and"]), subjects)
            subjects += more
        return tuple(dict.fromkeys(subjects)), at

    def _noun(self, tokens: list[str], at: int, others: Group) -> tuple[Group, int]:
        if at < len(tokens) and tokens[at] in self._bound:
            return (self._bound[tokens[at]],), at + 1
        return self._nouns.read(tokens, at, others)

    def _predicate(self, tokens: list[str], at: int, subjects: Group) -> tuple[Verb, _Match]:
        if at == len(tokens):
            raise Unstageable(f'no verb follows "{tokens[-1]}"', "Give each person a clause of his own.")
        if not (senses := self._vocabulary.senses(word := tokens[at])):
            remedy = f"Use another, or add it to [verbs] in {FILE}."
            raise Unstageable(f'"{word.strip(QUOTE)}" is no verb that can be staged', remedy)
        matches, troubles = [], []
        for verb, frame in ((sense, frame) for sense in senses for frame in sense.frames):
            match = _Match(at + 1, mutual=verb.mutual)
            try:
                if self._fits(frame, tokens, match, subjects):
                    matches.append((verb, match))
                else:
                    troubles.append((match.at, False, _misfit(word, senses, tokens[match.at :])))
            except Unstageable as trouble:
                troubles.append((match.at, True, trouble))
        if not matches:
            raise max(troubles, key=lambda trouble: trouble[:2])[2]
        return max(matches, key=lambda found: found[1].at)

    def _fits(self, frame: Sequence[str], tokens: list[str], match: _Match, subjects: Group) -> bool:
        if not all(match.at < len(tokens) and self._fills(slot, tokens, match, subjects) for slot in frame):
            return False
        return match.at == len(tokens) or tokens[match.at] in _LINKS

    def _fills(self, slot: str, tokens: list[str], match: _Match, subjects: Group) -> bool:
        """If so, the match has moved past those words."""
        ahead = tokens[match.at : match.at + 2]
        if slot == "WORDS":
            match.at += ahead[0] in (",", ":") and is_quotation(ahead[-1])
            if not is_quotation(said := tokens[match.at]):
                return False
            match.words, match.at = said[1:].removesuffix(",") + "." * said.endswith(","), match.at + 1
        elif slot == "PATH":
            while self._path(tokens, match, subjects):
                pass
            return bool(match.paths)
        elif slot in ("PERSON", "THING") and ahead in (["each", "other"], ["one", "another"]):
            match.mutual, match.at = True, match.at + 2
        elif slot in SLOTS and ahead[0][0].isalnum() and ahead[0] not in _NO_NOUNS:
            group, end = self._noun(tokens, match.at, subjects)
            if slot != "THING" and (odd := [one for one in group if one.kind != slot.lower()]):
                raise Unstageable(f'"{odd[0].name}" is no {slot.lower()}', f"Name a {slot.lower()}.")
            match.by_pronoun += [group] * (end == match.at + 1 and is_pronoun(ahead[0]))
            match.roles.append((slot, group))
            match.at = end
        elif ahead[0] in slot.split("/"):
            match.at += 1
        else:
            return False
        return True

    def _path(self, tokens: list[str], match: _Match, subjects: Group) -> bool:
        for length in (2, 1):
            words = tokens[match.at : match.at + length]
            if len(words) == length and (known := _PATHS.get(" ".join(words))):
                match.at += length
                group, match.at = self._noun(tokens, match.at, subjects)
                match.paths.append(Path(known[0], Place(known[1], group[0])))
                return True
        if match.at < len(tokens) and tokens[match.at] in _BARE_PATHS:
            match.paths.append(Path(_BARE_PATHS[tokens[match.at]]))
            match.at += 1
            return True
        return False


def _check(tokens: Sequence[str]) -> None:
    if len(tokens) > MOST_TOKENS:
        raise Unstageable(f"it has more than {MOST_TOKENS} words", "Split it.")
    if QUOTE in tokens:
        raise Unstageable("a quotation is empty or never ends", "Put the words between two quotation marks.")
    for word in tokens:
        if word in _UNREAL or (word.endswith("n't") and not is_quotation(word)):
            raise Unstageable(f'"{word}" tells of what does not happen', "Write what can be seen.")


def _one(group: Group, slot: str) -> Thing:
    """Whoever looks at or speaks to a group turns to its first."""
    if slot == "PROP" and len(group) > 1:
        raise Unstageable("it handles several props at once", "Give each a clause of its own.")
    return group[0]


def _misfit(word: str, senses: Sequence[Verb], rest: Sequence[str]) -> Unstageable:
    usage = "; ".join(" ".join((word, *frame)) for verb in senses for frame in verb.frames)
    shown = " ".join(rest[:6]).replace(QUOTE, "")
    cause = f'"{shown}" does not fit after "{word}"' if rest else f'something must follow "{word}"'
    return Unstageable(cause, f"Write one of: {usage}.")
