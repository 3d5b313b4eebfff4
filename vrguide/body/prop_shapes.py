"""How a prop is held and how it rests, worked out once from its model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from vrguide.assets.model import Model
from vrguide.assets.placement import model_from_nodes, placed_vertices, rest_posture
from vrguide.body.grips import Grip, squared
from vrguide.errors import InputError
from vrguide.site.props import GripSite, Prop
from vrguide.space import Floats, Point, Pose, as_point, rotate, unit

SIZES = (0.01, 3.0)  # metres: the least and the greatest length of a prop
RADII = (0.011, 0.045)  # of the fist round a handle
LONG = 0.7  # metres from which a tool is carried upright, clear of the ground and of others
ASTRAY = 0.1  # metres outside the model's box at which a site is taken for a mistake
_GRIP_NODE = re.compile(r"grip(?:[._ :-]+(.+))?")
_STATIONS = (0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8)  # shares of the length at which a handle is looked for


@dataclass(frozen=True, slots=True, eq=False)
class PropShape:
    """In metres from the model's origin."""

    grips: Mapping[str, Grip]  # the first is the usual one
    carry: str
    base: Point  # the middle of its underside
    middle: Point
    face: Point
    work: Point | None
    work_radius: float
    morphs: int

    @property
    def grip(self) -> Grip:
        return next(iter(self.grips.values()))

    @classmethod
    def from_model(cls, model: Model, prop: Prop, place: str) -> "PropShape":
        """What the site declares comes before what the model's nodes say."""
        matrices = model_from_nodes(model)
        corners = _triangles(model, matrices) * prop.scale
        if not len(corners):
            raise InputError(place, "the model has no visible triangles", "Export it with its meshes.")
        low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
        if not SIZES[0] <= (length := float((high - low).max())) <= SIZES[1]:
            remedy = (
                f"Give it a scale that makes it {SIZES[0]} to {SIZES[1]:g} m, such as 0.01 for centimetres."
            )
            raise InputError(place, f"the model is {length:.3g} m long", remedy)
        nodes = {node.name.strip().casefold(): matrices[n] for n, node in enumerate(model.nodes)}
        marks = {name: as_point(matrix[:3, 3] * prop.scale) for name, matrix in nodes.items()}
        sites = dict(prop.grips)
        for name in sorted(nodes, key=lambda name: name != "grip"):
            if match := _GRIP_NODE.fullmatch(name):
                along, knuckles = map(as_point, nodes[name][:3, 1:3].T)
                sites.setdefault(match[1] or "main", GripSite(marks[name], along, knuckles))
        sites = sites or {"main": _likely_grip(corners, low, high)}
        face, work = prop.face or marks.get("face"), prop.work or marks.get("work")
        points = {f'the grip "{name}"': site.position for name, site in sites.items()}
        for name, point in (points | {"the face": face, "the work": work}).items():
            if point and np.abs(np.clip(point, low, high) - point).max() > ASTRAY:
                remedy = f"Put it between {low.round(2).tolist()} and {high.round(2).tolist()}."
                raise InputError(place, f"{name} is not on the model", remedy)
        grips = {name: _grip(site, corners) for name, site in sites.items()}
        usual, middle = next(iter(grips.values())), (low + high) / 2
        return cls(
            grips,
            prop.carry or _likely_carry(usual, low, high),
            as_point((middle[0], low[1], middle[2])),
            as_point(middle),
            face or _likely_face(usual, corners),
            work,
            _half_depth(corners, work, usual) if work else 0.0,
            len(model.morph_names),
        )

    def resting(self, on: Point, yaw: float) -> Pose:
        """`site_from_prop`."""
        turn = (0.0, float(np.sin(yaw / 2)), 0.0, float(np.cos(yaw / 2)))
        return Pose(as_point(np.subtract(on, rotate(turn, self.base))), turn)


