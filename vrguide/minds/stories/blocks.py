"""The blocks of a staged story, and what each waits for."""

from dataclasses import dataclass, replace

from vrguide.minds.stories.concepts import Event
from vrguide.minds.stories.moves import Move


@dataclass(frozen=True, slots=True)
class Cue:
    """When something may begin: at `time`, and once the `others` have ended."""

    time: str = ""  # a sync point; empty for the script's start
    delay: float = 0.0
    others: tuple[str, ...] = ()

    def joined(self, other: "Cue") -> "Cue":
        if not self.time or other == self:
            return other
        ended = (other.time.removesuffix(":end"),) if other.time.endswith(":end") else ()
        own = self.time.removesuffix(":end")
        others = dict.fromkeys(name for name in (*self.others, *other.others, *ended) if name != own)
        return replace(self, others=tuple(others))


@dataclass(frozen=True, slots=True)
class Block:
    id: str
    actor: str
    cue: Cue
    moves: tuple[Move, ...]
    composition: str | None = None
    event: Event | None = None


def all_of(cues: list[Cue]) -> Cue:
    """A block can wait for one start, and for any number of ends."""
    first, *rest = sorted(cues, key=lambda cue: cue.time.endswith(":end"))
    for cue in rest:
        first = first.joined(cue)
    return first
