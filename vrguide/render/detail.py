"""Levels of detail: everything that trades looks for speed."""

from dataclasses import dataclass, replace

from vrguide.errors import InputError


@dataclass(frozen=True, slots=True)
class ShadowDetail:
    radii: tuple[float, ...]  # metres round the visitor covered by each of up to three maps of the scenery
    size: int  # texels along a side of those maps
    actor_size: int  # and of a map that covers one character


@dataclass(frozen=True, slots=True)
class Shading:
    """Changing any of this compiles the shaders again."""

    samples: int  # for multisampling; with 1, edges are smoothed in the finished picture
    shadow_taps: int  # 1, 4 or 8, for the scenery; characters get at least 4
    normal_maps: bool  # on the scenery; characters always have theirs
    fine: bool  # blends between mipmaps, and lets clouds shade the land

    @property
    def deferred(self) -> bool:
        """Whether matte scenery is lit after it is all drawn, once for each pixel, however much overlaps."""
        return self.samples == 1


@dataclass(frozen=True, slots=True)
class Detail:
    name: str
    scale: float  # pixels drawn for each pixel of a view, along a side
    most_pixels: int  # in one view, whatever its size
    reach: float  # multiplies every node's draw range
    coarseness: float  # pixels by which a simplified character may differ from the true one
    lights: int  # the nearest point lights that shine, up to 8
    shading: Shading
    shadows: ShadowDetail

    def drawn_size(self, width: int, height: int) -> tuple[int, int]:
        scale = min(self.scale, (self.most_pixels / (width * height)) ** 0.5)
        return max(1, round(width * scale)), max(1, round(height * scale))


_QUICK_SHADOWS = ShadowDetail((36.0, 260.0), 2048, 512)

LOW = Detail("low", 1.0, 640 * 360, 0.4, 0.45, 4, Shading(1, 1, False, False), _QUICK_SHADOWS)
MEDIUM = Detail("medium", 1.0, 1920 * 1080, 0.65, 0.4, 4, Shading(1, 1, True, False), _QUICK_SHADOWS)
HIGH = Detail(
    "high",
    1.0,
    3840 * 2160,
    1.0,
    0.2,
    8,
    Shading(4, 4, True, True),
    ShadowDetail((16.0, 64.0, 320.0), 2048, 1024),
)
BEST = Detail(
    "best",
    2.0,
    3840 * 2160,
    1.5,
    0.0,
    8,
    Shading(4, 8, True, True),
    ShadowDetail((20.0, 72.0, 360.0), 3072, 2048),
)
LEVELS = {level.name: level for level in (LOW, MEDIUM, HIGH, BEST)}

# For one model that fits within two metres of the origin, seen from a few metres.
STILL_LIFE = replace(BEST, name="still life", shadows=ShadowDetail((3.0, 12.0), 2048, 512))

# For many small pictures of one character on a bare floor.
CONTACT_SHEET = replace(HIGH, name="contact sheet", shadows=ShadowDetail((7.0, 24.0), 1536, 1024))

# What the renderer chooses from by itself, cheapest first. In software a shader takes long to compile,
# so those steps differ only in what is free to change. A graphics card gives up resolution first.
SOFTWARE_STEPS = (
    replace(LOW, name="lowest", most_pixels=480 * 270, reach=0.25, coarseness=0.55),
    replace(LOW, name="lower", reach=0.3, coarseness=0.55),
    LOW,
    replace(LOW, name="low, 480 lines", most_pixels=854 * 480, reach=0.5),
    replace(LOW, name="low, 600 lines", most_pixels=1067 * 600, reach=0.6),
    replace(LOW, name="low, 720 lines", most_pixels=1280 * 720, reach=0.75),
)
HARDWARE_STEPS = (
    replace(LOW, name="low, half size", scale=0.5, most_pixels=MEDIUM.most_pixels),
    replace(MEDIUM, name="medium, 60%", scale=0.6),
    replace(MEDIUM, name="medium, 70%", scale=0.7, most_pixels=HIGH.most_pixels),
    replace(HIGH, name="high, 70%", scale=0.7, reach=0.7),
    replace(HIGH, name="high, 80%", scale=0.8, reach=0.8),
    replace(HIGH, name="high, 90%", scale=0.9, reach=0.9),
    HIGH,
    replace(HIGH, name="high, far", reach=BEST.reach),
)


def detail_named(name: str) -> Detail:
    if name not in LEVELS:
        raise InputError(f"detail {name!r}", "there is no such level", f"Choose one of {', '.join(LEVELS)}.")
    return LEVELS[name]
