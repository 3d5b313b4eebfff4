"""`vrguide annotate`: the BML that the nonverbal rules make of plain text, FML or a `vrExpress`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from xml.sax.saxutils import quoteattr

import numpy as np

from vrguide.app.authored import Authored
from vrguide.app.console import announce
from vrguide.bml.actions import Speech
from vrguide.bml.block import CORE, VGS, Behaviour, Block
from vrguide.bml.readers.limits import MOST_BYTES, MOST_CHARACTERS
from vrguide.bml.readers.markup import parse
from vrguide.bml.readers.origin import Origin
from vrguide.bml.readers.text import read_bml
from vrguide.errors import InputError, suggest
from vrguide.files import decode, read_bytes
from vrguide.minds.delivery import asked_for
from vrguide.minds.nonverbal.annotation import additions
from vrguide.minds.nonverbal.checking import rule_problems
from vrguide.minds.nonverbal.generator import Generator
from vrguide.minds.nonverbal.proposals import Proposal
from vrguide.minds.word_classes import WordClasses
from vrguide.site import nonverbal
from vrguide.site.problems import Problem, refuse_errors
from vrguide.site.reader import open_versioned
from vrguide.site.site import EGO, Site
from vrguide.site.story import sentences

_SUFFIXES = (".xml", ".fml", ".bml", ".txt")
_MESSAGE = re.compile(r'\s*vrExpress\s+"?([^\s"<]+)[^<]*', re.IGNORECASE)
_XML = re.compile(r"\s*<[?!A-Za-z]")
_CONTROLS = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def with_rules(site: Site, files: Sequence[Path]) -> Site:
    """Each is a nonverbal.toml or an NVBG file. Announces what the site's own rules had not warned of."""
    problems: list[Problem] = []
    own, known = site.nonverbal, rule_problems(site)
    for file in files:
        if file.suffix.casefold() == ".toml":
            more = nonverbal.read_nonverbal(
                open_versioned(file, nonverbal.FORMAT, problems), file.parent, problems
            )
            own = nonverbal.Nonverbal(
                own.rules + more.rules, own.nvbg + more.nvbg, {**own.clips, **more.clips}, more.file
            )
        else:
            own = replace(own, nvbg=own.nvbg + nonverbal.read_nvbg(file))
    site = replace(site, nonverbal=own)
    problems += (problem for problem in rule_problems(site) if problem not in known)
    refuse_errors(problems)
    for problem in problems:
        announce(f"warning: {problem}")
    return site


def annotate(given: str, site: Site, language: str, posture: str = "", seed: int = 0) -> str:
    """`given` is the text, or the name of a file that holds it."""
    text, source = given, "TEXT"
    if _names_file(given):
        text, source = decode(read_bytes(Path(given), MOST_BYTES)), given
    message = _MESSAGE.match(text)
    text = text[message.end() :].rstrip().removesuffix('"') if message else text
    links: list[Proposal] = []
    if _XML.match(text):
        block, root = _read(text, source), parse(text, Origin())
    else:
        (block, links), root = _plain(text, source, site, language), None
    spoken = next((speech.language for speech in block.speeches() if speech.language), language)
    added = additions(
        block, Generator(site, spoken, np.random.default_rng(seed)), posture=posture, given=links
    )
    for warning in added.warnings:
        announce(f"warning: {warning.message}")
    authored = Authored(root, block, added.markers, spoken)
    header = {
        "xmlns": CORE,
        **{f"xmlns:{prefix}": name for prefix, name in {"vgs": VGS, **authored.prefixes}.items()},
        "id": "b1" if block.anonymous else block.id,
        "characterId": message[1] if message else block.actor,
        "composition": None if block.composition == "MERGE" else block.composition,
    }
    opening = "".join(f" {name}={quoteattr(value)}" for name, value in header.items() if value)
    return "\n  ".join((f"<bml{opening}>", *authored.behaviours, *added.behaviours)) + "\n</bml>"


def _names_file(given: str) -> bool:
    try:
        return Path(given).is_file() or (given.casefold().endswith(_SUFFIXES) and len(given.split()) == 1)
    except OSError:  # too long for a name
        return False


def _plain(text: str, source: str, site: Site, language: str) -> tuple[Block, list[Proposal]]:
    if len(text) > MOST_CHARACTERS:
        raise InputError(source, f"it has more than {MOST_CHARACTERS} characters", "Split it.")
    classes = WordClasses(site.temperament.classes, language)
    words: list[str] = []
    links: list[Proposal] = []
    for sentence in sentences(_CONTROLS.sub(" ", text)):
        own, before = asked_for(sentence, classes.spans(sentence)), len(words)
        links += (replace(one, first=one.first + before, last=one.last + before) for one in own)
        words += sentence.words
    known = [EGO, *site.targets(), *site.characters, *site.props]
    for target in dict.fromkeys(one.name for one in links if one.kind == "gaze" and one.name not in known):
        remedy = suggest(target, known, "Correct it, or give the --site that has it.")
        announce(f'warning: {source}: there is no target "{target}". {remedy}')
    if not words:
        raise InputError(source, "there are no words", 'Give some, as in "I was mad at him."')
    speech = Behaviour("s", "speech", Speech(" ".join(words)), (), required=False, line=1)
    return Block("b1", None, "MERGE", (speech,), ()), links


def _read(text: str, source: str) -> Block:
    reading = read_bml(text, source)
    for warning in reading.warnings:
        if warning.refused:
            place, _, cause = warning.message.partition(": ")
            raise InputError(place, cause, "")
        announce(f"warning: {warning.message}")
    if len(reading.blocks) != 1:
        raise InputError(source, f"it holds {len(reading.blocks)} blocks", "Give one at a time.")
    return reading.blocks[0]
