"""One measurement beside its target."""

import importlib
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Result:
    work: str  # says what the figure is
    figure: float
    target: float  # the most that is allowed
    notes: tuple[str, ...] = ()  # printed under it, a line each
    at_least: bool = False  # the target is the least that is allowed

    @property
    def met(self) -> bool:
        return self.figure >= self.target if self.at_least else self.figure <= self.target


def measure_module(name: str) -> list[Result]:
    return list(importlib.import_module(name).measure())
