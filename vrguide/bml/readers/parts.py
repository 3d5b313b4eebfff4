"""The behaviours and constraints of one block. A fault costs only the part that has it."""

from collections.abc import Iterator
from dataclasses import replace

from vrguide.bml.actions import HELD, Action, Gaze, Halt, Locomotion, Speech
from vrguide.bml.block import Behaviour, Constraint, Persistence, own_points, relations_of
from vrguide.bml.readers.attributes import Attributes, spellings
from vrguide.bml.readers.constraints import KINDS, read_constraint
from vrguide.bml.readers.elements import element_of, read_action
from vrguide.bml.readers.expressions import BadExpression
from vrguide.bml.readers.headers import ACTOR, as_id, read_priority
from vrguide.bml.readers.limits import MOST_PARTS, MOST_RELATIONS
from vrguide.bml.readers.nodes import Node
from vrguide.bml.readers.origin import Dialect, Fault, Scope, shown
from vrguide.bml.readers.points import points_of
from vrguide.bml.readers.recordings import is_side_file
from vrguide.bml.readers.references import References
from vrguide.bml.readers.speech import read_speech
from vrguide.bml.readers.times import read_times, with_lead

_TOO_MANY_TIMES = f"the block has more than {MOST_RELATIONS} times. Split it."
_POLICIES = spellings(("QUEUE", "IGNORE", "INTERRUPT"))


