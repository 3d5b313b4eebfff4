"""A BML block, once it is read."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import Enum, auto
from typing import Literal

from vrguide.bml.actions import Action, Speech
from vrguide.records import record

CORE = "http://www.bml-initiative.org/bml/bml-1.0"
VGS = "urn:vrguide:vgs"  # our extensions
BLOCK = "bml"  # the reserved id by which a block names itself
BLOCK_POINTS = ("start", "relax", "end")

SUBCONSCIOUS = -1000.0  # the lowest priority
ROUTINE = -999.0  # composition keeps blocks of no more than this, and all others, apart

Composition = Literal["MERGE", "APPEND", "REPLACE"]


class Persistence(Enum):
    """Of a gaze or posture with no end, in the dialects where it lasts until another takes its place."""

    HOLDS_BLOCK = auto()  # the drafts: its block ends only with it
    OUTLIVES_BLOCK = auto()  # SmartBody: its block ends without it


@record
class Moment:
    """A sync expression. The default is the start of the block that holds it.

    A block's own points are `start`, `end`, and `relax`, from which its behaviours only retract.
    """

    behaviour: str = BLOCK
    point: str = "start"
    offset: float = 0.0
    block: str | None = None  # another block

    def __str__(self) -> str:
        behaviour = None if self.block and self.behaviour == BLOCK else self.behaviour
        return ":".join(filter(None, (self.block, behaviour, self.point)))


@record
class Relation:
    """`first` comes at `second`, or at or before it."""

    first: Moment
    second: Moment
    equal: bool = True


def moments(relations: Iterable[Relation]) -> Iterator[Moment]:
    return (moment for relation in relations for moment in (relation.first, relation.second))


def own_points(relations: Iterable[Relation]) -> set[tuple[str, str]]:
    """Each behaviour and point that they name in their own block."""
    return {(moment.behaviour, moment.point) for moment in moments(relations) if moment.block is None}


@record
class Behaviour:
    id: str
    element: str
    action: Action
    relations: tuple[Relation, ...]  # from its sync attributes; `first` is its own point
    required: bool
    line: int
    priority: float | None = None  # None: its block's
    takes_over: bool = False  # it wins a body part from an earlier behaviour of equal priority
    persistence: Persistence | None = None  # only for what is HELD, with no `relax` or `end` written
    handle: str | None = None  # a name by which a `Halt` finds it


@record
class Constraint:
    id: str  # may be empty
    relations: tuple[Relation, ...]
    required: bool
    line: int


def relations_of(behaviours: Iterable[Behaviour], constraints: Iterable[Constraint]) -> list[Relation]:
    timed = [relation for behaviour in behaviours for relation in behaviour.relations]
    return timed + [relation for constraint in constraints for relation in constraint.relations]


@record
class Intent:
    """An element of FML. Its start and end are markers of the speech, or seconds."""

    kind: str
    type: str
    start: str | float
    end: str | float
    intensity: float
    target: str
    line: int


@record
class Block:
    id: str
    actor: str | None
    composition: Composition
    behaviours: tuple[Behaviour, ...]
    constraints: tuple[Constraint, ...]
    source: str = ""  # where it came from, for warnings
    line: int = 1
    anonymous: bool = False  # its id was made up, and gets a number if it is in use
    priority: float = 0.0
    # When it is delivered, and its composition takes effect: seconds after it was sent, or at a point of
    # another block.
    delivery: Moment = Moment()
    after: tuple[Moment, ...] = ()  # once delivered, it waits for these points of other blocks
    before: tuple[Moment, ...] = ()  # each names a waiting block, and the point of this one to wait for
    interrupts: tuple[str, ...] = ()  # blocks that its delivery stops
    activates: tuple[str, ...] = ()  # blocks that its start activates
    preplanned: bool = False  # it waits to be activated
    intents: tuple[Intent, ...] | None = None  # unless None, the nonverbal rules are yet to add to it

    def relations(self) -> list[Relation]:
        return relations_of(self.behaviours, self.constraints)

    def speeches(self) -> list[Speech]:
        return [b.action for b in self.behaviours if isinstance(b.action, Speech)]

    def expressed(self) -> "Block":
        """With the nonverbal rules asked for, if it speaks."""
        return replace(self, intents=self.intents or ()) if self.speeches() else self

    def place(self, line: int) -> str:
        return f"{self.source} line {line}".strip()
