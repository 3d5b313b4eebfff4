"""Runs every benchmark and prints its figures."""

import argparse
import json

from benchmarks import scans, scheduling
from benchmarks.questions import accuracy, frames


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print JSON only")
    as_json = parser.parse_args().json
    results = [*scheduling.measure(), *accuracy.measure(), *frames.measure(), *scans.measure()]
    if as_json:
        rows = [
            {"work": r.work, "figure": round(r.figure, 4), "target": r.target, "met": r.met} for r in results
        ]
        print(json.dumps(rows, indent=1))
    else:
        for r in results:
            print(f"{'met   ' if r.met else 'MISSED'} {r.figure:7.3f}  at most {r.target:<4g} {r.work}")
    return 0 if all(result.met for result in results) else 1


if __name__ == "__main__":
    raise SystemExit(main())
