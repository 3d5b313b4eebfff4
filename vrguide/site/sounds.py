"""What a site sounds like: its `[sounds]`, `[rooms]` and `[floors]`."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from vrguide.errors import suggest
from vrguide.site.fields import Fields
from vrguide.site.furniture import read_period_names
from vrguide.site.survey import Outline, distance_outside
from vrguide.site.survey_reader import read_outline
from vrguide.space import FARTHEST, Point, as_point

MOST_ENTRIES, MOST_TAKES, MOST_POSITIONS = 100, 16, 100
MATERIALS = ("earth", "grass", "gravel", "stone", "wood")
_ANY_HEIGHT = (-FARTHEST, FARTHEST)


class Acoustic(NamedTuple):
    decay: float  # the first four are as in `frame.Room`
    level: float
    brightness: float
    size: float
    outside_db: float  # what it does to the sounds that have no position
    name: str = ""  # of the room


KINDS = {
    "open": Acoustic(0.8, 0.0, 0.5, 30, 0),
    "hilltop": Acoustic(0.8, 0.0, 0.5, 30, 6),
    "courtyard": Acoustic(1.1, 0.1, 0.6, 35, -2),
    "shed": Acoustic(0.4, 0.25, 0.5, 4, -6),
    "room": Acoustic(0.6, 0.4, 0.6, 5, -15),
    "passage": Acoustic(1.1, 0.75, 0.85, 4, -5),
    "hall": Acoustic(1.6, 0.5, 0.6, 12, -14),
    "church": Acoustic(3.5, 0.7, 0.7, 25, -20),
    "cave": Acoustic(2.6, 1.0, 0.9, 10, -30),
}


@dataclass(frozen=True, slots=True)
class Area:
    outline: Outline = ()  # none: everywhere
    heights: tuple[float, float] = _ANY_HEIGHT  # from under the floor to the ceiling
    periods: tuple[str, ...] = ()  # none: all
    _box: tuple[float, float, float, float] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        east, south = zip(*self.outline or ((-math.inf,) * 2, (math.inf,) * 2), strict=True)
        object.__setattr__(self, "_box", (min(east), max(east), min(south), max(south)))

    def holds(self, feet: Point) -> bool:
        (west, east, north, south), (x, y, z) = self._box, feet
        if not (west <= x <= east and north <= z <= south and self.heights[0] <= y <= self.heights[1]):
            return False
        return not self.outline or distance_outside(self.outline, feet) == 0


@dataclass(frozen=True, slots=True)
class SiteSound:
    sources: tuple[str, ...]  # files or bundled sounds, each of them a take
    place: str  # for messages
    volume_db: float = 0.0
    radius: float = 0.0  # 0: its own
    loop: bool = False
    every: tuple[float, float] | None = None  # the least and most seconds from one time to the next
    positions: tuple[Point, ...] = ()  # none: all round her
    cued: bool = False  # it waits for BML, though it loops
    on_site: bool = True
    periods: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Soundings:
    """Of two rooms or floors that hold a point, the later counts."""

    sounds: Mapping[str, SiteSound] = field(default_factory=dict)
    rooms: tuple[tuple[Area, Acoustic], ...] = ()
    floors: tuple[tuple[Area, str], ...] = ()

    def room_at(self, feet: Point) -> Acoustic:
        return next((room for area, room in reversed(self.rooms) if area.holds(feet)), KINDS["open"])

    def floor_at(self, feet: Point) -> str:
        return next((floor for area, floor in reversed(self.floors) if area.holds(feet)), MATERIALS[0])

    def in_period(self, period: str) -> "Soundings":
        """The sounds of other periods stay, but only for BML."""

        def belongs(periods: tuple[str, ...]) -> bool:
            return not periods or period in periods

        return Soundings(
            {name: s if belongs(s.periods) else replace(s, cued=True) for name, s in self.sounds.items()},
            tuple(room for room in self.rooms if belongs(room[0].periods)),
            tuple(floor for floor in self.floors if belongs(floor[0].periods)),
        )


def read_soundings(root: Fields, periods: Collection[str]) -> Soundings:
    return Soundings(
        {name: _sound(fields, periods) for name, fields in _entries(root.table("sounds"))},
        tuple(
            (_area(fields, periods), _acoustic(name, fields))
            for name, fields in _entries(root.table("rooms"))
        ),
        tuple(
            (_area(fields, periods), _one_of(fields, "material", MATERIALS))
            for _, fields in _entries(root.table("floors"))
        ),
    )


def _entries(table: Fields) -> Iterator[tuple[str, Fields]]:
    if len(table.names()) > MOST_ENTRIES:
        table.complain("", f"there are more than {MOST_ENTRIES}", "Remove some.")
    taken = set()
    for written in table.names():
        if (name := written.strip().casefold()) in taken:
            table.complain(written, f'the name "{name}" is already in use', "Choose another.")
        taken.add(name)
        yield name, table.table(written)


def _sound(fields: Fields, periods: Collection[str]) -> SiteSound:
    sources = (fields.get("source", str).strip(), *fields.texts("takes", []))
    if len(sources) > MOST_TAKES:
        fields.complain("takes", f"the sound has more than {MOST_TAKES} takes", "Remove some.")
    positions = tuple(map(as_point, fields.rows("position", "x, y, z")))
    if len(positions) > MOST_POSITIONS:
        fields.complain("position", f"there are more than {MOST_POSITIONS}", "Remove some.")
    loop, every = fields.get("loop", bool, False), _range(fields, "every", (0.2, 3600))
    if loop and every:
        fields.complain("every", "a loop never stops, so it cannot come again", "Remove loop or every.")
    return SiteSound(
        sources,
        fields.place(),
        fields.number("volume_db", 0, -40, 12),
        fields.number("radius", 0, 0.1, 1000),
        loop,
        every,
        positions,
        fields.get("cued", bool, False),
        fields.get("on_site", bool, bool(positions)),
        read_period_names(fields, periods),
    )


def _acoustic(name: str, fields: Fields) -> Acoustic:
    usual = KINDS.get(_one_of(fields, "kind", KINDS), KINDS["open"])
    return usual._replace(
        name=name,
        decay=fields.number("decay_seconds", usual.decay, 0.1, 20),
        level=fields.number("echo", usual.level, 0, 1),
        outside_db=fields.number("outside_db", usual.outside_db, -60, 12),
    )


def _area(fields: Fields, periods: Collection[str]) -> Area:
    heights = _range(fields, "heights", _ANY_HEIGHT) or _ANY_HEIGHT
    return Area(read_outline(fields, "outline"), heights, read_period_names(fields, periods))


def _range(fields: Fields, key: str, limits: tuple[float, float]) -> tuple[float, float] | None:
    ends = fields.numbers(key, {"least": limits, "most": limits})
    return (min(ends), max(ends)) if ends else None


def _one_of(fields: Fields, key: str, options: Collection[str]) -> str:
    word = fields.get(key, str).strip().casefold()[:60]
    if word and word not in options:
        fields.complain(key, f'"{word}" is unknown', suggest(word, options))
    return word
