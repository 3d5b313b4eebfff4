"""What a page is made of. Places and sizes are in pixels from its top left corner."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from PIL import Image

from vrguide.foyer.choices import Choice
from vrguide.foyer.menus.situation import Situation
from vrguide.site.site import Site
from vrguide.tablet.labels import Labels
from vrguide.tablet.layout import Box
from vrguide.tablet.plan import Plan

GAP = 20


class Face(Protocol):
    """How a piece looks. It is a value, so that equal ones are painted once."""

    def __hash__(self) -> int: ...

    def paint(self, size: tuple[int, int]) -> Image.Image: ...


@dataclass(frozen=True, slots=True)
class Open:
    page: "PageMaker"


@dataclass(frozen=True, slots=True)
class Swap:
    """Another page, or another sheet of a long one, takes this one's place."""

    page: "PageMaker"
    sheet: int = 0


@dataclass(frozen=True, slots=True)
class Back:
    pass


@dataclass(frozen=True, slots=True)
class Close:
    pointing: bool = False  # the next thing that she looks at is asked about


Effect: TypeAlias = Choice | Open | Swap | Back | Close


@dataclass(frozen=True, slots=True)
class Piece:
    box: Box
    face: Face
    name: str = ""  # of a button; the same in every language
    does: tuple[Effect, ...] = ()
    subject: str = ""  # buttons that share one light up together


@dataclass(frozen=True, slots=True)
class Page:
    name: str
    size: tuple[int, int]
    pieces: tuple[Piece, ...]
    dim: float = 0.55  # how far the world behind it fades
    low: bool = False  # it stands below the line of sight, and leaves the guide and the site in view

    def buttons(self) -> Iterator[Piece]:
        return (piece for piece in self.pieces if piece.name)


@dataclass(frozen=True, slots=True)
class Context:
    """All that a page is made from."""

    site: Site
    plan: Plan
    labels: Labels
    now: Situation
    flat: bool
    head_in_site: tuple[float, float, float] = (0.0, 0.0, 0.0)  # x, z and the bearing of her look
    sheet: int = 0
    draft: str = ""  # of a question


PageMaker: TypeAlias = Callable[[Context], Page]


def grid(area: Box, columns: int, rows: int = 1) -> list[Box]:
    """Cells of one size, in reading order."""
    width, height = (area.width + GAP) // columns, (area.height + GAP) // rows
    return [
        Box(area.left + column * width, area.top + row * height, width - GAP, height - GAP)
        for row in range(rows)
        for column in range(columns)
    ]
