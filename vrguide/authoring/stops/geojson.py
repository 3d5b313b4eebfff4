"""Stops from GeoJSON (RFC 7946). A line or an area stands for its middle."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from vrguide.authoring.stops.stop import UNSTATED, Stop, plain
from vrguide.errors import InputError

_PROPERTY = re.compile(r"(name|title|text|description|desc)(?:[_:]([a-z]{2,3}(?:[-_][a-z0-9]{2,8})*))?")
_EPSG = re.compile(r"EPSG:+(?:[\d.]+:)?(\d{4,5})$", re.IGNORECASE)


def read_geojson(text: str, path: Path) -> list[Stop]:
    try:
        root = _table(json.loads(text))
        features = root.get("features", [root] if "geometry" in root else None)
        if not isinstance(features, list):
            raise InputError(path, "it holds no GeoJSON features", "Export it as a FeatureCollection.")
        grid = _EPSG.search(str(_table(_table(root.get("crs")).get("properties")).get("name")))
        stops = [_stop(_table(feature), int(grid[1]) if grid else None) for feature in features]
    except (ValueError, RecursionError, OverflowError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)[:200]
        raise InputError(path, f"this is not valid GeoJSON: {cause}", "Export it again.") from None
    return stops


def _stop(feature: dict[str, Any], epsg: int | None) -> Stop:
    properties = {
        key.strip().casefold(): plain(str(value))
        for key, value in _table(feature.get("properties")).items()
        if isinstance(value, str | int | float)
    }
    titles: dict[str, str] = {}
    texts: dict[str, str] = {}
    for key, value in properties.items():
        if value and (found := _PROPERTY.fullmatch(key)):
            (titles if found[1] in ("name", "title") else texts)[found[2] or UNSTATED] = value
    where = {}
    if corners := set(_positions(_table(feature.get("geometry")).get("coordinates"))):
        east, north = ((min(values) + max(values)) / 2 for values in zip(*corners, strict=True))
        lon, lat = _degrees(east, north, epsg) if epsg else (east, north)
        where = {"lat": f"{lat:.9f}", "lon": f"{lon:.9f}"}
    named = feature.get("id")
    return Stop(properties.get("id") or (named if isinstance(named, str) else ""), titles, texts, where)


def _degrees(east: float, north: float, epsg: int) -> tuple[float, float]:
    """The standard has dropped other systems, but map programs still write them."""
    from pyproj import Transformer  # late: it is slow to import
    from pyproj.exceptions import ProjError

    try:
        lon, lat = Transformer.from_crs(epsg, 4326, always_xy=True).transform(east, north)
    except ProjError:
        raise ValueError(f"EPSG:{epsg} is no known coordinate system") from None
    return lon, lat


def _positions(nested: Any) -> Iterator[tuple[float, float]]:
    if isinstance(nested, list) and len(nested) >= 2 and all(isinstance(n, int | float) for n in nested[:2]):
        yield float(nested[0]), float(nested[1])
    elif isinstance(nested, list):
        for item in nested:
            yield from _positions(item)


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
