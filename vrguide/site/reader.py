"""Reads a site's folder: `site.toml` and the texts that it names."""

import re
import tomllib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from vrguide.errors import InputError
from vrguide.files import decode, read_bytes, site_file
from vrguide.site import nonverbal, temperament
from vrguide.site.fields import Fields
from vrguide.site.life.reader import LIFE_FILE, LIFE_FORMAT, read_life
from vrguide.site.passages import with_passages
from vrguide.site.problems import Problem, refuse_errors
from vrguide.site.questions import read_questions
from vrguide.site.roster import languages_of, led_by, without_shelved
from vrguide.site.saving import finish_saving
from vrguide.site.site import (
    Site,
)
from vrguide.site.spreadsheet import read_rows
from vrguide.site.tables import MOST_FEATURES, read_tables, read_tours
from vrguide.site.texts import answer_problems, read_texts, text_problems, unused_rows
from vrguide.site.toml_faults import explained

FORMAT = 1
MOST_BYTES = 2_000_000

_DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*+){64}""")


def read_site(path: Path) -> tuple[Site, list[Problem]]:
    """`path` is the folder or its site.toml. Gives the site and its warnings, or raises all of its errors."""
    site, problems = examine_site(path)
    refuse_errors(problems)
    return site, problems


def examine_site(path: Path) -> tuple[Site, list[Problem]]:
    """The site with a harmless value in the place of each wrong one, and its errors among its warnings."""
    named = path if path.suffix.casefold() == ".toml" else path / "site.toml"
    file = site_file(named.parent, named.name)
    finish_saving(file.parent)
    problems: list[Problem] = []
    root = open_versioned(file, FORMAT, problems)
    site = read_tables(root, file)
    texts = site_file(file.parent, root.get("texts", str, "texts.csv"), root.place("texts"))
    site = _led_by_texts(site, root, texts, problems) if site.texts_lead else site
    questions = read_questions(
        root.table("questions"), file.parent, site.languages, [*site.features, *site.shelved], problems
    )
    site = _with_temperament(replace(site, questions=questions), problems)
    site = with_nonverbal(site, problems)
    root.refuse_strangers()
    try:
        site = replace(site, texts=read_texts(texts, site.languages, problems))
        site = with_passages(site, problems)
        if (life := site_file(file.parent, LIFE_FILE)).exists():
            site = replace(site, life=read_life(open_versioned(life, LIFE_FORMAT, problems), site))
        problems += text_problems(site, texts)
        problems += answer_problems(site)
        if not any(feature.script for feature in site.features.values()):  # else only they can tell
            problems += unused_rows(site, ())
    except InputError as error:
        problems.append(Problem.of(error))
    return site, list(dict.fromkeys(problems))


def _led_by_texts(site: Site, root: Fields, texts: Path, problems: list[Problem]) -> Site:
    with suppress(InputError):  # reading the texts reports it
        rows = read_rows(texts, "id")
        if not root.texts("languages", []):
            site = replace(site, languages=languages_of(rows) or site.languages)
        site = led_by(site, rows, texts, problems)
        if not 0 < len(site.features) <= MOST_FEATURES:
            remedy = f"Give it from 1 to {MOST_FEATURES} rows, each with an id."
            problems.append(Problem(str(texts), f"it has {len(site.features)} features", remedy))
    tours = read_tours(root.table("tours"), [*site.features, *site.shelved])
    return replace(site, tours=without_shelved(tours, site))


def open_versioned(file: Path, known: int, problems: list[Problem]) -> Fields:
    """A TOML file whose `format` must be the `known` one."""
    root = Fields(_parse(file), str(file), "", problems)
    version = root.number("format", 0, 1)
    if version != known:
        cause = f"it has format {version:g}" if version else "it does not state its format"
        remedy = "Upgrade vrguide." if version > known else f"Make its first line: format = {known}"
        raise InputError(file, f"{cause}, and this vrguide reads format {known}", remedy)
    return root


def with_nonverbal(site: Site, problems: list[Problem]) -> Site:
    try:
        if (file := site.locate(nonverbal.FILE)).exists():
            root = open_versioned(file, nonverbal.FORMAT, problems)
            return replace(site, nonverbal=nonverbal.read_nonverbal(root, file.parent, problems))
    except InputError as error:
        problems.append(Problem.of(error))
    return site


def _with_temperament(site: Site, problems: list[Problem]) -> Site:
    try:
        if (file := site.locate(temperament.FILE)).exists():
            root = open_versioned(file, temperament.FORMAT, problems)
            return replace(site, temperament=temperament.read_temperament(root, site.temperament))
    except InputError as error:
        problems.append(Problem.of(error))
    return site


def _parse(file: Path) -> dict[str, object]:
    text = decode(read_bytes(file, MOST_BYTES))
    try:
        if _DEEP_KEY.search(text):  # tomllib's time and memory grow with the square of a key's parts
            raise RecursionError
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise explained(file, text, error) from None
