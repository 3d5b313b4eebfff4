"""The gestures and hand shapes of `data/gestures.toml`, and of a site's file that is laid out like it."""

import functools
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from typing import Any, TypeVar, get_args

from vrguide.bml.actions import Hand
from vrguide.body import arm_pose
from vrguide.body.arm_reader import Hands, read_arm, read_hand, read_swing
from vrguide.errors import suggest
from vrguide.site.fields import Fields
from vrguide.site.problems import Problem, refuse_errors
from vrguide.space import Floats

FORMAT = 1
MOST_ENTRIES, MOST_FORMS = 200, 8  # in one table of a file, and of one gesture
PERIOD = 3.0  # times a stroke's seconds, from one to the next, unless a gesture says otherwise
USUAL_SECONDS = (0.55, 0.3, 0.2, 0.45, 0.75)
_PHASES = {
    "preparing": (0.2, 5.0),
    "stroke": (0.1, 5.0),
    "following": (0.05, 10.0),
    "holding": (0.0, 10.0),
    "retracting": (0.2, 5.0),
}
_HANDS: dict[str, Hand] = {hand: hand for hand in get_args(Hand)}
_NAME = re.compile(r"[^\W\d_][\w -]{0,59}")

Named = TypeVar("Named")


@dataclass(frozen=True, slots=True, eq=False)
class Form:
    """One way to make a gesture. Poses are laid out as in `arm_pose`."""

    ready: Floats
    stroke: Floats
    settle: Floats
    curve: Floats | None  # how far the middle of the stroke lies off the straight way
    wag: Floats
    circle: Floats  # like `wag`, a quarter of a cycle earlier
    cycles: float
    alternate: bool
    blow: bool


@dataclass(frozen=True, slots=True)
class GestureEntry:
    hands: tuple[Hand, ...]
    seconds: tuple[float, ...]  # preparing, reaching the stroke, following through, holding, retracting
    period: float
    forms: tuple[Form, ...]

    def repeated(self, repetition: int) -> tuple[float, ...]:
        """Its `seconds` with so many strokes."""
        preparing, striking, following, *rest = self.seconds
        again = following if self.forms[0].cycles else self.period
        return preparing, striking, following + (repetition - 1) * again, *rest


@dataclass(frozen=True, slots=True, eq=False)
class Repertoire:
    hands: Hands
    poised: Floats  # an arm between gestures
    gestures: Mapping[str, GestureEntry]
    lexemes: Mapping[str, str]  # the gesture of each name and alias, by its `name_key`


@functools.cache
def standard_repertoire() -> Repertoire:
    problems: list[Problem] = []
    repertoire = read_repertoire([standard_fields("gestures.toml", problems)])
    refuse_errors(problems)
    return repertoire


def read_repertoire(files: Sequence[Fields]) -> Repertoire:
    """Later files add to earlier ones and replace their entries. A replaced hand shape shows everywhere."""
    hands = {name.casefold(): read_hand(table.table(name)) for table, name in entries_of(files, "hands")}
    poised = None
    for file in files:
        poised = read_arm(file.table("poised"), hands, poised)
    gestures: dict[str, GestureEntry] = {}
    lexemes: dict[str, str] = {}
    for table, written in entries_of(files, "gestures"):
        fields, name = table.table(written), written.upper()
        if name_key(known := lexemes.get(name_key(name), "")) == name_key(name):
            name = known
        like = fields.get("like", str, "")
        if like and name_key(like) not in lexemes:
            fields.complain("like", f'there is no gesture "{like}" before it', suggest(like, gestures))
            like = next(iter(gestures))
        gestures[name] = _entry(fields, hands, gestures.get(lexemes[name_key(like)] if like else name))
        lexemes[name_key(name)] = name
        for alias in fields.texts("aliases", []):
            if name_key(alias) in {name_key(other) for other in gestures if other != name}:
                fields.complain("aliases", f'"{alias}" is the name of a gesture', "Choose another alias.")
            elif is_name(fields, "aliases", alias):
                lexemes[name_key(alias)] = name
    assert poised is not None
    return Repertoire(hands, poised, gestures, lexemes)


