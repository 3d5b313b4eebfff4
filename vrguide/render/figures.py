"""Characters: each is skinned and morphed once a frame, into a buffer that every pass then draws from."""

from collections.abc import Sequence

import numpy as np
from OpenGL import GL

from vrguide.assets.model import Swaps
from vrguide.frame import ActorPose
from vrguide.render import vertices
from vrguide.render.batches import Batches
from vrguide.render.draws import Draws
from vrguide.render.gl import Objects, Programs, attach_rows, stream
from vrguide.render.puppet import SKIN_ROWS, Puppet
from vrguide.space import Floats, Ints

_VERTEX_BYTES = vertices.ROWS * 16


class Figure:
    """One model on the graphics card, for any number of actors."""

    def __init__(
        self, puppet: Puppet, objects: Objects, programs: Programs, batches: Batches, swaps: Swaps
    ) -> None:
        self.puppet = puppet
        self._program = programs.get(("skin.vert",))
        self._source = objects.vertex_array()
        attach_rows(self._source, objects.buffer(puppet.rows), SKIN_ROWS)
        self._morphs = objects.buffer_texture(objects.buffer(puppet.morph_offsets))
        self._poses = objects.buffer(np.zeros(4, np.float32))
        self._pose_texture = objects.buffer_texture(self._poses)
        self._posed = objects.buffer(puppet.rows[:, : vertices.ROWS])
        self._room = self._stride = len(puppet.rows)  # vertices in that buffer, and of each actor
        vertex_array = vertices.make_vertex_array(objects, self._posed, puppet.levels.triangles)
        self._batches = {
            name: [
                batches.add(
                    swap.get(p.material, p.material), vertex_array, flat=p.normals is None, actor=True
                )
                for p in puppet.parts
            ]
            for name, swap in {"": {}, **swaps}.items()
        }
        self._worn = np.zeros((0, len(puppet.parts)), int)  # each slot's batches

    def pose(self, actors: Sequence[ActorPose], skylight: Floats, tolerance: float) -> None:
        """Each actor's place in `actors` is its slot for `draws`, which must not ask for less `tolerance`."""
        puppet, count = self.puppet, len(actors)
        self._worn = np.array([self._batches.get(actor.texture, self._batches[""]) for actor in actors])
        site_from_mesh = (
            np.array([actor.site_from_joint for actor in actors])[:, puppet.joints] @ puppet.joint_from_mesh
        )
        joint_rows = site_from_mesh[:, :, :3].reshape(count, -1, 4)
        weights = np.zeros((count, len(puppet.morph_names), 4), np.float32)
        weights[..., 0] = [actor.morph_weights for actor in actors]
        poses = np.concatenate([skylight[:, None], joint_rows, weights], axis=1, dtype=np.float32)
        stream(self._poses, poses)
        self._stride = int(puppet.levels.vertex_counts[puppet.levels.within(np.array(tolerance))])
        if count * self._stride > self._room:
            self._room = max(count * len(puppet.rows), 2 * self._room)  # seldom, as a crowd gathers
            GL.glNamedBufferData(self._posed, self._room * _VERTEX_BYTES, None, GL.GL_DYNAMIC_COPY)
        GL.glUseProgram(self._program)
        GL.glUniform2i(0, poses.shape[1], 1 + joint_rows.shape[1])
        GL.glBindTextureUnit(0, self._pose_texture)
        GL.glBindTextureUnit(1, self._morphs)
        GL.glBindVertexArray(self._source)
        GL.glBindBufferBase(GL.GL_TRANSFORM_FEEDBACK_BUFFER, 0, self._posed)
        GL.glEnable(GL.GL_RASTERIZER_DISCARD)
        GL.glBeginTransformFeedback(GL.GL_POINTS)
        GL.glDrawArraysInstanced(GL.GL_POINTS, 0, self._stride, count)
        GL.glEndTransformFeedback()
        GL.glDisable(GL.GL_RASTERIZER_DISCARD)
        GL.glBindBufferBase(GL.GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0)

    def draws(self, slots: Ints, distances: Floats, tolerances: Floats) -> Draws:
        """Each slot's simplest triangles that stay within its tolerance, in metres."""
        levels, parts = self.puppet.levels, len(self.puppet.parts)
        chosen = levels.within(tolerances)
        return Draws(
            self._worn[slots].ravel(),
            levels.first_triangles[chosen].ravel(),
            levels.triangle_counts[chosen].ravel(),
            np.repeat(slots * self._stride, parts),
            np.repeat(distances, parts),
        )
