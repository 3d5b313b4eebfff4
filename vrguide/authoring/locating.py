"""From what a spreadsheet or a map says of a thing to a placed feature."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from vrguide.assets.model import Model
from vrguide.assets.placement import model_from_nodes
from vrguide.authoring.earth import on_map
from vrguide.authoring.placing import propose_anywhere, propose_feature
from vrguide.nav.baked import BakedGround
from vrguide.nav.grid import ROOMY
from vrguide.site.problems import Problem
from vrguide.site.roster import as_id
from vrguide.site.scan import Scan
from vrguide.site.site import Feature, Site
from vrguide.site.spots import Spot
from vrguide.space import Point, as_point, flat_distance

_ABOVE_GROUND = 1.0  # metres, for a place that is given with no height
_TOO_FAR = 40.0  # from any ground, for the guide to take her there
_FARTHEST = 20_000.0  # a peak on the skyline


def whereabouts(site: Site, model: Model) -> dict[str, Point]:
    """Of the awaiting features that have a place or a part of the model. An unknown height is NaN."""
    parts = _named_parts(model) if None in site.awaiting.values() else {}
    found = {}
    for name, spot in site.awaiting.items():
        names = [name, *(as_id(site.title(name, language)) for language in site.languages)]
        part = next((parts[each] for each in names if each in parts), None)
        if location := _locate(spot, site) if spot else part:
            found[name] = location
    return found


def grounded(ground: BakedGround, location: Point) -> Point:
    x, y, z = location
    return x, round(_nearest_ground(ground, location)[1] + _ABOVE_GROUND, 2) if math.isnan(y) else y, z


def place_awaiting(site: Site, ground: BakedGround, model: Model) -> tuple[Site, list[Problem]]:
    """The site with its new and moved rows placed. No other feature moves."""
    start, locations = site.visitor.position, whereabouts(site, model)
    placed = {
        name: each for name, each in {**site.shelved, **site.features}.items() if name not in site.awaiting
    }
    problems = []
    for name, spot in site.awaiting.items():
        location = locations.get(name)
        away = flat_distance(_nearest_ground(ground, location), location) if location else math.inf
        if spot and away > _TOO_FAR:
            problems.append(_far_away(name, spot, away))
        if location and away < _FARTHEST:
            feature = propose_feature(ground, name, grounded(ground, location), placed.values(), start)
            placed[name] = replace(feature, unplaced=spot is None or away > _TOO_FAR)
    for name in site.awaiting:
        if name not in placed:
            placed[name] = replace(propose_anywhere(ground, name, [*placed.values()], start), unplaced=True)
    features = {name: _finished(each, placed[name], site.awaiting) for name, each in site.features.items()}
    return replace(site, features=features, awaiting={}), problems


def _locate(spot: Spot, site: Site) -> Point | None:
    if spot.on_earth:
        flat = on_map(spot.values["lat"], spot.values["lon"], site)
        return flat and (round(flat[0], 3), math.nan, round(flat[1], 3))
    scan = site.scan or Scan()
    own = [spot.values.get(axis, origin) for axis, origin in zip("xyz", scan.origin, strict=True)]
    x, y, z = as_point(np.round(scan.to_site(own), 3) + 0.0)
    return x, y if len(spot.values) == 3 else math.nan, z


def _named_parts(model: Model) -> dict[str, Point]:
    """The middle of each part of the model that has a name, by that name as an id."""
    found = {}
    for node, model_from_node in zip(model.nodes, model_from_nodes(model), strict=True):
        if node.name and node.visible and node.mesh is not None and model.meshes[node.mesh].primitives:
            points = np.concatenate([each.positions for each in model.meshes[node.mesh].primitives])
            middle = (points.min(axis=0) + points.max(axis=0)) / 2
            found[as_id(node.name)] = as_point(np.round((model_from_node @ [*middle, 1])[:3], 2))
    return found


def _finished(before: Feature, proposed: Feature, awaiting: Mapping[str, Spot | None]) -> Feature:
    if before.id not in awaiting:
        return before
    spot = awaiting[before.id]
    return replace(
        before,
        activations=proposed.activations,
        guide_points=proposed.guide_points,
        locations=(*proposed.locations, *before.locations[1:]),  # texts may point at the others
        unplaced=proposed.unplaced,
        placed_from=spot.written if spot else "",
    )


def _nearest_ground(ground: BakedGround, location: Point) -> Point:
    """On the map; of several storeys, the lowest."""
    points = ground.grid.points
    squares = (points[:, 0] - location[0]) ** 2 + (points[:, 2] - location[2]) ** 2
    return as_point(points[np.where(ground.grid.clearance >= ROOMY, squares, math.inf).argmin()])


def _far_away(name: str, spot: Spot, away: float) -> Problem:
    if math.isinf(away):
        cause = "lat and lon cannot be used, since nothing says where on Earth the model lies"
        return Problem(spot.place, cause, "Tell vrguide update, with --crs or --at.", "warning")
    remedy = (
        "Check that lat and lon are not swapped, and where on Earth the model lies."
        if spot.on_earth
        else "Give x, y and z in the model's own unit and axes, and check --unit and --up."
    )
    cause = f'"{name}" is {away:,.0f} m from any ground that can be reached'
    return Problem(spot.place, cause, remedy, "warning")
