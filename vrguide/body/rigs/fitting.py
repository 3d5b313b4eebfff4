"""Makes a character of any humanoid model: upright, in metres, on the ground, with one list of joints."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from vrguide.assets.model import Model, Skin
from vrguide.assets.placement import model_from_nodes, placed_vertices, rest_posture, split_matrix
from vrguide.body import bones
from vrguide.body.rigs.armature import SIDES, Armature
from vrguide.body.rigs.drivers import node_drivers
from vrguide.body.rigs.mapping import BoneMap, map_bones
from vrguide.body.rigs.upright import leg_length, stands, upright_from_model
from vrguide.errors import InputError
from vrguide.space import Floats, Ints, as_point, compose

LEGS = (0.15, 3.0)  # metres. Shorter or longer ones tell of another unit
USUAL_LEG = 0.88  # metres from hip to ankle, for which the gait's distances are given
ON_THE_GROUND = 0.005  # of the leg's length: soles so near to zero were put there
USUAL_ANKLE, USUAL_CROWN = 0.09, 0.2  # in legs, above the ground and above the head's joint
_FEET = [first + bone for first in (bones.LEFT, bones.RIGHT) for bone in (bones.FOOT, bones.TOES)]


@dataclass(frozen=True, slots=True, eq=False)
class Fitted:
    """It faces +Z with its hip joints over the origin. Its first skin lists every joint."""

    model: Model
    bones: BoneMap
    scale: float  # by which the file's lengths were multiplied
    drivers: Ints  # (N,) the bone that carries each node
    vertices: Floats  # (V, 3) at rest
    carriers: Ints  # (V,) the bone that moves each most


def fit(model: Model, place: str, given: Mapping[str, str] | None = None, height: float = 0.0) -> Fitted:
    """`given` names joints by bone. A `height` in metres scales the model."""
    rest = model_from_nodes(model)
    armature = Armature(model, rest)
    mapped = map_bones(model, armature, place, given or {})
    at = {bone: armature.at[node] for bone, node in mapped.nodes.items()}
    if not stands(at):
        raise not_standing(place)
    drivers = node_drivers(armature, mapped.nodes)
    model = _with_all_joints(model, armature, rest, set(mapped.nodes.values()), place)
    vertices, owners = _vertices(model, rest)
    turn, leg, carriers = upright_from_model(at), leg_length(at), drivers[owners]

    heights, ankle = vertices @ turn[1], min(at[side + "Foot"] @ turn[1] for side in SIDES)
    soles = heights[np.isin(carriers, _FEET)]
    floor = soles.min() if len(soles) else 0.0 if 0 < ankle < 0.3 * leg else ankle - USUAL_ANKLE * leg
    floor = 0.0 if abs(floor) < ON_THE_GROUND * leg else floor
    scale = 1.0 if LEGS[0] < leg < LEGS[1] else 10.0 ** round(math.log10(USUAL_LEG / leg))
    if height:
        crown = heights[carriers == bones.HEAD]
        top = crown.max() if len(crown) else at["head"] @ turn[1] + USUAL_CROWN * leg
        scale = height / max(top - floor, leg)

    east, _, south = turn @ (at["leftUpperLeg"] + at["rightUpperLeg"]) / 2
    stand = np.eye(4)
    stand[:3, :3], stand[:3, 3] = scale * turn, -scale * np.array([east, floor, south])
    vertices = vertices @ stand[:3, :3].T + stand[:3, 3]
    return Fitted(_moved(model, stand, scale), mapped, float(scale), drivers, vertices, carriers)


def not_standing(place: str) -> InputError:
    return InputError(
        place,
        "the model's limbs are not those of a standing person",
        "Export a humanoid that stands at rest. If it is one, correct its `bones` in the site or stage.",
    )


def _with_all_joints(model: Model, armature: Armature, rest: Floats, mapped: set[int], place: str) -> Model:
    """A model with no skin will do if its parts hang on its joints."""
    parts = [node for node, each in enumerate(model.nodes) if each.mesh is not None]
    if not model.skins and all(mapped.isdisjoint(armature.line(part)) for part in parts):
        raise InputError(place, "the model has no skin", "Export it with its mesh bound to its skeleton.")
    first = model.skins[0] if model.skins else Skin((), np.empty((0, 4, 4)))
    added = sorted(mapped.union(*(skin.joints for skin in model.skins)) - set(first.joints))
    binds = np.concatenate([first.joint_from_mesh, np.linalg.pinv(rest[added])]) if added else None
    whole = first if binds is None else Skin((*first.joints, *added), binds)
    return replace(model, skins=(whole, *model.skins[1:]))


def _vertices(model: Model, rest: Floats) -> tuple[Floats, Ints]:
    """All that are drawn, and the node that moves each most."""
    vertices: list[Floats] = [np.empty((0, 3))]
    owners, posture = [np.empty(0, np.int64)], rest_posture(model)
    for place, node in enumerate(model.nodes):
        for part in model.meshes[node.mesh].primitives if node.mesh is not None and node.visible else ():
            plain = replace(part, normals=None, morphs=())
            if node.skin is None or part.joints is None or part.weights is None:
                owners.append(np.full(len(part.positions), place))
            else:
                most = part.joints[np.arange(len(part.joints)), part.weights.argmax(axis=1)]
                owners.append(np.array(model.skins[node.skin].joints)[most])
            vertices.append(placed_vertices(model, place, plain, posture, rest))
    return np.concatenate(vertices), np.concatenate(owners)


def _moved(model: Model, stand: Floats, scale: float) -> Model:
    """Its clips are left behind, since they may move the roots."""
    turn = split_matrix(stand)[1]
    nodes = tuple(
        node
        if node.parent is not None
        else replace(
            node,
            translation=as_point(stand[:3] @ (*node.translation, 1.0)),
            rotation=compose(turn, node.rotation),
            scale=as_point(np.multiply(node.scale, scale)),
        )
        for node in model.nodes
    )
    return replace(model, nodes=nodes, clips=())
