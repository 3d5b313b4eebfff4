"""Reads a curator's description of a person: a TOML file of changes to one of the cast."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from vrguide.errors import suggest
from vrguide.site.fields import Fields
from vrguide.site.problems import Problem, refuse_errors
from vrguide.site.reader import open_versioned
from vrguide.site.site import BUILTIN
from vrguide_scenes.people.cast import CAST
from vrguide_scenes.people.choices import DYES, EYES, FEATURES, HAIRS, SKINS
from vrguide_scenes.people.person import (
    OLDEST,
    SHORTEST,
    TALLEST,
    YOUNGEST,
    Ancestry,
    Colour,
    Complexion,
    Hair,
    HairStyle,
    Headwear,
    Outfit,
    Person,
    Sex,
    Tunic,
    TunicLength,
)

FORMAT = 1
FEATURE_REACH = 0.3  # of a MakeHuman target. Much more, and lids fail to close or teeth come through the chin
SHORTEST_BEARD, LONGEST_BEARD = 0.008, 0.08
_USUAL_BASE = {"female": "woman", "male": "smith"}
_HEX = re.compile(r"#?([0-9a-f]{2})([0-9a-f]{2})([0-9a-f]{2})")


def read_person(file: Path) -> Person:
    """Raises all of the file's problems together."""
    problems: list[Problem] = []
    root = open_versioned(file, FORMAT, problems)
    sex = _choice(root, "sex", get_args(Sex), "")
    base = CAST[_choice(root, "base", CAST, _USUAL_BASE[sex or "male"], BUILTIN)]
    sex = sex or base.sex
    person = Person(
        name=str(file),
        sex=sex,
        age=root.number("age", base.age, YOUNGEST, OLDEST),
        height=root.number("height", base.height, SHORTEST, TALLEST),
        weight=root.number("weight", base.weight, -1, 1),
        muscle=root.number("muscle", base.muscle, 0, 1),
        ancestry=_choice(root, "ancestry", get_args(Ancestry), base.ancestry),
        seed=int(root.number("seed", base.seed, 0)),
        shape=_shape(root.table("face"), base),
        complexion=_complexion(root.table("skin"), base.complexion),
        hair=_hair(root.table("hair"), base.hair if sex == "male" else replace(base.hair, beard=0.0)),
        outfit=_outfit(root.table("clothes"), base.outfit),
    )
    root.refuse_strangers()
    refuse_errors(problems)
    return person


def _shape(fields: Fields, base: Person) -> dict[str, float]:
    shape = dict(base.shape)
    for feature, (less, more) in FEATURES.items():
        if change := fields.number(feature, 0.0, -1, 1):
            amount = shape.get(more, 0.0) - shape.get(less, 0.0) + change * FEATURE_REACH
            shape |= {less: max(-amount, 0.0), more: max(amount, 0.0)}
    return shape


def _complexion(fields: Fields, base: Complexion) -> Complexion:
    return Complexion(
        skin=_colour(fields, "colour", SKINS, base.skin),
        iris=_colour(fields, "eyes", EYES, base.iris),
        weathered=fields.number("weathered", base.weathered, 0, 1),
        freckles=fields.number("freckles", base.freckles, 0, 1),
        soot=fields.number("soot", base.soot, 0, 1),
    )


def _hair(fields: Fields, base: Hair) -> Hair:
    beard = fields.number("beard", base.beard, 0, LONGEST_BEARD)
    return Hair(
        colour=_colour(fields, "colour", HAIRS, base.colour),
        length=fields.number("length", base.length, 0.02, 0.16),
        style=_choice(fields, "style", get_args(HairStyle), base.style),
        beard=beard and max(beard, SHORTEST_BEARD),
        grey=fields.number("grey", base.grey, 0, 1),
        receding=fields.number("receding", base.receding, 0, 0.02),
    )


def _outfit(fields: Fields, base: Outfit) -> Outfit:
    outfit = Outfit(
        tunic=Tunic(
            colour=_colour(fields, "tunic", DYES, base.tunic.colour),
            length=_choice(fields, "length", get_args(TunicLength), base.tunic.length),
            rolled_sleeves=fields.get("rolled_sleeves", bool, base.tunic.rolled_sleeves),
            trim=fields.get("trim", bool, base.tunic.trim),
        ),
        hose=_colour(fields, "hose", DYES, base.hose),
        leather=_colour(fields, "leather", DYES, base.leather),
        leg_wraps=_garment(fields, "leg_wraps", base.leg_wraps),
        hood=_garment(fields, "hood", base.hood),
        mantle=_garment(fields, "mantle", base.mantle),
        apron=_garment(fields, "apron", base.apron),
        headwear=_choice(fields, "headwear", get_args(Headwear), base.headwear),
        head_cloth=_colour(fields, "head_cloth", DYES, base.head_cloth),
        hauberk=fields.get("hauberk", bool, base.hauberk),
        sword=fields.get("sword", bool, base.sword),
    )
    for first, second in (("hood", "mantle"), ("apron", "hauberk")):
        if getattr(outfit, first) and getattr(outfit, second):
            cause = f"the {first} and the {second} cannot be worn together"
            fields.complain("", cause, f"Write {first} = false or {second} = false.")
    return outfit


def _choice(fields: Fields, key: str, options: Iterable[str], default: str, prefix: str = "") -> Any:
    written = fields.get(key, str, default)
    chosen = written.strip().casefold().removeprefix(prefix)
    if written == default or chosen in options:
        return chosen
    fields.complain(key, f'"{written[:60]}" is unknown', suggest(chosen, options))
    return default


def _garment(fields: Fields, key: str, default: Colour | None) -> Colour | None:
    """A colour; or true or false, for whether it is worn."""
    written, usual = fields.get(key, object, ""), default or DYES["brown"]
    if written is None:
        return default
    if isinstance(written, bool):
        return usual if written else None
    return None if str(written).strip().casefold() == "none" else _colour(fields, key, DYES, usual)


def _colour(fields: Fields, key: str, named: dict[str, Colour], default: Colour) -> Colour:
    written = fields.get(key, str, "")
    name = written.strip().casefold().replace("gray", "grey")
    if match := _HEX.fullmatch(name):
        red, green, blue = (int(part, 16) / 255 for part in match.groups())
        return red, green, blue
    if name and name not in named:
        others = f'Write a code such as "#6b4a35", or one of: {", ".join(named)}.'
        fields.complain(key, f'"{written[:60]}" is not a known colour', suggest(name, named, others))
    return named.get(name, default)
