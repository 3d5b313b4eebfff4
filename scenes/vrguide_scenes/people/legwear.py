"""Hose, leg wraps and turnshoes. The left leg is dressed, and the right is its mirror image."""

from dataclasses import replace

import numpy as np

from vrguide.space import Floats
from vrguide_scenes.fields import mix, smoothstep
from vrguide_scenes.people.drape import Drape
from vrguide_scenes.people.figure import SOLE, Figure
from vrguide_scenes.people.forms import Tube, around, loft, outwards, section, sweep
from vrguide_scenes.people.patch import Patch
from vrguide_scenes.people.person import Colour, Outfit
from vrguide_scenes.people.skeleton import OPPOSITE, bound_to

SHOE_TOP = 0.135
UNDER_THE_HEM = 0.2  # under a long skirt, legs are left out above this
WRAP_TURNS = 8
THONG = 0.0045


def dress_legs(drape: Drape, outfit: Outfit) -> list[Patch]:
    left = drape.figure.base.only(drape.figure.base.triangles)
    left = left.where(np.minimum(left.positions[:, 0], drape.knee + 0.25 - left.positions[:, 1]))
    heights = np.linspace(SHOE_TOP - 0.03, drape.knee + 0.2, 30)
    leg = Tube.round([section(left, height) for height in heights], heights).softened(1, 2)
    garter = drape.knee - 0.085
    patches = [
        _hose(drape, leg, garter - 0.02 if outfit.leg_wraps else heights[0], garter).made_of(
            "wool", outfit.hose
        )
    ]
    if outfit.leg_wraps:
        patches += _wraps(drape.figure, leg, garter, outfit.leg_wraps)
    turn = around(16)
    tie = leg.at(garter + 0.003 * np.sin(turn), turn, 0.008 if outfit.leg_wraps else 0.004)
    patches.append(
        sweep(tie, outwards(turn), 0.012, 0.004, _weights(drape.figure, tie), 4).made_of(
            "leather", outfit.leather
        )
    )
    if drape.hem < drape.knee:
        top = min(drape.hem + UNDER_THE_HEM, garter - 0.03)
        patches = [patch.where(top - patch.positions[:, 1]) for patch in patches]
    patches = [patch for patch in patches if len(patch.triangles)] + _shoe(drape.figure, left, outfit.leather)
    return patches + [_on_the_right(patch) for patch in patches]


def _weights(figure: Figure, points: Floats) -> Floats:
    _, y, z = points.reshape(-1, 3).T
    knee, ankle, ball = (figure.joints["left" + name] for name in ("LowerLeg", "Foot", "Toes"))
    foot = mix(bound_to(leftFoot=1), bound_to(leftToes=1), smoothstep(ball[2] - 0.025, ball[2] + 0.02, z))
    leg = mix(
        bound_to(leftLowerLeg=1), bound_to(leftUpperLeg=1), smoothstep(knee[1] - 0.05, knee[1] + 0.05, y)
    )
    return mix(foot, leg, smoothstep(ankle[1] - 0.02, ankle[1] + 0.05, y))


def _hose(drape: Drape, leg: Tube, bottom: float, garter: float) -> Patch:
    """Baggy at the knee and wrinkled at the ankle. It stops a little way under the skirt."""
    top = drape.knee + 0.19
    height, turn = np.linspace(top, bottom, int((top - bottom) / 0.02))[:, None], around(16)
    bag = smoothstep(garter, garter + 0.035, height) * smoothstep(top, drape.knee + 0.03, height)
    slack = bag + 0.7 * smoothstep(0.3, 0.16, height) * smoothstep(SHOE_TOP, SHOE_TOP + 0.03, height)
    wrinkles = drape.figure.noise(leg.at(height, turn) * (0.4, 1, 0.4), 0.016)
    grid = leg.at(height, turn, 0.003 + slack * (0.008 + 0.003 * wrinkles))
    return loft(grid, _weights(drape.figure, grid))


