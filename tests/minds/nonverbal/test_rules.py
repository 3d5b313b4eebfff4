import re
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.bml.stage import block, play
from tests.support.manual import examples
from vrguide.app.annotate import annotate, with_rules
from vrguide.bml.readers.text import read_bml
from vrguide.body.motion import standard_motion
from vrguide.errors import InputError
from vrguide.minds.delivery import Orator
from vrguide.minds.nonverbal.checking import faults
from vrguide.minds.nonverbal.rulebook import standard_rules
from vrguide.site.reader import read_site
from vrguide.site.stage import default_stage
from vrguide.site.story import sentences
from vrguide_scenes import bundled

STAGE = default_stage("any")
WORDS = [phrase for rule in standard_rules().rules for phrase in rule.words.get("en", ())]


@pytest.fixture(scope="module")
def castle():
    return read_site(bundled.site_folders()["sverresborg"])[0]


def gestures(bml):
    return re.findall(r'<gesture [^>]*lexeme="(\w+)"', bml)


def ruled(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return with_rules(STAGE, [tmp_path / name])


def test_the_tutorials_example_beats_frowns_and_looks_away_on_mad(espeak):
    bml = annotate("I was mad at him.", STAGE, "en")
    log = play(espeak, bml)
    assert '<sync id="nv_w2"/>mad' in bml
    assert 'offsetDirection="DOWNLEFT" offsetAngle="30"' in bml
    assert (gestures(bml), log.warnings) == (["CHOP"], [])
    for point in ("chop2:stroke", "nod2:stroke", "lower_brows2:attackPeak", "away2:ready"):
        assert log.times[f"b1:nv_{point}"] == pytest.approx(log.times["b1:s:nv_w2"])


def test_the_standard_rules_name_only_what_a_body_can_do():
    assert [fault for rule in standard_rules().rules for fault in faults(rule, standard_motion(), [])] == []


@pytest.mark.parametrize(
    ("text", "language", "lexemes"),
    [
        ("The gate was NEVER opened.", "en", {"NEGATION", "SHAKE"}),
        ("Porten ble aldri åpnet.", "nb", {"NEGATION", "SHAKE"}),
        ("That is what nobody knows.", "en", {"SHRUG", "RAISE_BROWS"}),
        ("Ja, muren var høy.", "nb", {"NOD", "TALL"}),
    ],
)
def test_words_call_their_behaviour(text, language, lexemes):
    assert lexemes <= set(re.findall(r'lexeme="(\w+)"', annotate(text, STAGE, language)))


@pytest.mark.parametrize("seed", range(4))
def test_what_is_denied_is_not_depicted(seed):
    assert gestures(annotate("The stones were not very large.", STAGE, "en", seed=seed)) == ["NEGATION"]


def test_with_crossed_arms_he_nods_where_he_would_beat():
    free, crossed = (annotate("It was built in 1183.", STAGE, "en", pose) for pose in ("", "CrossedArms"))
    assert (len(gestures(free)), gestures(crossed), '"NOD"' in crossed) == (1, [], True)


@pytest.mark.parametrize(
    ("text", "language", "shown"),
    [("We drank from the well.", "en", 2), ("Very well, then.", "en", 0), ("Vi drakk av brønnen.", "nb", 2)],
)
def test_naming_a_feature_makes_him_look_and_point(castle, text, language, shown):
    assert annotate(text, castle, language).count('target="well"') == shown


@pytest.mark.parametrize("language", ["en", "nb"])
def test_he_gestures_in_most_of_the_castles_sentences_but_not_in_all(castle, language):
    orator = Orator(castle, language, np.random.default_rng(0))
    story = [
        sentence for feature in castle.features for sentence in sentences(castle.story(feature, language))
    ]
    said = ["".join(orator.deliver(sentence).behaviours) for sentence in story]
    assert 0.6 < np.mean(["<gesture" in bml or "<pointing" in bml for bml in said]) < 0.95


def test_no_gesture_comes_three_times_running():
    orator = Orator(STAGE, "en", np.random.default_rng(0))
    lines = [("It was not so.", None)] * 9 + [("Now.", "BECKON")] * 4
    said = "".join("".join(orator.deliver(sentences(text)[0], first).behaviours) for text, first in lines)
    assert max(len(list(run)) for _, run in groupby(gestures(said))) == 2


@settings(max_examples=8, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from([*WORDS, "the", "castle,", "1183"]), min_size=1, max_size=12), st.integers(0, 99)
)
def test_whatever_the_rules_choose_can_be_performed(espeak, words, seed):
    delivery = Orator(STAGE, "en", np.random.default_rng(seed)).deliver(sentences(" ".join(words))[0])
    assert play(espeak, block("".join(delivery.behaviours))).warnings == []


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.text(max_size=60))
def test_any_text_gives_sound_bml(text):
    assert read_bml(annotate(f"So {text}", STAGE, "en")).warnings == ()


