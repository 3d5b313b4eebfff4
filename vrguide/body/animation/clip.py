"""A clip that is ready for one skeleton to play."""

from dataclasses import dataclass

import numpy as np

from vrguide.body import bones
from vrguide.space import Floats

# A frame is one row. It begins with each bone's rotation on its parent, but the hips' and the feet's are in
# the clip's space. There he starts over the origin, facing +Z, on the floor y = 0.
PELVIS = 4 * len(bones.NAMES)  # between the hip joints
BALLS = (PELVIS + 3, PELVIS + 6)  # the toes' joints, left first
EYES = PELVIS + 9  # between them
HEADING = EYES + 3  # the yaw at which he would stand, never wrapped
WIDTH = HEADING + 1

CLIP_ENDINGS = ("bvh", "glb", "gltf", "vrma")


def clip_key(name: str) -> str:
    """Letter case, separators, and a file's folder and ending do not count."""
    name = name.casefold().strip().rpartition("/")[2]
    stem, _, ending = name.rpartition(".")
    return "".join(filter(str.isalnum, stem if ending in CLIP_ENDINGS else name))


@dataclass(frozen=True, slots=True, eq=False)
class Retargeted:
    name: str
    frames: Floats  # (F, WIDTH), evenly spaced, F >= 2
    points: tuple[float, ...]  # seconds of each of the STROKED sync points
    moved: Floats  # (B,) 1 for each bone that it moves, else 0
    claims: frozenset[str]
    lap: tuple[float, float, float]  # east, south and yaw: where a loop's next round begins
    seam: Floats  # (WIDTH,) the last frame as seen from there, less the first

    @property
    def seconds(self) -> float:
        return self.points[-1]

    @property
    def moves_legs(self) -> bool:
        return bool(self.moved[bones.HIPS])

    def frame(self, seconds: float) -> Floats:
        last = len(self.frames) - 1
        at = min(max(seconds / self.seconds, 0.0), 1.0) * last
        index = min(int(at), last - 1)
        before = self.frames[index].astype(np.float64)
        row: Floats = before + (self.frames[index + 1] - before) * (at - index)
        return row
