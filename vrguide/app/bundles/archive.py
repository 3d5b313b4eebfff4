"""The file's format: a zip archive whose comment, the seal, gives its version and the hash of all before."""

import hashlib
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from vrguide.app.console import Report
from vrguide.errors import InputError

VERSION = 1
SUFFIX = ".vrguide"
MOST_BYTES = 8_000_000_000  # packed or unpacked
MOST_FILES = 100_000
MOST_SWELLING = 100  # of the whole, beyond the first _ALWAYS_ALLOWED bytes; real ones swell less than twofold

_ALWAYS_ALLOWED = 500_000_000
_LONGEST_NAME = 240
_DIGITS = 64
_UNSIGNED = f"vrguide-bundle {VERSION:04} sha256 ".encode() + b"0" * _DIGITS
_SEAL = re.compile(rb"vrguide-bundle (\d{4}) sha256 ([0-9a-f]{64})")
_ZIP = b"PK\x03\x04"
_PACKED = (
    ".jpg",
    ".jpeg",
    ".png",
    ".webp",
    ".mp3",
    ".m4a",
    ".ogg",
    ".opus",
    ".flac",
    ".onnx",
    ".safetensors",
)
_NOT_ON_WINDOWS = re.compile(
    r'.*[<>:"\\|?*\x00-\x1f\ud800-\udfff].*|.*[. ]|(con|prn|aux|nul|com\d|lpt\d) *(\..*)?',
    re.IGNORECASE | re.DOTALL,
)
_ENCRYPTED = 1
_CHUNK = 1 << 20
_COPY_AGAIN = "Copy it again, or make it again with `vrguide bundle`."


def is_portable(name: str) -> bool:
    """Whether it names a file below a folder on every system. `..` ends in a dot, and so does not."""
    steps = name.split("/")
    return len(name) <= _LONGEST_NAME and all(step and not _NOT_ON_WINDOWS.fullmatch(step) for step in steps)


def has_seal(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return _seal(file) is not None
    except OSError:
        return False


def previous(path: Path) -> Path:
    """Where the bundle that `path` last replaced is kept."""
    return path.with_name(f"{path.stem}.previous{path.suffix}")


def write(path: Path, files: Mapping[str, Path], report: Report) -> None:
    """Equal files give an equal bundle, whenever they were saved."""
    with path.open("w+b") as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for done, (name, source) in enumerate(sorted(files.items())):
                report("", done / len(files))
                entry = zipfile.ZipInfo(name)
                entry.external_attr, entry.file_size = (stat.S_IFREG | 0o644) << 16, source.stat().st_size
                entry.compress_type = (
                    zipfile.ZIP_STORED if name.lower().endswith(_PACKED) else archive.compression
                )
                with source.open("rb") as given, archive.open(entry, "w") as packed:
                    while chunk := given.read(_CHUNK):
                        packed.write(chunk)
            archive.comment = _UNSIGNED
        file.write(_digest(file).encode())
        file.flush()
        os.fsync(file.fileno())  # a USB stick is pulled out at once


@contextmanager
def verified(path: Path) -> Iterator[tuple[zipfile.ZipFile, str]]:
    """The archive, every name in which is safe to unpack, and its hash."""
    with path.open("rb") as file:
        digest = _check_seal(file, path)
        try:
            with zipfile.ZipFile(file) as archive:
                _check_entries(archive.infolist(), path)
                yield archive, digest
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError) as error:
            raise damaged(path, f"the bundle is damaged ({error})") from None


def damaged(path: Path, cause: str) -> InputError:
    earlier = f' Until then "{previous(path)}" is the one before it.' if has_seal(previous(path)) else ""
    return InputError(path, cause, _COPY_AGAIN + earlier)


def _check_seal(file: BinaryIO, path: Path) -> str:
    if (size := file.seek(0, os.SEEK_END)) > MOST_BYTES:
        raise InputError(path, f"it is larger than a bundle's {MOST_BYTES / 1e9:g} GB", "Name another file.")
    if (seal := _seal(file)) is None:
        file.seek(0)
        if file.read(len(_ZIP)) == _ZIP or path.suffix.casefold() == SUFFIX or not size:
            raise damaged(path, "the bundle is damaged: it is cut short, or another program has written it")
        raise InputError(path, "this is no site", "Name a site's folder, its site.toml or a bundle.")
    if _digest(file) != seal[2].decode():
        raise damaged(path, "the bundle is damaged: its contents do not match its checksum")
    if (version := int(seal[1])) != VERSION:
        cause = f"the bundle has version {version}, and this vrguide reads version {VERSION}"
        raise InputError(path, cause, "Upgrade vrguide.")
    return seal[2].decode()


def _check_entries(entries: list[zipfile.ZipInfo], path: Path) -> None:
    unpacked, packed = sum(entry.file_size for entry in entries), path.stat().st_size
    if len(entries) > MOST_FILES:
        raise damaged(path, f"the bundle holds more than {MOST_FILES} files")
    if unpacked > min(MOST_BYTES, _ALWAYS_ALLOWED + MOST_SWELLING * packed):
        raise damaged(path, f"the bundle would unpack to {unpacked / 1e9:.1f} GB, which is too much")
    files: set[str] = set()
    for entry in entries:
        name, kind = entry.orig_filename, stat.S_IFMT(entry.external_attr >> 16)
        if not is_portable(name) or kind not in (0, stat.S_IFREG):
            raise damaged(path, f"the bundle's entry {name[:80]!r} could lead outside it")
        usual = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if not usual or entry.flag_bits & _ENCRYPTED or not 0 <= entry.header_offset < packed:
            raise damaged(path, f"the bundle's entry {name[:80]!r} is packed in an unknown way")
        files.add(name.casefold())
    folders = {name[:at] for name in files for at, letter in enumerate(name) if letter == "/"}
    if len(files) < len(entries) or files & folders:
        raise damaged(path, "two entries of the bundle have the same name")


def _seal(file: BinaryIO) -> re.Match[bytes] | None:
    file.seek(max(file.seek(0, os.SEEK_END) - len(_UNSIGNED), 0))
    return _SEAL.fullmatch(file.read())


def _digest(file: BinaryIO) -> str:
    """Of all but the seal's digits, at which it leaves the file."""
    left, digest = file.seek(0, os.SEEK_END) - _DIGITS, hashlib.sha256()
    file.seek(0)
    while chunk := file.read(min(left, _CHUNK)):
        digest.update(chunk)
        left -= len(chunk)
    return digest.hexdigest()
