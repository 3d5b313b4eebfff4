"""A file of stops, as the rows of a spreadsheet."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path

from vrguide.authoring.stops.geojson import read_geojson
from vrguide.authoring.stops.markup import read_markup
from vrguide.authoring.stops.stop import UNSTATED, Stop
from vrguide.errors import InputError
from vrguide.files import decode, read_bytes
from vrguide.site.names import column
from vrguide.site.roster import as_id
from vrguide.site.site import EGO, GUIDE

SUFFIXES = (".gpx", ".geojson", ".json", ".xml", ".tourml")
MOST_BYTES = 50_000_000
MOST_STOPS = 2000
_STOP_MARK = re.compile(r'<(?:\w+:)?(?:wpt|stop)\b|"Feature"', re.IGNORECASE)
_ROUTE_MARK = re.compile(r"<(?:\w+:)?rtept\b", re.IGNORECASE)  # these count if there are no others


def read_stops(path: Path) -> tuple[str, list[Stop]]:
    """With the tour's name, if it has one. The kind of file is told from its content."""
    text = decode(read_bytes(path, MOST_BYTES))
    first = text.lstrip()[:1]
    if first not in ("<", "{"):
        raise InputError(path, "this is neither GPX, GeoJSON nor TourML", "Export it as one of those.")
    too_many = InputError(path, f"it holds more than {MOST_STOPS} places", "Export only those of the tour.")
    mark = _STOP_MARK if _STOP_MARK.search(text) else _ROUTE_MARK
    if any(islice(mark.finditer(text), 10 * MOST_STOPS, None)):  # far too many to be worth parsing
        raise too_many
    name, stops = read_markup(text, path) if first == "<" else ("", read_geojson(text, path))
    if not stops:
        raise InputError(
            path, "it holds no places", "Mark each as a waypoint or a point. A track is not read."
        )
    if len(stops) > MOST_STOPS:
        raise too_many
    return name, stops


def as_table(stops: Sequence[Stop], language: str | None) -> list[list[str]]:
    """Headings and rows. Text in no stated language is taken to be in `language`, else in the first."""
    stated = [code for stop in stops for code in (*stop.titles, *stop.texts) if code != UNSTATED]
    languages = list(dict.fromkeys([*([language] if language else []), *stated])) or ["en"]
    axes = list(dict.fromkeys(axis for stop in stops for axis in stop.where))
    headings = [column(kind, code) for code in languages for kind in ("title", "text")]
    table, taken = [["id", *headings, *axes]], {EGO, GUIDE}

    def words(given: Mapping[str, str], code: str) -> str:
        return given.get(code) or (given.get(UNSTATED, "") if code == languages[0] else "")

    for stop in stops:
        name = stem = as_id(stop.id or words(stop.titles, languages[0]))
        for number in range(2, len(taken) + 2):
            if name not in taken:
                break
            name = f"{stem}_{number}"
        taken.add(name)
        cells = []
        for code in languages:  # with nothing else to tell, he says what it is called
            cells += [words(stop.titles, code), words(stop.texts, code) or words(stop.titles, code)]
        table.append([name, *cells, *(stop.where.get(axis, "") for axis in axes)])
    return table
