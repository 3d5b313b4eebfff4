"""What the readers' fuzzers share."""

import re

from tests.support.manual import ROOT

NUMBERS = [
    b"0",
    b"-1",
    b"1",
    b"2",
    b"0.5",
    b"-0.0",
    b"1e-320",
    b"1e-9",
    b"360",
    b"99999",
    b"9999999",
    b"1e308",
]
NUMBERS += [b"1e999", b"nan", b"inf", b"-inf", b"9" * 400, b"0,5", b""]


def vocabulary(*patterns):
    """Every word that these source files have in quotes."""
    sources = b"".join(path.read_bytes() for pattern in patterns for path in sorted(ROOT.glob(pattern)))
    return sorted(set(re.findall(rb'"([\w:-]{1,40})"', sources)))


def replaced(data, chance, choices):
    """One match of one of the patterns gives way to its bytes. In them, \\0 stands for the match."""
    pattern, new = chance.choice(choices)
    if not (places := list(re.finditer(pattern, data))):
        return None
    place = chance.choice(places)
    return data[: place.start()] + new.replace(b"\0", place[0]) + data[place.end() :]


def line_changes(data, chance):
    return [(rb".*\n", chance.choice([b"", b"\0\0", b"\0" + chance.choice(data.split(b"\n")) + b"\n"]))]
