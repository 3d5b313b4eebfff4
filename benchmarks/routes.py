"""What the search for a way costs on the sample site, between places drawn at random."""

import time

import numpy as np

from benchmarks.result import Result
from vrguide.app.loading import choose
from vrguide.nav.baked import BakedGround
from vrguide.space import as_point

_PAIRS = 200
_FRAME = 1 / 90


def measure() -> list[Result]:
    ground = choose(None, "en", None).load().venue.ground
    assert isinstance(ground, BakedGround)
    places = np.random.default_rng(0).choice(ground.grid.points[ground.grid.clearance > 0.5], (_PAIRS, 2))
    seconds = []
    for number, (start, goal) in enumerate(places):
        began = time.thread_time()
        ground.route(as_point(start), as_point(goal), step_free=bool(number % 2))
        seconds.append(time.thread_time() - began)
    note = f"median {np.median(seconds) * 1000:.2f} ms. Half are step-free, and some of those have no way"
    return [Result(f"The slowest of {_PAIRS} routes, in 90 Hz frames", max(seconds) / _FRAME, 0.5, (note,))]
