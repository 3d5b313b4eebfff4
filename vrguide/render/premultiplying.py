"""Colours multiplied by their alpha, quickly enough for a picture that is uploaded in a frame."""

import numpy as np
from numpy.typing import NDArray

from vrguide.compiled import compiled


def premultiplied(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Of (H, W, 4)."""
    result = np.array(pixels, np.uint8, order="C")
    _premultiply(result.reshape(-1).view("<u4"))
    return result


@compiled
def _premultiply(texels: NDArray[np.uint32]) -> None:
    """Red and blue go together. (x + (x >> 8)) >> 8 rounds a division by 255, if 128 has been added."""
    for place in range(len(texels)):
        texel = texels[place]
        alpha = texel >> 24
        outer, green = (texel & 0xFF00FF) * alpha + 0x800080, (texel >> 8 & 0xFF) * alpha + 0x80
        outer = (outer + (outer >> 8 & 0xFF00FF)) >> 8 & 0xFF00FF
        texels[place] = alpha << 24 | (green + (green >> 8)) & 0xFF00 | outer
