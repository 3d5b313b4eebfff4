"""Which font has a letter: those that come with vrguide, in order, and then the computer's own."""

import os
import sys
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import resources
from itertools import islice
from pathlib import Path
from typing import Any

import fontpkg
import regex
import uharfbuzz as hb

UNITS = 1024  # in an em, for every font
_FAMILIES = (
    "Noto Sans",  # Latin, Greek, Cyrillic and Devanagari
    "Noto Sans Arabic",
    "Heebo",  # Hebrew
    "Noto Sans Thai",
    "Hind Siliguri",  # Bengali
    "Noto Sans Tamil",
    "Noto Sans Telugu",
    "Noto Sans Khmer",
)
_UNSEEN = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cc}\s]")
_FONT_FILES = (".ttf", ".otf", ".ttc")
_OUTLINES = {"glyf", "CFF ", "CFF2"}
_MOST_SYSTEM_FONTS = 4000
_BOLD, _THICKENING = 600, 0.025  # a font of one weight is thickened by this many ems


@cache
def bundled() -> tuple[Path, ...]:
    cjk = resources.files("noto_cjk_sans_jp_regular") / "NotoSansCJKjp-Regular.otf"
    return *(Path(fontpkg.path(family)) for family in _FAMILIES), Path(str(cjk))


def missing(text: str) -> str:
    """The characters that no font has, each once."""
    return "".join(letter for letter in dict.fromkeys(text) if file_for(letter) is None)


def borrowed(text: str) -> str:
    """The characters that only this computer's own fonts have, each once."""
    return "".join(letter for letter in dict.fromkeys(text) if file_for(letter) not in (None, *bundled()))


@lru_cache(maxsize=16_384)
def file_for(letters: str) -> Path | None:
    """The first font that has them all. The computer's fonts are searched only if it comes to that."""
    for files in (bundled, _installed):
        if found := next((file for file in files() if has(file, letters)), None):
            return found
    return None


def has(file: Path, letters: str) -> bool:
    font = _plain(file)
    return all(font.get_nominal_glyph(ord(letter)) or _UNSEEN.match(letter) for letter in letters)


@lru_cache(maxsize=64)
def weighted(file: Path, weight: int) -> Any:
    """A HarfBuzz font."""
    font = hb.Font(_plain(file).face)
    font.scale = (UNITS, UNITS)
    if any(axis.tag == "wght" for axis in font.face.axis_infos):
        font.set_variations({"wght": weight})
    elif weight >= _BOLD:
        font.synthetic_bold = (_THICKENING, _THICKENING, True)
    return font


@cache
def _plain(file: Path) -> Any:
    return hb.Font(hb.Face(hb.Blob.from_file_path(str(file))))  # mapped, and not read


@cache
def _installed() -> tuple[Path, ...]:
    """Upright sans faces first."""
    files = islice((file for file in _font_files() if _has_outlines(file)), _MOST_SYSTEM_FONTS)
    return tuple(sorted(files, key=lambda file: (*_oddity(file.stem.lower()), file)))


def _oddity(name: str) -> tuple[bool, bool, int]:
    styled = any(word in name for word in ("bold", "italic", "oblique", "light", "thin", "mono"))
    return styled, "sans" not in name, len(name)


def _has_outlines(file: Path) -> bool:
    try:
        return not _OUTLINES.isdisjoint(_plain(file).face.table_tags)
    except (hb.HarfBuzzError, OSError, UnicodeError):
        return False


def _font_files() -> Iterator[Path]:
    if sys.platform == "win32":
        folders = [os.path.expandvars(each) for each in (r"%WINDIR%", r"%LOCALAPPDATA%\Microsoft\Windows")]
        folders = [rf"{folder}\Fonts" for folder in folders]
    else:
        own = os.environ.get("XDG_DATA_HOME") or "~/.local/share"
        folders = [f"{own}/fonts", "~/.fonts", "/usr/local/share/fonts", "/usr/share/fonts"]
    for folder in folders:
        yield from (
            file for file in Path(folder).expanduser().rglob("*") if file.suffix.lower() in _FONT_FILES
        )
