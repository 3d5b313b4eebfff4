"""Characters that come and go, and the names of targets, on a stage."""

import json
import math
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.bml.stage import Log, block, skeletons
from vrguide.bml.actions import Create, Place
from vrguide.bml.feedback import Notice, Warned
from vrguide.bml.readers.text import read_bml
from vrguide.frame import FrameInput
from vrguide.nav.ground import FlatGround
from vrguide.site.site import MOST_CHARACTERS
from vrguide.site.stage import stage_from
from vrguide.space import flat_distance, wrap_angle, yaw_towards
from vrguide.visit.trace import Trace
from vrguide.visit.venue import Venue
from vrguide.visit.visit import Visit

STAGE = {
    "characters": {
        "guide": {"position": [0, 0, 0]},
        "Monk": {"position": [3, 0, 1], "facing": [-1, 0, 0], "offstage": True, "idle": 0},
    },
    "targets": {"Vase": [-1, 1.2, 2], "1,1,1": [5, 1, 5], "a:b": [0, 2, 7]},
}


class Stage:
    def __init__(self, **changes):
        self.log, self.lines = Log(), []
        venue = Venue(stage_from(STAGE | changes, Path("stage.json"), "mannequin"), FlatGround(), skeletons())
        self.visit = Visit(venue, "en", None, 0, [self.log, Trace(self.lines.append)])
        self.company, self.bodies = self.visit.troupe.company, self.visit.troupe.bodies

    def send(self, content, name="b", **attributes):
        return self.visit.send(read_bml(block(content, name, **attributes), "test.xml"))

    def run(self, seconds):
        return self.visit.advance(FrameInput(self.visit.time + seconds, None))

    @property
    def messages(self):
        return [event.message for event in self.log.events if isinstance(event, Warned)]


def test_a_created_character_is_drawn_traced_and_heard_until_he_is_destroyed(espeak):
    stage = Stage()
    assert [pose.actor for pose in stage.run(0.1).actors] == ["guide"]
    stage.send(
        '<vgs:create id="c" name="monk"/><speech id="s"><text>Peace.</text></speech>', characterId="monk"
    )
    espeak.request(stage.run(0).wanted)
    seen = stage.visit.advance(FrameInput(0.2, None, utterances=espeak.collect(wait=True)))
    assert (
        [pose.actor for pose in seen.actors]
        == list(json.loads(stage.lines[-1])["actors"])
        == ["guide", "Monk"]
    )
    assert (seen.captions[0].speaker, round(seen.voices[0].position[0])) == ("Monk", 3)
    assert stage.bodies["Monk"].yaw == pytest.approx(-math.pi / 2)
    stage.send('<vgs:destroy id="d"/>', "gone", characterId="Monk")
    seen = stage.run(0.1)
    assert (len(seen.actors), seen.voices, seen.captions, stage.messages) == (1, (), (), [])
    assert stage.visit.idle


def test_a_long_speech_is_captioned_a_sentence_at_a_time(espeak):
    stage = Stage()
    stage.send(f'<speech id="s"><text>Hark! {"The wall is very old. " * 10}</text></speech>')
    espeak.request(stage.run(0).wanted)
    first = stage.visit.advance(FrameInput(0.1, None, utterances=espeak.collect(wait=True)))
    assert [seen.captions[0].text for seen in (first, stage.run(1.5))] == ["Hark!", "The wall is very old."]


def test_strangers_get_room_of_their_own_and_face_the_visitor():
    stage = Stage()
    stage.send("".join(f'<vgs:create id="c{n}" name="n{n}"/>' for n in range(12)))
    people = stage.company.people()
    assert min(flat_distance(a, b) for a, b in combinations(people.values(), 2)) > 0.85
    for body in list(stage.bodies.values())[1:]:
        assert flat_distance(body.position, people["ego"]) < 3.1
        assert wrap_angle(body.yaw - yaw_towards(body.position, people["ego"])) == pytest.approx(0, abs=1e-6)


def test_a_location_and_a_facing_are_any_targets():
    stage = Stage()
    stage.send('<vgs:create id="c" name="a" model="monk" location="vase" facing="-1 9"/>')
    assert (*stage.bodies["a"].position, stage.bodies["a"].yaw) == pytest.approx((-1, 0, 2, 0))
    assert stage.messages == []


@pytest.mark.parametrize(
    ("attributes", "told", "created"),
    [
        ('name="guide"', 'the name "guide" is in use', False),
        ('name="ego"', 'the name "ego" is in use', False),
        ('name="a" location="vaze"', 'Did you mean "Vase"?', False),
        ('name="a" model="manequin"', 'so "a" gets "mannequin". Did you mean "mannequin"?', True),
    ],
)
def test_a_faulty_creation_says_why(attributes, told, created):
    stage = Stage()
    stage.send(f'<vgs:create id="c" {attributes}/>')
    (message,) = stage.messages
    assert message.startswith("test.xml line 1: ")
    assert told in message
    assert len(stage.bodies) == 1 + created


def test_the_number_of_characters_is_limited():
    troupe = Stage().visit.troupe
    outcomes = [troupe.direct("", Create(f"n{n}", location=f"{n} 9")) for n in range(MOST_CHARACTERS)]
    assert outcomes[:-1] == [None] * (MOST_CHARACTERS - 1)
    assert f"{MOST_CHARACTERS} characters already" in outcomes[-1].message


