"""Parts of a site, as changes to `site.toml`."""

import math
from typing import Any

from vrguide.authoring.draft.sections import Keys
from vrguide.authoring.draft.settings import look_up
from vrguide.site.site import Feature, Placement
from vrguide.site.survey import WGS84, Georeference

Changes = list[tuple[Keys, Any]]

_AT_THE_END = 1_000_000  # an index that no list has


def feature_entry(feature: Feature, settings: dict[str, Any]) -> Changes:
    """Its points, whether or not the `settings` have an entry for it yet. Its other settings stay."""
    zones = [{"position": z.position, "inner": z.inner, "outer": z.outer} for z in feature.activations]
    values = {
        "location": feature.locations,
        "activation": zones,
        "guide": feature.guide_points,
        "placed_from": feature.placed_from or None,
        "unplaced": feature.unplaced or None,
    }
    if look_up(settings, ("features", feature.id)) is None:
        return [(("features", _AT_THE_END), {"id": feature.id, **values})]
    return [(("features", feature.id, key), value) for key, value in values.items()]


def placement_entry(keys: Keys, placement: Placement) -> Changes:
    facing = round(math.sin(placement.yaw), 2), 0, round(math.cos(placement.yaw), 2)
    return [((*keys, "position"), placement.position), ((*keys, "facing"), facing)]


def georeference_entry(georeference: Georeference) -> Changes:
    east, north = georeference.east, georeference.north
    where = (
        {"lat": north, "lon": east}
        if georeference.epsg == WGS84
        else {"epsg": georeference.epsg, "easting": east, "northing": north}
    )
    height = {"height": georeference.height} if georeference.height else {}
    return [(("georeference",), where | {"bearing_deg": georeference.bearing_deg} | height)]