def _triangles(model: Model, matrices: Floats) -> Floats:
    """(T, 3, 3)."""
    posture = rest_posture(model)
    found = [
        placed_vertices(model, place, part, posture, matrices)[part.triangles]
        for place, node in enumerate(model.nodes)
        if node.mesh is not None and node.visible
        for part in model.meshes[node.mesh].primitives
    ]
    return np.concatenate([np.empty((0, 3, 3)), *found])


def _section(corners: Floats, through: Point, normal: Point) -> Floats:
    """(N, 3) points where edges cross a plane."""
    starts, ends = corners.reshape(-1, 3), np.roll(corners, 1, axis=1).reshape(-1, 3)
    before, after = (starts - through) @ normal, (ends - through) @ normal
    cut = (before > 0) != (after > 0)
    points: Floats = starts[cut] + (ends - starts)[cut] * (before[cut] / (before - after)[cut])[:, None]
    return points


def _radius(corners: Floats, at: Point, along: Point) -> float:
    """Of the handle there, without what else the plane cuts further off."""
    away = np.linalg.norm(_section(corners, at, along) - at, axis=1)
    return float(np.median(away[away <= 1.5 * away.min() + 0.005])) if len(away) else RADII[0]


def _half_depth(corners: Floats, at: Point, grip: Grip) -> float:
    """Of the work, in the direction of a blow."""
    cut, down = _section(corners, at, grip.along), rotate(grip.prop_from_grip.orientation, (0.0, 0.0, 1.0))
    return float(np.ptp(cut @ down)) / 2 if len(cut) else 0.0


def _grip(site: GripSite, corners: Floats) -> Grip:
    along = as_point(unit(site.along))
    radius = site.radius or float(np.clip(_radius(corners, site.position, along), *RADII))
    level = (0.0, 0.0, 1.0) if abs(along[1]) > 0.7 else (along[2], 0.0, -along[0])
    return Grip(Pose(site.position, squared(along, site.knuckles or level)), radius)


def _likely_grip(corners: Floats, low: Floats, high: Floats) -> GripSite:
    """Where it is thinnest across its length, far from its thickest part; the thumb is towards that."""
    axis = np.eye(3)[np.argmax((high - low) * (1, 1.3, 1))]
    cuts = {}
    for share in (*_STATIONS, 0.05, 0.95):
        if len(cut := _section(corners, as_point(low + (high - low) * share), as_point(axis))):
            cuts[share] = float(np.ptp(cut, axis=0).max()), (cut.min(axis=0) + cut.max(axis=0)) / 2
    if not (inner := [share for share in _STATIONS if share in cuts]):
        return GripSite(as_point((low + high) / 2), as_point(axis))
    thinnest, head = min(cuts[share][0] for share in inner), max(cuts, key=lambda share: cuts[share][0])
    thin = [share for share in inner if cuts[share][0] <= 1.4 * thinnest]
    share = max(thin, key=lambda share: abs(share - head)) if cuts[head][0] > 2 * thinnest else thin[0]
    return GripSite(as_point(cuts[share][1]), as_point(axis if axis[1] or head >= share else -axis))


def _likely_carry(grip: Grip, low: Floats, high: Floats) -> str:
    if abs(grip.along[1]) > 0.7 or (high - low).max() > LONG:
        return "raised"
    above = grip.prop_from_grip.position[1] - low[1]
    return "hanging" if above > max(0.12, 0.75 * (high[1] - low[1])) else "low"


def _likely_face(grip: Grip, corners: Floats) -> Point:
    """The point that a blow would land with: of the far end, and furthest the way that the knuckles go."""
    matrix = grip.prop_from_grip.matrix()
    points = corners.reshape(-1, 3)
    _, along, forward = ((points - matrix[:3, 3]) @ matrix[:3, :3]).T
    far = along >= along.max() - 0.3 * np.ptp(along)
    leading = points[far & (forward >= forward[far].max() - 0.002)]
    return as_point((leading.min(axis=0) + leading.max(axis=0)) / 2)
