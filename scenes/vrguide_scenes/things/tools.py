"""Each thing lies or stands as it does at rest, and has its grips as nodes, like a curator's own model."""

from collections.abc import Callable, Sequence

import numpy as np

from vrguide.assets.model import Material, Mesh, Model, Node, Primitive, Skin
from vrguide.space import ORIGIN, Point, Quaternion
from vrguide_scenes.things.forms import IRON, STEEL, WOOD, X, Y, Z, rod, turned

ASH, OAK, BIRCH, HIDE = (0.24, 0.14, 0.06), (0.15, 0.085, 0.04), (0.26, 0.14, 0.055), (0.07, 0.035, 0.02)
FORGED, BRIGHT, SOOT = (0.1, 0.1, 0.11), (0.62, 0.63, 0.66), (0.03, 0.02, 0.02)
_LYING: Quaternion = (0.5, 0.5, 0.5, 0.5)  # the handle points along +Z, and the knuckles along +X
_HEATS = (
    (0.12, 0.004, 0.0),
    (0.7, 0.03, 0.002),
    (1.6, 0.13, 0.006),
    (2.6, 0.36, 0.025),
)  # dull red to yellow


def hammer() -> Model:
    """A hand hammer with a square face and a cross peen."""
    haft = [(-0.085, 0.013, 0.017), (-0.06, 0.012, 0.015), (0.05, 0.012, 0.015), (0.268, 0.009, 0.013)]
    head = [(-0.075, 0.02, 0.004), (-0.025, 0.022, 0.021), (0, 0.024, 0.025), (0.025, 0.022, 0.022)]
    head += [(0.056, 0.023, 0.023), (0.062, 0.02, 0.02)]
    parts = [_bar(ORIGIN, Z, haft, WOOD, ASH, 10), _bar((0, 0, 0.24), X, head, IRON, FORGED, 4)]
    return _thing(parts, Node("grip", rotation=_LYING), _site("grip.neck", 0.13), _site("face", 0.24, 0.062))


def tongs() -> Model:
    """With a bar of glowing iron in their jaws."""
    bends = [(0.013, -0.08), (0.01, 0.02), (0.012, 0.16), (0, 0.235), (-0.022, 0.265), (-0.013, 0.3)]
    bends += [(-0.012, 0.335)]
    radii = [0.004, 0.005, 0.006, 0.008, 0.007, 0.006, 0.004]
    parts = [rod([(side * x, 0, z) for x, z in bends], radii, Y, IRON, FORGED, 6) for side in (1, -1)]
    parts.append(rod([(0, -0.011, 0.235), (0, 0.011, 0.235)], 0.007, X, IRON, FORGED, 6))
    edges = (0.305, 0.335, 0.355, 0.38, 0.455)
    for heat, near, far in zip(_HEATS, edges, edges[1:], strict=False):
        glow = Material("hot iron", metallic=0.0, emissive=heat, flicker=0.1)
        parts.append(rod([(0, 0, near), (0, 0, far)], 0.008, Y, glow, SOOT, 4))
    return _thing(parts, Node("grip", rotation=_LYING), _site("grip.neck", 0.11), _site("work", 0.42))


def sword() -> Model:
    blade = [(0.07, 0.003, 0.026), (0.74, 0.002, 0.018), (0.82, 0.001, 0.002)]
    pommel = [(-0.1, 0.005, 0.008), (-0.085, 0.012, 0.026), (-0.062, 0.013, 0.034), (-0.055, 0.01, 0.032)]
    parts = [
        _bar(ORIGIN, Z, blade, STEEL, BRIGHT, 6),
        _bar(ORIGIN, Z, [(-0.056, 0.011, 0.014), (0.06, 0.012, 0.016)], WOOD, HIDE, 10),
        _bar(ORIGIN, Z, pommel, IRON, FORGED, 10),
        _bar(
            (0, 0, 0.064),
            X,
            [(-0.09, 0.005, 0.005), (0, 0.012, 0.008), (0.09, 0.005, 0.005)],
            IRON,
            FORGED,
            4,
        ),
    ]
    return _thing(
        parts, Node("grip", rotation=_LYING), _site("grip.pommel", -0.092), _site("face", 0.6, 0.02)
    )


