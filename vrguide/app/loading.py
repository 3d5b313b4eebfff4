"""From what the user named to a site that is ready for a visit."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from vrguide.app.awaiting import with_rows_placed
from vrguide.app.characters import make_characters
from vrguide.app.console import announce
from vrguide.app.furnishing import ObjectModel, furnished, load_objects, measured
from vrguide.app.life import load_swaps, refuse_unknown_sounds
from vrguide.app.models import site_model
from vrguide.app.props import load_props
from vrguide.app.recordings.shelf import with_recordings
from vrguide.app.scripts import read_scripts, spoken_rows
from vrguide.app.sounds import load_effects
from vrguide.assets.model import Model, Swaps
from vrguide.bml.actions import Create
from vrguide.bml.reading import Reading
from vrguide.body.motion import read_motion
from vrguide.body.posing import warm_up
from vrguide.errors import InputError, suggest
from vrguide.files import find_file
from vrguide.minds.nonverbal.checking import checked_rules
from vrguide.minds.phrasebook import Phrasebook
from vrguide.minds.temperament_check import temperament_problems
from vrguide.nav.baked import bake_ground
from vrguide.nav.ground import FlatGround, Ground
from vrguide.nav.reach import within_reach
from vrguide.site.names import language_code
from vrguide.site.problems import Problem, refuse_errors
from vrguide.site.reader import read_site
from vrguide.site.site import BUILTIN, GUIDE, Site
from vrguide.site.texts import unused_rows
from vrguide.speech.languages import in_language
from vrguide.tablet.labels import Labels
from vrguide.utterance import Line
from vrguide.visit.adapting import actions
from vrguide.visit.playscript import Playscript
from vrguide.visit.repertoire import line_for
from vrguide.visit.soundscape import Soundtrack
from vrguide.visit.venue import Venue
from vrguide_scenes import bundled
from vrguide_scenes.people.cast import CAST as PEOPLE

if TYPE_CHECKING:
    from vrguide.render.detail import Detail
    from vrguide.render.renderer import Renderer


@dataclass(frozen=True, slots=True)
class Programme:
    """What the visitor has chosen."""

    site: Site
    language: str
    tour: str | None  # None: no guided tour, only scripted BML
    period: str | None = None  # None: the site's first
    on_site: bool = False  # shown over the real place

    @property
    def step_free(self) -> bool:
        return self.tour is not None and self.site.tours[self.tour].step_free

    def load(self) -> "Premises":
        return load(self.site, self.period, on_site=self.on_site)

    def alternatives(self) -> list["Programme"]:
        """Every language and tour that a visitor may choose instead."""
        site = self.site
        return [replace(self, language=each, tour=tour) for each in site.languages for tour in site.tours]

    def lines(self) -> list[Line]:
        """All that the guide and the scripts may say, the most urgent first."""
        if self.tour is None:
            return []
        site, language = self.site, self.language
        scripts = {name: Playscript.of(script, site, language) for name, script in read_scripts(site).items()}
        lines = []
        for feature, texts in Phrasebook(site, language).everything(site.tours[self.tour].features).items():
            lines += [line_for(site, language, GUIDE, text) for text in texts]
            lines += scripts[feature].lines if feature in scripts else ()
        return list(dict.fromkeys(lines))


@dataclass(frozen=True, slots=True)
class Premises:
    """A venue, with the models that draw it."""

    venue: Venue
    scenery: Model | None
    characters: Mapping[str, Model]  # and props
    on_site: bool = False
    present: Model | None = None  # on site: what really stands there
    swaps: Mapping[str, Swaps] = field(default_factory=dict)  # of textures, by model
    period: str | None = None
    bare: Model | None = None  # the scenery without the site's objects and lights
    objects: Mapping[str, ObjectModel] = field(default_factory=dict)  # by model

    def in_period(self, site: Site, period: str) -> "Premises":
        """The same people and things among other scenery. `site` is as it was read."""
        name = site.periods[period].model
        bare, site = _load_models(site, [name])[name], measured(site, self.objects, period)
        scenery = furnished(bare, site, self.objects, period)
        ground = _ground(site, scenery, None)
        site = site if name == site.model else within_reach(site, ground, step_free=False)
        soundtrack = replace(self.venue.soundtrack, soundings=site.soundings.in_period(period))
        venue = replace(self.venue, site=site, ground=ground, soundtrack=soundtrack)
        return replace(self, venue=venue, scenery=scenery, period=period, bare=bare)

    def renderer(self, detail: "Detail | None") -> "Renderer":
        from vrguide.render.renderer import Renderer  # late: a rig reports a missing OpenGL better

        sky = self.venue.site.sky
        return Renderer(
            self.scenery,
            self.characters,
            sky,
            detail=detail,
            on_site=self.on_site,
            present=self.present,
            swaps=self.swaps,
            evidence=self.venue.site.evidence.parts_in(self.period),
        )


def find_site(name: str | None) -> tuple[Site, list[Problem]]:
    """`name` is a folder, a bundle or a bundled site. Gives the site and its warnings."""
    return prepare_site(*read_site(site_path(name)))


def site_path(name: str | None) -> Path:
    folders = bundled.site_folders()
    path = Path(name) if name else folders[bundled.DEFAULT_SITE]
    if not path.exists() or (path.is_dir() and not find_file(path, "site.toml").exists()):
        if str(path).casefold() not in folders:
            cause = "the folder holds no site.toml" if path.is_dir() else "there is no such site"
            if (notepads := find_file(path, "site.toml.txt")).exists():
                raise InputError(notepads, "Notepad has added .txt to its name", "Rename it to site.toml.")
            raise InputError(path, cause, f"Name a site's folder, or a bundled site: {', '.join(folders)}.")
        path = folders[str(path).casefold()]
    if path.is_file() and path.suffix.casefold() != ".toml":
        from vrguide.app.bundles.opening import open_bundle  # late: most visits need none of its libraries

        return open_bundle(path)
    return path


def refuse_bundle(site: Site, name: str | None) -> None:
    """For a command that would change the site."""
    if site.in_bundle:
        remedy = f'Use the site\'s folder, or get one with: vrguide bundle "{name}" --unpack FOLDER'
        raise InputError(name, "a bundle cannot be changed", remedy)


def prepare_site(site: Site, warnings: list[Problem]) -> tuple[Site, list[Problem]]:
    """Adds what the reader cannot know: that which scripts, recordings and phrases bring."""
    site, astray = with_rows_placed(site)
    by_feature = read_scripts(site)
    site, stale = with_recordings(site, by_feature)
    warnings += [*astray, *stale, *checked_rules(site)]
    if scripts := by_feature.values():
        warnings += unused_rows(site, [row for script in scripts for row in spoken_rows(script)])
        site = with_people(site, scripts)
    warnings += temperament_problems(site)
    for language in site.languages:
        warnings += [*Phrasebook(site, language).problems(), *Labels(site, language).problems()]
    return site, warnings


def choose(
    name: str | None,
    language: str | None,
    tour: str | None,
    period: str | None = None,
    *,
    on_site: bool = False,
) -> Programme:
    """The site's first language, tour and period are the defaults."""
    site, warnings = find_site(name)
    for warning in warnings:
        announce(f"warning: {warning}")
    return programme_of(site, language, tour, period, on_site=on_site)


