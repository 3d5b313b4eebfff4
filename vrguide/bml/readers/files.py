"""A file of BML, a script or a SmartBody sequence, in whatever encoding it was saved."""

import re
from collections.abc import Iterable
from pathlib import Path

from vrguide.bml.readers.limits import MOST_BYTES
from vrguide.bml.readers.seq import read_seq
from vrguide.bml.readers.text import read_bml
from vrguide.bml.reading import Reading
from vrguide.files import decode, read_bytes

_SEQUENCE = re.compile(r"(?:\s++|#.*+)*+[0-9.,]+[ \t]+\w")


def read_file(path: Path, folders: Iterable[Path] = ()) -> Reading:
    """Other files are looked for beside it and inside the `folders`.

    Raises an InputError only if it cannot be opened or is too large.
    """
    text, inside = decode(read_bytes(path, MOST_BYTES)), (path.parent, *folders)
    if path.suffix.lower() == ".seq" or _SEQUENCE.match(text):
        return read_seq(text, str(path), folders=inside)
    return read_bml(text, str(path), folders=inside)
