from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.manual import examples
from vrguide import Stage
from vrguide.app.annotate import annotate
from vrguide.bml.actions import Face, Gesture, Head, Speech
from vrguide.bml.readers.files import read_file
from vrguide.bml.readers.seq import read_seq
from vrguide.bml.readers.text import read_bml
from vrguide.errors import InputError
from vrguide.minds.nonverbal.annotation import annotated
from vrguide.site.stage import default_stage
from vrguide.visit.playscript import Playscript
from vrguide_devices.remote.vhmsg import parse_request

STAGE = default_stage("any")
MAD = '<speech id="s">I was mad at him.</speech>'


def lexemes(reading):
    actions = [one.action for block in annotated(reading, STAGE, "en").blocks for one in block.behaviours]
    faces = {part.lexeme for action in actions if isinstance(action, Face) for part in action.parts}
    return faces | {action.lexeme for action in actions if isinstance(action, Gesture | Head)}


def test_the_manuals_fml_makes_him_proud():
    assert {"CONTENT", "SELF", "UP"} <= lexemes(read_bml(examples("docs/manner.md", "xml")[0]))


def test_every_real_fml_file_moves_him(reference_data):
    rows = (row.split("\t") for row in (reference_data / "bml" / "index.tsv").read_text().splitlines())
    files = [reference_data / "bml" / row[0] for row in rows if row[1:3] == ["fml-apml", "yes"]]
    assert len(files) >= 10
    for file in files:  # the conformance tests play each
        assert lexemes(read_file(file)), file
        assert annotated(read_file(file), STAGE, "en").warnings == (), file
        assert read_bml(annotate(str(file), STAGE, "en")).warnings == (), file


def test_fml_is_performed_on_its_words():
    with Stage() as stage:
        stage.send(f"<act><fml/>{MAD}</act>")
        times = {one.id.partition(":")[2]: one.time for one in stage.run()}
    assert times["nv_chop2:stroke"] == pytest.approx(times["s:nv_w2"])


def test_vrexpress_gets_behaviour_and_vrspeak_does_not():
    request = f"guide ALL m1 <act><bml>{MAD}</bml></act>"
    assert "CHOP" in lexemes(read_seq(f"0 vrExpress {request}"))
    assert lexemes(read_seq(f"0 vrSpeak {request}")) == set()
    assert parse_request(f"vrExpress {request}").express
    assert all(part in annotate(f"vrExpress {request}", STAGE, "en") for part in ('"CHOP"', 'Id="guide"'))


@pytest.mark.parametrize(
    "text",
    [
        '<bml id="b" composition="APPEND"><wait id="w" duration="1"/><speech id="s" start="w:end+1">'
        '<prosody rate="80%">I was <sync id="a"/>mad <break time="1s"/> at him.</prosody></speech></bml>',
        f'<bml id="b"><required>{MAD}</required></bml>',
        '<bml id="b" xmlns:e="http://www.bml-initiative.org/bml/coreextensions-1.0">'
        f'{MAD}<e:faceFacs id="f" au="1"/></bml>',
    ],
)
def test_annotate_keeps_what_the_author_wrote(text):
    def own(one):
        if isinstance(action := one.action, Speech):
            markers = tuple(marker for marker in action.markers if not marker.id.startswith("nv"))
            action = replace(action, markers=markers, language=None)
        return replace(one, action=action, line=1)

    reading, (before,) = read_bml(annotate(text, STAGE, "en")), read_bml(text).blocks
    (after,) = reading.blocks
    assert (reading.warnings, after.id, after.composition) == ((), "b", before.composition)
    assert [own(one) for one in after.behaviours if not one.id.startswith("nv")] == list(before.behaviours)
    assert "nv_chop2" in [one.id for one in after.behaviours]


def test_annotate_obeys_spans_and_warns_of_a_link_to_nowhere(capsys):
    written = annotate("It is over there. He was [WAVE] mad [/WAVE] at [it](moon).", STAGE, "en")
    assert 'lexeme="WAVE" stroke="s:nv_w6"' in written
    assert 'no target "moon"' in capsys.readouterr().err


@pytest.mark.parametrize("fml", ["", "<fml/>"])
def test_an_act_without_a_bml_keeps_the_behaviours_beside_its_speech(fml):
    assert lexemes(read_bml(f'<act>{fml}{MAD}<head type="SHAKE"/></act>')) == {"SHAKE"}


def test_an_unknown_intention_is_a_beat_with_a_warning():
    reading = read_bml(f'<act><fml><mystery type="x"/></fml>{MAD}</act>')
    assert "BEAT" in lexemes(reading)
    (warning,) = annotated(reading, STAGE, "en").warnings
    assert "<mystery" in warning.message


def test_in_a_script_the_rules_add_only_to_what_the_author_left_free():
    script = read_bml(f'<bml id="b">{MAD}<gesture id="g" lexeme="WAVE"/></bml>')
    assert lexemes(script) == {"WAVE"}
    assert lexemes(Playscript.of(script, STAGE, "en").reading) == {"WAVE", "NOD", "LOWER_BROWS"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" ", "no words"), ("a " * 3000, "5000"), ("<fml-apml><bml>", "line 1"), ("no.xml", "no.xml")],
)
def test_what_cannot_be_annotated_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        annotate(text, STAGE, "en")


_VALUES = st.sampled_from(["", "0", "-3", "1e99", "nan", "s:a", "s:a-0.2", "s:end+1", "joy", "x_y", "ego"])


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.sampled_from(["emotion", "beat", "gaze", "laugh", "other"]),
    st.dictionaries(st.sampled_from(["type", "start", "end", "intensity", "target"]), _VALUES),
    st.sampled_from(["", '<speech id="s">One <tm id="a"/></speech>', MAD]),
)
def test_any_fml_gives_a_block(kind, attributes, speech):
    written = " ".join(f'{name}="{value}"' for name, value in attributes.items())
    reading = read_bml(f"<fml-apml><bml>{speech}</bml><fml><{kind} {written}/></fml></fml-apml>")
    (block,) = annotated(reading, STAGE, "en").blocks
    assert (block.intents, len(block.speeches())) == (None, bool(speech))
