"""Which sounds a snapshot lists, and when."""

import math
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.bml.stage import Log, block, skeletons
from vrguide.app.loading import choose
from vrguide.app.props import load_props
from vrguide.app.sounds import load_effects
from vrguide.bml.readers.text import read_bml
from vrguide.frame import FrameInput, Intents, Voice
from vrguide.nav.ground import FlatGround
from vrguide.nav.solids import Solids
from vrguide.site.fields import Fields
from vrguide.site.sounds import read_soundings
from vrguide.site.stage import stage_from
from vrguide.space import Pose
from vrguide.speech.takes import SPEECH_LEVEL
from vrguide.utterance import Line, Span, Utterance
from vrguide.visit.muffling import muffling
from vrguide.visit.noises import MOST_NOISES
from vrguide.visit.soundscape import Soundtrack
from vrguide.visit.venue import Venue
from vrguide.visit.visit import Visit
from vrguide_devices.audio.outputs import Loopback

TICK = 1 / 60
STAGE = {"characters": {"guide": {"position": [0, 0, 0]}}, "targets": {"anvil": [-0.1, 0.85, 0.55]}}
HAMMER = {"hammer": {"model": "builtin:hammer", "holder": "guide"}}
WIND = {"wind": {"source": "builtin:wind", "loop": True}}
BEYOND = [[-9, 4], [9, 4], [9, 90], [-9, 90]]  # she starts at z = 2, with her back to it


class Walled(FlatGround):
    """Upright rectangles across z, each with its z, least x, most x and height."""

    def __init__(self, *walls):
        quads = np.array([[(a, 0, z), (b, 0, z), (b, top, z), (a, top, z)] for z, a, b, top in walls], float)
        self.ray = Solids(np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])).ray


class Hearing(Log):
    def __init__(self, props=None, ground=None, seed=0, **tables):
        super().__init__()
        problems = []
        soundings = read_soundings(Fields(tables, "site.toml", "", problems), ())
        assert not problems
        site = stage_from(STAGE | {"props": props or {}}, Path("stage"), "mannequin")
        site = replace(site, soundings=soundings)
        track, shapes = Soundtrack(load_effects(site), soundings), load_props(site)[0]
        venue = Venue(site, ground or FlatGround(), skeletons(), shapes=shapes, soundtrack=track)
        self.visit, self.snapshots, self.joints = Visit(venue, "en", None, seed, [self]), [], []

    def run(self, seconds, bml=None, walk=(0.0, 0.0), step=TICK, posed=False, **frame):
        if bml:
            self.visit.send(read_bml(block(bml, f"b{len(self.snapshots) or ''}")))
        for _ in range(round(seconds / step)):
            given = FrameInput(self.visit.time + step, None, Intents(walk), **frame)
            self.snapshots.append(self.visit.advance(given, posed=False))
            if posed:
                self.joints.append(self.visit.troupe.bodies["guide"].humanoid()[0])
        return self

    def began(self, name):
        """Each playing, with the time at which it began."""
        found = {}
        for snapshot in self.snapshots:
            for sound in snapshot.sounds:
                if sound.id.startswith(name):
                    found.setdefault(sound.id, (snapshot.time - sound.elapsed, sound))
        return list(found.values())

    def joint(self, name, time):
        return np.array(self.joints[round(time / TICK) - 1][name][:3])

    @property
    def now(self):
        return self.snapshots[-1].sounds


def test_each_step_sounds_as_the_foot_comes_down_on_that_floor():
    floors = {"deck": {"material": "wood", "outline": [[2, -9], [9, -9], [9, 9], [2, 9]]}}
    heard = Hearing(floors=floors).run(6, '<locomotion id="w" target="4 0"/>', posed=True)
    steps, landed = heard.began("step"), []
    assert 6 <= len(steps) <= 10
    for time, sound in steps:
        assert sound.id.startswith("step_wood" if sound.position[0] > 2 else "step_earth")
        foot = min(("leftFoot", "rightFoot"), key=lambda f: math.dist(heard.joint(f, time), sound.position))
        before, at, after = (heard.joint(foot, time + lag) for lag in (-0.2, 0, 0.2))
        assert math.dist(at, after) < 0.07
        landed.append((foot, math.dist(before, at)))
    assert all(one[0] != other[0] for one, other in pairwise(landed))
    assert min(swing for _, swing in landed[1:-2]) > 0.15
    assert all(one.clip is not other.clip for (_, one), (_, other) in pairwise(steps))


@pytest.mark.parametrize("target", ['target="anvil"', ""])
def test_the_hammer_rings_at_the_bottom_of_each_blow(target):
    gesture = f'<gesture id="g" lexeme="HAMMER" {target} vgs:repetition="3"/>'
    heard = Hearing(HAMMER).run(6, gesture, posed=True)
    blows = [time for time, _ in heard.began("hammer")]
    assert len(blows) == 3
    assert blows[0] == pytest.approx(heard.times["b:g:stroke"], abs=TICK + 1e-6)
    for time in blows:
        before, at, after = (heard.joint("rightHand", time + lag)[1] for lag in (-0.05, 0, 0.12))
        assert at < min(before - 0.03, after)


