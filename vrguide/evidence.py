"""How well a thing is known, and how each degree of that looks wherever it is shown."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    FOUND = "found"  # it has been dug up, or is still there
    RECORDED = "recorded"  # a document or a picture tells of it
    CONJECTURE = "conjecture"


# sRGB, after Okabe and Ito's palette for colour-blind readers. Conjecture is striped as well.
COLOURS = {Kind.FOUND: (40, 130, 230), Kind.RECORDED: (245, 225, 70), Kind.CONJECTURE: (205, 85, 50)}
UNLABELLED = (176, 178, 180)
STRIPE = 0.3  # how much white is mixed into a stripe


@dataclass(frozen=True, slots=True)
class Claim:
    kind: Kind
    source: str = ""
