"""How soon the real command shows its first frame in a window, and how much memory it takes. Needs Linux."""

import os
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.day.gauges import descendants
from benchmarks.result import Result
from benchmarks.screen import screen

_COMMAND = (sys.executable, "-m", "vrguide")
_VISIT = 30  # seconds, in which every worker has loaded its models
_WATCH = 0.02  # seconds between looks for the first frame
_WEIGH = 0.5  # and between weighings, which take longer
_CACHES = ("VRGUIDE_CACHE", "NUMBA_CACHE_DIR", "PYTHONPYCACHEPREFIX", "MESA_SHADER_CACHE_DIR")


@dataclass(slots=True)
class Run:
    seconds: float = 0.0  # until the last frame was shown
    cpu: dict[str, float] = field(default_factory=dict)  # seconds by then, by process
    megabytes: dict[str, float] = field(default_factory=dict)  # by process, when together they held most

    def cpu_note(self) -> str:
        return "CPU: " + ", ".join(f"{name} {seconds:.1f} s" for name, seconds in self.cpu.items())

    def memory_note(self) -> str:
        return ", ".join(f"{name} {size:.0f} MB" for name, size in self.megabytes.items())


def measure() -> list[Result]:
    with screen() as display:
        return [_help(), *_cached(display), first_ever(display)]


def _help() -> Result:
    def once() -> float:
        started = time.perf_counter()
        subprocess.run([*_COMMAND, "--help"], env=_environment(), stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - started

    return Result("Seconds for --help, the median of 7", statistics.median(once() for _ in range(7)), 0.3)


def _cached(display: str) -> list[Result]:
    subprocess.run([*_COMMAND, "rehearse"], env=_environment(), capture_output=True)  # speaks every line
    visit(0, DISPLAY=display)
    whole = visit(_VISIT, DISPLAY=display)
    start = sorted((visit(0, False, DISPLAY=display) for _ in range(5)), key=lambda run: run.seconds)[2]
    megabytes = sum(whole.megabytes.values())
    return [
        Result(
            "Seconds to the first frame when cached, the median of 5", start.seconds, 5, (start.cpu_note(),)
        ),
        Result("MB at most, with the workers and software GL", megabytes, 1000, (whole.memory_note(),)),
    ]


def first_ever(display: str) -> Result:
    """With no model, kernel, shader, bytecode or spoken line in any cache. Downloads are not repeated."""
    with TemporaryDirectory() as folder:
        first = visit(0, DISPLAY=display, **{name: str(Path(folder, name)) for name in _CACHES})
    notes = first.cpu_note(), f"Memory: {first.memory_note()}"
    return Result("Seconds to the first frame of the first ever run", first.seconds, 90, notes)


def visit(seconds: float, watched: bool = True, /, **settings: str) -> Run:
    """A visit of no seconds has one frame. Its statistics are saved as soon as that has been shown.

    One that is not `watched` is weighed only at its end, since weighing holds up its memory for a while.
    """
    run, weighed = Run(), 0.0
    with TemporaryDirectory() as folder, Path(folder, "log").open("w+") as log:
        stats, started = Path(folder, "stats.json"), time.perf_counter()
        command = [*_COMMAND, "--seconds", str(seconds), "--stats", str(stats)]
        with subprocess.Popen(command, env=_environment() | settings, cwd=folder, stderr=log) as process:
            while not (stats.exists() and stats.stat().st_size) and process.poll() is None:
                time.sleep(_WATCH)
                run.seconds = time.perf_counter() - started
                if watched and run.seconds > weighed + _WEIGH:
                    weighed = run.seconds
                    _weigh(process.pid, run)
            _weigh(process.pid, run)
        if process.returncode:
            log.seek(0)
            raise SystemExit(log.read())
    return run


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def _weigh(pid: int, run: Run) -> None:
    """By proportional set size, in which the processes share each library's pages."""
    megabytes = {}
    for process in (Path("/proc", str(each)) for each in (pid, *descendants(pid))):
        with suppress(OSError, StopIteration):  # it has just ended
            name = (process / "cmdline").read_text().partition("\0-m\0")[2].partition("\0")[0]
            lines = (process / "smaps_rollup").read_text().splitlines()
            megabytes[name] = next(int(line.split()[1]) for line in lines if line[:4] == "Pss:") * 1024e-6
            ticks = (process / "stat").read_text().rpartition(")")[2].split()[11:13]
            run.cpu[name] = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    if sum(megabytes.values()) > sum(run.megabytes.values()):
        run.megabytes = megabytes
