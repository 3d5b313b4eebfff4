"""From pages to boards."""

from collections.abc import Collection
from dataclasses import replace

from vrguide.foyer.menus.easel import Easel
from vrguide.foyer.menus.faces import HALO, Pin
from vrguide.foyer.menus.pieces import Page, Piece
from vrguide.foyer.menus.placement import Surface
from vrguide.frame import Board
from vrguide.space import Pose
from vrguide.tablet.ink import Pixels

_FADE_IN = 0.2  # seconds
_HALO_GAP = 8


class Showing:
    """One place for a page. The last stays there until the next is painted, so none is seen half done."""

    def __init__(self, easel: Easel) -> None:
        self._easel = easel
        self._shown: tuple[Page, list[Pixels]] | None = None
        self._opacity = 0.0

    def clear(self) -> None:
        self._shown, self._opacity = None, 0.0

    def boards(
        self,
        page: Page,
        surface: Surface,
        seconds: float,
        hovered: Collection[str] = (),
        opacity: float = 1.0,
    ) -> list[Board]:
        unchanged = self._shown and (self._shown[0] is page or self._shown[0] == page)
        if not unchanged and (pictures := self._easel.work_on(page.pieces)):
            self._shown = page, pictures
        if self._shown is None:
            return []
        self._opacity = min(self._opacity + seconds / _FADE_IN, opacity)
        shown, pictures = self._shown
        surface = surface if surface.size == shown.size else replace(surface, size=shown.size)
        layers = list(zip(shown.pieces, pictures, strict=True))
        if hovered and shown.name == page.name:
            subjects = {button.subject for button in page.buttons() if button.name in hovered} - {""}
            halos = [_halo(b) for b in page.buttons() if b.name in hovered or b.subject in subjects]
            layers += [(halo, self._easel.pixels(halo)) for halo in halos]
        turned = surface.stage_from_page.orientation
        return [
            Board(
                pixels,
                Pose(surface.middle(piece.box), turned),
                piece.box.width * surface.scale,
                self._opacity,
            )
            for piece, pixels in layers
        ]


def _halo(button: Piece) -> Piece:
    box = button.box.inset(-_HALO_GAP)
    return Piece(box, replace(HALO, radius=box.width) if isinstance(button.face, Pin) else HALO)
