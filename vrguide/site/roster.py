"""A site whose spreadsheet leads: its rows are the features, and `site.toml` only says where they are."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from vrguide.site.names import ID
from vrguide.site.problems import Problem
from vrguide.site.site import EGO, LABEL, LEAST_INNER, PHRASE, Activation, Feature, Site, Tour
from vrguide.site.spots import Spot, read_spot
from vrguide.site.spreadsheet import Row
from vrguide.site.texts import owners, row_id

_TEXT_COLUMN = re.compile(r"text_([a-z]{2,3}(?:_[a-z0-9]{2,8})*)")


def languages_of(rows: Sequence[Row]) -> tuple[str, ...]:
    """Those with any text, in the order of their columns. If none has any, all that have a column."""
    columns = [
        each for each in dict.fromkeys(h for row in rows for h in row.cells) if _TEXT_COLUMN.fullmatch(each)
    ]
    filled = [column for column in columns if any(row.cells.get(column) for row in rows)]
    return tuple(column.removeprefix("text_").replace("_", "-") for column in filled or columns)


def stops_of(
    rows: Sequence[Row], path: Path, others: Collection[str], up: str | None, problems: list[Problem]
) -> dict[str, Spot | None]:
    """The rows that are features, with their places. `others` are the ids that mean something else."""
    stops: dict[str, Spot | None] = {}
    for row in rows:
        name, place = row_id(row), f"{path} row {row.number}"
        if not name or name in others or name in stops or name.startswith((PHRASE, LABEL)):
            continue
        titled = any(text for heading, text in row.cells.items() if heading.startswith("title_"))
        if name == EGO:
            problems.append(Problem(place, f'"{EGO}" is the name of the visitor', "Choose another id."))
        elif ID.fullmatch(name):
            stops[name] = read_spot(row.cells, place, up, problems)
        elif titled or "." not in name:  # a script's line has a dot and no title
            remedy = f'Use letters, digits, _ and - only, as in "{as_id(name)}".'
            problems.append(Problem(place, f'"{name[:60]}" cannot be an id', remedy))
    return stops


def other_rows(site: Site) -> set[str]:
    """The ids whose rows are not features."""
    return {*owners(site), *site.places, *site.props, *site.lights} - {*site.features, *site.shelved}


def as_id(words: str) -> str:
    return "_".join(ID.findall(words.casefold().replace("'", "")))[:40].strip("_") or "stop"


def led_by(site: Site, rows: Sequence[Row], path: Path, problems: list[Problem]) -> Site:
    """A feature whose row is gone can still be pointed at, and is back in its place when the row is."""
    stops = stops_of(rows, path, other_rows(site), site.scan.up if site.scan else "y", problems)
    features = {name: site.features.get(name) or _stand_in(site, name, spot) for name, spot in stops.items()}
    features |= {name: feature for name, feature in site.features.items() if feature.script}
    awaiting = {
        name: spot
        for name, spot in stops.items()
        if name not in site.features or (spot and spot.written != site.features[name].placed_from)
    }
    shelved = {name: feature for name, feature in site.features.items() if name not in features}
    places = dict(site.places)
    for name, feature in shelved.items():
        places |= {name: feature.locations[0], **feature.sights(), **feature.stands()}
        remedy = "If its id has changed, change it here too. To forget its place, remove it from here."
        cause = f'"{name}" has no row in {path.name}, so it is left out of the tour'
        problems.append(Problem(f"{site.file}, {name}", cause, remedy, "warning"))
    spots = {name: spot for name, spot in stops.items() if spot}
    return replace(site, features=features, spots=spots, awaiting=awaiting, shelved=shelved, places=places)


def without_shelved(tours: Mapping[str, Tour], site: Site) -> dict[str, Tour]:
    """A tour that is left with nothing is not offered."""
    left = {
        name: replace(tour, features=tuple(stop for stop in tour.features if stop not in site.shelved))
        for name, tour in tours.items()
    }
    return {name: tour for name, tour in left.items() if tour.features} or {"full": Tour((*site.features,))}


def _stand_in(site: Site, name: str, spot: Spot | None) -> Feature:
    """Until there is ground on which to place it."""
    feet = site.visitor.position
    zone, written = Activation(feet, LEAST_INNER, 4.0), spot.written if spot else ""
    return Feature(name, (zone,), (feet,), (feet,), unplaced=True, placed_from=written)
