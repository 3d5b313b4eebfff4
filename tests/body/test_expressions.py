import numpy as np
import pytest

from tests.body.stage import Stage
from vrguide.bml.actions import ActionUnit, Face, FaceLexeme, Lips, Mood
from vrguide.bml.timing import Failure, Timing
from vrguide.body import arkit
from vrguide.body.faces import standard_faces

FACES = standard_faces()
SMILE, BROWS = (FaceLexeme("SMILE"),), (FaceLexeme("RAISE_BROWS"),)


def shown(*parts, amount=0.5):
    """How each ARKit weight has changed at the peak."""
    stage = Stage(idle=0.0)
    stage.until(stage.start(Face(parts, amount)).times["attackPeak"])
    return {name: stage.face(name)[-1] - stage.face(name)[0] for name in arkit.NAMES}


@pytest.mark.parametrize(
    "part",
    [
        *(FaceLexeme(name) for name in FACES.lexemes if name != "NEUTRAL"),
        *(ActionUnit(number) for number in FACES.units if number < 50),
    ],
    ids=lambda part: str(getattr(part, "lexeme", None) or part.number),
)
def test_every_lexeme_and_unit_shows_at_half_its_amount(part):
    stage = Stage(idle=0.0)
    stage.start(Face((part,)))
    stage.run(0.7)
    assert max(np.ptp(stage.face(name)) for name in arkit.NAMES) > 0.17


@pytest.mark.parametrize(
    "word",
    ["smile", "anger", "sadness", "surprise", "Eyebrows_Raise", "Eyebrows_Frown", "politeness", "Happy"],
)
def test_the_lexemes_of_real_files_are_known(word):
    assert isinstance(Stage().body.plan(Face((FaceLexeme(word),))), Timing)


def test_every_alias_leads_to_a_lexeme_and_hides_none():
    assert set(FACES.aliases.values()) <= FACES.lexemes.keys()
    assert FACES.aliases.keys().isdisjoint(FACES.lexemes)


@pytest.mark.parametrize(("number", "shape"), [(2, "browOuterUp"), (12, "mouthSmile"), (46, "eyeBlink")])
@pytest.mark.parametrize(("side", "other"), [("Left", "Right"), ("Right", "Left")])
def test_a_unit_keeps_to_its_side(number, shape, side, other):
    change = shown(ActionUnit(number, side.upper()))
    assert change[shape + side] > 0.4
    assert change[shape + other] == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize(("number", "joint", "turn"), [(51, "head", 20), (62, "leftEye", -16)])
def test_some_units_turn_the_head_or_the_eyes(number, joint, turn):
    stage = Stage(idle=0.0)
    stage.start(Face((ActionUnit(number),)))
    stage.run(0.5)
    assert stage.yaws(joint)[-1] == pytest.approx(turn, abs=1)


def test_valence_turns_the_mouth_and_arousal_opens_the_eyes():
    assert shown(Mood(1, 0))["mouthSmileLeft"] > shown(Mood(0.4, 0))["mouthSmileLeft"] > 0.1
    assert shown(Mood(-1, 0))["mouthFrownLeft"] > 0.4
    assert shown(Mood(0, 1))["eyeWideLeft"] > 0.4
    assert shown(Mood(0, -1))["eyeBlinkLeft"] > 0.15


@pytest.mark.parametrize("names", ["Ah aa viseme_aa SP_VISEME_2 2", "OO ou W 7", "BMP PP pbm 21"])
def test_visemes_go_by_the_names_of_smartbody_oculus_and_sapi(names):
    first, *others = (shown(Lips(name)) for name in names.split())
    assert max(first.values()) > 0.2
    assert all(other == first for other in others)


def test_all_the_oculus_and_sapi_visemes_are_known():
    oculus = ["sil", "PP", "FF", "TH", "DD", "kk", "CH", "SS", "nn", "RR", "aa", "E", "ih", "oh", "ou"]
    assert {*map(str.upper, oculus), *map(str, range(22))} <= FACES.lips.keys()


def test_the_peak_overshoots_the_amount_that_is_held():
    stage = Stage(idle=0.0)
    (cue,) = stage.play(Face((FaceLexeme("OPEN_MOUTH"),), overshoot=0.5))
    peak, held = stage.face("jawOpen")[[stage.frame(cue.times[p]) for p in ("attackPeak", "relax")]]
    assert peak / held == pytest.approx(1.5, abs=0.02)


def test_overlapping_faces_add_up_and_are_limited_smoothly():
    stage = Stage(idle=0.0)
    assert not stage.body.plan(Face(SMILE)).claims
    for delay in (0.0, 0.3, 0.6):
        stage.start(Face(BROWS, 0.4), delay)
    stage.run(1.0)
    brow = stage.face("browInnerUp")
    assert brow[stage.frame(0.3)] < brow[stage.frame(0.6)] < brow[-1] <= 1
    assert np.abs(np.diff(brow, 2)).max() < 0.015


def test_a_shift_stays_until_the_next_and_other_faces_return_to_it():
    stage = Stage(idle=0.0)
    stage.play(Face(BROWS, shift=True))
    stage.play(Face(BROWS + SMILE))
    stage.run(0.1)
    assert stage.face("browInnerUp")[-1] == pytest.approx(0.45, abs=0.01)
    stage.play(Face((FaceLexeme("NEUTRAL"),), shift=True))
    assert stage.face("browInnerUp")[-1] == pytest.approx(0, abs=0.01)
    assert np.abs(np.diff(stage.face("browInnerUp"))).max() < 0.1


def test_an_interrupted_face_fades():
    stage = Stage(idle=0.0)
    stage.start(Face(BROWS, 1.0))
    stage.run(0.5)
    stage.cues.clear()
    stage.run(0.5)
    assert stage.face("browInnerUp")[-1] == 0
    assert np.diff(stage.face("browInnerUp")).min() > -0.1


def test_repeated_blinks_shut_the_eyes_again_and_again():
    stage = Stage(idle=0.0)
    stage.play(Face((FaceLexeme("REPEATED_BLINK"),)))
    shut = stage.face("eyeBlinkLeft") > 0.9
    assert np.count_nonzero(shut[1:] & ~shut[:-1]) >= 3


@pytest.mark.parametrize(
    ("part", "words"),
    [
        (FaceLexeme("SUPRISE"), ["Did you mean SURPRISE?", "OBLIQUE_BROWS"]),
        (ActionUnit(99), ["AU99", "AU12"]),
        (Lips("Kgg"), ["Did you mean KG?", "BMP"]),
    ],
)
def test_an_unknown_word_is_refused_with_the_nearest_and_the_known(part, words):
    refusal = Stage().body.plan(Face((*SMILE, part)))
    assert refusal.type == Failure.CANNOT_CREATE_BEHAVIOR
    assert all(word in refusal.message for word in words)
