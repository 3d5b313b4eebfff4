"""A head cloth and a crown, each drawn taut round the skull with room for the hair."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from vrguide.space import Floats, unit
from vrguide_scenes.fields import smoothstep
from vrguide_scenes.people.forms import Tube, around, hull_reach, loft, lump, outwards, spline, sweep
from vrguide_scenes.people.head import Head
from vrguide_scenes.people.helmet import helmet
from vrguide_scenes.people.patch import Patch
from vrguide_scenes.people.skeleton import bound_to

GOLD, GARNET, SAPPHIRE, PEARL = (0.8, 0.69, 0.47), (0.42, 0.12, 0.14), (0.2, 0.28, 0.42), (0.9, 0.88, 0.82)
OVER_HAIR = 0.0075
CROWN_BAND = 0.022
LINEN_FINENESS = 2.2  # threads for each one of wool
HEAD = bound_to(head=1)
UP = np.array([0.0, 1.0, 0.0])


def headwear(head: Head) -> list[Patch]:
    makers = {"helmet": helmet, "cloth": _head_cloth, "crown": _crown}
    kind = head.figure.person.outfit.headwear
    return makers[kind](head) if kind in makers else []


def _head_cloth(head: Head) -> list[Patch]:
    """Linen, folded back at its edge, passed behind the ears and knotted at the nape."""
    centre, pole = head.cloth_plane
    points = head.skin.positions
    skull = points[(head.from_ears(points) > 0.008) & (head.under_cloth(points) > -0.03)]
    middle, front = centre + pole * 0.01, np.cross((1, 0, 0), pole)
    # From the pole to the edge, and then back over the fold.
    away = np.array([0.01, 0.2, 0.4, 0.6, 0.8, 0.95, 1.1, 1.24, 1.36, 1.38, 1.48, 1.6, 1.7, 1.72])[:, None]
    fold = np.array([0, 0, 0, 0, 0, 0, 0.5, 1, 0, 4, 5, 4.5, 4, -5])[:, None] / 1000
    turn = around(48)
    ring = np.outer(np.sin(turn), (1, 0, 0)) + np.outer(np.cos(turn), front)
    rays = np.cos(away)[..., None] * pole + np.sin(away)[..., None] * ring
    # The creases fan out from the knot.
    fan = np.arctan2(rays[..., 0], 1.05 + rays @ front)
    creases = np.sin(fan * 17 + 2 * np.sin(fan * 5)) * smoothstep(1.8, -0.6, rays @ front)
    reach = hull_reach(skull - middle, rays) + OVER_HAIR / 2 + fold + 0.0022 * creases
    reach += 0.008 * smoothstep(1.3, 0.2, away)  # the hair that is gathered under it
    grid = middle + rays * reach[..., None]
    patches = [loft(grid, HEAD).shaded(0.88 + 0.12 * creases - 0.3 * (away == 1.36))]
    knot = grid[-3, 0] + (0, 0, -0.008)
    patches.append(lump(knot, (0.019, 0.015, 0.014), HEAD, 0.8))
    for side in (1, -1):
        way = np.array(
            [(0, 0, 0), (0.014 * side, -0.025, -0.022), (0.03 * side, -0.085 + 0.01 * side, -0.05)]
        )
        weights = np.linspace(HEAD, bound_to(neck=0.6, upperChest=0.4), 7)
        width = np.array([0.012, 0.022, 0.032, 0.038, 0.036, 0.024, 0.002])
        patches.append(sweep(spline(knot + way, 7), (0.3 * side, 0.3, -1), width, 0.005, weights))
    colour = head.figure.person.outfit.head_cloth
    return [replace(patch, uvs=patch.uvs * LINEN_FINENESS).made_of("wool", colour) for patch in patches]


def _crown(head: Head) -> list[Patch]:
    """An open circlet set with stones, with four lilies and four pearled points."""
    points = head.skin.positions
    outline = Tube.round([points[points[:, 1] > head.circlet(points)]], np.zeros(1)).softened(0, 3)

    def on_band(rise: ArrayLike, angle: ArrayLike, lift: ArrayLike = 0) -> Floats:
        height, turn, extra = np.broadcast_arrays(rise, angle, lift)
        at = outline.at(
            0, turn, OVER_HAIR * (1 - 0.45 * np.maximum(np.cos(turn), 0) ** 4) + extra + 0.12 * height
        )
        at[..., 1] = head.circlet(at) + height
        return at

    def leaf(angle: float, height: float, lean: float, size: tuple[float, float]) -> Patch:
        out = outwards(angle)
        along = unit(UP + 0.12 * out + lean * outwards(angle + np.pi / 2))
        axes = [np.cross(along, out) * size[0], along * size[1], out * 0.0022]
        return lump(on_band(CROWN_BAND + height, angle), axes, HEAD, 0.9, 6)

    rise = np.array([[1], [1], [0.88], [0.82], [0.18], [0.12], [0], [0]]) * CROWN_BAND
    lift = np.array([[-0.002], [0.002], [0.002], [0], [0], [0.002], [0.002], [-0.003]])
    gold, stones = [loft(on_band(rise, around(32), lift), HEAD)], []
    for place, angle in enumerate(around(8, 0)[:-1]):
        out, across = outwards(angle), outwards(angle + np.pi / 2)

        if place % 2:
            gold.append(leaf(angle, 0.0, 0, (0.008, 0.011)))
            stones.append(
                lump(on_band(CROWN_BAND + 0.013, angle), 0.0035, HEAD, sides=4).made_of("metal", PEARL)
            )
        else:
            gold += [leaf(angle, 0.012, 0, (0.0075, 0.018))]
            gold += [leaf(angle + 0.085 * side, 0.008, 1.5 * side, (0.0058, 0.011)) for side in (1, -1)]
        seat, frame = on_band(CROWN_BAND / 2, angle), np.array([across, UP, out])
        stone = lump(seat, frame * [[0.009], [0.0065], [0.005]], HEAD, 0.8)
        stones.append(stone.made_of("metal", SAPPHIRE if place % 2 else GARNET))
    return [patch.made_of("metal", GOLD) for patch in gold] + stones
