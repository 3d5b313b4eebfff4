"""How cloth lies on one figure: the surfaces from which every layer of clothing is cut."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from vrguide.space import Floats, unit
from vrguide_scenes.fields import mix, smoothstep
from vrguide_scenes.people.figure import Figure, mirrored
from vrguide_scenes.people.flatten import flatten
from vrguide_scenes.people.forms import Tube, around, hull_reach, loft, section
from vrguide_scenes.people.patch import Patch, border, join, neighbour_mean
from vrguide_scenes.people.skeleton import bound_to, share_of

BELT_WEIGHTS = bound_to(hips=0.7, spine=0.3)  # shared by all that meets at the belt, so that no gap opens
# How far each layer lies outside the drape.
TUNIC_LIFT, MAIL_LIFT, APRON_LIFT, CAPE_LIFT = 0.003, 0.01, 0.011, 0.014
NECKLINE_TILT = 0.5  # metres down for each metre forward
TRUNK_REACH = 0.3  # from the midline; only arms lie further out
FOLD_SHADE = 45  # the light lost for each metre down into a fold
SHOULDER_PRESS = {"male": 0.009, "female": 0.002}  # by which cloth lies closer on the shoulder's cap
WAIST_RISE = {"male": 0.0, "female": 0.04}  # of the belt, above the lowest joint of the spine
SLACK = {"male": 1.0, "female": 0.55}  # how far a bodice bridges the hollows; a kirtle is cut closer
SKIRT_FLARE = 0.04
SKIRT_COLUMNS = 64
ANKLE_HEM = 0.115  # clear of the instep when the foot bends
SKIRT_SPLIT = 0.085  # either side of the midline, where the cloth stretches between the thighs


class Drape:
    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.belt = float(figure.joints["spine"][1]) + WAIST_RISE[figure.person.sex]
        self.knee = float(figure.joints["leftLowerLeg"][1])
        length = figure.person.outfit.tunic.length
        self.hem = {"knee": self.knee + 0.05, "calf": self.knee * 0.5, "ankle": ANKLE_HEM}[length]
        self.tights = figure.group("helper-tights")
        trunk = self.tights.where(0.5 - share_of(self.tights.weights, "Arm", "Hand", "Thumb"))
        self.hips = self._hanging_from_the_waist(trunk)
        coarse = self._eased_at_the_armholes(self._bodice(trunk))
        self.coarse_bodice, self.bodice = self._belted(coarse), self._belted(_relaxed(coarse.subdivided(), 2))

    def _hanging_from_the_waist(self, trunk: Patch) -> Tube:
        heights = np.linspace(0.1, self.belt, 40)
        waist = section(trunk, self.belt)
        centre = np.array([0, (waist[:, 2].min() + waist[:, 2].max()) / 2])
        slices = [np.vstack([section(trunk, max(height, 0.15)), waist]) for height in heights]
        tube = Tube.round(slices, heights, centre)
        radii = np.maximum.accumulate(tube.radii[::-1])[::-1] + SKIRT_FLARE * (self.belt - heights[:, None])
        # It swings out below the knee, but keeps close to the thighs, so as to lie on a seated lap.
        front = np.maximum(np.cos(around(radii.shape[1], 0)[:-1]), 0)
        lap = smoothstep(self.belt - 0.05, self.knee, heights) * smoothstep(-0.1, self.knee, heights)
        closer = 0.04 if self.hem < self.knee else 0.025
        radii += np.maximum(self.knee - heights[:, None], 0) * 0.13 - closer * np.outer(lap, front)
        return replace(tube, radii=radii).softened(0.7, 1.5)

    def _bodice(self, trunk: Patch) -> Patch:
        """The trunk and arms with the anatomy smoothed away, since cloth bridges every hollow."""
        patch = _relaxed(self.tights.touching(self._above_belt(self.tights.positions) > -0.02), 2)
        centre = np.array([0, self.belt + 0.2, self.hips.centres[0, 1]])
        shoulder, (x, y, _) = self.figure.joints["leftUpperArm"], trunk.positions.T
        core = trunk.positions[(y > self.belt - 0.05) & (y < shoulder[1]) & (np.abs(x) < shoulder[0] - 0.015)]
        offsets = patch.positions - centre
        slack = hull_reach(core - centre, unit(offsets)) - np.linalg.norm(offsets, axis=1)
        hanging = smoothstep(0.3, 0.02, share_of(patch.weights, "Arm", "Hand", "Thumb"))
        hanging *= SLACK[self.figure.person.sex]
        return _relaxed(
            patch.moved_to(patch.positions + unit(offsets) * (np.maximum(slack, 0) * hanging)[:, None]), 1
        )

    def _eased_at_the_armholes(self, patch: Patch) -> Patch:
        """A raised arm draws cloth from all down the side. Skin's weights would stretch only the armpit."""
        mean, spread = neighbour_mean(patch.triangles, len(patch.positions)), patch.weights
        for _ in range(4):
            spread = mean @ spread
        offsets = mirrored(patch.positions) - self.figure.joints["leftUpperArm"]
        under = smoothstep(0.22, 0.12, np.linalg.norm(offsets, axis=1)) * smoothstep(
            0.01, -0.05, offsets[:, 1]
        )
        return replace(patch, weights=mix(patch.weights, spread, under))

    def _belted(self, patch: Patch) -> Patch:
        """Drawn in to the skirt's waist, and given its weights."""
        (x, y, z), above = patch.positions.T, self._above_belt(patch.positions)
        waist = self.hips.at(self.belt, np.arctan2(x, z - self.hips.centres[0, 1]))
        waist[:, 1] = y
        patch = patch.moved_to(mix(patch.positions, waist, smoothstep(0.07, 0.015, above)))
        return replace(patch, weights=mix(patch.weights, BELT_WEIGHTS, smoothstep(0.13, 0.02, above))).where(
            above
        )

    def _above_belt(self, points: Floats) -> Floats:
        """The forearms count as far above it, wherever they hang."""
        return np.where(np.abs(points[:, 0]) < TRUNK_REACH, points[:, 1] - self.belt, 1)

    def sleeve(self, points: Floats) -> Floats:
        """`Figure.down_the_arm` on the sleeves, and negative on the trunk."""
        shoulder = self.figure.joints["leftUpperArm"]
        x, y, _ = mirrored(points).T
        past_armhole = (x - shoulder[0] - 0.22 * np.maximum(shoulder[1] - 0.08 - y, 0)) / 0.03
        along = self.figure.down_the_arm(points)
        # The cap of the shoulder lies above the joint, yet belongs to the sleeve.
        sleeve: Floats = np.minimum(along + 0.2 * smoothstep(0.3, 0, along), past_armhole)
        return sleeve

    def below_neckline(self, points: Floats) -> Floats:
        """About the distance from the edge of a close round collar."""
        x, y, z = (points - self.figure.joints["neck"]).T
        below: Floats = np.maximum(0.006 - y - NECKLINE_TILT * z, np.hypot(x, z - 0.01) - 0.095)
        return below

    def folded(self, bodice: Patch, lift: ArrayLike) -> Patch:
        """A layer `lift` outside a bodice: bloused and gathered over the belt, and rucked on the arms."""
        points, noise = bodice.positions, self.figure.noise
        sleeve, above = self.sleeve(points), points[:, 1] - self.belt
        blouse = smoothstep(0.015, 0.05, above) * smoothstep(0.38, 0.02, above)
        if self.figure.person.outfit.apron:
            blouse *= smoothstep(0.09, 0, points[:, 2] - self.hips.centres[0, 1])
        gathers = np.tanh(noise(points * (1, 0.1, 1), 0.024))
        rucks = np.sin(sleeve * 27 + 3.4 * noise(points, 0.06)) * np.tanh(0.9 + 0.6 * noise(points + 1, 0.05))
        rucks *= 0.35 + 0.85 * smoothstep(0.55, 1, sleeve)  # they gather at the elbow and the wrist
        if self.figure.person.outfit.hauberk:
            rucks *= smoothstep(0.75, 0.95, sleeve)  # mail is too heavy to ruck
        loose = smoothstep(0, 0.7, sleeve) * smoothstep(2.15, 1.6, sleeve)
        ease = np.where(sleeve > 0, 0.009 * loose, 0.007 * blouse) * SLACK[self.figure.person.sex]
        folds = np.where(sleeve > 0, 0.004 * loose * rucks, 0.008 * blouse * gathers)
        cap = np.linalg.norm(mirrored(points) - self.figure.joints["leftUpperArm"] - (0.03, 0.04, 0), axis=1)
        pressed = smoothstep(0.14, 0.03, cap) * smoothstep(0.03, 0.08, self.below_neckline(points))
        ease -= SHOULDER_PRESS[self.figure.person.sex] * pressed
        ease -= 0.001 * smoothstep(0.04, 0, self.below_neckline(points))  # a collar lies close
        return bodice.lifted(np.asarray(lift) + ease + folds).shaded(
            1 + FOLD_SHADE * np.minimum(folds, 0.002)
        )

    def tailored(self, patch: Patch) -> Patch:
        """The same surface, cut into front, back and sleeve panels that each carry the weave evenly."""
        joints, panels = self.figure.joints, []
        arm = np.array([joints[name] for name in ("leftUpperArm", "leftLowerArm", "leftHand")])
        for facing in (1, -1):
            depth = np.interp(self.figure.down_the_arm(patch.positions), (0, 1, 2), arm[:, 2])
            depth = np.where(self.sleeve(patch.positions) > 0, depth, arm[0, 2])
            half = patch.where(facing * (patch.positions[:, 2] - depth))
            for side in (1, -1):
                sleeve = self.sleeve(half.positions)
                panel = half.where(side * sleeve)
                if len(panel.triangles):
                    x, y, _ = panel.positions.T
                    guess = np.column_stack([x * facing, -y])
                    panels.append(replace(panel, uvs=flatten(panel.positions, panel.triangles, guess)))
        return join(panels)

    def skirt_points(self, height: ArrayLike, angle: ArrayLike, lift: ArrayLike) -> Floats:
        """Points on the pleated skirt. Every layer has the same pleats, so that none cuts another."""
        turn, drop = np.asarray(angle), np.maximum(self.belt - 0.015 - np.asarray(height), 0)
        wander = 2 * np.sin(turn * 3 + 1) + 1.5 * drop * np.sin(turn * 5)
        pleats = 0.7 + 0.75 * np.sin(turn * 12 + wander) + 0.35 * np.sin(turn * 7 + 1)
        return self.hips.at(height, angle, np.asarray(lift) + 0.02 * np.sqrt(drop) * pleats)

    def skirt_weights(self, points: Floats, *, long: bool = False) -> Floats:
        """Each half of a skirt rides on its own leg, so that no knee or heel can come through it."""
        x, y, z = points.reshape(-1, 3).T
        hip = self.figure.joints["leftUpperLeg"]
        # In front the cloth breaks over the kneecap; behind it bends in a long curve.
        bend = 0.07 + 0.1 * smoothstep(0.05, -0.1, z - hip[2])
        shin = smoothstep(self.knee + bend, self.knee - bend, y) * (long or self.hem < self.knee)
        instep = (
            0.5 * smoothstep(0.3, 0.1, y) * smoothstep(0.03, 0.12, z - hip[2])
        )  # a rising foot lifts the hem

        def leg(side: str) -> Floats:
            upper, lower, foot = (bound_to(**{side + bone: 1}) for bone in ("UpperLeg", "LowerLeg", "Foot"))
            return mix(mix(upper, lower, shin), foot, instep)

        legs = mix(leg("right"), leg("left"), smoothstep(-SKIRT_SPLIT, SKIRT_SPLIT, x))
        # The lap creases at the hip joint; the seat stays with the pelvis further down.
        full_at = hip[1] - 0.17 - 0.1 * smoothstep(0.05, -0.08, z - hip[2])
        return mix(BELT_WEIGHTS, legs, smoothstep(self.belt - 0.03, full_at, y))

    def skirt(self, top: float, bottom: float, lift: float) -> Patch:
        rows = np.linspace(top, bottom, 2 + int((top - bottom) / 0.04))
        # Below the knee's bend the cloth is straight, and every other row will do.
        needed = (rows > self.knee - 0.15) | (np.arange(len(rows))[::-1] % 2 == 0) | (rows == top)
        heights = rows[needed, None]
        grid = self.skirt_points(heights, around(SKIRT_COLUMNS), lift)
        depth = np.linalg.norm(grid - self.hips.at(heights, around(SKIRT_COLUMNS), lift - 0.02), axis=-1)
        pleats = depth - depth.mean(axis=1, keepdims=True)
        return loft(grid, self.skirt_weights(grid)).shaded(1 + FOLD_SHADE / 2 * np.minimum(pleats, 0.004))


def _relaxed(patch: Patch, rounds: int) -> Patch:
    """Smoothed, with its open edges held."""
    mean = neighbour_mean(patch.triangles, len(patch.positions))
    positions, weights, held = patch.positions, patch.weights, border(patch.triangles).ravel()
    for _ in range(rounds):
        positions, weights = mean @ positions, mean @ weights
        positions[held], weights[held] = patch.positions[held], patch.weights[held]
    return replace(patch.moved_to(positions), weights=weights)
