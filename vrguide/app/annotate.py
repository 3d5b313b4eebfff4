"""`vrguide annotate`: the BML that the nonverbal rules make of plain text, FML or a `vrExpress`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import numpy as np

from vrguide.app.console import announce
from vrguide.bml.actions import Speech
from vrguide.bml.block import CORE, VGS, Behaviour, Block
from vrguide.bml.readers.limits import MOST_BYTES, MOST_CHARACTERS
from vrguide.bml.readers.markup import parse
from vrguide.bml.readers.nodes import Node
from vrguide.bml.readers.origin import Origin
from vrguide.bml.readers.text import read_bml
from vrguide.errors import InputError
from vrguide.files import decode, read_bytes
from vrguide.minds.nonverbal.annotation import additions
from vrguide.minds.nonverbal.checking import rule_problems
from vrguide.minds.nonverbal.generator import Generator
from vrguide.minds.nonverbal.proposals import AUTHORED, Proposal, showing
from vrguide.minds.nonverbal.writing import speech_element
from vrguide.site import nonverbal
from vrguide.site.problems import Problem, refuse_errors
from vrguide.site.reader import open_versioned
from vrguide.site.site import Site
from vrguide.site.story import marked_words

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
        block, authored = _read(text, source), _authored(text)
    else:
        (block, links), authored = _plain(text, source), []
    spoken = next((speech.language for speech in block.speeches() if speech.language), language)
    added = additions(
        block, Generator(site, spoken, np.random.default_rng(seed)), posture=posture, given=links
    )
    for warning in added.warnings:
        announce(f"warning: {warning.message}")
    speeches = [
        speech_element(
            one.id,
            speech.text.split(),
            {marker.id: marker.words_before for marker in speech.markers} | added.markers.get(one.id, {}),
            xml_lang=spoken,
        )
        for one in block.behaviours
        if isinstance(speech := one.action, Speech)
    ]
    actor = message[1] if message else block.actor
    header = f'<bml xmlns="{CORE}" xmlns:vgs="{VGS}" id="b1"' + (
        f" characterId={quoteattr(actor)}" if actor else ""
    )
    return "\n  ".join((f"{header}>", *speeches, *authored, *added.behaviours)) + "\n</bml>"


def _names_file(given: str) -> bool:
    try:
        return Path(given).is_file() or (given.casefold().endswith(_SUFFIXES) and len(given.split()) == 1)
    except OSError:  # too long for a name
        return False


def _plain(text: str, source: str) -> tuple[Block, list[Proposal]]:
    if len(text) > MOST_CHARACTERS:
        raise InputError(source, f"it has more than {MOST_CHARACTERS} characters", "Split it.")
    words, targets = marked_words(_CONTROLS.sub(" ", text))
    if not words:
        raise InputError(source, "there are no words", 'Give some, as in "I was mad at him."')
    speech = Behaviour("s", "speech", Speech(" ".join(words)), (), required=False, line=1)
    links = [one for at, target in targets.items() for one in showing(at, target.casefold(), AUTHORED)]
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


def _authored(text: str) -> list[str]:
    """The behaviours beside the speech, as they were written."""
    blocks = (node for node in parse(text, Origin()).descendants() if node.name == "bml")
    return [_written(node) for block in blocks for node in block.children if node.name != "speech"]


def _written(item: Node | str) -> str:
    if isinstance(item, str):
        return escape(item)
    attributes = "".join(f" {name}={quoteattr(value)}" for name, value in item.written.items())
    return f"<{item.tag}{attributes}>{''.join(map(_written, item.content))}</{item.tag}>"
