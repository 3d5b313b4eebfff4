"""Files that a block or a sequence names. None outside the given folders is ever opened."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from vrguide.files import is_inside

_MOST_STEPS = 12


@dataclass(frozen=True, slots=True)
class Folders:
    roots: tuple[Path, ...] = ()
    _listings: dict[Path, dict[str, str]] = field(default_factory=dict)  # each folder is listed once

    def led_by(self, *inner: Path) -> "Folders":
        """The same, with those searched first."""
        return Folders(tuple(dict.fromkeys((*inner, *self.roots))), self._listings)

    def file(self, name: str, suffixes: tuple[str, ...] = ("",)) -> Path | None:
        return next(filter(Path.is_file, self._matches(name, suffixes)), None)

    def folder(self, name: str) -> Path | None:
        return next(filter(Path.is_dir, self._matches(name, ("",))), None)

    def _matches(self, name: str, suffixes: tuple[str, ...]) -> Iterator[Path]:
        """In any letter case. Paths were written for another machine, so ever shorter endings are tried."""
        steps = PurePosixPath(name.replace("\\", "/")).parts[-_MOST_STEPS:]
        for skipped in range(len(steps)):
            for root in self.roots:
                if (folder := self._walk(root, steps[skipped:-1])) is not None:
                    found = (self._walk(folder, [steps[-1] + suffix]) for suffix in suffixes)
                    yield from self._inside(filter(None, found))

    def _walk(self, path: Path, steps: Iterable[str]) -> Path | None:
        for step in steps:
            if path not in self._listings:
                names: list[str] = []
                with suppress(OSError, ValueError):
                    names = sorted(entry.name for entry in path.iterdir())
                self._listings[path] = {name.casefold(): name for name in names} | {n: n for n in names}
            listing = self._listings[path]
            if (name := listing.get(step) or listing.get(step.casefold())) is None:
                return None
            path /= name
        return path

    def _inside(self, paths: Iterable[Path]) -> Iterator[Path]:
        """A link may lead out."""
        for path in paths:
            with suppress(OSError, RuntimeError):
                real = path.resolve(strict=True)
                if any(is_inside(real, root) for root in self.roots):
                    yield real
