"""An hour on a site with each kind of visitor: python -m benchmarks.hour [--site SITE] [VISITOR ...]"""

import argparse
import json
import sys
from typing import Any

from benchmarks.endurance import Endurance
from vrguide.app.console import announce
from vrguide.app.interpreter import Interpreter
from vrguide.app.loading import choose
from vrguide.frame import FrameInput
from vrguide.visit.venue import Venue
from vrguide.visit.visit import Visit
from vrguide.visit.visitors import KINDS, Visitor
from vrguide_devices.questions.service import QuestionService
from vrguide_devices.speech.service import SpeechService

_FRAME = 0.1  # seconds; the visit still runs all of its ticks


def endure(venue: Venue, speech: SpeechService, kind: str, seconds: float, seed: int) -> dict[str, Any]:
    watch, site = Endurance(), venue.site
    visit = Visit(venue, site.languages[0], next(iter(site.tours)), seed, [watch])
    visitor = Visitor(kind, visit, seed)
    with QuestionService(site, announce, patient=True) as questions:
        interpreter = Interpreter(questions)
        for frame in range(round(seconds / _FRAME)):
            said, heard = speech.collect(wait=True), interpreter.hear(wait=True)
            given = FrameInput(frame * _FRAME, *visitor.move(_FRAME), utterances=said, hearing=heard)
            snapshot = visit.advance(given, posed=False)
            speech.request(snapshot.wanted)
            interpreter.heed(snapshot.talk)
    return {
        "visitor": kind,
        "seconds": seconds,
        "walked_m": {name: round(record.walked) for name, record in watch.records.items()},
        "closest_m": round(watch.closest, 2),
        "longest_s": {state: round(value, 1) for state, value in watch.longest.items()},
        "events": watch.events,
        "warnings": [repr(warning) for warning in watch.warnings],
        "fingerprint": watch.fingerprint,
        "problems": [str(problem) for problem in watch.problems],
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("visitors", nargs="*", metavar="VISITOR", help=f"of {', '.join(KINDS)}; default: all")
    parser.add_argument("--site")
    parser.add_argument("--seconds", type=float, default=3600.0)
    parser.add_argument("--seed", type=int, default=0)
    asked = parser.parse_args()
    if unknown := set(asked.visitors) - KINDS.keys():
        parser.error(f"there is no visitor {', '.join(sorted(unknown))}")
    venue, faults = choose(asked.site, None, None).load().venue, 0
    with SpeechService(announce) as speech:
        for kind in asked.visitors or KINDS:
            result = endure(venue, speech, kind, asked.seconds, asked.seed)
            print(json.dumps(result), flush=True)
            faults += len(result["problems"])
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
