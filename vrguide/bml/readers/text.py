"""BML of any dialect, or a script of blocks. A fault costs only the part that has it, and is reported."""

from collections.abc import Iterable
from pathlib import Path

from vrguide.bml.readers.blocks import Ids
from vrguide.bml.readers.documents import read_document
from vrguide.bml.readers.folders import Folders
from vrguide.bml.readers.limits import MOST_BYTES
from vrguide.bml.readers.markup import parse
from vrguide.bml.readers.origin import Fault, Origin
from vrguide.bml.reading import Reading


def read_bml(
    text: str, source: str = "", *, name: str | None = None, folders: Iterable[Path] = ()
) -> Reading:
    """`source` is what warnings call the text, and `name` the id for a block that has none.

    Recordings and their side files are looked for only inside the `folders`.
    """
    origin = Origin(source, Folders(tuple(folders)))
    if len(text) > MOST_BYTES:
        origin.refuse(1, Fault(f"it is larger than {MOST_BYTES / 1e6:g} MB. Split it."), name or "")
        return Reading((), tuple(origin.warnings))
    blocks = read_document(parse(text, origin), origin, Ids(), name)
    return Reading(tuple(blocks), tuple(origin.warnings))