def bucket() -> Model:
    """Of staves and withies, with a rope to carry it by."""
    wall = [(0, 0), (0.105, 0), (0.13, 0.24), (0.118, 0.24), (0.096, 0.02), (0, 0.02)]
    parts = [turned(wall, WOOD, OAK)]
    for low in (0.035, 0.18):
        radius = 0.105 + low * 0.025 / 0.24
        hoop = [
            (radius, low),
            (radius + 0.007, low + 0.004),
            (radius + 0.009, low + 0.02),
            (radius, low + 0.024),
        ]
        parts.append(turned(hoop, WOOD, ASH, 32))
    turns = np.linspace(0, np.pi, 13)
    rope = np.stack([0 * turns, 0.215 + 0.155 * np.sin(turns), 0.126 * np.cos(turns)], axis=1)
    parts.append(rod(rope, 0.006, X, WOOD, BIRCH, 6))
    parts.append(rod([(0, 0.365, -0.055), (0, 0.365, 0.055)], 0.013, X, WOOD, OAK))
    return _thing(parts, Node("grip", translation=(0.0, 0.365, 0.0), rotation=(0.5**0.5, 0.0, 0.0, 0.5**0.5)))


def cup() -> Model:
    """A turned beaker of ale."""
    wall = [(0, 0), (0.034, 0), (0.034, 0.008), (0.028, 0.018), (0.031, 0.08), (0.04, 0.135), (0.044, 0.15)]
    wall += [(0.04, 0.15), (0.034, 0.125)]
    ale = Material("ale", metallic=0.0, roughness=0.15)
    parts = [turned(wall, WOOD, BIRCH, 20), turned([(0.035, 0.125), (0, 0.125)], ale, (0.1, 0.04, 0.005), 20)]
    return _thing(parts, Node("grip", translation=(0.0, 0.062, 0.0)))


def sparks(count: int) -> Model:
    """Each is a joint of its own, and a streak of one metre along its +Z until that is scaled."""
    glow = Material("spark", (*SOOT, 1.0), 0.0, emissive=(6.0, 2.2, 0.3), casts_shadow=False)
    streak = rod([(0, 0, -1), (0, 0, 0)], [0.1, 1], Y, glow, SOOT, 3)
    size = len(streak.positions)
    whole = Primitive(
        np.tile(streak.positions, (count, 1)),
        np.concatenate([streak.triangles + joint * size for joint in range(count)]),
        glow,
        joints=np.repeat(np.arange(count), size * 4).reshape(-1, 4),
        weights=np.tile(np.array([1, 0, 0, 0], np.float32), (count * size, 1)),
    )
    nodes = (*(Node(f"spark {joint}") for joint in range(count)), Node("sparks", mesh=0, skin=0))
    skin = Skin(tuple(range(count)), np.tile(np.eye(4), (count, 1, 1)))
    return Model(nodes, (Mesh("sparks", (whole,)),), (skin,))


THINGS: dict[str, Callable[[], Model]] = {make.__name__: make for make in (hammer, tongs, sword, bucket, cup)}


def _bar(
    origin: Point,
    axis: Point,
    stations: Sequence[tuple[float, float, float]],
    material: Material,
    colour: Point,
    sides: int,
) -> Primitive:
    """A station is a place along the axis, with half the height and half the width there."""
    rows = np.array(stations)
    return rod(np.add(origin, np.outer(rows[:, 0], axis)), rows[:, 1:], Y, material, colour, sides)


def _site(name: str, along: float, aside: float = 0.0) -> Node:
    return Node(name, translation=(aside, 0.0, along), rotation=_LYING)


def _thing(parts: Sequence[Primitive], *sites: Node) -> Model:
    return Model((Node("thing", mesh=0), *sites), (Mesh("thing", tuple(parts)),))
