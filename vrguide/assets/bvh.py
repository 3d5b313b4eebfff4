"""Reads Biovision motion capture as a model with nodes and one clip. A fault is one InputError."""

import math
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np

from vrguide.assets.model import Channel, Clip, Model, Node
from vrguide.errors import InputError
from vrguide.files import decode, read_bytes
from vrguide.space import ORIGIN, Floats, Point, as_point, compose_all

MOST_BYTES = 64_000_000
MOST_JOINTS = 1000
MOST_HIERARCHY_BYTES = 4_000_000
MOST_MOTION_LINES = 500_000
LARGEST_NUMBER = 1e7
FRAME_SECONDS = (0.0005, 10.0)

_AGAIN = "Export the clip again as BVH."
_CHANNELS = tuple(axis + kind for kind in ("position", "rotation") for axis in "xyz")
_PATHS: tuple[Literal["translation", "rotation"], ...] = ("translation", "rotation")
_MOTION = re.compile(r"^[ \t]*motion[ \t]*$", re.IGNORECASE | re.MULTILINE)
_HEADER = re.compile(r"\s*+frames\s*+:?\s*+(\S++)\s++frame[ \t]*+time\s*+:?[ \t]*+(\S+)", re.IGNORECASE)
_WORD = re.compile(r"[{}]|[^\s{}]+")


@dataclass(slots=True)
class _Joint:
    name: str
    parent: int | None
    offset: Point = ORIGIN
    channels: list[tuple[int, int]] = field(default_factory=list)  # its column, and its place in _CHANNELS


def read_bvh(path: Path) -> Model:
    return parse_bvh(decode(read_bytes(path, MOST_BYTES)), str(path), path.stem)


def parse_bvh(text: str, place: str, name: str = "") -> Model:
    """Lengths keep the file's unit. An end site becomes a node named after its joint, with `_end`."""
    motion = _MOTION.search(text, endpos=MOST_HIERARCHY_BYTES)
    if not motion and len(text) > MOST_HIERARCHY_BYTES:
        raise InputError(
            place, f"it has no MOTION line in its first {MOST_HIERARCHY_BYTES / 1e6:g} MB", _AGAIN
        )
    hierarchy = text[: motion.start()] if motion else text
    if not motion or not re.search(r"\broot\b", hierarchy, re.IGNORECASE):
        raise InputError(place, f"it has no {'ROOT joint' if motion else 'MOTION line'}", _AGAIN)
    joints = _Hierarchy(hierarchy, place).joints()
    width = sum(len(joint.channels) for joint in joints)
    seconds, frames = _frames(text[motion.end() :], hierarchy.count("\n") + 1, width, place)
    times = np.arange(len(frames)) * seconds
    channels = [c for node, joint in enumerate(joints) for c in _channels(node, joint, times, frames)]
    nodes = tuple(Node(joint.name, joint.parent, joint.offset) for joint in joints)
    return Model(nodes, (), clips=(Clip(name, tuple(channels)),))


class _Hierarchy:
    def __init__(self, text: str, place: str) -> None:
        lines = enumerate(text.split("\n"), 1)
        self._words = ((number, word[0]) for number, line in lines for word in _WORD.finditer(line))
        self._place, self._line, self._columns = place, 1, 0

    def joints(self) -> list[_Joint]:
        joints: list[_Joint] = []
        within: list[int] = []
        while word := self._next():
            key = word.lower()
            if key == "root" or (within and key in ("joint", "end")):
                if len(joints) == MOST_JOINTS:
                    raise self._error(f"there are more than {MOST_JOINTS} joints")
                name, parent = self._name(), within[-1] if within else None
                within.append(len(joints))
                joints.append(_Joint(f"{joints[parent or 0].name}_end" if key == "end" else name, parent))
            elif within and key == "offset":
                joints[within[-1]].offset = as_point([self._number() for _ in range(3)])
            elif within and key == "channels":
                joints[within[-1]].channels += self._channel_list()
            elif within and key == "}":
                within.pop()
            elif joints:  # anything may stand before the first joint
                raise self._error(f'"{word[:40]}" does not belong here')
        if within:
            raise self._error(f'the joint "{joints[within[-1]].name[:40]}" lacks its closing brace')
        if not self._columns:
            raise self._error("no joint has CHANNELS")
        return joints

    def _next(self) -> str:
        self._line, word = next(self._words, (self._line, ""))
        return word

    def _name(self) -> str:
        """It may hold spaces, as 3ds Max's do."""
        words: list[str] = []
        while (word := self._next()) != "{":
            if not word or len(words) > 8 or word.lower() == "offset":
                raise self._error("a joint lacks its opening brace")
            words.append(word)
        return " ".join(words)

    def _number(self) -> float:
        return _number(self._next(), f"{self._place}, line {self._line}")

    def _channel_list(self) -> list[tuple[int, int]]:
        count = self._number()
        if count not in range(len(_CHANNELS) + 1):
            raise self._error(f"a joint cannot have {count:g} channels")
        kinds = []
        for _ in range(int(count)):
            if (word := self._next()).lower() not in _CHANNELS:
                raise self._error(f'"{word[:40]}" is no channel such as Xposition or Zrotation')
            kinds.append(_CHANNELS.index(word.lower()))
        self._columns += len(kinds)
        return list(enumerate(kinds, self._columns - len(kinds)))

    def _error(self, cause: str) -> InputError:
        return InputError(f"{self._place}, line {self._line}", cause, _AGAIN)


