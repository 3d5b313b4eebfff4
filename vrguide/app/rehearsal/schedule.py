"""Many rehearsals, side by side in processes of their own."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import lru_cache
from multiprocessing.connection import Connection, wait

from vrguide.app.console import announce, progress
from vrguide.app.loading import Programme, find_site
from vrguide.app.rehearsal.run import Run, rehearse
from vrguide.app.simulation import Simulation
from vrguide.errors import InputError
from vrguide.site.problems import Problem, SiteError
from vrguide.site.site import Site
from vrguide_devices.speech.service import SpeechService

_USUAL_MOST_JOBS = 4  # each holds the site, and some a speech model and those for questions too


@dataclass(frozen=True, slots=True)
class Call:
    """One rehearsal that is to be held."""

    tour: str
    language: str
    visitor: str
    seed: int = 0
    seconds: float | None = None

    def held_at(self, site: Site) -> Run:
        simulation = Simulation(Programme(site, self.language, self.tour), self.visitor, self.seed)
        return rehearse(simulation, self.seconds)


def hold(name: str | None, site: Site, calls: Sequence[Call], jobs: int | None) -> list[Run]:
    """In the order of the calls. `name` is that by which `site` was found."""
    _speak_ahead(site, calls)
    jobs = min(jobs or min(_cores(), _USUAL_MOST_JOBS), len(calls))
    held = ((call, call.held_at(site)) for call in calls) if jobs <= 1 else _side_by_side(name, calls, jobs)
    runs: dict[Call, Run] = {}
    with progress("Rehearsing") as report:
        report(f"0 of {len(calls)}", 0.0)
        for call, run in held:
            runs[call] = run
            report(f"{len(runs)} of {len(calls)}", len(runs) / len(calls))
    return [runs[call] for call in calls]


def _speak_ahead(site: Site, calls: Sequence[Call]) -> None:
    """Into the cache, or each process would make the same lines."""
    programmes = [Programme(site, *each) for each in dict.fromkeys((c.language, c.tour) for c in calls)]
    lines = list(dict.fromkeys(line for programme in programmes for line in programme.lines()))
    with SpeechService(announce) as speech, progress("Making the speech") as report:
        for count, line in enumerate(lines):
            report("", count / len(lines))
            speech.request([line])
            speech.collect(wait=True)


def _side_by_side(name: str | None, calls: Sequence[Call], jobs: int) -> Iterator[tuple[Call, Run]]:
    context = multiprocessing.get_context("spawn")  # a fork would copy threads and OpenGL in mid-stride
    over = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(jobs, context, _begin, (over[0],))
    try:
        futures = {pool.submit(_hold_one, name, call): call for call in calls}
        for future in as_completed(futures):
            if isinstance(outcome := future.result(), Problem):
                raise SiteError([outcome])
            yield futures[future], outcome
        pool.shutdown()
    except BrokenProcessPool:
        cause = "a rehearsal's process died, most likely for lack of memory"
        raise InputError("--jobs", cause, "Try again with --jobs 1.") from None
    finally:
        for end in over:
            end.close()
        pool.shutdown(cancel_futures=True)


def _begin(over: Connection) -> None:
    """A worker goes when the other end of `over` is closed, as it is however the command ends."""

    def watch() -> None:
        wait([over])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _hold_one(name: str | None, call: Call) -> Run | Problem:
    try:
        return call.held_at(_site(name))
    except InputError as error:  # which cannot be pickled
        return Problem.of(error)


@lru_cache(maxsize=1)
def _site(name: str | None) -> Site:
    return find_site(name)[0]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