def entries_of(files: Sequence[Fields], key: str) -> Iterator[tuple[Fields, str]]:
    """Each name in the files' tables of that key, with its table."""
    for file in files:
        table, seen = file.table(key), set()
        if len(table.names()) > MOST_ENTRIES:
            file.complain(key, f"there are more than {MOST_ENTRIES}", "Remove some.")
        for number, name in enumerate(table.names()):
            if number >= MOST_ENTRIES or not is_name(table, name, name):
                table.pass_over(name)
                continue
            if name_key(name) in seen:
                table.complain(name, "it differs from another name only in spelling", "Rename or remove one.")
            seen.add(name_key(name))
            yield table, name


def is_name(fields: Fields, key: str, name: str) -> bool:
    if not (fits := bool(_NAME.fullmatch(name))):
        remedy = "Begin with a letter, and use up to 60 letters, digits, _ and -."
        fields.complain(key, f'"{name[:60]}" cannot be a name', remedy)
    return fits


def name_key(name: str) -> str:
    """Its letters and digits, in upper case."""
    return re.sub(r"[\W_]", "", name.upper())


def squashed(name: str) -> str:
    """Its letters alone, in upper case."""
    return re.sub(r"[\W\d_]", "", name.upper())


def look_up(table: Mapping[str, Named], name: str) -> Named | None:
    """Digits count only where a name has them, so WAVE_2 is WAVE unless a site defines it."""
    return table.get(name_key(name), table.get(squashed(name)))


@functools.cache
def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads((resources.files("vrguide.body") / "data" / name).read_text(encoding="utf-8"))


def standard_fields(name: str, problems: list[Problem]) -> Fields:
    return Fields(read_data(name), f"the standard {name}", "", problems)


def _entry(fields: Fields, shapes: Hands, before: GestureEntry | None) -> GestureEntry:
    """What it leaves out is as `before`."""
    before = before or GestureEntry(("RIGHT_HAND",), USUAL_SECONDS, 0.0, ())
    hands = [hand.upper() for hand in fields.texts("hands", list(before.hands))]
    for hand in hands or [""]:
        if hand not in _HANDS:
            fields.complain("hands", f'there is no mode "{hand}"', suggest(hand, _HANDS))
    given = tuple(fields.numbers("seconds", _PHASES))
    seconds = given or before.seconds
    period = fields.number("period", (not given and before.period) or PERIOD * seconds[1], 0.1, 20)
    if period < 1.5 * seconds[1]:
        remedy = f"Give it at least {1.5 * seconds[1]:g} seconds, or make the stroke quicker."
        fields.complain("period", "it leaves no time to draw back between strokes", remedy)
    written = list(fields.tables("forms"))
    forms = tuple(_form(form, shapes) for form in written[:MOST_FORMS]) or before.forms
    if not forms or len(written) > MOST_FORMS:
        remedy = f"Give 1 to {MOST_FORMS} forms, or name another gesture that it is like."
        fields.complain("forms", f"there are {len(written)}", remedy)
    for form in written[MOST_FORMS:]:
        form.pass_over(*form.names())
    return GestureEntry(tuple(_HANDS.get(hand, "RIGHT_HAND") for hand in hands), seconds, period, forms)


def _form(fields: Fields, hands: Hands) -> Form:
    ready = read_arm(fields.table("ready"), hands)
    stroke = read_arm(fields.table("stroke"), hands, ready)
    straight, via = (ready + stroke) / 2, fields.table("via")
    curve = read_arm(via, hands, straight) - straight if via.names() else None
    if curve is not None:
        curve[arm_pose.BY_HEAD] = 0.0
    settle = read_arm(fields.table("settle"), hands, stroke)
    wag, circle = read_swing(fields.table("wag")), read_swing(fields.table("circle"))
    cycles = fields.number("cycles", 2.0, 0.5, 12) * bool(wag.any() or circle.any())
    alternate, blow = fields.get("alternate", bool, False), fields.get("blow", bool, False)
    return Form(ready, stroke, settle, curve, wag, circle, cycles, alternate, blow)
