"""Run by scripts/fuzz, with its working folder, the seconds, and folders of files to start from."""

import importlib
import pkgutil
import random
import re
import sys
import tempfile
from pathlib import Path

import atheris

ROOT = Path(__file__).parents[3]
READERS = ROOT / "vrguide" / "bml" / "readers"
EXTREMES = ["0", "-1", "1e999", "99999", "0,5", "", "nan", "bml:end", "h:stroke:2", "after(s:end)", "a:b:c+1"]


def write_seeds(corpus):
    for page in (ROOT / "docs").glob("*.md"):
        fences = re.findall(r"^```(?:xml|seq).*?\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
        for number, text in enumerate(fences):
            (corpus / f"{page.stem}-{number}").write_text(text, encoding="utf-8")


def vocabulary():
    """Every word that the readers have in quotes."""
    sources = "".join(path.read_text(encoding="utf-8") for path in sorted(READERS.glob("*.py")))
    return [word.encode() for word in sorted({*re.findall(r'"([\w:-]{1,24})"', sources), *EXTREMES})]


def mutator(words):
    """Half of its changes keep the XML well-formed, which few changes of bytes do."""

    def mutate(data, most, seed):
        chance = random.Random(seed)
        word, other = chance.choice(words), chance.choice(words + [text.encode() for text in EXTREMES] * 20)
        pattern, new = chance.choice(
            [
                (rb'(?<==")[^"]*(?=")', other),
                (rb'[\w:-]+(?==")', word),
                (rb"(?=/?>)", b' %s="%s"' % (word, other)),
                (rb"(?<=>)", b'<%s %s="%s"/>' % (word, chance.choice(words), other)),
                (rb"(?<=<)[\w:]+(?=[^<>]*/>)", word),
                (rb"(?<= )[\w.]+(?=\s)", other),
            ]
        )
        places = list(re.finditer(pattern, data)) if chance.random() < 0.6 else []
        if not places:
            return atheris.Mutate(data, most)
        place = chance.choice(places)
        return (data[: place.start()] + new + data[place.end() :])[:most]

    return mutate


def main(work, seconds, *folders):
    with atheris.instrument_imports(include=["vrguide.bml.readers", "vrguide.files"]):
        for module in pkgutil.iter_modules([str(READERS)]):
            importlib.import_module(f"vrguide.bml.readers.{module.name}")
    from tests.bml.readers.exercise import exercise, furnish

    corpus = Path(work) / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    write_seeds(corpus)
    options = [f"-max_total_time={seconds}", "-max_len=3000", "-timeout=10", "-print_final_stats=1"]
    with tempfile.TemporaryDirectory() as temporary:
        folder = furnish(Path(temporary))
        exercise(b"<head type='NOD'/>", folder)  # compiles the scheduler, which would count as a hang
        arguments = [sys.argv[0], *options, f"-artifact_prefix={work}/", str(corpus), *folders]
        atheris.Setup(arguments, lambda data: exercise(data, folder), custom_mutator=mutator(vocabulary()))
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
