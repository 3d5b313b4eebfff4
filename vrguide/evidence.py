"""How well a thing is known, and how each degree of that looks wherever it is shown."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    FOUND = "found"  # it has been dug up, or is still there
    RECORDED = "recorded"  # a document or a picture tells of it
    CONJECTURE = "conjecture"


# sRGB. They differ along the blue-yellow axis or in lightness, which colour-blind eyes keep apart.
# Conjecture is striped as well.
COLOURS = {Kind.FOUND: (58, 158, 204), Kind.RECORDED: (250, 228, 84), Kind.CONJECTURE: (208, 104, 72)}
UNLABELLED = (204, 202, 198)
STRIPE = 0.17  # how much white is mixed into a stripe


@dataclass(frozen=True, slots=True)
class Claim:
    kind: Kind
    source: str = ""


@dataclass(frozen=True, slots=True)
class Chip:
    """A sample of a colour, and the words beside it."""

    kind: Kind | None  # None: not labelled
    words: str
