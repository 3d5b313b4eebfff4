"""A frame's CPU time with so many characters: python -m benchmarks.frame.crowd 5 20 100"""

import argparse
import cProfile
import json
import pstats
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from benchmarks.frame.extras import Onlooker, Prompter, find_extras, lines, peopled
from benchmarks.frame.wearing import EYE_SIZE, HERTZ, Wearing, without_rasteriser
from vrguide.app.console import announce
from vrguide.app.loading import Premises, Programme, choose
from vrguide.site.site import GUIDE
from vrguide_devices.speech.service import SpeechService

_SETTLING = 3.0  # seconds, by when the last of a hundred has his blocks
_PICTURE_EYE = (720, 720)


def run(
    programme: Programme,
    premises: Premises,
    count: int,
    seconds: float,
    profile: cProfile.Profile | None = None,
    picture: Path | None = None,
) -> dict[str, Any]:
    extras = find_extras(premises.venue.ground, count)
    premises, prompter = peopled(premises, extras), Prompter(extras)
    programme = replace(programme, site=premises.venue.site)
    with ExitStack() as stack:
        speech = stack.enter_context(SpeechService(announce))
        speech.request(lines(programme.site))
        speech.collect(wait=True)
        worn = Wearing(programme, premises, speech, [prompter], stack, _PICTURE_EYE if picture else EYE_SIZE)
        visit, watch = worn.visit, worn.stopwatch
        visit.take_over(GUIDE)
        watch.watch("- steps and cues", visit.troupe, "tick")
        watch.watch("- poses", visit.troupe, "poses")
        watch.watch("reading and planning", prompter, "prompt")
        frames = worn.frames(Onlooker().move, lambda: prompter.prompt(visit))
        with worn.undrawn() if picture else nullcontext():
            for _ in islice(frames, round(_SETTLING * HERTZ)):
                pass
        cpu, stages, busy = [], [], []
        with profile or nullcontext():
            for frame in islice(frames, 3 if picture else round(seconds * HERTZ)):
                cpu.append(frame.cpu)
                stages.append(frame.stages)
                if len(cpu) % 30 == 1:
                    bodies = visit.troupe.bodies.values()
                    busy.append((sum(body.walking for body in bodies), len(frame.snapshot.voices)))
        if picture:
            Image.fromarray(worn.target.read()).save(picture)
    return {
        "characters": len(visit.troupe.bodies),
        "mean_ms": float(np.mean(cpu)),
        "p99_ms": float(np.percentile(cpu, 99)),
        "stages_ms": {
            name: float(np.mean([each.get(name, 0.0) for each in stages]))
            for name in sorted(set().union(*stages))
        },
        "walking": float(np.mean(busy, axis=0)[0]),
        "talking": float(np.mean(busy, axis=0)[1]),
        "loudest": worn.loudest,
        "warnings": [warning.message for warning in prompter.warnings[:3]],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="+", type=int, metavar="CHARACTERS")
    parser.add_argument("--seconds", type=float, default=4.0, help="of the visit")
    parser.add_argument("--profile", type=Path, help="save cProfile's file, and print its top")
    parser.add_argument("--picture", type=Path, help="really draw, and save the last frame")
    asked = parser.parse_args()
    if not asked.picture:
        without_rasteriser()
    programme = choose(None, "en", None)
    premises, profile = programme.load(), cProfile.Profile() if asked.profile else None
    for count in asked.counts:
        result = run(programme, premises, count, asked.seconds, profile, asked.picture)
        print(json.dumps(json.loads(json.dumps(result), parse_float=lambda text: round(float(text), 2))))
    if profile:
        profile.dump_stats(asked.profile)
        pstats.Stats(profile).strip_dirs().sort_stats("cumulative").print_stats(50)


if __name__ == "__main__":
    main()
