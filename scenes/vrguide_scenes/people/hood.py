"""A hood worn down, on its short cape."""

import numpy as np
from scipy import spatial

from vrguide.space import Floats, unit
from vrguide_scenes.fields import smoothstep
from vrguide_scenes.people.drape import CAPE_LIFT, NECKLINE_TILT, Drape
from vrguide_scenes.people.forms import around, loft
from vrguide_scenes.people.patch import Patch, join
from vrguide_scenes.people.person import Colour
from vrguide_scenes.people.skeleton import bound_to

EDGING = 0.011  # the width of the cape's binding
EDGING_COLOUR = (0.45, 0.39, 0.29)


def within_cape(drape: Drape, points: Floats) -> Floats:
    """About the distance inside the edge of a cape that comes to a point in front and behind."""
    x, y, _ = (points - drape.figure.joints["neck"]).T
    within: Floats = (y + 0.235 - 0.66 * np.hypot(x, 0.025)) * 0.8
    return within


def hood(drape: Drape, colour: Colour) -> list[Patch]:
    cape = _cape(drape)
    inside_edging = within_cape(drape, cape.positions) - EDGING
    cloth = [drape.tailored(cape.where(inside_edging)), _cowl(drape), _hood_bag(drape, cape)]
    edging = [drape.tailored(cape.where(-inside_edging)), cape.rim(0.007)]
    return [join(cloth).made_of("wool", colour), join(edging).made_of("wool", EDGING_COLOUR)]


def _cape(drape: Drape) -> Patch:
    """It lies close on the shoulders and falls into waves towards its edge."""
    x, y, z = (drape.bodice.positions - drape.figure.joints["neck"]).T
    within = within_cape(drape, drape.bodice.positions)
    rays = unit(np.column_stack([x, 0 * x, z + np.sign(z) * np.maximum(-y - 0.05, 0)]))
    waves = smoothstep(0.14, 0, within) * (1 + drape.figure.noise(rays, 0.13))
    waves *= smoothstep(-0.03, -0.1, y)  # none stands up on the shoulder
    light = 0.85 + 0.15 * np.tanh(waves * 2 - 0.5 + 2 * smoothstep(0.04, 0.14, within))
    cape = drape.folded(drape.bodice, CAPE_LIFT + 0.006 * np.maximum(waves, 0)).shaded(light)
    cape = cape.where(within_cape(drape, cape.positions))
    return cape.touching(drape.below_neckline(cape.positions) > 0)


def _cowl(drape: Drape) -> Patch:
    """The hood's opening, pushed back into soft rolls round the neck."""
    roll, turn = np.meshgrid(np.linspace(-1.9, 2.6, 14), around(36), indexing="ij")
    behind = (1 - np.cos(turn)) / 2
    creases = 1 + 0.2 * np.sin(roll * 4.5 + 2.2 * np.sin(turn * 2 + 1) + np.sin(turn * 3))
    thickness = (0.018 + 0.012 * behind) * creases
    radius = 0.082 + 0.008 * behind + thickness * np.sin(roll)
    z = radius * np.cos(turn) * 1.06 + 0.012
    y = thickness * np.cos(roll) * 1.15 - NECKLINE_TILT * 0.75 * z
    grid = drape.figure.joints["neck"] + np.stack([radius * np.sin(turn), y, z], axis=-1)
    return loft(grid, bound_to(upperChest=0.75, neck=0.25))


def _hood_bag(drape: Drape, cape: Patch) -> Patch:
    """The hood itself, lying flat between the shoulder blades."""
    neck = drape.figure.joints["neck"]
    down, across = np.meshgrid(np.linspace(0, 1, 12), np.linspace(1, -1, 15), indexing="ij")
    x = across * (0.002 + 0.105 * (1 - down**1.8) ** 0.8)
    y = neck[1] + 0.03 - 0.21 * down - 0.03 * across**2 * (1 - down)
    back = cape.positions[cape.normals[:, 2] < -0.15]
    z = back[spatial.KDTree(back[:, :2]).query(np.stack([x, y], axis=-1), 6)[1], 2].mean(axis=-1)
    fullness = np.sqrt((1 - across**2) * (1 - down**3)) * (0.036 + 0.007 * np.cos(across * 8 + down * 3))
    return loft(np.stack([x, y, z + 0.003 - fullness], axis=-1), bound_to(upperChest=1))
