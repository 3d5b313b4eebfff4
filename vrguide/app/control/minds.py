"""Minds in other processes: which client drives whom, and the percepts that it is sent."""

import json
import math
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from typing import Any

from vrguide.errors import InputError, suggest
from vrguide.minds.awareness import Heard, LastSeen, Sensed
from vrguide.site.senses import LIMITS, Senses
from vrguide.visit.visit import Visit
from vrguide_devices.remote.client import Client


@dataclass(slots=True)
class _Reins:
    client: Client
    senses: Senses


class RemoteMinds:
    """A character stays a client's from one visit to the next, until it lets go or leaves."""

    def __init__(self) -> None:
        self._reins: dict[str, _Reins] = {}
        self._told_at = math.nan

    def drives(self, client: Client) -> bool:
        return any(reins.client is client for reins in self._reins.values())

    def drive(self, visit: Visit, client: Client, arguments: list[str]) -> str:
        """`arguments` are a name and any ranges, as in `guard hearing=40`. Gives the name."""
        written, *ranges = arguments or [""]
        name, parts = written.casefold(), visit.troupe.company.parts
        name = written if written in parts else name
        if name not in parts:
            raise InputError("drive", f'there is no character "{written[:40]}"', suggest(name, parts))
        held = self._reins.get(name)
        if held and held.client is not client and not held.client.leaving:
            raise InputError("drive", f'another client drives "{name}"', "Wait until it lets go.")
        senses = held.senses if held and held.client is client else parts[name].senses
        self._reins[name] = _Reins(client, replace(senses, **dict(map(_range, ranges))))
        return name

    def release(self, client: Client, names: Collection[str]) -> list[str]:
        """With no `names`, all that it drives. Gives those that it did drive."""
        own = [name for name, reins in self._reins.items() if reins.client is client]
        freed = [name for name in own if not names or name.casefold() in map(str.casefold, names)]
        for name in freed:
            del self._reins[name]
        return freed

    def apply(self, visit: Visit) -> None:
        self._reins = {name: reins for name, reins in self._reins.items() if not reins.client.leaving}
        visit.perception.ranges = {name: reins.senses for name, reins in self._reins.items()}
        visit.drive(frozenset(self._reins))

    def tick(self, visit: Visit) -> None:
        if visit.perception.time == self._told_at:
            return
        self._told_at = visit.perception.time
        for name, reins in self._reins.items():
            if reins.client.keeping_up and name in visit.troupe.bodies:
                reins.client.say("percept " + json.dumps(percept_row(visit, name), separators=(",", ":")))


def percept_row(visit: Visit, name: str) -> dict[str, Any]:
    body, aware = visit.troupe.bodies[name], visit.perception.of(name)
    row = {
        "t": visit.perception.time,
        "actor": name,
        "position": body.position,
        "facing": body.facing,
        "speaking": name in visit.troupe.company.speaking,
        "walking": body.walking,
        **asdict(aware),
    }
    return {key: _rounded(value) for key, value in row.items()}


def _rounded(value: Any) -> Any:
    if isinstance(value, Sensed | Heard | LastSeen):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _rounded(each) for key, each in value.items()}
    if isinstance(value, tuple):
        return [_rounded(each) for each in value]
    return round(value, 3) if isinstance(value, float) else value


def _range(written: str) -> tuple[str, float]:
    sense, _, value = written.lower().partition("=")
    if sense not in LIMITS:
        raise InputError("drive", f'there is no sense "{sense[:40]}"', suggest(sense, LIMITS))
    try:
        number = float(value.replace(",", "."))
    except ValueError:
        number = math.nan
    if not 0 <= number <= LIMITS[sense]:
        remedy = f"Write {sense}= and a number from 0 to {LIMITS[sense]:g}."
        raise InputError("drive", f'"{written[:40]}" is no range', remedy)
    return sense, number
