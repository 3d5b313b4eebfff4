"""The steps that can be undone and redone."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

MOST_STEPS = 1_000
MOST_BYTES = 200_000_000

Files = Mapping[str, bytes | None]  # by name in the site's folder; None where there is no such file


@dataclass(frozen=True, slots=True)
class Step:
    label: str
    before: Files  # only those that it changed
    after: Files


class History:
    def __init__(self) -> None:
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._open: Hashable = None

    def record(self, step: Step, merge: Hashable = None) -> None:
        """It joins the last step if that has the same `merge` and is not sealed."""
        if merge is not None and merge == self._open:
            last = self.done.pop()
            step = Step(last.label, {**step.before, **last.before}, {**last.after, **step.after})
        self.undone.clear()
        self._open = None if step.before == step.after else merge
        if step.before != step.after:
            self.done.append(step)
        weight = sum(len(data or b"") for each in self.done for data in each.before.values())
        while len(self.done) > MOST_STEPS or (weight > MOST_BYTES and len(self.done) > 1):
            weight -= sum(len(data or b"") for data in self.done.pop(0).before.values())

    def seal(self) -> None:
        self._open = None