def test_the_manuals_rule_works_and_follows_the_posture(tmp_path):
    site = ruled(tmp_path, "nonverbal.toml", examples("docs/manner.md", "toml")[-1])
    made = [gestures(annotate("All day he hammers the iron.", site, "en", pose)) for pose in ("", "Chair")]
    assert made == [["HAMMER"], ["CHOP"]]


def test_the_lower_priority_number_wins(tmp_path):
    rule = '[rules.{0}]\npriority = {1}\nwords.en = "{0}"\ngesture = "{2}"\n'
    for first, second, winner in ((1, 2, "BOW"), (2, 1, "CLAP")):
        text = "format = 1\n" + rule.format("old", first, "BOW") + rule.format("king", second, "CLAP")
        assert gestures(annotate("It was the old king.", ruled(tmp_path, "r.toml", text), "en")) == [winner]


def test_every_fault_of_a_rule_file_is_reported_at_once(tmp_path):
    with pytest.raises(InputError) as raised:
        ruled(tmp_path, "r.toml", 'format = 1\n[rules.a]\ngesture = "WAVVE"\nhead = "NOOD"\npriorty = 1\n')
    assert all(word in str(raised.value) for word in ("rules.a", '"WAVE"', "NOOD", '"priority"'))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<nvb_rules>", "not XML"),
        ("<bml/>", "0 rules"),
        ('<nvb_rules><rule priority="high"/></nvb_rules>', "no priority"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a/>', "entities"),
    ],
)
def test_a_broken_nvbg_file_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        ruled(tmp_path, "rules.xml", text)


def test_an_unknown_clip_is_a_beat_with_a_warning_until_the_table_names_it(tmp_path, capsys):
    rule = '<rule keyword="x" priority="1"><pattern>king</pattern><animation><posture name="HandsAtSide">'
    site = ruled(
        tmp_path, "x.xml", f"<nvb_rules>{rule}<clip>Zork01</clip></posture></animation></rule></nvb_rules>"
    )
    assert gestures(annotate("Long live the king.", site, "en")) == ["BEAT"]
    assert '"Zork01" is unknown' in capsys.readouterr().err
    site = ruled(tmp_path, "r.toml", 'format = 1\nnvbg = ["x.xml"]\n[clips]\nzork01 = "BOW"\n')
    assert (gestures(annotate("Long live the king.", site, "en")), capsys.readouterr().err) == (["BOW"], "")


@pytest.mark.parametrize("name", ["brad", "harmony", "sgtstar", "utah"])
def test_a_real_rule_file_changes_what_he_does(reference_data, espeak, name):
    site = with_rules(STAGE, [reference_data / "bml" / "nvbg" / f"rule_input_{name}.xml"])
    text = "Well then, why would anybody ask me about that, when perhaps the answer depends on you?"
    bml = annotate(text, site, "en")
    assert gestures(bml) not in ([], gestures(annotate(text, STAGE, "en")))
    assert play(espeak, bml).warnings == []
