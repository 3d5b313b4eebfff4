"""A mantle thrown back off the arms, with a collar of ermine and a cord across the chest."""

import numpy as np

from vrguide.space import Bools, Floats
from vrguide_scenes.fields import mix, smoothstep
from vrguide_scenes.people.drape import CAPE_LIFT, FOLD_SHADE, Drape
from vrguide_scenes.people.forms import Tube, loft, lump, section, spline, sweep
from vrguide_scenes.people.headwear import GARNET, GOLD
from vrguide_scenes.people.patch import Patch, join
from vrguide_scenes.people.person import Colour

HEM = 0.24  # above the ground
TOP = 0.075  # below the root of the neck, well under the collar
CLEAR = 0.022  # of the tunic and its pleats
FUR = 0.012  # the collar's depth
BORDER = (0.56, 0.47, 0.31)
COLUMNS = 41


def within_collar(drape: Drape, points: Floats) -> Floats:
    """About the distance inside the collar's edge. It lies over the shoulders and is open in front."""
    x, y, z = (points - drape.figure.joints["neck"]).T
    shoulder = drape.figure.joints["leftUpperArm"][0]
    outer = 0.17 * (1 - np.hypot(x / (shoulder + 0.065), np.minimum(y, 0) / 0.19))
    opening = np.maximum(np.abs(x) - 0.05 + 0.12 * y, -z)
    within: Floats = np.minimum(outer, opening)
    return within


def under_mantle(drape: Drape, points: Floats) -> Bools:
    """Whether each point of a bodice is hidden from every side."""
    x, _, z = (points - drape.figure.joints["neck"]).T
    hidden: Bools = (within_collar(drape, points) > 0.03) | ((np.abs(x) < 0.08) & (z < -0.03))
    return hidden


def mantle(drape: Drape, colour: Colour) -> list[Patch]:
    collar = _collar(drape)
    return [
        *_fall(drape, colour),
        join([drape.tailored(collar), collar.rim(FUR)]).made_of("fur"),
        *_cord(drape, collar),
    ]


def _collar(drape: Drape) -> Patch:
    points = drape.bodice.positions
    inside = np.minimum(within_collar(drape, points), drape.below_neckline(points) + 0.004)
    lift = CAPE_LIFT + FUR * (smoothstep(-0.005, 0.025, inside) - 0.4)
    behind = smoothstep(-0.02, -0.09, points[:, 2] - drape.figure.joints["neck"][2])
    return drape.folded(drape.bodice, lift + 0.012 * behind).where(inside)


def _fall(drape: Drape, colour: Colour) -> list[Patch]:
    """Hangs from the shoulder blades. Below the belt it has the skirt's weights, and so keeps outside it."""
    trunk = drape.bodice.where(-drape.sleeve(drape.bodice.positions))
    top = drape.figure.joints["neck"][1] - TOP
    heights = np.linspace(HEM, top, 24)
    turn = np.linspace(-np.pi, np.pi, 48)
    slices = [section(trunk, h) if h > drape.belt + 0.01 else drape.hips.at(h, turn) for h in heights]
    tube = Tube.round(slices, heights, drape.hips.centres[0])
    tube = Tube(heights, tube.centres, np.maximum.accumulate(tube.radii[::-1])[::-1]).softened(0.6, 1.5)

    def sheet(rows: Floats, across: Floats) -> Patch:
        drop = top - rows[:, None]
        angle = np.pi + across * (1.0 + 0.42 * smoothstep(0.25, 0.9, drop))
        waves = np.sin(across * 15 + 1.5 * np.sin(across * 6 + 1) + drop * across * 2)
        folds = 0.016 * smoothstep(0.08, 0.7, drop) * waves
        lift = 0.008 + CLEAR * smoothstep(0.05, 0.3, drop) + 0.035 * drop + folds
        grid = tube.at(rows[:, None], angle, lift)
        hanging = smoothstep(drape.belt + 0.06, drape.belt - 0.02, grid[..., 1].ravel())
        weights = mix(trunk.weights_near(grid), drape.skirt_weights(grid, long=True), hanging)
        return loft(grid, weights).shaded(1 + FOLD_SHADE / 2 * np.minimum(folds, 0.004))

    rows, across = np.append(heights[:0:-1], HEM + 0.02), np.linspace(-1, 1, COLUMNS)
    borders = [sheet(rows, across[:2]), sheet(rows, across[-2:]), sheet(np.array([HEM + 0.02, HEM]), across)]
    return [sheet(rows, across[1:-1]).made_of("wool", colour), join(borders).made_of("wool", BORDER)]


def _cord(drape: Drape, collar: Patch) -> list[Patch]:
    neck = drape.figure.joints["neck"]
    front = collar.positions[collar.positions[:, 2] > neck[2]]
    pin = front[np.linalg.norm(front[:, :2] - (0.088, neck[1] - 0.115), axis=1).argmin()] + (0, 0, 0.004)
    chest = drape.bodice.positions
    sag = chest[np.linalg.norm(chest[:, :2] - (0, pin[1] - 0.035), axis=1) < 0.03, 2].max() + 0.012
    path = spline([pin, (0, pin[1] - 0.035, sag), pin * (-1, 1, 1)], 12)
    left, right = collar.weights_near(path[[0, -1]])
    shares = np.linspace(left, right, len(path))
    patches = [sweep(path, (0, 0, 1), 0.007, 0.007, shares).made_of("wool", BORDER)]
    for side, at in ((1, path[0]), (-1, path[-1])):
        axes, weights = (
            np.array([(1, 0, -0.25 * side), (0, 0.9, -0.4), (0.25 * side, 0.4, 0.9)]),
            collar.weights_near(at)[0],
        )
        patches.append(lump(at, axes * [[0.021], [0.021], [0.006]], weights, sides=12).made_of("metal", GOLD))
        patches.append(lump(at, axes * [[0.008], [0.008], [0.011]], weights).made_of("metal", GARNET))
    return patches
