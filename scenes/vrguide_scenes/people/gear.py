"""The belt and what hangs from it."""

import numpy as np

from vrguide.space import Floats, unit
from vrguide_scenes.fields import smoothstep
from vrguide_scenes.people.drape import BELT_WEIGHTS, Drape
from vrguide_scenes.people.forms import around, loft, lump, outwards, spline, sweep
from vrguide_scenes.people.patch import Patch
from vrguide_scenes.people.person import Colour, Outfit
from vrguide_scenes.people.skeleton import bound_to

BRONZE, STEEL, IRON = (0.72, 0.58, 0.36), (0.72, 0.73, 0.74), (0.56, 0.55, 0.54)
BELT_WIDTH, BELT_LIFT = 0.03, 0.018
SCABBARD_LENGTH = 0.775
UP = np.array([0.0, 1.0, 0.0])


def gird(drape: Drape, outfit: Outfit) -> list[Patch]:
    patches = _belt(drape, outfit) + _pouch(drape, outfit.leather)
    return patches + _sword(drape, outfit.leather) if outfit.sword else patches


def _belt(drape: Drape, outfit: Outfit) -> list[Patch]:
    """A narrow belt with a D-shaped buckle, its long end knotted and left hanging."""
    rise = np.array([[0.5], [0.5], [0.4], [-0.4], [-0.5], [-0.5]]) * BELT_WIDTH
    lift = BELT_LIFT + np.array([[-0.018], [-0.002], [0], [0], [-0.002], [-0.018]])
    if not outfit.hauberk:
        lift = lift - 0.009 * smoothstep(1.1, 1.7, np.abs(around(40)))  # there is less under it behind
    band = loft(drape.hips.at(drape.belt, around(40), lift) + rise[..., None] * UP, BELT_WEIGHTS)
    front, turn = drape.hips.at(drape.belt, 0, BELT_LIFT + 0.003), around(14)
    ring = front + np.column_stack([np.minimum(np.sin(turn), 0.45) * 0.024, np.cos(turn) * 0.02, 0 * turn])
    drop = np.linspace(-0.018, 0.19, 8)
    tail = drape.skirt_points(
        drape.belt - drop, 0.27, BELT_LIFT + 0.005 + 0.04 * np.maximum(drop, 0) * bool(outfit.apron)
    )
    tail_weights = drape.skirt_weights(tail)
    fittings = [
        sweep(ring, (0, 0, 1), 0.005, 0.005, BELT_WEIGHTS),
        lump(front - (0.006, 0, -0.002), (0.019, 0.002, 0.002), BELT_WEIGHTS, sides=4),
        lump(tail[-1], (0.013, 0.02, 0.004), tail_weights[-1], 0.5),
    ]
    straps = [band, sweep(tail, outwards(0.27), 0.023, 0.004, tail_weights, 4)]
    straps.append(
        lump(drape.hips.at(drape.belt, 0.27, BELT_LIFT + 0.002), (0.016, 0.022, 0.009), BELT_WEIGHTS, 0.6)
    )
    return [patch.made_of("leather", outfit.leather) for patch in straps] + [
        patch.made_of("metal", BRONZE) for patch in fittings
    ]


