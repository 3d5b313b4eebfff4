"""Judges a pose by its skinned triangles and joint angles, with nothing of the body's own guard."""

import itertools

import numpy as np
from embreex import mesh_construction, rtcore_scene
from scipy import sparse
from scipy.spatial.transform import Rotation

from tests.body.stage import degrees_between
from vrguide.body import bones
from vrguide.body.rigs.fitting import fit
from vrguide.body.skeleton import Skeleton

TRUNK = ("hips", "spine", "chest", "upperChest", "neck", "head", "Shoulder", "UpperLeg")
ARM = ("LowerArm", "LowerArmTwist", "Hand", "Metacarpal", "Proximal", "Intermediate", "Distal")
GRAIN = 0.02  # metres: vertices that are nearer to each other are merged, for speed
RAYS = np.array([*np.eye(3), *-np.eye(3), *(np.array(list(itertools.product((-1, 1), repeat=3))) / 3**0.5)])
OPENINGS = 2  # rays that may leave a body by its hem, neck or armholes

# Degrees that a healthy adult can make, rounded outward.
LIMITS = {
    "elbow": (0, 150),
    "forearm twist": (-92, 92),
    "wrist flexion": (-72, 80),
    "wrist deviation": (-37, 25),
    "shoulder extension": (-180, 65),
    "knuckle": (-25, 95),
    "middle finger joint": (-1, 110),
    "knee": (0, 156),
    "hip flexion": (-30, 135),
    "hip abduction": (-35, 50),
    "ankle flexion": (-55, 45),
    "neck": (0, 85),
    "back": (0, 75),
}


class Flesh:
    def __init__(self, model):
        fitted = fit(model, "test")
        self.skeleton = Skeleton.from_fitted(fitted, "test")
        model, skin = fitted.model, fitted.model.skins[0]
        meshes = sorted({node.mesh for node in model.nodes if node.skin == 0 and node.mesh is not None})
        parts = [p for m in meshes for p in model.meshes[m].primitives if p.material.alpha_mode == "OPAQUE"]
        at, joints, weights = (
            np.concatenate([getattr(part, name) for part in parts])
            for name in ("positions", "joints", "weights")
        )
        starts = np.cumsum([0, *(len(part.positions) for part in parts)])
        triangles = np.concatenate(
            [part.triangles + start for part, start in zip(parts, starts, strict=False)]
        )
        owners = np.array(bones.NAMES)[
            self.skeleton.drivers[joints[np.arange(len(at)), weights.argmax(axis=1)]]
        ]
        trunk, arm = (np.any([np.char.endswith(owners, n) for n in names], axis=0) for names in (TRUNK, ARM))

        grain = GRAIN * np.ptp(at, axis=0).max() / 1.8
        cells = np.column_stack([np.round(at / grain), trunk, arm])
        _, kept, merged = np.unique(cells, axis=0, return_index=True, return_inverse=True)
        triangles = merged.ravel()[triangles[trunk[triangles].all(axis=1)]]
        self._triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)].astype(np.int32)
        self._arm, self._owners = arm[kept], owners[kept][arm[kept]]
        local = np.einsum(
            "nwij,nj->nwi", skin.joint_from_mesh[joints[kept]], np.c_[at[kept], np.ones(len(kept))]
        )
        columns = (4 * joints[kept].astype(int)[..., None] + np.arange(4)).ravel()
        self._skinning = sparse.csr_array(
            ((local * weights[kept][..., None]).ravel(), (np.arange(len(kept)).repeat(16), columns)),
            shape=(len(kept), 4 * len(skin.joints)),
        )

    def deepest(self, site_from_joint):
        """Metres by which a hand or forearm is inside the trunk, the head or a thigh, and which bone."""
        at = (self._skinning @ site_from_joint.transpose(0, 2, 1).reshape(-1, 4)[:, :3]).astype(np.float32)
        scene = rtcore_scene.EmbreeScene()
        mesh_construction.TriangleMesh(scene, at, self._triangles)
        points = at[self._arm]
        depths, escaped = np.full(len(points), np.inf), np.zeros(len(points), int)
        for ray in RAYS.astype(np.float32):
            if len(left := np.flatnonzero(escaped <= OPENINGS)):
                hits = scene.run(points[left], np.tile(ray, (len(left), 1)), query="DISTANCE")
                escaped[left] += hits > 10
                depths[left] = np.minimum(depths[left], hits)
        depths[escaped > OPENINGS] = 0.0
        return float(depths.max()), str(self._owners[depths.argmax()])


def joint_angles(stage):
    """For each of `LIMITS`, its degrees in every frame, from the places and turns of the VRM bones."""
    present = stage.joints[0]

    def turn(bone):
        return Rotation.from_quat(stage.turns(bone))

    def between(above, below):
        return turn(above).inv() * turn(below)

    chest = next(bone for bone in ("upperChest", "chest", "spine") if bone in present)
    yield "neck", np.degrees(between(chest, "head").magnitude())
    yield "back", np.degrees(between("hips", chest).magnitude())
    for side, sign in (("left", 1), ("right", -1)):
        for name, limb in (("elbow", "UpperArm LowerArm Hand"), ("knee", "UpperLeg LowerLeg Foot")):
            root, middle, end = (stage.at(side + bone) for bone in limb.split())
            yield name, degrees_between(middle - root, end - middle)
        thigh = turn("hips").inv().apply(stage.at(side + "LowerLeg") - stage.at(side + "UpperLeg"))
        yield "hip flexion", np.degrees(np.arctan2(thigh[:, 2], -thigh[:, 1]))
        yield "hip abduction", 90 - degrees_between(thigh, (sign, 0, 0))
        yield "ankle flexion", -between(side + "LowerLeg", side + "Foot").as_euler("XYZ", degrees=True)[:, 0]
        upper = turn(chest).inv().apply(stage.at(side + "LowerArm") - stage.at(side + "UpperArm"))
        yield "shoulder extension", 90 - degrees_between(upper, (0, 0, -1))
        twist, deviation, flexion = between(side + "LowerArm", side + "Hand").as_euler("XYZ", degrees=True).T
        yield from {"forearm twist": twist, "wrist flexion": -sign * flexion}.items()
        yield "wrist deviation", -sign * deviation
        for finger in (
            side + finger for finger in bones.FINGERS if side + finger + "Intermediate" in present
        ):
            for name, above, below in (
                ("knuckle", side + "Hand", finger + "Proximal"),
                ("middle finger joint", finger + "Proximal", finger + "Intermediate"),
            ):
                yield name, -sign * between(above, below).as_euler("XYZ", degrees=True)[:, 2]


def past_limits(stage):
    return {
        name: (round(angles.min()), round(angles.max()))
        for name, angles in joint_angles(stage)
        if not LIMITS[name][0] <= angles.min() <= angles.max() <= LIMITS[name][1]
    }
