"""The attributes of a block: whose it is, and how it stands to other blocks."""

import re
from typing import Any, get_args

from vrguide.bml.block import BLOCK, ROUTINE, SUBCONSCIOUS, Composition, Moment
from vrguide.bml.readers.attributes import Attributes, spellings
from vrguide.bml.readers.expressions import read_delivery
from vrguide.bml.readers.nodes import key
from vrguide.bml.readers.origin import shown
from vrguide.errors import suggest

ACTOR = ("characterId", "actor", "character", "agent")

_COMPOSITIONS: dict[str, Composition] = spellings(get_args(Composition))
_COMPOSITIONS |= {"BLEND": "MERGE", "TIGHTMERGE": "MERGE"}
# AsapRealizer's ways to queue a block: the field of each, and the point that is waited for.
_QUEUES = {
    "appendafter": ("after", "end"),
    "chunkafter": ("after", "relax"),
    "prependbefore": ("before", "end"),
    "chunkbefore": ("before", "relax"),
}
_PRIORITIES = {"SUBCONSCIOUS": SUBCONSCIOUS, "ROUTINE": ROUTINE}
_LISTS = {"interrupt": "interrupts", "onstart": "activates"}
_CALL = re.compile(r"([\w-]+) *(?:\(([^()]*)\))?")
_NO_ID = re.compile(r"[\s:+]")


def as_id(text: str) -> str:
    """The nearest to it that sync expressions can name."""
    name = _NO_ID.sub("_", text[:190])
    return f"{name}_" if name == BLOCK else name


def read_priority(attributes: Attributes) -> float | None:
    if named := _PRIORITIES.get(attributes.word("vgs:priority") or ""):
        return named
    return attributes.number(SUBCONSCIOUS, -SUBCONSCIOUS, "vgs:priority")


def read_header(attributes: Attributes) -> dict[str, Any]:
    """The fields of a `Block` that a <bml> or a <vgs:block> sets."""
    fields: dict[str, Any] = {}
    attributes.overlook("id", "bmlt:allowExternalRefs", "version")
    if actor := attributes.optional(*ACTOR):
        fields["actor"] = actor
    for name, listed in _CALL.findall(attributes.optional("composition", "scheduling") or ""):
        folded = key(name)
        if folded in _QUEUES:
            _queue(fields, folded, tuple(listed.replace(",", " ").split()))
        elif folded.upper() in _COMPOSITIONS:
            fields["composition"] = _COMPOSITIONS[folded.upper()]
        else:
            remedy = suggest(name, get_args(Composition))
            attributes.warn(f'the composition "{shown(name)}" is unknown, so the block is merged. {remedy}')
    if attributes.exhausted:
        return fields
    if attributes.node.name == "block" and (time := attributes.optional("time")):
        fields["delivery"] = read_delivery(time)
    if (priority := read_priority(attributes)) is not None:
        fields["priority"] = priority
    for name in ("bmla:appendAfter", "bmla:chunkAfter", "bmla:prependBefore", "bmla:chunkBefore"):
        _queue(fields, key(name), attributes.listed(name))
    for name in ("bmla:interrupt", "bmla:onStart"):
        if blocks := attributes.listed(name):
            fields[_LISTS[key(name)]] = blocks
    if attributes.flag("bmla:preplan"):
        fields["preplanned"] = True
    attributes.warn_of_strangers()
    return fields


def _queue(fields: dict[str, Any], way: str, blocks: tuple[str, ...]) -> None:
    if blocks:
        field, point = _QUEUES[way]
        fields[field] = (*fields.get(field, ()), *(Moment(BLOCK, point, block=block) for block in blocks))
