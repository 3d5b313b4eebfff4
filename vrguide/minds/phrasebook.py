"""Everything that the guide can say at a site, in one language."""

import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from vrguide.errors import suggest
from vrguide.site.problems import Problem
from vrguide.site.site import EGO, PHRASE, SPOT, Site
from vrguide.site.story import Sentence, sentences
from vrguide.speech.languages import base_language

_ARTICLES = ("The ", "A ", "An ")  # lose their capital when a title stands inside a sentence


@cache
def _stock() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))


class Phrasebook:
    def __init__(self, site: Site, language: str) -> None:
        self._site, self._language = site, language
        stock = _stock().get(base_language(language), {})
        self._variants = {name: stock.get(name, []) for name in _stock()["en"]}
        for name in self._variants:
            if (own := site.texts.get((PHRASE + name, language))) and own.body:
                self._variants[name] = own.body.split("|")
        self._uses: Counter[str] = Counter()

    def story(self, feature: str) -> tuple[Sentence, ...]:
        return sentences(self._site.story(feature, self._language))

    def phrase(self, name: str, feature: str, spot: str | None = None) -> tuple[Sentence, ...]:
        """Nothing, if the language lacks it. The `spot` is by default where she should stand."""
        variants = self._variants[name] or [""]
        self._uses[name] += 1
        return self._filled(variants[(self._uses[name] - 1) % len(variants)], feature, spot)

    def everything(self, order: Sequence[str]) -> dict[str, list[str]]:
        """The sentences that a visit may need, by feature, about as a tour of `order` comes to them."""
        general = [variant for variants in self._variants.values() for variant in variants]
        found = {"": [s for variant in self._variants["welcome"] for s in self._filled(variant, "")]}
        for feature in dict.fromkeys([*order, *self._site.features]):
            found[feature] = [s for variant in general for s in self._filled(variant, feature)]
            found[feature] += self.story(feature)
        return {feature: [sentence.text for sentence in needed] for feature, needed in found.items()}

    def wordings(self) -> Iterator[tuple[str, tuple[Sentence, ...]]]:
        """Every way in which he says a phrase, named as in `call`, `call.2` and `onward.2.well`."""
        for name, variants in self._variants.items():
            for number, variant in enumerate(variants, 1):
                label = f"{name}.{number}" if number > 1 else name
                for feature in self._site.features if "{feature}" in variant else [""]:
                    yield f"{label}.{feature}" if feature else label, self._filled(variant, feature)

    def problems(self) -> Iterator[Problem]:
        known = [PHRASE + name for name in self._variants]
        for (name, language), text in self._site.texts.items():
            if language == self._language and name.startswith(PHRASE) and name not in known:
                yield Problem(
                    text.place, f'the guide has no phrase "{name}"', suggest(name, known), "warning"
                )
        if missing := [PHRASE + name for name, variants in self._variants.items() if not variants]:
            cause = f"the guide lacks some phrases in {self._language}, and will only gesture"
            yield Problem(
                str(self._site.file), cause, f"Add rows to the texts: {', '.join(missing)}.", "warning"
            )

    def _filled(self, text: str, feature: str, spot: str | None = None) -> tuple[Sentence, ...]:
        title = self._site.title(feature, self._language) if feature else self._site.name
        title = title[0].lower() + title[1:] if title.startswith(_ARTICLES) else title
        return sentences(
            text.replace(SPOT, spot or (f"{feature}_a1" if feature else EGO))
            .replace("{site}", self._site.name)
            .replace("{feature}", title)
        )
