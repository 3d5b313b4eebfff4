import numpy as np
import pytest

from tests.body.stage import Stage
from vrguide.bml.actions import Face, FaceLexeme
from vrguide.body.faces import standard_faces

BML_LEXEMES = {
    "OBLIQUE_BROWS": "browInnerUp",
    "RAISE_BROWS": "browOuterUpRight",
    "RAISE_LEFT_BROW": "browOuterUpLeft",
    "RAISE_RIGHT_BROW": "browOuterUpRight",
    "LOWER_BROWS": "browDownLeft",
    "LOWER_LEFT_BROW": "browDownLeft",
    "LOWER_RIGHT_BROW": "browDownRight",
    "RAISE_MOUTH_CORNERS": "mouthSmileLeft",
    "RAISE_LEFT_MOUTH_CORNER": "mouthSmileLeft",
    "RAISE_RIGHT_MOUTH_CORNER": "mouthSmileRight",
    "LOWER_MOUTH_CORNERS": "mouthFrownRight",
    "LOWER_LEFT_MOUTH_CORNER": "mouthFrownLeft",
    "LOWER_RIGHT_MOUTH_CORNER": "mouthFrownRight",
    "OPEN_MOUTH": "jawOpen",
    "OPEN_LIPS": "mouthLowerDownLeft",
    "WIDEN_EYES": "eyeWideLeft",
    "CLOSE_EYES": "eyeBlinkRight",
}
PARTING = ("jawOpen", "mouthLowerDownLeft", "mouthUpperUpLeft", "mouthFunnel")


def lips_apart(stage):
    return sum(stage.face(shape) for shape in PARTING)


@pytest.mark.parametrize(("lexeme", "shape"), [*BML_LEXEMES.items(), ("SMILE", "cheekSquintLeft")])
def test_a_lexeme_shows_at_its_peak_and_then_goes(lexeme, shape):
    stage = Stage()
    (cue,) = stage.play(Face((FaceLexeme(lexeme),), amount=0.7))
    weights = stage.face(shape)
    assert weights[stage.frame(cue.times["attackPeak"])] - weights[0] > 0.4
    assert weights[-1] == pytest.approx(weights[0], abs=0.01)


@pytest.mark.parametrize("sound", "pbm")
@pytest.mark.parametrize("seconds", [0.03, 0.09])
def test_the_lips_close_between_open_vowels_even_in_a_smile(sound, seconds):
    stage = Stage()
    stage.start(Face((FaceLexeme("SMILE"),), amount=1.0))
    stage.run(0.4)
    stage.say(f"ɑɑɑɑ{sound}ɑɑɑɑ", seconds)
    stage.run(9 * seconds)
    apart = lips_apart(stage)
    assert apart[stage.frame(0.4 + 4 * seconds - 0.03) : stage.frame(0.4 + 5 * seconds)].min() < 0.01
    assert stage.face("jawOpen").max() > 0.25


def test_vowels_open_spread_and_round_the_mouth():
    stage = Stage()
    stage.say(["ɑː", "iː", "ʉː"], 0.2)
    stage.run(0.6)
    middles = [stage.frame(time) for time in (0.1, 0.3, 0.5)]
    peaks = [stage.face(shape)[middles].argmax() for shape in ("jawOpen", "mouthStretchLeft", "mouthPucker")]
    assert peaks == [0, 1, 2]


def test_a_consonant_takes_the_rounding_of_the_next_vowel():
    puckers = []
    for word in ("əkuu", "əkii"):
        stage = Stage()
        stage.say(word)
        stage.run(0.135)
        puckers.append(stage.face("mouthPucker")[-1])
    assert puckers[0] > 0.4 > 0.01 > puckers[1]


@pytest.mark.parametrize(("joined", "split"), [(["aʊ"], ["a", "ʊ"]), (["ɔː"], ["ɔ", "ː"])])
def test_a_diphthong_or_long_vowel_may_come_as_one_symbol_or_two(joined, split):
    one, two = Stage(), Stage()
    one.say(joined, 0.3)
    two.say(split, 0.15)
    one.run(0.5)
    two.run(0.5)
    assert one.face("jawOpen") == pytest.approx(two.face("jawOpen"))


def test_every_sound_of_english_and_norwegian_has_its_own_entry():
    assert (
        set("pbtdkɡfvθðszʃʒhmnŋlɫɹrɾjwʔxçʂʈɖɳɭʋiɪeɛæaɑɒɔoʊuʌɜəɐɚᵻyʏøœʉɵ") <= standard_faces().visemes.keys()
    )


def test_the_mouth_closes_in_a_pause_and_when_speech_is_cut_off():
    stage = Stage()
    stage.say("aa____aaaaaaaa")
    stage.run(0.8)
    stage.cues.clear()
    stage.run(0.3)
    apart = lips_apart(stage)
    assert apart[stage.frame(0.36)] == apart[-1] == 0
    assert apart[stage.frame(0.8)] > 0.5
    assert np.abs(np.diff(stage.face("jawOpen")[stage.frame(0.8) :])).max() < 0.1


def test_the_head_moves_with_speech():
    silent, speaking = Stage(), Stage()
    speaking.say("la" * 10)
    silent.run(1.5)
    speaking.run(1.5)
    assert 0.002 < np.abs(speaking.turns("head") - silent.turns("head")).max() < 0.03


def test_the_lips_move_again_on_a_line_that_cuts_off_another():
    stage = Stage()
    stage.say("m" * 30)
    stage.run(1)
    stage.cues.clear()
    stage.say("ɑ" * 10)
    stage.run(0.4)
    assert stage.face("jawOpen")[-1] > 0.35
