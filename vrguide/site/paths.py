"""The files that settings name."""

from pathlib import Path

from vrguide.errors import InputError
from vrguide.files import site_file
from vrguide.site.fields import Fields


def named_file(fields: Fields, key: str, folder: Path, name: str) -> Path | None:
    """`site_file` for a setting. None, with a complaint, where that refuses."""
    try:
        return site_file(folder, name)
    except InputError as error:
        fields.complain(key, error.cause, error.remedy)
        return None
