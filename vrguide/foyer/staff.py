"""The strip along the bottom of the staff's window: how the visit stands, and two buttons."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from PIL import Image

from vrguide.foyer.foyer import Foyer
from vrguide.foyer.menus.situation import Phase
from vrguide.foyer.tally import Ending
from vrguide.frame import FrameInput
from vrguide.tablet import ink
from vrguide.tablet.ink import Colour, Pixels
from vrguide.tablet.labels import Labels

_LAST_MINUTE = 60.0
_BUTTON: Colour = (52, 57, 66, 255)
_ALARM: Colour = (255, 105, 97, 255)


class Order(StrEnum):
    RECENTRE = "recentre"
    RESTART = "restart"


KEYS = {"c": Order.RECENTRE, "r": Order.RESTART}


@dataclass(frozen=True, slots=True)
class _Report:
    lamp: Colour
    state: str
    time: str
    details: str
    soon: bool  # her time is nearly up


class StaffStrip:
    """In the site's first language, whatever the visitor has chosen."""

    def __init__(self, foyer: Foyer) -> None:
        self._foyer = foyer
        site = foyer.kiosk.visit.venue.site
        self._labels = Labels(site, site.languages[0])
        self._width = 0
        self._buttons = Image.new("RGBA", (1, 1))  # the strip without its report
        self._shown: tuple[_Report, Pixels] | None = None

    def obey(self, order: Order) -> None:
        if order is Order.RESTART:
            self._foyer.kiosk.reset(Ending.STAFF)
        else:
            self._foyer.recentre()

    def order_at(self, place: tuple[float, float], window: tuple[int, int]) -> Order | None:
        """`place` is in pixels from the window's top left corner."""
        x, y = place[0], place[1] - window[1] + _height(window[0])
        under = (
            o for o, (left, top, w, h) in boxes(window[0]).items() if 0 <= x - left < w and 0 <= y - top < h
        )
        return next(under, None)

    def pixels(self, width: int, seen: FrameInput | None) -> Pixels:
        """The same array for as long as nothing in it changes. With no runtime, nothing is `seen`."""
        if width != self._width:
            self._width, self._buttons, self._shown = width, self._paint_buttons(width), None
        report = self._report(seen)
        if self._shown is None or self._shown[0] != report:
            self._shown = report, self._paint(report)
        return self._shown[1]

    def _state(self, seen: FrameInput | None) -> tuple[Colour, str]:
        kiosk, label = self._foyer.kiosk, self._labels
        if seen is None:
            return _ALARM, label("staff_no_headset")
        if seen.present and seen.stage_from_head is None:
            return _ALARM, label("staff_untracked")
        if kiosk.reset_in is not None:
            return ink.GOLD, label("staff_still", seconds=str(math.ceil(kiosk.reset_in)))
        if kiosk.stay.phase is Phase.TOUR and (not seen.present or seen.worn is False):
            return ink.GOLD, label("staff_off")
        if self._foyer.paused:
            return ink.GOLD, label("staff_paused")
        return ink.GREEN, label(f"staff_{kiosk.stay.phase}")

    def _report(self, seen: FrameInput | None) -> _Report:
        kiosk, label = self._foyer.kiosk, self._labels
        stay, left = kiosk.stay, kiosk.seconds_left
        lamp, state = self._state(seen)
        if stay.tally is None or stay.tour is None:
            return _Report(lamp, state, "", "", soon=False)
        progress = kiosk.visit.progress
        done = len(progress.stops) - len(progress.remaining)
        stops = label("staff_stops", heard=str(done), stops=str(len(progress.stops)))
        minutes, seconds = divmod(int(stay.tally.seconds) if left is None else math.ceil(left), 60)
        time = label("staff_spent" if left is None else "staff_left", time=f"{minutes}:{seconds:02}")
        details = " · ".join(
            [stops, stay.language.upper(), *map(label.title, filter(None, [progress.current]))]
        )
        return _Report(lamp, state, time, details, soon=left is not None and left <= _LAST_MINUTE)

    def _paint_buttons(self, width: int) -> Image.Image:
        em, image = _em(width), Image.new("RGBA", (width, _height(width)), ink.INK)
        for key, order in KEYS.items():
            left, top, across, down = boxes(width)[order]
            image.alpha_composite(ink.plate((across, down), em, _BUTTON), (left, top))
            name = ink.fitted(self._labels(f"staff_{order}"), em, 600, across - em)
            ink.write(image, (left + across / 2, top + 0.37 * down), name, ink.WHITE, "mm")
            hint = ink.fitted(key.upper(), 0.75 * em, 400, across)
            ink.write(image, (left + across / 2, top + 0.76 * down), hint, ink.PALE, "mm")
        return image

    def _paint(self, report: _Report) -> Pixels:
        image, em = self._buttons.copy(), _em(self._width)
        room = boxes(self._width)[Order.RECENTRE][0] - 2.6 * em
        lamp = ink.shapes((em, em), lambda pen: pen.circle([em * ink.FINE / 2] * 2, 1.2 * em, report.lamp))
        image.alpha_composite(lamp, (round(0.6 * em), round(0.8 * em)))
        ink.write(image, (2 * em, 1.3 * em), ink.fitted(report.state, 1.1 * em, 600, room), ink.WHITE)
        time = ink.fitted(report.time, em, 700, room / 2)
        ink.write(image, (2 * em, 2.8 * em), time, ink.GOLD if report.soon else ink.WHITE)
        used = time[1].getlength(time[0]) + 0.7 * em
        details = ink.fitted(report.details, 0.9 * em, 400, room - used)
        ink.write(image, (2 * em + used, 2.8 * em), details, ink.PALE)
        return np.asarray(image)


def boxes(width: int) -> dict[Order, tuple[int, int, int, int]]:
    """Each button's left, top, width and height in the strip."""
    em = _em(width)
    gap, across = em // 2, 7 * em
    return {
        order: (width - place * (across + gap), gap, across, _height(width) - 2 * gap)
        for place, order in enumerate(reversed(Order), 1)
    }


def _em(width: int) -> int:
    return min(max(round(width / 40), 8), 28)


def _height(width: int) -> int:
    return 4 * _em(width)
