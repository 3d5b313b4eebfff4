"""One <bml>, <act> or <vgs:block>, read into blocks."""

from dataclasses import replace
from typing import Any

from vrguide.bml.block import Block
from vrguide.bml.readers import fml
from vrguide.bml.readers.agents import split_by_agent
from vrguide.bml.readers.attributes import Attributes
from vrguide.bml.readers.headers import as_id, read_header
from vrguide.bml.readers.nodes import Node
from vrguide.bml.readers.origin import Dialect, Fault, Origin, Scope, shown
from vrguide.bml.readers.parts import Parts

_IN_ACT = ("bml", "participant", "fml")


class Ids:
    """Makes up the ids that are lacking in one file, or used twice."""

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}
        self._used: set[str] = set()

    def is_new(self, name: str) -> bool:
        new = name not in self._used
        self._used.add(name)
        return new

    def make(self, stem: str | None) -> str:
        """`block1`, `block2`; or the stem, and then `stem-2`."""
        while True:
            count = self._counts[stem or ""] = self._counts.get(stem or "", 0) + 1
            name = f"block{count}" if not stem else stem if count == 1 else f"{stem}-{count}"
            if self.is_new(name):
                return name


def read_block(outer: Node, origin: Origin, ids: Ids, name: str | None) -> list[Block]:
    """None if it is refused, which leaves exactly one warning."""
    intends = fml.is_fml(outer) and not outer.fault
    if intends:
        fml.prepare(outer)
    warned, label = len(origin.warnings), as_id(outer.get("id") or name or "")
    try:
        intents = fml.read_intents(outer) if intends else None
        layers = _layers(outer)
        written = next((node.get("id") for node in layers if node.get("id") and node.name != "act"), "")
        dialect = _dialect(layers, named=bool(written))
        if dialect is Dialect.CORE and layers[-1].name == "bml":
            _check_id(written or as_id(name or ""))
        anonymous = not written or not (ids.is_new(as_id(written)) or dialect is Dialect.CORE)
        label = ids.make(as_id(written or name or "")) if anonymous else as_id(written)
        if anonymous and written and outer.name == "block":
            message = f'the id "{shown(written)}" is used twice, so this is called "{label}". Rename it.'
            origin.warn(outer.line, message, block=label)
        blocks = _read(layers, Scope(origin, label, dialect), anonymous)
        return [replace(block, intents=intents) for block in blocks] if intends else blocks
    except Fault as fault:
        origin.withdrawn += origin.warnings[warned:]
        del origin.warnings[warned:]
        origin.refuse(outer.line, fault, label)
        return []


def _layers(outer: Node) -> list[Node]:
    """From the outside in. The last holds the behaviours."""
    if outer.fault:
        raise outer.fault
    inner = [] if outer.name == "bml" else outer.named("bml") + outer.named("act")
    if not inner and outer.name == "act" and all(child.name in _IN_ACT for child in outer.children):
        raise Fault("<act> has no <bml>. Put its behaviours in one.")
    if len(inner) > 1 or (inner and outer.name == "block" and len(outer.children) > 1):
        raise Fault(f"<{outer.tag}> holds behaviours, or else one <bml>. Split it.", line=inner[-1].line)
    return [outer, *_layers(inner[0])] if inner else [outer]


def _dialect(layers: list[Node], *, named: bool) -> Dialect:
    if layers[-1].is_core:
        return Dialect.CORE
    if not named or any(node.name == "act" for node in layers):
        return Dialect.SMARTBODY
    for node in layers[-1].children:
        if node.family == "sbm" or any(name.lower().startswith("sbm:") for name in node.written):
            return Dialect.SMARTBODY
    return Dialect.DRAFT


def _check_id(name: str) -> None:
    if not name:
        raise Fault("<bml> has no id. Add that attribute.")
    if as_id(name) != name:
        raise Fault(f'"{shown(name)}" cannot be an id. Use no space, colon or plus sign, and not "bml".')


def _read(layers: list[Node], scope: Scope, anonymous: bool) -> list[Block]:
    fields: dict[str, Any] = {"actor": None, "composition": "MERGE"}
    for node in reversed(layers):
        attributes = Attributes(node, scope)
        fields |= (
            _read_act(attributes, holds_bml=node is not layers[-1])
            if node.name == "act"
            else read_header(attributes)
        )
    parts = Parts(layers[-1], scope)
    if parts.queued and fields["composition"] == "MERGE":
        fields["composition"] = "APPEND"
    block = Block(
        scope.block,
        behaviours=tuple(parts.behaviours),
        constraints=tuple(parts.constraints),
        source=scope.origin.source,
        line=layers[0].line,
        anonymous=anonymous,
        **fields,
    )
    return split_by_agent(block, parts.agents) if parts.agents else [block]


def _read_act(attributes: Attributes, *, holds_bml: bool) -> dict[str, Any]:
    act = attributes.node
    actors = [one.get("id") for one in act.named("participant") if one.get("role").lower() in ("actor", "")]
    if holds_bml:
        attributes.children(_IN_ACT)
    else:
        act.content = [child for child in act.children if child.name not in _IN_ACT]
    return {"actor": actors[0][:200]} if actors and actors[0] else {}
