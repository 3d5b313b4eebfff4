"""Whom and what the words of a story stand for: the site's names, and pronouns."""

import re
from collections import deque
from collections.abc import Collection, Sequence

from vrguide.errors import suggest
from vrguide.minds.stories.concepts import Newcomer, Thing, Unstageable
from vrguide.minds.stories.vocabulary import FILE, Vocabulary
from vrguide.site.site import BUILTIN, EGO, Site

Group = tuple[Thing, ...]

BUNDLED = {"warrior": "he", "smith": "he", "king": "he", "woman": "she"}
DETERMINERS = ("the", "a", "an", "his", "her", "their", "its")
_PRONOUNS = {"he": "he", "him": "he", "she": "she", "her": "she", "it": "it", "they": "they", "them": "they"}
_REMEMBERED = 12  # clauses


class Nouns:
    def __init__(self, site: Site, vocabulary: Vocabulary) -> None:
        extras = {name: name for name in BUNDLED} | {"guard": "warrior"}
        self.newcomers = {n: Newcomer(n, model) for n, model in extras.items() if n not in site.characters}
        things = [Thing(name, "person") for name in self.newcomers]
        things += [Thing(name, "place") for name in site.targets()]
        things += [Thing(name, "prop") for name in site.props]
        things += [Thing(name, "person") for name in (EGO, *site.characters)]
        by_name = {thing.name: thing for thing in things}
        self.newcomers = {name: n for name, n in self.newcomers.items() if by_name[name].kind == "person"}
        self._known: dict[tuple[str, ...], Group] = {("visitor",): (by_name[EGO],)}
        self._known |= {_words(thing.name): (thing,) for thing in things}
        own = {_words(name) for name in by_name.keys() - self.newcomers.keys()}
        for thing in things:
            text = site.texts.get((thing.name, "en"))
            if text and (title := _words(text.title)) and title not in own:
                self._known[title] = (thing,)
        for noun, names in vocabulary.nouns.items():
            self._known[_words(noun)] = tuple(by_name[name] for name in names)
        self._longest = max(map(len, self._known))
        models = {name.casefold(): each.model.removeprefix(BUILTIN) for name, each in site.characters.items()}
        self._pronouns = {name: BUNDLED.get(model, "") for name, model in (extras | models).items()}
        self._pronouns |= {EGO: "she", **vocabulary.pronouns}
        self._heard: deque[Sequence[Group]] = deque(maxlen=_REMEMBERED)

    def knows(self, word: str) -> bool:
        return (word,) in self._known and word not in self.newcomers

    def introduce(self, newcomer: Newcomer) -> None:
        self.newcomers[newcomer.name] = newcomer
        self._known[newcomer.name,] = person = (Thing(newcomer.name, "person"),)
        self._pronouns[newcomer.name] = BUNDLED[newcomer.model]
        self.note([person])

    def note(self, groups: Sequence[Group]) -> None:
        """What a clause has named, with the likeliest meaning of a pronoun first."""
        self._heard.appendleft(groups)

    def forget(self) -> None:
        """After a sentence that was not understood, any pronoun would be a guess."""
        self._heard.clear()

    def read(self, tokens: Sequence[str], at: int, others: Collection[Thing] = ()) -> tuple[Group, int]:
        """The noun phrase at `at`, and where it ends. A pronoun means none of the `others`."""
        word = tokens[at] if at < len(tokens) else ""
        start = at + (word in DETERMINERS)
        for end in range(min(len(tokens), start + self._longest), start, -1):
            if group := self._known.get(_words(" ".join(tokens[start:end]), articles=True)):
                return group, end
        if start + 1 < len(tokens) and tokens[start].endswith("'s") and (tokens[start][:-2],) in self._known:
            return self.read(tokens, start + 1, others)
        if word in _PRONOUNS:
            return self._meant(word, others), at + 1
        if start >= len(tokens) or not tokens[start][0].isalnum():
            raise Unstageable("a person or a thing is missing", "Name one.")
        known, noun = [" ".join(words) for words in self._known], tokens[start]
        remedy = f"Name one of its characters, props or places, or add the word to [nouns] in {FILE}."
        if start == at == 0:
            remedy += f' Bring in someone new with "{noun.title()} is a woman."'
        raise Unstageable(f'the site has no "{noun}"', suggest(noun, known, remedy))

    def _meant(self, word: str, others: Collection[Thing]) -> Group:
        pronoun = _PRONOUNS[word]
        people: dict[Thing, None] = {}
        for mentions in self._heard:
            for group in mentions:
                fitting = tuple(
                    thing for thing in group if thing not in others and self._fits(thing, pronoun)
                )
                if pronoun == "they":
                    if len(fitting) > 1:
                        return fitting
                    people |= dict.fromkeys(fitting)
                elif len(fitting) > 1:
                    names = " or ".join(thing.name for thing in fitting)
                    raise Unstageable(f'"{word}" could be {names}', "Write the name.")
                elif fitting:
                    return fitting
            if len(people) > 1:
                return tuple(people)
        raise Unstageable(f'nothing before it tells what "{word}" stands for', "Write the name.")

    def _fits(self, thing: Thing, pronoun: str) -> bool:
        if pronoun == "it" or thing.kind != "person":
            return pronoun == "it" and thing.kind != "person"
        if pronoun == "they":
            return thing.name != EGO
        return self._pronouns.get(thing.name.casefold(), "") in (pronoun, "")


def is_pronoun(word: str) -> bool:
    return word in _PRONOUNS


def _words(name: str, *, articles: bool = False) -> tuple[str, ...]:
    words = re.split(r"[\s_]+", name.casefold().replace("’", "'").strip())
    return tuple(words[1:] if words[0] == "the" and not articles else words) if name.strip() else ()
