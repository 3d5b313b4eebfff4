"""Prepares a character's model for skinning on the graphics card."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from vrguide.assets.model import Material, Model, Primitive
from vrguide.assets.placement import drawn_triangles, model_from_nodes
from vrguide.assets.rigging import rigid
from vrguide.errors import InputError
from vrguide.prepared import Prepared, fingerprint
from vrguide.render import vertices
from vrguide.render.clusters import check_size
from vrguide.render.levels import WORTH_SIMPLIFYING, Levels, make_levels
from vrguide.space import Floats, Ints

JOINTS, WEIGHTS, MORPHS = range(vertices.ROWS, vertices.ROWS + 3)  # the rows that skin.vert reads besides
SKIN_ROWS = MORPHS + 1
_PUPPETS = Prepared("puppets", __name__, "vrguide.assets", "vrguide.render.levels", vertices.__name__)
_CODE_LENGTH = 6
_WELD_DECIMALS = 6  # vertices within a micrometre lie at one place
_FOOT_HEIGHT = 0.07  # joints in this lowest share of the figure's height belong to its feet


@dataclass(frozen=True, slots=True)
class Surface:
    material: Material
    flat: bool
    extent: float  # metres of it that a texture's side spans


@dataclass(frozen=True, slots=True, eq=False)
class Puppet:
    """A bone is a joint of the first skin together with the bind matrix of something that follows it."""

    parts: tuple[Surface, ...]
    rows: (
        Floats  # (V, SKIN_ROWS, 4); MORPHS holds the vertex's first entry in `morph_offsets` and their count
    )
    morph_offsets: Floats  # (K, 2, 4): position and the morph's number, then normal
    morph_names: tuple[str, ...]
    joints: Ints  # (B,) for each bone
    joint_from_mesh: Floats  # (B, 4, 4)
    reaches: Floats  # (J,) how far each joint's vertices lie from it, in its own units; -1 if it has none
    feet: Floats  # (2, J) weights that average joints into the middle of each foot
    levels: Levels


def make_puppet(model: Model, name: str) -> Puppet:
    place = f"character {name!r}"
    check_size(model, place)
    if drawn_triangles(model) < WORTH_SIMPLIFYING:
        return _make_puppet(model, place)
    return _PUPPETS.named(fingerprint(model), lambda: _make_puppet(model, place))


def _make_puppet(model: Model, place: str) -> Puppet:
    if not model.skins:
        raise InputError(place, "the model has no skin", "Export it with its skeleton.")
    matrices = model_from_nodes(model)
    bones = _Bones(model, matrices)
    found = list(_skinned_parts(model, bones, matrices))
    if not found:
        raise InputError(place, "the model has no visible triangles", "Export it with its meshes.")
    parts = tuple(part for part, _ in found)
    bases = np.cumsum([0] + [len(part.positions) for part in parts])
    rows = np.zeros((bases[-1], SKIN_ROWS, 4), np.float32)
    rows[:, : vertices.ROWS] = np.concatenate([vertices.pack(part) for part in parts])
    rows[:, JOINTS] = np.concatenate([np.asarray(part.joints) for part in parts])
    rows[:, WEIGHTS] = np.concatenate([np.asarray(part.weights) for part in parts])
    owners, offsets = _morph_entries(found, bases)
    counts = np.bincount(owners, minlength=len(rows))
    rows[:, MORPHS, 0], rows[:, MORPHS, 1] = np.cumsum(counts) - counts, counts
    joints, joint_from_mesh = np.array(bones.joints), np.array(bones.joint_from_mesh, np.float32)
    morph_reach = np.zeros(len(rows))
    np.maximum.at(morph_reach, owners, np.linalg.norm(offsets[: len(owners), 0, :3], axis=1))
    rest = matrices[list(model.skins[0].joints)]
    triangles = np.concatenate([part.triangles + base for part, base in zip(parts, bases[:-1], strict=True)])
    points, influences = _at_rest(rows, rest[joints] @ joint_from_mesh)
    levels = make_levels(points, triangles, bases[:-1], influences, rows[:, vertices.COLOUR], counts)
    return Puppet(
        parts=tuple(_surface(part, points[base:]) for part, base in zip(parts, bases[:-1], strict=True)),
        rows=rows[levels.order],
        morph_offsets=offsets,
        morph_names=model.morph_names,
        joints=joints,
        joint_from_mesh=joint_from_mesh,
        reaches=_reaches(rows, morph_reach, joints, joint_from_mesh, len(rest)),
        feet=_feet(rest[:, :3, 3]),
        levels=levels,
    )


def _surface(part: Primitive, points: Floats) -> Surface:
    def area(corners: Floats) -> float:
        a, b, c = corners[part.triangles.T]
        return float(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum())

    mapped = area(np.pad(part.uvs[0], [(0, 0), (0, 1)])) if part.uvs else 0.0
    return Surface(
        part.material, part.normals is None, math.sqrt(area(points) / mapped) if mapped else math.inf
    )


class _Bones:
    """What is not a joint of the first skin follows its nearest ancestor that is, or the first joint."""

    def __init__(self, model: Model, matrices: Floats) -> None:
        self._model, self._matrices = model, matrices
        self._places = {node: place for place, node in enumerate(model.skins[0].joints)}
        self.joints = list(range(len(model.skins[0].joints)))
        self.joint_from_mesh = list(model.skins[0].joint_from_mesh)

    def add(self, node: int, node_from_mesh: Floats) -> int:
        leader: int | None = node
        while leader is not None and leader not in self._places:
            leader = self._model.nodes[leader].parent
        leader = self._model.skins[0].joints[0] if leader is None else leader
        self.joints.append(self._places[leader])
        self.joint_from_mesh.append(
            np.linalg.pinv(self._matrices[leader]) @ self._matrices[node] @ node_from_mesh
        )
        return len(self.joints) - 1


def _skinned_parts(model: Model, bones: _Bones, matrices: Floats) -> Iterator[tuple[Primitive, list[int]]]:
    """Every visible primitive with its joints renumbered as bones, and the numbers of its morphs."""
    skin_bones = [np.arange(len(model.skins[0].joints))]
    skin_bones += [
        np.array(list(map(bones.add, skin.joints, skin.joint_from_mesh))) for skin in model.skins[1:]
    ]
    morph_numbers = {name: number for number, name in enumerate(model.morph_names)}
    for place, node in enumerate(model.nodes):
        if node.mesh is None or not node.visible:
            continue
        mesh = model.meshes[node.mesh]
        for part in (each for each in mesh.primitives if len(each.triangles)):
            if node.skin is not None and part.joints is not None:
                part = replace(part, joints=skin_bones[node.skin][part.joints])
            else:
                part = rigid(part, bones.add(place, np.eye(4)), matrices[place])
            yield part, [morph_numbers[name] for name in mesh.morph_names]


def _morph_entries(found: list[tuple[Primitive, list[int]]], bases: Ints) -> tuple[Ints, Floats]:
    """Each entry's vertex, ascending, and the entries with a blank added, as a buffer may not be empty."""
    owners, entries = [np.zeros(0, int)], [np.zeros((0, 2, 4), np.float32)]
    for (part, numbers), base in zip(found, bases[:-1], strict=True):
        for morph, number in zip(part.morphs, numbers, strict=False):
            entry = np.zeros((len(morph.vertices), 2, 4), np.float32)
            entry[:, 0, :3], entry[:, 0, 3] = morph.positions, number
            entry[:, 1, :3] = 0 if morph.normals is None else morph.normals
            owners.append(morph.vertices + base)
            entries.append(entry)
    order = np.argsort(np.concatenate(owners), kind="stable")
    return np.concatenate(owners)[order], np.pad(np.concatenate(entries)[order], [(0, 1), (0, 0), (0, 0)])


