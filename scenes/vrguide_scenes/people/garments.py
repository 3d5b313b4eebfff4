"""The tunic and the hauberk, and the order in which everything is put on over them."""

from dataclasses import replace

import numpy as np

from vrguide.space import unit
from vrguide_scenes.people.apron import apron, under_bib
from vrguide_scenes.people.drape import (
    MAIL_LIFT,
    TUNIC_LIFT,
    Drape,
)
from vrguide_scenes.people.forms import around, hull_reach, loft
from vrguide_scenes.people.hood import hood, within_cape
from vrguide_scenes.people.mantle import mantle, under_mantle
from vrguide_scenes.people.materials import BRAID_WIDTH
from vrguide_scenes.people.patch import Patch, join
from vrguide_scenes.people.person import Outfit

# Where sleeves end, as `Figure.down_the_arm`.
MAIL_SLEEVE, ROLLED_SLEEVE, LONG_SLEEVE = 0.8, 1.25, 1.95
MAIL_ABOVE_KNEE = 0.16
# How far each kind of cuff stands proud of its sleeve, from its top to its turned-in edge.
ROLLED_CUFF = (-0.004, 0.004, 0.006, 0.002, 0.005, 0.002, -0.016)
BRAID_CUFF = (0.001, 0.004, 0.004, 0.004, 0.003, -0.006)


def sleeve_end(outfit: Outfit) -> float:
    return ROLLED_SLEEVE if outfit.tunic.rolled_sleeves else LONG_SLEEVE


def dress(drape: Drape, outfit: Outfit) -> list[Patch]:
    """Cloth that another layer always hides is left out."""
    patches = _tunic(drape, outfit)
    if outfit.hauberk:
        patches += _hauberk(drape, outfit)
    if outfit.hood:
        patches += hood(drape, outfit.hood)
    if outfit.mantle:
        patches += mantle(drape, outfit.mantle)
    if outfit.apron:
        patches += apron(drape, outfit.apron)
    return patches


def _layer(drape: Drape, bodice: Patch, lift: float, outfit: Outfit) -> Patch:
    patch = drape.folded(bodice, lift)
    if outfit.hood:
        return patch.where(0.03 - within_cape(drape, patch.positions))
    if outfit.mantle:
        patch = patch.touching(~under_mantle(drape, patch.positions))
    return patch.where(drape.below_neckline(patch.positions))


def _tunic(drape: Drape, outfit: Outfit) -> list[Patch]:
    tunic, hem = outfit.tunic, drape.hem
    body = _layer(drape, drape.bodice, TUNIC_LIFT, outfit)
    body = body.where(sleeve_end(outfit) - drape.sleeve(body.positions))
    if outfit.hauberk:
        body = body.where(drape.sleeve(body.positions) - MAIL_SLEEVE + 0.1)
    if outfit.apron:
        body = body.touching(~under_bib(drape, body.positions))
    top = drape.knee + MAIL_ABOVE_KNEE + 0.025 if outfit.hauberk else drape.belt
    skirt = drape.skirt(top, hem + BRAID_WIDTH if tunic.trim else hem, TUNIC_LIFT)
    cloth, bands = [drape.tailored(body), skirt], []
    if not outfit.hood and not outfit.hauberk:
        cloth.append(_collar(drape, body))
    if tunic.rolled_sleeves:
        cloth += _cuffs(drape, body, ROLLED_SLEEVE, ROLLED_CUFF, 0.05)
    if tunic.trim:
        bands = [] if tunic.rolled_sleeves else _cuffs(drape, body, LONG_SLEEVE, BRAID_CUFF, BRAID_WIDTH)
        bands.append(drape.skirt(hem + BRAID_WIDTH, hem, TUNIC_LIFT))
    else:
        cloth += [body.rim(0.012), skirt.rim(0.005)]
    return [join(cloth).made_of("wool", tunic.colour), *(band.made_of("braid") for band in bands)]


def _cuffs(drape: Drape, sleeves: Patch, end: float, profile: tuple[float, ...], width: float) -> list[Patch]:
    """A band round the end of each sleeve, standing `profile` proud of it from top to bottom."""
    cuffs = []
    for side, sign in (("left", 1), ("right", -1)):
        elbow, wrist = (drape.figure.joints[side + name] for name in ("LowerArm", "Hand"))
        axis, turn = unit(wrist - elbow), around(24)
        first = unit(np.cross(axis, (0, 1, 0)))
        frame = np.array([np.cross(first, axis), first])
        directions = np.column_stack([np.sin(turn), np.cos(turn)])
        offsets = (
            sleeves.positions[(sleeves.positions[:, 0] * sign > 0) & (drape.sleeve(sleeves.positions) > 0.5)]
            - elbow
        )
        last = (end - 1) * np.linalg.norm(wrist - elbow)
        rings = []
        for along, lift in zip(np.linspace(last - width, last + 0.002, len(profile)), profile, strict=True):
            outline = offsets[np.abs(offsets @ axis - along) < 0.012] @ frame.T
            middle = (outline.min(axis=0) + outline.max(axis=0)) / 2
            ring = middle + directions * (hull_reach(outline - middle, directions) + lift)[:, None]
            rings.append(elbow + axis * along + ring @ frame)
        cuffs.append(loft(np.array(rings), sleeves.weights_near(np.array(rings))))
    return cuffs


def _collar(drape: Drape, body: Patch) -> Patch:
    facing = drape.tailored(body.where(0.016 - drape.below_neckline(body.positions)))
    return replace(facing, positions=facing.positions + facing.normals * 0.002).shaded(0.7)


def _hauberk(drape: Drape, outfit: Outfit) -> list[Patch]:
    body = _layer(drape, drape.coarse_bodice, MAIL_LIFT, outfit)
    body = body.where(MAIL_SLEEVE - drape.sleeve(body.positions))
    skirt = drape.skirt(drape.belt, drape.knee + MAIL_ABOVE_KNEE, MAIL_LIFT)
    return [join([drape.tailored(body), body.rim(0.007), skirt, skirt.rim(0.007)]).made_of("mail")]
