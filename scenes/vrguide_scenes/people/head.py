"""The landmarks of one head, and where and which way its hair grows."""

import numpy as np
from scipy import sparse, spatial

from vrguide.space import Bools, Floats, unit
from vrguide_scenes.fields import mix, smoothstep
from vrguide_scenes.people import source
from vrguide_scenes.people.figure import Figure, mirrored
from vrguide_scenes.people.patch import neighbour_mean

# A point inside each of these islands of MakeHuman's texture layout.
ISLANDS = {"head": [(0.8, 0.52)], "mouth": [(0.85, 0.92)], "sockets": [(0.04, 0.41), (0.115, 0.41)]}


def regions() -> dict[str, Bools]:
    """Which of the body's triangles lie in each of `ISLANDS`."""
    uvs, corners = source.array("uvs"), source.triangles("body", texture=True)
    island = sparse.csgraph.connected_components(neighbour_mean(corners, len(uvs)))[1][corners[:, 0]]
    middles = spatial.KDTree(uvs[corners].mean(axis=1))
    return {name: np.isin(island, island[middles.query(points)[1]]) for name, points in ISLANDS.items()}


class Head:
    """Landmarks that come in pairs are the left one. Densities run from 0 to 1."""

    def __init__(self, figure: Figure) -> None:
        self.figure, self.regions = figure, regions()
        triangles = figure.base.triangles[self.regions["head"]]
        self.skin = figure.base.only(triangles)
        corners = figure.base.positions[triangles]
        uvs = source.array("uvs")[source.triangles("body", texture=True)[self.regions["head"]]]
        # Ten points on each triangle, since the lips' outline is finer than the mesh.
        shares = np.array([(a, b, 3 - a - b) for a in range(4) for b in range(4 - a)]) / 3
        lips = (shares @ corners)[source.mask("lips", shares @ uvs) > 0.5]
        ears = corners[source.mask("ears", uvs) > 0.2]
        self._lips, self._ears = (spatial.KDTree(np.unique(part, axis=0)) for part in (lips, ears))
        points = self.skin.positions
        self.eye: Floats = figure.joints["leftEye"]
        self.nose: Floats = points[points[:, 2].argmax()]
        self.mouth_corner: Floats = lips[lips[:, 0].argmax()]
        self.mouth: Floats = np.array([0, np.median(lips[:, 1]), lips[:, 2].max()])
        self.lip_top = float(lips[:, 1].max())
        self.ear_front = float(ears[:, 2].max())
        self.chin = float(points[points[:, 2] > self.eye[2] - 0.01, 1].min())
        self.crown = float(points[:, 1].max())

    def from_ears(self, points: Floats) -> Floats:
        """The distance, or 2 cm if it is more."""
        distance: Floats = np.minimum(self._ears.query(points, distance_upper_bound=0.02)[0], 0.02)
        return distance

    def from_lips(self, points: Floats) -> Floats:
        """The distance, or 1 cm if it is more."""
        distance: Floats = np.minimum(self._lips.query(points, distance_upper_bound=0.01)[0], 0.01)
        return distance

    def brim(self, points: Floats) -> Floats:
        """The height of a helmet's edge above or below each point."""
        return np.asarray(self.eye[1] + 0.048 + (points[..., 2] - self.eye[2] - 0.02) * 0.22, float)

    def circlet(self, points: Floats) -> Floats:
        """The height of a crown's lower edge."""
        return self.brim(points) + 0.012

    @property
    def cloth_plane(self) -> tuple[Floats, Floats]:
        """A point in the plane of a head cloth's edge, and the direction from there to its top."""
        return np.array([0, self.eye[1] + 0.012, self.ear_front - 0.016]), unit(np.array([0, 0.72, -0.69]))

    def under_cloth(self, points: Floats) -> Floats:
        centre, pole = self.cloth_plane
        depth: Floats = (points - centre) @ pole
        return depth

    def covered(self, points: Floats) -> Floats:
        """How far inside the edge of a helmet or head cloth each point is; negative outside."""
        match self.figure.person.outfit.headwear:
            case "helmet":
                return points[:, 1] - self.brim(points)
            case "cloth":
                return self.under_cloth(points)
        return np.full(len(points), -1.0)

    def pressed(self, points: Floats) -> Floats:
        """How far, from 0 to 1, what is worn on the head flattens the hair at each point."""
        if self.figure.person.outfit.headwear == "crown":
            return smoothstep(0.045, 0.02, np.abs(points[:, 1] - self.circlet(points) - 0.01))
        return smoothstep(-0.012, 0.004, self.covered(points))

    def scalp(self, points: Floats) -> Floats:
        x, y, z = points.T
        depths = [*(self.ear_front + np.array([-0.06, -0.03, 0, 0.016, 0.034])), self.eye[2]]
        front = 0.066 + self.figure.person.hair.receding
        if self.figure.person.sex == "female":
            rises, temples = [-0.07, -0.015, -0.002, 0.012, 0.038, front], 0.0
        else:
            rises, temples = [-0.075, -0.02, -0.012, -0.008, 0.035, front], 0.008
        hairline = self.eye[1] + np.interp(z, depths, rises)
        hairline += temples * np.exp(-(((np.abs(x) - 0.045) / 0.015) ** 2)) * (z > depths[-2])
        return smoothstep(-0.006, 0.01, y - hairline) * smoothstep(0.003, 0.009, self.from_ears(points))

    def hairline(self, points: Floats) -> Floats:
        """The edge of the scalp, where single hairs show against the skin."""
        scalp = self.scalp(points)
        return scalp * (1.03 - scalp**3)

    def beard(self, points: Floats) -> Floats:
        return self.whiskers(points) if self.figure.person.hair.beard else np.zeros(len(points))

    def whiskers(self, points: Floats) -> Floats:
        """Where a beard and moustache grow. They thin out on the cheeks and leave the lips bare."""
        x, y, z = np.abs(points[:, 0]), points[:, 1], points[:, 2]
        mouth, nostril = self.mouth[1], self.lip_top + 0.0125
        edge = [nostril, nostril, mouth + 0.005, mouth - 0.004, mouth + 0.008, mouth + 0.036, self.eye[1]]
        cheek = np.interp(x, [0, 0.016, 0.032, 0.044, 0.058, 0.068, 0.076], edge)
        softness = 0.003 + 0.008 * smoothstep(0.025, 0.045, x)
        throat = y - 0.45 * np.maximum(self.eye[2] - 0.045 - z, 0)
        beside_tuft = np.exp(-(((x - 0.015) / 0.009) ** 2) - ((y - mouth + 0.015) / 0.007) ** 2)
        return np.asarray(
            (
                smoothstep(softness, -softness, y - cheek)
                * smoothstep(self.ear_front - 0.016, self.ear_front, z)
                * smoothstep(self.chin - 0.03, self.chin - 0.008, throat)
                * smoothstep(0.0008, 0.004, self.from_lips(points))
                * smoothstep(0.003, 0.009, self.from_ears(points))
                * (1 - 0.75 * beside_tuft)
                * smoothstep(0.002, 0.009, np.linalg.norm(mirrored(points) - self.mouth_corner, axis=1))
            ),
            float,
        )

    def moustache(self, points: Floats) -> Floats:
        """The share of the beard that is moustache."""
        beside = np.abs(points[:, 0]) - self.mouth_corner[0]
        return smoothstep(-0.002, 0.002, points[:, 1] - self.mouth[1]) * smoothstep(0.01, 0.003, beside)

    def brows(self, points: Floats) -> Floats:
        x = np.abs(points[:, 0])
        middle = self.eye[1] + np.interp(x, [0.008, 0.025, 0.043, 0.06], [0.014, 0.018, 0.0195, 0.012])
        width = np.interp(x, [0.007, 0.014, 0.04, 0.061], [1e-4, 0.0046, 0.0037, 1e-4])
        if self.figure.person.sex == "female":
            middle, width = middle + 0.002 * np.sin(x * 52), width * 0.7
        within = smoothstep(1.3, 0.3, np.abs(points[:, 1] - middle) / width) * smoothstep(0.006, 0.018, x)
        return np.asarray(within * (points[:, 2] > self.eye[2] - 0.02), float)

    def beard_flow(self, points: Floats) -> Floats:
        x, one = points[:, 0], np.ones(len(points))
        hanging = np.column_stack(
            [-x * 4 * smoothstep(self.mouth[1], self.chin, points[:, 1]), -one, 0.3 * one]
        )
        return unit(mix(hanging, np.column_stack([np.tanh(x * 110), -one, 0 * one]), self.moustache(points)))

    def brow_flow(self, points: Floats) -> Floats:
        x = points[:, 0]
        rise = np.interp(np.abs(x), [0.008, 0.02, 0.04, 0.06], [2, 0.55, 0, -0.55])
        return unit(np.column_stack([np.sign(x), rise, -np.abs(x) * 12]))

    def scalp_flow(self, points: Floats) -> Floats:
        """Away from a parting, straight down from under a helmet, or combed back from the brow."""
        x, y, z = points.T
        style = self.figure.person.hair.style
        if style != "combed":
            ahead = smoothstep(self.ear_front - 0.02, self.ear_front + 0.03, z)
            low = smoothstep(self.crown - 0.01, self.crown - 0.07, y)
            back = 0.15 + 1.5 * ahead * (0.12 + low**2)
            aside = np.tanh(x / 0.002) * (1 - 0.9 * low + 0.8 * smoothstep(0.055, 0.02, np.abs(x)) * ahead)
            return unit(
                np.column_stack([aside * smoothstep(-0.1, -0.04, z - self.ear_front), -0.25 - low, -back])
            )
        if self.figure.person.outfit.headwear == "helmet":
            return unit(
                np.column_stack(
                    [0 * x, -np.ones_like(x), 0.15 * np.tanh((z - self.ear_front + 0.02) / 0.01) - 0.1]
                )
            )
        fall = 0.1 + 14 * np.maximum(self.eye[2] - 0.06 - z, 0) + 0.6 * smoothstep(0.06, 0, y - self.eye[1])
        return unit(np.column_stack([x * 3, -fall, -np.ones_like(x)]))
