"""`vrguide rehearse`: one visit with no picture or sound, or every kind of visit into a report."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from vrguide.app.check import examine, premises_problems
from vrguide.app.console import announce
from vrguide.app.loading import choose, find_site, load, programme_of
from vrguide.app.outputs import check_writable, writing
from vrguide.app.rehearsal.run import VISITORS, Run, rehearse
from vrguide.app.rehearsal.schedule import Call, hold
from vrguide.app.simulation import Simulation
from vrguide.cache import replacing
from vrguide.errors import InputError
from vrguide.site.problems import Problem, SiteError
from vrguide.site.site import Site

_MOMENT = re.compile(r" at [\d.]+ s$")


@dataclass(frozen=True, slots=True)
class Asked:
    """What is None is the first in a single rehearsal, and every one in a report."""

    site: str | None = None
    visitor: str | None = None
    language: str | None = None
    tour: str | None = None
    seed: int = 0
    seconds: float | None = None


def rehearse_once(asked: Asked, trace: Path | None = None) -> dict[str, Any]:
    check_writable(trace)
    with _with_every_error(asked.site):
        programme = choose(asked.site, asked.language, asked.tour)
        premises = programme.load()
    found = premises_problems(premises, quick=True)
    for warning in (problem for problem in found if problem.severity == "warning"):
        announce(f"warning: {warning}")
    simulation = Simulation(programme, asked.visitor or "follows", asked.seed, trace=trace, premises=premises)
    run = rehearse(simulation, asked.seconds)
    errors = [problem for problem in found if problem.severity == "error"]
    return replace(run, problems=[*errors, *run.problems]).as_row()


def rehearse_all(asked: Asked, file: Path, jobs: int | None = None) -> dict[str, Any]:
    from vrguide.app.rehearsal import report, stills  # late: a single rehearsal needs neither

    if file.suffix.casefold() not in (".html", ".htm"):
        raise InputError(file, "a report is a web page", "End its name in .html.")
    check_writable(file)
    with _with_every_error(asked.site):
        site = find_site(asked.site)[0]
        calls, premises = calls_for(asked, site), load(site)
    problems = examine(asked.site)[1]
    runs = hold(asked.site, site, calls, jobs)
    problems = sorted([*problems, *_merged(runs)], key=lambda problem: problem.severity != "error")
    findings = report.Findings(premises, runs, problems, stills.take_stills(premises))
    page = report.as_html(findings, datetime.date.today())
    with writing(file), replacing(file) as draft:
        draft.write_text(page, encoding="utf-8")
    return {
        "report": str(file),
        "seconds": round(sum(run.seconds for run in runs), 2),
        "presented": list(dict.fromkeys(name for run in runs for name in run.presented)),
        "missed": list(dict.fromkeys(name for run in runs for name in run.missed)),
        "runs": [run.as_row() for run in runs],
        "problems": [problem.as_row() for problem in problems],
    }


def calls_for(asked: Asked, site: Site) -> list[Call]:
    chosen = programme_of(site, asked.language, asked.tour)
    return [
        Call(tour, language, visitor, asked.seed, asked.seconds)
        for tour in ([chosen.tour] if asked.tour and chosen.tour else site.tours)
        for visitor in ([asked.visitor] if asked.visitor else VISITORS)
        for language in ([chosen.language] if asked.language else site.languages)
    ]


@contextmanager
def _with_every_error(name: str | None) -> Iterator[None]:
    """A site that cannot be visited is refused with all of its errors, and not only the first kind."""
    try:
        yield
    except SiteError as error:
        errors = [problem for problem in examine(name)[1] if problem.severity == "error"]
        raise SiteError(errors or error.problems) from None


def _merged(runs: Sequence[Run]) -> Iterator[Problem]:
    """Each once, with the visits that met it. The same loss at another moment is the same problem."""
    met: dict[Problem, list[Run]] = defaultdict(list)
    for run in runs:
        timeless = (replace(each, where=_MOMENT.sub("", each.where)) for each in run.problems)
        for problem in dict.fromkeys(timeless):
            met[problem].append(run)
    for problem, these in met.items():
        visitors, languages = (
            ", ".join(dict.fromkeys(getattr(run, key) for run in these)) for key in ("visitor", "language")
        )
        yield replace(problem, where=f"{problem.where} ({visitors}; {languages})")
