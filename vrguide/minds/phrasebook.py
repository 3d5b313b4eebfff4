"""Everything that the guide can say at a site, in one language, and which wording he takes next."""

import math
import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from vrguide.errors import suggest
from vrguide.site.problems import Problem
from vrguide.site.site import EGO, GUIDE, PHRASE, Site
from vrguide.site.story import Sentence, sentences
from vrguide.site.temperament import FILE, NEUTRAL
from vrguide.speech.languages import base_language

_ARTICLES = ("The ", "A ", "An ")  # lose their capital when a title stands inside a sentence
_VARIABLE = re.compile(r"\{\s*(?:emotion\s+)?(\w+)\s*\}", re.IGNORECASE)
_GIVEN = ("site", "feature", "spot")
_UNASKED = ("silence", "quiet")  # a language may lack them
# Rather than say one of these as he did within `FRESH` seconds, he leaves it out.
DISPENSABLE = ("resume", "again", "skip", "think", "thanked", "follow", "break_off", *_UNASKED)
FRESH = 300.0
_NEVER = (-math.inf, 0)


@cache
def _stock() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))


class Phrasebook:
    def __init__(self, site: Site, language: str) -> None:
        self._site, self._language = site, language
        self._emotions = (NEUTRAL, *site.temperament.emotions)
        names = [name for name, value in _stock()["en"].items() if isinstance(value, list)]
        self._templates = {name: self._by_emotion(name) for name in names}
        self._words = {
            name: words
            for code in (base_language(language), language)
            for (spoken, name), words in site.temperament.words.items()
            if spoken == code
        }
        self._count = 0
        self._said: dict[str, tuple[float, int]] = {}  # each sentence's last time and count
        self._used: dict[str, int] = {}  # and each template's count

    def story(self, feature: str) -> tuple[Sentence, ...]:
        return sentences(self._site.story(feature, self._language))

    def phrase(
        self, name: str, feature: str, spot: str | None = None, *, emotion: str = NEUTRAL, time: float = 0.0
    ) -> tuple[Sentence, ...]:
        """Nothing, if the language lacks it. The `spot` is by default where she should stand.

        He takes words that he has not said, in a template that was not his last, and that suits his emotion.
        """
        wordings = self._sayable(name, feature, spot, emotion)
        if not wordings:
            return ()
        fitting = self._templates[name][emotion]
        previous = max(self._used.get(template, 0) for template, _ in wordings) or None

        def staleness(wording: tuple[str, tuple[Sentence, ...]]) -> tuple[object, ...]:
            used = self._used.get(wording[0], 0)
            return self._last_said(wording[1]), used == previous, wording[0] not in fitting, used

        template, said = min(wordings, key=staleness)
        if name in DISPENSABLE and time - self._last_said(said)[0] < FRESH:
            return ()
        self._used[template] = self._count = self._count + 1
        self._said |= {sentence.text: (time, self._count) for sentence in said}
        return said

    def recall(self, other: "Phrasebook") -> None:
        self._count, self._said, self._used = other._count, dict(other._said), dict(other._used)

    def everything(self, order: Sequence[str]) -> dict[str, list[str]]:
        """The sentences that a visit may need, by feature, about as a tour of `order` comes to them.

        Those that only a repeat or an emotion calls for come last, under `*`.
        """
        usual = [
            template
            for by_emotion in self._templates.values()
            for at, template in enumerate(by_emotion[NEUTRAL])
            if not at or _names_a_feature(template)
        ]
        found = {
            "": [s for template in self._templates["welcome"][NEUTRAL] for s in self._filled(template, "")]
        }
        for feature in dict.fromkeys([*order, *self._site.features]):
            found[feature] = [s for template in usual for s in self._filled(template, feature)]
            found[feature] += self.story(feature)
        found["*"] = [sentence for _, said in self.wordings() for sentence in said]
        things = (name for name, each in self._site.objects.items() if each.selectable)
        found["*"] += [sentence for name in things for sentence in self.story(name)]
        return {feature: [sentence.text for sentence in needed] for feature, needed in found.items()}

    def wordings(self) -> Iterator[tuple[str, tuple[Sentence, ...]]]:
        """Every wording of a phrase, named as in `call`, `call.2`, `call.joy` and `onward.2.well`."""
        for name in self._templates:
            seen = set()
            for emotion in self._emotions:
                stem = name if emotion == NEUTRAL else f"{name}.{emotion}"
                for number, template in enumerate(self._choices(name, emotion), 1):
                    label = f"{stem}.{number}" if number > 1 else stem
                    if (worded := self._worded(template, emotion)) in seen:
                        continue
                    seen.add(worded)
                    for feature in self._site.features if _names_a_feature(template) else [""]:
                        yield f"{label}.{feature}" if feature else label, self._filled(worded, feature)

    def problems(self) -> Iterator[Problem]:
        known = [_row(name, emotion) for emotion in self._emotions for name in self._templates]
        variables = [*_GIVEN, *self._words]
        for (name, language), text in self._site.texts.items():
            if language != self._language or not name.startswith(PHRASE):
                continue
            if name not in known:
                yield Problem(
                    text.place, f'the guide has no phrase "{name}"', suggest(name, known), "warning"
                )
            for variable in _VARIABLE.finditer(text.body):
                if variable[1].casefold() not in variables:
                    cause = f"nothing fills {variable[0]}, so it is read aloud"
                    yield Problem(text.place, cause, suggest(variable[1], variables), "warning")
        events = ["asked", "told", *self._templates, *self._site.features]
        for event in self._site.temperament.events if self._language == self._site.languages[0] else ():
            if event not in events:
                place = f"{self._site.file.with_name(FILE)}, events.{event}"
                yield Problem(place, "this is no phrase or feature", suggest(event, events), "warning")
        lacking = [name for name, found in self._templates.items() if not found[NEUTRAL]]
        if missing := [PHRASE + name for name in lacking if name not in _UNASKED]:
            cause = f"the guide lacks some phrases in {self._language}, and will only gesture"
            yield Problem(
                str(self._site.file), cause, f"Add rows to the texts: {', '.join(missing)}.", "warning"
            )

    def _by_emotion(self, name: str) -> dict[str, list[str]]:
        """A site that words a phrase itself gets none of the stock ones, whatever his emotion."""

        def own(emotion: str) -> list[str]:
            text = self._site.texts.get((_row(name, emotion), self._language))
            return text.body.split("|") if text and text.body else []

        stock = {} if own(NEUTRAL) else _stock().get(base_language(self._language), {})
        return {
            emotion: own(emotion) or (stock if emotion == NEUTRAL else stock.get(emotion, {})).get(name, [])
            for emotion in self._emotions
        }

    def _choices(self, name: str, emotion: str) -> list[str]:
        templates = self._templates[name]
        return list(dict.fromkeys([*templates[emotion], *templates[NEUTRAL]]))

    def _sayable(
        self, name: str, feature: str, spot: str | None, emotion: str
    ) -> list[tuple[str, tuple[Sentence, ...]]]:
        """Templates with their words. A guide who has a reader keeps to what has been read."""

        def worded(emotion: str) -> list[tuple[str, tuple[Sentence, ...]]]:
            templates = self._choices(name, emotion)
            return [(each, self._filled(self._worded(each, emotion), feature, spot)) for each in templates]

        found, language = self._site.recordings.found, self._language.casefold()
        if not any(key[:2] == (GUIDE, language) for key in found):
            return worded(emotion)
        read = [
            (template, said)
            for template, said in (*worded(emotion), *worded(NEUTRAL))
            if all((GUIDE, language, sentence.text) in found for sentence in said)
        ]
        return read or ([] if name in _UNASKED else worded(emotion))

    def _last_said(self, said: Sequence[Sentence]) -> tuple[float, int]:
        return max((self._said.get(sentence.text, _NEVER) for sentence in said), default=_NEVER)

    def _worded(self, template: str, emotion: str) -> str:
        def word(variable: re.Match[str]) -> str:
            words = self._words.get(variable[1].casefold())
            return words.get(emotion, words[NEUTRAL]) if words else variable[0]

        return _VARIABLE.sub(word, template)

    def _filled(self, template: str, feature: str, spot: str | None = None) -> tuple[Sentence, ...]:
        title = self._site.title(feature, self._language) if feature else self._site.name
        title = title[0].lower() + title[1:] if title.startswith(_ARTICLES) else title
        given = {
            "site": self._site.name,
            "feature": title,
            "spot": spot or (f"{feature}_a1" if feature else EGO),
        }
        worded = self._worded(template, NEUTRAL)
        return sentences(
            _VARIABLE.sub(lambda variable: given.get(variable[1].casefold(), variable[0]), worded)
        )


def _row(name: str, emotion: str) -> str:
    return PHRASE + (name if emotion == NEUTRAL else f"{name}.{emotion}")


def _names_a_feature(template: str) -> bool:
    return any(name.casefold() == "feature" for name in _VARIABLE.findall(template))
