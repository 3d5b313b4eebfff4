"""A site's life, once it is read."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from vrguide.space import Point

HOME = "home"  # where a character was declared
ANYONE, THEM = "anyone", "them"  # in a condition; and afterwards, the one who met it
OWN_TEXTURE, OWN_CAMERA = "own", "visitor"


@dataclass(frozen=True, slots=True)
class Condition:
    word: str
    name: str = ""
    metres: float | None = None
    of: str = ""  # the place from which `metres` count; empty: from himself
    negated: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    """Of a behaviour tree. A named behaviour is one node, wherever it is used."""

    kind: str
    place: str  # for messages
    name: str = ""
    children: tuple["Node", ...] = ()
    values: tuple[str, ...] = ()  # what an action acts on. It draws one each time
    target: str = ""
    manner: str = ""
    seconds: tuple[float, float] = (0.0, 0.0)  # least and most
    times: tuple[float, float] = (1.0, 1.0)
    when: tuple[Condition, ...] = ()  # for it to begin
    during: tuple[Condition, ...] = ()  # for it to begin and go on
    cooldown: float = 0.0  # seconds from one beginning to the next
    not_followed_by: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Transition:
    to: str
    on: str = ""  # a tour event and perhaps its id, or `event` and a message
    when: tuple[Condition, ...] = ()
    after: float = 0.0  # seconds in the state


@dataclass(frozen=True, slots=True)
class State:
    conduct: Node | None = None
    transitions: tuple[Transition, ...] = ()


@dataclass(frozen=True, slots=True)
class TextureSwap:
    place: str
    of: tuple[str, ...]  # characters and props
    material: str = ""  # empty: all
    tint: Point = (1.0, 1.0, 1.0)
    image: str = ""
    worn: bool = False  # from the start


@dataclass(frozen=True, slots=True)
class Shot:
    position: Point
    target: str


@dataclass(frozen=True, slots=True)
class Life:
    trees: Mapping[str, Node] = field(default_factory=dict)  # by character or prop
    states: Mapping[str, State] = field(default_factory=dict)  # the scenario begins in the first
    textures: Mapping[str, TextureSwap] = field(default_factory=dict)
    cameras: Mapping[str, Shot] = field(default_factory=dict)

    def actions(self, kind: str) -> list[Node]:
        roots = [*self.trees.values(), *(state.conduct for state in self.states.values() if state.conduct)]
        return list(dict.fromkeys(node for root in roots for node in below(root) if node.kind == kind))


def below(node: Node) -> Iterator[Node]:
    """Itself too."""
    yield node
    for child in node.children:
        yield from below(child)
