"""Brings the curator's spreadsheet into a site, or makes one from GPX, GeoJSON or TourML."""

from dataclasses import replace
from pathlib import Path

from vrguide.app.console import announce
from vrguide.app.making.bench import Bench
from vrguide.app.making.request import Request
from vrguide.authoring.draft.settings import look_up
from vrguide.authoring.draft.sheets import new_sheet
from vrguide.authoring.stops.reading import SUFFIXES, as_table, read_stops
from vrguide.errors import InputError
from vrguide.files import overlaid, read_bytes, site_file
from vrguide.site.problems import Problem, refuse_errors
from vrguide.site.roster import as_id, languages_of, other_rows, stops_of
from vrguide.site.site import GUIDE, Site
from vrguide.site.spots import read_spot
from vrguide.site.spreadsheet import MOST_BYTES, read_rows
from vrguide.site.tables import MOST_FEATURES
from vrguide.site.texts import read_texts

_TAKEN = ("questions", "site")  # a file of such a name means something else


def take_texts(bench: Bench, source: Path, request: Request) -> None:
    """Faults are found here, before the long wait for the model."""
    name = source.name if source.stem.casefold() not in _TAKEN else f"texts{source.suffix}"
    if source.suffix.casefold() in SUFFIXES:
        title, stops = read_stops(source)
        name, data = "texts.csv", new_sheet(as_table(stops, request.language))
        if title and bench.is_new and not request.name:
            bench.change([(("name",), title)])
    else:
        data = read_bytes(source, MOST_BYTES)
    with overlaid({source: data}):
        _refuse_faults(source, {GUIDE} if bench.is_new else other_rows(bench.site()), request.up)
    target = site_file(bench.folder, name)
    if target.exists() and (old := read_bytes(target, MOST_BYTES)) != data:
        kept = bench.free_path(f"{target.stem}-old{target.suffix}")
        bench.put(kept, old)
        announce(f"What was in {target} is kept in {kept.name}.")
    if not target.exists() or read_bytes(target, MOST_BYTES) != data:
        bench.put(target, data)
    bench.change([(("texts",), target.name), (("texts_lead",), True)])


def texts_of(bench: Bench) -> Path:
    return site_file(bench.folder, str(look_up(bench.settings, ("texts",)) or "texts.csv"))


def with_places(site: Site, source: Path) -> tuple[Site, list[Problem]]:
    """Each place goes to the feature with its id or title, unless that one's row has coordinates."""
    by_name = {as_id(site.title(name, code)): name for name in site.features for code in site.languages}
    by_name |= {name: name for name in site.features}
    problems: list[Problem] = []
    awaiting, strangers = dict(site.awaiting), []
    for number, stop in enumerate(read_stops(source)[1], 1):
        called = [each for each in (stop.id, *stop.titles.values()) if each]
        name = next((by_name[each] for each in map(as_id, called) if each in by_name), None)
        if name is None:
            strangers += called[:1] or [f"place {number}"]
        elif name not in site.spots and (
            spot := read_spot(stop.where, f"{source} place {number}", None, problems)
        ):
            awaiting[name] = spot
    refuse_errors(problems)
    if strangers:
        shown = ", ".join(each[:40] for each in strangers[:10]) + (", ..." if len(strangers) > 10 else "")
        remedy = "Give each a row with that id or title, or use the file as --texts."
        problems.append(Problem(str(source), f"no feature is called {shown}", remedy, "warning"))
    return replace(site, awaiting=awaiting), problems


def _refuse_faults(source: Path, others: set[str], up: str | None) -> None:
    rows = read_rows(source, "id")
    if rows and not languages_of(rows):
        remedy = "Head a column text_en for English, text_de for German, and so on."
        raise InputError(source, "no column holds the texts of a language", remedy)
    problems: list[Problem] = []
    read_texts(source, languages_of(rows), problems)
    stops = stops_of(rows, source, others, up, problems)
    refuse_errors(problems)
    if not 0 < len(stops) <= MOST_FEATURES:
        remedy = f"Give it from 1 to {MOST_FEATURES} rows, each with an id."
        raise InputError(source, f"it has {len(stops)} features", remedy)
