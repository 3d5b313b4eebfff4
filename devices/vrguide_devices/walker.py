"""Looking and walking in a window."""

import math

from vrguide.frame import EYE_HEIGHT, Intents
from vrguide.space import Pose, wrap_angle, yaw_pitch_rotation
from vrguide_devices.gamepad import AT_REST, PadInput
from vrguide_devices.window_input import WindowInput

WALK_SPEED = 1.5  # m/s, a brisk stroll
HURRY_SPEED = 3.0
EASING = 0.12  # seconds in which the speed makes up 63% of a change
STANDSTILL = 0.02  # m/s, below which easing ends
TURN_SPEED = math.radians(90)  # per second, with the arrow keys
STICK_TURN_SPEED = math.radians(140)
LOOK_PER_UNIT = math.radians(0.12)  # of pointer motion
STEEPEST_LOOK = math.radians(85)
SHORTEST_PRESS = 0.1  # seconds that a tap counts for, so that it does as much at any high frame rate
LONGEST_STEP = 0.5  # seconds of turning in one frame, so that a stall does not spin her round


class Walker:
    """Turns keys, mouse and sticks into a head pose and a wish to walk."""

    def __init__(self) -> None:
        self._yaw = self._pitch = self._time = 0.0
        self._walk = (0.0, 0.0)
        self._tapped_until: dict[str, float] = {}

    def step(self, controls: WindowInput, now: float, pad: PadInput = AT_REST) -> tuple[Pose, Intents]:
        """Gives stage_from_head at `now`, in seconds from the start, and the intents since the last step."""
        seconds, self._time = min(now - self._time, LONGEST_STEP), now
        self._tapped_until |= dict.fromkeys(controls.pressed, now - seconds + SHORTEST_PRESS)
        tapped = {name for name, until in self._tapped_until.items() if now <= until}
        active = controls.held | controls.pressed | tapped

        def either(*names: str) -> int:
            return int(not active.isdisjoint(names))

        # Squared, so that a stick can both aim finely and turn quickly.
        pan, tilt = (part * math.hypot(*pad.right) * STICK_TURN_SPEED * seconds for part in pad.right)
        turn = (either("left") - either("right")) * TURN_SPEED * seconds - pan
        self._yaw = wrap_angle(self._yaw + turn - controls.motion[0] * LOOK_PER_UNIT)
        self._pitch = max(
            -STEEPEST_LOOK, min(STEEPEST_LOOK, self._pitch + tilt - controls.motion[1] * LOOK_PER_UNIT)
        )

        right = either("d") - either("a") + pad.left[0]
        ahead = either("w", "up", "mouse_left") - either("s", "down", "mouse_right") + pad.left[1]
        speed = (HURRY_SPEED if either("shift") or "pad_ls" in pad.held else WALK_SPEED) / max(
            1.0, math.hypot(right, ahead)
        )
        self._ease_towards(right * speed, ahead * speed, seconds)
        head = Pose((0.0, EYE_HEIGHT, 0.0), yaw_pitch_rotation(self._yaw, self._pitch))
        return head, Intents(walk=self._walk)

    def rest_at(self, head: Pose) -> None:
        east, up, south = head.looking
        self._yaw, self._pitch = math.atan2(-east, -south), math.atan2(up, math.hypot(east, south))
        self._walk, self._tapped_until = (0.0, 0.0), {}

    def _ease_towards(self, right: float, ahead: float, seconds: float) -> None:
        left_over = math.exp(-seconds / EASING)
        self._walk = (
            right + (self._walk[0] - right) * left_over,
            ahead + (self._walk[1] - ahead) * left_over,
        )
        if not (right or ahead) and math.hypot(*self._walk) < STANDSTILL:
            self._walk = (0.0, 0.0)
