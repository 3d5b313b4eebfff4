"""Files of plain English that are played as scripts."""

import re
from pathlib import Path

from vrguide.bml.readers.limits import MOST_BYTES as MOST_BML_BYTES
from vrguide.bml.readers.text import read_bml
from vrguide.bml.reading import Reading
from vrguide.files import decode, read_bytes
from vrguide.minds.stories.script import Script, stage_story
from vrguide.minds.stories.vocabulary import read_vocabulary
from vrguide.site.problems import refuse_errors
from vrguide.site.site import Site

MOST_BYTES = 100_000
_BML_OR_SEQUENCE = re.compile(r"<[\w?!]|^\s*[\d.,]+[ \t]+\w", re.MULTILINE)


def is_story(path: Path) -> bool:
    """A .txt file may also hold BML or a sequence."""
    if path.suffix.casefold() != ".txt":
        return path.suffix.casefold() == ".story"
    return not _BML_OR_SEQUENCE.search(decode(read_bytes(path, MOST_BML_BYTES)))


def staged(path: Path, site: Site) -> Script:
    text = decode(read_bytes(path, MOST_BYTES))
    stops = (
        each for each in site.features.values() if each.script and each.script.resolve() == path.resolve()
    )
    return stage_story(text, str(path), site, read_vocabulary(site), next(stops, None))


def read_story(path: Path, site: Site) -> Reading:
    """Raises every sentence that cannot be staged."""
    script = staged(path, site)
    refuse_errors(list(script.problems))
    return read_bml(script.for_playing(), str(path))
