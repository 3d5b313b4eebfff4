"""Reads `data/postures.toml`, and a site's file that is laid out like it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, get_args

import numpy as np

from vrguide.bml.actions import Stance
from vrguide.body.arm_reader import Hands, read_arm
from vrguide.body.postures import (
    ARMS,
    LEGS,
    PARTS,
    Arrangement,
    FootPlace,
    Frame,
    HeldArm,
    NamedPose,
    Postures,
)
from vrguide.body.repertoire import entries_of, is_name, name_key
from vrguide.errors import suggest
from vrguide.site.fields import Fields
from vrguide.space import Floats

_FOOT = {
    "ahead": (-0.3, 0.35),
    "out": (-0.35, 0.3),
    "turn": (-20, 45),
    "roll": (-55, 45),
    "weight": (-0.1, 0.1),
}
_FOOT_KINDS = ("standing", "crouching", "sitting")


class _Definition(NamedTuple):
    table: Fields
    key: str
    members: list[str] | None  # None for a pose


def read_postures(files: Sequence[Fields], hands: Hands) -> Postures:
    """The last entry of a name counts, also where an earlier file uses it. The first has the way down."""
    catalogue = _Catalogue(hands)
    for file in files:
        catalogue.add(file)
    keys, lying = list(files[0].tables("descent")), files[0].table("lying")
    return Postures(
        catalogue.resolved(),
        list(catalogue.names.values()),
        catalogue.aliases,
        np.array([_descent_key(key, hands) for key in keys]),
        np.cumsum([key.number("seconds", 0.0, 0) for key in keys]),
        {part: _foot_place(lying.table(part)) for part in LEGS.values()},
    )


class _Catalogue:
    def __init__(self, hands: Hands) -> None:
        self.names: dict[str, str] = {}  # as they are shown, by `name_key`
        self.aliases: list[str] = []
        self._hands = hands
        self._definitions: dict[str, _Definition] = {}
        self._poses = {stance: NamedPose(Arrangement(stance), Arrangement()) for stance in get_args(Stance)}

    def add(self, file: Fields) -> None:
        own: set[str] = set()
        for kind in ("poses", "names"):
            earlier = set(own)
            for table, name in entries_of([file], kind):
                if (key := name_key(name)) in self._poses or key in earlier:
                    table.complain(name, "a stance or a pose has this name", "Choose another.")
                    table.pass_over(name)
                    continue
                own.add(key)
                self.names.setdefault(key, name.upper())
                members = table.texts(name, []) if kind == "names" else None
                self._definitions[key] = _Definition(table, name, members)
        for table, name in entries_of([file], "aliases"):
            for alias in table.texts(name, []):
                if name_key(alias) in self.names or name_key(alias) in self._poses:
                    table.complain(name, f'"{alias}" is the name of a posture', "Choose another alias.")
                elif is_name(table, name, alias):
                    self.aliases.append(alias.upper())
                    self._definitions[name_key(alias)] = _Definition(table, name, [name])

    def resolved(self) -> dict[str, NamedPose]:
        for key in self._definitions:
            self._resolve(key, ())
        return self._poses

    def _resolve(self, key: str, within: tuple[str, ...]) -> NamedPose:
        if key not in self._poses:
            table, name, members = self._definitions[key]
            if members is None:
                fields = table.table(name)
                pose = NamedPose(*(_arrangement(f, self._hands) for f in (fields, fields.table("alone"))))
                if not pose.whole.parts:
                    table.complain(name, "it sets no part", "Give it arms, legs, trunk or head.")
            else:
                pose = self._joined(table, name, members, (*within, key))
            self._poses[key] = pose
        return self._poses[key]

    def _joined(self, table: Fields, name: str, members: list[str], within: tuple[str, ...]) -> NamedPose:
        pose = NamedPose(Arrangement(), Arrangement())
        for part, _, member in (written.rpartition(":") for written in members or [""]):
            part, key = part.strip().upper(), name_key(member)
            if part and part not in PARTS:
                table.complain(name, f'there is no part "{part}"', suggest(part, PARTS))
            elif key in within or len(within) > 20:
                cause = f'through "{member}" it contains itself, or names over 20 deep'
                table.complain(name, cause, "List poses instead of other names.")
            elif key in self._poses or key in self._definitions:
                found = self._resolve(key, within)
                pose.whole.update(found.for_part(part))
                pose.alone.update(Arrangement() if part else found.alone)
            else:
                table.complain(name, f'there is no pose "{member}"', suggest(member, self.names.values()))
        return pose


def _has(fields: Fields, key: str) -> bool:
    return key.casefold() in {name.strip().casefold() for name in fields.names()}


def _limbs(pose: Fields, both: str, parts: Mapping[float, str]) -> Iterator[tuple[str, Fields]]:
    """A pose that sets one limb by name leaves the other out."""
    for part in parts.values():
        own, shared = pose.table(part), _has(pose, both) and not _has(pose, part)
        if shared or _has(pose, part):
            yield part, pose.table(both) if shared else own
    pose.pass_over(both)


def _arrangement(pose: Fields, hands: Hands) -> Arrangement:
    arrangement = Arrangement()
    for part, arm in _limbs(pose, "arms", ARMS):
        held = HeldArm(read_arm(arm, hands), arm.get("touching", bool, False)) if arm.names() else None
        arrangement.arms[part] = held
    for part, leg in _limbs(pose, "legs", LEGS):
        places = {kind: _foot_place(leg.table(kind)) for kind in _FOOT_KINDS}
        arrangement.legs[part] = {kind: place for kind, place in places.items() if _has(leg, kind)} or None
    trunk, head = pose.table("trunk"), pose.table("head")
    bends = {
        "trunk": (trunk.number("lean", 0, -20, 35), 0.0),
        "head": (head.number("pitch", 0, -30, 35), head.number("tilt", 0, -25, 25)),
    }
    for part, (pitch, roll) in bends.items():
        if _has(pose, part):
            bend = (0.0, math.radians(pitch), math.radians(roll))
            arrangement.bends[part] = bend if pitch or roll else None
    return arrangement


def _foot_place(place: Fields) -> FootPlace:
    read = FootPlace(**{key: place.number(key, 0.0, *limits) for key, limits in _FOOT.items()})
    return read._replace(turn=math.radians(read.turn), roll=math.radians(read.roll))


def _descent_key(key: Fields, hands: Hands) -> Floats:
    angles = ("hips", "chest", "recline", "heels")
    frame = [
        key.number(name, 0.0, -90, 90) * (math.pi / 180 if name in angles else 1) for name in Frame._fields
    ]
    return np.concatenate([frame, *(read_arm(arm, hands) for _, arm in _limbs(key, "arms", ARMS))])
