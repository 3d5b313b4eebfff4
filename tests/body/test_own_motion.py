"""A site's own gestures.toml and postures.toml."""

import json
import re
import tomllib

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from tests.body.stage import Stage, degrees_between
from tests.body.test_postures import moved, shift, still
from tests.support.manual import ROOT
from vrguide.bml.actions import Gesture
from vrguide.body.motion import read_motion, standard_motion
from vrguide.body.posture_reader import read_postures
from vrguide.body.repertoire import read_repertoire, standard_fields
from vrguide.site.fields import Fields
from vrguide.site.problems import SiteError

MANUAL = (ROOT / "docs/gestures.md").read_text(encoding="utf-8")
EXAMPLE = {name: text for text, name in re.findall(r"```toml\n(# (\w+)\.toml\n.*?)```", MANUAL, re.S)}
FORM = "format = 1\n[[gestures.X.forms]]\nready = { wrist = [0, -0.3, 0.6], %s }\n"


def motion_of(folder, encoding="utf-8", **files):
    (folder / "site.toml").touch()
    for name, text in files.items():
        (folder / f"{name}.toml").write_text(text, encoding)
    return read_motion(folder / "site.toml")


def hand_axes(stage, time):
    """Where the right palm and the fingers face."""
    return Rotation.from_quat(stage.turns("rightHand")[stage.frame(time)]).apply([(0, -1, 0), (-1, 0, 0)])


def test_the_manuals_example_is_performed(tmp_path):
    stage = still(motion=motion_of(tmp_path, **EXAMPLE))
    (cue,) = stage.play(Gesture("benediction"))
    assert stage.at("rightHand")[stage.frame(cue.times["stroke"]), 1] > 1.45
    assert degrees_between(hand_axes(stage, cue.times["relax"]), [(0, 0, 1), (0, 1, 0)]).max() < 20
    (cue,) = stage.play(Gesture("SLOW_BOW"))
    assert cue.times["end"] - cue.times["start"] == pytest.approx(4.9)
    assert stage.at("head")[stage.frame(cue.times["stroke"]), 2] > 0.1
    stage.play(shift(None, "Grieving"))
    assert moved(stage, "rightHand") > 0.4 > 0.01 > moved(stage, "leftHand")
    assert "BLESS" not in standard_motion().repertoire.gestures


def test_the_manual_names_every_hand_shape():
    assert [name for name in standard_motion().repertoire.hands if f"`{name}`" not in MANUAL] == []


def test_the_standard_files_pass_the_checks_of_a_sites():
    problems = []
    files = [standard_fields(name, problems) for name in ("gestures.toml", "postures.toml")]
    read_postures(files[1:], read_repertoire(files[:1]).hands)
    for file in files:
        file.pass_over("format")
        file.refuse_strangers()
    assert problems == []


def test_what_is_replaced_shows_wherever_the_standard_uses_it(tmp_path):
    motion = motion_of(
        tmp_path,
        gestures="format = 1\nhands.Open = { curls = [1, 1, 1, 1] }\ngestures.wave.hands = ['left_hand']",
        postures="format = 1\nposes.arms_akimbo.arms = { wrist = [0.2, 0.5, 0.5] }",
    )
    stage = still(motion=motion)
    (cue,) = stage.play(Gesture("GOODBYE"))
    assert cue.action.hand == "LEFT_HAND"
    fist = np.linalg.norm(stage.at("leftMiddleDistal") - stage.at("leftHand"), axis=1)
    assert fist[stage.frame(cue.times["stroke"])] < 0.1
    stage.play(shift(None, "HandsOnHip"))
    assert stage.at("rightHand")[-1, 1] > 1.6


