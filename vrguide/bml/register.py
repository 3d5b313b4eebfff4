"""Every block by its id, and each character's blocks in order."""

from collections import OrderedDict
from dataclasses import replace
from itertools import count, islice

from vrguide.bml.block import Block
from vrguide.bml.performers import Performers
from vrguide.bml.runs import Run

_REMEMBERED = 256  # blocks that have ended, to which a new one may still refer
_SUGGESTED = 20  # ids of each kind among which a misspelt one is looked for


class Register:
    def __init__(self, performers: Performers) -> None:
        self._performers = performers
        self._arrivals = count(1)
        self._live = 0
        self._undelivered: dict[str, OrderedDict[Run, None]] = {}  # several may have one id
        self._delivered: dict[str, Run] = {}
        self._ended: OrderedDict[str, Run] = OrderedDict()
        self._lanes: dict[tuple[str, bool], dict[Run, None]] = {}
        # The blocks for which APPEND waits, as one doubly linked list to a lane.
        self._last: dict[tuple[str, bool], Run | None] = {}
        self._earlier: dict[Run, Run | None] = {}
        self._later: dict[Run, Run | None] = {}

    def __len__(self) -> int:
        return self._live

    def actor_for(self, block: Block) -> str:
        return block.actor or next(iter(self._performers.actors()), "")

    def add(self, block: Block, now: float) -> Run:
        order = next(self._arrivals)
        while block.anonymous and self.find(block.id):
            block = replace(block, id=f"{block.id}.{order}")
        run = Run(block, order, now)
        self._undelivered.setdefault(block.id, OrderedDict())[run] = None
        self._live += 1
        return run

    def deliver(self, run: Run) -> None:
        self._withdraw(run)
        self._delivered[run.block.id] = run
        self._lanes.setdefault(run.lane, {})[run] = None

    def retire(self, run: Run, *, remembered: bool = True) -> None:
        self._live -= 1
        self._withdraw(run)
        if self._delivered.get(run.block.id) is run:
            del self._delivered[run.block.id], self._lanes[run.lane][run]
            if not self._lanes[run.lane]:
                del self._lanes[run.lane]
        self.unqueue(run)
        for other in run.links.values():
            other.watchers.pop(run, None)
        run.links.clear()
        if remembered:
            self._ended.pop(run.block.id, None)
            self._ended[run.block.id] = run
            if len(self._ended) > _REMEMBERED:
                self._ended.popitem(last=False)

    def delivered(self, name: str) -> Run | None:
        return self._delivered.get(name)

    def live(self, name: str) -> list[Run]:
        return [*filter(None, [self._delivered.get(name)]), *self._undelivered.get(name, ())]

    def find(self, name: str) -> Run | None:
        return self._delivered.get(name) or next(iter(self._undelivered.get(name, ())), self._ended.get(name))

    def never_sent(self, name: str) -> bool:
        """False also if it may have been forgotten."""
        return not self.find(name) and len(self._ended) < _REMEMBERED

    def names(self) -> list[str]:
        """The latest, as suggestions."""
        known = (self._ended, self._delivered, self._undelivered)
        return [name for names in known for name in islice(reversed(names), _SUGGESTED)]

    def follow(self, run: Run, name: str) -> Run | None:
        """The block that `run` means by that name, and of whose changes it is told from now on."""
        if name not in run.links and (other := self.find(name)) and other is not run:
            run.links[name] = other
        if (other := run.links.get(name)) and other.end is None:
            other.watchers[run] = None
        return other

    def lane(self, lane: tuple[str, bool]) -> list[Run]:
        return list(self._lanes.get(lane, ()))

    def queue(self, run: Run) -> Run | None:
        """Puts it last in its lane, unless it has a place. Gives the block before it."""
        if run not in self._earlier:
            last = self._earlier[run] = self._last.get(run.lane)
            self._later[run], self._last[run.lane] = None, run
            if last:
                self._later[last] = run
        return self._earlier[run]

    def is_queued(self, run: Run) -> bool:
        return run in self._earlier

    def unqueue(self, run: Run) -> None:
        if run not in self._earlier:
            return
        earlier, later = self._earlier.pop(run), self._later.pop(run)
        if earlier:
            self._later[earlier] = later
        if later:
            self._earlier[later] = earlier
        elif earlier:
            self._last[run.lane] = earlier
        else:
            del self._last[run.lane]

    def _withdraw(self, run: Run) -> None:
        twins = self._undelivered.get(run.block.id, OrderedDict())
        twins.pop(run, None)
        if not twins:
            self._undelivered.pop(run.block.id, None)
