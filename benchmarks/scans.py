"""Imports a textured scan of two million triangles in centimetres, Z up and at UTM coordinates, and a tenth.

Alone: `python -m benchmarks.scans`. It reads the import's memory as Linux reports it.
"""

import resource
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.result import Result
from benchmarks.ruin_scan import UTM, make_scan, true_colour, true_height, write_obj
from vrguide.assets.gltf_reader import read_model
from vrguide.assets.model import Model
from vrguide.authoring.scans.importing import import_scan
from vrguide.authoring.scans.job import Options
from vrguide.authoring.scans.looks import texels
from vrguide.site.scan import Scan

TRIANGLES, PIXELS = 2_000_000, 8192


def measure() -> list[Result]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _import(folder, TRIANGLES // 200, PIXELS // 16)  # compiles the kernels
        _, small_cpu, _ = _import(folder, TRIANGLES // 10, round(PIXELS / 10**0.5))
        seconds, cpu, scan = _import(folder, TRIANGLES, PIXELS)
        memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024
        height, colour = errors(read_model(folder / "site.glb"), scan)
    return [
        Result("scan of 2 M triangles: seconds to import", seconds, 180),
        Result("scan of 2 M triangles: GB at the peak", memory / 1e9, 4),
        Result("scan: CPU time against a tenth of it, both reduced to 15%", cpu / small_cpu, 13),
        Result("scan as reduced: median cm from the true surface (its noise is 1 cm)", height * 100, 1),
        Result("scan as reduced: mean error of colour, of 255", colour, 3),
    ]


def errors(model: Model, scan: Scan) -> tuple[float, float]:
    """The median in height and the mean in colour, at the middles of the textured triangles."""
    heights, colours = [], []
    for each in (primitive for mesh in model.meshes for primitive in mesh.primitives if primitive.uvs):
        east, north, up = (scan.from_site(each.positions[each.triangles].mean(axis=1)) / 100 - UTM).T
        heights.append(np.abs(up - true_height(east, north)))
        colours.append(
            np.abs(texels(each, each.uvs[0][each.triangles].mean(axis=1)) - true_colour(east, north))
        )
    return float(np.median(np.concatenate(heights))), float(np.concatenate(colours).mean())


def _import(folder: Path, triangles: int, pixels: int) -> tuple[float, float, Scan]:
    """Seconds by the clock and of the processor. Unit and axis are left to be guessed."""
    write_obj(make_scan(triangles, pixels), folder / "ruin.obj")
    options = Options(most_triangles=Options().most_triangles * triangles // TRIANGLES)
    started, before = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    scan = import_scan(folder / "ruin.obj", folder / "site.glb", options).scan
    return time.perf_counter() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, scan


if __name__ == "__main__":
    for result in measure():
        print(f"{result.figure:7.2f}  at most {result.target:<4g} {result.work}")
