"""What an import is asked to do, and what it reports."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from vrguide.site.scan import Scan
from vrguide.space import Point

Look = Literal["auto", "lit", "unlit"]
Progress: TypeAlias = Callable[[str, float], None]  # the step, and the share of the whole that is done

SUFFIXES = (".glb", ".gltf", ".obj", ".ply", ".dae", ".fbx", ".stl")


@dataclass(frozen=True, slots=True)
class Options:
    """What is None is taken from the file, or else guessed."""

    metres: float | None = None  # in one of the model's units
    up: str | None = None
    origin: Point | None = None
    turn_deg: float = 0.0
    look: Look = "auto"
    most_triangles: int = 300_000
    most_pixels: int = 4 * 4096**2  # of all textures together


@dataclass(frozen=True, slots=True)
class Imported:
    scan: Scan
    bounds: tuple[Point, Point]  # the least and the greatest corner, in site metres
    triangles: int  # as drawn
    notes: tuple[str, ...]  # sentences for the curator: what was guessed, dropped, mended or not found
