"""How much faster than real time the sample tour is rehearsed."""

import time

from benchmarks.result import Result
from vrguide.app.loading import choose
from vrguide.app.rehearsal.run import rehearse
from vrguide.app.simulation import Simulation

_TIMES_REAL = 50.0


def measure() -> list[Result]:
    programme = choose(None, "en", None)
    simulation = Simulation(programme, premises=programme.load())
    rehearse(simulation, None)  # so that all of its speech is in the cache
    began = time.perf_counter()
    run = rehearse(simulation, None)
    took = time.perf_counter() - began
    if run.missed or not run.ended:
        raise SystemExit(f"The rehearsal did not give the whole tour: it missed {', '.join(run.missed)}.")
    note = f"{run.seconds:.0f} s with {len(run.presented)} stops, in {took:.1f} s of wall time after loading"
    work = "Rehearsal without a trace, times real time"
    return [Result(work, run.seconds / took, _TIMES_REAL, (note,), at_least=True)]
