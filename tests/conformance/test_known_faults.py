"""Inputs on which other realizers have been reported to fail. Each test names its report."""

import wave

import numpy as np
import pytest

from tests.conformance.audience import STROKED, Report, at, block, degrees_between, film, play, speech
from vrguide.utterance import Line
from vrguide_devices.speech import espeak_engine

STORY = "My father was a farmer, and he had a large barn far from the water."


def words_of(text):
    return espeak_engine.speak(Line(text), pytest.fail).words


def check_talks(shot, start, end):
    """The jaw opens and closes again, several times."""
    jaw = shot.weights("jawOpen")[shot.between(start, end)]
    assert np.ptp(jaw) > 0.15
    assert np.count_nonzero(np.diff(jaw > jaw.mean())) >= 4


def test_a_one_letter_word_lies_between_its_markers(stage):
    """isir/greta 38"""
    report = play(stage, block(speech('See <sync id="x"/>a <sync id="y"/>loom'))).check_faultless("b")
    _, letter, loom = words_of("See a loom")
    assert (report["b:s:x"], report["b:s:y"]) == at((letter.start, loom.start))
    assert report["b:s:x"] < report["b:s:y"] - 0.02


def test_a_mark_after_an_ssml_break_comes_after_the_pause_in_which_the_mouth_rests(stage):
    """isir/greta 39"""
    ssml = '<speech id="s" type="application/ssml+xml">Wait<break time="1s"/><mark name="m"/>now</speech>'
    shot = film(stage, 3, {0: block(ssml)})
    mark = shot.report.check_faultless("b")["b:s:m"]
    assert mark == at(words_of("Wait,")[0].end + 1)
    jaw = shot.weights("jawOpen")
    assert jaw[shot.between(mark - 0.8, mark - 0.2)].max() < 0.03
    assert jaw[shot.between(mark, mark + 0.4)].max() > 0.15


@pytest.mark.parametrize("language", ["en-US", "en-GB"])
def test_the_jaw_moves_with_a_us_and_a_uk_voice(stages, language):
    """ARIA-VALUSPA/AVP 11"""
    shot = film(stages(language=language), 2, {0: block(speech(STORY))}, rate=30)
    assert shot.report.complaints == []
    check_talks(shot, 0, 2)


def test_an_unknown_gesture_is_answered_with_known_ones(stage):
    """ARIA-VALUSPA/AVP 16"""
    ((name, kind, message),) = play(stage, block('<gesture id="g" lexeme="JUGGLE"/>')).complaints
    assert (name, kind) == ("b:g", "CANNOT_CREATE_BEHAVIOR")
    assert "JUGGLE" in message
    assert "BEAT" in message


def test_the_lips_move_again_after_an_interruption(stage):
    """met4citizen/TalkingHead 132"""
    second = block(speech(STORY), "second", 'composition="REPLACE"')
    shot = film(stage, 3.5, {0: block(speech(STORY * 2), "first"), 1: second}, rate=30)
    assert shot.report["first:end"] == at(1)
    start = shot.report["second:s:start"]
    assert start < 1.5
    check_talks(shot, start + 0.3, start + 2)


def test_lip_times_in_the_wrong_unit_are_reported_and_the_mouth_still_moves(stage, tmp_path):
    """met4citizen/TalkingHead 33"""
    said = espeak_engine.speak(Line("Far away"), pytest.fail)
    with wave.open(str(tmp_path / "far.wav"), "wb") as file:
        file.setparams((1, 2, said.rate, 0, "NONE", ""))
        file.writeframes(np.resize(said.samples, said.rate).tobytes())
    (tmp_path / "far.bml").write_text('<bml><lips viseme="Eh" start="500000" end="900000"/></bml>')
    (tmp_path / "say.xml").write_text('<act><bml id="b"><speech id="s" ref="far"/></bml></act>')
    stage.send_file(tmp_path / "say.xml")
    shot = film(stage, 1.5, {}, rate=30)
    assert any("far.bml" in message for _, _, message in shot.report.complaints), shot.report.complaints
    assert shot.report["b:s:end"] - shot.report["b:s:start"] == at(1)
    assert shot.weights("jawOpen").max() > 0.15


