"""A simple temporal network: instants, and bounds on the time from any one to any other."""

import math

import numpy as np
from numpy.typing import NDArray

from vrguide.compiled import compiled

ZERO = 0  # the instant from which all others are counted
_SLACK = 1e-7


class Network:
    """Keeps the tightest bounds between all pairs, so that any choice inside them can be completed."""

    def __init__(self, instants: int) -> None:
        self._most = np.full((instants, instants), math.inf)  # [a, b] bounds time(b) - time(a)
        self._most.flat[:: instants + 1] = 0.0

    def copy(self) -> "Network":
        twin = Network(0)
        twin._most = self._most.copy()
        return twin

    def bounds(self, first: int, second: int) -> tuple[float, float]:
        """The least and the most time from `first` to `second`."""
        return -self._most.item(second, first), self._most.item(first, second)

    def require(self, first: int, second: int, least: float, most: float = math.inf) -> bool:
        """Bounds the time from `first` to `second`; or, if that cannot be, changes nothing and says so."""
        low, high = self.bounds(first, second)
        if least > high + _SLACK or most < low - _SLACK:
            return False
        self.approach(first, second, least, most)
        return True

    def approach(self, first: int, second: int, least: float, most: float = math.inf) -> None:
        """Bounds it as nearly as what is already required allows."""
        _approach(self._most, first, second, float(least), float(most))


@compiled
def _approach(table: NDArray[np.float64], first: int, second: int, least: float, most: float) -> None:
    low, high = -table[second, first], table[first, second]
    least, most = min(least, high), max(most, low)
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
