"""Keeps a kiosk running: its work is a child process, which is started again when it dies or hangs."""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.process import BaseProcess
from typing import Any, NoReturn

from vrguide.app.console import announce
from vrguide.errors import UserError

_LOOK_EVERY = 0.2  # seconds
_REFUSED = 2  # the exit status for bad input or a missing device
_PR_SET_PDEATHSIG = 1


@dataclass(frozen=True, slots=True)
class Patience:
    """In seconds."""

    starting: float = 1800.0  # the first start may build the site and fetch voices
    frame: float = 60.0
    leaving: float = 10.0  # some runtimes never let go
    first_pause: float = 1.0  # before a restart; it doubles while the work keeps failing
    longest_pause: float = 60.0
    healthy: float = 120.0  # a run this long makes the pause short again
    false_starts: int = 3  # after so many, work that has never shown a frame is given up


class Heart:
    """Memory that both processes share."""

    def __init__(self, *, restarted: bool) -> None:
        self.restarted = restarted
        self._beats: Any = multiprocessing.RawValue(ctypes.c_uint64)
        self._leaving: Any = multiprocessing.RawValue(ctypes.c_bool)

    @property
    def beats(self) -> int:
        return int(self._beats.value)

    @property
    def leaving(self) -> bool:
        return bool(self._leaving.value)

    def beat(self) -> None:
        self._beats.value += 1

    def leave(self) -> None:
        """The work is over on purpose, however its closing goes."""
        self._leaving.value = True


def supervise(
    work: Callable[[Heart], object], on_restart: Callable[[], None], patience: Patience | None = None
) -> int:
    """Gives the exit status. On Windows `work` is pickled."""
    patience = patience or Patience()
    # A fork keeps the loader and libraries with which this process was started, and imports nothing again.
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    signal.signal(signal.SIGTERM, _unwind)
    pause, false_starts, has_run = patience.first_pause, 0, False
    while True:
        heart, began = Heart(restarted=has_run), time.monotonic()
        child = context.Process(target=_attend, args=(work, heart, os.getpid()), name="kiosk")
        child.start()
        try:
            failure = _watch(child, heart, patience)
        finally:
            _dismiss(child, patience.leaving)
        if heart.leaving:
            return 0
        has_run |= heart.beats > 0
        false_starts += not has_run
        if not has_run and child.exitcode == _REFUSED:
            return _REFUSED
        if not has_run and false_starts >= patience.false_starts:
            announce(
                f"The kiosk {failure} before its first picture, {false_starts} times. Run: vrguide doctor"
            )
            return 1
        if time.monotonic() - began > patience.healthy:
            pause = patience.first_pause
        announce(f"The kiosk {failure}. It starts again in {pause:g} s.")
        on_restart()
        time.sleep(pause)
        pause = min(2 * pause, patience.longest_pause)


def _watch(child: BaseProcess, heart: Heart, patience: Patience) -> str:
    """Waits for its end, and says what that was. Looks are counted, so a computer's sleep is no hang."""
    seen, silence = (0, False), 0.0
    while child.is_alive():
        child.join(_LOOK_EVERY)
        before, seen = seen, (heart.beats, heart.leaving)
        silence = silence + _LOOK_EVERY if seen == before else 0.0
        if silence > (patience.leaving if seen[1] else patience.frame if seen[0] else patience.starting):
            child.kill()
            child.join()
            return "stopped answering"
    status = child.exitcode or 0
    return f"was ended by signal {-status}" if status < 0 else f"stopped with status {status}"


def _dismiss(child: BaseProcess, seconds: float) -> None:
    child.terminate()
    child.join(seconds)
    child.kill()
    child.join()


def _attend(work: Callable[[Heart], object], heart: Heart, parent: int) -> None:
    """The child's life. Its own workers leave when their pipes close."""
    _die_with(parent)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches both, and the parent passes it on
    signal.signal(signal.SIGTERM, _unwind)
    try:
        work(heart)
    except UserError as error:
        for line in str(error).splitlines():
            announce(line)
        sys.exit(_REFUSED)


def _die_with(parent: int) -> None:
    if sys.platform == "linux":  # the kernel does it, even to a process that hangs
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)
    else:
        threading.Thread(target=_outlive_nobody, daemon=True).start()


def _outlive_nobody() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _unwind(*_: object) -> NoReturn:
    sys.exit(0)
