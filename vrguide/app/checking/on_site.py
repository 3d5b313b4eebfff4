"""What goes wrong only over the real place."""

from collections.abc import Iterator
from itertools import product

from vrguide.app.loading import load
from vrguide.site.problems import Problem
from vrguide.site.site import Site
from vrguide_calibration.profiles import load_georeference


def used_on_site(site: Site) -> bool:
    return bool(site.present or load_georeference(site) or site.markers)


def unknown_present(site: Site) -> Iterator[Problem]:
    if site.present is None:
        cause = (
            "no period is the present, so on site the guide takes no stairs and nothing real hides the model"
        )
        yield Problem(f"{site.file}, periods", cause, "Add a model of today with present = true.", "warning")


def on_site_problems(site: Site) -> Iterator[Problem]:
    if not used_on_site(site):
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
