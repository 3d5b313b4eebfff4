"""The description from which a person is built. Colours are sRGB from 0 to 1; lengths are metres."""

from collections.abc import Mapping
from dataclasses import dataclass

from vrguide.errors import InputError

Colour = tuple[float, float, float]

SHORTEST, TALLEST = 1.55, 1.95  # the patterns are cut for adults


@dataclass(frozen=True, slots=True)
class Complexion:
    skin: Colour
    iris: Colour
    lines: float = 0.5  # 0 to 1: the depth of wrinkles
    soot: float = 0.0  # 0 to 1


@dataclass(frozen=True, slots=True)
class Hair:
    colour: Colour
    length: float
    beard: float = 0.0  # its length at the chin; 0 for none
    grey: float = 0.0  # the share of grey hairs
    receding: float = 0.0  # how much higher than usual the hairline lies


@dataclass(frozen=True, slots=True)
class Tunic:
    colour: Colour
    hem: float = 0.05  # above the knee
    rolled_sleeves: bool = False
    braid: bool = False  # woven bands at the cuffs and hem


@dataclass(frozen=True, slots=True)
class Outfit:
    """Everyone wears a belted tunic, hose and shoes. The rest is optional."""

    tunic: Tunic
    hose: Colour
    leather: Colour
    leg_wraps: Colour | None = None
    hood: Colour | None = None  # worn down, on its short cape
    apron: Colour | None = None
    hauberk: bool = False
    helmet: bool = False
    sword: bool = False
    hammer: bool = False  # in his right fist, which never opens


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    height: float  # to the crown of the bare head
    shape: Mapping[str, float]  # MakeHuman targets and their weights; "*-cheek..." means "l-" and "r-"
    complexion: Complexion
    hair: Hair
    outfit: Outfit
    seed: int = 0

    def __post_init__(self) -> None:
        if not SHORTEST <= self.height <= TALLEST:
            remedy = f"Give one from {SHORTEST} to {TALLEST} m."
            raise InputError(self.name, f"no clothes fit a height of {self.height} m", remedy)
