"""What a sync expression refers to, given the behaviours of its block."""

from collections.abc import Mapping
from contextlib import suppress

from vrguide.bml.actions import Action, Gesture, Head, Speech
from vrguide.bml.block import BLOCK, BLOCK_POINTS, Constraint, Moment, Relation
from vrguide.bml.readers.expressions import (
    POINTS,
    BadExpression,
    split_expression,
    usual_spelling,
)
from vrguide.bml.readers.nodes import Node, key
from vrguide.bml.readers.origin import Dialect, Scope
from vrguide.bml.readers.points import points_of

_PERIOD = 0.5  # seconds from one stroke to the next, where nothing says otherwise


class References:
    def __init__(self, scope: Scope, actions: Mapping[str, Action | None], nodes: Mapping[str, Node]) -> None:
        """A behaviour that could not be read has no action."""
        self.paces: dict[
            str, Constraint
        ] = {}  # they keep the later strokes of a behaviour where they are named
        self._scope, self._actions, self._nodes = scope, actions, nodes
        self.markers = {
            name: {marker.id for marker in action.markers}
            for name, action in actions.items()
            if isinstance(action, Speech) and not action.row  # a row's markers come with its words
        }
        self._all_markers = set().union(*self.markers.values())

    def moment(self, expression: str, writer: str | None = None) -> Moment:
        """A bare point, as in `start+5`, is the `writer`'s own."""
        names, offset = split_expression(expression, self._all_markers)
        if len(names) > 2 and names[0] == self._scope.block and not self._is_indexed(names):
            names = names[1:]
        if len(names) == 1 and writer and key(names[0]) in POINTS:
            names = [writer, *names]
        if len(names) == 4 or self._is_indexed(names):
            return self._stroke(expression, names, offset)
        if len(names) == 3:
            return Moment(names[1], usual_spelling(names[2]), offset, names[0])
        if len(names) == 1:
            raise BadExpression(expression)
        name, point = names
        if name in self._actions:
            return Moment(name, self._point(name, point), offset)
        if point.lower() not in BLOCK_POINTS:
            return Moment(name, point, offset)
        if name in (BLOCK, "act", self._scope.block):
            return Moment(BLOCK, point.lower(), offset)
        return Moment(BLOCK, point.lower(), offset, name)

    def _point(self, name: str, written: str) -> str:
        action, point = self._actions[name], POINTS.get(key(written))
        if action is None or point is None or written in self.markers.get(name, ()):
            return written
        points = points_of(action)
        return points.meanings[point] if points.loose or self._scope.dialect is not Dialect.CORE else point

    def _is_indexed(self, names: list[str]) -> bool:
        return (
            len(names) == 3 and names[0] in self._actions and key(names[1]) in POINTS and names[2].isdecimal()
        )

    def _stroke(self, expression: str, names: list[str], offset: float) -> Moment:
        """`h1:stroke:2`: one stroke of a repeated movement, counted from 1."""
        *block, name, point, index = names
        if key(point) != "stroke" or not index.isdecimal() or len(index) > 3:
            raise BadExpression(expression, 'Only a stroke has a number, as in "h1:stroke:2".')
        action, later = None if block else self._actions[name], max(int(index) - 1, 0)
        count = action.repetition if isinstance(action, Head | Gesture) else 1
        if not block and later > max(count - 0.5, 0):
            raise BadExpression(expression, f'"{name}" has only {count:g}. Raise its repetition.')
        period = _PERIOD
        if later and not block:
            period = self._period(name, count)
            pace = Relation(Moment(name, "strokeEnd"), Moment(name, "stroke", (count - 0.5) * period))
            self.paces[name] = Constraint(name, (pace,), False, self._nodes[name].line)
        return Moment(name, "stroke", offset + later * period, block[0] if block else None)

    def _period(self, name: str, count: float) -> float:
        """Seconds from stroke to stroke. Preparing and retracting take about one period together."""
        node, action = self._nodes[name], self._actions[name]
        if node.get("start") and node.get("end"):
            with suppress(BadExpression):
                (first, start), (last, end) = map(split_expression, (node.get("start"), node.get("end")))
                length = end - start if first == last else end if last in ([name, "start"], ["start"]) else 0
                if length > 0:
                    return length / (count + 1)
        return (action.period if isinstance(action, Head) else None) or _PERIOD
