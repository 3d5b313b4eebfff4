"""The tablet's screen: which controls it shows, and what a finger does to them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from vrguide.assets.model import Model
from vrguide.evidence import Chip
from vrguide.frame import Backdrop, Pointer, Sprite, fit_picture
from vrguide.optics import Lens, Picture
from vrguide.site.site import Site
from vrguide.space import Point, flat_distance
from vrguide.tablet import cards, ink
from vrguide.tablet.asking import Asking
from vrguide.tablet.evidence import legend
from vrguide.tablet.labels import Labels, is_known
from vrguide.tablet.layout import Box, Layout, layout_for
from vrguide.tablet.maps import Maps
from vrguide.tablet.plan import Plan
from vrguide.tablet.status import Status
from vrguide.talk import Turn

Page: TypeAlias = Literal["camera", "map", "aiming", "choosing"]
_Button: TypeAlias = Literal["stand_here", "camera", "other_stop", "cancel", "evidence"]

_SNAP = 0.04  # of the slider, at each end: a finger that stops just short means the end


@dataclass(frozen=True, slots=True)
class Tap:
    """The visitor stands at `feet` and sees `landmark` at `pixel` of the camera's picture."""

    feet: Point
    landmark: Point
    pixel: tuple[float, float]


class Tablet:
    """A touch acts on what `sprites` last showed."""

    def __init__(self, site: Site, language: str, present: Model | None) -> None:
        self.then = 1.0
        self.evidence = False
        self.page: Page = "camera"
        self.asking = Asking(site, language)
        self._site = site
        self._labels = Labels(site, language)
        self._plan = Plan(site, present)
        self._maps = Maps(site, self._plan, self._labels)
        self._status: Status | None = None
        self._chosen: str | None = None  # the stop, while she aims or chooses
        self._fell_back = False  # the map opened by itself, and so will close by itself
        self._sliding = False

    @property
    def legend(self) -> tuple[Chip, ...]:
        return legend(self._site, self._labels, None) if self.evidence and self.page == "camera" else ()

    def backdrop(self, picture: Picture | None, lens: Lens) -> Backdrop:
        """Nothing virtual shows while the pose is poor, or while she looks for a real landmark."""
        shown = self.page == "camera" and not (self._status and self._status.lost)
        return Backdrop(picture, lens, self.then if shown else 0.0, shown)

    def touch(self, pointer: Pointer, size: tuple[int, int], lens: Lens) -> Tap | None:
        """`lens` has the size of the camera's pictures."""
        if self._status is None or min(size) <= 0:
            return None
        layout, place = self._layout(size), pointer.position
        if pointer.pressed and self.asking.press(place):
            return None
        if pointer.pressed:
            self._sliding = self._has_slider(self._status) and layout.slider.inset(-layout.gap).holds(place)
        if self._sliding:
            left, length = _track(layout)
            self.then = min(max((1 - (place[0] - left) / length - _SNAP) / (1 - 2 * _SNAP), 0.0), 1.0)
            self._sliding = pointer.held
        elif pointer.pressed and not self._press(self._status, layout, place):
            if self.page == "choosing" and (stop := self._maps.stop_at(place, size)):
                self.page, self._chosen = "aiming", stop
            elif self.page == "aiming":
                return self._tap(place, size, lens)
        return None

    def sprites(self, status: Status, size: tuple[int, int]) -> tuple[Sprite, ...]:
        self._follow(status)
        if min(size) <= 0:
            return ()
        layout = self._layout(size)
        chart = (
            self._maps.full(status, size, self._chosen)
            if self._shows_full_map
            else self._maps.small(status, layout, self._chosen)
        )
        # Her next touch, or her safety, needs the whole screen; but an open microphone always shows.
        if hidden := (self._chosen or status.warning) and status.talk.turn is not Turn.LISTENING:
            self.asking.hide()
        asking = () if hidden else self.asking.sprites(status, layout)
        return *chart, *self._controls(status, layout), *self._notices(status, layout, size), *asking

    @property
    def _shows_full_map(self) -> bool:
        return self.page in ("map", "choosing")

    def _layout(self, size: tuple[int, int]) -> Layout:
        return layout_for(size, full_map=self._shows_full_map)

    def _has_slider(self, status: Status) -> bool:
        return self.page == "camera" and not status.lost

    def _follow(self, status: Status) -> None:
        newly_lost = status.lost and not (self._status and self._status.lost)
        if (newly_lost and self.page == "camera") or (not status.has_picture and self.page != "map"):
            self._turn_to("map")
            self._fell_back = True
        elif self._fell_back and not status.lost:
            self._turn_to("camera")
        self._status = status

    def _turn_to(self, page: Page) -> None:
        self.page, self._fell_back, self._sliding = page, False, False
        if page in ("camera", "map"):
            self._chosen = None

    def _buttons(self, status: Status, layout: Layout) -> Iterator[tuple[_Button, Box]]:
        first, second = layout.buttons
        if self.page == "aiming":
            yield "other_stop", first
        if self._chosen:
            yield "cancel", second
        elif status.has_picture:
            if self._plan.stops:
                yield "stand_here", first
            if self.page == "map":
                yield "camera", second
            elif self._site.evidence:
                yield "evidence", second

    def _press(self, status: Status, layout: Layout, place: tuple[float, float]) -> bool:
        """Returns whether a control was there."""
        button = next((name for name, box in self._buttons(status, layout) if box.holds(place)), None)
        if not self._shows_full_map and layout.map.holds(place):
            self._turn_to("choosing" if self._chosen else "map")
        elif button == "stand_here":
            known, stops = is_known(status.estimate), self._plan.stops
            near = status.estimate.site_from_camera.position if known else status.guide
            self._chosen = min(stops, key=lambda name: flat_distance(stops[name], near))
            self._turn_to("aiming" if known else "choosing")
        elif button == "evidence":
            self.evidence = not self.evidence
        elif button == "other_stop":
            self._turn_to("choosing")
        elif button == "cancel" and status.lost:
            self._turn_to("map")
            self._fell_back = True
        elif button:
            self._turn_to("camera")
        else:
            return self.page == "aiming" and layout.prompt.holds(place)
        return True

    def _tap(self, place: tuple[float, float], size: tuple[int, int], lens: Lens) -> Tap | None:
        left, top, scale = fit_picture(lens.size, size)
        x, y, stop = (place[0] - left) / scale, (place[1] - top) / scale, self._chosen
        if stop is None or not Box(0, 0, *lens.size).holds((x, y)):
            return None
        self._turn_to("camera")
        return Tap(self._plan.stops[stop], self._site.features[stop].locations[0], (x - 0.5, y - 0.5))

    def _controls(self, status: Status, layout: Layout) -> Iterator[Sprite]:
        labels, em = self._labels, layout.em
        if self.page == "aiming" and self._chosen:
            task = labels("tap_landmark", landmark=labels.landmark(self._chosen))
            stand = labels("standing_at", stop=labels.title(self._chosen))
            yield Sprite(cards.readout(task, stand, ink.GOLD, layout.prompt.size, em), *layout.prompt[:2])
        else:
            rough = status.estimate.source in ("none", "sensors")
            light = ink.RED if status.poor else ink.GOLD if rough else ink.GREEN
            card = cards.readout(*labels.accuracy(status.estimate), light, layout.accuracy.size, em)
            yield Sprite(card, *layout.accuracy[:2])
        if self._has_slider(status):
            box, knob, (left, length) = layout.slider, cards.knob(em), _track(layout)
            mark = labels("schematic") if self._site.present and self._site.present.schematic else ""
            yield Sprite(cards.slider(*labels.periods(), mark, box.size, em), box.left, box.top)
            x, y = left + (1 - self.then) * length, box.top + cards.TRACK_LEVEL * em
            yield Sprite(knob, round(x - knob.shape[1] / 2), round(y - knob.shape[0] / 2))
        for name, box in self._buttons(status, layout):
            chief = name == "stand_here" or (name == "evidence" and self.evidence)
            yield Sprite(cards.button(labels(name), box.size, em, chief=chief), box.left, box.top)

    def _notices(self, status: Status, layout: Layout, size: tuple[int, int]) -> Iterator[Sprite]:
        """The gravest first, and as many as there is room for."""
        box, top = layout.notices, layout.notices.top
        if status.warning:
            words = self._labels("warning", area=self._labels.title(status.warning))
            card = cards.notice(words, "warning", layout.warning.width, layout.em)
            yield Sprite(card, *layout.warning[:2])
            top += len(card) + layout.gap if layout.warning == box else 0
        texts: list[tuple[str, cards.Tone]] = [(trouble, "trouble") for trouble in status.troubles]
        if hint := " ".join(map(self._labels, self._hints(status, size))):
            texts.append((hint, "hint"))
        for text, tone in texts:
            card = cards.notice(text, tone, box.width, layout.em)
            if top + len(card) <= box.bottom:
                yield Sprite(card, box.left, top)
                top += len(card) + layout.gap

    def _hints(self, status: Status, size: tuple[int, int]) -> Iterator[str]:
        if self.page == "choosing":
            yield "choose_stop"
        if self._chosen:
            return
        estimate = status.estimate
        if (
            self.page == "map"
            and is_known(estimate)
            and not self._maps.shows(estimate.site_from_camera.position, size)
        ):
            yield "off_map"
        if status.poor and status.has_picture:
            yield "lock_on_marker" if self._site.markers else "lock_on"
        if status.lost and self.page == "map":
            yield "by_voice"


def _track(layout: Layout) -> tuple[float, float]:
    """The left end and the length of the knob's travel."""
    inset = cards.TRACK_INSET * layout.em
    return layout.slider.left + inset, max(layout.slider.width - 2 * inset, 1)
