"""The sun's shadows.

The scenery's maps are nested squares round the visitor, drawn again only when she has walked some way.
Characters have small maps of their own, drawn every frame. Maps move by whole texels, so no edge swims.
"""

import math

import numpy as np
from OpenGL import GL

from vrguide.compiled import compiled
from vrguide.render.batches import Batches
from vrguide.render.camera import Camera
from vrguide.render.cast import Cast
from vrguide.render.detail import ShadowDetail
from vrguide.render.draws import Draws
from vrguide.render.gl import Objects, require_complete, smooth_and_clamp
from vrguide.render.scenery import Scenery
from vrguide.space import Floats

MAPS = 3  # of each kind, as in scene.glsl
DEPTH = 2000.0  # metres along the sun's rays that a map spans
_SCENERY_UNIT, _ACTOR_UNIT = 5, 6
_STRAY = 0.3  # of a map's radius: how far the visitor may walk from its middle
_SLOPE_BIAS = 1.6  # texels
_RADIUS_STEP = 0.25  # metres. An actor's map changes size only in such steps
_SHADOW_TOLERANCE = 1.0  # texels by which a caster may be simplified
_AT_THE_ORIGIN = np.zeros((1, 3))


class _Maps:
    def __init__(self, objects: Objects, size: int, layers: int) -> None:
        self.size = size
        self.texture = objects.texture(GL.GL_TEXTURE_2D_ARRAY)
        GL.glTextureStorage3D(self.texture, 1, GL.GL_DEPTH_COMPONENT32F, size, size, layers)
        smooth_and_clamp(self.texture)
        GL.glTextureParameteri(self.texture, GL.GL_TEXTURE_COMPARE_MODE, GL.GL_COMPARE_REF_TO_TEXTURE)
        GL.glTextureParameteri(self.texture, GL.GL_TEXTURE_COMPARE_FUNC, GL.GL_GEQUAL)
        self.framebuffers = [objects.framebuffer() for _ in range(layers)]
        for layer, framebuffer in enumerate(self.framebuffers):
            GL.glNamedFramebufferTextureLayer(framebuffer, GL.GL_DEPTH_ATTACHMENT, self.texture, 0, layer)
            GL.glNamedFramebufferDrawBuffer(framebuffer, GL.GL_NONE)
            require_complete(framebuffer, "the shadow maps")
        self.squares = np.zeros((MAPS, 4))  # the middle in the sun's space, and the radius; 0 if unused


class Shadows:
    def __init__(
        self, objects: Objects, batches: Batches, sun_from_site: Floats, detail: ShadowDetail
    ) -> None:
        self._batches = batches
        self._radii = detail.radii
        self._sun_from_site = np.ascontiguousarray(sun_from_site, float)
        self._scenery = _Maps(objects, detail.size, len(detail.radii))
        self._actors = _Maps(objects, detail.actor_size, MAPS)
        self._drawn: Scenery | None = None

    def follow(self, visitor: Floats, scenery: Scenery, reach: float) -> None:
        if scenery is not self._drawn:
            self._drawn, self._scenery.squares[:] = scenery, 0
        place = self._in_sun(visitor)
        for layer, (radius, square) in enumerate(
            zip(self._radii, self._scenery.squares.tolist(), strict=False)
        ):
            if not square[3] or math.dist(place, square[:3]) > _STRAY * radius:
                self._scenery.squares[layer] = *place, radius
                camera = self._aim(self._scenery, layer)
                self._draw(self._scenery, layer, camera, scenery.draws(camera, visitor, reach))

    def cast(self, cast: Cast) -> None:
        """The nearest actors get a map each, and any others share the last. A map holds everyone in it."""
        maps = self._actors
        fit_squares(cast.centres, cast.extents, cast.casters, self._sun_from_site, maps.squares)
        for layer in range(min(cast.casters, MAPS)):
            camera = self._aim(maps, layer)
            tolerance = _SHADOW_TOLERANCE * 2 * maps.squares.item(layer, 3) / maps.size
            self._draw(maps, layer, camera, cast.draws(camera, tolerance))

    def bind(self) -> None:
        GL.glBindTextureUnit(_SCENERY_UNIT, self._scenery.texture)
        GL.glBindTextureUnit(_ACTOR_UNIT, self._actors.texture)

    def uniforms(self, origin: Floats, *, scenery: bool = True) -> list[float]:
        """From `scenery_squares` to `shadow_sizes` in scene.glsl, for a camera at `origin`."""
        east, up, back = self._in_sun(origin)
        squares = [*self._scenery.squares.tolist(), *self._actors.squares.tolist()]
        rows: list[float] = []
        for place, (x, y, z, radius) in enumerate(squares):
            rows += x - east, y - up, z - back, radius if scenery or place >= MAPS else 0.0
        return [*rows, 1 / self._scenery.size, 1 / self._actors.size, 1 / DEPTH, 0.0]

    def _in_sun(self, point: Floats) -> list[float]:
        """Not by `@`, which takes 50 microseconds to wake a library for large matrices."""
        x, y, z = point.tolist()
        return [a * x + b * y + c * z for a, b, c in self._sun_from_site.tolist()]

    def _aim(self, maps: _Maps, layer: int) -> Camera:
        return Camera(*snap_square(maps.squares[layer], maps.size, self._sun_from_site), _AT_THE_ORIGIN)

    def _draw(self, maps: _Maps, layer: int, camera: Camera, draws: Draws) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, maps.framebuffers[layer])
        GL.glViewport(0, 0, maps.size, maps.size)
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        GL.glEnable(GL.GL_POLYGON_OFFSET_FILL)
        GL.glPolygonOffset(-_SLOPE_BIAS, 0)
        self._batches.draw_casters(camera, draws)
        GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)


@compiled
def fit_squares(
    centres: Floats, extents: Floats, casters: int, sun_from_site: Floats, squares: Floats
) -> None:
    """One round each of the first boxes, and the last round all the other casters."""
    for layer in range(MAPS):
        end, side = casters if layer == MAPS - 1 else min(layer + 1, casters), 0.0
        for axis in range(3):
            low, high = math.inf, -math.inf
            for box in range(layer, end):
                place = spread = 0.0
                for k in range(3):
                    place += sun_from_site[axis, k] * centres[box, k]
                    spread += abs(sun_from_site[axis, k]) * extents[box, k]
                low, high = min(low, place - spread), max(high, place + spread)
            squares[layer, axis] = (low + high) / 2 if layer < end else 0.0
            if axis < 2:
                side = max(side, high - low)
        squares[layer, 3] = (math.floor(side / 2 / _RADIUS_STEP) + 1) * _RADIUS_STEP if layer < end else 0.0


@compiled
def snap_square(square: Floats, size: int, sun_from_site: Floats) -> tuple[Floats, Floats]:
    """Moves it onto whole texels. Returns the `origin` and `clip_from_local` of its camera."""
    origin, clip_from_local, texel = np.zeros(3), np.zeros((1, 4, 4)), 2 * square[3] / size
    for axis in range(3):
        square[axis] = np.rint(square[axis] / texel) * texel
        for k in range(3):
            origin[k] += square[axis] * sun_from_site[axis, k]
            clip_from_local[0, axis, k] = sun_from_site[axis, k] / (square[3] if axis < 2 else DEPTH)
    clip_from_local[0, 2, 3], clip_from_local[0, 3, 3] = 0.5, 1.0
    return origin, clip_from_local
