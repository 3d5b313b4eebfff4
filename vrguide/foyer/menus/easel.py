"""Paints pieces a few in each frame, and keeps them."""

from collections import OrderedDict
from collections.abc import Sequence

import numpy as np

from vrguide.foyer.menus.pieces import Face, Piece
from vrguide.tablet.ink import Pixels

MOST_BYTES = 80_000_000  # all pages in a few languages
_PIECES_A_SECOND = 100  # one takes a millisecond or two, so a frame loses a small share of its time


class Easel:
    def __init__(self, lasting: Piece) -> None:
        """`lasting` is too slow to paint again, and is never dropped."""
        self._lasting = lasting
        self._painted: OrderedDict[tuple[Face, tuple[int, int]], Pixels] = OrderedDict()
        self._allowance = 0
        self.bytes = 0

    def begin_frame(self, seconds: float) -> None:
        self._allowance = max(int(seconds * _PIECES_A_SECOND), 1)
        self.pixels(self._lasting)

    def pixels(self, piece: Piece) -> Pixels:
        """Paints it now if need be."""
        key = piece.face, piece.box.size
        if (pixels := self._painted.get(key)) is not None:
            self._painted.move_to_end(key)
            return pixels
        pixels = self._painted[key] = np.asarray(piece.face.paint(piece.box.size))
        self.bytes += pixels.nbytes
        self._allowance -= 1
        while self.bytes > MOST_BYTES:
            self.bytes -= self._painted.popitem(last=False)[1].nbytes
        return pixels

    def work_on(self, pieces: Sequence[Piece]) -> list[Pixels] | None:
        """Their pictures, once all are painted."""
        done = []
        for piece in pieces:
            if self._allowance <= 0 and (piece.face, piece.box.size) not in self._painted:
                return None
            done.append(self.pixels(piece))
        return done
