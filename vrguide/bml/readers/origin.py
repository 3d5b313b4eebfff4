"""Where text comes from, and the faults that are found in it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from vrguide.bml.actions import Speech
from vrguide.bml.feedback import Warned
from vrguide.bml.readers.folders import Folders
from vrguide.bml.timing import Failure

_ROOM = 10.0  # metres


class Dialect(Enum):
    """Every spelling is read everywhere. The dialect says how strictly, and what lasts."""

    CORE = auto()  # in the namespace of BML 1.0
    DRAFT = auto()  # any other block with an id of its own
    SMARTBODY = auto()


class Fault(Exception):
    """Something unusable. It costs the part that holds it, or the whole sequence if it is `fatal`."""

    def __init__(
        self, message: str, kind: Failure = Failure.PARSING_FAILURE, *, line: int = 0, fatal: bool = False
    ) -> None:
        super().__init__(message)
        self.kind, self.line, self.fatal = kind, line, fatal


@dataclass(slots=True)
class Origin:
    source: str = ""
    folders: Folders = field(default_factory=Folders)
    unit: float | None = 1.0  # metres, of its coordinates; None if each has to be judged by its size
    warnings: list[Warned] = field(default_factory=list)
    withdrawn: list[Warned] = field(default_factory=list)  # those of refused blocks, which still count
    recordings: dict[Path, Speech] = field(default_factory=dict)  # by sound or side file: each is read once

    def warn(
        self,
        line: int,
        message: str,
        kind: Failure = Failure.PARSING_FAILURE,
        block: str = "",
        part: str = "",
    ) -> None:
        self.warnings.append(Warned(0, "", block, part, kind, self._placed(line, message)))

    def refuse(self, line: int, fault: Fault, block: str = "") -> None:
        message = self._placed(fault.line or line, str(fault))
        self.warnings.append(Warned(0, "", block, "", fault.kind, message, refused=True))

    def _placed(self, line: int, message: str) -> str:
        return f"{self.source} line {line}: {message}".lstrip()


@dataclass(frozen=True, slots=True)
class Scope:
    """The block that is being read."""

    origin: Origin
    block: str
    dialect: Dialect


def likely_unit(coordinates: Iterable[float]) -> float:
    """Metres. SmartBody's people are about 200 units tall, unless the scene is too small for that."""
    return 0.01 if any(abs(coordinate) > _ROOM for coordinate in coordinates) else 1.0


def shown(text: str) -> str:
    """Enough of a value to recognise it by."""
    return text if len(text) <= 60 else f"{text[:57]}..."
