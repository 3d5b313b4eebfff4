"""FML and FML-APML: what a speaker means, beside the words. A mind turns it into behaviour."""

from vrguide.bml.block import Intent
from vrguide.bml.readers.attributes import as_number
from vrguide.bml.readers.limits import LONGEST, MOST_PARTS
from vrguide.bml.readers.nodes import Node
from vrguide.bml.readers.origin import Fault

_USUAL_INTENSITY = 0.7


def prepare(outer: Node) -> None:
    """Makes an <fml-apml>, an <fml> or an <act> that holds FML into an <act> with a <bml>."""
    if outer.name == "fml":
        fml = Node("fml", {}, outer.line, {})
        fml.content, outer.content = outer.content, [fml]
    outer.name = "act"
    _settle_alternatives(outer)
    if not outer.named("bml"):
        bml = Node("bml", {}, outer.line, {})
        bml.content = [*outer.named("speech")]
        outer.content.append(bml)
    outer.content = [node for node in outer.children if node.name in ("bml", "fml", "participant")]
    outer.values, outer.written = {}, {}


def is_fml(outer: Node) -> bool:
    """An <act> that has FML and behaviours besides its speech has been through NVBG already."""
    if outer.name != "act":
        return outer.name in ("fmlapml", "fml")
    parts = (node for holder in outer.named("bml") or [outer] for node in holder.children)
    behaviours = [node for node in parts if node.name not in ("speech", "fml", "participant")]
    return bool(outer.named("fml") or outer.named("speech")) and not behaviours


def read_intents(act: Node) -> tuple[Intent, ...]:
    nodes = [node for fml in act.named("fml") for node in fml.children]
    nodes += [node for node in act.descendants() if node.name == "pitchaccent"]
    if len(nodes) > MOST_PARTS:
        raise Fault(f"the FML has more than {MOST_PARTS} parts. Split it.")
    if not nodes and not any(bml.children for bml in act.named("bml")):
        raise Fault("this FML has neither words nor meaning. Add a <speech>.")
    return tuple(map(_intent, nodes))


def _intent(node: Node) -> Intent:
    intensity = as_number(node.get("intensity"))
    return Intent(
        "emotion" if node.name == "affect" else node.name[:100],
        node.get("type")[:100],
        _point(node.get("start")),
        _point(node.get("end")),
        _USUAL_INTENSITY if intensity is None else min(max(intensity, 0.0), 1.0),
        node.get("target")[:200],
        node.line,
    )


def _point(written: str) -> str | float:
    """Seconds, or a marker's name. Behaviour falls on words, so an offset is left out."""
    if (seconds := as_number(written)) is not None:
        return min(max(seconds, 0.0), LONGEST)
    name = written[:200].rpartition(":")[2].partition("+")[0]
    stem, _, offset = name.rpartition("-")
    return (stem if stem and as_number(offset) is not None else name).strip()


def _settle_alternatives(node: Node) -> None:
    """ARIA offers wordings to choose from. The first is taken."""
    content: list[Node | str] = []
    for item in node.content:
        if isinstance(item, str):
            content.append(item)
        elif item.name == "ariaalternative":
            for first in item.named("alternative")[:1]:
                _settle_alternatives(first)
                content += first.content
        else:
            _settle_alternatives(item)
            content.append(item)
    node.content = content
