"""Runs the benchmarks and prints each figure beside its target."""

import argparse
import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

from benchmarks.result import Result, measure_module

# Each module has a `measure()` that gives results.
ROWS = {
    "crowd": "benchmarks.frame.contest",
    "tour": "benchmarks.frame.tour",
    "software": "benchmarks.frame.software",
    "rehearsal": "benchmarks.rehearsal",
    "start": "benchmarks.start",
    "routes": "benchmarks.routes",
    "blocks": "benchmarks.scheduling",
    "answers": "benchmarks.questions.accuracy",
    "asking": "benchmarks.questions.frames",
    "scans": "benchmarks.scans",
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)}; default: all")
    parser.add_argument("--json", action="store_true", help="print JSON only")
    asked, results = parser.parse_args(), []
    if unknown := [row for row in asked.rows if row not in ROWS]:
        parser.error(f"there is no row {', '.join(unknown)}. Choose from {', '.join(ROWS)}")
    for row in asked.rows or ROWS:
        for result in _measured_apart(row):
            results.append(result)
            if not asked.json:
                print(_as_text(result), flush=True)
    if asked.json:
        print(json.dumps([_as_json(result) for result in results], indent=1))
    return 0 if all(result.met for result in results) else 1


def _measured_apart(row: str) -> list[Result]:
    """A process has one kind of OpenGL driver for life, and no row should inherit another's heap."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        try:
            return process.submit(measure_module, ROWS[row]).result()
        except (Exception, SystemExit) as error:  # the other rows are still worth having
            return [
                Result(f"Runs of {row} that failed", 1, 0, tuple(str(error.__cause__ or error).splitlines()))
            ]


def _as_text(result: Result) -> str:
    bound = f"at {'least' if result.at_least else 'most'} {result.target:.4g}"
    line = f"{'met' if result.met else 'MISSED':6} {result.figure:8.3f}  {bound:14} {result.work}"
    return "\n".join((line, *(" " * 34 + note for note in result.notes)))


def _as_json(result: Result) -> dict[str, object]:
    return {
        "work": result.work,
        "figure": round(result.figure, 4),
        "target": result.target,
        "met": result.met,
        "at_least": result.at_least,
        "notes": result.notes,
    }


if __name__ == "__main__":
    raise SystemExit(main())
