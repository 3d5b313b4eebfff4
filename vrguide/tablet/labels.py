"""The words of every screen and menu: the site's own, else the stock ones of the language, else English."""

import math
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from vrguide.errors import suggest
from vrguide.sensing import Estimate
from vrguide.site.problems import Problem
from vrguide.site.site import LABEL, Site

_LANDMARK = "landmark."  # and a feature's id
_TOUR = "tour."  # and a tour's name
_NORWEGIAN = {"no": "nb", "nn": "nb"}  # bokmål serves these better than English would
_FIRST_SEEN = ("welcome", "begin", "menu", "continue")  # a site that translates these knows of the rest
NO_DIRECTION = math.radians(90)  # a heading this loose says nothing
_NO_POSITION = 10_000.0  # metres


@cache
def stock_labels() -> dict[str, dict[str, str]]:
    """By language and name."""
    found: dict[str, dict[str, str]] = {}
    for file in sorted(Path(__file__).with_name("labels").glob("*.toml")):
        for language, labels in tomllib.loads(file.read_text(encoding="utf-8")).items():
            found.setdefault(language, {}).update(labels)
    return found


@cache
def _language_names() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8"))


def is_known(estimate: Estimate) -> bool:
    return estimate.source != "none" and estimate.position_accuracy < _NO_POSITION


class Labels:
    def __init__(self, site: Site, language: str) -> None:
        self._site, self._language = site, language
        self._base = language.partition("-")[0]
        self._stock = stock_labels().get(_NORWEGIAN.get(self._base, self._base), {})

    def __call__(self, name: str, **values: str) -> str:
        text = self._own(name) or self._stock.get(name) or stock_labels()["en"][name]
        for key, value in values.items():  # not `format`, which a curator's stray brace would break
            text = text.replace(f"{{{key}}}", value)
        return text

    def title(self, name: str) -> str:
        return self._site.title(name, self._language)

    def landmark(self, feature: str) -> str:
        return self._own(_LANDMARK + feature) or self.title(feature)

    def tour(self, name: str) -> str:
        stock = "tour_" + name.replace("-", "_")
        if own := self._own(_TOUR + name):
            return own
        return self(stock) if stock in stock_labels()["en"] else name.replace("_", " ").capitalize()

    def language(self) -> str:
        """Its name in itself, so that its speakers can find it."""
        names = _language_names()
        return (
            self._own("language_name") or names.get(self._language) or names.get(self._base, self._language)
        )

    def all(self) -> dict[str, str]:
        """Every label, by name."""
        return {
            **{name: self(name) for name in stock_labels()["en"]},
            **{_LANDMARK + name: self.landmark(name) for name in self._site.features},
            **{_TOUR + name: self.tour(name) for name in self._site.tours},
            "language_name": self.language(),
        }

    def periods(self) -> tuple[str, str]:
        """The titles of then and now."""
        periods = self._site.periods.items()
        then = next((name for name, period in periods if not period.present), "")
        now = next((name for name, period in periods if period.present), "")
        return self.title(then) if then else self("then"), self.title(now) if now else self("now")

    def accuracy(self, estimate: Estimate) -> tuple[str, str]:
        """How far off the view may be, and what fixed it."""
        if not is_known(estimate):
            return self("unknown"), self("source_none")
        metres, source = _rounded_up(estimate.position_accuracy), self(f"source_{estimate.source}")
        if estimate.heading_accuracy < NO_DIRECTION:
            degrees = _rounded_up(math.degrees(estimate.heading_accuracy))
            return self("within", metres=metres, degrees=degrees), source
        return self("within_no_direction", metres=metres), source

    def problems(self) -> Iterator[Problem]:
        known = [LABEL + name for name in self.all()]
        for (name, language), text in self._site.texts.items():
            if language == self._language and name.startswith(LABEL) and name not in known:
                yield Problem(
                    text.place, f'the screen has no label "{name}"', suggest(name, known), "warning"
                )
        lacking = [LABEL + name for name in _FIRST_SEEN if not (self._own(name) or name in self._stock)]
        if lacking:
            cause = f"the menus have no {self._language} labels, and show English ones"
            remedy = f"Add rows to the texts, beginning with {', '.join(lacking)}."
            yield Problem(str(self._site.file), cause, remedy, "warning")

    def _own(self, name: str) -> str:
        text = self._site.texts.get((LABEL + name, self._language))
        return text.body or text.title if text else ""


def _rounded_up(value: float) -> str:
    """So that the screen never claims more than is known."""
    tenths = max(math.ceil(value * 10 - 1e-6), 1)
    return f"{tenths / 10:g}" if tenths < 20 else str(math.ceil(tenths / 10))
