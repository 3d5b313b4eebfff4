"""Points and radii that cannot be what the curator meant. None of this needs the model."""

import math
from collections.abc import Iterator
from itertools import combinations

from vrguide.site.problems import Problem
from vrguide.site.site import GUIDE, ZONE_HEIGHT, Feature, Site
from vrguide.space import flat_distance

# Metres.
_ELBOW_ROOM = 0.6  # two people cannot stand nearer
_LEAST_GAP = 0.1  # between the radii: less than a listener sways
_WIDEST_ZONE = 50.0  # no voice carries further
_FURTHEST_SIGHT = 20_000.0
_FURTHEST_WELCOME = 30.0


def zone_problems(site: Site) -> Iterator[Problem]:
    yield from _overlaps(site)
    for feature in site.features.values():
        for name, cause, remedy in _oddities(feature):
            yield Problem(f"{site.file}, {name}", cause, remedy, "warning")
    if guide := site.characters.get(GUIDE):
        away = math.dist(guide.placement.position, site.visitor.position)
        if away > _FURTHEST_WELCOME:
            cause = f"he starts {away:.0f} m from the visitor, too far to welcome her"
            yield Problem(f"{site.file}, characters.{GUIDE}", cause, "Put him 2 to 3 m away.", "warning")


def _overlaps(site: Site) -> Iterator[Problem]:
    for first, second in combinations(site.features.values(), 2):
        depths = [
            a.inner + b.inner - flat_distance(a.position, b.position)
            for a in first.activations
            for b in second.activations
            if abs(a.position[1] - b.position[1]) < ZONE_HEIGHT
        ]
        if (depth := max(depths, default=0.0)) > 0:
            cause = f'the inner zones of "{first.id}" and "{second.id}" overlap'
            remedy = f"Move them {math.ceil(depth * 10) / 10:g} m further apart, or make them smaller."
            yield Problem(f"{site.file}, {second.id}", cause, remedy, "warning")


def _oddities(feature: Feature) -> Iterator[tuple[str, str, str]]:
    """Each with the name of its point, its cause and its remedy."""
    if feature.unplaced:
        remedy = "Drag it to its place in `vrguide edit`, or give its row x, y and z."
        yield feature.id, "it is unplaced, so its position is only a proposal", remedy
    for name, point in feature.stands().items():
        if not feature.holds(point, active=True):
            remedy = "Move it nearer to an activation point, or make that one's outer radius larger."
            yield name, "it lies outside the feature's zones", remedy
    for number, zone in enumerate(feature.activations, 1):
        name = f"{feature.id}_a{number}"
        if zone.inner > _WIDEST_ZONE:
            cause = f"the story starts {zone.inner:g} m away, where nobody can hear it"
            yield name, cause, "Radii are metres; 2 to 5 is usual."
        if 0 <= zone.outer - zone.inner < _LEAST_GAP:
            cause = "the two radii are so alike that one step starts and stops the story"
            yield name, cause, f"Make outer {zone.inner + 2:g} or more."
        if all(math.dist(zone.position, point) < _ELBOW_ROOM for point in feature.guide_points):
            yield name, "the guide stands on the listener's spot", "Move his point 2 to 3 m to one side."
    for name, point in feature.sights().items():
        if (away := feature.distance(point)) > _FURTHEST_SIGHT:
            cause = f"it lies {away / 1000:.0f} km from the listener"
            yield name, cause, "Positions are metres from the site's origin."
