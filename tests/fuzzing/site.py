"""A site's folder. An input is several files, each after a form feed and its name, laid over the yard's."""

import re
from contextlib import suppress

from tests.fuzzing.changes import NUMBERS, line_changes, replaced, vocabulary
from tests.support.manual import ROOT
from vrguide.errors import InputError
from vrguide.site.reader import examine_site

LONGEST = 20_000
FILES = ("site.toml", "texts.csv", "questions.csv", "life.toml", "temperament.toml", "nonverbal.toml")
YARD = {path.name: path.read_bytes() for path in (ROOT / "tests/site/yard").iterdir()}
SAMPLE = ROOT / "scenes/vrguide_scenes/sverresborg"
WORDS = vocabulary("vrguide/site/**/*.py")
VALUES = [
    *NUMBERS,
    *b'true [] {} [[]] [{}] [0,0,0] [[0,0],[0,0],[0,0]] [nan,1,1] [""] 1979-05-27 "" " "'.split(),
]
VALUES += [b'"guide"', b'"ego"', b'"pump"', b'"../x"', b'"."', b'"\\u0000"', b'"%s"' % (b"a" * 300), b'"(["']
VALUES += ['"²"'.encode(), b'"nan"', b'"{"', b'"99:99"', b'"#12"']
IN_TEXT = [*b'[ ] ( ) { } " , ; | [a](pump) [a]() {found} {/} . <break/>'.split(), b"\n", "²".encode()]


def seeds(_):
    yield joined(YARD)
    yield joined(YARD | {"site.toml": b"texts_lead = true\n" + YARD["site.toml"]})
    sample = {name: (SAMPLE / name).read_bytes() for name in FILES if (SAMPLE / name).exists()}
    yield joined({name: sample[name] for name in ("site.toml", "life.toml", "temperament.toml")})
    yield joined({"questions.csv": b"".join(sample["questions.csv"].splitlines(keepends=True)[:4])})
    for page in sorted((ROOT / "docs").glob("*.md")):
        for fence, text in re.findall(rb"^```(toml|csv)\n(.*?)^```", page.read_bytes(), re.M | re.S):
            if fence == b"csv":
                yield from (joined({name: text}) for name in FILES if name.endswith(".csv"))
            elif re.search(rb"^format =", text, re.M):
                yield from (joined({name: text}) for name in FILES if name.endswith(".toml"))
            else:
                yield joined({"site.toml": YARD["site.toml"] + text})
                yield from (joined({name: b"format = 1\n" + text}) for name in ("site.toml", "life.toml"))


def joined(files):
    return b"".join(b"\f%s\n%s" % (name.encode(), data) for name, data in files.items())


def changed(data, chance):
    word = chance.choice(WORDS)
    value = chance.choice([b'"%s"' % word, b'["%s"]' % word, *chance.sample(VALUES, 4)])
    choices = [
        (rb"(?<= = ).*", value),
        (rb'"[^"\n]*"', value),
        (rb"-?\d[\d.]*", chance.choice(NUMBERS)),
        (rb"\w+(?= = )|\w+(?=\]+\n)", word),
        (rb"\n(?=\w+ = )", b"\n%s = %s\n" % (word, value)),
        (rb"(?<=\{ )", b"%s = %s, " % (word, value)),
        (rb"\w+(?=[,. ])", chance.choice([word, b"\0" + chance.choice(IN_TEXT)])),
    ]
    return replaced(data, chance, choices + line_changes(data, chance))


def exercise(data, folder):
    parts = (part.partition(b"\n") for part in data.split(b"\f"))
    files = YARD | {name.decode("latin-1"): text for name, _, text in parts}
    for name in FILES:
        (folder / name).unlink(missing_ok=True)
        if name in files:
            (folder / name).write_bytes(files[name])
    with suppress(InputError):
        examine_site(folder)
