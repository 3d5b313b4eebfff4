"""A stage: a site with flat ground, characters and named places, for trying out BML."""

import json
import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from vrguide.errors import InputError
from vrguide.files import decode, read_bytes
from vrguide.site.fields import Fields
from vrguide.site.figures import read_clips
from vrguide.site.problems import Problem, refuse_errors
from vrguide.site.props import read_props
from vrguide.site.reader import MOST_BYTES
from vrguide.site.site import EGO, GUIDE, MOST_CHARACTERS, Character, Placement, Site
from vrguide.site.tables import read_character
from vrguide.space import ORIGIN, Point

FORMAT = 1
_AUDIENCE_DISTANCE = 2.0


def default_stage(model: str) -> Site:
    return _stage(Path("stage"), {GUIDE: Character(model, Placement(ORIGIN, 0.0))}, {})


def read_stage(file: Path, model: str) -> Site:
    """`model` is for the characters that name none."""
    try:
        values = json.loads(decode(read_bytes(file, MOST_BYTES)))
    except (ValueError, RecursionError) as error:
        raise InputError(file, f"this is not valid JSON: {error}", "Correct that place.") from None
    if not isinstance(values, dict):
        raise InputError(file, "it holds no JSON object", 'Write {"characters": {...}, "targets": {...}}.')
    return stage_from(values, file, model)


def stage_from(values: dict[str, Any], file: Path, model: str) -> Site:
    """`values` are as in a stage's file, and `file` names them in messages."""
    problems: list[Problem] = []
    root = Fields(values, str(file), "", problems)
    if root.number("format", FORMAT, 1) != FORMAT:
        raise InputError(file, f"its format is newer than {FORMAT}", "Upgrade vrguide.")
    cast, targets = root.table("characters"), root.table("targets")
    if not 0 < len(cast.names()) <= MOST_CHARACTERS or EGO in cast.names():
        cast.complain(
            "", f"a stage takes 1 to {MOST_CHARACTERS} characters, none named {EGO}", "Change the list."
        )
    characters = {name: read_character(cast.table(name), model) for name in cast.names()}
    places = {name: targets.point(name) for name in targets.names()}
    props = read_props(things := root.table("props"), characters)
    for name in props.keys() & {EGO, *characters, *places}:
        things.complain(name, f'the name "{name}" is already in use', "Choose another.")
    clips = read_clips(root, file.parent, anywhere=True)
    root.get("units", str, "")  # a remark: they are always metres
    root.refuse_strangers()
    refuse_errors(problems)
    return replace(_stage(file, characters, places), props=props, clips=clips)


def _stage(file: Path, characters: dict[str, Character], places: dict[str, Point]) -> Site:
    first = next(iter(characters.values())).placement
    x = first.position[0] + _AUDIENCE_DISTANCE * math.sin(first.yaw)
    z = first.position[2] + _AUDIENCE_DISTANCE * math.cos(first.yaw)
    visitor = Placement((x, 0.0, z), first.yaw + math.pi)
    return Site(file, "Stage", visitor, characters, places=places)
