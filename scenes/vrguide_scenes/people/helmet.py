"""A conical helmet of riveted plates with a nasal, fitted to the skull and worn clear of the brows."""

import numpy as np
from numpy.typing import ArrayLike

from vrguide.space import Floats
from vrguide_scenes.people.forms import Tube, around, loft, lump
from vrguide_scenes.people.gear import BRONZE, IRON, STEEL
from vrguide_scenes.people.head import Head
from vrguide_scenes.people.patch import Patch
from vrguide_scenes.people.skeleton import bound_to

LINING = 0.008
PEAK = 0.048  # above the crown


def helmet(head: Head) -> list[Patch]:
    skull = head.skin.positions
    skull = skull[(skull[:, 1] > head.brim(skull) - 0.003) & (head.from_ears(skull) > 0.006)]
    outline = Tube.round([skull], np.zeros(1)).softened(0, 2.5)
    weights = bound_to(head=1)

    def taper(rise: Floats) -> Floats:
        return (1 - np.clip(rise, 0, 1) ** 2.1) ** 0.78

    def shell(rise: ArrayLike, angle: ArrayLike, lift: ArrayLike = 0) -> Floats:
        """`rise` runs from 0 at the brim to 1 at the peak."""
        share, turn, extra = np.broadcast_arrays(rise, angle, lift)
        axis = np.array([outline.centres[0, 0], 0, outline.centres[0, 1]])
        points = axis + (outline.at(0, turn, LINING + extra) - axis) * taper(share)[..., None]
        points[..., 1] = head.brim(points) * (1 - share) + (head.crown + PEAK + extra) * share
        return np.asarray(points, float)

    bowl = loft(shell(np.linspace(0.9995, 0, 12)[:, None] ** 0.75, around(32)), weights)
    band_rise, band_lift = np.array(
        [(0.17, 0), (0.165, 0.002), (0.15, 0.0022), (0.01, 0.0022), (0, 0.0015), (0, -0.001)]
    ).T[..., None]
    iron = [loft(shell(band_rise, around(40), band_lift), weights)]
    rise = np.linspace(0.998, 0.027, 10)[:, None] ** 0.5
    for quarter in around(4)[:-1]:
        spread = np.array([-1, -0.9, 0, 0.9, 1]) * np.minimum(0.095 / taper(rise), np.pi / 4)
        iron.append(loft(shell(rise, quarter + spread, np.array([0, 0.0015, 0.003, 0.0015, 0])), weights))
    # The nasal's shoulders follow the curve of the brim; its blade is flat.
    down, across = (
        np.array([0, 0.05, 0.12, 0.25, 0.55, 0.9, 0.98, 1])[:, None],
        np.array([-1, -0.9, 0, 0.9, 1]),
    )
    half_width = np.array([0.02, 0.011, 0.0065, 0.004, 0.0036, 0.005, 0.0035, 0.001])[:, None]
    root = shell(0.012, across * half_width / 0.1, np.array([-0.001, 0.002, 0.0032, 0.002, -0.001]))
    tip = np.array([0, head.nose[1] + 0.024, head.nose[2] + 0.001])
    iron.append(loft(root + down[..., None] * (tip - root[0, 2]), weights))
    studs = [
        *shell(0.085, around(14)[:-1], 0.0012),
        *shell([[0.35], [0.58], [0.78]], around(4)[:-1], 0.002).reshape(-1, 3),
    ]
    lining = loft(shell([[0.01], [-0.025], [-0.02]], around(32), [[0.0], [-0.002], [-0.011]]), weights)
    return [
        bowl.made_of("metal", STEEL),
        *(patch.made_of("metal", IRON) for patch in iron),
        *(lump(stud, 0.0026, weights, sides=4).made_of("metal", BRONZE) for stud in studs),
        lining.made_of("leather", head.figure.person.outfit.leather),
    ]
