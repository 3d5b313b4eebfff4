"""What each key, mouse button and gamepad button means in a window."""

import math
from collections.abc import Collection
from dataclasses import replace

from vrguide.desk import Act, Asked, Command, DeskInput, Shortcut, Viewpoint
from vrguide.frame import FrameInput, Hand, field_of_view
from vrguide.settings import Side
from vrguide.space import ORIGIN, Pose, look_at
from vrguide.wishes import Consent, Repeat, Skip, Wish
from vrguide_devices.gamepad import AT_REST, PadInput
from vrguide_devices.walker import LONGEST_STEP, Walker
from vrguide_devices.window_input import WindowInput

CURSOR_SPEED = 0.8  # heights of the window a second, with a stick or the arrow keys
CURSOR_TAP = 0.03  # of that height
ZOOM_SPEED = 8.0  # notches a second, with keys or triggers

SHORTCUTS: dict[Asked, tuple[str, ...]] = {  # these work in a menu too
    Shortcut.PAUSE: ("p",),
    Shortcut.MAP: ("m",),
    Shortcut.CAPTIONS: ("c",),
    Shortcut.EVIDENCE: ("k",),
}
COMMANDS: dict[Asked, tuple[str, ...]] = {  # those of one slow frame come in this order
    Shortcut.QUESTION: ("enter",),
    Command.HELP: ("h", "f1", "pad_back"),
    Command.FREEZE: ("z", "pad_rs"),
    Command.TAKE_OVER: ("t", "pad_up"),
    Viewpoint.OWN_EYES: ("1", "pad_b"),
    Viewpoint.FOLLOW: ("2",),
    Viewpoint.OUT_OF_BODY: ("3",),
    Viewpoint.FLY: ("4",),
    Command.NEXT_VIEW: ("v", "pad_lb"),
    Command.NEXT_CHARACTER: ("g", "pad_rb"),
    Act.WAVE: ("5", "pad_left"),
    Act.POINT: ("6", "pad_right"),
    Act.NOD: ("7", "pad_down"),
    Act.SHAKE: ("8",),
    Act.BOW: ("9",),
}
WISHES: dict[Wish, tuple[str, ...]] = {
    Repeat(): ("r", "pad_x"),
    Skip(): ("n", "pad_y"),
    Consent(): ("y", "pad_lt"),
}
_TALK = ("space", "pad_rt")
_MENU, _BACK = ("tab", "pad_start"), ("escape", "pad_b")
_ASK, _CHOOSE = ("e", "mouse_middle", "pad_a"), ("enter", "space", "e", "pad_a")
_UP, _DOWN = ("space", "page_up", "pad_rt"), ("x", "page_down", "pad_lt")
_MOST_TAPS = 3  # that wait for later frames


def without_writing(keys: WindowInput, draft: str | None, *, choosing: bool) -> WindowInput:
    """Keys either write in a text field or command, never both. `draft` is what an open field holds."""
    typed, spent = keys.typed, {"space"}
    if draft is None:  # in a slow frame, she may be writing before the field that Enter opens is there
        typed = "" if choosing else typed.partition("\n")[2]
        if not typed:
            return replace(keys, typed="")
    elif draft or typed.strip("\n"):
        spent.add("enter")

    def kept(names: frozenset[str]) -> frozenset[str]:
        return frozenset(name for name in names if len(name) > 1) - spent

    return replace(keys, held=kept(keys.held), pressed=kept(keys.pressed), typed=typed)


class _Button:
    """Is down for a frame at least after each press, and up for one between two."""

    def __init__(self) -> None:
        self._down, self._taps = False, 0

    def step(self, *, held: bool, pressed: bool) -> bool:
        self._taps = min(self._taps + pressed, _MOST_TAPS)
        if self._taps:
            self._down = not self._down
            self._taps -= self._down
        else:
            self._down &= held
        return self._down


