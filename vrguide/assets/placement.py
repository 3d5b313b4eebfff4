"""Where a model's nodes and vertices lie."""

from dataclasses import dataclass, replace

import numpy as np

from vrguide.assets.model import Model, Primitive
from vrguide.errors import InputError
from vrguide.space import Floats, Point, Quaternion, as_point, rotation_matrices, unit

MOST_TRIANGLES = 20_000_000  # in one model


@dataclass(frozen=True, slots=True, eq=False)
class Posture:
    """Every node's transform relative to its parent, and the morph weights of those that have any."""

    translations: Floats  # (N, 3)
    rotations: Floats  # (N, 4)
    scales: Floats  # (N, 3)
    morph_weights: dict[int, Floats]  # by node, in the order of its mesh's `morph_names`


def rest_posture(model: Model) -> Posture:
    meshes = {
        place: model.meshes[node.mesh] for place, node in enumerate(model.nodes) if node.mesh is not None
    }
    return Posture(
        np.array([node.translation for node in model.nodes], float).reshape(-1, 3),
        np.array([node.rotation for node in model.nodes], float).reshape(-1, 4),
        np.array([node.scale for node in model.nodes], float).reshape(-1, 3),
        {
            place: np.array(mesh.morph_weights or [0.0] * len(mesh.morph_names))
            for place, mesh in meshes.items()
            if mesh.morph_names
        },
    )


def model_from_nodes(model: Model, posture: Posture | None = None) -> Floats:
    """(N, 4, 4) for column vectors; at rest unless a posture is given."""
    posture = posture or rest_posture(model)
    matrices = np.tile(np.eye(4), (len(model.nodes), 1, 1))
    matrices[:, :3, :3] = rotation_matrices(posture.rotations) * posture.scales[:, None, :]
    matrices[:, :3, 3] = posture.translations
    for place, node in enumerate(model.nodes):
        if node.parent is not None:
            matrices[place] = matrices[node.parent] @ matrices[place]
    return matrices


def posed(
    model: Model, node: int, primitive: Primitive, posture: Posture, matrices: Floats
) -> tuple[Primitive, bool]:
    """Morphed and skinned, and whether it was skinned: it is then in the model's space and not the node's.

    `matrices` is `model_from_nodes(model, posture)`.
    """
    if not primitive.morphs and primitive.joints is None:
        return primitive, False
    points = np.array(primitive.positions, float)
    normals = np.zeros_like(points) if primitive.normals is None else np.array(primitive.normals, float)
    for weight, morph in zip(posture.morph_weights.get(node, ()), primitive.morphs, strict=False):
        points[morph.vertices] += weight * morph.positions
        normals[morph.vertices] += 0 if morph.normals is None else weight * morph.normals
    skin, skinned = model.nodes[node].skin, False
    if skin is not None and primitive.joints is not None and primitive.weights is not None:
        palette = (matrices[list(model.skins[skin].joints)] @ model.skins[skin].joint_from_mesh)[:, :3]
        blended = np.einsum("vk,vkij->vij", primitive.weights, palette[primitive.joints])
        points = np.einsum("vij,vj->vi", blended[:, :, :3], points) + blended[:, :, 3]
        normals = np.einsum("vij,vj->vi", normal_matrices(blended[:, :, :3]), normals)
        skinned = True
    turned = None if primitive.normals is None else unit(normals)
    return replace(primitive, positions=points, normals=turned, morphs=(), joints=None, weights=None), skinned


def placed_vertices(
    model: Model, node: int, primitive: Primitive, posture: Posture, matrices: Floats
) -> Floats:
    """(V, 3) in the model's space, morphed and skinned."""
    shaped, skinned = posed(model, node, primitive, posture, matrices)
    placed: Floats = (
        shaped.positions if skinned else shaped.positions @ matrices[node, :3, :3].T + matrices[node, :3, 3]
    )
    return placed


def normal_matrices(linear: Floats) -> Floats:
    """What turns the normals of (N, 3, 3) transforms, but not to unit length. A zero scale does no harm."""
    following, last = linear[:, [1, 2, 0]], linear[:, [2, 0, 1]]
    cofactors = (
        following[..., [1, 2, 0]] * last[..., [2, 0, 1]] - following[..., [2, 0, 1]] * last[..., [1, 2, 0]]
    )
    size = np.maximum(np.abs(cofactors).max(axis=(1, 2)), 1e-300)
    turning: Floats = (
        cofactors / np.where((linear[:, 0] * cofactors[:, 0]).sum(axis=1) < 0, -size, size)[:, None, None]
    )
    return turning


def drawn_triangles(model: Model) -> int:
    """Instances counted."""
    sizes = [sum(len(primitive.triangles) for primitive in mesh.primitives) for mesh in model.meshes]
    return sum(sizes[node.mesh] for node in model.nodes if node.mesh is not None and node.visible)


def check_triangles(count: int, place: object) -> None:
    if count > MOST_TRIANGLES:
        cause = f"it has {count:,} triangles, instances counted, and the limit is {MOST_TRIANGLES:,}"
        raise InputError(place, cause, "Simplify the model.")


def bounds(model: Model, posture: Posture | None = None) -> Floats:
    """(2, 3): the least and the greatest corner of the visible triangles; zeros if there are none."""
    posture = posture or rest_posture(model)
    matrices = model_from_nodes(model, posture)
    corners = []
    for place, node in enumerate(model.nodes):
        if node.mesh is not None and node.visible:
            for primitive in (each for each in model.meshes[node.mesh].primitives if len(each.triangles)):
                used = np.bincount(primitive.triangles.ravel(), minlength=len(primitive.positions)) > 0
                points = placed_vertices(model, place, primitive, posture, matrices)[used]
                corners += [points.min(axis=0), points.max(axis=0)]
    return np.array([np.min(corners, axis=0), np.max(corners, axis=0)]) if corners else np.zeros((2, 3))


def split_matrix(matrix: Floats) -> tuple[Point, Quaternion, Point]:
    """Translation, rotation and scale. A mirror becomes a negative x scale; glTF allows no shear."""
    linear = matrix[:3, :3]
    scale = np.linalg.norm(linear, axis=0)
    axes = unit(linear.T).T
    if np.linalg.det(axes) < -1e-6:
        scale[0], axes[:, 0] = -scale[0], -axes[:, 0]
    # Bar-Itzhack (2000): this eigenvector is the nearest rotation, even if a zero scale leaves an axis out.
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = axes
    agreement = [
        [xx - yy - zz, xy + yx, xz + zx, zy - yz],
        [xy + yx, yy - xx - zz, yz + zy, xz - zx],
        [xz + zx, yz + zy, zz - xx - yy, yx - xy],
        [zy - yz, xz - zx, yx - xy, xx + yy + zz],
    ]
    x, y, z, w = np.linalg.eigh(agreement).eigenvectors[:, -1].tolist()
    return as_point(matrix[:3, 3]), (x, y, z, w) if w >= 0 else (-x, -y, -z, -w), as_point(scale)
