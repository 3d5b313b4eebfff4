"""One page that needs no other file: the problems, each tour's route and times, and the whole script."""

import datetime
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

from vrguide import __version__
from vrguide.app.checking.weight import weigh
from vrguide.app.loading import Premises
from vrguide.app.rehearsal.markup import Content, clock, document, table, tag
from vrguide.app.rehearsal.proofs import Proofs
from vrguide.app.rehearsal.route_map import RouteMap
from vrguide.app.rehearsal.run import VISITORS, Run
from vrguide.evidence import COLOURS
from vrguide.site.problems import Problem
from vrguide.site.site import Site

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_KEY = {
    "hers": "The visitor",
    "his": "The guide",
    "inner": "A story starts",
    "outer": "It stops",
    "thing": "What he points at",
    "keep-out": "Keep out",
    "floor": "Walkable; darker is higher",
}


@dataclass(frozen=True, slots=True)
class Findings:
    premises: Premises
    runs: Sequence[Run]
    problems: Sequence[Problem]
    stills: Mapping[str, bytes]  # JPEG files, by feature


def as_html(findings: Findings, day: datetime.date) -> str:
    premises, runs = findings.premises, findings.runs
    site, routes = premises.venue.site, RouteMap(premises.venue, runs)
    tours, languages = (
        list(dict.fromkeys(getattr(run, key) for run in runs)) for key in ("tour", "language")
    )
    seconds = {  # the first run's stand
        (each.feature, run.language): each.end - each.start
        for run in reversed(runs)
        for each in run.tellings
        if each.finished
    }
    sections = [
        _problems(site, findings.problems),
        *(
            _tour(site, [run for run in runs if run.tour == name], routes, number)
            for number, name in enumerate(tours, 1)
        ),
        _weight(premises),
        *Proofs(premises, languages).sections(findings.stills, seconds),
    ]
    colours = "".join(f".claim.{kind.value}{{--kind:rgb{colour}}}" for kind, colour in COLOURS.items())
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{site.name}: rehearsal"),
        tag("style", Path(__file__).with_name("report.css").read_text(encoding="utf-8"), colours),
    )
    header = tag(
        "header",
        tag("p.note", f"Rehearsal · {day.isoformat()} · vrguide {__version__}"),
        tag("h1", site.name),
        _verdict(findings, tours, languages),
        tag("nav", (tag("a", each.findtext("h2"), href=f"#{each.get('id')}") for each in sections)),
    )
    return document(tag("html", head, tag("body", routes.definitions(), header, sections), lang="en"))


def _counted(count: int, word: str) -> str:
    return f"{count} {word}{'' if count == 1 else 's'}"


def _verdict(findings: Findings, tours: list[str], languages: list[str]) -> Element:
    errors = sum(problem.severity == "error" for problem in findings.problems)
    warnings, cut = len(findings.problems) - errors, sum(not run.ended for run in findings.runs)
    if errors:
        kind, words = "error", f"Not ready: {_counted(errors, 'error')} to mend."
    elif warnings:
        kind, words = "warning", f"No errors, but {_counted(warnings, 'warning')}."
    else:
        kind, words = "good", "No problem was found."
    scope = (
        f" {_counted(len(findings.runs), 'simulated visit')}, of {_counted(len(tours), 'tour')}"
        f" in {_counted(len(languages), 'language')}."
    )
    return tag(f"p.verdict.{kind}", tag("strong", words), scope, f" {cut} cut short." if cut else None)


def _problems(site: Site, problems: Sequence[Problem]) -> Element:
    def local(text: str) -> str:
        folder = site.file.parent
        return text.replace(f"{folder}{os.sep}", "") if folder.parts else text

    rows = (
        (
            tag(f"span.badge.{each.severity}", each.severity),
            local(each.where),
            [tag("div", f"{local(each.cause).rstrip('.')}."), tag("div.note", local(each.remedy))],
        )
        for each in problems
    )
    listed = (
        table("table.problems", ["", "Place", "Cause and remedy"], rows) if problems else tag("p", "None.")
    )
    return tag("section", tag("h2", "Problems"), listed, id="problems")


