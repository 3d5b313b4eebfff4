"""Draws flat images that stand in space or lie on the screen: boards, captions and panels."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from OpenGL import GL

from vrguide.frame import Board, View
from vrguide.render.gl import Objects, Programs, smooth_and_clamp
from vrguide.render.textures import Pixels
from vrguide.space import Point, rotate

_KEPT_BYTES = 48 << 20  # of images that no frame shows any more: a menu's pages come back
_KEPT_IMAGES = 128
_LEVELS = 5  # text that is shrunk further cannot be read anyway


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


@dataclass(frozen=True, slots=True, eq=False)
class _Loaded:
    pixels: Pixels  # held so that no other array takes its id
    objects: Objects
    texture: int


class Cards:
    def __init__(self, objects: Objects, programs: Programs) -> None:
        self._programs = programs
        self._loaded: OrderedDict[int, _Loaded] = OrderedDict()  # the least recently shown first
        self._bytes = 0
        objects.callback(self._close)

    def program(self, view: View) -> int:
        return self._programs.get(("board.vert", "board.frag"), {"LINEAR": view.linear})

    def draw(self, cards: Sequence[Card], view: View) -> None:
        """In the space of the `Eye` block, first to last."""
        if not cards:
            return
        GL.glUseProgram(self.program(view))
        for card in cards:
            if card.opacity > 0 and card.pixels.size:
                GL.glBindTextureUnit(0, self._texture(card.pixels))
                GL.glUniform3f(0, *card.middle)
                GL.glUniform3f(1, *card.right)
                GL.glUniform3f(2, *card.up)
                GL.glUniform1f(3, min(card.opacity, 1.0))
                self._programs.draw_quad()
        while len(self._loaded) > len(cards) and (
            self._bytes > _KEPT_BYTES or len(self._loaded) > _KEPT_IMAGES
        ):
            self._drop_oldest()

    def _texture(self, pixels: Pixels) -> int:
        if id(pixels) not in self._loaded:
            objects = Objects()
            self._loaded[id(pixels)] = _Loaded(pixels, objects, _upload(objects, pixels))
            self._bytes += pixels.nbytes
        self._loaded.move_to_end(id(pixels))
        return self._loaded[id(pixels)].texture

    def _drop_oldest(self) -> None:
        _, loaded = self._loaded.popitem(last=False)
        self._bytes -= loaded.pixels.nbytes
        loaded.objects.close()

    def _close(self) -> None:
        while self._loaded:
            self._drop_oldest()


def _upload(objects: Objects, pixels: Pixels) -> int:
    """Premultiplied, or the colour of clear pixels would be filtered into a fringe."""
    height, width = pixels.shape[:2]
    premultiplied = cv2.cvtColor(np.ascontiguousarray(pixels), cv2.COLOR_RGBA2mRGBA)
    name = objects.texture()
    GL.glTextureStorage2D(name, min(_LEVELS, max(width, height).bit_length()), GL.GL_RGBA8, width, height)
    GL.glTextureSubImage2D(name, 0, 0, 0, width, height, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, premultiplied)
    GL.glGenerateTextureMipmap(name)
    smooth_and_clamp(name)
    GL.glTextureParameteri(name, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_NEAREST)
    return name
