"""What the curator asks for."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True, slots=True)
class Request:
    """What is None stays as it is. In a new site it is taken from the files, or else guessed."""

    model: Path | None = None
    texts: Path | None = None
    places: Path | None = None
    metres: float | None = None  # in the model's unit
    up: Literal["y", "z"] | None = None
    turn_deg: float = 0.0
    epsg: int | None = None
    at: tuple[float, float] | None = None  # latitude and longitude of the model's (0, 0, 0)
    name: str | None = None
    language: str | None = None  # of GPX, GeoJSON or TourML that states none
    look: Literal["auto", "lit", "unlit"] = "auto"
    triangles: int | None = None
    turn_further: bool = True  # else `turn_deg` counts from how the model's own file lies