def _pouch(drape: Drape, colour: Colour) -> list[Patch]:
    """A drawstring purse on the right hip."""
    angle = -0.95
    drop, turn = np.array([0.035, 0.05, 0.06, 0.075, 0.1, 0.125, 0.145, 0.155])[:, None], around(20)
    radius = np.array([0.024, 0.014, 0.012, 0.026, 0.041, 0.045, 0.032, 0.001])[:, None]
    radius = radius + 0.004 * np.sin(turn * 7) * np.array([1, 0.5, 0.3, 1, 0.8, 0.4, 0.1, 0])[:, None]
    middle = drape.skirt_points(drape.belt - drop, angle, BELT_LIFT + 0.014)
    across, out = outwards(angle + np.pi / 2), outwards(angle)
    grid = middle + radius[..., None] * (np.outer(np.sin(turn), across) + np.outer(np.cos(turn), out) * 0.6)
    weights = drape.skirt_weights(middle[3])[0]
    hook = drape.hips.at(drape.belt, angle, BELT_LIFT + 0.002) + UP * BELT_WIDTH / 2
    string = spline([hook - across * 0.012, middle[2, 0] + out * 0.012, hook + across * 0.012], 9)
    return [
        loft(grid, weights).made_of("leather", np.array(colour) * 1.3),
        sweep(string, out, 0.004, 0.004, drape.skirt_weights(string), 4).made_of(
            "leather", np.array(colour) * 0.7
        ),
    ]


def scabbard_ends(drape: Drape) -> tuple[Floats, Floats]:
    """Its mouth and tip: on the left hip, clear of the hanging hand and the swinging thigh."""
    mouth = drape.hips.at(drape.belt - 0.085, 1.5, 0.034)
    clear = drape.hips.at(drape.belt - 0.36, np.pi / 2, 0.04)[0] - mouth[0]
    return mouth, mouth + unit((clear, -0.275, -0.17)) * SCABBARD_LENGTH


def _sword(drape: Drape, colour: Colour) -> list[Patch]:
    mouth, tip = scabbard_ends(drape)
    down = unit(tip - mouth)
    flat = unit(np.cross(down, UP))
    edge = np.cross(down, flat)
    weights = bound_to(scabbard=1)

    def bar(stations: list[tuple[float, float, float]]) -> Patch:
        along, width, depth = np.array(stations).T
        return sweep(mouth + np.outer(along, down), flat, width, depth, weights, 8)

    def slab(along: float, radii: tuple[float, float, float], roundness: float) -> Patch:
        axes: Floats = np.array([np.cross(down, flat), down, flat]) * np.array(radii)[:, None]
        return lump(mouth + down * along, axes, weights, roundness, 12)

    scabbard = bar([(0, 0.058, 0.02), (0.3, 0.055, 0.02), (0.6, 0.047, 0.017), (0.71, 0.04, 0.015)])
    grip = bar(
        [(-0.01 - 0.008 * turn, 0.03 - 0.0006 * turn, 0.022 + 0.002 * (turn % 2)) for turn in range(13)]
    )
    chape = bar(
        [(0.69, 0.045, 0.019), (0.74, 0.038, 0.017), (0.765, 0.022, 0.012), (SCABBARD_LENGTH, 0.001, 0.001)]
    )
    locket = bar([(0, 0.062, 0.024), (0.028, 0.062, 0.024)])
    straps = []
    for along, angle in ((0.055, 1.25), (0.17, 2.3)):
        straps.append(bar([(along - 0.011, 0.063, 0.026), (along + 0.011, 0.063, 0.026)]))
        hook, loop = drape.hips.at(drape.belt, angle, BELT_LIFT + 0.002), mouth + down * along
        loop = loop + edge * 0.025 * np.sign(edge[1])
        middle = drape.skirt_points((hook[1] + loop[1]) / 2, (angle + 1.5 + along * 2.6) / 2, 0.022)
        shares = np.linspace(BELT_WEIGHTS, weights, 7)
        straps.append(sweep(spline([hook, middle, loop], 7), outwards(angle), 0.016, 0.004, shares, 4))
    return [
        *(patch.made_of("leather", np.array(colour) * 0.68) for patch in (scabbard, grip)),
        *(patch.made_of("leather", colour) for patch in straps),
        *(patch.made_of("metal", BRONZE) for patch in (chape, locket)),
        slab(-0.007, (0.07, 0.007, 0.011), 0.5).made_of("metal", STEEL),
        slab(-0.12, (0.033, 0.019, 0.014), 1.1).made_of("metal", STEEL),
    ]
