"""The menus, worked as a visitor works them."""

import math
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.foyer.museum import SITE, crowded, shared_menus
from tests.support.pointing import EYES, FRAME, Chooser
from vrguide.desk import DeskInput, Shortcut
from vrguide.foyer.choices import (
    Begin,
    CalibrateHeight,
    ChangeSettings,
    ReturnToGuide,
    SetLanguage,
    SetPeriod,
    SetTour,
    StartOver,
    StillHere,
)
from vrguide.foyer.menus.pointing import DWELL, LAID_DOWN, LONG_PRESS
from vrguide.foyer.menus.situation import Phase
from vrguide.frame import Hand, View, field_of_view
from vrguide.settings import CaptionStyle, Settings, Side, Travel
from vrguide.space import Pose, look_at, unit, yaw_pitch_rotation
from vrguide.wishes import Farewell, GoTo, Repeat, Skip, TellOf

SKY = (0.0, 9.0, -3.0)
TOWER = (4.0, 2.0, -6.0)  # on the stage


def visitor(phase=Phase.TOUR, flat=False, **situation):
    return Chooser(SITE, phase, flat=flat, menus=shared_menus(flat), **situation)


def with_tower(site_from_stage=None):
    place = (site_from_stage or Pose()).apply(TOWER)

    def pointed_at(origin, direction):
        towards = unit([b - a for a, b in zip(origin, place, strict=True)])
        return ("tower", place) if towards @ direction > math.cos(0.05) else None

    return pointed_at


ERRANDS = [
    (["repeat"], [Repeat()]),
    (["skip"], [Skip()]),
    (["to_guide"], [ReturnToGuide()]),
    (["map", "stop:tower"], [GoTo("tower")]),
    (["map", "pin:gate"], [GoTo("gate")]),
    (["period", "period:today"], [SetPeriod("today")]),
    (["language_and_tour", "language:nb", "tour:short", "continue"], [SetLanguage("nb"), SetTour("short")]),
    (["settings", "moving", "height", "height_confirm"], [CalibrateHeight()]),
    (["help", "back", "end_tour", "end_no"], []),
    (["end_tour", "end_yes"], [Farewell()]),
    (["safe_place", "continue"], []),
]


@pytest.mark.parametrize("way", ["controller", "look"])
@pytest.mark.parametrize(("buttons", "choices"), ERRANDS)
def test_every_errand_can_be_done_by_controller_or_by_look_alone(way, buttons, choices):
    her = visitor()
    choose = her.click if way == "controller" else her.stare
    choose("menu")
    assert her.menus.page == "main"
    assert her.reply.paused
    choose(*buttons)
    assert her.chosen == choices
    assert not her.reply.paused
    assert not her.reply.open


def pitch(place):
    return math.degrees(math.atan2(place[1] - EYES[1], math.hypot(place[0], place[2])))


def highest(boards):
    tops = ((each, each.width * each.pixels.shape[0] / each.pixels.shape[1] / 2) for each in boards)
    return max(pitch(board.stage_from_board.apply((0, up, 0))) for board, up in tops)


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("phase", [Phase.ATTRACT, Phase.GOODBYE])
def test_the_first_and_last_pages_leave_the_guides_face_in_view(phase, flat):
    assert highest(visitor(phase, flat).wait(1).boards) < -6


def test_the_dock_starts_below_the_captions():
    assert highest(visitor().wait(1).boards) < -32.7


def test_the_dwell_ring_stands_clear_of_the_label():
    her = visitor(Phase.WELCOME)
    her.look(SKY, 0.2)
    dot, ring = her.look("begin", DWELL / 2).beams
    assert dot.dwell == 0 < ring.dwell
    assert pitch(ring.end) - pitch(her.menus.buttons()["begin"]) > 3


def test_every_setting_can_be_made():
    her = visitor()
    her.click(
        "menu", "settings", "captions:off", "caption_size:large", "contrast:high", "sound:mono", "moving"
    )
    her.click("travel:smooth", "turning:turn_smoothly", "hands:left_hand", "posture:seated")
    assert her.now.settings == Settings(
        Travel.SMOOTH, True, True, Side.LEFT, CaptionStyle(False, 1.3, True), True
    )


def test_she_who_begins_by_look_follows_the_guide_and_she_who_points_does_not():
    her = visitor(Phase.ATTRACT)
    her.stare("begin", "language:nb", "begin")
    assert her.chosen == [Begin(), SetLanguage("nb"), ChangeSettings(Settings(Travel.FOLLOW)), Begin()]
    her = visitor(Phase.WELCOME)
    her.click("begin")
    assert her.chosen == [Begin()]


def test_the_goodbye_and_the_question_can_be_answered():
    her = visitor(Phase.GOODBYE)
    her.click("stay", "start_over")
    her.now = replace(her.now, reset_in=9.0)
    her.step()
    her.click("still_here")
    assert her.chosen == [StillHere(), StartOver(), StillHere()]
    assert list(visitor(Phase.GOODBYE, seconds_left=0).menus.buttons()) == ["start_over"]