class Bindings:
    def __init__(self, *, locked: bool = False) -> None:
        self._locked, self._walker = locked, Walker()
        self._menu, self._select, self._talk = _Button(), _Button(), _Button()
        self._cursor = (0.5, 0.5)  # shares of the window's width and height
        self._pointer: tuple[float, float] | None = None  # the mouse's last place in a menu
        self._time = 0.0
        self._gamepad = False

    def step(
        self, keys: WindowInput, pad: PadInput, now: float, size: tuple[int, int], *, choosing: bool
    ) -> FrameInput:
        """While she is `choosing` in a menu, the controls move a cursor and her head stays as it is."""
        seconds, self._time = min(now - self._time, LONGEST_STEP), now
        held, pressed = keys.held | pad.held, keys.pressed | pad.pressed
        self._gamepad = pad.used or (self._gamepad and not (keys.pressed or any(keys.motion)))

        def among(names: Collection[str], wanted: tuple[str, ...]) -> bool:
            return any(name in names for name in wanted)

        menu_keys, select_keys = ((*_MENU, *_BACK), _CHOOSE) if choosing else (_MENU, _ASK)
        menu = self._menu.step(held=among(held, menu_keys), pressed=among(pressed, menu_keys))
        select = self._select.step(
            held=among(held, select_keys) or (choosing and keys.pointer.held),
            pressed=among(pressed, select_keys) or (choosing and keys.pointer.pressed),
        )
        bound = SHORTCUTS if choosing else SHORTCUTS | COMMANDS
        asked = tuple(a for a, names in bound.items() if among(pressed, names))
        desk = DeskInput(asked, typed=keys.typed, gamepad=self._gamepad)
        talking = self._talk.step(held=among(held, _TALK), pressed=among(pressed, _TALK) and not choosing)
        if choosing:
            head, intents = self._walker.step(WindowInput(), now, AT_REST)
            aim = head @ self._point(keys, pad, seconds, size)
        else:
            head, intents = self._walker.step(keys, now, pad)
            aim, self._cursor, self._pointer = head, (0.5, 0.5), None
            rise = among(held | pressed, _UP) - among(held | pressed, _DOWN)
            hurry = "shift" in held or "pad_ls" in held
            desk = replace(
                desk,
                hurry=hurry,
                locked=self._locked,
                rise=rise,
                zoom=keys.scroll + rise * ZOOM_SPEED * seconds,
            )
            wishes = tuple(w for w, names in WISHES.items() if among(pressed, names))
            intents = replace(intents, wishes=wishes, talking=talking)
        hand = Hand(Side.RIGHT, "mouse", aim, select=float(select), menu=menu)
        return FrameInput(now, head, intents, hands=(hand,), desk=desk)

    def rest_at(self, head: Pose) -> None:
        self._walker.rest_at(head)

    def _point(self, keys: WindowInput, pad: PadInput, seconds: float, size: tuple[int, int]) -> Pose:
        """head_from_aim, through the cursor. The mouse has the cursor whenever it moves or clicks."""
        (x, y), (width, height), place = self._cursor, size, keys.pointer.position
        if keys.pointer.pressed or (place != self._pointer and (self._pointer or not self._gamepad)):
            x, y = place[0] / width, place[1] / height
        self._pointer = place

        def moved(way: str) -> float:
            if way in keys.pressed or f"pad_{way}" in pad.pressed:
                return CURSOR_TAP
            return CURSOR_SPEED * seconds * (way in keys.held or f"pad_{way}" in pad.held)

        right, up = (
            (left + other) * CURSOR_SPEED * seconds for left, other in zip(pad.left, pad.right, strict=True)
        )
        x += (right + moved("right") - moved("left")) * height / width
        y -= up + moved("up") - moved("down")
        self._cursor = x, y = min(max(x, 0.0), 1.0), min(max(y, 0.0), 1.0)
        field = field_of_view(width, height)
        return look_at(ORIGIN, ((2 * x - 1) * math.tan(field.right), (1 - 2 * y) * math.tan(field.up), -1.0))
