"""`vrguide bundle`: makes, verifies, unpacks or rolls back. Each gives the command's JSON."""

import json
from pathlib import Path
from typing import Any

from vrguide.app.bundles import archive, making
from vrguide.app.bundles.opening import unpack
from vrguide.app.outputs import writing
from vrguide.cache import BAKED
from vrguide.errors import InputError

_MOST_MANIFEST_BYTES = 100_000
_TOLD = {
    "name": str,
    "made": str,
    "vrguide": str,
    "languages": list,
    "lines": int,
    "voices": bool,
    "questions": bool,
}


def make(name: str | None, out: Path, *, voices: bool, questions: bool) -> dict[str, Any]:
    left_out, problems = making.make(name, out, voices=voices, questions=questions)
    return describe(out) | {"left_out": left_out, "problems": [problem.as_row() for problem in problems]}


def describe(path: Path) -> dict[str, Any]:
    """It is verified first."""
    with archive.verified(path) as (packed, digest):
        try:
            with packed.open(making.MANIFEST) as file:
                manifest = json.loads(file.read(_MOST_MANIFEST_BYTES))
            told = {key: kind(manifest[key]) for key, kind in _TOLD.items()}
        except (KeyError, TypeError, ValueError, OverflowError, RecursionError):
            raise archive.damaged(path, "the bundle does not say what it holds") from None
    earlier = archive.previous(path)
    return {
        "file": str(path),
        "version": archive.VERSION,
        "bytes": path.stat().st_size,
        "sha256": digest,
        **told,
        "previous": str(earlier) if archive.has_seal(earlier) else None,
        "problems": [],
    }


def unpack_into(path: Path, folder: Path) -> dict[str, Any]:
    """The site's own files, to be edited."""
    result = describe(path)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(folder, "it is there already, and no empty folder", "Name a new folder.")
    with archive.verified(path) as (packed, _), writing(folder):
        unpack(packed, [entry for entry in packed.infolist() if not entry.filename.startswith(BAKED)], folder)
    return result | {"folder": str(folder)}


def roll_back(path: Path) -> dict[str, Any]:
    """The two change places, so doing it again undoes it."""
    earlier = archive.previous(path)
    if not earlier.is_file():
        raise InputError(path, f"there is no earlier bundle {earlier.name} beside it", "Copy one there.")
    describe(earlier)
    aside = path.with_name(f"{path.stem}.rolled-back{path.suffix}")
    with writing(path):
        if path.exists():
            path.replace(aside)
        earlier.replace(path)
        if aside.exists():
            aside.replace(earlier)
    return describe(path)


def as_lines(result: dict[str, Any]) -> list[str]:
    languages, left_out = ", ".join(map(str, result["languages"])), result.get("left_out", [])
    lines = [
        f"{result['file']} is whole: {result['bytes'] / 1e6:.1f} MB, checksum {result['sha256'][:12]}",
        f"{result['name']}, made {result['made']} by vrguide {result['vrguide']}",
        f"{result['lines']} spoken lines in {languages}",
    ]
    if not result["questions"]:
        lines.append("Without --questions: where their models are not installed, questions go by keywords.")
    if left_out:
        lines.append(f"Working files left out: {', '.join(left_out[:8])}{', ...' * (len(left_out) > 8)}")
    if result["previous"]:
        lines.append(f"The other version is kept as {result['previous']}; --rollback swaps the two.")
    if "folder" in result:
        lines.append(f"The site's files are in {result['folder']}")
    return lines
