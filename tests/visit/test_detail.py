"""Levels of detail, with a crowd in the yard."""

import math
from collections import Counter
from dataclasses import replace

import pytest

from tests.site.samples import yard_site
from vrguide.app.loading import choose
from vrguide.bml.block import VGS
from vrguide.bml.readers.text import read_bml
from vrguide.frame import FrameInput
from vrguide.minds.bystander import Bystander
from vrguide.site.site import Placement
from vrguide.visit.visit import Visit

CROWD = {f"man{n}": (-9 + 1.5 * (n % 6), 0.0, 3 + 1.5 * (n // 6)) for n in range(24)}
CAST = {"guide": (-9.0, 0.0, -9.0), "beside": (3.0, 0.0, 9.0), "far": (-10.0, 0.0, -10.0), **CROWD}


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    venue = choose(str(yard_site(tmp_path_factory.mktemp("crowd"))), None, None).load().venue
    cast = {name: replace(venue.site.lead, placement=Placement(at, 0.0)) for name, at in CAST.items()}
    return replace(venue, site=replace(venue.site, characters=cast, visitor=Placement((5, 0, 10), math.pi)))


@pytest.fixture
def percepts(monkeypatch):
    """All that the bystanders are given, by where they stand. They think as usual."""
    given, think = [], Bystander.think
    monkeypatch.setattr(
        Bystander, "think", lambda mind, percept: given.append(percept) or think(mind, percept)
    )
    return given


def of(name, percepts):
    return [percept for percept in percepts if math.dist(percept.own, CAST[name]) < 0.3]


def run(visit, seconds, **how):
    for _ in range(round(seconds * 10)):
        visit.advance(FrameInput(visit.time + 0.1, None), **{"posed": False, **how})
    return visit


def send(visit, actor, behaviours):
    visit.send(read_bml(f'<bml id="b" xmlns:vgs="{VGS}" characterId="{actor}">{behaviours}</bml>', "test"))


def test_the_distant_think_less_often_and_all_take_turns(venue, percepts):
    bodies = run(Visit(venue, "en", "full", 0), 2).troupe.bodies
    assert (len(of("beside", percepts)), len(of("far", percepts))) == pytest.approx((20, 4), abs=1)
    assert max(Counter(percept.time for percept in percepts).values()) <= math.ceil(len(CAST) / 6)
    assert [bodies[name].stint for name in ("guide", "beside", "far")] == [1, 1, 6]


def test_a_stage_and_whoever_is_taken_over_keep_full_detail(venue):
    assert {body.stint for body in run(Visit(venue, "en", None, 0), 0.1).troupe.bodies.values()} == {1}
    visit = Visit(venue, "en", "full", 0)
    visit.take_over("far")
    assert run(visit, 0.1).troupe.bodies["far"].stint == 1


def test_a_distant_character_leaves_off_at_once_when_he_is_directed(venue, percepts):
    visit = run(Visit(venue, "en", "full", 0), 0.1)
    send(visit, "far", '<head lexeme="NOD" start="0"/>')
    run(visit, 0.1)
    assert of("far", percepts)[-1].scripted


def test_a_distant_character_hears_each_sound_once(venue, percepts):
    visit = run(Visit(venue, "en", "full", 0), 0.6, heard=False)
    send(visit, "guide", "".join(f'<vgs:sound name="clap" start="{n * 0.17:.2f}"/>' for n in range(5)))
    run(visit, 1.5, heard=False)
    assert [sound.name for percept in of("far", percepts) for sound in percept.aware.sounds] == ["clap"] * 5


def test_steps_that_a_distant_body_leaves_out_change_nothing_of_his_walk(venue):
    def arrival(stint):
        visit = Visit(venue, "en", None, 0)
        visit.troupe.bodies["far"].stint = stint
        send(visit, "far", '<locomotion target="-6 0 -11"/>')
        cue = run(visit, 0.1).troupe.cues["far"][0]
        return run(visit, 7).troupe.bodies["far"].position, cue.times["end"], visit.idle

    place, time, idle = arrival(6)
    assert idle
    assert place == pytest.approx((-6, 0, -11), abs=0.1)
    exactly, then, _ = arrival(1)
    assert (*place, time) == pytest.approx((*exactly, then), abs=1e-6)


def test_what_happens_is_the_same_whether_or_not_it_is_seen_and_heard(venue):
    def course(**how):
        visit, sent = Visit(venue, "en", "full", 0), []
        visit.overhear = lambda name, block: sent.append((visit.time, block))
        send(visit, "man0", '<locomotion target="-3 0 10"/>')
        return sent, [(body.position, body.facing) for body in run(visit, 3.5, **how).troupe.bodies.values()]

    sent, places = course(posed=True, heard=True)
    assert len(sent) > len(CROWD)
    assert (sent, places) == course(posed=False, heard=False)