def programme_of(
    site: Site, language: str | None, tour: str | None, period: str | None = None, *, on_site: bool = False
) -> Programme:
    return Programme(
        site,
        language_of(site, language),
        _one_of("tour", tour, site.tours),
        period and _one_of("period", period, site.periods),
        on_site,
    )


def language_of(site: Site, asked: str | None) -> str:
    """The site's own code for it: `nb` will do for `no`, and `en` for `en-GB`."""
    own = asked and (in_language({code: code for code in site.languages}, asked) or language_code(asked))
    return _one_of("language", own, site.languages)


def with_people(site: Site, readings: Iterable[Reading] | None = None) -> Site:
    """Also loads the bundled people whom the readings create; all of them, if anything may come."""
    wanted = set(PEOPLE)
    if readings is not None:
        asked = (a.model or "" for reading in readings for _, a in actions(reading) if isinstance(a, Create))
        wanted &= {model.casefold().removeprefix(BUILTIN) for model in asked if not site.model_named(model)}
    return replace(site, spare_models=(*site.spare_models, *(BUILTIN + name for name in sorted(wanted))))


def load(site: Site, period: str | None = None, *, on_site: bool = False) -> Premises:
    """Builds and bakes whatever is not in the cache."""
    shown = site.periods[period].model if period else site.model
    real = site.present.model if on_site and site.present else None
    motion, cast = read_motion(site.file), [fitting.model for fitting in site.fittings().values()]
    period, objects = period or next(iter(site.periods), None), load_objects(site)
    site = measured(site, objects, period)
    shapes, things = load_props(site)
    soundtrack = Soundtrack(load_effects(site), site.soundings.in_period(period or ""))
    refuse_unknown_sounds(site, soundtrack.effects)
    models = _load_models(site, filter(None, (shown, real, *cast)))
    characters, skeletons = make_characters(site, models)
    bare, present = (models[name] if name else None for name in (shown, real))
    scenery = furnished(bare, site, objects, period) if bare else None
    ground = _ground(site, scenery, present) if scenery else FlatGround()
    if on_site or shown != site.model:
        site = within_reach(
            site, ground, step_free=on_site and not present
        )  # the model's stairs may be long gone
    warm_up()
    return Premises(
        Venue(site, ground, skeletons, read_scripts(site), motion, shapes, soundtrack),
        scenery,
        {**characters, **things},
        on_site,
        present,
        load_swaps(site, {**characters, **things}),
        period,
        bare,
        objects,
    )


def _ground(site: Site, scenery: Model, present: Model | None) -> Ground:
    keep_out = [area.outline for area in site.keep_outs]
    start = site.visitor.position
    return bake_ground(scenery, site.outline(), start, str(site.file), keep_out, present, site.baked)


def in_loading_order(names: Iterable[str]) -> list[str]:
    """Files first: a wrong name should not have to wait for a build."""
    return sorted(set(names), key=lambda name: (name.startswith(BUILTIN), name))


def _load_models(site: Site, names: Iterable[str]) -> dict[str, Model]:
    problems: list[Problem] = []
    models = {}
    for name in in_loading_order(names):
        try:
            if not (problems and name.startswith(BUILTIN)):
                models[name] = site_model(site, name)
        except InputError as error:
            problems.append(Problem.of(error))
    refuse_errors(problems)
    return models


def _one_of(what: str, chosen: str | None, options: Iterable[str]) -> str:
    if chosen is None:
        return next(iter(options))
    if chosen.casefold() not in options:
        raise InputError(f"--{what}", f'the site has no {what} "{chosen}"', suggest(chosen, options))
    return chosen.casefold()
