"""What all parts of the editor share: the open site, the selection, the view and the status line."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import numpy as np

from vrguide.app.loading import Premises, find_site, load
from vrguide.assets.model import Model
from vrguide.authoring.draft import edits
from vrguide.authoring.draft.draft import Draft
from vrguide.authoring.locating import place_awaiting
from vrguide.editor.camera import Camera
from vrguide.editor.kept import Kept
from vrguide.editor.surfaces import Surfaces
from vrguide.editor.things import Handle, Thing, handles_of, wholes_of
from vrguide.editor.world import World
from vrguide.errors import UserError
from vrguide.frame import EYE_HEIGHT
from vrguide.site.site import GUIDE, Site
from vrguide.space import Point, as_point, unit

_LEAST_DISTANCE = 6.0  # metres from which a thing is shown
_IN_VIEW, _WELL_AHEAD = 40.0, math.cos(math.radians(27))


@dataclass(slots=True)
class Layers:
    """What is drawn over the scene."""

    names: bool = True
    zones: bool = True
    route: bool = True
    ground: bool = False
    person: bool = False
    evidence: bool = False


@dataclass(frozen=True, slots=True)
class Message:
    text: str = ""
    bad: bool = False


class Bench:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.world, self.layers = draft, World(), Layers()
        site = draft.site
        self._language, self._tour = "", ""
        self.selected = Thing("site")
        self.held: Handle | None = None  # as it is being dragged, and not yet written
        self.cursor: Point = site.visitor.position
        self.camera = Camera(as_point(np.add(self.cursor, (0, EYE_HEIGHT, 0))), site.visitor.yaw + math.pi)
        self.message = Message()
        self.wanted_tab: str | None = None
        self.wanted_field: str | None = None  # "title" or "text": the keys are to write in that
        self.closing = False
        self.woken = True
        self.settle: Callable[[], None] = lambda: None  # writes what is still being typed into the draft
        self.cast: Mapping[str, Model] = {}  # the models of the premises that were last loaded
        self._placed = Kept[Site]()
        self._handles, self._premises = Kept[dict[Thing, Handle]](), Kept[Premises]()

    @property
    def site(self) -> Site:
        """As it stands, with places proposed for the spreadsheet's new and moved rows."""
        site = self.draft.site
        return self._placed.get(self.draft.revision, self._place_rows) if site.awaiting else site

    def _place_rows(self) -> Site:
        site = self.draft.site
        ground, model = self.world.ground(site, wait=True), self.world.scenery(site).model
        return place_awaiting(site, ground, model)[0] if ground and model else site

    @property
    def language(self) -> str:
        known = self.site.languages
        return self._language if self._language in known else next(iter(known), "en")

    @language.setter
    def language(self, code: str) -> None:
        self._language = code

    @property
    def tour(self) -> str:
        known = self.site.tours
        return self._tour if self._tour in known else next(iter(known), "")

    @tour.setter
    def tour(self, name: str) -> None:
        self._tour = name

    @property
    def feature(self) -> str | None:
        whole = self.selected.whole
        return whole.owner if whole.kind == "feature" and whole.owner in self.site.features else None

    @property
    def handles(self) -> dict[Thing, Handle]:
        site = self.site
        saved = self._handles.get(
            (self.draft.revision, self.world.period),
            lambda: handles_of(site, lambda x, z: self.world.height(site, x, z)),
        )
        return {**saved, self.held.thing: self.held} if self.held else saved

    @property
    def surfaces(self) -> Surfaces:
        held = self.held.thing if self.held else None
        return self.world.surfaces(self.site, held.owner if held and held.kind == "object" else "")

    def premises(self) -> Premises:
        """The site as a visit would load it if it were saved now, or as much of it as can be read."""
        return self._premises.get((self.draft.revision, self.world.period), self._load)

    def _load(self) -> Premises:
        site = self.site
        with self.draft.unsaved():
            with suppress(UserError):
                site = find_site(str(self.draft.folder))[0]
            premises = load(site, self.world.period_of(site))
        self.cast = premises.characters
        return premises

    def select(self, name: str) -> bool:
        """By an id, or by the name of a point such as `pump_g1`."""
        known = (*wholes_of(self.site), *self.handles)
        found = next((thing for thing in known if thing.name == name.casefold()), None)
        self.selected = found or self.selected
        return found is not None

    def go_to(self, name: str) -> bool:
        if found := self.select(name):
            self.look_at(self.selected)
        return found

    def look_at(self, thing: Thing) -> None:
        """A point is shown with those of its feature that are near it, and the visitor with the guide."""
        wholes = (thing.whole, Thing("character", GUIDE)) if thing.kind == "visitor" else (thing.whole,)
        own = [handle for each, handle in self.handles.items() if each.whole in wholes]
        if own:
            first = self.handles.get(thing, own[0]).position
            reach = math.inf if thing.kind in ("keep_out", "boundary") else 2 * _LEAST_DISTANCE
            self._frame([each.position for each in own if math.dist(each.position, first) < reach], 1.9)

    def look_over(self) -> None:
        stands = ("activation", "visitor")  # a location may be a distant mountain
        self._frame([handle.position for thing, handle in self.handles.items() if thing.kind in stands], 1.1)

    def _frame(self, points: list[Point], room: float) -> None:
        if points:
            distance = max(_LEAST_DISTANCE, room * float(np.linalg.norm(np.ptp(points, axis=0))))
            self.camera = self.camera.framing(points, distance, self.surfaces)

    def in_view(self, thing: Thing) -> bool:
        """Whether some of it is ahead, near and not hidden. What has no place always is."""
        points = np.array(
            [handle.position for own, handle in self.handles.items() if thing in (own, own.whole)]
        )
        if not len(points):
            return True
        eye = self.camera.pose
        offsets = points - eye.position
        ahead = (unit(offsets) @ eye.looking > _WELL_AHEAD) & (np.linalg.norm(offsets, axis=1) < _IN_VIEW)
        return bool((ahead & ~self.surfaces.hides(eye.position, points)).any())

    def keep_selection_real(self) -> None:
        """Undoing, or another program, may have removed it."""
        held, self.held = self.held, None
        if self.selected in self.handles:
            self.held = held if held and held.thing == self.selected else None
        else:
            whole = self.selected.whole
            self.selected = whole if whole in wholes_of(self.site) else Thing("site")

    @contextmanager
    def editing(self, label: str, merge: str | None = None) -> Iterator[None]:
        """One step to undo. An edit that cannot be made is explained in the status line."""
        try:
            with self.draft.step(label, merge=merge):
                if (name := self.feature) and name in self.draft.site.awaiting:
                    edits.write_feature(self.draft, self.site.features[name])
                yield
        except UserError as error:
            self.say(str(error), bad=True)
        else:
            self.say("")

    def undo(self) -> None:
        self.settle()
        if label := self.draft.undo_label:
            self.draft.undo()
            self.say(f"Undone: {label}")

    def redo(self) -> None:
        self.settle()
        if label := self.draft.redo_label:
            self.draft.redo()
            self.say(f"Redone: {label}")

    def save(self) -> bool:
        self.settle()
        try:
            self.draft.save()
        except UserError as error:
            self.say(f"Not saved. {error}", bad=True)
            return False
        self.say("Saved.")
        return True

    def say(self, text: str, bad: bool = False) -> None:
        self.message = Message(text, bad)
        self.wake()

    def wake(self) -> None:
        """Asks for another frame soon."""
        self.woken = True
