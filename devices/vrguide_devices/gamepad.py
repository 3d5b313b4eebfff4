"""Gamepads, under the names of an Xbox pad's buttons. One may be plugged in or out at any time."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass

import glfw

MAPPING_VARIABLE = (
    "SDL_GAMECONTROLLERCONFIG"  # the lines of SDL's database, as Steam and most games take them
)
DEAD_ZONE = 0.2  # of a stick's travel; a worn one rests up to this far off its middle
_PULLED, _RELEASED = 0.5, 0.3  # of a trigger's travel
_SLOTS = range(glfw.JOYSTICK_1, glfw.JOYSTICK_LAST + 1)
_BUTTONS = (  # in glfw's order
    *("pad_a", "pad_b", "pad_x", "pad_y", "pad_lb", "pad_rb", "pad_back", "pad_start", "pad_guide"),
    *("pad_ls", "pad_rs", "pad_up", "pad_right", "pad_down", "pad_left"),
)

State = tuple[Sequence[int], Sequence[float]]  # glfw's 15 buttons and 6 axes


@dataclass(frozen=True, slots=True)
class PadInput:
    held: frozenset[str] = frozenset()
    pressed: frozenset[str] = frozenset()
    left: tuple[float, float] = (0.0, 0.0)  # right and forward, inside the unit circle
    right: tuple[float, float] = (0.0, 0.0)

    @property
    def used(self) -> bool:
        return bool(self.held or any(self.left) or any(self.right))


AT_REST = PadInput()


class Gamepads:
    """All that are plugged in, as one."""

    def __init__(self) -> None:
        self._held: frozenset[str] = frozenset()

    def take(self, states: Sequence[State]) -> PadInput:
        before, held = self._held, set[str]()
        for buttons, axes in states:
            held |= {name for name, down in zip(_BUTTONS, buttons, strict=True) if down}
            for name, axis in (("pad_lt", axes[4]), ("pad_rt", axes[5])):  # -1 at rest
                if (axis + 1) / 2 > (_RELEASED if name in before else _PULLED):
                    held.add(name)
        self._held = frozenset(held)
        left, right = (
            max((_stick(axes[x], -axes[x + 1]) for _, axes in states), key=_reach, default=(0.0, 0.0))
            for x in (0, 2)
        )
        return PadInput(self._held, self._held - before, left, right)


def learn_mappings() -> None:
    """Like the two that follow, it needs an open window."""
    if mappings := os.environ.get(MAPPING_VARIABLE):
        glfw.update_gamepad_mappings(mappings)


def states() -> list[State]:
    found = (glfw.get_gamepad_state(slot) for slot in _SLOTS if glfw.joystick_is_gamepad(slot))
    return [(state.buttons, state.axes) for state in found if state]


def plugged_in() -> list[tuple[str, bool]]:
    """Each one's name, and whether its buttons are known."""
    learn_mappings()
    return [
        (glfw.get_joystick_name(slot).decode(errors="replace"), bool(glfw.joystick_is_gamepad(slot)))
        for slot in _SLOTS
        if glfw.joystick_present(slot)
    ]


def _reach(stick: tuple[float, float]) -> float:
    return math.hypot(*stick)


def _stick(right: float, forward: float) -> tuple[float, float]:
    """The dead zone is round, and the rest of the travel begins at zero."""
    reach = math.hypot(right, forward)
    if reach <= DEAD_ZONE:
        return 0.0, 0.0
    scale = (min(reach, 1.0) - DEAD_ZONE) / (1 - DEAD_ZONE) / reach
    return right * scale, forward * scale
