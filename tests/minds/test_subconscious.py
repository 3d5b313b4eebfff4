"""Three people in the yard, whose own minds rest. What is left is their subconscious."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from tests.bml.stage import Log, block
from tests.minds.manner import degrees_off
from tests.site.samples import yard_site
from tests.support.manual import examples
from vrguide.app.loading import choose
from vrguide.bml.actions import Gaze, Head, Posture
from vrguide.bml.feedback import Warned
from vrguide.bml.readers.text import read_bml
from vrguide.frame import FrameInput
from vrguide.minds.subconscious.mind import is_subconscious
from vrguide.space import Pose, look_at
from vrguide.speech.takes import unvoiced
from vrguide.visit.visit import Visit

(CONVERSATION,) = examples("docs/life.md", "xml")
TURNS = {"ask": "cook", "deny": "smith", "own": "guide"}
OTHERS = """\
[characters.cook]
model = "mannequin.glb"
position = [-8.6, 0, 8.2]
facing = [0, 0, 1]

[characters.smith]
model = "mannequin.glb"
position = [-8.4, 0, 11]
facing = [0, 0, -1]

[characters.guide]"""
EYES = (0.0, 1.6, 0.0)
AT_THE_SKY = look_at(EYES, (0.0, 9.0, -1.0))
LINE = "<speech id='s'><text>The water came from the pump, and it froze in every winter.</text></speech>"


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    folder = yard_site(tmp_path_factory.mktemp("three"), ("site.toml", "[characters.guide]", OTHERS))
    return choose(str(folder), None, None).load().venue


def with_only(venue, *names, **changes):
    characters = {name: replace(venue.site.characters[name], **changes) for name in names}
    return replace(venue, site=replace(venue.site, characters=characters))


class Gathering(Log):
    def __init__(self, venue, tour="full", seed=0):
        super().__init__()
        self.visit = Visit(venue, "en", tour, seed, [self])
        self.bodies, self.head, self._heard = self.visit.troupe.bodies, AT_THE_SKY, ()
        self.visit.drive(frozenset(self.bodies))
        self.unmeant = {name: {} for name in self.bodies}  # each cue, with when it was last seen
        self.wait(1)  # by then the guide has left off

    def send(self, content, name, actor="guide"):
        self.visit.send(read_bml(block(content, name, characterId=actor), "test.xml"))

    def moments(self, seconds):
        for _ in range(round(seconds * 10)):
            frame = FrameInput(self.visit.time + 0.1, self.head, utterances=self._heard)
            self._heard = tuple(map(unvoiced, self.visit.advance(frame, posed=False).wanted))
            for name in self.bodies:
                self.unmeant[name] |= dict.fromkeys(self.playing(name), self.visit.time)
            yield self.visit.time

    def wait(self, seconds):
        list(self.moments(seconds))
        return self

    def playing(self, name, kind=object):
        cues = self.visit.troupe.cues[name]
        return [cue for cue in cues if is_subconscious(cue.id, name) and isinstance(cue.action, kind)]

    def did(self, name, kind):
        return [cue for cue in self.unmeant[name] if isinstance(cue.action, kind)]

    def looks_at(self, name, target):
        return degrees_off(self.bodies[name], self.visit.troupe.company.sight(target)) < 10

    @property
    def warnings(self):
        return [event.message for event in self.events if isinstance(event, Warned)]


def test_in_the_manuals_conversation_listeners_watch_the_speaker_and_nod(venue):
    three = Gathering(venue)
    three.visit.send(read_bml(CONVERSATION, "talk.xml"))
    stood = {name: (body.position, body.yaw) for name, body in three.bodies.items()}
    watched, addressed = {}, {}
    for _ in three.moments(17):
        for speaker in three.visit.troupe.company.speaking:
            others = sorted(three.bodies.keys() - {speaker})
            addressed.setdefault(speaker, []).append(
                any(three.looks_at(speaker, o) for o in (*others, "ego"))
            )
            for listener in others:
                watched.setdefault((listener, speaker), []).append(three.looks_at(listener, speaker))
    assert len(watched) == 6
    assert all(np.mean(looks) > 0.6 for looks in watched.values())
    assert all(0.3 < np.mean(looks) < 0.95 for looks in addressed.values())
    nods = [(name, cue.times["start"]) for name in three.bodies for cue in three.did(name, Head)]
    assert len(nods) >= 2
    for name, time in nods:
        (line,) = (line for line, actor in TURNS.items() if actor == name)
        start, end = (e.time for e in three.events if e.id in (f"{line}:s:start", f"{line}:s:end"))
        assert not start < time < end
    for name, (position, yaw) in stood.items():
        assert (*three.bodies[name].position, three.bodies[name].yaw) == pytest.approx((*position, yaw))
    assert three.warnings == []
    assert not [event for event in three.events if "subconscious" in event.id]


@pytest.mark.parametrize("seed", range(2))
def test_a_speaker_looks_away_in_part_and_is_back_for_his_last_words(venue, seed):
    guide, looks, endings = Gathering(with_only(venue, "guide"), seed=seed), [], []
    guide.send('<gazeShift id="z" target="ego"/>', "turn")
    for number in range(6):
        guide.send(LINE, f"line{number}")
        for _ in guide.moments(10):
            if any(event.id == f"line{number}:end" for event in guide.events):
                break
            looks.append(guide.looks_at("guide", "ego"))
        endings.append(not guide.playing("guide", Gaze))
    assert 0.5 < np.mean(looks) < 0.8
    assert all(endings)


def test_his_posture_tells_how_long_he_has_waited_and_goes_when_he_speaks(venue):
    guide = Gathering(with_only(venue, "guide")).wait(95)
    postures = [(cue.times["start"], str(cue.action)) for cue in guide.did("guide", Posture)]
    assert postures[0][0] == pytest.approx(8.5, abs=2.5)
    assert "CLASPED" in postures[0][1] or "BEHIND" in postures[0][1]
    assert not any("CROSSED" in posture for time, posture in postures if time < 44)
    assert "CROSSED" in postures[-1][1] or "AKIMBO" in postures[-1][1]
    assert len(postures) >= 4
    assert all(before != after for (_, before), (_, after) in pairwise(postures))
    assert any(guide.playing("guide", Posture) for _ in guide.moments(6))
    guide.send(LINE, "line")
    assert not guide.wait(2).bodies["guide"].posed


def test_left_alone_his_gaze_wanders_to_people_and_away(venue):
    three = Gathering(venue)
    seen = [
        next((other for other in ("ego", "cook", "smith") if three.looks_at("guide", other)), None)
        for _ in three.moments(30)
    ]
    assert set(seen) == {"ego", "cook", "smith", None}


def test_he_meets_her_eye_when_she_looks_at_him_but_does_not_stare(venue):
    guide = Gathering(with_only(venue, "guide"))
    guide.send('<gazeShift id="z"/>', "ahead")
    assert not [cue for cue in guide.wait(2).did("guide", Gaze) if cue.action.target == "ego"]
    guide.head = Pose(EYES)
    assert guide.wait(1).looks_at("guide", "ego")
    meetings = [cue for cue in guide.wait(15).did("guide", Gaze) if cue.action.target == "ego"]
    assert len(meetings) >= 2
    assert all(after.times["start"] - before.times["relax"] > 3.5 for before, after in pairwise(meetings))


@pytest.mark.parametrize(
    ("authored", "spared"),
    [
        ('<gaze id="z" target="pump" start="0" end="15"/>', Gaze),
        ('<gazeShift id="z" target="pump"/>', Gaze),
        ('<postureShift id="p"><pose lexeme="ARMS_OPEN"/></postureShift>', Posture),
        ('<postureShift id="p"><stance type="LYING"/></postureShift>', object),
    ],
)
def test_what_is_authored_wins_at_once_and_without_a_warning(venue, authored, spared):
    guide = Gathering(with_only(venue, "guide"))
    assert any(guide.playing("guide", Gaze) and guide.playing("guide", Posture) for _ in guide.moments(30))
    guide.send(authored, "authored")
    guide.wait(0.3)
    assert not any(guide.playing("guide", spared) for _ in guide.moments(14))
    assert guide.warnings == []


def test_what_he_does_by_routine_beats_it_too(venue):
    guide = Gathering(with_only(venue, "guide")).wait(4)
    assert guide.playing("guide", Gaze)
    look = block('<gaze id="z" target="ego"/>', "guide.look", characterId="guide", vgs_priority="routine")
    guide.visit.send(read_bml(look, "test.xml"))
    assert "guide.look:z:relax" in [event.id for event in guide.wait(4).events]
    assert guide.warnings == []


def test_there_is_none_on_a_bare_stage_or_in_one_who_is_not_idle_at_all(venue):
    assert Gathering(with_only(venue, "guide"), tour=None).wait(10).unmeant == {"guide": {}}
    assert Gathering(with_only(venue, "guide", idle=0.0)).wait(10).unmeant == {"guide": {}}


def test_equal_seeds_give_equal_movements_and_others_give_others(venue):
    first, second, third = (
        [
            (cue.action, cue.times)
            for cue in Gathering(with_only(venue, "guide"), seed=seed).wait(15).did("guide", object)
        ]
        for seed in (1, 1, 2)
    )
    assert first == second != third
