"""The graphics card's work, which cannot be timed without one, against its budget."""

from collections.abc import Iterator

from benchmarks.result import Result
from vrguide.render.work import HEADSET_BUDGET, Work


def against_budget(scene: str, most: Work) -> Iterator[Result]:
    frame, budget = f"{scene}, heaviest frame", HEADSET_BUDGET
    yield Result(f"{frame}: millions of triangles", most.triangles / 1e6, budget.triangles / 1e6)
    yield Result(f"{frame}: draw calls", most.draw_calls, budget.draw_calls)
    yield Result(f"{frame}: MB of textures", most.texture_mb, budget.texture_mb)
