from math import radians

import pytest

from tests.bml.readers.samples import act, action, behaviour, core, draft, faults
from vrguide.bml import actions as a
from vrguide.bml.block import SUBCONSCIOUS, Persistence
from vrguide.bml.readers.text import read_bml

EXT = 'xmlns:x="http://www.bml-initiative.org/bml/coreextensions-1.0"'
STANDARD = {
    '<faceLexeme lexeme="raise_brows" overshoot="0.2"/>': a.Face((a.FaceLexeme("RAISE_BROWS"),), 0.5, 0.2),
    f'<x:faceFacs {EXT} au="12" side="LEFT" amount="1"/>': a.Face((a.ActionUnit(12, "LEFT"),), 1),
    '<ext:faceVA valence="-0.5" arousal="1"/>': a.Face((a.Mood(-0.5, 1),), 1),
    '<faceShift><lexeme lexeme="OPEN_LIPS" amount="0.4"/><ext:facs au="1"/></faceShift>': a.Face(
        (a.FaceLexeme("OPEN_LIPS", 0.4), a.ActionUnit(1)), shift=True
    ),
    '<gazeShift target="-1,1.5,2" influence="NECK"/>': a.Gaze("-1 1.5 2", "SHOULDER", shift=True),
    '<gaze wander="40" target="ego"/>': a.Gaze("ego", wander=radians(40)),
    "<gaze/>": a.Gaze(None),
    '<headDirectionShift target="t"/>': a.HeadDirection("t"),
    '<head lexeme="Y" repetition="3" amount="0,25"/>': a.Head("SHAKE", 3, 0.25),
    '<pointing target="t" mode="LEFT_HAND"/>': a.Pointing("t", "LEFT_HAND"),
    '<gesture lexeme="hammer" vgs:repetition="4" vgs:speed="2"/>': a.Gesture("HAMMER", None, 4, 2),
    '<gesture lexeme="BEAT"><description priority="1" type="murml"><x/></description></gesture>': a.Gesture(
        "BEAT"
    ),
    '<postureShift><stance type="SITTING"/><pose type="ARMS" lexeme="ARMS_OPEN"/></postureShift>': a.Posture(
        "SITTING", (("ARMS", "ARMS_OPEN"),), shift=True
    ),
    '<locomotion target="t" manner="run" vgs:proximity="2" vgs:facing="ego" vgs:speed="6"/>': (
        a.Locomotion("t", "RUN", 2, "ego", 6)
    ),
    '<locomotion target="t" vgs:stepFree="true"/>': a.Locomotion("t", step_free=True),
    '<wait max-wait="2"/>': a.Wait(2),
    "<vgs:walk/>": a.Halt(),
    "<vgs:walking/>": a.Query("walking"),
    "<vgs:position/>": a.Query("position"),
    '<vgs:create name="n" model="m" location="1 2" facing="ego"/>': a.Create("n", "m", "1 2", "ego"),
    "<vgs:destroy/>": a.Destroy(),
    '<speech vgs:text="smithy.hello"/>': a.Speech("", row="smithy.hello"),
    '<bmla:interrupt target="x" include="s, g" exclude="h"/>': a.Interrupt("x", ("s", "g"), ("h",)),
    '<bmlt:activate target="x"/>': a.Activate("x"),
}
OLDER = {
    '<HEAD Action="ROTATION" ROTATION="x" repeats="0.5" velocity="2"/>': a.Head("NOD", 0.5, 0.5, 0.5),
    '<head type="ORIENT" target="t"/>': a.Gaze("t", joints=("NECK", "HEAD"), priority_joint="HEAD"),
    '<gesture type="BEAT" hand="left"/>': a.Gesture("BEAT", "LEFT_HAND"),
    '<gesture type="lexicalized" lexeme="wave"/>': a.Gesture("WAVE"),
    '<gesture lexeme="DEICTIC" type="YOU"/>': a.Gesture("YOU"),
    '<gesture type="POINT" target="t"/>': a.Pointing("t"),
    '<gesture name="Some_Clip"/>': a.Animation("Some_Clip"),
    '<sbm:animation name="Clip" speed="2" loop="true" priority="3"/>': a.Animation("Clip", 2, loop=True),
    '<face type="facs" au="au_4" side="right"/>': a.Face((a.ActionUnit(4, "RIGHT"),)),
    '<face type="EYEBROWS" side="LEFT" amount="-0.7"/>': a.Face((a.FaceLexeme("LOWER_LEFT_BROW"),), 0.7),
    '<lips viseme="Ow" articulation="0.8"/>': a.Face((a.Lips("Ow"),), 0.8),
    '<posture stance="standing" shape="open" part="lower"/>': a.Posture("STANDING", (("LEGS", "LEGS_OPEN"),)),
    '<legs posture="sit"/>': a.Posture("SITTING"),
    '<greta:torso xmlns:greta="x" lexeme="BodyLean"/>': a.Posture(None, (("WHOLEBODY", "LEANING_FORWARD"),)),
    '<body posture="HandsAtSide"/>': a.Posture(None, (("WHOLEBODY", "HANDSATSIDE"),)),
    '<body approach="t" proxemics="1"/>': a.Locomotion("t", proximity=1),
    '<locomotion target="1 2" manner="sbm:step" facing="90"/>': a.Locomotion(
        "1 2", "STEP", yaw=radians(90), steps=1
    ),
    '<gaze sbm:target-pos="100 170 50" sbm:joint-range="EYES chest" sbm:joint-speed="90 180"/>': a.Gaze(
        "1 1.7 0.5", joints=("CHEST", "NECK", "HEAD", "EYES"), speeds=(radians(90), radians(90), radians(180))
    ),
    '<gaze target="t"><lumbar pitch="1"/><sbm:back heading="2" pitch-min="3" blend="0.5"/></gaze>': a.Gaze(
        "t", keys=(a.GazeKey("BACK", 0, radians(2), 0, 0.5, radians(3)),)
    ),
    '<gaze sbm:handle="h" sbm:fade-out="1"/>': a.Halt("h"),
    '<saccade finish="true"/>': a.Saccade("STILL"),
    '<saccade direction="90" magnitude="4"/>': a.Saccade(direction=radians(90), magnitude=radians(4)),
    '<sbm:event message="sb quit()"/>': a.Emit("sb quit()"),
    '<sbm:interrupt act="a 1"/>': a.Interrupt("a_1"),
}


