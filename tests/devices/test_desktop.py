import math
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.devices import rig_probe
from tests.support.program import Program, environment
from tests.support.waiting import wait_until
from vrguide.frame import EYE_HEIGHT, field_of_view
from vrguide.space import Pose
from vrguide_devices.walker import LOOK_PER_UNIT, Walker
from vrguide_devices.window_input import WindowInput


def distance_walked(rate, controls_at, seconds=3):
    walker, right, ahead = Walker(), 0.0, 0.0
    for frame in range(1, rate * seconds + 1):
        _, intents = walker.step(controls_at(frame), frame / rate)
        right, ahead = right + intents.walk[0] / rate, ahead + intents.walk[1] / rate
    return right, ahead


def holding(*names):
    return WindowInput(held=frozenset(names))


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["w"], (0, 1.5)),
        (["up", "mouse_left"], (0, 1.5)),
        (["mouse_right"], (0, -1.5)),
        (["a"], (-1.5, 0)),
        (["w", "s"], (0, 0)),
        (["w", "shift"], (0, 3)),
        (["s", "d"], (1.5 / math.sqrt(2), -1.5 / math.sqrt(2))),
    ],
)
@pytest.mark.parametrize("rate", [5, 144])
def test_a_second_of_walking_covers_the_same_ground_at_any_frame_rate(names, expected, rate):
    walked = distance_walked(rate, lambda frame: holding(*names) if frame <= rate else holding())
    assert walked == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("rate", [3, 10, 60, 240])
def test_a_tap_between_two_frames_takes_a_step(rate):
    tap = WindowInput(pressed=frozenset({"w"}))
    assert 0.12 < distance_walked(rate, lambda frame: tap if frame == 1 else holding())[1] <= 0.5


def test_walking_starts_gently_and_comes_to_a_full_stop():
    walker = Walker()
    assert 0 < walker.step(holding("w"), 1 / 60)[1].walk[1] < 0.3
    assert [walker.step(holding(), frame / 60)[1].walk for frame in range(2, 60)][-1] == (0, 0)


def test_the_left_arrow_turns_a_quarter_to_the_west_in_a_second():
    walker = Walker()
    heads = [walker.step(holding("left"), frame / 30)[0] for frame in range(1, 31)]
    assert heads[-1].looking == pytest.approx((-1, 0, 0), abs=1e-6)


@given(st.lists(st.tuples(st.floats(-5000, 5000), st.floats(-5000, 5000)), max_size=8))
def test_no_mouse_motion_rolls_the_head_or_turns_it_upside_down(motions):
    walker = Walker()
    for frame, motion in enumerate(motions):
        axes = walker.step(WindowInput(motion=motion), frame / 60)[0].matrix()
        assert axes[1, 0] == pytest.approx(0, abs=1e-9)
        assert axes[1, 1] > 0


@given(st.integers(1, 8000), st.integers(1, 8000))
def test_pixels_are_square_in_a_window_of_any_shape(width, height):
    field = field_of_view(width, height)
    assert math.tan(field.right) / math.tan(field.up) == pytest.approx(width / height)
    assert field.right - field.left < math.radians(110)


def test_with_no_display_the_window_says_so_and_offscreen_still_opens(tmp_path):
    command = [sys.executable, rig_probe.__file__, "headset", "desktop", "offscreen"]
    with Program(command, environment(), tmp_path) as program:
        assert program.finish() == 0
    assert "no OpenXR runtime" in program.records[0]["why"]
    assert "no display" in program.records[1]["why"]
    assert program.records[2] == {"opened": "offscreen"}
    assert program.stderr == ""


@pytest.fixture
def desktop(screen, tmp_path):
    with Program([sys.executable, rig_probe.__file__, "desktop"], screen.env, tmp_path) as program:
        program.until(lambda record: "time" in record, "the first frame")
        yield program
        assert program.stderr == ""


def looking(frame):
    return Pose(**frame["stage_from_head"]).looking


def walking(frame):
    return frame["intents"]["walk"]


def asked(frame):
    return frame["desk"]["asked"]


def toggle_help(screen, desktop):
    """Returns a frame that has seen all earlier input."""
    shown = desktop.catch_up()[-1]
    screen.xdotool("key", "h")
    return desktop.until(lambda frame: frame["time"] > shown["time"] and "help" in asked(frame), "help")


