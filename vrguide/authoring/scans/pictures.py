"""Finds a model's textures, and fits them to the budget."""

import io
import math
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from PIL import Image

from vrguide.assets.model import Material, Texture
from vrguide.errors import InputError
from vrguide.files import read_bytes

LARGEST_SIDE = 8192  # as written
_MOST_PIXELS = 16384**2  # as read
_LARGEST_FILE = 2**30
_MOST_NEIGHBOURS = 20_000
_KEPT_FORMATS = ("PNG", "JPEG", "WEBP")
_FORMATS = (*_KEPT_FORMATS, "TIFF", "BMP", "DDS", "GIF", "TGA")
_MAPS = ("colour_map", "metallic_roughness_map", "normal_map", "occlusion_map", "emissive_map")
_DAMAGE = (OSError, SyntaxError, ValueError, IndexError, EOFError, Image.DecompressionBombError)


def bare_name(name: str) -> str:
    """What two spellings of a file's path have in common."""
    return unicodedata.normalize("NFC", unquote(re.split(r"[\\/]", name.strip(' "'))[-1])).casefold()


class Neighbours:
    """The files in and under a model's folder. Models often name them by a path on another machine."""

    def __init__(self, model: Path, notes: list[str], embedded: Mapping[str, bytes] | None = None) -> None:
        self._folder, self._notes, self._embedded = model.parent.resolve(), notes, embedded or {}
        self._textures: dict[str, Texture | None] = {}

    def find(self, name: str) -> Path | None:
        try:
            found = (path for path in self._candidates(name) if path.resolve().is_relative_to(self._folder))
            return next((path for path in found if path.is_file()), None)
        except (OSError, ValueError, RuntimeError):
            return None

    def texture(self, name: str) -> Texture | None:
        """None, with a note, if it cannot be had."""
        if name not in self._textures:
            self._textures[name] = self._read(name)
        return self._textures[name]

    def _candidates(self, name: str) -> Iterator[Path]:
        wanted = bare_name(name)
        if not re.match(r"[\\/]|\w+:", name):
            yield self._folder / unquote(name.replace("\\", "/"))
        for pattern in ("*", "*/*", "*/*/*"):
            files = islice(self._folder.glob(pattern), _MOST_NEIGHBOURS)
            yield from sorted(file for file in files if bare_name(file.name) == wanted)

    def _read(self, name: str) -> Texture | None:
        data = self._embedded.get(name) or self._embedded.get(bare_name(name))
        if data is None and (path := self.find(name)):
            data = read_bytes(path, _LARGEST_FILE)
        remedy = "Put it in the model's folder as a PNG or JPEG, and import again."
        if data is None:
            self._notes.append(f'The texture "{name[:200]}" was not found, so its part is plain. {remedy}')
            return None
        try:
            with _opened(data) as image:
                image.draft(None, (1, 1))
                image.load()
        except _DAMAGE:
            self._notes.append(f'The texture "{name[:200]}" cannot be read, so its part is plain. {remedy}')
            return None
        return Texture(data)


def fitted(materials: Iterable[Material], most_pixels: int, notes: list[str]) -> dict[Material, Material]:
    """Each material with textures that a site can hold. All shrink alike, which keeps their detail even."""
    maps = {m: {key: t for key in _MAPS if (t := getattr(m, key))} for m in materials}
    sizes = {t.image: _opened(t.image).size for textures in maps.values() for t in textures.values()}
    pixels = sum(width * height for width, height in sizes.values())
    scale = min(1.0, math.sqrt(most_pixels / max(pixels, 1)))
    scales = {data: min(scale, LARGEST_SIDE / max(size)) for data, size in sizes.items()}
    images = {data: _converted(data, scales[data]) for data in sizes}
    if (least := min(scales.values(), default=1)) < 1:
        notes.append(f"The textures were shrunk to {least:.0%} of their width, to suit a headset.")
    return {
        material: replace(material, **{key: replace(t, image=images[t.image]) for key, t in textures.items()})
        for material, textures in maps.items()
    }


def decoded(data: bytes, scale: float = 1.0) -> Image.Image:
    """As RGB, or RGBA if it has transparency."""
    image = _opened(data)
    size = max(1, int(image.width * scale)), max(1, int(image.height * scale))
    try:
        image.draft(None, size)
        if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip and not scale
            image = image.point(lambda value: value / 257).convert("L")
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    except _DAMAGE as error:
        raise InputError("a texture", "the image is damaged", "Save it again as a PNG.") from error
    if image.size == size:
        return image
    # Band by band, as Pillow would blacken the colours under transparent pixels.
    return Image.merge(image.mode, [band.resize(size, Image.Resampling.LANCZOS) for band in image.split()])


def encoded(image: Image.Image) -> bytes:
    file = io.BytesIO()
    if image.mode == "RGBA" and image.getchannel("A").getextrema() != (255, 255):
        image.save(file, "PNG", compress_level=3)
    else:
        image.convert("RGB").save(file, "JPEG", quality=92, subsampling=0)
    return file.getvalue()


def _converted(data: bytes, scale: float) -> bytes:
    return data if scale == 1 and _opened(data).format in _KEPT_FORMATS else encoded(decoded(data, scale))


def _opened(data: bytes) -> Image.Image:
    usual, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, _MOST_PIXELS // 2  # Pillow refuses twice this
    try:
        with warnings.catch_warnings(action="ignore"):
            return Image.open(io.BytesIO(data), formats=_FORMATS)
    finally:
        Image.MAX_IMAGE_PIXELS = usual