def _wraps(figure: Figure, leg: Tube, top: float, colour: Colour) -> list[Patch]:
    """One band wound up the calf, each turn lapping the one below."""
    wound = np.linspace(-1, WRAP_TURNS, (WRAP_TURNS + 1) * 16 + 1)
    turn, pitch = wound * 2 * np.pi, (top - SHOE_TOP + 0.02) / WRAP_TURNS
    edge = SHOE_TOP - 0.02 + pitch * wound + 0.006 * np.sin(turn * 1.07) + 0.004 * np.sin(turn * 0.37)
    height = np.clip(edge + pitch * np.array([[1.45], [0.9], [0.08], [0]]), SHOE_TOP - 0.004, top)
    grid = leg.at(height, turn, np.array([[0.002], [0.0045], [0.0075], [0.004]]))
    tone = np.array([[0.4], [0.85], [1], [0.6]]) * (0.92 + 0.08 * np.sin(turn * 0.61))
    return [loft(grid, _weights(figure, grid)).shaded(tone).made_of("wool", colour)]


def _shoe(figure: Figure, leg: Patch, colour: Colour) -> list[Patch]:
    """An ankle shoe on a last with a pointed toe: a sole, a seam up the vamp, a turned top and a thong."""
    foot = leg.positions[leg.positions[:, 1] < SHOE_TOP + 0.02]
    ball, front = figure.joints["leftToes"], foot[:, 2].max()
    toe = np.array([[ball[0] - 0.018, 0.02, front + 0.014]])
    last = np.vstack([foot, toe, foot * (1, 0, 1)])
    heights = np.array([0, SOLE, 0.02, 0.03, 0.04, 0.05, 0.06, 0.072, 0.085, 0.1, 0.115, SHOE_TOP + 0.005])
    ankle = section(leg, 0.11)
    slices = [np.vstack([last[last[:, 1] >= height], ankle]) for height in heights]
    shell = Tube.round(slices, heights).softened(0.55, 0.7)
    turn = around(24)
    turn = turn - 0.3 * np.sin(2 * turn)  # closer columns at the toe and the heel

    def band(profile: list[tuple[float, float]], shade: float) -> Patch:
        height, lift = np.array(profile).T[..., None]
        grid = shell.at(height, turn, lift)
        return loft(grid, _weights(figure, grid)).made_of("leather", np.array(colour) * shade)

    def cord(path: Floats, facing: Floats, shade: float) -> Patch:
        cord = sweep(path, facing, THONG, THONG * 0.8, _weights(figure, path), 4)
        return cord.made_of("leather", np.array(colour) * shade)

    upper = band([*((height, 0.005) for height in heights[:1:-1]), (SOLE, 0.002)], 1)
    sole = band([(SOLE + 0.002, 0), (SOLE + 0.001, 0.007), (0.001, 0.007), (0, 0.004)], 0.55)
    outline = shell.at(0, turn, 0.004)
    underside = np.stack([outline, mix(outline, outline.mean(axis=0), 0.999)])
    top = band(
        [(SHOE_TOP, 0.002), (SHOE_TOP + 0.008, 0.008), (SHOE_TOP - 0.016, 0.012), (SHOE_TOP - 0.017, 0.004)],
        1.25,
    )
    lacing = np.linspace(0, 4 * np.pi, 25)
    return [
        upper,
        sole,
        loft(underside, _weights(figure, underside)).made_of("leather", np.array(colour) * 0.55),
        top,
        cord(shell.at(heights[1:-1], 0, 0.005), np.array([0, 1, 1]), 0.65),
        cord(shell.at(0.098 + 0.01 * np.sin(lacing / 2), lacing, 0.007), outwards(lacing), 0.6),
    ]


def _on_the_right(patch: Patch) -> Patch:
    return replace(
        patch,
        positions=patch.positions * (-1, 1, 1),
        normals=patch.normals * (-1, 1, 1),
        triangles=patch.triangles[:, ::-1],
        weights=patch.weights[:, OPPOSITE],
    )
