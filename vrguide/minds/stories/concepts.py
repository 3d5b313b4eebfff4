"""What a sentence means, in Jackendoff's categories. `str` gives the CONFUCIUS paper's notation."""

from dataclasses import dataclass
from typing import Literal


class Unstageable(Exception):
    """Why a sentence is left out."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause, self.remedy = cause, remedy


@dataclass(frozen=True, slots=True)
class Thing:
    name: str  # as a BML target
    kind: Literal["person", "prop", "place"]

    def __str__(self) -> str:
        return f"[{'HUMAN' if self.kind == 'person' else 'OBJ'} {self.name}]"


@dataclass(frozen=True, slots=True)
class Place:
    relation: str
    thing: Thing

    def __str__(self) -> str:
        return f"[PLACE {self.relation} {self.thing}]"


@dataclass(frozen=True, slots=True)
class Path:
    kind: str  # to, from, toward, away_from, via or back
    place: Place | None = None  # None: where he last came from, or where he stands

    def __str__(self) -> str:
        return f"[PATH {self.kind} {self.place}]" if self.place else f"[PATH {self.kind}]"


@dataclass(frozen=True, slots=True)
class Manner:
    """What an adverb does."""

    word: str
    pace: float = 1.0
    times: int = 1
    face: str = ""


@dataclass(frozen=True, slots=True)
class Event:
    verb: str  # its entry in the table
    subject: Thing
    roles: tuple[tuple[str, Thing], ...] = ()  # by slot, in the order of the sentence
    paths: tuple[Path, ...] = ()
    words: str = ""
    manners: tuple[Manner, ...] = ()
    ongoing: bool = False  # "was walking": the story goes on meanwhile
    state: bool = False

    def __str__(self) -> str:
        parts = [self.subject, *(thing for _, thing in self.roles), *self.paths]
        words = f' "{self.words}"' if self.words else ""
        return f"[{'STATE' if self.state else 'EVENT'} {self.verb} {' '.join(map(str, parts))}{words}]"


Clause = tuple[Event, ...]  # one for each of its subjects, all at once
Thread = tuple[Clause, ...]  # one after another


@dataclass(frozen=True, slots=True)
class Newcomer:
    """Someone whom the site does not declare."""

    name: str
    model: str
    place: Thing | None = None


@dataclass(frozen=True, slots=True)
class Meaning:
    threads: tuple[Thread, ...] = ()  # side by side
    meanwhile: bool = False  # beside the sentence before, too
    newcomer: Newcomer | None = None
