"""A model's tree of nodes at rest, and what their names say."""

import functools
import re
import tomllib
from collections.abc import Iterator
from importlib import resources
from typing import Any, NamedTuple

import numpy as np

from vrguide.assets.model import Model
from vrguide.space import Floats

SIDES = ("left", "right")
LONGEST_NAME = 200
_SIDE_WORDS = {"l": "left", "lf": "left", "left": "left", "r": "right", "rt": "right", "right": "right"}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


@functools.cache
def vocabulary() -> dict[str, Any]:
    return tomllib.loads(resources.files("vrguide.body").joinpath("data/rigs.toml").read_text("utf-8"))


class Label(NamedTuple):
    """`mixamorig:LeftForeArm` has the side left and the stem forearm."""

    side: str
    stem: str  # the longest known ending, if there is one
    words: tuple[str, ...]  # all but the side's

    @classmethod
    def of(cls, name: str) -> "Label":
        side, words = split_name(re.split(r"[:|]", name)[-1])
        words = [word for word in words if word not in vocabulary()["noise"].split()]
        for ending in endings(words):
            if ending in _stems():
                return cls(side, ending, tuple(words))
            for short, meant in _SIDE_WORDS.items():  # as in lhumerus
                if not side and ending.startswith(short) and ending[len(short) :] in _stems():
                    return cls(meant, ending[len(short) :], tuple(words))
        return cls(side, "", tuple(words))


def split_name(name: str) -> tuple[str, list[str]]:
    """The side that a name states, and its other words in lower case."""
    words = [word.lower() for word in _WORD.findall(name[-LONGEST_NAME:])]
    sides = [_SIDE_WORDS[word] for word in words if word in _SIDE_WORDS]
    return sides[-1] if sides else "", [word for word in words if word not in _SIDE_WORDS]


def endings(words: list[str]) -> Iterator[str]:
    """Longest first."""
    return ("".join(words[first:]) for first in range(len(words)))


@functools.cache
def _stems() -> frozenset[str]:
    tables = (vocabulary()[table] for table in ("limbs", "trunk"))
    return frozenset(stem for table in tables for stems in table.values() for stem in stems.split())


class Armature:
    def __init__(self, model: Model, rest: Floats) -> None:
        """`rest` is (N, 4, 4) `model_from_node`."""
        self.names = [node.name for node in model.nodes]
        self.parents = [node.parent for node in model.nodes]
        self.at: Floats = rest[:, :3, 3]
        self.weighted = _weighted(model)
        skinned = {joint for skin in model.skins for joint in skin.joints}
        # Tips and hinges that carry no skin are often left out of its list.
        self.joints = [
            place
            for place, node in enumerate(model.nodes)
            if not skinned or place in skinned or node.mesh is None
        ]
        self.labels = {joint: Label.of(self.names[joint]) for joint in self.joints}
        self.children: list[list[int]] = [[] for _ in model.nodes]
        for joint in self.joints:
            if (parent := self.parents[joint]) is not None:
                self.children[parent].append(joint)

    def line(self, node: int) -> list[int]:
        """From its root down to the node."""
        line = [node]
        while (parent := self.parents[line[-1]]) is not None:
            line.append(parent)
        return line[::-1]

    def fork(self, *nodes: int) -> int | None:
        """The lowest node that is at or above all of them."""
        shared = set.intersection(*(set(self.line(node)) for node in nodes))
        return max(shared, default=None)

    def below(self, node: int) -> list[int]:
        """Parents first."""
        found = list(self.children[node])
        for each in found:
            found += self.children[each]
        return found

    def distance(self, a: int, b: int) -> float:
        return float(np.linalg.norm(self.at[a] - self.at[b]))


def _weighted(model: Model) -> set[int]:
    """The joints that move some vertex."""
    found: set[int] = set()
    for node in model.nodes:
        if node.mesh is not None and node.skin is not None and model.skins:
            for part in model.meshes[node.mesh].primitives:
                if part.joints is not None and part.weights is not None:
                    used = np.flatnonzero(np.bincount(part.joints[part.weights > 0]))
                    found.update(model.skins[node.skin].joints[joint] for joint in used)
    return found
