"""Whether there is room behind a man to sit or lie on the ground, and which way he must turn for it."""

import math

from vrguide.bml.actions import Stance
from vrguide.body.footing import left_of, moved
from vrguide.body.surroundings import Surroundings
from vrguide.space import Point

# Metres, for a leg of usual length.
LENGTHS: dict[Stance, float] = {"LYING": 1.55, "SITTING": 0.95}  # from the feet back
HALF_WIDTH = 0.22
PACE = 0.32  # between the places where the ground is felt
UNEVEN = 0.13  # the most that it may rise or fall in a pace
LOOKING_HEIGHT = 0.25
ELBOW_ROOM = 0.45  # to someone else's feet
TURNS = sorted((math.radians(30) * step for step in range(-5, 7)), key=abs)


def find_room(
    stance: Stance, surroundings: Surroundings, feet: Point, yaw: float, size: float
) -> tuple[Stance, float]:
    """The least turn that makes room. With room nowhere, he sits instead of lying, or else crouches."""
    if stance not in LENGTHS:
        return stance, 0.0
    for turn in TURNS:
        if _is_free(surroundings, feet, yaw + turn, LENGTHS[stance] * size, size):
            return stance, turn
    return find_room("SITTING" if stance == "LYING" else "CROUCHING", surroundings, feet, yaw, size)


def _is_free(surroundings: Surroundings, feet: Point, yaw: float, length: float, size: float) -> bool:
    for other in surroundings.people().values():
        behind, aside = left_of(feet, yaw + math.pi / 2, other), left_of(feet, yaw, other)
        if (
            HALF_WIDTH < behind < length + HALF_WIDTH
            and abs(aside) < ELBOW_ROOM
            and abs(other[1] - feet[1]) < 1
        ):
            return False
    ground, end, paces = surroundings.ground, feet, math.ceil(length / (PACE * size))
    for _ in range(paces):
        x, y, z = moved(end, yaw, -length / paces)
        level = ground.height((x, y, z))
        if level is None or abs(level - y) > UNEVEN * size:
            return False
        end = x, level, z
    near, far = ((x, y + LOOKING_HEIGHT * size, z) for x, y, z in (feet, end))
    return not any(
        ground.ray(near, moved(far, yaw, 0.0, side * HALF_WIDTH * size)) for side in (0.0, 1.0, -1.0)
    )
