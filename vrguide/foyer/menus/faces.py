"""How the pieces of a page look."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from PIL import Image, ImageDraw

from vrguide.foyer.menus.icons import icon_mask
from vrguide.tablet.ink import FINE, Colour
from vrguide.tablet.layout import Box
from vrguide.typeface import sans, wrap

# Light on dark, and nothing pure white: large bright areas flicker and glare in a headset's lenses.
NIGHT: Colour = (17, 27, 36, 255)
SLATE: Colour = (43, 59, 73, 255)
CREAM: Colour = (246, 240, 226, 255)
MIST: Colour = (196, 207, 215, 255)
GOLD: Colour = (240, 192, 98, 255)
SAND: Colour = (226, 218, 198, 255)

BODY = 40  # pixels to the em: a degree and a half in a headset
SMALL = 34
_SHRINKS = (1.0, 0.9, 0.8, 0.7)
_LEADING = 1.24
_ROUND = 22


@lru_cache(maxsize=32)
def _disc(radius: int, rim: int) -> Image.Image:
    image = Image.new("L", (2 * radius * FINE,) * 2)
    corners = (0, 0, image.width - 1, image.height - 1)
    ImageDraw.Draw(image).ellipse(corners, None if rim else 255, 255, rim * FINE)
    return image.reduce(FINE)


def rounded(size: tuple[int, int], radius: int, rim: int = 0) -> Image.Image:
    """A mask, filled or just its rim. Only the corners need smoothing, so a large one is quick too."""
    (width, height), radius = size, min(radius, min(size) // 2)
    mask, disc = Image.new("L", size, 255), _disc(radius, rim)
    if rim:
        mask.paste(0, (rim, rim, width - rim, height - rim))
    for x, left in ((0, 0), (radius, width - radius)):
        for y, top in ((0, 0), (radius, height - radius)):
            mask.paste(disc.crop((x, y, x + radius, y + radius)), (left, top))
    return mask


def _cut(image: Image.Image, mask: Image.Image) -> Image.Image:
    image.putalpha(mask)
    return image


def set_text(text: str, size: int, weight: int, room: tuple[int, int]) -> tuple[list[str], int]:
    """Lines and their size: smaller sooner than broken inside a word, and cut short only at the last."""
    for shrink in _SHRINKS:
        font = sans(em := round(size * shrink), weight)
        lines, most = wrap(text, font, room[0]), max(int(room[1] / (em * _LEADING)), 1)
        if len(lines) <= most and all(font.getlength(word) <= room[0] for word in text.split()[:40]):
            break
    if len(lines) > most:
        lines = [*lines[: most - 1], lines[most - 1] + "…"]
        while len(lines[-1]) > 1 and font.getlength(lines[-1]) > room[0]:
            lines[-1] = lines[-1][:-2].rstrip() + "…"
    return lines, em


@dataclass(frozen=True, slots=True)
class Words:
    text: str
    size: int = BODY
    weight: int = 500
    colour: Colour = CREAM
    align: Literal["l", "m", "r"] = "m"
    top: bool = False  # else in the middle of its box

    def paint(self, size: tuple[int, int]) -> Image.Image:
        image = Image.new("RGBA", size, (*self.colour[:3], 0))  # so that filtering leaves no dark fringe
        self.write(image, Box(0, 0, *size))
        return image

    def write(self, image: Image.Image, box: Box) -> None:
        lines, em = set_text(self.text, self.size, self.weight, box.size)
        x = box.left + {"l": 0, "m": box.width // 2, "r": box.width}[self.align]
        top = box.top + (0 if self.top else (box.height - len(lines) * em * _LEADING) / 2)
        pen = ImageDraw.Draw(image)
        for number, line in enumerate(lines):
            baseline = round(top + (number * _LEADING + 0.97) * em)
            pen.text((x, baseline), line, self.colour, sans(em, self.weight), self.align + "s")


@dataclass(frozen=True, slots=True)
class Plate:
    colour: Colour
    radius: int = _ROUND
    rim: int = 0

    def paint(self, size: tuple[int, int]) -> Image.Image:
        return _cut(Image.new("RGBA", size, self.colour), rounded(size, self.radius, self.rim))


@dataclass(frozen=True, slots=True)
class Backing:
    """A page's own plate. It has no detail, so half the pixels each way do, and are quicker to upload."""

    def paint(self, size: tuple[int, int]) -> Image.Image:
        return Plate(NIGHT, 22).paint((size[0] // 2, size[1] // 2))


HALO = Plate(GOLD, _ROUND + 8, rim=6)  # round the button that she points at


@dataclass(frozen=True, slots=True)
class Icon:
    name: str
    colour: Colour = GOLD

    def paint(self, size: tuple[int, int]) -> Image.Image:
        return _cut(Image.new("RGBA", size, self.colour), icon_mask(self.name, size[0]))


@dataclass(frozen=True, slots=True)
class Button:
    """One that is `chosen` has a tick as well as its colour."""

    text: str
    icon: str = ""
    note: str = ""
    look: Literal["plain", "chief", "chosen", "tile", "alone"] = "plain"

    def paint(self, size: tuple[int, int]) -> Image.Image:
        fill = {"chief": GOLD, "chosen": SAND, "alone": NIGHT}.get(self.look, SLATE)
        light = self.look in ("chief", "chosen")
        image, (width, height) = Image.new("RGBA", size, fill), size
        ink, accent = (NIGHT, NIGHT) if light else (CREAM, GOLD)
        em, weight = (42, 700) if self.look == "chief" else (BODY, 600)
        if self.look == "tile":
            image.paste(accent, ((width - 68) // 2, 26), icon_mask(self.icon, 68))
            Words(self.text, 38, weight, ink).write(image, Box(14, 98, width - 28, height - 106))
            return _cut(image, rounded(size, _ROUND))
        icon, side = ("check", 34) if self.look == "chosen" else (self.icon, 46)
        lead = side + 14 if icon else 0
        room = Box(14 + lead, 4, width - 28 - lead, height - 8 - (44 if self.note else 0))
        if self.note:
            room = room._replace(top=10)
            note = Words(self.note, SMALL, 500, SLATE if light else MIST)
            note.write(image, Box(14, height - 58, width - 28, 46))
        if icon:
            lines, fitting = set_text(self.text, em, weight, room.size)
            length = max((sans(fitting, weight).getlength(line) for line in lines), default=0)
            corner = round((width - length - lead) / 2), room.top + (room.height - side) // 2
            image.paste(accent, corner, icon_mask(icon, side))
        Words(self.text, em, weight, ink).write(image, room)
        return _cut(image, rounded(size, _ROUND))


@dataclass(frozen=True, slots=True)
class Pin:
    """A stop's number. It is gold for the next, and dark with a tick once heard."""

    number: int
    state: Literal["ahead", "next", "heard"]

    def paint(self, size: tuple[int, int]) -> Image.Image:
        fill, ink = {"ahead": (CREAM, NIGHT), "next": (GOLD, NIGHT), "heard": (NIGHT, CREAM)}[self.state]
        image, side = Image.new("RGBA", size, fill), size[0]
        image.paste(ink, (0, 0), rounded(size, side, rim=3))
        Words(str(self.number), SMALL, 700, ink).write(image, Box(4, 0, side - 8, side))
        return _cut(image, rounded(size, side))


@dataclass(frozen=True, slots=True)
class Stop:
    text: str
    pin: Pin

    def paint(self, size: tuple[int, int]) -> Image.Image:
        image, (width, height), heard = Image.new("RGBA", size, SLATE), size, self.pin.state == "heard"
        image.alpha_composite(self.pin.paint((54, 54)), (12, (height - 54) // 2))
        if heard:
            image.paste(MIST, (width - 38, (height - 28) // 2), icon_mask("check", 28))
        words = Words(self.text, SMALL, 600, MIST if heard else CREAM, "l")
        words.write(image, Box(78, 2, width - (120 if heard else 86), height - 4))
        return _cut(image, rounded(size, _ROUND))


@dataclass(frozen=True, slots=True)
class Tag:
    """A line or two on a plate no wider than they need."""

    text: str
    note: str = ""
    size: int = BODY
    colour: Colour = CREAM
    fill: Colour = NIGHT

    def paint(self, size: tuple[int, int]) -> Image.Image:
        longest = max(sans(self.size, 600).getlength(self.text), sans(SMALL, 500).getlength(self.note))
        first = round(self.size * _LEADING) + 2
        width, height = min(round(longest) + 64, size[0]), min(first + (70 if self.note else 26), size[1])
        plate = Image.new("RGBA", (width, height), self.fill)
        Words(self.text, self.size, 600, self.colour).write(plate, Box(16, 12, width - 32, first))
        Words(self.note, SMALL, 500, GOLD).write(plate, Box(16, 12 + first, width - 32, 44))
        image = Image.new("RGBA", size, (*self.fill[:3], 0))
        image.paste(
            _cut(plate, rounded(plate.size, _ROUND)), ((size[0] - width) // 2, (size[1] - height) // 2)
        )
        return image
