"""What is known of a site: labels on parts of its model, and on passages of its texts."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import lru_cache

from vrguide.errors import suggest
from vrguide.evidence import Claim, Kind
from vrguide.site.fields import Fields
from vrguide.site.furniture import Namer, read_period_names
from vrguide.site.story import sentence_edges
from vrguide.site.survey import Outline
from vrguide.site.survey_reader import read_outline
from vrguide.space import FARTHEST

MOST_PARTS, MOST_CORNERS = 96, 800  # as in evidence.frag; they fit the smallest uniform block


@dataclass(frozen=True, slots=True)
class Part:
    """The surfaces that meet all of its conditions. With none, it is the whole model."""

    id: str
    claim: Claim
    nodes: tuple[str, ...] = ()  # patterns, in lower case
    materials: tuple[str, ...] = ()
    outline: Outline = ()
    heights: tuple[float, float] = (-math.inf, math.inf)
    periods: tuple[str, ...] = ()

    @property
    def everything(self) -> bool:
        return not (self.nodes or self.materials or self.outline or any(map(math.isfinite, self.heights)))

    def names(self, lineage: Iterable[str], material: str) -> bool:
        """`lineage` is the names of a node and of all that it hangs under."""
        return (not self.nodes or any(matches(name, self.nodes) for name in lineage)) and (
            not self.materials or matches(material, self.materials)
        )


@dataclass(frozen=True, slots=True)
class Evidence:
    parts: tuple[Part, ...] = ()  # a later one overrules an earlier
    sentences: Mapping[tuple[str, str], tuple[Claim, ...]] = field(default_factory=dict)  # by text, language

    def __bool__(self) -> bool:
        return bool(self.parts or self.sentences)

    def parts_in(self, period: str | None) -> tuple[Part, ...]:
        return tuple(part for part in self.parts if not part.periods or period in part.periods)

    def of_sentence(self, text: str, language: str) -> tuple[Claim, ...]:
        return self.sentences.get((text, language), ())

    def of_caption(self, text: str, language: str) -> tuple[Claim, ...]:
        """A script's line may be several sentences."""
        parts = _sentences_in(text) if self.sentences else ()
        return tuple(dict.fromkeys(claim for part in parts for claim in self.of_sentence(part, language)))


@lru_cache(maxsize=16)
def _sentences_in(text: str) -> tuple[str, ...]:
    words = text.split()
    return tuple(" ".join(words[first:end]) for first, end in sentence_edges(words))


def matches(name: str, patterns: Iterable[str]) -> bool:
    """Only * and ? are special: modelling programs put brackets in names."""
    return any(fnmatchcase(name.strip().casefold(), pattern.replace("[", "[[]")) for pattern in patterns)


def read_parts(root: Fields, periods: Collection[str], claim: Namer) -> tuple[Part, ...]:
    parts = tuple(_part(fields, claim(fields), periods) for fields in root.tables("evidence"))
    if len(parts) > MOST_PARTS:
        root.complain("evidence", f"there are more than {MOST_PARTS} labels", "Let one name several parts.")
    if sum(len(part.outline) for part in parts) > MOST_CORNERS:
        root.complain("evidence", f"the outlines have more than {MOST_CORNERS} corners", "Simplify them.")
    return parts


def _part(fields: Fields, name: str, periods: Collection[str]) -> Part:
    written = fields.get("kind", str).strip().casefold()
    known = written in list(Kind)
    if written and not known:
        fields.complain("kind", f'"{written[:60]}" is unknown', suggest(written, list(Kind)))
    kind = Kind(written) if known else Kind.CONJECTURE
    source = " ".join(fields.get("source", str, "").split())
    if not source and kind is not Kind.CONJECTURE:
        fields.complain("source", f"nothing says where it is {kind}", "Name the report or the document.")
    heights = fields.number("above", -math.inf, -FARTHEST), fields.number("below", math.inf, -FARTHEST)
    if heights[0] >= heights[1]:
        cause = f"nothing is both above {heights[0]:g} m and below {heights[1]:g} m"
        fields.complain("below", cause, "Swap the two.")
    return Part(
        name,
        Claim(kind, source),
        _patterns(fields, "nodes"),
        _patterns(fields, "materials"),
        read_outline(fields, "outline"),
        heights,
        read_period_names(fields, periods),
    )


def _patterns(fields: Fields, key: str) -> tuple[str, ...]:
    written = [fields.get(key, str)] if fields.has_text(key) else fields.texts(key, [])
    return tuple(pattern.strip().casefold() for pattern in written)
