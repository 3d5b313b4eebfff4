"""The description from which a person is built. Colours are sRGB from 0 to 1; lengths are metres."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from vrguide.errors import InputError

Colour = tuple[float, float, float]
Sex = Literal["female", "male"]
Ancestry = Literal["european", "african", "asian"]
HairStyle = Literal["combed", "parted", "braids"]
TunicLength = Literal["knee", "calf", "ankle"]
Headwear = Literal["none", "helmet", "cloth", "crown"]

SHORTEST, TALLEST = 1.5, 1.95  # the patterns are cut for adults
YOUNGEST, OLDEST = 18, 80


@dataclass(frozen=True, slots=True)
class Complexion:
    """The marks run from 0 to 1."""

    skin: Colour
    iris: Colour
    weathered: float = 0.5
    freckles: float = 0.0
    soot: float = 0.0


@dataclass(frozen=True, slots=True)
class Hair:
    colour: Colour
    length: float
    style: HairStyle = "combed"
    beard: float = 0.0  # its length at the chin; 0 for none
    grey: float = 0.0  # the share of grey hairs
    receding: float = 0.0  # how much higher than usual the hairline lies


@dataclass(frozen=True, slots=True)
class Tunic:
    colour: Colour
    length: TunicLength = "knee"
    rolled_sleeves: bool = False
    trim: bool = False  # woven bands at the cuffs and hem


@dataclass(frozen=True, slots=True)
class Outfit:
    """Everyone wears a belted tunic, hose and shoes. The rest is optional."""

    tunic: Tunic
    hose: Colour
    leather: Colour
    leg_wraps: Colour | None = None
    hood: Colour | None = None  # worn down, on its short cape
    mantle: Colour | None = None  # with a collar of ermine
    apron: Colour | None = None
    headwear: Headwear = "none"
    head_cloth: Colour = (0.7, 0.69, 0.66)
    hauberk: bool = False
    sword: bool = False


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    sex: Sex
    age: float  # years
    height: float  # to the crown of the bare head
    shape: Mapping[str, float]  # MakeHuman targets and their weights; "*-cheek..." means "l-" and "r-"
    complexion: Complexion
    hair: Hair
    outfit: Outfit
    weight: float = 0.0  # from -1, thin, to 1, stout
    muscle: float = 0.0  # 0 to 1
    ancestry: Ancestry = "european"
    seed: int = 0

    def __post_init__(self) -> None:
        if not SHORTEST <= self.height <= TALLEST:
            remedy = f"Give one from {SHORTEST} to {TALLEST} m."
            raise InputError(self.name, f"no clothes fit a height of {self.height} m", remedy)

    @property
    def aged(self) -> float:
        """From 0, young, to 1, old."""
        return (self.age - YOUNGEST) / (OLDEST - YOUNGEST)

    @property
    def targets(self) -> dict[str, float]:
        """The weight of every MakeHuman target that goes into the body."""
        kind = f"{'caucasian' if self.ancestry == 'european' else self.ancestry}-{self.sex}"
        build = f"universal-{self.sex}-young"
        targets = {
            f"{kind}-young": 1 - self.aged,
            f"{kind}-old": self.aged,
            f"{build}-maxmuscle-averageweight": self.muscle,
            f"{build}-averagemuscle-{'max' if self.weight > 0 else 'min'}weight": abs(self.weight),
        }
        for pattern, weight in self.shape.items():
            targets |= {pattern.replace("*", side): weight for side in "lr"}
        return targets