def test_digits_tell_a_sites_names_apart(tmp_path):
    text = "format = 1\ngestures.WAVE_2.like = 'STOP'"
    body = Stage(motion=motion_of(tmp_path, gestures=text)).body
    assert [body.plan(Gesture(name)).action.lexeme for name in ("wave2", "WAVE3")] == ["WAVE_2", "WAVE"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_as_people_save_it(tmp_path, encoding):
    text = 'Format = 1\r\n[[Gestures."Skål".Forms]]\r\nReady = { Wrist = [0, "-0,3", 0.6], Palm = "Up" }'
    stage = still(motion=motion_of(tmp_path, encoding, GESTURES=text))
    (cue,) = stage.play(Gesture("SKÅL"))
    assert degrees_between(hand_axes(stage, cue.times["stroke"])[0], (0, 1, 0)) < 20


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("gestures", "[gestures.X]", "gestures.toml: it does not state its format"),
        ("gestures", "format = 2", "Upgrade vrguide"),
        ("gestures", "format = 1\n[gestures", "not valid TOML"),
        ("gestures", "format = 1\n[gestures.X]", "gestures.X.forms: there are 0"),
        ("gestures", "format = 1\ngestures.X.like = 'WAEV'", 'X.like: there is no gesture "WAEV".*WAVE'),
        ("gestures", "format = 1\ngestures.7.like = 'WAVE'", "cannot be a name"),
        ("gestures", "format = 1\ngestures.BOW.aliases = ['wave']", "is the name of a gesture"),
        ("gestures", "format = 1\ngestures.BOW.seconds = [1, 0, 1, 1, 1]", "stroke 0.1 to 5"),
        ("gestures", "format = 1\ngestures.BOW.period = 0.2", "no time to draw back"),
        ("gestures", "format = 1\ngestures.BOW.hands = ['RIGHT']", "RIGHT_HAND"),
        ("gestures", FORM % "twist = 170", r"X.forms\[1\].ready.twist: 170 .* -90 to 90"),
        ("gestures", FORM % "flex = nan", "ready.flex"),
        ("gestures", FORM % "swivle = 10", "ready.swivle: this setting is unknown.*swivel"),
        ("gestures", FORM % "hand = 'fsit'", "no hand shape.*fist"),
        ("gestures", FORM % "palm = 'up down'", "cancel"),
        ("gestures", FORM % "head = [0, -0.3, 0.3]", "placed twice"),
        ("gestures", "format = 1\n" + "".join(f"hands.h{n} = {{}}\n" for n in range(201)), "more than 200"),
        ("postures", "format = 1\nposes.X.arms = { twist = 3 }", "X.arms.wrist: this setting is missing"),
        ("postures", "format = 1\nposes.X = {}", "sets no part"),
        ("postures", "format = 1\nposes.SITTING.head = {}", "a stance or a pose has this name"),
        ("postures", "format = 1\nposes.X.legs.standing.out = 2", "-0.35 to 0.3"),
        ("postures", "format = 1\nnames = { A = ['B'], B = ['A'] }", "contains itself"),
        ("postures", "format = 1\nnames.A = ['ARMS_AKIMB']", "no pose.*ARMS_AKIMBO"),
        ("postures", "format = 1\nnames.A = ['ARM:OPEN']", "no part"),
        ("postures", "format = 1\n[[descent]]", "descent: this setting is unknown"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_fault_is_named_with_its_place_and_remedy(tmp_path, name, text, words):
    with pytest.raises(SiteError, match=words) as refusal:
        motion_of(tmp_path, **{name: text})
    assert len(refusal.value.problems) == 1
    assert f"{name}.toml" in str(refusal.value)


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


PARSED = {name: tomllib.loads(text) for name, text in EXAMPLE.items()}
ANYTHING = st.recursive(
    st.floats() | st.floats(-1, 1) | st.booleans() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=40, suppress_health_check=[HealthCheck.too_slow])
@given(st.sampled_from([path for path in places(PARSED) if len(path) > 1]), ANYTHING)
def test_any_value_anywhere_is_reported_or_can_be_performed(path, value):
    inner = files = json.loads(json.dumps(PARSED))
    for key in path[:-1]:
        inner = inner[key]
    inner[path[-1]], problems = value, []
    gestures, postures = (
        [standard_fields(f"{name}.toml", problems), Fields(files[name], name, "", problems)]
        for name in PARSED
    )
    repertoire = read_repertoire(gestures)
    read_postures(postures, repertoire.hands)
    assert problems or all(np.isfinite(f.settle).all() for g in repertoire.gestures.values() for f in g.forms)
