"""Real speech on the real meshes, at 60 Hz."""

import itertools

import numpy as np
import pytest

from tests.body.lips import lips_of
from tests.body.stage import TICK, Stage
from vrguide.bml.actions import Face, FaceLexeme, Speech
from vrguide.bml.timing import Cue
from vrguide.body import arkit
from vrguide.body.faces import standard_faces
from vrguide.body.speaking import LEAD
from vrguide.utterance import Line
from vrguide_devices.speech import espeak_engine, voices
from vrguide_devices.speech.piper_engine import PiperEngine
from vrguide_scenes.people.cast import CAST

LINE = Line("My men built a map by the bay. Maybe a baby bumps a purple lamp, and five brave men found that.")


@pytest.fixture(scope="module", params=["piper", "espeak"])
def utterance(request):
    if request.param == "espeak":
        return espeak_engine.speak(LINE, pytest.fail)
    voice = voices.DEFAULT_VOICES["en"]
    return PiperEngine(*(voices.local_files(voice) or voices.download(voice))).speak(LINE)


@pytest.fixture(scope="module", params=["NEUTRAL", "JOY"])
def spoken(request, utterance):
    stage = Stage()
    stage.play(Face((FaceLexeme(request.param),), amount=1.0, shift=True))
    stage.cues.append(
        Cue("test", Speech(""), {"start": stage.time, "end": stage.time + utterance.duration}, utterance)
    )
    start = stage.time - LEAD
    stage.run(utterance.duration)

    def faces(sounds):
        spans = [span for span in utterance.phonemes if span.text[0] in sounds and span.start > 0.1]
        return [
            stage.faces[stage.frame(start + span.start - TICK / 2) : stage.frame(start + span.end + TICK / 2)]
            for span in spans
        ]

    return stage, faces


@pytest.mark.parametrize("person", CAST)
def test_the_lips_meet_on_every_p_b_and_m_and_part_on_open_vowels(spoken, person):
    gap, (_, faces) = lips_of(person).gap, spoken
    assert len(faces("pbm")) >= 18
    assert max(min(map(gap, frames)) for frames in faces("pbm")) < 0.2
    assert np.median([max(map(gap, frames)) for frames in faces("aæɑʌ")]) > 7


def test_the_jaw_is_no_quicker_than_a_real_one(spoken):
    """Its full opening is 40 mm, and quick speech takes it to about 300 mm/s."""
    assert 40 * np.abs(np.diff(spoken[0].face("jawOpen"))).max() / TICK < 300


def test_the_lower_lip_rolls_under_the_teeth_on_f_and_v(spoken):
    for frames in spoken[1]("fv"):
        assert max(face.get("mouthRollLower", 0) - face.get("mouthRollUpper", 0) for face in frames) > 0.5


@pytest.mark.parametrize(("word", "least"), [("əstuu", 0.5), ("əmbuu", 0.5), ("əst_uu", None)])
def test_rounding_begins_two_consonants_early_but_not_long_before(word, least):
    stage = Stage()
    stage.say(word)
    stage.run(0.135 - LEAD)
    pucker = stage.face("mouthPucker")[-1]
    assert pucker > least if least else pucker < 0.1


def test_no_two_visemes_look_alike():
    """On the skin, or else by the tongue."""
    lips, tongue = lips_of("warrior"), arkit.PLACES["tongueOut"]
    shapes = {
        viseme.name: lips.points(dict(zip(arkit.NAMES, viseme.shapes, strict=True)))
        for viseme in standard_faces().visemes.values()
        if viseme.shapes[tongue] < 0.3
    }
    assert len(shapes) == 13
    for one, other in itertools.combinations(shapes, 2):
        assert np.linalg.norm(shapes[one] - shapes[other], axis=1).max() > 0.0015, (one, other)
