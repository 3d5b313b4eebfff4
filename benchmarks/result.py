"""One measurement beside its target."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Result:
    work: str  # says what the figure is
    figure: float
    target: float  # the most that is allowed

    @property
    def met(self) -> bool:
        return self.figure <= self.target