@pytest.mark.parametrize("pitch_deg", range(-24, 16, 4))
def test_a_head_that_never_moves_chooses_nothing(pitch_deg):
    her = visitor(Phase.ATTRACT)
    her.head = Pose(EYES, yaw_pitch_rotation(0.0, math.radians(pitch_deg)))
    her.now = replace(her.now, phase=Phase.WELCOME)
    her.wait(2 * DWELL)
    assert her.chosen == []


@pytest.mark.parametrize("pitch_deg", range(-10, 11, 2))
def test_looking_ahead_again_does_not_undo_her_choice(pitch_deg):
    her = visitor(Phase.WELCOME)
    her.stare("language:nb")
    her.head = Pose(EYES, yaw_pitch_rotation(0.0, math.radians(pitch_deg)))
    her.wait(2 * DWELL)
    assert her.chosen == [SetLanguage("nb")]


def test_a_controller_that_she_has_never_pressed_does_not_keep_her_look_from_choosing():
    her = visitor(Phase.WELCOME)
    her.hold("tour:short")
    her.stare("language:nb")
    assert her.chosen == [SetLanguage("nb")]


def test_a_stare_chooses_once_and_not_what_comes_up_under_it():
    her = visitor()
    her.stare("menu", "settings")
    her.wait(3 * DWELL)
    assert her.menus.page == "settings"
    assert her.chosen == []
    her.stare("captions:off")
    her.wait(3 * DWELL)
    assert len(her.chosen) == 1


def test_reading_the_buttons_chooses_nothing_and_nor_does_a_stall():
    her = visitor(Phase.WELCOME)
    for name in her.menus.buttons():
        her.look(name, 1.0)
    _, beam = her.reply.beams
    assert beam.start is None
    assert beam.dwell == pytest.approx(1.0 / DWELL, abs=0.05)
    her.look("language:nb")
    her.step(5.0)
    assert her.chosen == []


@pytest.mark.parametrize("absence", [{"worn": False}, {"present": False}, {"stage_from_head": None}])
def test_a_headset_that_is_off_or_lost_chooses_nothing(absence):
    her = visitor(Phase.WELCOME)
    her.look("begin")
    her.wait(2 * DWELL, **absence)
    assert her.chosen == []


def test_her_look_rests_while_she_uses_a_controller_and_serves_again_when_it_is_laid_down():
    her = visitor()
    her.click("menu")
    her.stare("skip")
    assert her.chosen == []
    her.wait(LAID_DOWN)
    her.stare("skip")
    assert her.chosen == [Skip()]


def test_a_bare_hand_that_fidgets_in_her_lap_does_not_keep_her_look_from_choosing():
    her = visitor(Phase.WELCOME)
    place = her.menus.buttons()["tour:short"]
    her.look("language:nb")
    for frame in range(round(2 * DWELL / FRAME)):
        her.hands = (Hand(Side.LEFT, "bare", look_at((0.1 * (frame % 2), 1.0, 0.0), place)),)
        her.step()
    assert her.chosen == [SetLanguage("nb")]


def test_a_press_on_a_button_never_reaches_steering_even_after_the_page_has_gone():
    her = visitor()
    assert her.hold(SKY).hands == her.hands
    assert her.hold("menu", select=1.0).hands == ()
    her.hold(SKY)
    her.hold("continue", select=1.0)
    assert her.hold(SKY, select=1.0).hands == ()
    assert her.menus.page is None
    assert her.hold(SKY).hands == her.hands


def test_a_teleport_that_sweeps_over_the_dock_does_not_open_it():
    her = visitor()
    her.hold(SKY)
    her.hold(SKY, select=1.0)
    assert her.hold("menu", select=1.0).hands == her.hands
    her.hold("menu")
    assert her.step().open is False


def test_a_controller_ticks_on_a_button_and_clicks_at_a_press():
    her = visitor(Phase.WELCOME)
    her.click("language:nb")
    her.wait(0.5)
    tick, click = her.pulses
    assert tick.strength < click.strength
    assert tick.side is Side.RIGHT


def test_the_menu_button_pauses_and_held_long_darkens_the_world():
    her = visitor()
    her.hold(SKY)
    assert her.hold(SKY, menu=True).paused
    reply = her.wait(LONG_PRESS + 1)
    assert (her.menus.page, reply.dim, reply.paused) == ("safe_place", 1.0, True)
    her.hold(SKY)
    assert not her.hold(SKY, menu=True).paused
    assert her.wait(1).dim == 0


def test_pointing_at_a_thing_names_it_and_a_press_asks_about_it_in_the_site():
    site_from_stage = Pose((10.0, 0.0, 5.0), yaw_pitch_rotation(2.0))
    her = visitor(site_from_stage=site_from_stage, pointed_at=with_tower(site_from_stage))
    her.hold(SKY)
    plain = len(her.wait(0.5).boards)
    her.hold(TOWER)
    reply = her.wait(1)
    assert len(reply.boards) == plain + 1
    assert reply.beams[0].end == pytest.approx(TOWER)
    assert her.hold(TOWER, select=1.0).hands == ()
    (wish,) = her.chosen
    assert her.now.pointed_at(wish.origin, wish.direction)[0] == "tower"
    her.hold(SKY)
    assert her.hold(SKY, select=1.0).hands == her.hands
    assert len(her.chosen) == 1