def _number(word: str, place: str) -> float:
    try:
        number = float(word.replace(",", "."))
    except ValueError:
        number = math.nan
    if not abs(number) <= LARGEST_NUMBER:
        raise InputError(place, f'"{word[:40]}" is no number within {LARGEST_NUMBER:g} of zero', _AGAIN)
    return number


def _frames(text: str, line: int, width: int, place: str) -> tuple[float, Floats]:
    """The seconds of a frame, and a row for each. `text` begins at the end of the MOTION line."""
    if not (header := _HEADER.match(text)):
        raise InputError(f"{place}, line {line}", 'MOTION lacks "Frames:" and "Frame Time:"', _AGAIN)
    line += header[0].count("\n")
    stated, seconds = (_number(word, f"{place}, line {line}") for word in header.groups())
    if not FRAME_SECONDS[0] <= seconds <= FRAME_SECONDS[1]:
        remedy = "Give it in seconds, as in 0.0333333 for 30 frames a second."
        raise InputError(f"{place}, line {line}", f"a frame cannot last {seconds:g} s", remedy)
    if text.count("\n") > MOST_MOTION_LINES:
        raise InputError(place, f"its motion has more than {MOST_MOTION_LINES:,} lines", "Shorten the clip.")
    rows = [
        _row(words, width, f"{place}, line {number}")
        for number, written in enumerate(text[header.end() :].replace(",", ".").split("\n"), line)
        if (words := written.split(maxsplit=2 * width))
    ]
    if not rows or len(rows) < stated - 1:  # exporters miscount by one
        remedy = 'Copy the whole file, or correct "Frames:" if you have shortened it.'
        raise InputError(place, f"it states {stated:g} frames, but has {len(rows)}", remedy)
    return seconds, np.array(rows)


def _row(words: list[str], width: int, place: str) -> Floats:
    if len(words) != width:
        found = len(words) if len(words) <= 2 * width else f"more than {2 * width}"
        raise InputError(place, f"the frame has {found} numbers for {width} channels", _AGAIN)
    try:
        row = np.array(words, float)
    except ValueError:
        row = np.array([math.nan])
    return row if (np.abs(row) <= LARGEST_NUMBER).all() else np.array([_number(w, place) for w in words])


def _channels(node: int, joint: _Joint, times: Floats, frames: Floats) -> list[Channel]:
    """A position takes the place of the offset. Rotations apply in the order written, the first outermost."""
    found: dict[str, Floats] = {}
    for column, kind in joint.channels:
        if kind < 3:
            found.setdefault("translation", np.tile(joint.offset, (len(times), 1)))[:, kind] = frames[
                :, column
            ]
        else:
            half, turn = np.radians(frames[:, column]) / 2, np.zeros((len(times), 4))
            turn[:, kind - 3], turn[:, 3] = np.sin(half), np.cos(half)
            found["rotation"] = compose_all(found["rotation"], turn) if "rotation" in found else turn
    return [Channel(node, path, "LINEAR", times, found[path]) for path in _PATHS if path in found]
