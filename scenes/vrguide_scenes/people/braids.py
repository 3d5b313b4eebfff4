"""Two plaits, from behind the ears, over the shoulders and down the chest."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from vrguide.space import Floats, unit
from vrguide_scenes.fields import mix, smoothstep
from vrguide_scenes.people.drape import Drape
from vrguide_scenes.people.forms import lump, spline, sweep
from vrguide_scenes.people.hair import in_tuft
from vrguide_scenes.people.head import Head
from vrguide_scenes.people.patch import Patch
from vrguide_scenes.people.skeleton import bound_to

TURNS, STEPS, SIDES = 5, 12, 5  # of each strand; points in a turn; faces round it
LENGTH = 0.2  # below the root of the neck
TIED_AT = 0.86


def braids(head: Head, drape: Drape) -> list[Patch]:
    figure, outfit = head.figure, head.figure.person.outfit
    neck, cloth = figure.joints["neck"], drape.bodice.positions
    clear = 0.017 + (0.024 if outfit.hood or outfit.mantle else 0.01 if outfit.hauberk else 0)

    def on_chest(x: float, drop: float) -> tuple[float, float, float]:
        near = np.linalg.norm(cloth[:, :2] - (x, neck[1] - drop), axis=1) < 0.025
        return x, neck[1] - drop, cloth[near, 2].max() + clear

    ear = np.array([0.054, head.eye[1] - 0.025, head.ear_front - 0.05])
    beside_neck = (0.07, neck[1] + 0.012, neck[2] + 0.025)
    way = [ear, beside_neck, on_chest(0.082, 0.07), on_chest(0.088, 0.13), on_chest(0.09, LENGTH)]
    if outfit.hood:
        way[1:3] = (0.072, neck[1] + 0.03, neck[2] + 0.05), (0.085, neck[1] - 0.02, neck[2] + 0.115)
    along = np.linspace(0, 1, TURNS * STEPS + 1)
    patches = []
    for side in (1, -1):
        path = spline(np.array(way), len(along)) * (side, 1, 1)
        weights = mix(bound_to(head=1), drape.bodice.weights_near(path), smoothstep(0.05, 0.42, along))
        weights = ndimage.gaussian_filter1d(weights, 2, axis=0, mode="nearest")
        patches += [_strand(path, weights, along, side, place / 3) for place in range(3)]
        tied = int(TIED_AT * len(along))
        ribbon = lump(path[tied], (0.0095, 0.007, 0.009), weights[tied], 0.6)
        patches.append(ribbon.made_of("wool", outfit.hose))
    return patches


def _strand(path: Floats, weights: Floats, along: Floats, side: int, phase: float) -> Patch:
    """Each of a plait's three strands runs in a figure of eight."""
    tangent = unit(np.gradient(path, axis=0))
    across = unit(np.cross(mix((side, 0, 0.3), (0.2 * side, 0, 1), smoothstep(0, 0.4, along)), tangent))
    out = np.cross(tangent, across)
    size = np.interp(along, [0, 0.2, TIED_AT - 0.06, TIED_AT, 0.94, 1], [1.1, 1, 0.75, 0.45, 0.75, 0.2])
    turn = 2 * np.pi * (TURNS * np.minimum(along, TIED_AT) / TIED_AT + phase)
    offsets = across * np.sin(turn)[:, None] * 0.009 + out * np.sin(2 * turn)[:, None] * 0.0045
    strand = sweep(path + offsets * size[:, None], out, 0.016 * size, 0.012 * size, weights, SIDES)
    round_it, down = np.meshgrid(np.linspace(0.12, 0.88, SIDES + 1), 0.4 + 0.1 * along)
    light = np.repeat(0.58 + 0.17 * np.sin(2 * turn) * side, SIDES + 1)
    # Lit partly as one rope, which hides the few faces of each strand.
    normals = unit(strand.normals * 0.5 + unit(strand.positions - np.repeat(path, SIDES + 1, axis=0)))
    return (
        replace(strand, normals=normals, uvs=in_tuft("plait", round_it.ravel(), down.ravel()))
        .shaded(light)
        .made_of("hair")
    )
