"""A simple temporal network: instants, and bounds on the time from any one to any other."""

import math

import numpy as np
from numpy.typing import NDArray

from vrguide.compiled import compiled

ZERO = 0  # the instant from which all others are counted
_SLACK = 1e-7


def warm_up() -> None:
    """Loads the machine code, so that no frame has to."""
    _approach(np.zeros((1, 1)), np.zeros(0))


class Network:
    """Keeps the tightest bounds between all pairs, so that any choice inside them can be completed."""

    def __init__(self, instants: int) -> None:
        self._most = np.empty((instants, instants))  # [a, b] bounds time(b) - time(a)
        self._most.fill(math.inf)
        self._most.flat[:: instants + 1] = 0.0
        self._pending: list[float] = []  # the arguments of each `approach` since the last question

    def copy(self) -> "Network":
        twin = Network(0)
        twin._most = self._table().copy()
        return twin

    def bounds(self, first: int, second: int) -> tuple[float, float]:
        """The least and the most time from `first` to `second`."""
        table = self._table()
        return -table.item(second, first), table.item(first, second)

    def earliest(self) -> list[float]:
        """Of each instant, from `ZERO`."""
        return [-most for most in self._table()[:, ZERO].tolist()]

    def require(self, first: int, second: int, least: float, most: float = math.inf) -> bool:
        """Bounds the time from `first` to `second`; or, if that cannot be, changes nothing and says so."""
        low, high = self.bounds(first, second)
        if least > high + _SLACK or most < low - _SLACK:
            return False
        self.approach(first, second, least, most)
        return True

    def approach(self, first: int, second: int, least: float, most: float = math.inf) -> None:
        """Bounds it as nearly as what is already required allows."""
        self._pending += first, second, least, most

    def _table(self) -> NDArray[np.float64]:
        if self._pending:
            _approach(self._most, np.array(self._pending, float))
            self._pending.clear()
        return self._most


@compiled
def _approach(table: NDArray[np.float64], asked: NDArray[np.float64]) -> None:
    for at in range(0, len(asked), 4):
        first, second = int(asked[at]), int(asked[at + 1])
        low, high = -table[second, first], table[first, second]
        least, most = min(asked[at + 2], high), max(asked[at + 3], low)
        if most < high - _SLACK:
            _tighten(table, first, second, most)
        if least > low + _SLACK:
            _tighten(table, second, first, -least)


@compiled
def _tighten(table: NDArray[np.float64], first: int, second: int, most: float) -> None:
    """A row changes only if the new bound shortens its way to `second`, which few do."""
    for row in range(len(table)):
        via = table[row, first] + most
        if row != second and via < table[row, second]:
            for column in range(len(table)):
                if column != row:
                    table[row, column] = min(table[row, column], via + table[second, column])
