"""The commands of a SmartBody sequence that make, move and remove characters and pawns."""

import math
from collections.abc import Iterable
from contextlib import suppress

from vrguide.bml.actions import Create, Destroy, Place, StageAction
from vrguide.bml.readers.attributes import as_number
from vrguide.bml.readers.limits import FARTHEST
from vrguide.bml.readers.origin import Fault, likely_unit, shown
from vrguide.bml.readers.seq_lines import Command

_AXES = {"x": "x", "y": "y", "z": "z", "xyz": "xyz", "h": "h", "yaw": "h", "hpr": "hpr"}
_AXES |= {"p": "p", "pitch": "p", "r": "r", "roll": "r"}


def unit_of(commands: Iterable[Command]) -> float | None:
    """Metres; None if nothing is placed."""
    coordinates: list[float] = []
    for command in commands:
        with suppress(Fault):
            if isinstance(action := stage_action(command, 1.0, grounded=False), Place):
                coordinates += filter(None, action.position)
    return likely_unit(coordinates) if coordinates else None


def stage_action(command: Command, unit: float, *, grounded: bool = True) -> StageAction | None:
    """None for any other command. A character's height is that of his hips, so he is left `grounded`."""
    words = command.rest[:1000].split() if command.verb in ("set", "char", "character", "pawn") else []
    kind, name, deed, *arguments = [*([] if command.verb == "set" else [command.verb]), *words, "", "", ""]
    kind, deed, arguments = kind.lower(), deed.lower(), [word.lower() for word in arguments if word]
    if kind not in ("char", "character", "pawn"):
        return None
    if deed == "world_offset":
        return _place(name, arguments, unit, grounded=grounded and kind != "pawn")
    if kind == "pawn":
        position = ["xyz", *arguments[1:4]] if arguments[:1] == ["loc"] else ["xyz", "0", "0", "0"]
        return _place(name, position, unit, grounded=False) if deed == "init" else None
    return Create(name) if deed == "init" else Destroy(name) if deed == "remove" else None


def _place(name: str, arguments: list[str], unit: float, *, grounded: bool) -> Place:
    values: dict[str, float] = {}
    words = iter(arguments)
    for word in words:
        for axis in _AXES.get(word, "?"):
            number = as_number(next(words, ""))
            if axis == "?" or number is None or abs(number) > FARTHEST:
                raise Fault(
                    f'"{shown(" ".join(arguments))}" is no place. Write as in "x 100 y 0 z -50 h 90".'
                )
            values[axis] = number
    x, y, z = (values[axis] * unit if axis in values else None for axis in "xyz")
    return Place(name, (x, None if grounded else y, z), math.radians(values["h"]) if "h" in values else None)