def test_an_empty_hand_mimes_and_an_interrupted_hammer_falls_silent():
    gesture = '<gesture id="g" lexeme="HAMMER" vgs:repetition="3"/>'
    assert not Hearing().run(4, gesture).began("hammer")
    heard = Hearing(HAMMER).run(1.5, gesture)
    heard.visit.interrupt("b")
    assert len(heard.run(3).began("hammer")) == 1


def test_claps_sound_when_the_hands_meet():
    heard = Hearing().run(3.5, '<gesture id="g" lexeme="CLAP"/>', posed=True)

    def gap(time):
        return math.dist(heard.joint("leftHand", time), heard.joint("rightHand", time))

    claps = [time for time, _ in heard.began("clap")]
    assert len(claps) == 4
    assert all(gap(time) < min(gap(time - 0.05), gap(time + 0.05)) for time in claps)


def test_she_has_steps_while_she_glides_and_none_on_site():
    steps = [time for time, _ in Hearing().run(4, walk=(0, -1.4)).run(2).began("step")]
    assert np.diff(steps) == pytest.approx(0.5, abs=0.03)
    assert 3.4 < steps[-1] <= 4
    assert not Hearing().run(2, walk=(0, -1.4), accuracy=1.0).began("step")


def test_bml_plays_a_sound_on_a_sync_point_at_its_place():
    bml = '<head id="h" lexeme="NOD"/><vgs:sound id="s" name="Bell" start="h:stroke" location="9 5 1"/>'
    heard = Hearing().run(2, bml)
    ((time, sound),) = heard.began("bell")
    assert time == pytest.approx(heard.times["b:h:stroke"])
    assert (sound.position, sound.ducks, heard.warnings) == ((9, 5, 1), False, [])


def test_a_cued_loop_lasts_its_seconds_or_until_it_is_stopped():
    assert Hearing().run(1.9, '<vgs:sound id="s" name="fire" seconds="2"/>').now
    assert not Hearing().run(2.1, '<vgs:sound id="s" name="fire" seconds="2"/>').now
    heard = Hearing().run(1, '<vgs:sound id="s" name="rain" location="ego" seconds="60"/>')
    assert heard.now[0].position is None
    assert not heard.run(1.1, '<vgs:sound id="s" name="rain" stop="true"/>').now


@pytest.mark.parametrize(
    ("what", "hint"), [('name="bel"', '"bell"'), ('name="bell" location="anvl"', "anvil")]
)
def test_an_unknown_sound_or_place_is_a_warning_with_a_hint(what, hint):
    heard = Hearing().run(0.1, f'<vgs:sound id="s" {what}/>')
    assert not heard.now
    assert [hint in event.message for event in heard.events if hasattr(event, "message")] == [True]


def test_a_flood_of_sounds_is_bounded_and_spares_the_fire():
    heard = Hearing().run(0.1, '<vgs:sound id="s" name="fire"/>')
    for _ in range(3):
        heard.run(0.05, "".join(f'<vgs:sound id="s{n}" name="bell"/>' for n in range(40)))
    assert len(heard.now) == MOST_NOISES
    assert heard.now[0].loop


def test_calls_come_at_uneven_times_from_their_places_and_repeat_with_the_seed():
    sounds = {"birds": {"source": "builtin:birds", "every": [1, 3], "position": [[9, 9, 0], [-9, 9, 0]]}}
    one, same, other = (Hearing(sounds=sounds, seed=n).run(20, step=0.1).began("birds") for n in (1, 1, 2))
    gaps = np.diff([time for time, _ in one])
    assert 1 <= gaps.min() < gaps.max() - 0.5 <= 2.52
    assert {sound.position for _, sound in one} == {(9, 9, 0), (-9, 9, 0)}
    assert one == same != other


def test_the_wind_keeps_its_power_from_take_to_take():
    heard = Hearing(sounds=WIND).run(25, step=1)
    powers = [sum(sound.gain**2 for sound in snapshot.sounds) for snapshot in heard.snapshots]
    assert powers == pytest.approx([powers[0]] * 25)


def test_indoors_the_room_rings_and_the_wind_fades_and_dulls():
    heard = Hearing(sounds=WIND, rooms={"hall": {"kind": "hall", "outline": BEYOND}}).run(5, walk=(0, -1.4))
    outside, inside = heard.snapshots[0], heard.snapshots[-1]
    levels = [
        10 * math.log10(sum(s.gain**2 for s in snapshot.sounds if s.loop)) for snapshot in heard.snapshots
    ]
    assert (outside.room.level, inside.room.level, inside.room.decay) == (0, 0.5, 1.6)
    assert levels[-1] - levels[0] == pytest.approx(-14, abs=0.1)
    assert np.abs(np.diff(levels)).max() < 0.5
    assert outside.sounds[0].muffling == 0 < 0.5 < inside.sounds[0].muffling


