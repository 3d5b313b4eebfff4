"""A hammer in the right hand. The fist is modelled closed round it, so that no gesture lets it go."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from vrguide.space import Floats, unit
from vrguide_scenes.people.figure import Figure
from vrguide_scenes.people.forms import sweep
from vrguide_scenes.people.patch import Patch
from vrguide_scenes.people.skeleton import FINGERS, INDEX, JOINTS, bound_to

ASH, FORGED_IRON = (0.6, 0.46, 0.3), (0.4, 0.4, 0.41)
REACH = 0.24  # from the middle of the fist to that of the head
SLANT = np.radians(19)  # a handle lies across the palm from the heel to the first finger
# Degrees by which each digit's three joints close from the rest pose.
_CURLS = {
    "Thumb": (14, 20, 30),
    "Index": (22, 60, 40),
    "Middle": (34, 62, 42),
    "Ring": (46, 60, 40),
    "Little": (58, 50, 36),
}


def hammer(figure: Figure) -> list[Patch]:
    """A hand hammer with a square face and a cross peen."""
    knuckles, along, across, palm = _hand(figure)
    fist = knuckles - 0.006 * along + 0.027 * palm
    haft, blow = (
        across * np.cos(SLANT) + along * np.sin(SLANT),
        along * np.cos(SLANT) - across * np.sin(SLANT),
    )

    def bar(middle: Floats, axis: Floats, stations: list[tuple[float, float, float]]) -> Patch:
        at, width, depth = np.array(stations).T
        return sweep(middle + np.outer(at, axis), palm, width, depth, bound_to(rightHand=1), 8)

    handle = [(-0.086, 0.001, 0.001), (-0.085, 0.033, 0.026), (0.05, 0.03, 0.024), (0.18, 0.025, 0.02)]
    handle += [(REACH + 0.028, 0.026, 0.018), (REACH + 0.029, 0.001, 0.001)]
    head = [(-0.076, 0.001, 0.04), (-0.073, 0.012, 0.044), (-0.025, 0.044, 0.046), (0, 0.048, 0.052)]
    head += [(0.025, 0.044, 0.046), (0.056, 0.047, 0.047), (0.062, 0.042, 0.042), (0.063, 0.001, 0.001)]
    return [
        bar(fist, haft, handle).made_of("leather", ASH),
        bar(fist + REACH * haft, blow, head).made_of("metal", FORGED_IRON),
    ]


def clenched(skin: Patch, figure: Figure) -> Patch:
    """With the right hand's digits curled, and bound to the hand alone."""
    _, along, across, palm = _hand(figure)
    positions, normals, weights = skin.positions.copy(), skin.normals.copy(), skin.weights.copy()
    for finger in FINGERS:
        names = [joint.name for joint in JOINTS if joint.name.startswith("right" + finger)]
        pivots = [figure.joints[name] for name in names]
        hinge = unit(np.cross(pivots[1] - pivots[0], along - 1.3 * across if finger == "Thumb" else palm))
        angle, moved = 0.0, pivots[0]
        for name, pivot, before, curl in zip(
            names, pivots, [pivots[0], *pivots], _CURLS[finger], strict=False
        ):
            moved = moved + Rotation.from_rotvec(hinge * angle).apply(pivot - before)
            angle += np.radians(curl)
            turn, share = Rotation.from_rotvec(hinge * angle), skin.weights[:, INDEX[name], None]
            positions += share * (moved + turn.apply(skin.positions - pivot) - skin.positions)
            normals += share * (turn.apply(skin.normals) - skin.normals)
            weights[:, INDEX["rightHand"]] += share[:, 0]
            weights[:, INDEX[name]] = 0
    return replace(skin, positions=positions, normals=unit(normals), weights=weights)


def _hand(figure: Figure) -> tuple[Floats, Floats, Floats, Floats]:
    """The middle of the knuckles, and the directions of the fingers, the thumb's side and the palm."""
    first, last = figure.joints["rightIndexProximal"], figure.joints["rightLittleProximal"]
    knuckles = (first + last) / 2
    along = unit(knuckles - figure.joints["rightHand"])
    palm = unit(np.cross(first - last, along))
    return knuckles, along, np.cross(along, palm), palm
