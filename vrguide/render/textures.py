"""Puts images on the graphics card, with mipmaps that keep their brightness and their cut-outs."""

from collections.abc import Iterator
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL

from vrguide.assets.images import decode_image
from vrguide.assets.model import Texture, Wrap
from vrguide.prepared import Prepared, fingerprint
from vrguide.render.gl import Objects

Pixels = NDArray[np.uint8]

_WRAPS = {"repeat": GL.GL_REPEAT, "clamp": GL.GL_CLAMP_TO_EDGE, "mirror": GL.GL_MIRRORED_REPEAT}
_MAX_ANISOTROPY = 0x84FE  # core only from OpenGL 4.6, but an extension of every graphics card
_ANISOTROPY = 8.0
_SOFTWARE_SHARPENING = -0.6  # mipmap levels. Stands in for anisotropy, which is very slow in software
_MIPMAPS = Prepared("mipmaps", __name__, "vrguide.assets.images")
_LARGEST_KEPT = 4_000_000  # bytes of a file. Larger ones would crowd each other out
_SMALL = 512  # texels along a side
_GAMMA = 2.2
_STEPS = np.linspace(0, 1, 256)
_TO_LINEAR = np.rint(np.stack([_STEPS**_GAMMA] * 3 + [_STEPS], axis=1) * 0xFFFF).astype(np.uint16)[None]
_FROM_LINEAR = np.rint(np.linspace(0, 1, 0x10000) ** (1 / _GAMMA) * 0xFF).astype(np.uint8)


def mipmaps(pixels: Pixels, *, colour: bool, cutoff: float | None = None) -> Iterator[Pixels]:
    """Every level of an (H, W, 4) image. Colours are averaged as light.

    With a `cutoff`, each level's alpha is scaled so that as many texels pass it as in the full image
    (Castaño 2010); otherwise leaves and hair thin out with distance.
    """
    import cv2  # late: it is large, and a start with all in the cache needs none of it

    yield pixels
    coverage = float(np.mean(pixels[..., 3] >= cutoff * 0xFF)) if cutoff else 0.0
    exact: NDArray[Any] = cv2.LUT(pixels, _TO_LINEAR) if colour else pixels
    while max(exact.shape[:2]) > 1:
        size = max(1, exact.shape[1] // 2), max(1, exact.shape[0] // 2)
        level = exact = cast("NDArray[Any]", cv2.resize(exact, size, interpolation=cv2.INTER_AREA))
        if colour:
            level, alpha = _FROM_LINEAR[exact], exact[..., 3] / 0xFFFF
            if cutoff and 0 < coverage < 1:
                filtered = cv2.resize(alpha, None, fx=2, fy=2)  # the cut-off meets blends of texels
                alpha = alpha * max(1.0, (cutoff + 1 / 0xFF) / max(np.quantile(filtered, 1 - coverage), 1e-3))
            level[..., 3] = np.rint(np.minimum(alpha, 1) * 0xFF)
        yield level


def _levels(
    image: bytes, name: str, place: str, colour: bool, cutoff: float | None, enough: float
) -> list[Pixels]:
    def make() -> list[Pixels]:
        levels = list(mipmaps(np.array(decode_image(image, place)), colour=colour, cutoff=cutoff))
        return levels[1:] if min(levels[0].shape[:2]) // 2 >= enough else levels

    if len(image) > _LARGEST_KEPT:
        return make()
    return _MIPMAPS.named(fingerprint((name, colour, cutoff, enough)), make)


def upload(objects: Objects, levels: list[Pixels]) -> int:
    """Always plain RGBA8: software filters that fastest, and the shaders decode sRGB themselves."""
    name = objects.texture()
    GL.glTextureStorage2D(name, len(levels), GL.GL_RGBA8, levels[0].shape[1], levels[0].shape[0])
    for place, level in enumerate(levels):
        height, width = level.shape[:2]
        GL.glTextureSubImage2D(name, place, 0, 0, width, height, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, level)
    return name


class Textures:
    """Each image and each sampler is made once, however many materials use it."""

    def __init__(self, objects: Objects, *, software: bool) -> None:
        self._objects = objects
        self._software = software
        self._images: dict[tuple[str, bool, float | None], int] = {}
        self._samplers: dict[tuple[tuple[Wrap, Wrap], bool], int] = {}
        count = int(GL.glGetIntegerv(GL.GL_NUM_EXTENSIONS))
        extensions = (GL.glGetStringi(GL.GL_EXTENSIONS, place) for place in range(count))
        self._anisotropic = not software and any(name.endswith(b"filter_anisotropic") for name in extensions)

    def image(
        self, texture: Texture, place: str, *, colour: bool, cutoff: float | None, enough: float
    ) -> int:
        """It goes without its finest level if the next has `enough` texels along a side for its first use."""
        key = fingerprint(texture.image), colour, cutoff  # the file itself is not kept
        if key not in self._images:
            levels = _levels(texture.image, key[0], place, colour, cutoff, max(enough, _SMALL))
            self._images[key] = upload(self._objects, levels)
        return self._images[key]

    def sampler(self, texture: Texture) -> int:
        key = texture.wrap, texture.nearest
        if key not in self._samplers:
            name = self._samplers[key] = self._objects.sampler()
            GL.glSamplerParameteri(name, GL.GL_TEXTURE_WRAP_S, _WRAPS[texture.wrap[0]])
            GL.glSamplerParameteri(name, GL.GL_TEXTURE_WRAP_T, _WRAPS[texture.wrap[1]])
            if texture.nearest:
                GL.glSamplerParameteri(name, GL.GL_TEXTURE_MAG_FILTER, GL.GL_NEAREST)
            elif self._anisotropic:
                GL.glSamplerParameterf(name, _MAX_ANISOTROPY, _ANISOTROPY)
            else:
                GL.glSamplerParameterf(name, GL.GL_TEXTURE_LOD_BIAS, _SOFTWARE_SHARPENING)
        return self._samplers[key]

    def blend_mipmaps(self, wanted: bool) -> None:
        """It doubles the cost of a look-up in software, and is free on a graphics card."""
        shrinking = (
            GL.GL_LINEAR_MIPMAP_LINEAR if wanted or not self._software else GL.GL_LINEAR_MIPMAP_NEAREST
        )
        for name in self._samplers.values():
            GL.glSamplerParameteri(name, GL.GL_TEXTURE_MIN_FILTER, shrinking)
