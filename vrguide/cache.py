"""Baked results, kept by content hash in the user's cache folder and rebuilt when damaged."""

import hashlib
import os
import uuid
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO

import platformdirs

from vrguide.errors import InputError, announce

MOST_BYTES = 400_000_000  # of each kind; the entries that were least lately used make room
BAKED = ".baked"  # in a bundle, beside the site's own files
SITE_NAME = ("site", "name")  # the entry for it, since a site may be named after its folder
_CHECKSUM_BYTES = 4
_CHUNK = 1 << 16
_PATIENCE = 300.0  # seconds for which to wait for a builder that may be stuck


def cache_folder() -> Path:
    return Path(os.environ.get("VRGUIDE_CACHE") or platformdirs.user_cache_dir("vrguide", appauthor=False))


def bundles_folder() -> Path:
    """Holds a site's folder for each bundle that has been opened."""
    return cache_folder().absolute() / "bundles"


def content_key(*parts: bytes | str) -> str:
    digest = hashlib.sha256()
    for part in parts:
        data = part.encode() if isinstance(part, str) else part
        digest.update(len(data).to_bytes(8, "little"))
        digest.update(data)
    return digest.hexdigest()[:32]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a new file beside `path`, with its suffix, that takes its place only if the block succeeds."""
    draft = path.with_name(f".{path.stem}-{uuid.uuid4().hex[:8]}{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def recall(kind: str, key: str) -> bytes | None:
    """The stored bytes, or None if they are absent or damaged."""
    entry = cache_folder() / kind / key
    try:
        with entry.open("rb") as file:
            checksum, data = file.read(_CHECKSUM_BYTES), file.read()
    except OSError:
        return None
    _mark_used(entry)
    return data if checksum == _checksum([data]) else None


@contextmanager
def opened(kind: str, key: str) -> Iterator[BinaryIO | None]:
    """As `recall`, for what is too large to be held twice."""
    entry = cache_folder() / kind / key
    with ExitStack() as stack:
        sound = None
        with suppress(OSError):
            file = stack.enter_context(entry.open("rb"))
            if file.read(_CHECKSUM_BYTES) == _checksum(iter(lambda: file.read(_CHUNK), b"")):
                file.seek(_CHECKSUM_BYTES)
                sound = file
                _mark_used(entry)
        yield sound


def holds(kind: str, key: str) -> bool:
    """It may yet prove to be damaged."""
    return os.access(cache_folder() / kind / key, os.R_OK)


def store(kind: str, key: str, data: bytes) -> None:
    folder = cache_folder() / kind
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / key) as draft, draft.open("wb") as file:
            file.writelines((_checksum([data]), data))
    except OSError as error:
        raise InputError(
            folder,
            f"cannot write to the cache ({error.strerror})",
            "Free some space, or set VRGUIDE_CACHE to a folder that you can write to.",
        ) from error
    with suppress(OSError):  # another process may be pruning too
        _prune(folder)


def cached(kind: str, key: str, build: Callable[[], bytes]) -> bytes:
    """If another process is building the same, this waits for its result. A full disk costs only time."""
    if (data := recall(kind, key)) is None:
        with sole_builder(kind, key):
            if (data := recall(kind, key)) is None:
                data = build()
                try:
                    store(kind, key, data)
                except InputError as error:
                    _warn_once(cache_folder(), error.cause, error.remedy)
    return data


@dataclass(frozen=True, slots=True)
class Baked:
    """What a bundle brings ready-made. It goes by names, which outlast an upgrade as cache keys do not.

    A name includes the version of its data's format. What is not found is made as for any other site.
    """

    folder: Path | None = None  # None: the site comes from no bundle
    copy_to: Path | None = None  # while a bundle is being made, all that is asked for is put here

    @classmethod
    def of(cls, site_folder: Path) -> "Baked":
        return cls(site_folder / BAKED if site_folder.parent == bundles_folder() else None)

    def get(self, kind: str, name: str, make: Callable[[], bytes]) -> bytes:
        data = self.recall(kind, name) or make()
        self.keep(kind, name, data)
        return data

    def recall(self, kind: str, name: str) -> bytes | None:
        try:
            return (self.folder / kind / content_key(name)).read_bytes() if self.folder else None
        except OSError:
            return None

    def keep(self, kind: str, name: str, data: bytes) -> None:
        if self.copy_to:
            (self.copy_to / kind).mkdir(parents=True, exist_ok=True)
            (self.copy_to / kind / content_key(name)).write_bytes(data)


UNBAKED = Baked()


@contextmanager
def sole_builder(kind: str, key: str) -> Iterator[None]:
    """The system frees the lock of a process that dies. Without the lock, the work is only done twice."""
    from filelock import FileLock  # late: a start with all in the cache needs none

    path = cache_folder() / f".{kind}-{key}.lock"
    with ExitStack() as held:
        with suppress(OSError):  # which includes running out of patience
            held.enter_context(FileLock(path, timeout=_PATIENCE))
        yield
    with suppress(OSError):
        path.unlink()


@lru_cache(maxsize=8)
def _warn_once(folder: Path, cause: str, remedy: str) -> None:
    announce(f"{folder}: {cause}, so each start is slow. {remedy}")


def _mark_used(entry: Path) -> None:
    with suppress(OSError):  # a cache that cannot be written is still of use
        os.utime(entry)


def _prune(folder: Path) -> None:
    newest_first = sorted(os.scandir(folder), key=lambda entry: -entry.stat().st_mtime)
    totals = accumulate(entry.stat().st_size for entry in newest_first)
    for entry, total in list(zip(newest_first, totals, strict=True))[1:]:
        if total > MOST_BYTES:
            Path(entry).unlink()


def _checksum(chunks: Iterable[bytes]) -> bytes:
    total = 0
    for chunk in chunks:
        total = zlib.crc32(chunk, total)
    return total.to_bytes(_CHECKSUM_BYTES, "little")
