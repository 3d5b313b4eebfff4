"""What an import is asked to do, and what it reports."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from vrguide.space import ORIGIN, Floats, Point

Up = Literal["y", "z"]
Look = Literal["auto", "lit", "unlit"]
Progress: TypeAlias = Callable[[str, float], None]  # the step, and the share of the whole that is done

UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
SUFFIXES = (".glb", ".gltf", ".obj", ".ply", ".dae", ".fbx", ".stl")


@dataclass(frozen=True, slots=True)
class Mapping:
    """From the curator's coordinates to the site's: subtract `origin`, scale, stand upright, then turn."""

    unit_m: float = 1.0
    up: Up = "y"  # with Z up, the model's +Y is north
    origin: Point = ORIGIN  # in the model's own coordinates
    turn_deg: float = 0.0  # anticlockwise seen from above

    @property
    def linear(self) -> Floats:
        """(3, 3) for column vectors."""
        cos, sin = math.cos(math.radians(self.turn_deg)), math.sin(math.radians(self.turn_deg))
        upright = np.eye(3) if self.up == "y" else np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
        matrix: Floats = np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]]) @ upright * self.unit_m
        return matrix

    def to_site(self, points: ArrayLike) -> Floats:
        """(..., 3) in float64."""
        placed: Floats = (np.asarray(points, np.float64) - self.origin) @ self.linear.T
        return placed

    def to_model(self, points: ArrayLike) -> Floats:
        placed: Floats = np.asarray(points, np.float64) @ np.linalg.inv(self.linear).T + self.origin
        return placed


@dataclass(frozen=True, slots=True)
class Options:
    """What is None is taken from the file, or else guessed."""

    unit_m: float | None = None
    up: Up | None = None
    origin: Point | None = None
    turn_deg: float = 0.0
    look: Look = "auto"
    most_triangles: int = 300_000
    most_pixels: int = 4 * 4096**2  # of all textures together


@dataclass(frozen=True, slots=True)
class Imported:
    mapping: Mapping
    bounds: tuple[Point, Point]  # the least and the greatest corner, in site metres
    source_triangles: int
    triangles: int  # as drawn
    notes: tuple[str, ...]  # sentences for the curator: what was guessed, dropped, mended or not found
