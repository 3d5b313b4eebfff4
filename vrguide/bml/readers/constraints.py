"""<constraint> and what it holds."""

from vrguide.bml.block import Relation
from vrguide.bml.readers.attributes import Attributes
from vrguide.bml.readers.origin import Fault, shown
from vrguide.bml.readers.references import References
from vrguide.bml.timing import Failure
from vrguide.errors import suggest

KINDS = ("synchronize", "before", "after")


def read_constraint(attributes: Attributes, references: References) -> list[Relation]:
    """The drafts also write its kinds with no <constraint> round them."""
    if attributes.node.name in KINDS:
        return _relations(attributes, references)
    children = map(attributes.inner, attributes.node.children)
    return [relation for child in children for relation in _relations(child, references)]


def _relations(attributes: Attributes, references: References) -> list[Relation]:
    node = attributes.node
    if node.name not in KINDS:
        message = f"<{shown(node.tag)}> is no constraint. {suggest(node.name, KINDS)}"
        raise Fault(message, Failure.CUSTOM_BEHAVIOR_NOT_SUPPORTED, line=node.line)
    listed = [references.moment(attributes.inner(child).text("ref")) for child in node.children]
    if node.name == "synchronize":
        if ref := attributes.optional("ref"):
            listed.insert(0, references.moment(ref))
        if len(listed) < 2:
            raise Fault(_too_few(node.tag), line=node.line)
        return [Relation(moment, listed[0]) for moment in listed[1:]]
    if not listed:
        raise Fault(_too_few(node.tag), line=node.line)
    bound = references.moment(attributes.text("ref"))
    pairs = ((moment, bound) if node.name == "before" else (bound, moment) for moment in listed)
    return [Relation(first, second, equal=False) for first, second in pairs]


def _too_few(tag: str) -> str:
    return f'<{shown(tag)}> relates fewer than two points. Put a <sync ref="..."/> in it for each.'