def test_with_idle_motion_off_the_head_is_still_and_eye_contact_is_kept(stages):
    """met4citizen/TalkingHead 113, 157 and 31"""
    stage = stages({"guide": {"position": [0, 0, 0], "idle": 0}})
    stage.move_visitor((0.5, 0, 2), eye_height=1.6)
    shot = film(
        stage, 10, {0: block('<gazeShift id="z" target="ego"/>' + speech(f"{STORY} {STORY}"))}, rate=10
    )
    settled = shot.between(shot.report.check_faultless("b")["b:z:end"] + 1, 10)
    head = shot.turns("head")[settled]
    assert np.degrees((head * head[0].inv()).magnitude()).max() < 0.5
    assert np.ptp(shot.places("head")[settled], axis=0).max() < 0.005
    for eye in ("leftEye", "rightEye"):
        assert degrees_between(shot.ahead(eye), (0.5, 1.6, 2) - shot.places(eye))[settled].max() < 2


def test_a_stroke_lands_on_its_word_with_an_offline_voice(stage):
    """met4citizen/TalkingHead 127"""
    marked = speech(STORY.replace("large", '<sync id="m"/>large'))
    shot = film(
        stage, 5, {0: block(marked + '<gesture id="g" lexeme="BEAT" mode="RIGHT_HAND" stroke="s:m"/>')}
    )
    report = shot.report.check_faultless("b")
    word = report["b:s:start"] + words_of(STORY)[9].start
    assert (report["b:s:m"], report["b:g:stroke"]) == at((word, word))
    # The hand is raised, and comes down as the word begins.
    height = shot.places("rightHand")[:, 1]
    raised, struck = np.interp([report["b:g:strokeStart"], word], shot.times, height)
    assert raised > struck + 0.03 > height[0] + 0.1


def test_a_marker_after_an_emoji_falls_on_the_next_word(stage):
    """met4citizen/HeadTTS 4"""
    report = play(stage, block(speech('Hi 👩‍🔧 <sync id="w"/>there'))).check_faultless("b")
    assert report["b:s:w"] == at(words_of("Hi there")[1].start)


def test_a_stroke_on_the_very_start_of_a_speech_plays(stage):
    """Azure-Samples/cognitive-services-speech-sdk 2574"""
    shot = film(
        stage, 3, {0: block(speech("Far away") + '<gesture id="g" lexeme="BEAT" stroke="s:start"/>')}, 20
    )
    report = shot.report.check_faultless("b")
    assert report.points("b:g") == STROKED
    assert report["b:g:stroke"] == at(report["b:s:start"])
    assert max(np.ptp(shot.places(hand)[:, 1]) for hand in ("leftHand", "rightHand")) > 0.1


def test_icelandic_speech_plays_after_a_nod_that_is_written_first(stage):
    """The known issues of CADIA's BML Realizer"""
    shot = film(
        stage, 2.5, {0: '<bml id="b"><head type="NOD"/><speech>Þetta er skáli</speech></bml>'}, rate=30
    )
    report = shot.report.check_faultless("b")
    assert sum(name.endswith(":end") for name in report.times) == 3
    assert np.degrees(np.ptp(np.arcsin(shot.ahead("head")[:, 1]))) > 6
    assert shot.weights("jawOpen").max() > 0.15


def test_two_characters_keep_time_with_each_other(stages):
    """The known issues of CADIA's BML Realizer"""
    stage = stages({"guide": {"position": [0, 0, 0]}, "smith": {"position": [2, 0, 0]}})
    stage.send(block(speech('Is it <sync id="m"/>ready?', "s", 'start="1"'), "ask", 'characterId="guide"'))
    answer = '<head id="h" lexeme="NOD" stroke="ask:s:m"/>' + speech("Yes.", "s", 'start="ask:s:end+0.3"')
    stage.send(block(answer, "answer", 'characterId="smith"'))
    report = Report(stage.run()).check_faultless("ask", "answer")
    assert report["answer:h:stroke"] == at(report["ask:s:m"])
    assert report["answer:s:start"] == at(report["ask:s:end"] + 0.3)
    assert {each.actor for each in report.progress if each.id.startswith("answer")} == {"smith"}
