"""Points that do not suit the walkable ground."""

import math
from collections.abc import Iterator

from vrguide.minds.nearness import apart
from vrguide.nav.reach import ON_THE_GROUND
from vrguide.site.problems import Problem
from vrguide.site.site import GUIDE, Site
from vrguide.site.survey import distance_outside
from vrguide.space import Point
from vrguide.visit.venue import Venue

_AROUND = [step * math.tau / 16 for step in range(16)]
_SEARCH = 50.0  # metres


def ground_problems(venue: Venue) -> Iterator[Problem]:
    """Places where someone must stand, but cannot get to."""
    site, ground = venue.site, venue.ground
    guide = site.characters.get(GUIDE)
    stands = {f"characters.{GUIDE}": guide.placement.position} if guide else {}
    for feature in site.features.values():
        stands |= feature.stands()
    lost = {name: point for name, point in stands.items() if ground.nearest(point, ON_THE_GROUND) is None}
    for name, point in lost.items():
        near = ground.nearest(point, _SEARCH)
        remedy = f"The nearest place that can is {_written(near)}." if near else "Move it."
        cause = f"{list(point)} cannot be walked to{_reason(site, point)}"
        yield Problem(f"{site.file}, {name}", cause, remedy)
    for name, tour in site.tours.items():
        for stop in up_steps(venue, name) if tour.step_free else ():
            if f"{stop}_g1" not in lost:
                cause = f'there is no step-free way to "{stop}"'
                yield Problem(f"{site.file}, tours.{name}", cause, "Take it off this tour, or move it.")


def up_steps(venue: Venue, tour: str) -> list[str]:
    """The tour's features to which there is no step-free way, for the guide or for a listener."""
    site = venue.site
    features = [site.features[name] for name in site.tours[tour].features if name in site.features]
    points = [point for feature in features for point in feature.stands().values()]
    distances = venue.ground.distances(site.visitor.position, points, step_free=True)
    level = {point for point, away in zip(points, distances, strict=True) if math.isfinite(away)}
    return [
        feature.id
        for feature in features
        if feature.guide_points[0] not in level or level.isdisjoint(a.position for a in feature.activations)
    ]


def leaks(venue: Venue) -> Iterator[Problem]:
    """Zones that reach through a wall, to ground that is a long way round."""
    ground = venue.ground
    for feature in venue.site.features.values():
        for number, zone in enumerate(feature.activations, 1):
            if ground.nearest(zone.position, ON_THE_GROUND) is None:
                continue
            x, y, z = zone.position
            rim: list[Point] = [
                (x + zone.inner * math.sin(turn), y, z + zone.inner * math.cos(turn)) for turn in _AROUND
            ]
            places = [place for point in rim if (place := ground.nearest(point, 0.1))]
            if any(apart(ground, zone.position, place) > 2 * zone.inner + 4 for place in places):
                where = f"{venue.site.file}, {feature.id}_a{number}"
                yield Problem(
                    where, "the inner zone reaches through a wall", "Move it, or make it smaller.", "warning"
                )


def floating(venue: Venue) -> Iterator[Problem]:
    """The others may stand where no visitor can go, but must stand on something."""
    for name, character in venue.site.characters.items():
        position = character.placement.position
        if name != GUIDE and not character.offstage and venue.ground.height(position) is None:
            near = venue.ground.nearest(position, _SEARCH)
            remedy = f"The nearest ground is at {_written(near)}." if near else "Move it."
            where = f"{venue.site.file}, characters.{name}"
            yield Problem(where, f"there is no floor at {list(position)}", remedy, "warning")


def _written(point: Point) -> list[float]:
    return [round(value, 2) + 0.0 for value in point]  # adding zero turns -0.0 into 0.0


def _reason(site: Site, point: Point) -> str:
    if area := next((area for area in site.keep_outs if area.distance(point) == 0), None):
        return f', since it lies in the keep-out area "{area.id}"'
    if site.boundary and distance_outside(site.boundary, point):
        return ", since it lies outside ground.boundary"
    return ""