@pytest.mark.slow
class TestInARealWindow:
    def test_the_visit_starts_at_time_zero_looking_north(self, screen, desktop):
        first = desktop.records[1]
        assert (first["time"], first["present"]) == (0, True)
        assert first["stage_from_head"]["position"] == [0, EYE_HEIGHT, 0]
        assert looking(toggle_help(screen, desktop)) == (0, 0, -1)
        picture = screen.picture(screen.window("probe"))
        assert picture.shape == (360, 640, 3)
        seen = [tuple(picture[row, 320]) for row in (10, 180, 350)]
        assert seen == [rig_probe.GREY, rig_probe.WHITE, rig_probe.BLUE]

    def test_the_mouse_looks_round_from_its_first_motion_without_a_jump(self, screen, desktop):
        screen.xdotool("mousemove_relative", 100, 0)
        east, up, _ = looking(desktop.until(lambda frame: looking(frame)[0] != 0, "a turn"))
        assert (east, up) == pytest.approx((math.sin(100 * LOOK_PER_UNIT), 0))
        screen.xdotool("mousemove_relative", "--", 0, -50)
        raised = desktop.until(lambda frame: abs(looking(frame)[1]) > 1e-6, "a look upwards")
        assert looking(raised)[1] == pytest.approx(math.sin(50 * LOOK_PER_UNIT))

    def test_the_pointer_turns_further_than_the_window_is_wide(self, screen, desktop):
        for turned in range(200, 1001, 200):
            screen.xdotool("mousemove_relative", 200, 0)
            north = -math.cos(turned * LOOK_PER_UNIT)
            desktop.until(lambda frame, north=north: abs(looking(frame)[2] - north) < 1e-6, "a turn")

    def test_buttons_and_keys_walk(self, screen, desktop):
        for press, release, name, expected in [
            ("mousedown", "mouseup", 1, [0, 1.5]),
            ("mousedown", "mouseup", 3, [0, -1.5]),
            ("keydown", "keyup", "d", [1.5, 0]),
            ("keydown", "keyup", "shift+Up", [0, 3]),
        ]:
            screen.xdotool(press, name)
            desktop.until(
                lambda frame, speed=expected: math.dist(walking(frame), speed) < 0.1, f"{name} to walk"
            )
            screen.xdotool(release, name)
            desktop.until(lambda frame: walking(frame) == [0, 0], "a standstill")
        screen.xdotool("key", "--delay", 0, "w")
        desktop.until(lambda frame: walking(frame)[1] > 0, "a tap to walk")

    def test_the_view_follows_resizing_and_full_screen(self, screen, desktop):
        def shows(*size):
            desktop.until(lambda frame: frame["views"][0]["viewport"] == [0, 0, *size], f"a view of {size}")

        window = screen.window("probe")
        screen.xdotool("windowsize", window, 300, 400)
        shows(300, 400)
        screen.xdotool("key", "F11")
        shows(800, 450)
        wait_until(lambda: tuple(screen.picture(window)[440, 790]) == rig_probe.BLUE, "a full picture")
        screen.xdotool("key", "f")
        shows(300, 400)
        assert looking(toggle_help(screen, desktop)) == (0, 0, -1)

    def test_escape_frees_the_pointer_and_a_click_takes_it_back_without_walking(self, screen, desktop):
        screen.xdotool("key", "Escape")
        toggle_help(screen, desktop)
        screen.xdotool("mousemove", 20, 30)
        toggle_help(screen, desktop)
        screen.xdotool("mousedown", 1)
        toggle_help(screen, desktop)
        toggle_help(screen, desktop)
        assert {(looking(frame), *walking(frame)) for frame in desktop.records[1:]} == {((0, 0, -1), 0, 0)}
        screen.xdotool("mousemove_relative", 100, 0)
        turned = desktop.until(lambda frame: looking(frame)[0] != 0, "a turn")
        assert looking(turned)[0] == pytest.approx(math.sin(100 * LOOK_PER_UNIT))

    def test_tab_presses_the_menu_button_but_alt_tab_is_left_to_the_desktop(self, screen, desktop):
        screen.xdotool("key", "alt+Tab")
        toggle_help(screen, desktop)
        assert not any(frame["hands"][0]["menu"] for frame in desktop.records[1:])
        screen.xdotool("key", "Tab")
        desktop.until(lambda frame: frame["hands"][0]["menu"], "the menu button")

    @pytest.mark.parametrize("keys", [["q"], ["Escape", "Escape"]])
    def test_q_or_a_second_escape_ends_the_visit(self, screen, desktop, keys):
        screen.xdotool("key", "--delay", 8, *keys)  # glfw takes two presses in one millisecond for one
        assert desktop.finish() == 0

    def test_a_visitor_cannot_leave_a_kiosk_or_free_its_pointer_but_staff_can_close_it(
        self, screen, tmp_path
    ):
        with Program([sys.executable, rig_probe.__file__, "kiosk"], screen.env, tmp_path) as kiosk:
            kiosk.until(lambda record: "time" in record, "the first frame")
            screen.xdotool("key", "--delay", 8, "q", "Escape", "Escape", "f")
            assert toggle_help(screen, kiosk)["views"][0]["viewport"] == [0, 0, 640, 360]
            screen.xdotool("mousemove_relative", 100, 0)
            kiosk.until(lambda frame: looking(frame)[0] != 0, "a turn")
            screen.xdotool("key", "ctrl+q")
            assert kiosk.finish() == 0

    def test_a_display_without_opengl_4_5_is_refused_with_the_remedy(self, screen, tmp_path):
        env = screen.env | {"MESA_GL_VERSION_OVERRIDE": "3.3"}
        with Program([sys.executable, rig_probe.__file__, "desktop"], env, tmp_path) as program:
            assert program.finish() == 0
        assert "OpenGL 4.5" in program.records[0]["why"]
        assert "driver" in program.records[0]["why"]
