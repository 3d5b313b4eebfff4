"""What RealizerTester leaves out: fitted speech, walks that are waited for, and motion when interrupted."""

import numpy as np
import pytest

from tests.conformance.audience import Report, at, block, film, play, speech

MARKED = 'My father had a farm, <sync id="m"/>far from the water.'
FASTEST = {"leftHand": 4.0, "rightHand": 4.0, "head": 2.5, "hips": 2.5}  # metres a second, for a calm person


@pytest.mark.parametrize("stretch", [0.7, 1.5])
def test_the_lips_keep_to_a_speech_that_is_fitted_to_given_times(stages, stretch):
    def jaw(attributes):
        stage = stages({"guide": {"position": [0, 0, 0], "idle": 0}})
        shot = film(stage, 6, {0: block(speech(MARKED, "s", attributes))}, rate=30)
        report = shot.report.check_faultless("b")
        shares = np.linspace(0, report["b:s:end"], 100)
        return report, np.interp(shares, shot.times, shot.weights("jawOpen"))

    natural, own = jaw("")
    fitted, stretched = jaw(f'start="0" end="{stretch * natural["b:s:end"]:.3f}"')
    assert fitted["b:s:m"] == at(stretch * natural["b:s:m"])
    assert np.corrcoef(own, stretched)[0, 1] > 0.9


def test_a_pointing_waits_for_a_walk_that_takes_longer(stage):
    content = '<locomotion id="w" target="ego"/><pointing id="p" target="box" start="w:end"/>'
    stage.move_visitor((0, 0, 5))
    planned = play(stage, block(content)).check_faultless("b")
    stage.reset()
    stage.move_visitor((0, 0, 5))
    stage.send(block(content))
    feedback = stage.step(1)
    stage.move_visitor((0, 0, 10))
    report = Report(feedback + stage.run()).check_faultless("b")
    assert report["b:p:start"] == at(report["b:w:end"])
    assert report["b:w:end"] > planned["b:w:end"] + 2


@pytest.mark.parametrize(
    "content",
    [
        '<gesture id="x" lexeme="BEAT" mode="BOTH_HANDS" start="0" stroke="1" end="3"/>',
        '<pointing id="x" target="door" start="0" end="4"/>',
        '<gaze id="x" target="door" influence="WAIST" start="0" end="4"/>',
        '<head id="x" lexeme="SHAKE" amount="1" repetition="3" start="0" end="3"/>',
        '<posture id="x" start="0" end="6"><stance type="CROUCHING"/></posture>',
        '<posture id="x" start="0" end="6"><pose part="ARMS" lexeme="ARMS_CROSSED"/></posture>',
        '<locomotion id="x" target="door"/>',
    ],
)
def test_an_interrupted_behaviour_is_let_go_without_a_jump(stage, content):
    shot = film(stage, 3.5, {0: block(content), 1.1: block("", "cut", 'composition="REPLACE"')})
    assert shot.report["b:end"] == at(1.1)
    for joint, fastest in FASTEST.items():
        velocity = 60 * np.diff(shot.places(joint), axis=0)
        assert np.linalg.norm(velocity, axis=1).max() < fastest
        assert np.linalg.norm(np.diff(velocity, axis=0), axis=1)[shot.between(1.05, 4)[2:]].max() < 0.6
    head = shot.turns("head")
    assert np.degrees((head[1:] * head[:-1].inv()).magnitude()).max() < 7
    for hand in ("leftHand", "rightHand"):
        assert shot.places(hand)[-1, 1] == pytest.approx(shot.places(hand)[0, 1], abs=0.06)


@pytest.mark.parametrize(
    ("words", "pause_first"),
    [
        ('<mark name="m"/><break time="2s"/>Go on', False),
        ('<break time="2s"/><mark name="m"/>Go on', True),
        ('Go <mark name="m"/><break time="2s"/>on', False),
        ('Go on<mark name="m"/><break time="2s"/>', False),
        ('Go on<break time="2s"/><mark name="m"/>', True),
    ],
)
def test_a_mark_keeps_its_side_of_a_break(stage, words, pause_first):
    report = play(stage, block(f'<speech id="s" type="application/ssml+xml">{words}</speech>'))
    report.check_faultless("b")
    assert report["b:s:end"] > 2
    assert (report["b:s:m"] > 1.9) == pause_first


@pytest.mark.parametrize(
    "shift",
    ['<gazeShift {} target="box"/>', '<postureShift {}><stance type="SITTING"/></postureShift>'],
)
def test_a_shift_may_start_and_end_at_one_time(stage, shift):
    report = play(stage, block(shift.format('id="x" start="1" end="1"'))).check_faultless("b")
    assert (report["b:x:start"], report["b:x:end"]) == at((1, 1))
