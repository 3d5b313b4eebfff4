"""The parts of a model that stop walkers and rays."""

import math

import numpy as np
import rapier3d

from vrguide.assets.model import Model
from vrguide.assets.placement import model_from_nodes
from vrguide.space import Floats, Point


def solid_triangles(model: Model) -> Floats:
    """(T, 3, 3) float32 corners in the model's space. Cut-out and see-through materials never collide."""
    found = [np.empty((0, 3, 3))]
    for node, model_from_node in zip(model.nodes, model_from_nodes(model), strict=True):
        if node.mesh is None or not node.solid:
            continue
        for primitive in model.meshes[node.mesh].primitives:
            if primitive.material.alpha_mode == "OPAQUE":
                placed = primitive.positions @ model_from_node[:3, :3].T + model_from_node[:3, 3]
                found.append(placed[primitive.triangles])
    return np.concatenate(found, dtype=np.float32)


class Solids:
    def __init__(self, corners: Floats) -> None:
        vertices = np.ascontiguousarray(corners.reshape(-1, 3), dtype=np.float32)
        triangles = np.arange(len(vertices), dtype=np.uint32).reshape(-1, 3)
        self._world = rapier3d.PhysicsWorld()
        self._world.add_collider(rapier3d.Collider.trimesh(vertices, triangles))
        self._world.step()
        self._world.update_query_pipeline()
        self._queries = self._world.query_pipeline

    def below(self, start: Point, depth: float) -> float | None:
        """The height of the first triangle under `start`."""
        hit = self._queries.cast_ray(rapier3d.Ray(start, (0.0, -1.0, 0.0)), depth, False)
        return None if hit is None else start[1] - hit[1]

    def ray(self, start: Point, end: Point) -> Point | None:
        """Where the straight line first meets a triangle."""
        length = math.dist(start, end)
        if length < 1e-9:
            return None
        x, y, z = (end[0] - start[0]) / length, (end[1] - start[1]) / length, (end[2] - start[2]) / length
        hit = self._queries.cast_ray(rapier3d.Ray(start, (x, y, z)), length, False)
        if hit is None:
            return None
        return start[0] + x * hit[1], start[1] + y * hit[1], start[2] + z * hit[1]