def test_a_look_asks_about_a_thing_only_when_she_has_said_that_it_will():
    her = visitor(pointed_at=with_tower())
    her.look(TOWER, 2 * DWELL)
    assert her.chosen == []
    her.look(SKY, 1)
    her.stare("menu", "what_is_that")
    her.look(TOWER, DWELL + 0.5)
    her.look(SKY, 1)
    her.look(TOWER, 2 * DWELL)
    assert [type(choice) for choice in her.chosen] == [TellOf]


def test_a_page_keeps_still_while_she_reads_and_comes_after_her_when_she_turns_or_sits_down():
    her = visitor(Phase.WELCOME)
    before = her.menus.buttons()
    her.look("language:nb", 1)
    her.look((5.0, 1.6, 0.0), 0.5)
    assert her.menus.buttons() == before
    her.head = look_at((1.0, 1.1, 0.0), (1.0, 1.1, 5.0))
    her.wait(2.5)
    assert her.head.inverse().apply(her.menus.buttons()["begin"]) == pytest.approx(
        Pose(EYES).inverse().apply(before["begin"]), abs=0.15
    )
    assert her.chosen == []


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.floats(-math.pi, math.pi), st.floats(-math.pi / 2, math.pi / 2))
def test_after_recentring_the_page_is_before_her_however_she_holds_her_head(yaw, pitch):
    her = visitor(Phase.WELCOME)
    her.head = Pose((2.0, 1.2, 1.0), yaw_pitch_rotation(yaw, pitch))
    her.step(recentred=True)
    x, _, z = Pose(her.head.position, yaw_pitch_rotation(yaw)).inverse().apply(her.menus.buttons()["begin"])
    assert abs(x) < 0.01
    assert -1.7 < z < -1.5


@pytest.mark.parametrize("size", [(1280, 720), (600, 1000), (3400, 900)])
def test_in_a_window_all_lies_inside_the_picture_and_the_mouse_chooses(size):
    her, field = visitor(flat=True), field_of_view(*size)
    her.head = Pose(EYES, yaw_pitch_rotation(1.0, -0.6))
    her.views = (View(her.head, field, 0, (0, 0, *size)),)
    for keys in ((), (Shortcut.MAP,)):
        her.step(desk=DeskInput(keys))
        assert her.wait(1).boards
        for board in her.reply.boards:
            x, y, z = her.head.inverse().apply(board.stage_from_board.position)
            height = board.width * board.pixels.shape[0] / board.pixels.shape[1]
            assert abs(x) + board.width / 2 < -z * math.tan(field.right)
            assert abs(y) + height / 2 < -z * math.tan(field.up)
    her.click("stop:gate")
    assert her.chosen == [GoTo("gate")]


def test_keys_pause_and_switch_the_captions():
    her = visitor(flat=True)
    assert [her.step(desk=DeskInput((Shortcut.PAUSE,))).paused for _ in range(2)] == [True, False]
    her.step(desk=DeskInput((Shortcut.CAPTIONS,)))
    assert not her.now.settings.captions.shown


def test_all_of_a_large_site_can_be_reached():
    site = crowded()
    her = Chooser(site)
    her.click("menu", "language_and_tour", "more:language", "more", f"language:{site.languages[-1]}")
    assert her.menus.page == "programme"
    assert f"language:{site.languages[-1]}" in her.menus.buttons()
    her.click("back", "map")
    seen = set()
    for _ in range(3):
        seen |= {name.removeprefix("stop:") for name in her.menus.buttons() if name.startswith("stop:")}
        her.click("more")
    assert seen == set(site.features)
    assert "stop:stop0" in her.menus.buttons()


def test_a_frame_paints_little_and_a_steady_page_nothing():
    her = Chooser(SITE, language="nb")
    her.click("menu")
    assert her.reply.boards == ()  # none of it is shown until all of it can be
    her.hold("map")
    settled = [id(board.pixels) for board in her.wait(0.5).boards]
    assert len(settled) > 10
    assert [id(board.pixels) for board in her.step().boards] == settled
    assert [id(board.pixels) for board in her.hold("skip").boards] == settled


AIMS = st.tuples(st.floats(-0.8, 0.8), st.floats(0.5, 2.0), st.just(-1.6))


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.tuples(AIMS, st.booleans(), st.booleans()), min_size=10, max_size=40))
def test_whatever_a_child_does_the_next_visitor_gets_the_same_answers_and_one_press_gets_out(fiddling):
    def fiddle():
        her = visitor()
        for aim, select, menu in fiddling:
            her.head = look_at(EYES, aim)
            her.hands = (Hand(Side.LEFT, "bare", her.head, select=float(select), menu=menu and select),)
            her.step(8 * FRAME)
        return her

    first, second = fiddle().chosen, fiddle()
    assert second.chosen == first
    second.hold(SKY)
    if second.menus.page:
        assert not second.hold(SKY, menu=True).paused