@pytest.mark.parametrize("element", STANDARD)
def test_the_elements_of_the_standard_and_its_extensions(element):
    assert action(core(element)) == STANDARD[element]


@pytest.mark.parametrize("element", OLDER)
def test_the_elements_of_the_older_dialects(element):
    assert action(act(element)) == OLDER[element]


@pytest.mark.parametrize(
    ("attributes", "right", "up"),
    [
        ('offsetAngle="10"', 10, 0),
        ('offsetAngle="10" offsetDirection="downleft"', -(50**0.5), -(50**0.5)),
        ('offsetAngle="10" offsetDirection="POLAR" polarAngle="180"', 0, -10),
        ('angle="10" direction="POLAR 0"', 0, 10),
        ('direction="POLAR -90"', -30, 0),
    ],
)
def test_a_gaze_offset_is_split_into_right_and_up(attributes, right, up):
    assert action(act(f'<gaze target="t" {attributes}/>')).offset == pytest.approx(
        (radians(right), radians(up))
    )


@pytest.mark.parametrize(
    ("text", "persistence"),
    [
        (act('<gaze target="t"/>'), Persistence.OUTLIVES_BLOCK),
        ('<bml><body posture="p"/></bml>', Persistence.OUTLIVES_BLOCK),
        (draft('<gaze target="t" sbm:roll="1"/>'), Persistence.OUTLIVES_BLOCK),
        (draft('<posture stance="sitting"/>'), Persistence.HOLDS_BLOCK),
        (draft('<posture stance="sitting" end="3"/>'), None),
        (draft('<posture><stance type="SITTING"/></posture>'), None),
        (draft('<gaze target="t"/>'), None),
        (core('<gaze target="t"/>'), None),
        (act('<gaze target="t" relax="2"/>'), None),
        (act('<gaze id="z" target="t"/><head type="NOD" start="z:end"/>'), None),
    ],
)
def test_what_persists(text, persistence):
    assert behaviour(text).persistence is persistence


def test_who_wins_a_body_part():
    assert behaviour(act('<vgs:walk target="t"/>')).takes_over
    assert behaviour(act('<speech policy="interrupt">Hi</speech>')).takes_over
    assert behaviour(core('<head lexeme="NOD" vgs:priority="subconscious"/>')).priority == SUBCONSCIOUS
    assert behaviour(act('<head type="NOD" priority="5"/>')).priority is None


@pytest.mark.parametrize(
    ("element", "kind", "ending", "plays"),
    [
        ('<head id="x" lexeme="NOD" strok="1"/>', "CUSTOM_ATTRIBUTE_NOT_SUPPORTED", 'mean "stroke"?', True),
        ('<head id="x" lexeme="NOD" amount="7"/>', "PARSING_FAILURE", "from -1 to 1.", True),
        ('<head id="x" lexeme="NOD" amount="much"/>', "PARSING_FAILURE", "from -1 to 1.", False),
        ('<gesure id="x"/>', "CUSTOM_BEHAVIOR_NOT_SUPPORTED", 'mean "gesture"?', False),
        ('<sbm:constraint id="x"/>', "CUSTOM_BEHAVIOR_NOT_SUPPORTED", "", False),
        ('<head id="x" xmlns="urn:other"/>', "CUSTOM_BEHAVIOR_NOT_SUPPORTED", "its prefix.", False),
        ('<gaze id="x" traget="t"/>', "PARSING_FAILURE", '"target" by "traget"?', False),
        ('<vgs:walk id="x" targt="t"/>', "PARSING_FAILURE", '"target" by "targt"?', False),
        ('<gaze id="x" target="t" influence="WAST"/>', "PARSING_FAILURE", 'mean "WAIST"?', False),
        ('<gesture id="x"><description type="murml"/></gesture>', "CANNOT_CREATE_BEHAVIOR", "", False),
    ],
)
def test_a_fault_costs_only_its_part_and_says_where_it_is(element, kind, ending, plays):
    reading = read_bml(core(f'<wait id="w"/>\n\n{element}'), "nod.xml")
    assert faults(reading) == [("b:x", kind, False)]
    assert reading.warnings[0].message.startswith("nod.xml line 3: ")
    assert reading.warnings[0].message.endswith(ending)
    assert len(reading.blocks[0].behaviours) == 1 + plays
