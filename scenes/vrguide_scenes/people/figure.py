"""The bare body of one person: shaped, stood on the ground and jointed."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from vrguide.space import Floats
from vrguide_scenes.fields import Noise, smoothstep
from vrguide_scenes.people import skeleton, source
from vrguide_scenes.people.patch import Patch
from vrguide_scenes.people.person import Person

SOLE = 0.008  # the thickness of a shoe's sole
# MakeHuman's face rests with the lips ajar and the stare a little blank. These shapes settle it.
AT_EASE = {"mouthClose": 0.012, "eyeSquintLeft": 0.25, "eyeSquintRight": 0.25}
AT_EASE |= {"mouthPressLeft": 0.15, "mouthPressRight": 0.12}
EYE_DROP = 0.0007  # brings the iris down to touch the lower lid
ANKLE_SPREAD = 0.115  # from the midline


def mirrored(points: Floats) -> Floats:
    """Folds the right side onto the left, so that one rule serves both."""
    return np.concatenate([np.abs(points[..., :1]), points[..., 1:]], axis=-1)


class Figure:
    def __init__(self, person: Person) -> None:
        self.person = person
        self.noise = Noise(person.seed)
        weights = skeleton.base_weights()
        positions = _shaped(person)
        body = source.vertices("body")
        positions[:, 1] -= positions[body, 1].min()
        self.scale = float((person.height - SOLE) / positions[body, 1].max())
        positions = _legs_closed(positions * self.scale + (0, SOLE, 0))
        self.joints = skeleton.joint_positions(positions)
        base = Patch.of(positions, source.triangles("body"), weights)
        self.base = replace(base, anchors=sparse.eye_array(len(positions), format="csr"))
        eyeball = positions[source.vertices("helper-l-eye")] - self.joints["leftEye"]
        self.eye_radius = float(np.linalg.norm(eyeball, axis=1).mean()) * 0.965
        for name in ("leftEye", "rightEye"):
            self.joints[name][1] -= EYE_DROP

    def group(self, name: str) -> Patch:
        """One of the base mesh's groups on its own."""
        patch = self.base.only(source.triangles(name))
        return patch.moved_to(patch.positions)

    def random(self, purpose: str) -> np.random.Generator:
        """A stream of its own for each purpose, so that changing one part leaves the others alone."""
        return np.random.default_rng([self.person.seed, *purpose.encode()])

    def down_the_arm(self, points: Floats) -> Floats:
        """0 at the shoulder, 1 at the elbow and 2 at the wrist. It means nothing off the arms."""
        shoulder, elbow, wrist = (self.joints[name] for name in ("leftUpperArm", "leftLowerArm", "leftHand"))
        upper, lower = (
            (mirrored(points) - elbow) @ bone / (bone @ bone) for bone in (elbow - shoulder, wrist - elbow)
        )
        along: Floats = 1 + upper + (lower - upper) * smoothstep(-0.4, 0.4, upper + lower)
        return along


def _shaped(person: Person) -> Floats:
    positions: Floats = source.array("positions").astype(float)
    for name, weight in person.targets.items():
        positions += weight * source.target("shape", name)
    for name, weight in AT_EASE.items():
        positions += weight * source.target("face", name)
    return positions


def _legs_closed(positions: Floats) -> Floats:
    """MakeHuman stands astride. A skirt cut for that stance would fold through itself in a walk."""
    joints = skeleton.joint_positions(positions)
    hip, ankle = joints["leftUpperLeg"], joints["leftFoot"]
    down = np.clip((hip[1] - positions[:, 1]) / (hip[1] - ankle[1]), 0, 1)
    inwards = np.tanh(positions[:, 0] / 0.04) * down * (ankle[0] - ANKLE_SPREAD)
    closed: Floats = positions - np.outer(inwards, (1, 0, 0))
    return closed
