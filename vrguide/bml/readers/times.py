"""The times of one behaviour: its sync attributes, and the lengths that SmartBody writes instead."""

from dataclasses import replace

from vrguide.bml.actions import PEAKED, STROKED, Action, Speech, Wait
from vrguide.bml.block import BLOCK, Behaviour, Constraint, Moment, Relation
from vrguide.bml.readers.attributes import Attributes
from vrguide.bml.readers.expressions import split_predicate
from vrguide.bml.readers.origin import Dialect
from vrguide.bml.readers.points import Points, points_of
from vrguide.bml.readers.references import References
from vrguide.bml.timing import Failure
from vrguide.errors import suggest

_LENGTHS = frozenset({"duration", "rampup", "rampdown", "prestrokehold", "poststrokehold"})


def read_times(
    attributes: Attributes, action: Action, references: References
) -> tuple[list[Relation], list[Relation]]:
    """Those that are equalities, and those written as `after(...)` or `before(...)`."""
    name, points = attributes.part, points_of(action)
    written: dict[str, str] = {}
    for alias, expression in attributes.present(points.keys):
        written.setdefault(points.meanings[alias], expression)
    equal, bounds = [], []
    for point in filter(written.__contains__, points.own):
        predicate, expression = split_predicate(written[point])
        own, other = Moment(name, point), references.moment(expression, name)
        if predicate:
            bounds.append(
                Relation(other, own, False) if predicate == "after" else Relation(own, other, False)
            )
        elif not _lacks_marker(attributes, other, references):
            equal.append(Relation(own, other))
    if isinstance(action, Speech) and action.markers:
        equal += _marker_times(attributes, references)
    if not _LENGTHS.isdisjoint(attributes.node.values) and not isinstance(action, Wait | Speech):
        equal += _lengths(attributes, points, [points.own.index(point) for point in written])
    return equal, bounds


def with_lead(
    behaviours: list[Behaviour], constraints: list[Constraint]
) -> tuple[list[Behaviour], list[Constraint]]:
    """Greta counts from the first word, and moves before it. Here all numbers move up to make room."""
    written = (relation.second for behaviour in behaviours for relation in behaviour.relations)
    lead = -min((moment.offset for moment in written if _is_number(moment)), default=0.0)
    if lead <= 0:
        return behaviours, constraints

    def moved(relations: tuple[Relation, ...]) -> tuple[Relation, ...]:
        return tuple(Relation(later(one.first), later(one.second), one.equal) for one in relations)

    def later(moment: Moment) -> Moment:
        return Moment(offset=moment.offset + lead) if _is_number(moment) else moment

    return (
        [replace(behaviour, relations=moved(behaviour.relations)) for behaviour in behaviours],
        [replace(constraint, relations=moved(constraint.relations)) for constraint in constraints],
    )


def _is_number(moment: Moment) -> bool:
    return moment.behaviour == BLOCK and moment.point == "start" and moment.block is None


def _lacks_marker(attributes: Attributes, moment: Moment, references: References) -> bool:
    """SmartBody plays a behaviour without the time that names no marker."""
    if attributes.scope.dialect is not Dialect.SMARTBODY or moment.block is not None:
        return False
    markers = references.markers.get(moment.behaviour)
    if markers is None or moment.point in markers or moment.point in ("start", "end"):
        return False
    remedy = suggest(moment.point, ["start", "end", *sorted(markers)])
    attributes.warn(
        f'there is no "{moment}", so that time is ignored. {remedy}', Failure.IMPOSSIBLE_TO_SCHEDULE
    )
    return True


def _marker_times(attributes: Attributes, references: References) -> list[Relation]:
    """`<sync id ref>`, as in a prediction."""
    name = attributes.part
    timed = (node for text in attributes.node.named("text") for node in text.children if "ref" in node.values)
    return [
        Relation(Moment(name, node.get("id")), references.moment(attributes.inner(node).text("ref"), name))
        for node in timed
        if node.get("id") in references.markers[name]
    ]


def _lengths(attributes: Attributes, points: Points, written: list[int]) -> list[Relation]:
    """Only those that leave the stretch between the written points alone."""
    whole = attributes.seconds("sbm:duration")
    own = points.own
    spans = [("start", own[-1], whole)]
    if own == PEAKED:
        up, down = attributes.seconds("sbm:rampup") or 0.0, attributes.seconds("sbm:rampdown") or 0.0
        scale = whole / (up + down) if whole and up + down > whole else 1.0
        spans += [("start", "attackPeak", up * scale), ("relax", "end", down * scale)]
    elif own == STROKED:
        before, after = attributes.seconds("prestroke_hold"), attributes.seconds("poststroke_hold")
        spans += [("ready", "strokeStart", before), ("strokeEnd", "relax", after)]
    first, last = min(written, default=0), max(written, default=0)
    return [
        Relation(Moment(attributes.part, end), Moment(attributes.part, start, seconds))
        for start, end, seconds in spans
        if seconds and start != end and (first == last or own.index(end) <= first or own.index(start) >= last)
    ]