def _tour(site: Site, runs: list[Run], routes: RouteMap, number: int) -> Element:
    """The first run sets the route and the order of the stops."""
    lead, tour = runs[0], site.tours[runs[0].tour]
    begun = [each.feature for each in lead.tellings if each.feature in tour.features]
    order = list(dict.fromkeys([*begun, *tour.features]))
    facts = [_counted(len(order), "stop"), f"{clock(lead.seconds)} min", f"{lead.metres:.0f} m"]
    facts += ["step-free"] * tour.step_free
    key = (
        tag("li", tag(f"i.{kind}"), words)
        for kind, words in _KEY.items()
        if site.keep_outs or kind != "keep-out"
    )
    ways = (
        tag(
            "figure",
            routes.small(run),
            tag("figcaption", tag("b", run.visitor), " ", VISITORS.get(run.visitor)),
        )
        for run in runs[1:]
        if run.language == lead.language
    )
    return tag(
        "section.tour",
        tag("h2", f"Tour: {lead.tour}"),
        tag("p.note", " · ".join(facts)),
        tag("figure", routes.large(lead, order), tag("ul.key", key)),
        _stops(site, order, [run for run in runs if run.visitor == lead.visitor]),
        tag("h3", "Each visitor"),
        _visits(site, runs, order),
        tag("div.ways", ways),
        id=f"tour-{number}",
    )


def _stops(site: Site, order: list[str], runs: list[Run]) -> Element:
    def times(run: Run, name: str) -> str:
        told = next((each for each in run.tellings if each.feature == name and each.finished), None)
        return f"{clock(told.end - told.start)}, from {clock(told.start)}" if told else "not heard"

    rows: Iterator[list[Content]] = (
        [
            tag("span.number", str(number)),
            tag("a", site.title(name, runs[0].language), href=f"#feature-{name}"),
            *(times(run, name) for run in runs),
        ]
        for number, name in enumerate(order, 1)
    )
    return table("table.stops", ["", "Stop", *(f"Length in {run.language}" for run in runs)], rows)


def _visits(site: Site, runs: list[Run], order: list[str]) -> Element:
    longest = max(*(run.seconds for run in runs), 1.0)

    def timeline(run: Run) -> Iterator[Content]:
        for each in run.tellings:
            place = f"left:{each.start / longest:.2%};width:{(each.end - each.start) / longest:.2%}"
            label = str(order.index(each.feature) + 1) if each.feature in order else "+"
            title = f"{site.title(each.feature, run.language)}, from {clock(each.start)}"
            yield tag("b" if each.finished else "b.left", label, style=place, title=title)

    def heard(run: Run) -> Content:
        words = f"{len(order) - len(run.missed)} of {len(order)}"
        missed = tag("div.note", f"not {', '.join(run.missed)}" if run.ended else "cut short")
        return [words, missed if run.missed or not run.ended else None]

    rows: Iterator[list[Content]] = (
        [
            run.visitor,
            run.language,
            clock(run.seconds),
            f"{run.metres:.0f} m",
            heard(run),
            tag("div.timeline", tag("i", style=f"width:{run.seconds / longest:.2%}"), timeline(run)),
        ]
        for run in runs
    )
    headings = ["Visitor", "Language", "Time", "Walk", "Heard", "Stories; a pale one was broken off"]
    return table("table.visits", headings, rows)


def _weight(premises: Premises) -> Element:
    rows: Iterator[list[Content]] = (
        [
            load.what[0].upper() + load.what[1:],
            f"{load.amount:,}",
            f"{load.most:,}",
            tag(
                "div.timeline",
                tag("i", style="width:100%"),
                tag(
                    "b.over" if load.amount > load.most else "b",
                    style=f"width:{min(load.amount / load.most, 1):.1%}",
                ),
            ),
        ]
        for load in weigh(premises)
    )
    listed = table("table.weight", ["", "This site", "Budget", ""], rows)
    return tag("section", tag("h2", "Weight in a headset"), listed, id="weight")
