"""`vrguide check`: everything that is wrong with a site, without visiting it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from vrguide.app.checking import additions, gaps, ground, salvage, weight
from vrguide.app.checking.on_site import on_site_problems
from vrguide.app.checking.salvage import noting
from vrguide.app.checking.zones import zone_problems
from vrguide.app.glyph_check import glyph_problems
from vrguide.app.loading import Premises, prepare_site, site_path
from vrguide.app.models import site_model
from vrguide.app.props import prop_problems
from vrguide.app.recordings.review import recording_problems
from vrguide.app.script_check import script_problems
from vrguide.app.scripts import read_scripts
from vrguide.assets.model import Model
from vrguide.nav.ground import FlatGround
from vrguide.site.problems import Problem
from vrguide.site.reader import examine_site
from vrguide.site.site import GUIDE, Site
from vrguide.visit.venue import Venue

Search = Callable[[], Iterable[Problem]]


def check(name: str | None) -> dict[str, Any]:
    site, problems = examine(name)
    features = [
        {
            "id": feature.id,
            "position": feature.locations[0],
            "texts": {language: site.story(feature.id, language) for language in site.languages},
            "unplaced": feature.unplaced,
        }
        for feature in site.features.values()
    ]
    return {"problems": [problem.as_row() for problem in problems], "features": features}


def examine(name: str | None) -> tuple[Site, list[Problem]]:
    """The site as far as it can be read, and all of its problems, errors first."""
    site, problems = examine_site(site_path(name))
    faults = salvage.Faults(site, problems)
    site = salvage.with_readable_scripts(site, problems)
    if GUIDE in site.characters and site.languages:
        with noting(problems):
            site, problems = prepare_site(site, problems)
    premises, whole = salvage.load_what_loads(
        replace(site, periods={}) if faults.spoil_the_ground else site, problems
    )
    placed, venue = faults.with_sound_points(site), Venue(site, FlatGround(), {}, read_scripts(site))
    searches = [lambda: zone_problems(placed), *_of_words(venue), lambda: recording_problems(site)]
    if premises and premises.scenery:
        searches += _of_the_model(replace(premises, venue=replace(premises.venue, site=placed)))
        if whole and GUIDE in placed.characters and site.languages:
            scripts = {name: script for name, script in venue.scripts.items() if name in placed.features}
            searches += _of_play(replace(premises.venue, scripts=scripts))
        elif venue.scripts:
            problems.append(_unchecked(site, "the scripts have not been played"))
    else:
        problems.append(_unchecked(site, "without a ground, nobody has tried to walk to the features"))
        searches += [lambda: weight.size_problems(site, _scenery(site))] if site.model else []
    problems += _found(searches)
    return site, sorted(dict.fromkeys(problems), key=lambda problem: problem.severity != "error")


def premises_problems(premises: Premises, *, quick: bool = False) -> list[Problem]:
    """Those that reading and loading did not bring up. Unless it is `quick`, scripts and recordings play."""
    site = premises.venue.site
    searches = [lambda: zone_problems(site), *_of_words(premises.venue), *_of_the_model(premises)]
    return _found(
        searches if quick else [*searches, lambda: recording_problems(site), *_of_play(premises.venue)]
    )


def _of_words(venue: Venue) -> list[Search]:
    return [
        lambda: gaps.missing_titles(venue.site),
        lambda: glyph_problems(venue),
        lambda: gaps.missing_recordings(venue),
    ]


def _of_the_model(premises: Premises) -> list[Search]:
    venue, scenery = premises.venue, premises.scenery
    return [
        lambda: ground.ground_problems(venue),
        lambda: ground.leaks(venue),
        lambda: ground.floating(venue),
        lambda: additions.object_problems(premises),
        lambda: additions.label_problems(premises),
        lambda: weight.weight_problems(premises),
        lambda: weight.size_problems(venue.site, scenery) if scenery else (),
    ]


def _of_play(venue: Venue) -> list[Search]:
    return [
        lambda: prop_problems(venue),
        lambda: script_problems(venue),
        lambda: on_site_problems(venue.site),
    ]


def _unchecked(site: Site, cause: str) -> Problem:
    return Problem(str(site.file), cause, "Mend the errors, and check again.", "warning")


def _scenery(site: Site) -> Model:
    return site_model(site, site.model or "")


def _found(searches: Iterable[Search]) -> list[Problem]:
    problems: list[Problem] = []
    for search in searches:
        with noting(problems):
            problems.extend(search())
    return problems
