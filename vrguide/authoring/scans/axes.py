"""Settles a model's unit, up axis and origin: as given, else as its file states, else by a guess."""

import math

import numpy as np

from vrguide.authoring.scans.job import Options
from vrguide.authoring.scans.source import Source
from vrguide.site.scan import METRES, Scan
from vrguide.space import ORIGIN, Floats, as_point

WIDEST = 600.0  # metres: the most ground that can be baked
_TALLEST = 60.0  # of a likely site
_NARROWEST = 1.5
_TALLEST_IN_CM = 2200.0  # above this, a room in millimetres is likelier than a tower in centimetres
_NEAR = 1000.0  # metres: a model within this of its origin keeps its coordinates
_LARGEST_ON_A_MAP = 4e7  # metres, with a zone's number in front of the easting
_SAMPLE = 200_000
_UNIT_NAMES = {"m": "metres", "cm": "centimetres", "mm": "millimetres", "in": "inches", "ft": "feet"}


def settle_axes(name: str, source: Source, options: Options) -> Scan:
    """Adds a note for each thing that was not given."""
    corners = _sample(source)
    low, middle, high = np.quantile(corners.reshape(-1, 3), [0.005, 0.5, 0.995], axis=0)  # strays left out
    size = high - low
    up = options.up or _up(source, corners, middle, size)
    upward = "xyz".index(up)
    width, height = np.delete(size, upward).max(), size[upward]
    metres = options.metres or _metres(source, width, height, np.abs(middle).max())
    origin = options.origin
    if origin is None and np.abs(middle).max() * metres > _NEAR:
        centre = (low + high) / 2
        centre[upward] = low[upward]
        origin = as_point(np.round(np.round(centre * metres) / metres, 6))
        source.notes.append(
            f"The model lies far from its origin, so the site's origin was put at "
            f"({', '.join(f'{part:.12g}' for part in origin)}) in the model's coordinates."
        )
    return Scan(name, metres, up, origin or ORIGIN, options.turn_deg)


def _sample(source: Source) -> Floats:
    """(T, 3, 3) of triangles from all over."""
    primitives = [part.primitive for part in source.parts]
    step = 1 + sum(len(each.triangles) for each in primitives) // _SAMPLE
    return np.concatenate([each.positions[each.triangles[::step]] for each in primitives])


def _up(source: Source, corners: Floats, middle: Floats, size: Floats) -> str:
    _, y, z = np.abs(middle)
    on_a_map = max(y, z) > 50 * size.max() and max(y, z) > 20 * min(y, z) and abs(middle[0]) > 5 * min(y, z)
    by_map = ("z" if y > z else "y") if on_a_map else None  # a northing is never a height
    if source.up and by_map in (None, source.up):
        return source.up
    crossed = np.abs(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    _, facing_y, facing_z = crossed.sum(axis=0)
    # Ground is wide and faces up, and a site is seldom taller than it is deep.
    up = by_map or ("z" if facing_z * size[1] > 1.2 * facing_y * size[2] else "y")
    source.notes.append(
        f"It was guessed that {up.upper()} is up. "
        f"If the model lies on its side, give --up {'y' if up == 'z' else 'z'}."
    )
    return up


def _metres(source: Source, width: float, height: float, farthest: float) -> float:
    stated = source.metres
    if stated and _believable(stated, width, height, farthest):
        if stated != 1:
            source.notes.append(f"The file says that it is in {_unit_name(stated)}.")
        return stated
    if width <= WIDEST and height <= _TALLEST and farthest <= _LARGEST_ON_A_MAP:
        metres = 1.0
    elif width <= WIDEST * 100 and height <= _TALLEST_IN_CM and farthest <= _LARGEST_ON_A_MAP * 100:
        metres = 0.01
    else:
        metres = 0.001
    if 1e5 < farthest <= 1e7 and width <= 5 * WIDEST and farthest > 1000 * width:  # a map grid's metres
        metres = 1.0
    if metres != stated:
        source.notes.append(
            f"It was guessed that the model is in {_unit_name(metres)}, which makes it "
            f"{width * metres:.1f} m across and {height * metres:.1f} m high. If that is wrong, give --unit."
        )
    return metres


def _believable(metres: float, width: float, height: float, farthest: float) -> bool:
    """Exporters write their format's usual unit whatever the model's is."""
    tall = height * metres > 150 and height > width / 5
    return _NARROWEST <= width * metres <= WIDEST * 2 and not tall and farthest * metres <= _LARGEST_ON_A_MAP


def _unit_name(metres: float) -> str:
    named = (
        _UNIT_NAMES[name] for name, length in METRES.items() if math.isclose(length, metres, rel_tol=1e-5)
    )
    return next(named, f"units of {metres:g} m")
