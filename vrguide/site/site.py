"""A site, once it is read. Positions are in metres; those of people are of their feet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from vrguide.cache import UNBAKED, Baked
from vrguide.files import find_file, site_file
from vrguide.site.evidence import Evidence
from vrguide.site.figures import ClipEntry, Fitting
from vrguide.site.furniture import SiteLight, SiteObject
from vrguide.site.kiosk import KioskRules
from vrguide.site.life.life import Life
from vrguide.site.nonverbal import NO_RULES, Nonverbal
from vrguide.site.props import Prop
from vrguide.site.questions import Questions
from vrguide.site.recordings import Recordings
from vrguide.site.scan import Scan
from vrguide.site.senses import Senses
from vrguide.site.sky import Sky
from vrguide.site.sounds import Soundings
from vrguide.site.spots import Spot
from vrguide.site.survey import Georeference, KeepOut, Marker, Outline, Period
from vrguide.site.temperament import Temperament, standard_temperament
from vrguide.space import Point, flat_distance

EGO = "ego"
GUIDE = "guide"
BUILTIN = "builtin:"  # marks a model that vrguide builds itself
PHRASE = "guide."  # marks a row of the texts that replaces one of the guide's own phrases
LABEL = "ui."  # and one that replaces a label on the screen
SPOT = "{spot}"  # in a phrase, the target at which the visitor should stand

MOST_CHARACTERS = 200
LEAST_INNER = 0.5  # metres, of a zone's radius
ZONE_HEIGHT = 2.0  # so that someone under the wall walk is not on it
_GROUND_MARGIN = 25.0
_MOST_DOUBT = 12.0  # metres


@dataclass(frozen=True, slots=True)
class Activation:
    """A story starts inside `inner` and stops outside `outer`. The gap lets a listener move about."""

    position: Point
    inner: float
    outer: float

    def holds(self, feet: Point, *, active: bool, accuracy: float = 0.0) -> bool:
        """The less sure her position is, the sooner a story starts and the later it stops."""
        doubt = min(accuracy, _MOST_DOUBT)
        radius = self.outer + doubt if active else self.inner + doubt / 3
        return flat_distance(feet, self.position) <= radius and abs(feet[1] - self.position[1]) <= ZONE_HEIGHT

    def beyond(self, feet: Point) -> float:
        """Metres outside `outer`, at any height; zero within it."""
        return max(flat_distance(feet, self.position) - self.outer, 0.0)


@dataclass(frozen=True, slots=True)
class Text:
    """One row of the texts, in one language."""

    title: str
    body: str
    place: str  # for messages


@dataclass(frozen=True, slots=True)
class Feature:
    id: str
    activations: tuple[Activation, ...]
    guide_points: tuple[Point, ...]
    locations: tuple[Point, ...]
    script: Path | None = None
    unplaced: bool = False  # its points are only a proposal: nobody has said where it is
    placed_from: str = ""  # its row's coordinates when it was placed; if they change, it moves

    def holds(self, feet: Point, *, active: bool, accuracy: float = 0.0) -> bool:
        return any(
            activation.holds(feet, active=active, accuracy=accuracy) for activation in self.activations
        )

    def distance(self, feet: Point) -> float:
        return min(flat_distance(feet, activation.position) for activation in self.activations)

    def stands(self) -> dict[str, Point]:
        """Where the visitor and the guide stand, by BML name."""
        listening = [activation.position for activation in self.activations]
        return self._named("a", listening) | self._named("g", self.guide_points)

    def sights(self) -> dict[str, Point]:
        """What the guide looks and points at, by BML name."""
        return self._named("l", self.locations)

    def _named(self, kind: str, points: Sequence[Point]) -> dict[str, Point]:
        return {f"{self.id}_{kind}{number}": point for number, point in enumerate(points, 1)}


@dataclass(frozen=True, slots=True)
class Tour:
    features: tuple[str, ...]
    ordered: bool = False  # if not, the guide finds a short way round them
    step_free: bool = False


@dataclass(frozen=True, slots=True)
class Placement:
    position: Point
    yaw: float  # of a character who faces that way


@dataclass(frozen=True, slots=True)
class Character:
    model: str
    placement: Placement
    voices: Mapping[str, str] = field(default_factory=dict)  # by language
    offstage: bool = False  # not there until BML creates him
    idle: float = 1.0  # how much he stirs of his own accord, from 0 to 1
    work: str = ""  # a gesture that he makes when left to himself
    fitting: Fitting | None = None  # `model` is then its name
    senses: Senses = field(default_factory=Senses)


@dataclass(frozen=True, slots=True)
class Site:
    file: Path
    name: str
    visitor: Placement
    characters: Mapping[str, Character]
    periods: Mapping[str, Period] = field(default_factory=dict)  # the first is shown; a bare stage has none
    languages: tuple[str, ...] = ("en",)
    sky: Sky = field(default_factory=Sky)
    boundary: Outline = ()
    keep_outs: tuple[KeepOut, ...] = ()
    georeference: Georeference | None = None
    markers: tuple[Marker, ...] = ()
    features: Mapping[str, Feature] = field(default_factory=dict)
    tours: Mapping[str, Tour] = field(default_factory=dict)  # the first is the default
    places: Mapping[str, Point] = field(default_factory=dict)  # targets that belong to no feature
    texts: Mapping[tuple[str, str], Text] = field(default_factory=dict)  # by id and language
    pronunciations: Mapping[str, tuple[tuple[str, str], ...]] = field(default_factory=dict)  # by language
    spare_models: tuple[str, ...] = ()  # of no character, but loaded for those that BML creates
    clips: tuple[ClipEntry, ...] = ()  # those that are declared
    props: Mapping[str, Prop] = field(default_factory=dict)
    objects: Mapping[str, SiteObject] = field(default_factory=dict)  # the movable ones are props too
    lights: Mapping[str, SiteLight] = field(default_factory=dict)
    evidence: Evidence = field(default_factory=Evidence)
    kiosk: KioskRules = field(default_factory=KioskRules)
    recordings: Recordings = field(default_factory=Recordings)
    soundings: Soundings = field(default_factory=Soundings)
    questions: Questions = field(default_factory=Questions)
    scan: Scan | None = None
    texts_lead: bool = False  # the spreadsheet's rows are the features. Only then are the next three filled
    spots: Mapping[str, Spot] = field(default_factory=dict)  # the rows' coordinates
    awaiting: Mapping[str, Spot | None] = field(default_factory=dict)  # features that are yet to be placed
    shelved: Mapping[str, Feature] = field(default_factory=dict)  # those whose rows are gone
    life: Life = field(default_factory=Life)
    nonverbal: Nonverbal = NO_RULES
    temperament: Temperament = field(default_factory=standard_temperament)
    baked: Baked = UNBAKED

    @property
    def is_stage(self) -> bool:
        return self.file.suffix.casefold() != ".toml"

    @property
    def in_bundle(self) -> bool:
        """Its folder is then a copy in the cache, and nothing may be saved there."""
        return self.baked.folder is not None

    def locate(self, name: str, place: object = None) -> Path:
        """A file that it names. Only a stage, which is never handed on, may name one outside its folder."""
        folder = self.file.parent
        return find_file(folder, name) if self.is_stage else site_file(folder, name, place or self.file)

    @property
    def lead(self) -> Character:
        """The guide; or, on a stage without one, the first character."""
        return self.characters.get(GUIDE) or next(iter(self.characters.values()))

    @property
    def model(self) -> str | None:
        return next((period.model for period in self.periods.values()), None)

    @property
    def present(self) -> Period | None:
        return next((period for period in self.periods.values() if period.present), None)

    def character_models(self) -> list[str]:
        return list(dict.fromkeys([*(each.model for each in self.characters.values()), *self.spare_models]))

    def fittings(self) -> dict[str, Fitting]:
        """For each of the `character_models`."""
        given = {each.fitting.name: each.fitting for each in self.characters.values() if each.fitting}
        return {name: given.get(name, Fitting(name)) for name in self.character_models()}

    def model_named(self, written: str) -> str | None:
        """The model of a character of that name, or one that is called so, in full or in short."""
        models = self.character_models()
        known = {PurePath(model.removeprefix(BUILTIN)).stem: model for model in models}
        known |= {name: character.model for name, character in self.characters.items()}
        known |= {fitting.model: name for name, fitting in self.fittings().items()}
        known |= {model: model for model in models}
        return {name.casefold(): model for name, model in known.items()}.get(written.strip().casefold())

    def targets(self) -> dict[str, Point]:
        """Everything that BML can name and that stays put. A feature's id stands for its first location."""
        found = {name: each.middle for name, each in self.objects.items() if not each.movable}
        found |= {name: light.position for name, light in self.lights.items()} | dict(self.places)
        for feature in self.features.values():
            found |= {feature.id: feature.locations[0], **feature.stands(), **feature.sights()}
        return found

    def story(self, feature: str, language: str) -> str:
        """Empty where a script is all that there is to a feature."""
        text = self.texts.get((feature, language))
        return text.body if text else ""

    def title(self, name: str, language: str) -> str:
        """What visitors call a feature or a character."""
        text = self.texts.get((name, language))
        return text.title if text and text.title else name.replace("_", " ").capitalize()

    def outline(self) -> Outline:
        """The boundary, or else a box with room round every place where someone stands."""
        if self.boundary:
            return self.boundary
        stands = [self.visitor.position, *(c.placement.position for c in self.characters.values())]
        for feature in self.features.values():
            stands += feature.stands().values()
        xs, _, zs = zip(*stands, strict=True)
        west, east = min(xs) - _GROUND_MARGIN, max(xs) + _GROUND_MARGIN
        north, south = min(zs) - _GROUND_MARGIN, max(zs) + _GROUND_MARGIN
        return (west, north), (east, north), (east, south), (west, south)
