"""Which of the files in a site's folder go into its bundle."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from vrguide.app.bundles import archive
from vrguide.app.recordings.shelf import REPLACED
from vrguide.errors import InputError
from vrguide.files import site_file
from vrguide.site.problems import Problem
from vrguide.site.site import Site

_LITTER = ("thumbs.db", "desktop.ini", "__pycache__", "__macosx")
# A visit reads none of these: the scan as it came, other programs' projects, reports and earlier bundles.
_WORKING = (
    ".obj", ".mtl", ".ply", ".fbx", ".dae", ".stl", ".e57", ".las", ".laz", ".blend", ".blend1", ".psd",
    ".psx", ".aup3", ".zip", ".7z", ".html", ".pdf", ".doc", ".docx", ".jsonl", ".bak", archive.SUFFIX,
)  # fmt: skip


@dataclass(slots=True)
class Contents:
    files: dict[str, Path] = field(default_factory=dict)  # by their names in the bundle
    left_out: list[str] = field(default_factory=list)  # working files, and not mere litter
    problems: list[Problem] = field(default_factory=list)


def contents_of(site: Site) -> Contents:
    folder, contents, taken = site.file.parent, Contents(), {"site.toml"}
    contents.files["site.toml"] = site.file
    earlier_takes = site.locate(site.recordings.folder) / REPLACED
    for path in _walk(folder, earlier_takes, frozenset()):
        name = path.relative_to(folder).as_posix()
        if path.parent == folder and path.name.casefold() in ("site.toml", site.file.name.casefold()):
            continue
        try:
            _check(folder, name, taken)
        except InputError as error:
            contents.problems.append(
                Problem(str(path), f"{error.cause}, so it is left out", error.remedy, "warning")
            )
            continue
        if path.suffix.casefold() in _WORKING or archive.has_seal(path):
            contents.left_out.append(name)
        else:
            contents.files[name] = path
            taken.add(name.casefold())
        if len(contents.files) + len(contents.left_out) > archive.MOST_FILES:
            raise InputError(folder, f"it holds more than {archive.MOST_FILES} files", "Move some out.")
    return contents


def _check(folder: Path, name: str, taken: set[str]) -> None:
    if not archive.is_portable(name):
        raise InputError(name, "Windows cannot have a file of this name", "Rename it.")
    if name.casefold() in taken:
        raise InputError(name, "another file has this name in other letter case", "Rename one.")
    if not site_file(folder, name).is_file():
        raise InputError(name, "it is a link that leads to no file", "Put a copy in place of the link.")


def _walk(folder: Path, skipped: Path, above: frozenset[str]) -> Iterator[Path]:
    """Links to folders are followed within the site's own. One that is not followed is given as a file."""
    above |= {os.path.realpath(folder)}
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")) or path.name.casefold() in _LITTER or path == skipped:
            continue
        real = os.path.realpath(path)
        if os.path.isdir(real) and real not in above and any(map(Path(real).is_relative_to, above)):  # noqa: PTH112
            yield from _walk(path, skipped, above)
        else:
            yield path
