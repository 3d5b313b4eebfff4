"""Saves several files of a site as one: after a kill or a power cut it has all of them or none.

Each is first written beside its place. A journal that names them is the point of no return: whoever next
reads the site and finds it moves the rest into place.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from vrguide.errors import InputError
from vrguide.files import is_inside, site_file

_JOURNAL = ".vrguide-saving.json"
_FORMAT = {"format": "vrguide-saving", "version": 1}
_MOST_JOURNAL_BYTES = 1_000_000


def save_together(folder: Path, files: Mapping[str, bytes | None]) -> None:
    """None removes a file. Raises before it changes anything if one of them cannot be written."""
    finish_saving(folder)
    journal, path = folder / _JOURNAL, folder
    try:
        entries = {}
        for name, data in files.items():
            if (path := folder / name).exists():
                path.open("r+b").close()  # Windows refuses this while Excel has the file
            entries[name] = [_digest(path), None if data is None else hashlib.sha256(data).hexdigest()]
            if data is not None:
                path.parent.mkdir(parents=True, exist_ok=True)
                write_through(_waiting(path), data)
                with suppress(OSError):
                    shutil.copymode(path, _waiting(path))
        path = folder
        write_through(_waiting(journal), json.dumps({**_FORMAT, "files": entries}).encode())
        _waiting(journal).replace(journal)
    except OSError as error:
        for name in (*files, _JOURNAL):
            with suppress(OSError):
                _waiting(folder / name).unlink()
        raise _refusal(path, error) from None
    _flush(folder)
    finish_saving(folder)


def finish_saving(folder: Path) -> None:
    """A file that was changed since the save began stays, and ours is put beside it."""
    journal = folder / _JOURNAL
    if (entries := _entries(journal)) is None:
        return
    path = folder
    try:
        for name, (old, new) in entries.items():
            path = folder / name
            untouched = _digest(path) == old
            with suppress(FileNotFoundError):  # it is in place already
                if new is None and untouched:
                    path.unlink()
                elif new is not None and _digest(_waiting(path)) == new:
                    _waiting(path).replace(path if untouched else path.with_stem(f"{path.stem} (editor)"))
        _flush(folder)
        journal.unlink(missing_ok=True)
    except OSError as error:
        raise _refusal(path, error) from None


def write_through(path: Path, data: bytes) -> None:
    """Returns when the bytes are on the disk. A link of that name is replaced, not followed."""
    path.unlink(missing_ok=True)
    with path.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def is_plain_name(folder: Path, name: str) -> bool:
    """Whether it names a file in the folder, on every system."""
    try:
        site_file(folder, name)
    except InputError:
        return False
    return "\0" not in name and ".." not in Path(name).parts and is_inside(folder / name, folder)


def _entries(journal: Path) -> dict[str, tuple[str | None, str | None]] | None:
    """The digests of each file before and after."""
    try:
        with journal.open("rb") as file:
            data = file.read(_MOST_JOURNAL_BYTES)
    except (OSError, ValueError):
        return None
    with suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError):
        stored = json.loads(data)
        if _FORMAT.items() <= stored.items() and all(
            is_plain_name(journal.parent, n) for n in stored["files"]
        ):
            return {name: (old, new) for name, (old, new) in stored["files"].items()}
    raise InputError(journal, "this record of an unfinished save cannot be used", "Delete it.")


def _waiting(path: Path) -> Path:
    return path.with_name(f".vrguide-new-{path.name}")


def _digest(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except FileNotFoundError:
        return None


def _flush(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _refusal(path: Path, error: OSError) -> InputError:
    remedy = (
        "If it is open in Excel, close it there; if it is read-only, change that. Then try again."
        if isinstance(error, PermissionError)
        else "See that the drive is connected and has room, and try again."
    )
    return InputError(path, f"cannot be saved ({error.strerror or error})", remedy)
