"""A frame's CPU time with so many characters: python -m benchmarks.frame.crowd 5 20 100"""

import argparse
import cProfile
import json
import pstats
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from benchmarks.frame.extras import Onlooker, Prompter, find_extras, lines, peopled
from benchmarks.frame.wearing import EYE_SIZE, HERTZ, Timed, Wearing, without_rasteriser
from vrguide.app.console import announce
from vrguide.app.loading import Premises, Programme, choose
from vrguide.frame import Snapshot
from vrguide.site.site import GUIDE
from vrguide_devices.speech.service import SpeechService

_SETTLING = 3.0  # seconds, by when the last of a hundred has his blocks
_PICTURE_EYE = (720, 720)
_COUNTED_EVERY = 30  # frames
_STIRRING = 0.001  # metres


def run(
    programme: Programme,
    premises: Premises,
    count: int,
    seconds: float,
    profile: AbstractContextManager[object] | None = None,
) -> dict[str, Any]:
    """Times are means, since a third of the frames have no tick and a median would favour either kind."""
    cpu, stages, busy, shapes = [], [], [], []
    with _crowd(programme, premises, count, EYE_SIZE) as (worn, prompter, frames):
        troupe, bodies = worn.visit.troupe, worn.visit.troupe.bodies
        for _ in islice(frames, round(_SETTLING * HERTZ)):
            pass
        with profile or nullcontext():
            for frame in islice(frames, round(seconds * HERTZ)):
                cpu.append(frame.cpu)
                stages.append(frame.stages)
                if len(cpu) % _COUNTED_EVERY == 1:
                    busy.append((sum(body.walking for body in bodies.values()), len(troupe.company.speaking)))
                    shapes.append(_shapes(frame.snapshot))
    walking, talking = np.mean(busy, axis=0).tolist()
    return {
        "characters": len(bodies),
        "mean_ms": float(np.mean(cpu)),
        "p99_ms": float(np.percentile(cpu, 99)),
        "stages_ms": {
            name: float(np.mean([each.get(name, 0.0) for each in stages]))
            for name in sorted(set().union(*stages))
        },
        "walking": walking,
        "talking": talking,
        "moving": sum(_stirs(name, shapes) for name in bodies),
        "loudest": worn.loudest,
        "work": asdict(worn.heaviest),
        "warnings": [warning.message for warning in prompter.warnings[:3]],
    }


def photograph(programme: Programme, premises: Premises, count: int, picture: Path) -> None:
    """Both eyes, with the characters and without. It needs a rasteriser."""
    with _crowd(programme, premises, count, _PICTURE_EYE) as (worn, _, frames):
        with worn.undrawn():
            for _ in islice(frames, round(_SETTLING * HERTZ)):
                pass
        *_, last = islice(frames, 3)
        for actors, file in ((last.snapshot.actors, picture), ((), without_people(picture))):
            Image.fromarray(worn.picture(replace(last.snapshot, actors=actors))).save(file)


@contextmanager
def _crowd(
    programme: Programme, premises: Premises, count: int, eye_size: tuple[int, int]
) -> Iterator[tuple[Wearing, Prompter, Iterator[Timed]]]:
    extras = find_extras(premises.venue.ground, count)
    premises, prompter = peopled(premises, extras), Prompter(extras)
    programme = replace(programme, site=premises.venue.site)
    with ExitStack() as stack:
        speech = stack.enter_context(SpeechService(announce))
        speech.request(lines(programme.site))  # into the cache
        speech.collect(wait=True)
        worn = Wearing(programme, premises, speech, [prompter], stack, eye_size)
        visit, watch = worn.visit, worn.stopwatch
        visit.take_over(GUIDE)
        watch.watch("- steps and cues", visit.troupe, "tick")
        watch.watch("- poses", visit.troupe, "poses")
        watch.watch("reading and planning", prompter, "prompt")
        yield worn, prompter, worn.frames(Onlooker().move, lambda: prompter.prompt(visit))


def _shapes(snapshot: Snapshot) -> dict[str, float]:
    """A number for each actor that changes when his limbs move, and not when he is moved as a whole."""
    places = {pose.actor: pose.site_from_joint[:, :3, 3] for pose in snapshot.actors}
    return {name: float(np.linalg.norm(joints - joints[0], axis=1).sum()) for name, joints in places.items()}


def _stirs(name: str, shapes: list[dict[str, float]]) -> bool:
    return bool(np.ptp([each[name] for each in shapes]) > _STIRRING)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="+", type=int, metavar="CHARACTERS")
    parser.add_argument("--seconds", type=float, default=4.0, help="of the visit")
    parser.add_argument("--profile", type=Path, help="save cProfile's file, and print its top")
    parser.add_argument("--picture", type=Path, help="time nothing, but draw the first crowd and save it")
    asked = parser.parse_args()
    programme = choose(None, "en", None)
    premises, profile = programme.load(), cProfile.Profile() if asked.profile else None
    if asked.picture:
        photograph(programme, premises, asked.counts[0], asked.picture)
        return
    without_rasteriser()
    for count in asked.counts:
        result = run(programme, premises, count, asked.seconds, profile)
        print(json.dumps(json.loads(json.dumps(result), parse_float=lambda text: round(float(text), 2))))
    if profile:
        profile.dump_stats(asked.profile)
        pstats.Stats(profile).strip_dirs().sort_stats("cumulative").print_stats(50)


def without_people(picture: Path) -> Path:
    return picture.with_stem(f"{picture.stem}-empty")


if __name__ == "__main__":
    main()
