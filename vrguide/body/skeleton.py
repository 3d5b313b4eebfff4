"""A humanoid's bones and measures, worked out once from its model."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from vrguide.assets.model import Model
from vrguide.assets.placement import model_from_nodes
from vrguide.body import bones
from vrguide.body.animation.clip import Retargeted
from vrguide.body.bulk import Bulk, measure_bulk
from vrguide.body.rigs.face_map import FaceMap
from vrguide.body.rigs.fitting import USUAL_LEG, Fitted, fit, not_standing
from vrguide.body.scabbard import Scabbard
from vrguide.body.tpose import likely_positions, rest_from_tpose
from vrguide.space import Floats, Ints, Point, as_point, unit

SHORTEST_LIMB_BONE = 0.02


@dataclass(frozen=True, slots=True)
class FootShape:
    """Metres from the point of the sole that is under the ankle."""

    ankle: float  # up
    heel: float  # back
    ball: float  # forward
    ball_height: float
    tip: float  # forward


@dataclass(frozen=True, slots=True, eq=False)
class Skeleton:
    """Arrays of B bones in the order of `bones.NAMES`, and of J joints in the order of the first skin.

    A bone that the model lacks is given a likely place, so that every body is solved in the same way.
    """

    offsets: Floats  # (B, 3) from the parent, in the T-pose
    drivers: Ints  # (J,) the bone that carries each joint
    bone_from_joint: Floats  # (J, 4, 4)
    humanoid: tuple[tuple[str, int], ...]  # the VRM bones that the model has
    morph_names: tuple[str, ...]
    face: FaceMap
    resting_arms: Floats  # (2, 3) the upper arms' directions in the rest pose, left first
    hip: float  # from the middle to a hip joint
    leg: float
    arm: float  # from shoulder joint to wrist
    foot: FootShape
    shoulder: Point  # the left upper arm's joint when standing
    eyes: Point  # between the eyes when standing
    girth: tuple[float, float]  # how far clothes and gear stand out to the left and right, beside the hands
    bulk: Bulk
    scabbard: Scabbard | None
    clips: Mapping[str, Retargeted] = field(default_factory=dict)  # by `clip_key` of their names

    @property
    def size(self) -> float:
        return self.leg / USUAL_LEG

    @property
    def turns_eyes(self) -> bool:
        """If not, the head has to go all the way to a target."""
        return "leftEye" in dict(self.humanoid) or self.face.shows("eyeLookOutLeft")

    @classmethod
    def from_model(cls, model: Model, place: str) -> "Skeleton":
        return cls.from_fitted(fit(model, place), place)

    @classmethod
    def from_fitted(cls, fitted: Fitted, place: str) -> "Skeleton":
        model, nodes = fitted.model, fitted.bones.nodes
        present = np.array([name in nodes for name in bones.NAMES])
        rest = model_from_nodes(model)
        known = {name: rest[node, :3, 3] for name, node in nodes.items()}
        at = likely_positions(_eyes(known["head"], fitted.vertices[fitted.carriers == bones.HEAD]) | known)
        _check_limbs(at, place)
        turns = rest_from_tpose(at, present)
        if np.linalg.det(turns).min() < 0.5:  # a limb is folded back on itself
            raise not_standing(place)
        parents = list(bones.PARENTS)
        offsets = np.einsum("bji,bj->bi", turns[parents], at - at[parents])

        model_from_bone = np.tile(np.eye(4), (len(at), 1, 1))
        model_from_bone[:, :3, :3], model_from_bone[:, :3, 3] = turns, at
        joints = list(model.skins[0].joints)
        drivers, vertices, carriers = fitted.drivers[joints], fitted.vertices, fitted.carriers

        left, lengths = at[bones.LEFT :], np.linalg.norm(offsets[bones.LEFT :], axis=1)
        arm = float(lengths[bones.LOWER_ARM] + lengths[bones.HAND])
        upper_arms = np.array([bones.LEFT, bones.RIGHT]) + bones.UPPER_ARM
        on_foot = np.isin(carriers, (bones.LEFT + bones.FOOT, bones.LEFT + bones.TOES))
        return cls(
            offsets=np.ascontiguousarray(offsets),
            drivers=drivers,
            bone_from_joint=np.linalg.inv(model_from_bone)[drivers] @ rest[joints],
            humanoid=tuple((n, b) for b, n in enumerate(bones.NAMES) if present[b] and "Twist" not in n),
            morph_names=model.morph_names,
            face=FaceMap.of(model),
            resting_arms=unit(at[upper_arms + 1] - at[upper_arms]),
            hip=float(left[bones.UPPER_LEG, 0]),
            leg=float(lengths[bones.LOWER_LEG] + lengths[bones.FOOT]),
            arm=arm,
            foot=_foot_shape(left, (vertices[on_foot] - left[bones.FOOT]) @ turns[bones.LEFT + bones.FOOT]),
            shoulder=as_point(left[bones.UPPER_ARM]),
            eyes=as_point((left[bones.EYE] + at[bones.RIGHT + bones.EYE]) / 2),
            girth=_girth(vertices, carriers, left[bones.UPPER_ARM], arm),
            scabbard=Scabbard.of(model),
            bulk=measure_bulk(vertices, carriers, at, turns, arm),
        )


def _check_limbs(at: Floats, place: str) -> None:
    for first in (bones.LEFT, bones.RIGHT):
        limbs = first + np.array([bones.UPPER_LEG, bones.LOWER_LEG, bones.UPPER_ARM, bones.LOWER_ARM])
        lengths = np.linalg.norm(at[limbs + 1] - at[limbs], axis=1)
        leg, drop = lengths[:2].sum(), at[first + bones.UPPER_LEG, 1] - at[first + bones.FOOT, 1]
        if not (lengths.min() > SHORTEST_LIMB_BONE and drop > leg / 2):
            raise not_standing(place)


def _eyes(head: Floats, skull: Floats) -> dict[str, Floats]:
    """For a rig with no eyes: about half way up the head's vertices, near the front."""
    if not len(skull) or (height := skull[:, 1].max() - head[1]) < 0.1:
        return {}
    low = max(skull[:, 1].min(), head[1] - height / 2)
    up, ahead = (low + skull[:, 1].max()) / 2, np.percentile(skull[:, 2], 75)
    return {"leftEye": np.array([0.032, up, ahead]), "rightEye": np.array([-0.032, up, ahead])}


def _foot_shape(at: Floats, shoe: Floats) -> FootShape:
    """`shoe` holds the foot's vertices as seen from the ankle; without any, usual proportions serve."""
    ankle, toes = at[bones.FOOT], at[bones.TOES]
    ball = math.hypot(toes[0] - ankle[0], toes[2] - ankle[2])
    heel, tip = (-shoe[:, 2].min(), shoe[:, 2].max()) if len(shoe) else (0.45 * ball, 1.5 * ball)
    return FootShape(float(ankle[1]), max(float(heel), 0.01), ball, float(toes[1]), max(float(tip), ball))


def _girth(vertices: Floats, carriers: Ints, shoulder: Floats, arm: float) -> tuple[float, float]:
    trunk = (bones.HIPS, bones.SPINE, bones.LEFT + bones.UPPER_LEG, bones.RIGHT + bones.UPPER_LEG)
    x, y, z = vertices[np.isin(carriers, trunk)].T
    below = (shoulder[1] - y) / arm
    beside = x[(below > 0.8) & (below < 1.3) & (np.abs(z) < 0.4 * arm)]
    return float(beside.max(initial=0.0)), float(-beside.min(initial=0.0))
