"""Where a row of the spreadsheet says that its thing is."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from vrguide.site.problems import Problem
from vrguide.site.spreadsheet import number

_SPELT_OUT = {"lat": ("latitude",), "lon": ("longitude", "lng", "long")}
_LARGEST = {"x": 1e12, "y": 1e12, "z": 1e12, "lat": 90.0, "lon": 180.0}


@dataclass(frozen=True, slots=True)
class Spot:
    """`x`, `y` and `z` in the scan's own coordinates, perhaps without the height; or `lat`, `lon`."""

    values: Mapping[str, float]
    place: str  # for messages

    @property
    def on_earth(self) -> bool:
        return "lat" in self.values

    @property
    def written(self) -> str:
        """Equal for equal places, however the cells were typed."""
        return ", ".join(f"{name} {value:.14g}" for name, value in self.values.items())


def read_spot(cells: Mapping[str, str], place: str, up: str | None, problems: list[Problem]) -> Spot | None:
    """`up` is the axis that may be left out; None while that is not known."""
    values = {}
    for name, largest in _LARGEST.items():
        heading = next((each for each in (name, *_SPELT_OUT.get(name, ())) if cells.get(each)), None)
        if heading is None:
            continue
        value = number(cells[heading].removesuffix("°"))
        if value is None or not math.isfinite(value) or abs(value) > largest:
            wanted = f"degrees from -{largest:g} to {largest:g}" if name in _SPELT_OUT else "a plain number"
            cause = f'"{cells[heading][:40]}" is no usable coordinate'
            problems.append(
                Problem(f"{place}, column {heading}", cause, f"Write {wanted}, or leave it empty.")
            )
            return None
        values[name] = value
    own = {name: value for name, value in values.items() if name not in _SPELT_OUT}
    given, needed = (own, "xyz") if own else (values, ("lat", "lon"))
    missing = [name for name in needed if name not in given]
    if not given:
        return None
    if missing and missing not in ([["y"], ["z"]] if up is None else [[up]]):
        column = next(name for name in missing if name != up)
        remedy = "Fill it in, or empty the row's other coordinates."
        problems.append(Problem(f"{place}, column {column}", "this coordinate is missing", remedy))
        return None
    return Spot(given, place)
