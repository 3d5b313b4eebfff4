"""A bundle runs from a copy in the cache, which is compared with it at each start and mended."""

import os
import shutil
import zipfile
import zlib
from pathlib import Path

from filelock import FileLock

from vrguide.app.bundles import archive
from vrguide.app.console import progress
from vrguide.cache import bundles_folder, replacing, sole_builder
from vrguide.errors import InputError

KEPT = 3  # copies, besides those that a running program uses
_NAME_DIGITS = 16  # short, for Windows' 260 characters
_CHUNK = 1 << 20
_NOTICEABLE_BYTES = 100_000_000

_held: dict[Path, FileLock] = {}  # until this process ends


def open_bundle(path: Path) -> Path:
    """The site's folder. The bundle's file is not needed afterwards, so its stick may be pulled out."""
    with archive.verified(path) as (packed, digest):
        if not any(name.casefold() == "site.toml" for name in packed.namelist()):
            raise archive.damaged(path, "the bundle holds no site.toml")
        folder = bundles_folder() / digest[:_NAME_DIGITS]
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with sole_builder("bundles", "all"):
                _hold(folder)
                _prune(folder.parent)
                _remove_strangers(folder, {folder / name for name in packed.namelist()})
                unpack(packed, packed.infolist(), folder)
                os.utime(folder)
        except OSError as error:
            remedy = "Free some space, or set VRGUIDE_CACHE to a folder that you can write to."
            raise InputError(path, f"cannot be unpacked into {folder} ({error.strerror})", remedy) from None
    return folder


def unpack(packed: zipfile.ZipFile, entries: list[zipfile.ZipInfo], folder: Path) -> None:
    """Those that are not there already, and whole."""
    due = [entry for entry in entries if not _intact(folder / entry.filename, entry)]
    slow = sum(entry.file_size for entry in due) > _NOTICEABLE_BYTES
    with progress("Unpacking the bundle") as report:
        for done, entry in enumerate(due):
            if slow:
                report("", done / len(due))
            (file := folder / entry.filename).parent.mkdir(parents=True, exist_ok=True)
            with replacing(file) as draft, packed.open(entry) as given, draft.open("wb") as copy:
                shutil.copyfileobj(given, copy, _CHUNK)


def _intact(file: Path, entry: zipfile.ZipInfo) -> bool:
    if not file.is_file() or file.stat().st_size != entry.file_size:
        return False
    checksum = 0
    with file.open("rb") as opened:
        while chunk := opened.read(_CHUNK):
            checksum = zlib.crc32(chunk, checksum)
    return checksum == entry.CRC


def _remove_strangers(folder: Path, wanted: set[Path]) -> None:
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in (*folders, *files)):
            if path.is_symlink() or not (path.is_dir() or path in wanted):
                path.unlink()


def _hold(folder: Path) -> None:
    """The system frees the lock of a process that dies."""
    if folder not in _held:
        _held[folder] = FileLock(folder.with_name(f"{folder.name}.{os.getpid()}.lock"), thread_local=False)
        _held[folder].acquire()


def _is_held(lock: Path) -> bool:
    """One that is not is removed."""
    if lock.name.endswith(f".{os.getpid()}.lock"):
        return True
    try:
        with FileLock(lock, timeout=0):
            pass
    except OSError:  # which a time-out is
        return True
    lock.unlink(missing_ok=True)
    return False


def _prune(home: Path) -> None:
    names = {lock.name.partition(".")[0] for lock in home.glob("*.lock") if _is_held(lock)}
    idle = [folder for folder in home.iterdir() if folder.is_dir() and folder.name not in names]
    for folder in sorted(idle, key=lambda folder: -folder.stat().st_mtime)[KEPT:]:
        shutil.rmtree(folder, ignore_errors=True)
