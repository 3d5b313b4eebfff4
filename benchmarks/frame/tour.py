"""The whole tour's frames in wall time, with the rasteriser out."""

import gc
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import numpy as np

from benchmarks.frame.budget import against_budget
from benchmarks.frame.wearing import FRAME_MS, Wearing, without_rasteriser
from benchmarks.result import Result
from vrguide.app.console import announce
from vrguide.app.loading import choose
from vrguide.visit.visitors import Visitor
from vrguide_devices.speech.service import SpeechService

_LONGEST_TOUR = 1800.0  # seconds
_SHOWN = 8  # of the slowest frames


@dataclass(frozen=True, slots=True)
class _Late:
    wall: float
    story: str


def measure() -> Iterator[Result]:
    without_rasteriser()
    programme = choose(None, "en", None)
    with ExitStack() as stack:
        speech = stack.enter_context(SpeechService(announce))
        speech.request(programme.lines())  # into the cache, as after any first visit
        speech.collect(wait=True)
        worn = Wearing(programme, programme.load(), speech, [], stack)
        visit, walls, late = worn.visit, [], []
        frames = worn.frames(Visitor("follows", visit, 0).move)
        next(frames)  # it compiles the shaders, before anything is shown
        pauses = stack.enter_context(_collections())
        for frame in frames:
            walls.append(frame.wall)
            if frame.wall > FRAME_MS:
                stages = ", ".join(f"{stage} {ms:.1f}" for stage, ms in frame.stages.items() if ms >= 0.5)
                story = f"{frame.wall:.1f} ms at {visit.time:.2f} s; CPU {frame.cpu:.1f}: {stages}"
                late.append(_Late(frame.wall, story))
            if visit.progress.ended and not frame.snapshot.voices:
                break
            if visit.time > _LONGEST_TOUR:
                raise SystemExit("The tour did not end.")
    worst = [each.story for each in sorted(late, key=lambda each: -each.wall)[:_SHOWN]]
    summary = (
        f"{len(walls)} frames, {len(visit.progress.heard)} stories; median {np.median(walls):.2f} ms, "
        f"{len(late)} late"
    )
    work = "Whole tour, wall ms of a frame"
    yield Result(f"{work}: 99.9th percentile", float(np.percentile(walls, 99.9)), FRAME_MS, (summary,))
    yield Result(f"{work}: the longest", max(walls), 2 * FRAME_MS, tuple(worst))
    yield Result("Whole tour, CPU ms of the longest collection", max(pauses, default=0.0), FRAME_MS / 3)
    yield from against_budget("Whole tour", worn.heaviest)


@contextmanager
def _collections() -> Iterator[list[float]]:
    pauses: list[float] = []

    def note(phase: str, _: dict[str, int]) -> None:
        now = 1000 * time.thread_time()
        pauses.append(now if phase == "start" else now - pauses.pop())

    gc.callbacks.append(note)
    try:
        yield pauses
    finally:
        gc.callbacks.remove(note)
