import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vrguide.desk import Command, Shortcut, Viewpoint
from vrguide.frame import Pointer, field_of_view
from vrguide.wishes import Repeat, Skip
from vrguide_devices.bindings import COMMANDS, SHORTCUTS, WISHES, Bindings
from vrguide_devices.gamepad import AT_REST, Gamepads
from vrguide_devices.window_input import WindowInput

SIZE = (800, 400)
A, B, X, Y, START, DOWN = 0, 1, 2, 3, 7, 13  # GLFW_GAMEPAD_BUTTON_...


def state(*buttons, left=(0, 0), right=(0, 0), triggers=(-1, -1)):
    """As glfw gives it: a stick's Y is down, and a trigger rests at -1."""
    return [int(button in buttons) for button in range(15)], [*left, *right, *triggers]


def tap(*names):
    return WindowInput(pressed=frozenset(names))


def pixel(given):
    """Where the hand's ray goes through the picture."""
    x, y, z = (given.stage_from_head.inverse() @ given.hands[0].stage_from_aim).looking
    field = field_of_view(*SIZE)
    return (1 + x / -z / math.tan(field.right)) * SIZE[0] / 2, (1 - y / -z / math.tan(field.up)) * SIZE[1] / 2


class Player:
    def __init__(self):
        self.bindings, self.pads, self.time = Bindings(), Gamepads(), 0.0

    def step(self, keys=None, pad=None, *, choosing=False, frames=1):
        for _ in range(frames):
            self.time += 1 / 50
            taken = self.pads.take([pad] if pad else [])
            given = self.bindings.step(keys or WindowInput(), taken, self.time, SIZE, choosing=choosing)
        return given


def test_no_key_has_two_meanings():
    names = [name for table in (SHORTCUTS, COMMANDS, WISHES) for keys in table.values() for name in keys]
    names += [*"wasdqfex", "tab", "space", "pad_a", "pad_start", "pad_ls"]
    assert len(names) == len(set(names))


def test_keys_and_buttons_ask_once():
    player = Player()
    assert player.step(tap("r", "n")).intents.wishes == (Repeat(), Skip())
    assert player.step(tap("m", "3", "z")).desk.asked == (Shortcut.MAP, Command.FREEZE, Viewpoint.OUT_OF_BODY)
    assert [player.step(pad=state(X, Y)).intents.wishes for _ in range(2)] == [(Repeat(), Skip()), ()]


def test_two_quick_presses_are_two_and_a_long_one_is_one():
    player, held = Player(), WindowInput(held=frozenset({"tab"}))
    frames = [tap("tab"), tap("tab"), held, held, None, None]
    assert [player.step(keys).hands[0].menu for keys in frames] == [True, False, True, True, False, False]


@given(st.floats(0, SIZE[0]), st.floats(0, SIZE[1]), st.floats(-3000, 3000), st.floats(-900, 900))
def test_a_click_in_a_menu_aims_through_its_pixel_wherever_she_looks(x, y, pan, tilt):
    player = Player()
    head = player.step(WindowInput(motion=(pan, tilt))).stage_from_head
    given = player.step(WindowInput(motion=(40, 40), pointer=Pointer((x, y), True, True)), choosing=True)
    assert pixel(given) == pytest.approx((x, y), abs=1e-6)
    assert given.stage_from_head.looking == pytest.approx(head.looking)
    assert given.hands[0].select == 1


def test_in_a_menu_nothing_walks_or_skips_and_escape_goes_back():
    given = Player().step(tap("w", "n", "z", "escape", "m"), state(left=(0, -1)), choosing=True)
    assert (given.intents.walk, given.intents.wishes, given.desk.asked) == ((0, 0), (), (Shortcut.MAP,))
    assert given.hands[0].menu


def test_a_gamepad_walks_as_far_as_its_stick_is_pushed_and_looks_round():
    player = Player()
    assert player.step(pad=state(left=(0, -1)), frames=60).intents.walk == pytest.approx((0, 1.5), abs=0.01)
    assert player.step(pad=state(left=(0.6, 0)), frames=60).intents.walk == pytest.approx((0.75, 0), abs=0.01)
    east, up, _ = player.step(pad=state(right=(0.7, -0.7)), frames=15).stage_from_head.looking
    assert min(east, up) > 0.3
    assert player.step(pad=state(triggers=(-1, 1))).desk.rise == 1


def test_a_gamepad_works_a_menu_with_the_mouse_lying_anywhere():
    player, mouse = Player(), WindowInput(pointer=Pointer((3, 5)))
    assert player.step(mouse, state(START)).hands[0].menu
    assert pixel(player.step(mouse, state(), choosing=True)) == pytest.approx((400, 200))
    assert pixel(player.step(mouse, state(left=(1, 0)), choosing=True, frames=25)) == pytest.approx(
        (560, 200)
    )
    assert pixel(player.step(mouse, state(DOWN), choosing=True, frames=99)) == pytest.approx((560, 400))
    assert player.step(mouse, state(A), choosing=True).hands[0].select == 1
    assert player.step(mouse, state(B), choosing=True).hands[0].menu
    assert pixel(player.step(WindowInput(pointer=Pointer((9, 9))), choosing=True)) == pytest.approx((9, 9))


def test_the_keys_alone_work_a_menu():
    player, mouse = Player(), Pointer((400, 200))
    for key in ("right", "right", "up", "enter"):
        given = player.step(WindowInput(pressed=frozenset({key}), pointer=mouse), choosing=True)
    assert (*pixel(given), given.hands[0].select) == pytest.approx((424, 188, 1))


def test_a_worn_stick_rests_and_a_pad_that_is_pulled_out_lets_go():
    pads = Gamepads()
    assert pads.take([state(left=(0.12, -0.14))]) == AT_REST
    assert pads.take([state(), state(A, left=(1, 0))]).left == (1, 0)
    assert pads.take([]) == AT_REST


@given(st.floats(-1, 1), st.floats(-1, 1))
def test_a_stick_keeps_its_direction_and_is_no_faster_in_the_corners(x, y):
    right, forward = Gamepads().take([state(left=(x, y))]).left
    assert math.hypot(right, forward) <= 1 + 1e-9
    assert right * -y == pytest.approx(forward * x)
    assert right * x - forward * y >= 0
