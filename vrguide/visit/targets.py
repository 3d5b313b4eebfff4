"""What a target's name stands for: a person, one of his joints, a named place, or coordinates."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache

from vrguide.errors import suggest
from vrguide.site.site import EGO
from vrguide.visit import joints

VISITOR_NAMES = (EGO, "camera", "user")
FURTHEST = 1e5  # metres from the origin, as in a site's files


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    joint: str = joints.EYES


@dataclass(frozen=True, slots=True)
class Named:
    name: str


@dataclass(frozen=True, slots=True)
class Coordinates:
    x: float
    y: float | None  # None: on the ground
    z: float


def as_known(name: str, known: Collection[str]) -> str | None:
    """The name itself, or else one that differs only in letter case."""
    if name in known:
        return name
    folded = name.strip().casefold()
    return next((other for other in known if other.casefold() == folded), None)


def resolve(
    target: str, people: Collection[str], places: Collection[str]
) -> Person | Named | Coordinates | None:
    """A declared name wins over any other reading, so a stage may have a target `camera` or `1,1,1`."""
    if target == EGO or target in people:
        return Person(target)
    if target in places:
        return Named(target)
    if coordinates := _coordinates(target):
        return coordinates
    owner, colon, joint = target.rpartition(":")
    if colon and (bone := joints.bone_named(joint)) and ":" not in owner:
        whole = resolve(owner, people, places)
        return Person(whole.name, bone) if isinstance(whole, Person) else whole
    if name := as_known(target, people):
        return Person(name)
    if name := as_known(target, places):
        return Named(name)
    return Person(EGO) if as_known(target, VISITOR_NAMES) else None


def unknown(target: str, people: Collection[str], places: Iterable[str]) -> str:
    """Cause and remedy, for a target that does not resolve."""
    owner, _, joint = target.rpartition(":")
    if as_known(owner, [*people, *VISITOR_NAMES]):
        return f'"{owner}" has no joint "{joint[:80]}". {suggest(joint, joints.KNOWN)}'
    if target.lstrip("+-. ")[:1].isdigit():
        return f'"{target[:80]}" is no place. Write "x y z" or "x z", in metres up to {FURTHEST:g}.'
    return f'there is no target "{target[:80]}". {suggest(owner or target, [EGO, *people, *places])}'


@lru_cache(maxsize=256)
def _coordinates(target: str) -> Coordinates | None:
    try:
        numbers = [float(part) for part in target.strip("()[] ").replace(",", " ").split()]
    except ValueError:
        return None
    if len(numbers) not in (2, 3) or not all(abs(number) <= FURTHEST for number in numbers):
        return None
    return Coordinates(numbers[0], numbers[1] if len(numbers) == 3 else None, numbers[-1])
