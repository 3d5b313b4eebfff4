"""Measures the lips on a bundled person's real mesh."""

import functools
from pathlib import Path

import numpy as np

from vrguide.app.models import load_model
from vrguide.body.skeleton import Skeleton

CUTS = (-0.0181, -0.0092, 0.0003, 0.0094, 0.0183)  # metres from the midline
REACH, DEPTH = 0.02, 0.022  # above and below the mouth's line, and behind the lips' front


class Lips:
    def __init__(self, person):
        model = load_model(f"builtin:{person}", Path(), person)
        self.skeleton = Skeleton.from_model(model, person)
        mesh = next(mesh for mesh in model.meshes if "jawOpen" in mesh.morph_names)
        skin = next(part for part in mesh.primitives if part.material.name == "face")
        self._rest, self._morphs = skin.positions.astype(float), {}
        for name, morph in zip(mesh.morph_names, skin.morphs, strict=True):
            self._morphs[name] = np.zeros_like(self._rest)
            self._morphs[name][morph.vertices] = morph.positions
        rolled = sum(np.linalg.norm(self._morphs[f"mouthRoll{lip}"], axis=1) for lip in ("Upper", "Lower"))
        lips = self._rest[rolled > 0.4 * rolled.max()]
        self._line, self._front = np.median(lips[:, 1]), lips[:, 2].max()
        near = np.linalg.norm(self._rest - (0, self._line, self._front), axis=1) < 0.06
        self._triangles = skin.triangles[near[skin.triangles].all(axis=1)]

    def points(self, face):
        return self._rest + sum(weight * self._morphs[name] for name, weight in face.items())

    def gap(self, face):
        """The widest slit, in millimetres, through which one sees past the skin from straight ahead."""
        corners = self.points(face)[self._triangles]
        corners = corners[corners[..., 2].max(axis=1) > self._front - DEPTH - 0.03 * face.get("jawOpen", 0)]
        return 1000 * max(self._slit(corners, x) for x in CUTS)

    def _slit(self, corners, x):
        sides = corners[..., 0] - x
        cut = (sides.min(axis=1) < 0) & (sides.max(axis=1) > 0)
        sides, heights = sides[cut], corners[cut, :, 1]
        next_sides, next_heights = np.roll(sides, 1, axis=1), np.roll(heights, 1, axis=1)
        crossed = sides * next_sides < 0
        at = heights + (next_heights - heights) * sides / np.where(crossed, sides - next_sides, 1)
        lows, highs = np.where(crossed, at, np.inf).min(axis=1), np.where(crossed, at, -np.inf).max(axis=1)
        order = lows.argsort()
        lows, covered = lows[order][1:], np.maximum.accumulate(highs[order])[:-1]
        at_the_mouth = (lows > self._line - REACH) & (covered < self._line + REACH)
        return (lows - covered)[at_the_mouth].max(initial=0.0)


@functools.cache
def lips_of(person):
    return Lips(person)
