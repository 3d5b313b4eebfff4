"""`vrguide check` and `vrguide rehearse`."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import BadParameter, Option

from vrguide.cli import options
from vrguide.cli.results import conclude

_Visitor = Annotated[
    Literal["follows", "lags", "leaves", "wanders", "stands", "watches", "asks", "step-free", "bad-gps"]
    | None,
    Option(case_sensitive=False, help="How the simulated visitor behaves; by default she follows."),
]


def check(site: options.Site = None, as_json: options.Json = False) -> None:
    """List what is wrong with a site."""
    from vrguide.app import check

    result = check.check(site)
    conclude(result, [f"Features: {len(result['features'])}. Problems: {len(result['problems'])}."], as_json)


def rehearse(
    site: options.Site = None,
    visitor: _Visitor = None,
    seed: options.Seed = 0,
    language: options.Language = None,
    tour: options.Tour = None,
    seconds: options.Seconds = None,
    trace: options.Trace = None,
    report: Annotated[
        Path | None,
        Option(metavar="FILE.html", help="Rehearse every tour, language and visitor, and write this page."),
    ] = None,
    jobs: Annotated[
        int | None, Option(min=1, max=60, metavar="N", help="For --report: how many rehearsals run at once.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Walk simulated visitors round, faster than real time."""
    if report and trace:
        raise BadParameter("A trace is of one visit, so leave out --report.", param_hint="--trace")
    from vrguide.app.rehearse import Asked, rehearse_all, rehearse_once

    asked = Asked(site, visitor, language, tour, seed, seconds)
    if report:
        result = rehearse_all(asked, report, jobs)
        conclude(result, [*map(_in_a_line, result["runs"]), f"The report is in {report}."], as_json)
        return
    result = rehearse_once(asked, trace)
    lists = [
        f"{name.capitalize()}: {', '.join(result[name]) or 'none'}"
        for name in ("presented", "aborted", "missed")
    ]
    conclude(result, [f"The visit took {_duration(result)}.", *lists], as_json)


def _duration(run: dict[str, Any]) -> str:
    minutes, rest = divmod(round(run["seconds"]), 60)
    return f"{minutes} min {rest} s"


def _in_a_line(run: dict[str, Any]) -> str:
    missed = f", missed {', '.join(run['missed'])}" if run["missed"] else ""
    outcome = missed if run["ended"] else ", cut short"
    return f"{run['tour']}, {run['language']}, {run['visitor']}: {_duration(run)}{outcome}"
