"""Behaviour for a written block: FML, a `vrExpress` or a script's line. What it has, wins."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from vrguide.bml.actions import (
    Animation,
    Face,
    Gaze,
    Gesture,
    Handling,
    Head,
    Marker,
    Pointing,
    Posture,
    Speech,
)
from vrguide.bml.block import CORE, Behaviour, Block, Intent
from vrguide.bml.feedback import Warned
from vrguide.bml.readers.text import read_bml
from vrguide.bml.reading import Reading
from vrguide.bml.timing import Failure
from vrguide.minds.nonverbal.generator import Generator
from vrguide.minds.nonverbal.intents import proposed, rule_for
from vrguide.minds.nonverbal.parsing import onsets
from vrguide.minds.nonverbal.proposals import Proposal
from vrguide.minds.nonverbal.writing import Score, speech_element
from vrguide.minds.outbox import element
from vrguide.site.nonverbal import Rule
from vrguide.site.site import Site

PREFIX = "nv"  # of the ids and markers that are added
_ARMS, _EYES = ("gesture", "pointing"), ("gaze", "aversion")
_CLAIMS: dict[type, tuple[str, ...]] = {
    **dict.fromkeys((Gesture, Pointing, Handling, Animation), _ARMS),
    Posture: _ARMS,
    Gaze: _EYES,
    Head: ("head",),
    Face: ("face",),
}
_BEAT = Rule("beat", "", gestures={"": ("BEAT",)})


@dataclass(slots=True)
class Additions:
    markers: dict[str, dict[str, int]] = field(default_factory=dict)  # by speech: the word of each
    behaviours: list[str] = field(default_factory=list)
    warnings: list[Warned] = field(default_factory=list)


def as_lines(script: Reading) -> Reading:
    """Asks for the rules on every block that speaks."""
    return replace(script, blocks=tuple(block.expressed() for block in script.blocks))


def annotated(reading: Reading, site: Site, language: str) -> Reading:
    """Only blocks that ask for it change. Equal words get equal behaviour."""
    if all(block.intents is None for block in reading.blocks):
        return reading
    blocks, warnings = [], list(reading.warnings)
    generators: dict[tuple[str | None, str], Generator] = {}
    for block in reading.blocks:
        if block.intents is None:
            blocks.append(block)
            continue
        spoken = next((speech.language for speech in block.speeches() if speech.language), language)
        if (block.actor, spoken) not in generators:
            seed = zlib.crc32(" ".join(speech.text for speech in block.speeches()).encode(errors="replace"))
            generators[block.actor, spoken] = Generator(site, spoken, np.random.default_rng(seed))
        added = additions(block, generators[block.actor, spoken], barred=_barred(block, reading.blocks))
        blocks.append(_joined(block, added))
        warnings += added.warnings
    return Reading(tuple(blocks), tuple(warnings))


def additions(
    block: Block,
    generator: Generator,
    *,
    barred: Iterable[str] = (),
    posture: str = "",
    given: Sequence[Proposal] = (),
) -> Additions:
    """Intentions belong to its first speech."""
    added, meant = Additions(), []
    for intent in block.intents or ():
        if (rule := rule_for(intent, generator.book)) is None:
            cause = f'<{intent.kind} type="{intent.type}"> is in no rule, so it becomes a beat'
            message = f"{block.place(intent.line)}: {cause}. Add it to a rule's fml in nonverbal.toml."
            added.warnings.append(
                Warned(0.0, "", block.id, "", Failure.CUSTOM_BEHAVIOR_NOT_SUPPORTED, message)
            )
        meant.append((intent, rule or _BEAT))
    barred = {*barred, *_claimed(block.behaviours)}
    speeches = [(b.id, b.action) for b in block.behaviours if isinstance(b.action, Speech) and b.action.text]
    for number, (name, speech) in enumerate(speeches):
        words = speech.text.split()
        times = onsets(words)
        asked = [*given, *(p for i, r in meant for p in proposed(i, r, speech, times, generator.book))]
        chosen = generator.plan(words, times, () if number else asked, barred=barred, posture=posture)
        score = Score(name, chosen, times, f"{PREFIX}{number or ''}_")
        added.markers[name] = score.markers
        added.behaviours += score.behaviours.values()
    if not speeches:
        added.behaviours += (one for at, (i, r) in enumerate(meant) for one in _wordless(at, i, r, generator))
    return added


def _wordless(number: int, intent: Intent, rule: Rule, generator: Generator) -> Iterator[str]:
    start, end = (point if isinstance(point, float) else None for point in (intent.start, intent.end))
    name = f"{PREFIX}{number}_"
    if rule.face:
        yield element(
            "faceLexeme", id=f"{name}face", lexeme=rule.face, amount=intent.intensity, start=start, end=end
        )
    if rule.head:
        yield element("head", id=f"{name}head", lexeme=rule.head, amount=rule.amount, start=start)
    if rule.show:
        yield element("gaze", id=f"{name}look", target=rule.show, start=start, end=end)
    for gesture in generator.book.gestures(rule, "")[:1]:
        yield element("gesture", id=f"{name}gesture", lexeme=gesture.lexeme, start=start)


def _claimed(behaviours: Iterable[Behaviour]) -> set[str]:
    return {kind for behaviour in behaviours for kind in _CLAIMS.get(type(behaviour.action), ())}


def _barred(block: Block, script: Sequence[Block]) -> set[str]:
    """What his blocks that may play meanwhile use. In a script he may not be addressing the visitor."""
    if len(script) == 1:
        return set()
    beside = (other for other in script if other.actor == block.actor and _may_overlap(block, other))
    return {"aversion"} | _claimed(behaviour for other in beside for behaviour in other.behaviours)


def _may_overlap(one: Block, other: Block) -> bool:
    if one.delivery == other.delivery:
        return "APPEND" not in (one.composition, other.composition)
    pairs = ((one, other), (other, one))
    return any(a.delivery.block == b.id and a.delivery.point != "end" for a, b in pairs)


def _joined(block: Block, added: Additions) -> Block:
    """The additions go through the reader, beside stand-ins for the speeches, and rank below the rest."""
    stand_ins = [speech_element(name, ["-"], dict.fromkeys(own, 0)) for name, own in added.markers.items()]
    text = element("bml", "".join((*stand_ins, *added.behaviours)), xmlns=CORE, id="added")
    new = [
        replace(behaviour, priority=block.priority - 1, line=block.line)
        for read in read_bml(text).blocks
        for behaviour in read.behaviours
        if not isinstance(behaviour.action, Speech)
    ]
    own = (_marked(behaviour, added.markers.get(behaviour.id, {})) for behaviour in block.behaviours)
    return replace(block, behaviours=(*own, *new), intents=None)


def _marked(behaviour: Behaviour, markers: dict[str, int]) -> Behaviour:
    if not markers or not isinstance(speech := behaviour.action, Speech):
        return behaviour
    every = (*speech.markers, *(Marker(name, word) for name, word in markers.items()))
    return replace(
        behaviour, action=replace(speech, markers=tuple(sorted(every, key=lambda m: m.words_before)))
    )
