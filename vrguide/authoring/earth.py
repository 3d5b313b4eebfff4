"""Where on Earth a scan lies, so that places given by latitude and longitude can be found on it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from vrguide.errors import InputError
from vrguide.site.scan import Scan
from vrguide.site.site import Site
from vrguide.site.survey import WGS84, Georeference
from vrguide_calibration.profiles import load_georeference

if TYPE_CHECKING:
    from pyproj import Transformer

    from vrguide_calibration.geodesy import SiteGeodesy

Degrees = tuple[float, float]  # latitude and longitude

_ON_THE_SCAN = 2000.0  # metres from its origin; the next zone is hundreds of kilometres off
_UTM_NORTH, _UTM_SOUTH = 32600, 32700  # EPSG codes, less the zone's number


def on_map(lat: float, lon: float, site: Site) -> tuple[float, float] | None:
    """The site's x and z; None if nothing ties it to the Earth."""
    if site.scan and site.scan.epsg and (found := _on_grid(lat, lon, site.scan)):
        return found
    georeference = load_georeference(site)
    return _geodesy(georeference, str(site.file)).to_site(lat, lon) if georeference else None


def georeference_of(scan: Scan) -> Georeference | None:
    """Raises if the scan does not lie in the area of its grid."""
    if scan.epsg is None:
        return None
    x, y, z = np.array(scan.origin) * scan.metres / _grid(scan.epsg)[1]
    georeference = Georeference(float(x), float(y if scan.up == "z" else -z), scan.epsg, scan.turn_deg)
    _geodesy(georeference, "--crs")
    return georeference


def georeference_at(scan: Scan, zero: Degrees) -> Georeference:
    """`zero` is where the scan's own (0, 0, 0) lies. Before any turn, its north is true north."""
    x, _, z = scan.to_site((0, 0, 0))
    return _origin_from(zero, float(x), float(z), scan.turn_deg)


def centred(scan: Scan, places: Sequence[Degrees], middle: tuple[float, float]) -> Georeference:
    """A guess: the middle of the places lies at the site's x and z in `middle`."""
    lat, lon = np.median(places, axis=0).tolist()
    return _origin_from((lat, lon), *middle, scan.turn_deg)


def utm_zone(scan: Scan, places: Sequence[Degrees]) -> int | None:
    """The EPSG code of the UTM zone on which the places fall on the scan, if there is one."""
    lat, lon = np.median(places, axis=0).tolist()
    for step in (0, 1, -1, 2, -2, 3, -3):  # countries stretch one zone over their whole territory
        epsg = (_UTM_NORTH if lat >= 0 else _UTM_SOUTH) + (int((lon + 180) // 6) + step) % 60 + 1
        found = _on_grid(lat, lon, replace(scan, epsg=epsg))
        if found and math.hypot(*found) < _ON_THE_SCAN:
            return epsg
    return None


def _origin_from(known: Degrees, x: float, z: float, bearing_deg: float) -> Georeference:
    lat, lon = _geodesy(Georeference(known[1], known[0], WGS84, bearing_deg), "--at").from_site(-x, -z)
    return Georeference(round(lon, 9), round(lat, 9), WGS84, bearing_deg)


def _on_grid(lat: float, lon: float, scan: Scan) -> tuple[float, float] | None:
    """The model is in the grid's metres, which are not quite true ones."""
    grid_from_degrees, metres = _grid(scan.epsg or WGS84)
    east, north = (value * metres / scan.metres for value in grid_from_degrees.transform(lon, lat))
    if not math.isfinite(east + north):
        return None
    x, _, z = scan.to_site((east, north, 0) if scan.up == "z" else (east, 0, -north)).tolist()
    return x, z


@lru_cache(16)
def _grid(epsg: int) -> "tuple[Transformer, float]":
    """With the metres in its unit."""
    from pyproj import CRS, Transformer  # late: it is slow to import
    from pyproj.exceptions import ProjError

    remedy = "Give the EPSG code of the scan's map grid, such as 25832."
    try:
        system = CRS.from_epsg(epsg).to_2d()
        if system.is_projected:
            metres = system.axis_info[0].unit_conversion_factor
            return Transformer.from_crs(WGS84, system, always_xy=True), metres
    except ProjError:
        raise InputError("--crs", f"EPSG:{epsg} is no known coordinate system", remedy) from None
    raise InputError("--crs", f"EPSG:{epsg} ({system.name}) is no map grid", remedy)


@lru_cache(4)
def _geodesy(georeference: Georeference, place: str) -> "SiteGeodesy":
    from vrguide_calibration.geodesy import SiteGeodesy  # late, as pyproj is

    return SiteGeodesy(georeference, place)