def test_all_is_still_in_a_pause_and_the_real_place_has_its_own_wind():
    assert Hearing(sounds=WIND).run(0.1).now
    assert not Hearing(sounds=WIND).run(0.1, present=False).now
    assert not Hearing(sounds=WIND).run(0.1, accuracy=1.0).now


def test_muffling_follows_her_round_a_wall():
    fire = {"hearth": {"source": "builtin:fire", "loop": True, "position": [0, 1, 6]}}
    heard = Hearing(ground=Walled((4, -8, 8, 9)), sounds=fire).run(8, walk=(3, 0), step=0.1)
    amounts = [snapshot.sounds[0].muffling for snapshot in heard.snapshots]
    assert amounts == sorted(amounts, reverse=True)
    assert (amounts[0], amounts[-1]) == (1, 0)
    assert len(set(amounts)) > 3


def test_a_post_or_a_low_wall_hides_little_and_a_closed_wall_everything():
    ear, mouth = (0, 1.5, 0), (0, 1.5, 4)
    walls = (2, 3, 9, 9), (2, -0.2, 0.2, 9), (2, -50, 50, 1.6), (2, -1.5, 1.5, 9), (2, -50, 50, 9)
    assert [muffling(Walled(wall), ear, mouth) for wall in walls] == [0, 0.1, 0.1, 0.45, 1]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(*[st.floats(-20, 20), st.floats(0.1, 5), st.floats(0.5, 20)] * 2)
def test_nothing_leaks_through_an_endless_wall_or_is_muffled_on_its_own_side(x, y, z, x2, y2, z2):
    ground = Walled((0, -99, 99, 99))
    assert muffling(ground, (x, y, z), (x2, y2, -z2)) == 1
    assert muffling(ground, (x, y, z), (x2, y2, z2)) == 0


@pytest.fixture(scope="module")
def venue():
    return choose(None, None, None).load().venue


@pytest.mark.slow
def test_at_every_stop_the_ambience_is_there_and_well_under_a_voice(venue):
    hiss = np.random.default_rng(0).normal(0, SPEECH_LEVEL * 32768, 3 * 8000).astype(np.int16)
    utterance, margins = Utterance(Line("a", "en"), (Span("a", 0, 3),), (), hiss, 8000), {}
    for feature in venue.site.features.values():
        visit, (x, y, z) = Visit(venue, "en", None, 0), feature.guide_points[0]
        visit.ego.put(feature.activations[0].position)
        with Loopback() as whole, Loopback() as alone:
            powers = []
            for step in range(20):
                snapshot = visit.advance(FrameInput(step / 10, None), posed=False)
                voice = Voice("v", utterance, step / 10, (x, y + 1.6, z), (0, 0, 1))
                whole.update(replace(snapshot, voices=(voice,)))
                alone.update(replace(snapshot, voices=(voice,), sounds=()))
                mixed, spoken = whole.render(4800), alone.render(4800)
                powers.append((np.mean(spoken**2), np.mean((mixed - spoken).astype(float) ** 2)))
        speech, rest = np.mean(powers[10:], axis=0)
        margins[feature.id] = round(10 * math.log10(speech / rest))
    assert all(15 <= margin <= 33 for margin in margins.values()), margins


@pytest.mark.slow
def test_at_sverresborg_the_hall_keeps_its_fire_in_and_the_birds_out(venue):
    visit = Visit(venue, "en", None, 0)

    def heard_at(feet, bml=""):
        visit.send(read_bml(block(bml, f"b{visit.time * 10:.0f}")))
        head = Pose((0, 1.6, 0))
        visit.ego.put(feet)
        return visit.advance(FrameInput(visit.time + 0.1, head), posed=False)

    def amounts(snapshot):
        return {sound.id[:4]: sound.muffling for sound in snapshot.sounds}

    hall = heard_at((-8.2, 0, 18.5), '<vgs:sound id="s" name="crow" location="-15 12 18"/>')
    assert amounts(hall)["hear"] <= 0.1 < 0.7 < amounts(hall)["crow"]
    assert amounts(heard_at((-13, 0, 10)))["hear"] == 1
    assert amounts(heard_at((8.3, 0, -0.1)))["forg"] <= 0.1
    assert heard_at((0, 0, 25)).room.level > hall.room.level > heard_at((0, 0, 5)).room.level > 0
    assert heard_at((10, 3.6, -23)).room.level == 0
    assert venue.site.soundings.in_period("today").room_at((-8.2, 0, 18.5)).level == 0
    for feature in venue.site.features.values():
        (x, y, z), (east, up, south) = feature.activations[0].position, feature.guide_points[0]
        assert muffling(venue.ground, (x, y + 1.6, z), (east, up + 1.6, south)) == 0
