"""Runs each check in a process of its own, since a broken driver may crash or hang whoever asks it."""

import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from vrguide.app.doctor.findings import Finding, Request
from vrguide.errors import UserError

PATIENCE = 60.0  # seconds for all checks together; a runtime that has to start first takes a third of it


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    examine: Callable[[Request], Iterable[Finding]]  # may raise UserError
    last_resort: str  # the remedy if it crashes or hangs


def examine_all(
    checks: Sequence[Check], request: Request, patience: float = PATIENCE
) -> Iterator[tuple[Check, list[Finding]]]:
    """They run side by side, and come in their order."""
    # A forked process keeps its parent's loader and libraries, which a runtime in a container depends on.
    context = (
        multiprocessing.get_context("fork")
        if sys.platform == "linux"
        else multiprocessing.get_context("spawn")
    )
    deadline = time.monotonic() + patience
    with ExitStack() as stack:
        pipes = []
        for check in checks:
            ours, theirs = context.Pipe(duplex=False)
            process = context.Process(target=_examine, args=(check, request, theirs), daemon=True)
            with theirs:
                process.start()
            stack.callback(_end, process)
            pipes.append(stack.enter_context(ours))
        for check, pipe in zip(checks, pipes, strict=True):
            yield check, list(_findings(check, pipe, deadline))


def _findings(check: Check, pipe: Connection, deadline: float) -> Iterator[Finding]:
    try:
        while pipe.poll(max(deadline - time.monotonic(), 0.0)):
            if (finding := pipe.recv()) is None:
                return
            yield finding
        yield Finding("failed", "it did not answer in time", check.last_resort)
    except (EOFError, OSError):
        yield Finding("failed", "it crashed when it was asked", check.last_resort)


def _end(process: BaseProcess) -> None:
    process.kill()
    process.join(1.0)  # one that is stuck inside a driver cannot be killed


def _examine(check: Check, request: Request, pipe: Connection) -> None:
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (1, 2):  # drivers write pages, below Python
        os.dup2(nowhere, stream)
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    try:
        for finding in check.examine(request):
            pipe.send(finding)
    except UserError as error:
        pipe.send(Finding.of(error))
    except (ImportError, OSError) as error:
        pipe.send(Finding("failed", f"a library cannot be loaded or used ({error})", check.last_resort))
    except Exception as error:  # the report must still name every other check
        pipe.send(Finding("failed", f"it failed ({type(error).__name__}: {error})", check.last_resort))
    pipe.send(None)


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(0)
