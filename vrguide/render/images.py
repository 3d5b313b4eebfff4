"""The pictures of boards, sprites and captions on the graphics card. Each array is uploaded once."""

import weakref
from collections import OrderedDict
from dataclasses import dataclass

from OpenGL import GL

from vrguide.render.gl import Objects, smooth_and_clamp
from vrguide.render.premultiplying import premultiplied
from vrguide.render.textures import Pixels

_KEPT_BYTES = 48 << 20  # beyond this, images that no frame shows any more go: a menu's pages come back
_KEPT_IMAGES = 128
_LEVELS = 5  # text that is shrunk further cannot be read anyway


@dataclass(slots=True, eq=False)
class _Loaded:
    pixels: weakref.ref[Pixels]
    size: int  # bytes
    objects: Objects
    texture: int
    frame: int = 0  # the last that showed it


class Images:
    def __init__(self, objects: Objects) -> None:
        self._loaded: OrderedDict[int, _Loaded] = OrderedDict()  # the least recently shown first
        self._bytes = self._frame = 0
        self._orphaned: list[object] = []  # not empty if an array has died, on whichever thread
        objects.callback(self._close)

    @property
    def image_bytes(self) -> int:
        """With their mipmaps."""
        return self._bytes * 4 // 3

    def texture(self, pixels: Pixels) -> int:
        if (loaded := self._loaded.get(id(pixels))) is None or loaded.pixels() is not pixels:
            if loaded:  # of a dead array, whose id this one has taken
                self._drop(id(pixels))
            objects, watched = Objects(), weakref.ref(pixels, self._orphaned.append)
            loaded = _Loaded(watched, pixels.nbytes, objects, _upload(objects, pixels))
            self._loaded[id(pixels)] = loaded
            self._bytes += pixels.nbytes
        self._loaded.move_to_end(id(pixels))
        loaded.frame = self._frame
        return loaded.texture

    def end_frame(self) -> None:
        if self._orphaned:  # such as old captions, which can never come back
            self._orphaned.clear()
            for key in [key for key, loaded in self._loaded.items() if loaded.pixels() is None]:
                self._drop(key)
        while self._bytes > _KEPT_BYTES or len(self._loaded) > _KEPT_IMAGES:
            if next(iter(self._loaded.values())).frame == self._frame:
                break
            self._drop_oldest()
        self._frame += 1

    def _drop_oldest(self) -> None:
        self._drop(next(iter(self._loaded)))

    def _drop(self, key: int) -> None:
        loaded = self._loaded.pop(key)
        self._bytes -= loaded.size
        loaded.objects.close()

    def _close(self) -> None:
        while self._loaded:
            self._drop_oldest()


def _upload(objects: Objects, pixels: Pixels) -> int:
    """Premultiplied, or the colour of clear pixels would be filtered into a fringe."""
    height, width = pixels.shape[:2]
    texels = premultiplied(pixels)
    name = objects.texture()
    GL.glTextureStorage2D(name, min(_LEVELS, max(width, height).bit_length()), GL.GL_RGBA8, width, height)
    GL.glTextureSubImage2D(name, 0, 0, 0, width, height, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, texels)
    GL.glGenerateTextureMipmap(name)
    smooth_and_clamp(name)
    GL.glTextureParameteri(name, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_NEAREST)
    return name
