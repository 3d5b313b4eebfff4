"""Reading the files that users hand us."""

import codecs
import io
import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from vrguide.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED = re.compile(rb"""<\?xml[^>]{1,60}encoding=["']((?:iso|windows|cp|koi|mac)[\w-]+)""", re.IGNORECASE)
_UTF8_LETTER = re.compile(rb"[\xc3-\xc5][\x80-\xbf]|\xe2\x80[\x80-\xbf]")
_ROOTED, _UPWARD = re.compile(r"/|[A-Za-z]:"), re.compile(r"\.\.[. ]*")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_NOT_LATIN = re.compile(rb"[\xc0-\xff]{5}")  # no Western word has so many accented letters in a row


_overlay: ContextVar[Mapping[Path, bytes | None] | None] = ContextVar("overlay", default=None)


@contextmanager
def overlaid(files: Mapping[Path, bytes | None]) -> Iterator[None]:
    """Inside it, this thread reads these bytes in place of what is on the disk: an editor's unsaved work."""
    token = _overlay.set({path.absolute(): data for path, data in files.items()})
    try:
        yield
    finally:
        _overlay.reset(token)


def _unsaved(path: Path) -> bytes | None:
    return files.get(path.absolute()) if (files := _overlay.get()) else None


def is_file(path: Path) -> bool:
    return _unsaved(path) is not None or os.path.isfile(path)  # noqa: PTH113  # Path.is_file may raise


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") if (unsaved := _unsaved(path)) is None else io.BytesIO(unsaved) as file:
            data = file.read(most_bytes + 1)
    except FileNotFoundError:
        raise InputError(path, "there is no such file", "Check the name and the folder.") from None
    except (OSError, ValueError) as error:
        folder = os.path.isdir(path)  # noqa: PTH112  # Path.is_dir raises for a name that is too long
        cause = "it is a folder" if folder else getattr(error, "strerror", None) or str(error)
        raise InputError(path, f"cannot be read ({cause})", "Name a file that you may read.") from None
    if len(data) > most_bytes:
        raise InputError(path, f"the file is larger than {most_bytes / 1e6:g} MB", "Split it or shorten it.")
    return data


def decode(data: bytes) -> str:
    """Text as people save it: UTF-8, UTF-16 or Windows-1252, with or without a mark, with any line ends."""
    marked = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)
    if marked is None and len(data) > 1 and (data[0] == 0) != (data[1] == 0):
        marked = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        text = data.decode(marked, errors="replace") if marked else data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = _decode_older(data.removeprefix(codecs.BOM_UTF8))
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def _decode_older(data: bytes) -> str:
    """What is not clean UTF-8. Guessing misreads short texts, so it is kept for non-Western ones."""
    if declared := _DECLARED.match(data):
        with suppress(LookupError):
            return data.decode(declared[1].decode(), errors="replace")
    if _NOT_LATIN.search(data):
        from charset_normalizer import from_bytes

        if guess := from_bytes(data).best():
            return str(guess)
    if _UTF8_LETTER.search(data):  # with something pasted in from Windows
        text = data.decode(errors="surrogateescape")
        return _STRAY_BYTE.sub(lambda byte: bytes([ord(byte[0]) & 0xFF]).decode("cp1252", "replace"), text)
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:
        return data.decode("mac_roman")


def find_file(folder: Path, name: str) -> Path:
    """A file named as on Windows, with backslashes or in another letter case, is still found.

    It may lie anywhere. For a name that a site gives, use `site_file`.
    """
    path = folder
    for part in Path(name.replace("\\", "/")).parts:
        try:
            exact = (path / part).exists()
            twins = (
                [] if exact else [e for e in sorted(path.iterdir()) if e.name.casefold() == part.casefold()]
            )
        except (OSError, ValueError):
            twins = []
        path = twins[0] if twins else path / part
    return path


def site_file(folder: Path, name: str, place: object = None) -> Path:
    """`find_file`, but never outside `folder`. The file need not exist. `place` is where it is named."""
    place, shown = place or folder, name[:200]
    written = posixpath.normpath(name.replace("\\", "/"))
    # By the name first: on Windows, merely looking at //host/share would call that host.
    if _ROOTED.match(written):
        remedy = 'Move it into that, and write its path from there, as in "models/hall.glb".'
        raise InputError(place, f'"{shown}" starts outside the site\'s folder', remedy)
    # Windows drops the dots and spaces at the end of a step, and starts afresh at a drive's letter.
    if any(_UPWARD.fullmatch(step) or _ROOTED.match(step) for step in written.split("/")):
        raise InputError(place, f'"{shown}" is outside the site\'s folder', "Move it into that.")
    path = find_file(folder, written)
    if not is_inside(path, folder):
        cause = f'"{shown}" leads outside the site\'s folder through a link'
        raise InputError(place, cause, "Put a copy in place of the link.")
    with suppress(OSError, ValueError):
        if path.exists() and not (path.is_file() or path.is_dir()):  # reading a pipe would never end
            raise InputError(place, f'"{shown}" is no ordinary file', "Put a copy in its place.")
    return path


def is_inside(path: Path, folder: Path) -> bool:
    """With links followed. A name that no file can have leads nowhere, and so not outside."""
    try:
        return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
    except (OSError, ValueError):
        return True