def test_a_stage_may_be_empty_until_someone_is_created():
    stage = Stage(characters={"a": {"position": [0, 0, 0], "offstage": True}})
    stage.send('<head id="h" lexeme="NOD"/>', "early")
    stage.send('<vgs:create id="c" name="a"/>', "enter")
    stage.send('<head id="h" lexeme="NOD"/>')
    stage.run(2)
    assert ([name for name, _ in stage.log.warnings], "b:h:end" in stage.log.times) == (["early"], True)


def test_looking_at_and_walking_to_someone_who_is_destroyed_ends_well():
    stage = Stage()
    stage.send('<vgs:create id="c" name="a" location="0 -9"/>', "enter")
    stage.send(
        '<gaze id="g" target="a"/><pointing id="p" target="a:r_wrist"/><locomotion id="w" target="a"/>'
    )
    stage.run(0.5)
    stage.send('<vgs:destroy id="d"/>', "gone", characterId="a")
    for _ in range(8):
        stage.run(2)
    assert "b:end" in stage.log.times


def test_place_moves_a_character_or_makes_a_target():
    stage = Stage()
    troupe = stage.visit.troupe
    assert troupe.direct("", Place("guide", (4, None, None), 1.0)) is None
    assert troupe.direct("", Place("ball", (1, 2, 3))) is None
    stage.run(0.1)
    assert (*stage.bodies["guide"].position, stage.bodies["guide"].yaw) == pytest.approx(
        (4, 0, 0, 1), abs=0.02
    )
    assert stage.company.sight("ball") == (1, 2, 3)


def test_position_is_always_answered_and_walking_only_on_the_way():
    stage = Stage()
    ask = '<vgs:position id="p"/><vgs:walking id="w"/>'
    stage.send(ask, "before")
    stage.send('<locomotion id="l" target="0 -6"/>')
    stage.run(1.5)
    stage.send(ask, "during")
    answers = {event.id: event.values for event in stage.log.events if isinstance(event, Notice)}
    assert list(answers) == ["before:p", "during:p", "during:w"]
    assert answers["before:p"] == {"x": 0, "y": 0, "z": 0}


@pytest.mark.parametrize(
    ("target", "point"),
    [
        ("vase", (-1, 1.2, 2)),
        ("1,1,1", (5, 1, 5)),
        ("a:b", (0, 2, 7)),
        ("-1,1,1", (-1, 1, 1)),
        ("2 1.5 -3", (2, 1.5, -3)),
        ("2 -3", (2, 0, -3)),
        ("Camera", (0, 1.6, 2)),
        ("user:eyeball_left", (0, 1.6, 2)),
    ],
)
def test_a_target_is_found(target, point):
    assert Stage().company.sight(target) == pytest.approx(point, abs=0.06)


def test_a_joint_has_its_name_in_each_skeleton():
    company = Stage().company
    wrist, *others = (company.sight(f"guide:{name}") for name in ("rightHand", "r_wrist", "R_Radiocarpal"))
    assert others == [wrist, wrist]
    assert wrist[0] < -0.1
    assert wrist[1] < 1.1 < company.sight("guide:skullbase")[1]
    assert company.place("guide:r_wrist") == (0, 0, 0)


@pytest.mark.parametrize(
    ("target", "told"),
    [
        ("vaes", 'Did you mean "Vase"?'),
        ("guide:r_wirst", '"r_wrist"?'),
        ("monk", "not on stage"),
        ("1 nan", "x z"),
    ],
)
def test_an_unknown_target_gets_a_remedy(target, told):
    stage = Stage()
    stage.send(f'<gaze id="g" target="{target}"/>')
    assert stage.log.warnings == [("b:g", "NO_SUCH_TARGET")]
    assert told in stage.messages[0]


COMPANY = Stage().company


@given(
    st.lists(st.sampled_from(["guide", "ego", "a", "head", *":, -.1e9", "inf", "Vase"]) | st.text(max_size=2))
)
def test_any_target_is_a_finite_point_or_is_refused(parts):
    target = "".join(parts)
    point = COMPANY.sight(target)
    assert isinstance(COMPANY.usual_name(target), str) == (point is not None)
    assert point is None or all(map(math.isfinite, point))


def test_what_is_sent_or_interrupted_between_ticks_keeps_its_exact_time():
    stage = Stage()
    stage.visit.schedule(0.1234, read_bml(block('<wait id="w" duration="1"/>', "timed")))
    stage.run(0.1301)
    assert stage.send('<wait id="w" duration="5"/>') == ["b"]
    stage.run(0.01)
    stage.visit.interrupt("b")
    times = [stage.log.times[point] for point in ("timed:start", "b:start", "b:end")]
    assert times == pytest.approx([0.1234, 0.1301, 0.1401])


def test_readings_of_equal_time_may_refer_to_each_other_in_any_order():
    stage = Stage()
    stage.visit.schedule(0.5, read_bml(block('<wait id="w" start="second:w:end"/>', "first")))
    stage.visit.schedule(0.5, read_bml(block('<wait id="w" duration="1"/>', "second")))
    stage.run(2)
    assert (stage.log.times["first:w:start"], stage.messages) == (pytest.approx(1.5), [])
