"""A draft may be faulty in ways that a visit never meets. What is sound in it can still be tried."""

from dataclasses import replace

from vrguide.errors import InputError
from vrguide.site.site import GUIDE
from vrguide.visit.venue import Venue


def playable(venue: Venue) -> Venue:
    """Without the features that lack a kind of point, and the stops that are no feature."""
    site = venue.site
    if GUIDE not in site.characters:
        raise InputError(site.file, f'no character is named "{GUIDE}"', "Add one.")
    if not site.languages:
        raise InputError(site.file, "it has no language", "Add one in the texts.")
    features = {
        name: f for name, f in site.features.items() if f.activations and f.guide_points and f.locations
    }
    tours = {
        name: replace(tour, features=tuple(stop for stop in tour.features if stop in features))
        for name, tour in site.tours.items()
    }
    return replace(venue, site=replace(site, features=features, tours=tours))
