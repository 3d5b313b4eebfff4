"""The optional TOML files beside `site.toml`."""

from pathlib import Path

from vrguide.errors import InputError
from vrguide.files import site_file
from vrguide.site.fields import Fields
from vrguide.site.problems import Problem
from vrguide.site.reader import open_versioned


def open_extra(folder: Path, name: str, version: int, problems: list[Problem]) -> Fields | None:
    """None if there is no such file, or if it cannot be read. End with `refuse_strangers`."""
    try:
        file = site_file(folder, name)
        return open_versioned(file, version, problems) if file.exists() else None
    except InputError as error:
        problems.append(Problem.of(error))
        return None
