"""What a process holds, asked of Linux, OpenGL and OpenAL themselves, and whether it grows."""

import ctypes
import os
import statistics
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from vrguide_devices.audio.library import openal

Holdings = Mapping[str, float]

# Each is below what 250 visits would add, if every one kept 50 kB, 40 small objects or a tenth of a handle.
ALLOWED_GROWTH: Holdings = {
    "memory_mb": 12,
    "workers_memory_mb": 12,
    "python_blocks": 10_000,
    "opengl_objects": 8,
    "openal_objects": 8,
    "file_handles": 0,
    "threads": 0,
    "processes": 0,
}
FEWEST_READINGS = 8
_GL_KINDS = (
    *("Buffer", "Texture", "Framebuffer", "Renderbuffer", "VertexArray"),
    *("Sampler", "Query", "Program", "Shader"),
)
_AL_KINDS = ("Buffer", "Source", "Filter", "Effect", "AuxiliaryEffectSlot")
_LONGEST_GAP = 1000  # between names in use, where the lowest that is free is given out, as by OpenAL Soft


@dataclass(frozen=True, slots=True)
class Trend:
    """Medians, since what is held at any moment depends on who came last."""

    gauge: str
    early: float  # in the second quarter; in the first, caches fill
    late: float  # in the last quarter
    most: float

    @property
    def flat(self) -> bool:
        return self.late - self.early <= ALLOWED_GROWTH[self.gauge]


def trends(readings: Sequence[Holdings]) -> list[Trend]:
    quarter = len(readings) // 4
    series = {gauge: [reading[gauge] for reading in readings] for gauge in ALLOWED_GROWTH}
    middle = statistics.median_low
    return [
        Trend(gauge, middle(values[quarter : 2 * quarter]), middle(values[-quarter:]), max(values))
        for gauge, values in series.items()
    ]


def holdings() -> Holdings:
    """Both contexts must be current. It collects no garbage, since the product would not do so here."""
    workers = descendants(os.getpid())
    return {
        "memory_mb": round(_memory_mb(os.getpid()), 1),
        "workers_memory_mb": round(sum(map(_memory_mb, workers)), 1),
        "python_blocks": sys.getallocatedblocks(),
        "opengl_objects": sum(map(_opengl_objects, _GL_KINDS)),
        "openal_objects": sum(_names_in_use(openal_exists(kind)) for kind in _AL_KINDS),
        "file_handles": len(list(Path("/proc/self/fd").iterdir())),
        "threads": len(list(Path("/proc/self/task").iterdir())),
        "processes": 1 + len(workers),
    }


def descendants(parent: int) -> list[int]:
    """Those that have died and not been waited for count too."""
    parents = {}
    for file in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            parents[int(file.parent.name)] = int(file.read_text().rpartition(")")[2].split()[1])
    family = [parent]
    for member in family:
        family += [child for child, its_parent in parents.items() if its_parent == member]
    return family[1:]


def _memory_mb(process: int) -> float:
    """Resident or swapped out. Pages of files are left out: the system takes them back as it likes."""
    with suppress(OSError):
        rows = (line.split() for line in Path(f"/proc/{process}/status").read_text().splitlines())
        return sum(int(row[1]) for row in rows if row[0] in ("RssAnon:", "RssShmem:", "VmSwap:")) / 1000
    return 0.0


def _opengl_objects(kind: str) -> int:
    """Mesa may never give out a name twice, so the search goes at least as far as a new one."""
    from OpenGL import GL

    if kind in ("Program", "Shader"):  # they share their names
        GL.glDeleteProgram(newest := GL.glCreateProgram())
    else:
        plural, names = "Queries" if kind == "Query" else f"{kind}s", (ctypes.c_uint * 1)()
        getattr(GL, f"glGen{plural}")(1, names)
        newest = names[0]
        getattr(GL, f"glDelete{plural}")(1, names)
    return _names_in_use(getattr(GL, f"glIs{kind}"), newest)


def openal_exists(kind: str) -> Callable[[int], object]:
    address = openal().alcGetProcAddress(None, f"alIs{kind}".encode())
    return ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_uint)(address)


def _names_in_use(exists: Callable[[int], object], newest: int = 0) -> int:
    count = name = latest = 0
    while (name := name + 1) < max(latest, newest) + _LONGEST_GAP:
        if exists(name):
            count, latest = count + 1, name
    return count
