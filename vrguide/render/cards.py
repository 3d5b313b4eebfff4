"""Draws flat images that stand in space or lie on the screen: boards, sprites, captions and panels."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass

from OpenGL import GL
from OpenGL.raw.GL.VERSION import GL_2_0

from vrguide.frame import Board, Sprite, View
from vrguide.render.gl import Programs, direct
from vrguide.render.images import Images
from vrguide.render.textures import Pixels
from vrguide.space import Point, rotate

Loaded = tuple[int, bytes]  # a card's texture, and its `place` of board.vert
_PLACE = struct.Struct("4f 3f4x 3f4x")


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

    def load(self, cards: Sequence[Card]) -> list[Loaded]:
        """Once for both eyes."""
        return [
            (
                self._images.texture(card.pixels),
                _PLACE.pack(*card.middle, min(card.opacity, 1.0), *card.right, *card.up),
            )
            for card in cards
            if card.opacity > 0 and card.pixels.size
        ]

    def draw(self, cards: Sequence[Loaded], view: View) -> None:
        """In the space of the `Eye` block, first to last."""
        if cards:
            GL.glUseProgram(self.program(view))
        for texture, place in cards:
            GL.glBindTextureUnit(0, texture)
            direct(GL_2_0.glUniform4fv)(0, 3, place)
            self._programs.draw_quad()
