"""The tiling materials. Wool, leather and metal are pale, and take their colour from the vertices."""

from collections.abc import Callable

import numpy as np
from scipy import ndimage

from vrguide.assets.model import Material, Texture
from vrguide.space import Floats
from vrguide_scenes.fields import mix, smoothstep
from vrguide_scenes.images import encode, normal_map
from vrguide_scenes.people.person import Outfit

SIZE = 512
BRAID_WIDTH = 0.032
YARN = (0.56, 0.49, 0.36)  # of the pattern in a braid
# The metres that one repeat of each texture covers.
TILES = {"wool": 0.16, "braid": BRAID_WIDTH * 4, "mail": 0.26, "leather": 0.3, "metal": 0.25, "fur": 0.2}
MAIL_RINGS = 28  # across a tile, which makes them 9 mm wide


def _mottle(seed: int, blur: float | tuple[float, float]) -> Floats:
    """Tiling noise with a deviation of 1. `blur` is in texels."""
    spectrum = np.fft.rfft2(np.random.default_rng(seed).standard_normal((SIZE, SIZE)))
    field: Floats = np.fft.irfft2(ndimage.fourier_gaussian(spectrum, blur, n=SIZE))
    return np.asarray(field / field.std(), float)


def _tile() -> tuple[Floats, Floats]:
    """Each texel's place across and down the tile, from 0 to 1."""
    down, across = (np.mgrid[:SIZE, :SIZE] + 0.5) / SIZE
    return across, down


def _material(name: str, colour: Floats, heights: Floats, roughness: float, metallic: float = 0) -> Material:
    return Material(
        name,
        metallic=metallic,
        roughness=roughness,
        colour_map=Texture(encode(colour)),
        normal_map=Texture(encode(normal_map(heights, TILES[name] / SIZE))),
        double_sided=True,
    )


def _grey(values: Floats) -> Floats:
    return np.dstack([values] * 3)


def wool() -> Material:
    """Herringbone twill of uneven, hand-spun yarn."""
    across, down = _tile()
    twill = np.sin(2 * np.pi * (48 * down + 6 * np.abs(across * 8 % 1 - 0.5)) + 0.5 * _mottle(1, 4))
    yarn = _mottle(2, (0.8, 14)) + _mottle(3, (14, 0.8))
    colour = 0.88 + 0.03 * twill + 0.02 * yarn + 0.03 * _mottle(4, 0.8) + 0.012 * _mottle(5, 12)
    return _material("wool", _grey(colour), 1e-4 * (1.2 * twill + 0.6 * yarn + 4 * _mottle(6, 22)), 0.95)


def braid(outfit: Outfit) -> Material:
    """A tablet-woven band of lozenges between plain borders, four to the tile, in the outfit's colours."""
    across, down = _tile()
    middle = np.abs(down * 4 % 1 - 0.5)
    lozenge = np.abs(np.floor(across * 96) / 16 % 1 - 0.5) + np.floor(middle * 24) / 16
    colour = mix(
        YARN,
        np.multiply(outfit.hood or outfit.mantle or outfit.hose, 0.9),
        np.sin(lozenge * 4 * np.pi + 0.2) > 0,
    )
    colour = mix(mix(colour, outfit.tunic.colour, middle > 0.33), YARN, middle > 0.42)
    threads = np.abs(np.sin(down * 96 * np.pi))
    colour *= (0.8 + 0.15 * threads + 0.05 * _mottle(7, 1.2))[..., None]
    return _material("braid", colour, 3e-4 * threads, 0.9)


def mail() -> Material:
    """Rows of rings that lean left and right by turns.

    From afar the rings blur away. What still reads as mail is the ribbing of the rows and the scatter of
    bright and tarnished rings, so both are painted in.
    """
    across, down = _tile()
    rows = MAIL_RINGS * 2
    tones = np.random.default_rng(8).normal(1, 0.13, (rows, MAIL_RINGS))
    heights, tone = np.zeros((SIZE, SIZE)), np.zeros((SIZE, SIZE))
    for step in (-1, 0, 1, 2):
        row = np.floor(down * rows).astype(int) + step
        column, x = np.divmod(across * MAIL_RINGS + row % 2 / 2, 1)
        wire = np.abs(np.hypot(x - 0.5, (down * rows - row) / 2.3) - 0.4) / 0.115
        lean = (x - 0.5) * (1 - row % 2 * 2)
        height = (wire < 1) * (0.5 + 0.3 * np.sqrt(np.clip(1 - wire**2, 0, 1)) + 0.5 * lean)
        ring_tone = tones[row % rows, column.astype(int) % MAIL_RINGS] * (1.16 - 0.4 * (row % 2))
        tone, heights = np.where(height > heights, ring_tone, tone), np.maximum(height, heights)
    iron = _grey(0.51 - 0.04 * smoothstep(-1, 2, _mottle(9, 20)))
    colour = iron * np.where(heights > 0, tone * (0.45 + 0.65 * heights), 0.2)[..., None]
    colour = ndimage.gaussian_filter(colour, (0.5, 0.5, 0), mode="wrap")
    return _material("mail", colour, 0.0014 * ndimage.gaussian_filter(heights, 1, mode="wrap"), 0.56, 0.7)


def leather() -> Material:
    creases = np.exp(-((_mottle(10, (7, 26)) / 0.1) ** 2)) * smoothstep(0, 1.5, _mottle(11, 20))
    grain = _mottle(12, 0.9)
    scuffs = smoothstep(1.4, 3, _mottle(24, (1, 7)) + 0.7 * _mottle(25, 16))
    stains = smoothstep(0.8, 2.6, _mottle(26, 9) + 0.6 * _mottle(27, 2))
    colour = 0.85 + 0.03 * _mottle(13, 24) + 0.025 * _mottle(14, 4) + 0.02 * grain
    colour += 0.1 * scuffs - 0.11 * stains - 0.1 * creases
    return _material(
        "leather", _grey(colour), 1e-4 * (0.4 * grain - 1.5 * creases + 4 * _mottle(15, 18)), 0.7
    )


def metal() -> Material:
    """Hammered, scoured and a little pitted."""
    pits = smoothstep(2, 3.2, _mottle(16, 1.2) + 0.5 * _mottle(17, 20))
    bright = 0.9 + 0.025 * _mottle(18, 18) + 0.015 * _mottle(19, 3) + 0.012 * _mottle(20, (0.6, 9))
    colour = mix(_grey(bright), (0.55, 0.45, 0.37), pits * 0.7)
    return _material("metal", colour, 1e-4 * (1.3 * _mottle(21, 9) - 0.5 * pits), 0.45, 1)


def fur() -> Material:
    """Ermine: white pelts, with the black tips of the tails sewn on in staggered rows."""
    across, down = _tile()
    hairs, tufts = _mottle(22, (7, 0.7)), _mottle(23, (12, 4))
    row, y = np.divmod(down * 4, 1)
    x = (across * 3 + row / 2) % 1 - 0.5
    tail = np.hypot(x / (0.02 + 0.08 * y), (y - 0.5) / 0.26) + 0.18 * hairs
    white = mix((0.7, 0.69, 0.66), (0.6, 0.56, 0.49), smoothstep(-0.5, 3, tufts))
    colour = mix(white, (0.1, 0.09, 0.08), smoothstep(1.15, 0.7, tail)) * (1 + 0.05 * hairs[..., None])
    return _material("fur", colour, 1e-4 * (1.5 * hairs + 7 * tufts), 0.95)


TILING: dict[str, Callable[[], Material]] = {
    make.__name__: make for make in (wool, mail, leather, metal, fur)
}
