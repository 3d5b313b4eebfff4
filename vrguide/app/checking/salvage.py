"""As much of a faulty site as can still be checked, so that one error does not hide the others.

The reader puts a harmless value in the place of a wrong one. What rests on such a value is left out here,
or each error would bring a train of false ones.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from vrguide.app.loading import Premises, load
from vrguide.app.scripts import read_scripts
from vrguide.body.motion import read_motion
from vrguide.errors import InputError
from vrguide.site.life.life import Life
from vrguide.site.problems import Problem, SiteError
from vrguide.site.reader import FORMAT, open_versioned
from vrguide.site.site import Activation, Feature, Site
from vrguide.site.sounds import Soundings

_POINTS = re.compile(r"features\[(\d+)\]\.(?:activation|guide|location)")
_UNDER_THE_GROUND = ("visitor.position", "ground", "keep_out", "model", "periods")


@contextmanager
def noting(problems: list[Problem]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        problems += error.problems if isinstance(error, SiteError) else [Problem.of(error)]


class Faults:
    """The settings of site.toml that the reader could not use."""

    def __init__(self, site: Site, problems: list[Problem]) -> None:
        self._file, self._features = f"{site.file}, ", _ids_as_written(site)
        errors = [each for each in problems if each.severity == "error" and each.where.startswith(self._file)]
        self._keys = [each.where.removeprefix(self._file) for each in errors if _is_of_a_value(each)]

    def touch(self, *keys: str) -> bool:
        return any(faulty.casefold().startswith(keys) for faulty in self._keys)

    @property
    def spoil_the_ground(self) -> bool:
        return self.touch(*_UNDER_THE_GROUND)

    def with_sound_points(self, site: Site) -> Site:
        """Only the features whose points are as the curator wrote them."""
        numbers = {int(found[1]) for key in self._keys if (found := _POINTS.match(key))}
        spoilt = {name for number, name in enumerate(self._features, 1) if number in numbers}
        spoilt.update(site.awaiting)  # rows that could not be placed
        features = {name: each for name, each in site.features.items() if name not in spoilt}
        characters = {
            name: each
            for name, each in site.characters.items()
            if not self.touch(f"characters.{name}.position")
        }
        return replace(
            site, features=features, characters={} if self.touch("visitor.position") else characters
        )


def _is_of_a_value(problem: Problem) -> bool:
    return problem.cause != "this setting is unknown"


def _ids_as_written(site: Site) -> list[str]:
    """In the order of site.toml, by which its problems are numbered. The site may have another."""
    with noting([]):
        tables = open_versioned(site.file, FORMAT, []).tables("features")
        return [table.get("id", str).strip().casefold() for table in tables]
    return []


def with_readable_scripts(site: Site, problems: list[Problem]) -> Site:
    """Also with a zone for each feature, and without the tours' stops that are no features."""

    def readable(feature: Feature) -> Feature:
        reported = any(each.where.endswith(".script") and _names(each, feature) for each in problems)
        if feature.script and not reported:
            with noting(problems):
                read_scripts(replace(site, features={**mute, feature.id: feature}))
                return feature
        return mute[feature.id]

    zoned = {
        name: replace(each, activations=each.activations or (Activation(each.guide_points[0], 1.0, 2.0),))
        for name, each in site.features.items()
    }
    mute = {name: replace(each, script=None) for name, each in zoned.items()}
    features = {name: readable(each) for name, each in zoned.items()}
    tours = {
        name: replace(tour, features=tuple(stop for stop in tour.features if stop in features))
        for name, tour in site.tours.items()
    }
    return replace(site, features=features, tours=tours)


def _names(problem: Problem, feature: Feature) -> bool:
    return feature.script is not None and feature.script.name.casefold() in problem.cause.casefold()


def load_what_loads(site: Site, problems: list[Problem]) -> tuple[Premises | None, bool]:
    """The premises, and whether they are whole. If not they may lack all but the scenery and its ground."""
    cast = {name: each for name, each in site.characters.items() if each.model}
    whole, site = cast == site.characters, replace(site, characters=cast)
    with noting(problems):
        return load(site), whole
    bare = replace(
        site,
        characters={},
        spare_models=(),
        clips=(),
        props={},
        objects={},
        soundings=Soundings(),
        life=Life(),
    )
    bare = replace(bare, features={name: replace(each, script=None) for name, each in site.features.items()})
    nowhere = replace(bare, periods={})
    # `load` stops at the first kind of thing that fails, so each kind is tried by itself.
    trials: list[Callable[[], object]] = [
        lambda: read_motion(site.file),
        lambda: load(replace(nowhere, characters=site.characters, clips=site.clips)),
        lambda: load(replace(nowhere, props=site.props)),
        lambda: load(replace(nowhere, soundings=site.soundings)),
        lambda: load(replace(bare, objects=site.objects)),
    ]
    for trial in trials:
        with noting(problems):
            trial()
    with noting(problems):
        premises = load(bare)
        return replace(premises, venue=replace(premises.venue, site=site)), False
    return None, False
