"""Small sites for the menus."""

from dataclasses import replace
from functools import cache

from tests.tablet import hill
from vrguide.foyer.menus.menus import Menus
from vrguide.site.site import Text, Tour
from vrguide.tablet.plan import Plan

SITE = replace(
    hill.SITE, languages=("en", "nb"), tours={"full": Tour(("gate", "tower")), "short": Tour(("gate",))}
)


@cache
def shared_menus(flat):
    return Menus(SITE, Plan(SITE, None), flat=flat)


def crowded():
    """Too much of everything for one page, with long names and stops that share a place."""
    features = {f"stop{n}": hill.feature(f"stop{n}", (0, 1, 0), (n // 3, 0, 0)) for n in range(23)}
    title = Text("Donaudampfschifffahrtsgesellschaftskapitän und so weiter " * 3, "", "row")
    return replace(
        SITE,
        languages=("en", "nb", "de", "fr", "es", "it", "nl", "sv", "da", "fi", "is", "pl", "cs", "se"),
        features=features,
        tours={f"tour{n}": Tour(tuple(features)[n:]) for n in range(5)},
        texts={("stop1", "en"): title},
    )
