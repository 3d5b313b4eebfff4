"""A process for slow work, at low priority, which leaves with its parent. Both ends of its pipes are here."""

import os
import queue
import struct
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO

Message = tuple[int, bytes]  # its kind and its body

INTERRUPT_CHECK = 0.2  # seconds; on Windows, Ctrl-C cannot end a wait
_HEADER = struct.Struct("<BI")  # kind, length
_NICENESS = 5


class Worker:
    """The parent's end, for one thread to use; any may `close` it. A dead process shows as an OSError."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False

    def send(self, kind: int, body: bytes) -> None:
        """Starts the process if there is none."""
        if self._closed:
            raise BrokenPipeError
        process = self._process or _start(self._module)  # outside the lock, so that closing never waits
        with self._lock:
            self._process = process
            if self._closed:
                raise BrokenPipeError
        assert process.stdin
        _write(process.stdin, kind, body)

    def receive(self) -> Message:
        assert self._process
        assert self._process.stdout
        return _read(self._process.stdout)

    @contextmanager
    def watched(self, patience: float) -> Iterator[None]:
        """If the block lasts longer than these seconds, the process is taken to hang, and dies."""
        watchdog = threading.Timer(patience, self._kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            yield
        finally:
            watchdog.cancel()

    def dismiss(self) -> None:
        """Ends the process. The next message starts another."""
        with self._lock:
            process, self._process = self._process, None
        if process:
            with suppress(OSError), process:  # closes the pipes, which may be broken, and waits
                process.kill()

    def close(self) -> None:
        """Breaks off whatever the thread is waiting for. That thread must still `dismiss`."""
        with self._lock:
            self._closed = True
        self._kill()

    def _kill(self) -> None:
        with self._lock:
            if self._process:
                self._process.kill()


def attend(*, awaited: bool = False) -> tuple[Callable[[], Message], Callable[[int, bytes], None]]:
    """The worker's end: how it receives and how it sends. Call it before any slow import.

    One that is `awaited` keeps its priority: on a busy machine the parent would wait far longer for it.
    """
    if sys.platform != "win32" and not awaited:  # on Windows the parent sets the priority
        os.nice(_NICENESS)
    # The pipes leave the standard streams, so that nothing a library prints can garble an answer.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    jobs: queue.SimpleQueue[Message] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    return jobs.get, lambda kind, body: _write(answers, kind, body)


def _listen(requests: IO[bytes], jobs: "queue.SimpleQueue[Message]") -> None:
    with suppress(OSError):
        while True:
            jobs.put(_read(requests))
    os._exit(0)  # the parent is gone, however it went: leave even in the middle of a job


def _start(module: str) -> subprocess.Popen[bytes]:
    """In a process group of its own, where Ctrl-C does not reach it."""
    flags, group = 0, None
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS
    else:
        group = 0
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        creationflags=flags,
        process_group=group,
    )


def _write(pipe: IO[bytes], kind: int, body: bytes) -> None:
    pipe.write(_HEADER.pack(kind, len(body)))
    pipe.write(body)
    pipe.flush()


def _read(pipe: IO[bytes]) -> Message:
    kind, length = _HEADER.unpack(_read_exactly(pipe, _HEADER.size))
    return kind, _read_exactly(pipe, length)


def _read_exactly(pipe: IO[bytes], length: int) -> bytes:
    data = pipe.read(length)
    if len(data) < length:
        raise BrokenPipeError
    return data
