"""Files that a block or a sequence names. None outside the given folders is ever opened."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from vrguide.files import find_file

_MOST_STEPS = 12


def find_inside(folders: Iterable[Path], name: str, suffixes: Iterable[str] = ("",)) -> Path | None:
    return next((path for path in candidates(folders, name, suffixes) if path.is_file()), None)


def candidates(folders: Iterable[Path], name: str, suffixes: Iterable[str] = ("",)) -> Iterator[Path]:
    """Paths were written for another machine's folders, so ever shorter endings of the name are tried."""
    steps = PurePosixPath(name.replace("\\", "/")).parts[-_MOST_STEPS:]
    roots = [folder.resolve() for folder in folders]
    for skipped, step in enumerate(steps):
        if "/" in step or ":" in step:  # a root or a drive
            continue
        for root in roots:
            for suffix in suffixes:
                with suppress(OSError, ValueError, RuntimeError):
                    path = find_file(root, "/".join(steps[skipped:]) + suffix).resolve()
                    if any(map(path.is_relative_to, roots)) and path.exists():
                        yield path
