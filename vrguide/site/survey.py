"""What ties a site to the real world."""

import math
from dataclasses import dataclass

from vrguide.space import Point, Pose

WGS84 = 4326
Outline = tuple[tuple[float, float], ...]  # x and z of a polygon's corners


@dataclass(frozen=True, slots=True)
class Georeference:
    """Where the site's origin lies. Lengths in the site are true metres on the ground, in any system."""

    east: float  # longitude in degrees, or easting in the system's unit
    north: float  # latitude, or northing
    epsg: int = WGS84
    bearing_deg: float = 0.0  # of the site's -Z, clockwise from true north; from grid north if projected
    height: float = 0.0  # metres above the ellipsoid; each 100 m left out shortens a kilometre by 16 mm


@dataclass(frozen=True, slots=True)
class Marker:
    """A printed ArUco marker at a surveyed spot."""

    number: int
    site_from_marker: Pose  # its middle; +X is the print's right, +Y its top and +Z out of the paper
    size: float  # metres along a side of the black square


@dataclass(frozen=True, slots=True)
class Period:
    """The site at one time."""

    model: str
    present: bool = False  # it shows what stands today
    schematic: bool = False  # it is no survey, and visitors are told so


@dataclass(frozen=True, slots=True)
class KeepOut:
    """Ground that nobody is led onto."""

    id: str
    outline: Outline
    warn_within: float = 3.0  # metres; on site, a visitor this near is warned. 0 for never

    def distance(self, point: Point) -> float:
        """On the map; 0 inside."""
        return distance_outside(self.outline, point)


def distance_outside(outline: Outline, point: Point) -> float:
    x, _, z = point
    nearest, inside = math.inf, False
    for (x0, z0), (x1, z1) in zip(outline, (*outline[1:], outline[0]), strict=True):
        across, down = x1 - x0, z1 - z0
        along = min(max(((x - x0) * across + (z - z0) * down) / max(across**2 + down**2, 1e-12), 0.0), 1.0)
        nearest = min(nearest, math.hypot(x - x0 - along * across, z - z0 - along * down))
        if (z0 > z) != (z1 > z) and x < x0 + (z - z0) * across / down:
            inside = not inside
    return 0.0 if inside else nearest