class Parts:
    def __init__(self, block: Node, scope: Scope) -> None:
        """Raises a fault that costs the whole block."""
        self.behaviours: list[Behaviour] = []
        self.constraints: list[Constraint] = []
        self.agents: dict[str, str] = {}  # of the behaviours that name their own
        self.queued = False  # a speech asks to wait for its turn
        self._scope = scope
        self._side = block if is_side_file(block) else None
        self._actions: dict[str, Action | None] = {}
        self._nodes: dict[str, Node] = {}
        self._numbers: dict[str, int] = {}  # the next for each stem of a made-up id
        parts = list(self._unwrapped(block, required=False))
        if len(parts) > MOST_PARTS:
            raise Fault(f"the block has more than {MOST_PARTS} parts. Split it.")
        if (
            sum(1 for node, _ in parts if _is_constraint(node) for _ in node.descendants())
            > 3 * MOST_RELATIONS
        ):
            raise Fault(_TOO_MANY_TIMES)
        self._taken = {node.get("id") for node, _ in parts}
        # Times may name what is written later, so all the actions are read first.
        begun = [(self._begin(node, required), required) for node, required in parts]
        references = References(scope, self._actions, self._nodes)
        for attributes, required in begun:
            try:
                self._finish(attributes, required, references)
            except Fault as fault:
                self._lose(attributes, required, fault)
        self.constraints += references.paces.values()
        if len(relations_of(self.behaviours, self.constraints)) > MOST_RELATIONS:
            raise Fault(_TOO_MANY_TIMES)
        if scope.dialect is not Dialect.CORE:
            self._end_what_is_waited_for()
            self.behaviours, self.constraints = with_lead(self.behaviours, self.constraints)

    def _unwrapped(self, parent: Node, *, required: bool) -> Iterator[tuple[Node, bool]]:
        if text := parent.text:
            message = f'the words "{shown(" ".join(text[:99].split()))}" are ignored. Put them in a <speech>.'
            self._scope.origin.warn(parent.line, message, block=self._scope.block)
        for node in parent.children:
            if node.name == "required" and not node.family:
                yield from self._unwrapped(node, required=True)
            elif not (self._side and node.name in ("lips", "curves")):
                yield node, required

    def _begin(self, node: Node, required: bool) -> Attributes:
        attributes = Attributes(node, self._scope, as_id(node.get("id")))
        attributes.overlook("id")
        if _is_constraint(node):
            return attributes
        attributes.part = self._unique_id(attributes)
        self._actions[attributes.part], self._nodes[attributes.part] = None, node
        try:
            recorded = self._side and element_of(node) == "speech"
            action = read_speech(attributes, self._side) if recorded else read_action(attributes)
            self._actions[attributes.part] = action
        except Fault as fault:
            self._lose(attributes, required, fault)
        return attributes

    def _unique_id(self, attributes: Attributes) -> str:
        written, name = attributes.node.get("id"), attributes.part
        if name and name == written and name not in self._actions:
            return name
        stem = f"{name}_" if name else as_id(attributes.node.name)
        number = self._numbers.get(stem, 2 if name else 1)
        while not name or name in self._taken or name in self._actions:
            name, number = f"{stem}{number}", number + 1
        self._numbers[stem] = number
        if written and self._scope.dialect is Dialect.CORE:
            cause = "is used twice" if written in self._actions else 'has a space, colon or plus, or is "bml"'
            attributes.part = name
            attributes.warn(f'the id "{shown(written)}" {cause}, so this is called "{name}". Rename it.')
        return name

    def _finish(self, attributes: Attributes, required: bool, references: References) -> None:
        node, name = attributes.node, attributes.part
        if _is_constraint(node):
            relations = read_constraint(attributes, references)
            self.constraints.append(Constraint(name, tuple(relations), required, node.line))
        elif (action := self._actions[name]) is None:
            return
        elif self._side and isinstance(action, Speech) and not node.get("ref"):
            # The times that a side file writes on its speech are placeholders.
            self.behaviours.append(Behaviour(name, "speech", action, (), required, node.line))
            return
        else:
            self._add_behaviour(attributes, action, required, references)
        attributes.warn_of_strangers()

    def _add_behaviour(
        self, attributes: Attributes, action: Action, required: bool, references: References
    ) -> None:
        node, name = attributes.node, attributes.part
        relations, bounds = read_times(attributes, action, references)
        behaviour = Behaviour(
            name,
            element_of(node) or node.name,
            action,
            tuple(relations),
            required,
            node.line,
            takes_over=node.name == "walk" and isinstance(action, Locomotion),
            persistence=self._persistence(node, action),
        )
        self.behaviours.append(
            behaviour if attributes.exhausted else self._with_options(behaviour, attributes)
        )
        if bounds:
            self.constraints.append(Constraint(name, tuple(bounds), required, node.line))

    def _with_options(self, behaviour: Behaviour, attributes: Attributes) -> Behaviour:
        action = behaviour.action
        policy = attributes.choice(_POLICIES, "policy") if isinstance(action, Speech) else None
        behaviour = replace(
            behaviour,
            priority=read_priority(attributes),
            takes_over=behaviour.takes_over or policy == "INTERRUPT",
            handle=None if isinstance(action, Halt) else attributes.optional("sbm:handle"),
        )
        if agent := attributes.optional(*ACTOR):
            self.agents[behaviour.id] = agent
        if self._scope.dialect is not Dialect.CORE:
            attributes.overlook("priority")  # NVBG has chosen by it already
        self.queued |= policy == "QUEUE"
        return behaviour

    def _persistence(self, node: Node, action: Action) -> Persistence | None:
        dialect = self._scope.dialect
        if dialect is Dialect.CORE or points_of(action).own != HELD or node.name == "head":
            return None
        if node.name == "posture" and not node.children:
            return Persistence.HOLDS_BLOCK
        older = node.name != "posture" and not isinstance(action, Gaze)
        return Persistence.OUTLIVES_BLOCK if older or dialect is Dialect.SMARTBODY else None

    def _end_what_is_waited_for(self) -> None:
        """Nothing persists whose `relax` or `end` is named, by itself or by another part."""
        named = own_points(relations_of(self.behaviours, self.constraints))
        ended = {name for name, point in named if point in ("relax", "end")}
        self.behaviours = [
            replace(one, persistence=None) if one.persistence and one.id in ended else one
            for one in self.behaviours
        ]

    def _lose(self, attributes: Attributes, required: bool, fault: Fault) -> None:
        fault.line = fault.line or attributes.node.line
        strict = isinstance(fault, BadExpression) and self._scope.dialect is Dialect.CORE
        if required or strict:
            raise fault
        attributes.warn(str(fault), fault.kind, fault.line)


def _is_constraint(node: Node) -> bool:
    return not node.family and (node.name == "constraint" or node.name in KINDS)
