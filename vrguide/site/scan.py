"""How the curator's own model lies in the site: `[scan]` in `site.toml`."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from vrguide.errors import suggest
from vrguide.site.fields import Fields
from vrguide.space import ORIGIN, Floats, Point, as_point

METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
UP_AXES = ("y", "z")

_FARTHEST = 1e12  # in the model's unit: the Earth's girth in millimetres, with room to spare
_Y_UP_FROM_Z_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])  # north, the model's +Y, becomes -Z


@dataclass(frozen=True, slots=True)
class Scan:
    """Its own coordinates are those that the curator's programs show, and may be too large for float32."""

    source: str = ""  # the file's name, for the record
    metres: float = 1.0  # in one of its units
    up: str = "y"
    origin: Point = ORIGIN  # of the site, in its own coordinates
    turn_deg: float = 0.0  # anticlockwise seen from above, about the origin
    epsg: int | None = None  # the map grid that its coordinates are on

    @property
    def linear(self) -> Floats:
        """(3, 3): takes an offset in the model to one in the site."""
        sine, cosine = (round(f(math.radians(self.turn_deg)), 15) for f in (math.sin, math.cos))
        turn = np.array([[cosine, 0, sine], [0, 1, 0], [-sine, 0, cosine]])
        linear: Floats = (turn @ _Y_UP_FROM_Z_UP if self.up == "z" else turn) * self.metres
        return linear

    def to_site(self, points: ArrayLike) -> Floats:
        """(..., 3)"""
        return (np.asarray(points, dtype=np.float64) - self.origin) @ self.linear.T

    def from_site(self, points: ArrayLike) -> Floats:
        return np.asarray(points, dtype=np.float64) @ self.linear / self.metres**2 + self.origin

    def settings(self) -> dict[str, object]:
        """As `read_scan` reads them."""
        named = (name for name, metres in METRES.items() if math.isclose(metres, self.metres))
        return {
            "source": self.source,
            "unit": next(named, self.metres),
            "up": self.up,
            "origin": list(self.origin),
            "turn_deg": self.turn_deg,
            **({"epsg": self.epsg} if self.epsg else {}),
        }


def read_scan(fields: Fields) -> Scan | None:
    if not fields.names():
        return None
    up = fields.get("up", str, "y").strip().casefold()
    if up not in UP_AXES:
        fields.complain("up", f'"{up}" is not an axis that can point up', 'Write "y" or "z".')
    origin = fields.numbers("origin", dict.fromkeys("xyz", (-_FARTHEST, _FARTHEST)))
    return Scan(
        fields.get("source", str, ""),
        _metres(fields),
        up,
        as_point(origin or ORIGIN),
        fields.number("turn_deg", 0, -360, 360),
        round(fields.number("epsg", 0, 1024, 99_999)) or None,
    )


def _metres(fields: Fields) -> float:
    """A unit's name, or its length."""
    if not fields.has_text("unit"):
        return fields.number("unit", 1.0, 1e-6, 1e4)
    written = fields.get("unit", str)
    if (name := written.strip().casefold()) not in METRES:
        fields.complain("unit", f'"{written}" is no known unit', suggest(name, METRES))
    return METRES.get(name, 1.0)
