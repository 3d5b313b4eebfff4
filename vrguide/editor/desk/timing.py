"""When each part of a script happens. It is found by playing it unseen, so walks and queues count too."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from vrguide.app.script_check import LONGEST_SCRIPT, as_problem, gathered_at, mimed
from vrguide.bml.actions import Speech
from vrguide.bml.block import Behaviour
from vrguide.bml.feedback import BlockProgress, SyncProgress, Warned
from vrguide.bml.reading import Reading
from vrguide.frame import FrameInput
from vrguide.site.problems import Problem
from vrguide.utterance import Line, Utterance
from vrguide.visit.adapting import adapted
from vrguide.visit.venue import Venue
from vrguide.visit.visit import TICKS_PER_SECOND, Event, Visit

_STEP = 0.25  # seconds
_NAMED_BY = ("lexeme", "name", "target", "prop", "stance")  # an action's most telling field


@dataclass(slots=True)
class Bar:
    """A behaviour."""

    id: str
    element: str
    label: str
    points: dict[str, float] = field(default_factory=dict)

    @property
    def start(self) -> float:
        return min(self.points.values())

    @property
    def end(self) -> float:
        return max(self.points.values())


@dataclass(slots=True)
class TimedBlock:
    id: str
    actor: str
    start: float
    end: float
    bars: dict[str, Bar] = field(default_factory=dict)

    def rows(self) -> list[list[Bar]]:
        """Its behaviours, with none over another. Speech comes first."""
        rows: list[list[Bar]] = []
        for bar in sorted(self.bars.values(), key=lambda bar: (bar.element != "speech", bar.start)):
            free = (row for row in rows if all(bar.start >= b.end or bar.end <= b.start for b in row))
            if (row := next(free, None)) is None:
                rows.append(row := [])
            row.append(bar)
        return rows


class Timing:
    """Lines that are not among the `voices` get a length from their letters."""

    def __init__(
        self, venue: Venue, feature: str, language: str, script: Reading, voices: Mapping[Line, Utterance]
    ) -> None:
        self.blocks: dict[str, TimedBlock] = {}
        self.problems: list[Problem] = []
        self.guessed: set[Line] = set()
        self.done = False
        site = gathered_at(venue.site.features[feature], venue.site)
        blocks = adapted(script, site, language).blocks
        self._behaviours = {(block.id, each.id): each for block in blocks for each in block.behaviours}
        self._file = str(site.features[feature].script)
        self._work = self._play(Visit(replace(venue, site=site), language, None, 0, [self]), script, voices)

    @property
    def length(self) -> float:
        return max((block.end for block in self.blocks.values()), default=0.0)

    def work(self) -> bool:
        """Plays a little more. Says whether it is done."""
        self.done = next(self._work, True)
        return self.done

    def points(self) -> dict[str, float]:
        """Each sync point, as a block's time names it."""
        found: dict[str, float] = {}
        for block in self.blocks.values():
            found |= {f"{block.id}:start": block.start, f"{block.id}:end": block.end}
            for bar in block.bars.values():
                found |= {f"{block.id}:{bar.id}:{point}": time for point, time in bar.points.items()}
        return found

    def lanes(self) -> dict[str, list[list[TimedBlock]]]:
        """Each actor's blocks, on as many tracks as keep them apart."""
        lanes: dict[str, list[list[TimedBlock]]] = {}
        for block in self.blocks.values():
            tracks = lanes.setdefault(block.actor, [])
            if (track := next((t for t in tracks if t[-1].end <= block.start + 1e-6), None)) is None:
                tracks.append(track := [])
            track.append(block)
        return lanes

    def event(self, event: Event) -> None:
        if isinstance(event, Warned):
            self.problems.append(as_problem(event, self._file))
        elif isinstance(event, BlockProgress | SyncProgress):
            block = self.blocks.setdefault(
                event.block, TimedBlock(event.block, event.actor, event.time, event.time)
            )
            block.end = event.time
            if isinstance(event, SyncProgress):
                written = self._behaviours.get((event.block, event.behaviour))
                bar = block.bars.setdefault(event.behaviour, _bar(event.behaviour, written))
                bar.points[event.point] = event.time

    def tick(self, visit: Visit) -> None:
        """Only feedback is noted."""

    def _play(self, visit: Visit, script: Reading, voices: Mapping[Line, Utterance]) -> Iterator[bool]:
        repertoire = visit.troupe.repertoire

        def speak(lines: tuple[Line, ...]) -> None:
            self.guessed.update(line for line in lines if line not in voices)
            repertoire.learn(voices.get(line) or mimed(line) for line in lines)

        visit.prepare(script)
        speak(repertoire.take_wanted())
        visit.send(script)
        while not visit.idle and visit.time < LONGEST_SCRIPT:
            step = 1 / TICKS_PER_SECOND if visit.troupe.realizer.waiting else _STEP
            speak(visit.advance(FrameInput(visit.time + step, None), posed=False).wanted)
            yield False


def _bar(name: str, written: Behaviour | None) -> Bar:
    if written is None:
        return Bar(name, "", name)
    action, element = written.action, written.element.rpartition(":")[2]
    if isinstance(action, Speech):
        return Bar(name, element, action.text)
    values = (getattr(action, each, None) for each in _NAMED_BY)
    detail = next((value.lower() for value in values if value and isinstance(value, str)), "")
    return Bar(name, element, name if detail in ("", name) else f"{name}: {detail}")
