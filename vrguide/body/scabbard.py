"""A scabbard that rests its tip on the ground, when its wearer crouches, sits or lies."""

import math
import operator
from dataclasses import dataclass

import numpy as np

from vrguide.assets.model import Model
from vrguide.space import Floats

JOINT, TIP = "scabbard", "scabbardTip"
CLEARANCE = 0.02  # of the tip's middle, above the ground
# The way that the tip slides, in the joint's frame: out to the left and back, or to the feet of one who lies.
SLIDE = np.array([1.2, -0.6, -1.0])


@dataclass(frozen=True, slots=True, eq=False)
class Scabbard:
    joint: int  # in the first skin
    tip: Floats  # in that joint's frame

    @classmethod
    def of(cls, model: Model) -> "Scabbard | None":
        for place, joint in enumerate(model.skins[0].joints):
            if model.nodes[joint].name == JOINT:
                tips = (node for node in model.nodes if node.parent == joint and node.name == TIP)
                return next((cls(place, np.array(tip.translation)) for tip in tips), None)
        return None

    def keep_above(self, ground: float, site_from_joint: Floats) -> None:
        """Swings the joint, in place, just far enough."""
        *rises, height = site_from_joint[self.joint, 1].tolist()
        room = max(height - ground - CLEARANCE, 0.0)
        if sum(map(operator.mul, rises, self.tip.tolist())) >= -room:
            return
        axes = site_from_joint[self.joint, :3, :3]
        hanging = axes @ self.tip
        length = math.sqrt(hanging @ hanging)
        level, slide = hanging * (1, 0, 1), axes @ SLIDE * (1, 0, 1)
        level += slide * (-hanging[1] - room)
        spread = math.sqrt(max(length**2 - room**2, 0.0) / max(float(level @ level), 1e-12))
        resting = level * spread - (0, room, 0)
        # Mirroring along the old direction, and then along the bisector, turns the one into the other.
        for normal in (hanging, hanging + resting):
            axes -= np.outer(normal, normal @ axes * (2 / (normal @ normal)))
