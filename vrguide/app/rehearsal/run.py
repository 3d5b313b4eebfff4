"""One visitor takes one tour in one language."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from vrguide.app.checking.ground import up_steps
from vrguide.app.checking.on_site import used_on_site
from vrguide.app.rehearsal.log import Log, Telling
from vrguide.app.simulation import Simulation
from vrguide.frame import Rig
from vrguide.site.problems import Problem
from vrguide.site.site import Site
from vrguide.space import Point
from vrguide.visit.venue import Venue
from vrguide.visit.visit import Visit
from vrguide.visit.visitors import STEP_FREE

BAD_GPS = "bad-gps"
# Those who take a whole tour, and what each does.
VISITORS = {
    "follows": "keeps up with the guide.",
    "lags": "dawdles, so that he has to wait.",
    "leaves": "walks off in the first story, and comes back.",
    "wanders": "takes the stops in an order of her own.",
    "asks": "breaks into each story with a question.",
    STEP_FREE: "takes no step, and skips what lies up one.",
    BAD_GPS: "is placed by a cheap GPS alone. Violet is where he takes her to be.",
}

_ON_THE_LINE = 0.05  # metres: rounding may put a walker this far over


@dataclass(frozen=True, slots=True)
class Run:
    tour: str
    language: str
    visitor: str
    seconds: float
    ended: bool  # or else it was cut short
    presented: list[str]
    missed: list[str]
    aborted: list[str]
    tellings: list[Telling]
    hers: list[Point]  # tracks
    his: list[Point]
    believed: list[Point]  # with a bad GPS, where he took her to be
    problems: list[Problem]

    @property
    def metres(self) -> float:
        return sum(math.dist(*leg) for leg in pairwise(self.hers))

    def as_row(self) -> dict[str, Any]:
        return {
            "tour": self.tour,
            "language": self.language,
            "visitor": self.visitor,
            "seconds": round(self.seconds, 2),
            "metres": round(self.metres, 1),
            "ended": self.ended,
            "presented": self.presented,
            "missed": self.missed,
            "aborted": self.aborted,
            "problems": [problem.as_row() for problem in self.problems],
        }


def rehearse(simulation: Simulation, seconds: float | None) -> Run:
    programme, log = simulation.programme, Log(simulation.programme)
    assert programme.tour is not None
    if simulation.visitor == BAD_GPS:
        simulation = _on_site(simulation, log)
    visit = simulation.play(lambda _, time: log.over(time) or (seconds is not None and time > seconds), log)
    run = Run(
        programme.tour,
        programme.language,
        simulation.visitor,
        visit.time,
        log.over(visit.time + 1),
        log.presented,
        log.missed,
        log.aborted,
        log.tellings,
        log.hers,
        log.his,
        log.believed,
        log.problems,
    )
    problems = [*run.problems, *trespasses(run, programme.site)]
    if run.ended:
        problems += [*_misses(run, programme.site, visit.venue), *overtime(run, programme.site)]
    return replace(run, problems=problems)


def _on_site(simulation: Simulation, log: Log) -> Simulation:
    def rig(visit: Visit, over: Callable[[float], bool]) -> Rig:
        from vrguide.app.rehearsal.bad_gps import BadGpsRig  # late: only she needs the locator

        made = BadGpsRig(visit, over, simulation.seed)
        log.truth = lambda: made.bearer.feet
        return made

    return replace(simulation, programme=replace(simulation.programme, on_site=True), premises=None, rig=rig)


def trespasses(run: Run, site: Site) -> Iterator[Problem]:
    for area in site.keep_outs:
        for who, track in (("the guide", run.his), ("the visitor", run.hers)):
            if inside := next((point for point in track if _well_inside(area.distance, point)), None):
                cause = f'{who} entered the keep-out area "{area.id}" at {[round(v, 1) for v in inside]}'
                remedy = "Move the point, or mend the script, that takes them there."
                yield Problem(f"{site.file}, tours.{run.tour}", cause, remedy)


def _well_inside(distance: Callable[[Point], float], point: Point) -> bool:
    x, y, z = point
    nudges = ((_ON_THE_LINE, 0.0), (-_ON_THE_LINE, 0.0), (0.0, _ON_THE_LINE), (0.0, -_ON_THE_LINE))
    return all(distance((x + east, y, z + south)) == 0 for east, south in nudges)


def _misses(run: Run, site: Site, venue: Venue) -> Iterator[Problem]:
    """`site` is as it was read. What is gone on site, `check` reports."""
    where, missed = f"tour {run.tour}", [name for name in run.missed if name in venue.site.features]
    if run.visitor == STEP_FREE and not site.tours[run.tour].step_free:
        barred = [name for name in up_steps(venue, run.tour) if name in missed]
        missed = [name for name in missed if name not in barred]
        if barred and not any(tour.step_free for tour in site.tours.values()):
            cause = f"a visitor who cannot take steps has to skip {', '.join(barred)}"
            yield Problem(where, cause, "Offer her a tour with step_free = true.", "warning")
    if not missed:
        return
    cause = f"the visitor did not hear {', '.join(missed)} to the end"
    if run.visitor != BAD_GPS:
        remedy = "See that she and the guide have room to get there; --trace shows where they went."
        yield Problem(where, cause, remedy)
    elif used_on_site(site):
        remedy = "Make the outer radius larger, or put up a marker or take reference photos there."
        yield Problem(where, f"with a bad GPS {cause}", remedy, "warning")


def overtime(run: Run, site: Site) -> Iterator[Problem]:
    limit = site.kiosk.minutes
    if run.visitor == "follows" and limit and run.seconds > limit * 60:
        cause = f'the tour "{run.tour}" takes {run.seconds / 60:.1f} minutes, of {limit:g} allowed'
        yield Problem(f"{site.file}, kiosk.minutes", cause, "Allow more, or shorten the tour.", "warning")
