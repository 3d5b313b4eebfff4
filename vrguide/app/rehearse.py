"""`vrguide rehearse`: a visit with no picture or sound."""

from typing import Any

from vrguide.app.checking.ground import ground_problems
from vrguide.app.minutes import Minutes
from vrguide.app.simulation import Simulation
from vrguide.site.problems import Problem


def rehearse(simulation: Simulation, seconds: float | None) -> dict[str, Any]:
    minutes = Minutes(simulation.programme)
    visit = simulation.play(
        lambda _, time: minutes.over(time) or (seconds is not None and time > seconds), minutes
    )
    problems = [*ground_problems(visit.venue), *minutes.problems]
    if minutes.over(visit.time + 1) and minutes.missed:  # and not merely cut short
        cause = f"the visitor did not hear {', '.join(minutes.missed)} to the end"
        remedy = "See that she and the guide have room to get there; --trace shows where they went."
        problems.append(Problem(f"tour {simulation.programme.tour}", cause, remedy))
    return {
        "seconds": round(visit.time, 2),
        "presented": minutes.presented,
        "missed": minutes.missed,
        "aborted": minutes.aborted,
        "problems": [problem.as_row() for problem in problems],
    }
