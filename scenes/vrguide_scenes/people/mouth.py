"""Teeth, gums, tongue and the inside of the mouth, darkened with depth since no shadow map reaches there."""

from dataclasses import replace

import numpy as np
from scipy import spatial

from vrguide.assets.model import Material
from vrguide.space import Floats, unit
from vrguide_scenes.fields import smoothstep
from vrguide_scenes.people.forms import lump, sweep
from vrguide_scenes.people.head import Head
from vrguide_scenes.people.patch import Patch, blend_matrix, join
from vrguide_scenes.people.skeleton import bound_to

MOUTH = Material("mouth", metallic=0, roughness=0.6, double_sided=True, alpha_occludes=True)
ENAMEL, GUM, TONGUE, PALATE = (0.86, 0.785, 0.71), (0.62, 0.34, 0.33), (0.8, 0.48, 0.48), (0.42, 0.17, 0.17)
# Widths from the midline back, in metres.
UPPER_TEETH = (0.0086, 0.0068, 0.0074, 0.007, 0.007, 0.0095)
ARCH_RISE = 0.007  # towards the back, as the line of the lips does in a smile
LOWER_TEETH = (0.0055, 0.006, 0.0068, 0.007, 0.007, 0.01)


def mouth(head: Head) -> list[Patch]:
    figure = head.figure
    patches = [
        figure.base.only(figure.base.triangles[head.regions["mouth"]]).made_of("mouth", PALATE),
        figure.group("helper-tongue").made_of("mouth", TONGUE),
        _teeth(figure.group("helper-upper-teeth"), UPPER_TEETH, 1),
        _teeth(figure.group("helper-lower-teeth"), LOWER_TEETH, -1),
    ]
    return [patch.shaded(_light(head, patch.positions)) for patch in patches]


def _light(head: Head, points: Floats) -> Floats:
    """It fails towards the throat, and into the corners."""
    depth = head.mouth[2] - points[:, 2] + 0.5 * np.maximum(np.abs(points[:, 0]) - 0.01, 0)
    return 0.04 + 0.96 * smoothstep(0.054, 0.01, depth) ** 2


def _teeth(guide: Patch, widths: tuple[float, ...], rootwards: int) -> Patch:
    """One row, set along MakeHuman's block for it and moving as that does."""
    block, weights = guide.positions, bound_to(head=1)
    front = block[block[:, 2] > block[:, 2].max() - 0.008, 1]
    bite = front.min() - 0.0022 if rootwards > 0 else front.max() - 0.003
    turn = np.linspace(-1.5, 1.5, 201)
    depth = block[:, 2].max() - 0.003 - 0.04 * (1 - np.cos(turn))
    arch = np.column_stack(
        [block[:, 0].max() * 0.88 * np.sin(turn), bite + ARCH_RISE * (1 - np.cos(turn)), depth]
    )
    tangents = np.gradient(arch, axis=0)
    lengths = np.linalg.norm(tangents, axis=1).cumsum()
    lengths -= lengths[100]
    up = np.array([0, 1, 0])
    gum = sweep(arch[::20] + up * rootwards * 0.0145, np.cross(tangents[::20], up), 0.011, 0.007, weights)
    parts = [gum.made_of("mouth", GUM)]
    for width, end in zip(widths, np.cumsum(widths), strict=True):
        for side in (1, -1):
            place = np.abs(lengths - side * (end - width / 2)).argmin()
            along = unit(tangents[place])
            axes = [along * width * 0.53, up * 0.0059, np.cross(along, up) * (0.0016 + end * 0.05)]
            tooth = lump(arch[place] + up * rootwards * 0.0055, axes, weights, 0.35, 8 if end < 0.025 else 4)
            parts.append(tooth.made_of("mouth", ENAMEL))
    row = join(parts)
    nearest = spatial.KDTree(block).query(row.positions, 6)[1]
    return replace(row, anchors=blend_matrix(nearest, 1 / 6, len(block)) @ guide.anchors)
