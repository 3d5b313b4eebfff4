"""The console's log: each block that is sent in a run, and what comes of it."""

import textwrap
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from vrguide.bml.feedback import BlockProgress, Notice, SyncProgress, Warned
from vrguide.editor.desk.markup import Stretches, folded, inked, laid_out, outline
from vrguide.minds.mind import TourEvent
from vrguide.minds.subconscious.mind import is_subconscious
from vrguide.visit.visit import Event, Visit

MOST_ENTRIES = 500  # of each kind, so that chatter pushes out nothing else
_LONGEST_ENTRY = 4000  # characters

Kind = Literal["block", "warning", "news", "progress", "idle"]
_NEWS = {
    "featureStart": '"{}" begins',
    "featureEnd": '"{}" has been told',
    "featureAbort": '"{}" is broken off',
    "tourEnd": "The tour has ended",
}


@dataclass(frozen=True, slots=True)
class Entry:
    number: int
    time: float
    kind: Kind
    actor: str
    heading: str
    xml: str = ""

    def lines(self, columns: int) -> tuple[list[str], list[Stretches]]:
        """Those of its heading, which begins with the actor, and those of its XML."""
        heading = textwrap.wrap(f"{self.actor} {self.heading}".strip(), columns)
        return heading, [part for line in inked(self.xml) if line for part in folded(line, columns)]

    def __str__(self) -> str:
        return f"{self.time:.2f} {self.actor} {self.heading}\n{self.xml}".rstrip()


class Log:
    """It is a witness of the visit."""

    def __init__(self) -> None:
        self.count = 0  # of all that were ever added
        self.time = 0.0
        self.scripts: Mapping[str, Mapping[str, str]] = {}  # each feature's blocks as written, by id
        self._entries: dict[Kind, deque[Entry]] = {}
        self._playing: Mapping[str, str] = {}

    def entries(self, kinds: set[Kind], actor: str = "") -> list[Entry]:
        """Oldest first. What is nobody's is always given."""
        found = (entry for kind in kinds for entry in self._entries.get(kind, ()))
        return sorted((e for e in found if not actor or e.actor in (actor, "")), key=lambda e: e.number)

    def clear(self) -> None:
        self._entries.clear()
        self.count += 1

    def add(self, kind: Kind, actor: str, heading: str, xml: str = "", time: float | None = None) -> None:
        self.count += 1
        when = self.time if time is None else time
        entry = Entry(self.count, when, kind, actor, heading[:_LONGEST_ENTRY], xml[:_LONGEST_ENTRY])
        self._entries.setdefault(kind, deque(maxlen=MOST_ENTRIES)).append(entry)

    def follow(self, feature: str) -> None:
        """Blocks of that feature's script are shown as they start."""
        self._playing = self.scripts.get(feature, {})

    def overhear(self, actor: str, bml: str) -> None:
        name = next((root.get("id") for root in outline(bml).children), "")
        if is_subconscious(name, actor):
            self.add("idle", actor, "idly", laid_out(bml))
        else:
            self.add("block", actor, "by himself", laid_out(bml))

    def event(self, event: Event) -> None:
        match event:
            case TourEvent(time, kind, name):
                self.add("news", "", _NEWS.get(kind, "{}").format(name), time=time)
                if kind == "featureStart":
                    self.follow(name)
            case Warned():
                self.add("warning", event.actor, event.message, time=event.time)
            case Notice():
                values = (
                    f"{k} = {v if isinstance(v, str) else round(v, 2)}" for k, v in event.values.items()
                )
                self.add("news", event.actor, f"{event.subject} {', '.join(values)}", time=event.time)
            case BlockProgress() | SyncProgress():
                if (
                    isinstance(event, BlockProgress)
                    and event.point == "start"
                    and event.block in self._playing
                ):
                    self.add("block", event.actor, "from the script", self._playing[event.block], event.time)
                self.add("progress", event.actor, event.id, time=event.time)

    def tick(self, visit: Visit) -> None:
        self.time = visit.time
