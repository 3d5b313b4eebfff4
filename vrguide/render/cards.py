"""Draws flat images that stand in space or lie on the screen: boards, sprites, captions and panels."""

from collections.abc import Sequence
from dataclasses import dataclass

from OpenGL import GL

from vrguide.frame import Board, Sprite, View
from vrguide.render.gl import Programs
from vrguide.render.images import Images
from vrguide.render.textures import Pixels
from vrguide.space import Point, rotate


@dataclass(frozen=True, slots=True, eq=False)
class Card:
    pixels: Pixels  # (H, W, 4) sRGB, not premultiplied, and never changed
    middle: Point
    right: Point  # from the middle to the right edge
    up: Point  # and to the top
    opacity: float = 1.0

    def corners(self) -> list[Point]:
        (x, y, z), (rx, ry, rz), (ux, uy, uz) = self.middle, self.right, self.up
        return [
            (x + rx * side + ux * end, y + ry * side + uy * end, z + rz * side + uz * end)
            for side in (-1, 1)
            for end in (-1, 1)
        ]


def card_of(board: Board) -> Card:
    height, width = board.pixels.shape[:2]
    pose, half = board.stage_from_board, board.width / 2
    right, up = (half, 0.0, 0.0), (0.0, half * height / max(width, 1), 0.0)
    turn = pose.orientation
    return Card(board.pixels, pose.position, rotate(turn, right), rotate(turn, up), board.opacity)


def card_on_screen(sprite: Sprite, height: int) -> Card:
    """In pixels from the bottom left corner of a screen that high."""
    down, across = sprite.pixels.shape[:2]
    middle = sprite.left + across / 2, height - sprite.top - down / 2, 0.0
    return Card(sprite.pixels, middle, (across / 2, 0.0, 0.0), (0.0, down / 2, 0.0))


class Cards:
    def __init__(self, programs: Programs, images: Images) -> None:
        self._programs, self._images = programs, images

    def program(self, view: View) -> int:
        return self._programs.get(("board.vert", "board.frag"), {"LINEAR": view.linear})

    def draw(self, cards: Sequence[Card], view: View) -> None:
        """In the space of the `Eye` block, first to last."""
        if not cards:
            return
        GL.glUseProgram(self.program(view))
        for card in cards:
            if card.opacity > 0 and card.pixels.size:
                GL.glBindTextureUnit(0, self._images.texture(card.pixels))
                GL.glUniform3f(0, *card.middle)
                GL.glUniform3f(1, *card.right)
                GL.glUniform3f(2, *card.up)
                GL.glUniform1f(3, min(card.opacity, 1.0))
                self._programs.draw_quad()
