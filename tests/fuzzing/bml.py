"""BML in any dialect, sent on to the realizer."""

import re

from tests.bml.readers.exercise import exercise, furnish
from tests.fuzzing.changes import replaced, vocabulary
from tests.support.manual import ROOT

LONGEST = 3000
EXTREMES = [b"0", b"-1", b"1e999", b"99999", b"0,5", b"", b"nan"]
EXTREMES += [b"bml:end", b"h:stroke:2", b"after(s:end)", b"a:b:c+1"]
WORDS = vocabulary("vrguide/bml/readers/*.py")


def seeds(folder):
    exercise(b"<head type='NOD'/>", furnish(folder))  # compiles the scheduler, which would count as a hang
    for page in sorted((ROOT / "docs").glob("*.md")):
        yield from re.findall(rb"^```(?:xml|seq).*?\n(.*?)^```", page.read_bytes(), re.M | re.S)


def changed(data, chance):
    word, other = chance.choice(WORDS), chance.choice(WORDS + EXTREMES * 20)
    choices = [
        (rb'(?<==")[^"]*(?=")', other),
        (rb'[\w:-]+(?==")', word),
        (rb"(?=/?>)", b' %s="%s"' % (word, other)),
        (rb"(?<=>)", b'<%s %s="%s"/>' % (word, chance.choice(WORDS), other)),
        (rb"(?<=<)[\w:]+(?=[^<>]*/>)", word),
        (rb"(?<= )[\w.]+(?=\s)", other),
    ]
    return replaced(data, chance, choices)
