"""A window's views of a tour of the yard, from the keys on."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.bml.stage import Log
from tests.site.samples import yard_site
from vrguide.app.loading import choose
from vrguide.bml.feedback import Warned
from vrguide.desk import Viewpoint
from vrguide.foyer.cameras import CLEARANCE, RANGE, flown
from vrguide.foyer.key_help import Length, Outlook, help_panel
from vrguide.foyer.viewpoints import Viewpoints
from vrguide.frame import NEAR, Frame, View, field_of_view
from vrguide.space import flat_distance
from vrguide.tablet.labels import Labels
from vrguide.visit.visit import Visit
from vrguide_devices.bindings import Bindings
from vrguide_devices.gamepad import AT_REST
from vrguide_devices.walker import LOOK_PER_UNIT
from vrguide_devices.window_input import WindowInput

RATE = 20
SMITH = '[characters.smith]\nmodel = "mannequin.glb"\nposition = [-9, 0, 4]\nfacing = [1, 0, 0]\n\n'


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    change = ("site.toml", "[characters.guide]", SMITH + "[characters.guide]")
    return choose(str(yard_site(tmp_path_factory.mktemp("desk"), change)), None, None).load().venue


class Desk:
    """She starts at (-10, 10) and looks east, at the guide. The smith is to her left."""

    def __init__(self, venue, speech=None, tour="level"):
        self.log, self.speech, self.time = Log(), speech, 0.0
        self.visit = Visit(venue, "en", tour, 0, [self.log])
        self.bindings, self.viewpoints = Bindings(), Viewpoints()
        self.step()

    def step(self, **controls):
        given = self.bindings.step(WindowInput(**controls), AT_REST, self.time, (64, 36), choosing=False)
        given = replace(given, utterances=self.speech.collect(wait=True) if self.speech else ())
        self.time += 1 / RATE
        self.head = given.stage_from_head
        frame = Frame(given, (View(self.head, field_of_view(64, 36), 0, (0, 0, 64, 36)),))
        self.snapshot, self.frame = self.viewpoints.advance(self.visit, frame)
        if self.frame.turn_head_to:
            self.bindings.rest_at(self.frame.turn_head_to)
        if self.speech:
            self.speech.request(self.snapshot.wanted)

    def hold(self, seconds, *keys):
        for _ in range(round(seconds * RATE)):
            self.step(held=frozenset(keys))

    def press(self, key, then=0.7):
        self.step(pressed=frozenset({key}))
        self.hold(then)

    def turn(self, right_deg, down_deg=0):
        self.step(motion=(math.radians(right_deg) / LOOK_PER_UNIT, math.radians(down_deg) / LOOK_PER_UNIT))

    def until(self, condition, *keys):
        for _ in range(40 * RATE):
            if condition():
                return
            self.step(held=frozenset(keys))
        pytest.fail("it never came to that")

    @property
    def camera(self):
        return self.snapshot.site_from_stage @ self.head

    def body(self, name="guide"):
        return self.visit.troupe.bodies[name]

    @property
    def warnings(self):
        return [event for event in self.log.events if isinstance(event, Warned)]


def same(one, other):
    return np.allclose(one.matrix(), other.matrix(), atol=1e-6)


def test_following_looks_out_of_his_eyes_and_hears_with_his_ears_whatever_the_mouse_does(venue):
    desk = Desk(venue, tour=None)
    seen = desk.snapshot.actors
    desk.press("2")
    desk.turn(70, 20)
    assert desk.camera.position == pytest.approx(desk.body().eyes, abs=0.02)
    assert desk.camera.looking == pytest.approx(desk.body().facing)
    assert same(desk.snapshot.listener, desk.camera)

    def shrunk(actors):
        return {a.actor for a in actors if np.abs(np.linalg.det(a.site_from_joint)).min() < 1e-6}

    assert (shrunk(seen), shrunk(desk.snapshot.actors)) == (set(), {"guide"})


def test_she_gets_the_one_whom_she_looks_at_and_then_the_next(venue):
    desk = Desk(venue, tour=None)
    desk.turn(-80)
    desk.press("2")
    assert flat_distance(desk.camera.position, desk.body("smith").position) < 0.3
    desk.press("g")
    assert flat_distance(desk.camera.position, desk.body("guide").position) < 0.3


def test_out_of_body_circles_him_zooms_and_stays_above_the_ground(venue):
    desk = Desk(venue, tour=None)
    desk.press("3")
    places = []
    for pan, tilt in [(90, 0), (90, 30), (90, 60), (90, -150)]:
        desk.turn(pan, tilt)
        x, y, z = desk.camera.inverse().apply(desk.body().eyes)
        assert (abs(x) < 0.01, abs(y) < 0.5, z < -0.3) == (True, True, True)
        places.append(desk.camera.position)
    assert min(y for _, y, _ in places) > 2 * NEAR
    assert flat_distance(places[0], places[1]) > 3
    desk.turn(0, 70)
    desk.step(scroll=40)
    assert math.dist(desk.camera.position, desk.body().eyes) < 1


def test_she_stays_behind_while_the_camera_flies_and_comes_back_to_the_same_view(venue):
    desk = Desk(venue, tour=None)
    desk.turn(25)
    before = desk.camera
    desk.press("4")
    assert same(desk.camera, before)
    desk.turn(-115)
    desk.hold(2, "space")
    desk.hold(5, "w")
    assert desk.camera.position[2] < -1  # over the wall
    assert same(desk.visit.ego.head, before)
    assert same(desk.viewpoints.site_from_stage(desk.visit), desk.snapshot.site_from_stage)
    desk.turn(0, 50)
    desk.press("1", then=0)
    for _ in range(RATE):
        assert same(desk.camera, before)
        desk.step()


@given(st.lists(st.tuples(*[st.floats(-9, 9)] * 3), max_size=10))
def test_no_flight_ends_inside_a_wall_or_the_ground(venue, moves):
    place = (-5.0, 1.6, 3.0)
    for move in moves:
        x, y, z = place = flown(venue.ground, place, move, (0, 0, 0))
        assert not (1 < abs(x) < 12 and -1 < y < 3.06 and abs(z) < 1)
        assert not (max(abs(x), abs(z)) < 12 and -1 < y < 0)


def test_a_flight_slides_along_a_wall_and_cannot_lose_the_site(venue):
    assert flown(venue.ground, (-5, 1, 3), (1, 0, -4), (0, 0, 0)) == pytest.approx(
        (-4, 1, 1 + CLEARANCE), abs=1e-4
    )
    assert flown(venue.ground, (0, RANGE - 1, 0), (0, 5, 0), (0, 0, 0))[1] <= RANGE


def test_a_frozen_world_holds_still_in_mid_word_and_then_goes_on_as_if_it_never_had(venue, espeak):
    desk, undisturbed = Desk(venue, espeak), Desk(venue, espeak)
    desk.until(lambda: desk.snapshot.voices and desk.snapshot.voices[0].elapsed > 0.3)
    before, start = desk.snapshot, desk.camera.position
    desk.press("z")
    desk.hold(1, "s")
    assert math.dist(desk.camera.position, start) > 2
    assert (desk.snapshot.time, desk.snapshot.voices, desk.snapshot.captions) == (before.time, (), ())
    for then, now in zip(before.actors, desk.snapshot.actors, strict=True):
        assert np.array_equal(then.site_from_joint, now.site_from_joint)
        assert np.array_equal(then.morph_weights, now.morph_weights)
    desk.press("z", then=0)
    assert desk.snapshot.voices[0].elapsed == pytest.approx(before.voices[0].elapsed + 1 / RATE)
    assert desk.camera.position == pytest.approx(start)
    for each in (desk, undisturbed):
        each.until(lambda each=each: each.visit.time > 5.01)
    assert desk.log.events == undisturbed.log.events


def test_a_character_is_steered_by_bml_at_an_even_pace_and_stops_when_the_keys_do(venue):
    desk = Desk(venue)
    desk.turn(-80)
    desk.press("t")
    smith, feet = desk.body("smith"), desk.visit.ego.feet
    assert desk.frame.panel.title.startswith("Steering")
    desk.hold(2, "w")
    for _ in range(4):
        start = smith.position
        desk.hold(1, "w")
        assert 1.2 < flat_distance(start, smith.position) < 1.8
    start = smith.position
    desk.hold(3, "d")
    assert (
        math.dist(desk.camera.inverse().apply(start)[::2], desk.camera.inverse().apply(smith.position)[::2])
        > 2.5
    )
    assert desk.camera.inverse().apply(start)[0] < -2
    start = smith.position
    desk.hold(2.5)
    assert (smith.walking, flat_distance(start, smith.position) < 1.6) == (False, True)
    for key in "56789":
        desk.press(key, then=3)
    acts = [name for name in desk.log.times if name.startswith("steered") and name.endswith(":act:start")]
    assert (len(acts), desk.warnings, desk.visit.ego.feet) == (5, [], feet)


def test_he_cannot_be_run_over_the_edge(venue):
    desk = Desk(venue)
    desk.press("t")  # the guide faces west, 4.5 m from the drop
    desk.hold(6, "w", "shift")
    x, y, _ = desk.body().position
    assert (-12 < x < -10.5, y) == (True, pytest.approx(0, abs=0.05))
    assert desk.warnings == []


def test_the_guide_is_silent_while_taken_over_and_carries_on_when_let_go(venue, espeak):
    desk = Desk(venue, espeak)
    desk.until(lambda: desk.snapshot.voices)
    desk.press("t")
    for _ in range(4):
        desk.hold(1, "d")
        assert desk.snapshot.voices == ()
    desk.press("t")
    assert same(desk.camera, desk.visit.ego.head)
    desk.until(lambda: desk.snapshot.voices)


def test_a_character_who_leaves_sets_the_camera_free(venue):
    desk = Desk(venue, tour=None)
    desk.turn(-80)
    desk.press("t")
    desk.visit.troupe.company.remove("smith")
    desk.hold(0.5, "w")
    assert desk.frame.panel.title == "Flying"


def test_a_visit_that_carries_on_from_a_flight_has_the_view_that_she_left(venue):
    desk = Desk(venue)
    desk.turn(20, 10)
    before = desk.camera
    desk.press("t")
    desk.turn(100, 40)
    desk.visit = desk.visit.carry_on(tour="full")
    desk.hold(0.2)
    assert same(desk.camera, before)


def test_the_next_visit_begins_in_her_own_eyes_with_help_that_goes_by_itself(venue):
    desk = Desk(venue, tour=None)
    start = desk.camera
    desk.press("z")
    desk.turn(40, 70)
    desk.visit, desk.time = Visit(venue, "en", None, 0), 0.0
    desk.hold(1)
    assert same(desk.camera, start)
    brief = desk.frame.panel.rows
    assert (desk.frame.panel.title, desk.visit.time > 0.9) == ("How to get around", True)
    desk.hold(8)
    assert desk.frame.panel is None
    desk.press("h")
    assert len(desk.frame.panel.rows) > len(brief)


@pytest.mark.parametrize("language", ["en", "nb"])
def test_every_other_view_always_shows_the_way_back(venue, language):
    labels = Labels(venue.site, language)
    for view, length in product(Viewpoint, Length):
        for flags in product((False, True), repeat=4):
            panel = help_panel(labels, Outlook(view, "guide", *flags, length))
            if view is not Viewpoint.OWN_EYES:
                assert panel.rows[-1][1] in [labels(f"desk_{name}") for name in ("back", "thaw", "let_go")]


@settings(max_examples=15)
@given(st.lists(st.sampled_from([*"1234567vgztwx", "space"]), max_size=12))
def test_after_any_keys_1_gives_her_own_eyes_in_a_running_world(venue, keys):
    desk = Desk(venue)
    for key in keys:
        desk.press(key, then=0.1)
    desk.press("1", then=0)
    time = desk.visit.time
    desk.step()
    assert same(desk.camera, desk.visit.ego.head)
    assert desk.visit.time > time