def _at_rest(rows: Floats, model_from_mesh: Floats) -> tuple[Floats, Floats]:
    """Where the vertices lie, and what moves each: a blend of random codes that stand for the bones."""
    bones, weights = rows[:, JOINTS].astype(int), rows[:, WEIGHTS]
    matrices = np.einsum("vk,vkij->vij", weights, model_from_mesh[bones, :3])
    points = np.einsum("vij,vj->vi", matrices[:, :, :3], rows[:, vertices.POSITION, :3]) + matrices[:, :, 3]
    codes = np.random.default_rng(0).normal(
        0, (2 * _CODE_LENGTH) ** -0.5, (len(model_from_mesh), _CODE_LENGTH)
    )
    return points.round(_WELD_DECIMALS), np.einsum("vk,vkc->vc", weights, codes[bones])


def _reaches(rows: Floats, morph_reach: Floats, joints: Ints, joint_from_mesh: Floats, count: int) -> Floats:
    """Only a vertex's strongest joint counts: the others pull it no further than their own vertices."""
    bones = rows[np.arange(len(rows)), JOINTS, rows[:, WEIGHTS].argmax(axis=1)].astype(int)
    matrices = joint_from_mesh[bones]
    local = np.einsum("vij,vj->vi", matrices[:, :3, :3], rows[:, vertices.POSITION, :3]) + matrices[:, :3, 3]
    scales = np.linalg.norm(joint_from_mesh[:, :3, :3], axis=1).max(axis=1)
    reaches = np.full(count, -1.0)
    np.maximum.at(reaches, joints[bones], np.linalg.norm(local, axis=1) + morph_reach * scales[bones])
    return reaches


def _feet(points: Floats) -> Floats:
    """The lowest joints on each side, whatever their names. A figure with none there has no feet."""
    heights, across = points[:, 1] - points[:, 1].min(), points[:, 0] - np.median(points[:, 0])
    low = heights <= _FOOT_HEIGHT * heights.max()
    aside = 0.01 * heights.max()  # leaves out a root between the feet
    sides = np.array([low & (across > aside), low & (across < -aside)], np.float32)
    feet: Floats = sides / np.maximum(sides.sum(axis=1, keepdims=True), 1)
    return feet
