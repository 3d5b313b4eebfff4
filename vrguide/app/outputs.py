"""Files that a command writes."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path

from vrguide.errors import InputError, announce
from vrguide.visit.trace import Trace
from vrguide.visit.visit import Witness


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            path, f"cannot be written ({error.strerror})", "Choose another place, or make room."
        ) from None


def check_writable(*paths: Path | None) -> None:
    """Fails now rather than after minutes of work. It leaves an existing file as it is."""
    for path in filter(None, paths):
        with writing(path):
            if path.exists() or path.is_symlink():
                if not path.is_fifo():
                    path.open("ab").close()
            else:
                path.touch()
                path.unlink()


@contextmanager
def tracing(path: Path | None, *, dispensable: bool = False) -> Iterator[list[Witness]]:
    """The witness that writes a trace, if one is wanted. Unbuffered, so that it can be followed live.

    When the disk fills, a `dispensable` trace ends with its last whole line, and the visit goes on.
    """
    if path is None:
        yield []
        return
    with writing(path):
        file = path.open("wb", buffering=0)

    def write(line: str) -> None:
        if file.closed:
            return
        try:
            with writing(path):
                _append_whole(file, line.encode() + b"\n")
        except InputError as error:
            if not dispensable:
                raise
            file.close()
            announce(f"{error} The trace ends here, and the visit goes on.")

    with file:
        yield [Trace(write)]


def _append_whole(file: FileIO, data: bytes) -> None:
    written = 0
    try:
        while written < len(data):  # the last write before a disk is full is a short one
            written += file.write(data[written:])
    except OSError:
        with suppress(OSError):  # as for a pipe
            file.truncate(file.tell() - written)
        raise
