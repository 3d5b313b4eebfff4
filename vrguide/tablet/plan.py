"""The site from above: what a map is drawn from. Places on it are the site's x and z."""

from functools import partial

import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene

from vrguide.assets.model import Model
from vrguide.assets.placement import drawn_triangles, model_from_nodes
from vrguide.assets.standing import standing
from vrguide.prepared import Prepared, fingerprint
from vrguide.site.site import Feature, Site
from vrguide.space import Bools, Floats, Point, unit
from vrguide.tablet import ink
from vrguide.tablet.ink import Pixels

_CELLS = 720  # along the longer side
_MARGIN = 0.24  # of that side, round the boundary; the picture fades out across its outer half
_THICKEST_WALL = 5.0  # metres. Anything wider is ground to stand on
_LONGEST_BRIDGE = 12.0
_LOWEST_WALL = 0.25
_STEP = 0.5  # a stop further than this from today's ground is on something that has gone
_LAND, _PAVING, _WALL = (208, 222, 184), (232, 222, 200), (104, 98, 92)
_LIGHT = unit((-1, 2, -1))  # from the top left, or hills look like hollows
_RELIEF = 0.3
_PLANS = Prepared("plans", __name__, ink.__name__, "vrguide.assets")
_WORTH_KEEPING = 50_000  # triangles


class Plan:
    def __init__(self, site: Site, present: Model | None) -> None:
        self.outline = np.array(site.outline(), float)
        self.low, self.high = self.outline.min(axis=0), self.outline.max(axis=0)
        margin = _MARGIN * max(float((self.high - self.low).max()), 1.0)
        self.corner = self.low - margin  # of the picture
        self.span = self.high + margin - self.corner
        self.cell = float(self.span.max()) / _CELLS  # metres
        self.picture: Pixels | None = None  # (H, W, 3)
        self._heights: Floats | None = None
        if present is not None:
            draw = partial(self._draw, present)
            large = drawn_triangles(present) >= _WORTH_KEEPING
            drawn = _PLANS.named(fingerprint((present, self.outline)), draw) if large else draw()
            self._heights, self.picture = drawn
        self.stops = {name: self._stand(feature) for name, feature in site.features.items()}

    def _draw(self, present: Model) -> tuple[Floats | None, Pixels | None]:
        heights, built = self._survey(standing(present))
        return (heights, self._paint(heights, built)) if np.isfinite(heights).any() else (None, None)

    def _stand(self, feature: Feature) -> Point:
        return min((each.position for each in feature.activations), key=self._is_gone)

    def _is_gone(self, feet: Point) -> bool:
        if self._heights is None:
            return False
        last = np.array(self._heights.shape[::-1]) - 1
        column, row = np.clip((np.array(feet[::2]) - self.corner) // self.cell, 0, last).astype(int)
        return not abs(self._heights[row, column] - feet[1]) <= _STEP

    def _survey(self, model: Model) -> tuple[Floats, Bools]:
        """The top height in each cell, NaN where there is nothing, and whether something built is there."""
        scene, built, top = EmbreeScene(), [], 0.0
        for node, matrix in zip(model.nodes, model_from_nodes(model), strict=True):
            if node.mesh is None or not node.visible:
                continue
            for primitive in model.meshes[node.mesh].primitives:
                if len(primitive.triangles):
                    points = (primitive.positions @ matrix[:3, :3].T + matrix[:3, 3]).astype(np.float32)
                    TriangleMesh(scene, points, primitive.triangles.astype(np.int32))
                    built.append(not node.landscape)
                    top = max(top, float(points[:, 1].max()) + 1)
        columns, rows = np.rint(self.span / self.cell).astype(int)
        origins = np.full((rows, columns, 3), top, np.float32)
        origins[..., 0] = self.corner[0] + (np.arange(columns) + 0.5) * self.cell
        origins[..., 2] = self.corner[1] + (np.arange(rows)[:, None] + 0.5) * self.cell
        hits = scene.run(
            origins.reshape(-1, 3), np.tile(np.array([0, -1, 0], np.float32), (rows * columns, 1)), output=1
        )
        heights = np.where(hits["geomID"] >= 0, top - hits["tfar"], np.nan).astype(np.float32)
        return heights.reshape(rows, columns), np.array([*built, False])[hits["geomID"]].reshape(
            rows, columns
        )

    def _ground_under(self, heights: Floats, built: Bools) -> Floats:
        """Shaves off what is narrow, but not a bridge, which is no higher than the land round it."""
        import cv2  # late: it is large, and a start with all in the cache needs none of it

        wall, surroundings = (
            np.ones((min(round(metres / self.cell / 2), _CELLS // 4) * 2 + 1,) * 2, np.uint8)
            for metres in (_THICKEST_WALL, _LONGEST_BRIDGE)
        )
        land = cv2.dilate(np.where(built, heights.min(), heights), surroundings)
        ground: Floats = np.minimum(
            heights, np.maximum(cv2.morphologyEx(heights, cv2.MORPH_OPEN, wall), land)
        )
        return ground

    def _paint(self, heights: Floats, built: Bools) -> Pixels:
        import cv2

        found = np.isfinite(heights)
        heights = np.where(found, heights, np.nanmin(heights))
        ground = np.where(built, self._ground_under(heights, built), heights)
        south, east = np.gradient(cv2.GaussianBlur(ground, (0, 0), 2), self.cell)
        lit = unit(np.stack([-east, np.ones_like(east), -south], axis=-1)) @ _LIGHT
        colours = np.where(built[..., None], _PAVING, _LAND) * (1 + _RELIEF * (lit - _LIGHT[1]))[..., None]
        colours[heights - ground > _LOWEST_WALL] = _WALL
        rows, columns = (np.minimum(np.arange(count), np.arange(count)[::-1]) for count in found.shape)
        band = _CELLS * _MARGIN / (1 + 2 * _MARGIN) / 2
        shown = (np.outer(np.minimum(rows / band, 1), np.minimum(columns / band, 1)) * found)[..., None]
        painted = (colours * shown + (1 - shown) * ink.PAPER[:3]).clip(0, 255).astype(np.uint8)
        return np.asarray(cv2.GaussianBlur(painted, (0, 0), 0.6), np.uint8)
