"""`vrguide check`: everything that is wrong with a site, without visiting it."""

import math
from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

from vrguide.app.glyph_check import glyph_problems
from vrguide.app.loading import find_site, load
from vrguide.app.props import prop_problems
from vrguide.app.recordings.review import recording_problems
from vrguide.app.script_check import script_problems
from vrguide.errors import InputError
from vrguide.minds.nearness import apart
from vrguide.nav.reach import ON_THE_GROUND
from vrguide.site.problems import Problem, SiteError
from vrguide.site.site import GUIDE, ZONE_HEIGHT, Site
from vrguide.space import Point, flat_distance
from vrguide.visit.visit import Venue
from vrguide_calibration.profiles import load_georeference

_AROUND = [step * math.tau / 16 for step in range(16)]


def check(name: str | None) -> dict[str, Any]:
    try:
        site, problems = find_site(name)
    except SiteError as error:
        return {"problems": [problem.as_row() for problem in error.problems], "features": []}
    problems += [*_overlaps(site), *_out_of_earshot(site)]
    try:
        venue = load(site).venue
        problems += [
            *ground_problems(venue),
            *_leaks(venue),
            *prop_problems(venue),
            *script_problems(venue),
            *glyph_problems(venue),
            *recording_problems(site),
            *_on_site_problems(site),
        ]
    except InputError as error:
        problems += error.problems if isinstance(error, SiteError) else [Problem.of(error)]
    features = [
        {
            "id": feature.id,
            "position": feature.locations[0],
            "texts": {language: site.story(feature.id, language) for language in site.languages},
        }
        for feature in site.features.values()
    ]
    return {"problems": [problem.as_row() for problem in problems], "features": features}


def ground_problems(venue: Venue) -> Iterator[Problem]:
    """Places where someone must stand, but cannot get to."""
    site, ground = venue.site, venue.ground
    stands = {f"characters.{GUIDE}": site.characters[GUIDE].placement.position}
    for feature in site.features.values():
        stands |= feature.stands()
    for name, point in stands.items():
        if ground.nearest(point, ON_THE_GROUND) is None:
            near = ground.nearest(point, 50.0)
            remedy = f"The nearest place that can is {[round(v, 2) for v in near]}." if near else "Move it."
            yield Problem(f"{site.file}, {name}", f"{list(point)} cannot be walked to", remedy)
    for name, tour in site.tours.items():
        if tour.step_free:
            goals = [site.features[feature].guide_points[0] for feature in tour.features]
            distances = ground.distances(site.visitor.position, goals, step_free=True)
            for stop in (
                stop for stop, away in zip(tour.features, distances, strict=True) if math.isinf(away)
            ):
                cause = f'there is no step-free way to "{stop}"'
                yield Problem(f"{site.file}, tours.{name}", cause, "Take it off this tour, or move it.")


def _overlaps(site: Site) -> Iterator[Problem]:
    zones = [(feature.id, zone) for feature in site.features.values() for zone in feature.activations]
    for (first, a), (second, b) in combinations(zones, 2):
        level = abs(a.position[1] - b.position[1]) < ZONE_HEIGHT
        if first != second and level and flat_distance(a.position, b.position) < a.inner + b.inner:
            cause = f'the inner zones of "{first}" and "{second}" overlap'
            yield Problem(str(site.file), cause, "Move them apart, or make them smaller.", "warning")


def _out_of_earshot(site: Site) -> Iterator[Problem]:
    for feature in site.features.values():
        for name, point in feature.stands().items():
            if not feature.holds(point, active=True):
                remedy = "Move it nearer to an activation point, or make that one's outer radius larger."
                yield Problem(
                    f"{site.file}, {name}", "it lies outside the feature's zones", remedy, "warning"
                )


def _leaks(venue: Venue) -> Iterator[Problem]:
    """Zones that reach through a wall, to ground that is a long way round."""
    for feature in venue.site.features.values():
        for number, zone in enumerate(feature.activations, 1):
            x, y, z = zone.position
            rim: list[Point] = [
                (x + zone.inner * math.sin(turn), y, z + zone.inner * math.cos(turn)) for turn in _AROUND
            ]
            places = [place for point in rim if (place := venue.ground.nearest(point, 0.1))]
            if any(apart(venue.ground, zone.position, place) > 2 * zone.inner + 4 for place in places):
                where = f"{venue.site.file}, {feature.id}_a{number}"
                yield Problem(
                    where, "the inner zone reaches through a wall", "Move it, or make it smaller.", "warning"
                )


def unknown_present(site: Site) -> Iterator[Problem]:
    if site.present is None:
        cause = (
            "no period is the present, so on site the guide takes no stairs and nothing real hides the model"
        )
        yield Problem(f"{site.file}, periods", cause, "Add a model of today with present = true.", "warning")


def _on_site_problems(site: Site) -> Iterator[Problem]:
    if not (site.present or load_georeference(site) or site.markers):
        return
    yield from unknown_present(site)
    remaining = load(site, on_site=True).venue.site.features
    for name in site.features:
        if name not in remaining:
            remedy = "Give it one more activation point and guide point, on ground that is there today."
            yield Problem(f"{site.file}, {name}", "it cannot be walked to on site", remedy, "warning")
            continue
        for area, zone in product(site.keep_outs, remaining[name].activations):
            if area.distance(zone.position) < area.warn_within:
                cause = f'a listener there would be warned of "{area.id}"'
                yield Problem(f"{site.file}, {name}", cause, "Move it further away.", "warning")
