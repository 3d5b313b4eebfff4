import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.bml.stage import block
from vrguide.bml.actions import Locomotion, Speech
from vrguide.bml.block import Moment
from vrguide.bml.feedback import as_xml
from vrguide.bml.readers.attributes import read_moment
from vrguide.bml.readers.text import MOST_PARTS, read_bml
from vrguide.files import decode

GOOD = block(
    '<speech id="s" start="1"><text>Hi <sync id="m"/>you</text></speech>'
    '<required><gaze id="z" target="t" offsetAngle="5" ready="s:m-0.2"/></required>'
    '<constraint><before ref="s:end"><sync ref="z:end"/></before></constraint>'
)


def action(content):
    return read_bml(block(content)).block.behaviours[0].action


@pytest.mark.parametrize(
    ("expression", "moment"),
    [
        ("2.5", Moment("bml", "start", 2.5)),
        ("g1:stroke", Moment("g1", "stroke")),
        (" g1:stroke - .2 ", Moment("g1", "stroke", -0.2)),
        ("b7:g-1:3+1", Moment("g-1", "3", 1, "b7")),
    ],
)
def test_sync_expressions(expression, moment):
    assert read_moment(expression) == moment


def test_markers_fall_before_the_next_word_whatever_stands_between():
    text = 'Hi 👩‍🔧 <sync id="a"/>there<sync id="b"/>. Wait<sync id="c"/>now &amp; then<sync id="d"/>'
    markers = (("a", 2), ("b", 3), ("c", 4), ("d", 7))
    assert action(f'<speech id="s"><text>{text}</text></speech>') == Speech(
        "Hi 👩‍🔧 there. Wait now & then", markers
    )


def test_a_gaze_offset_is_split_into_right_and_up():
    gaze = action('<gaze id="z" target="t" offsetAngle="10" offsetDirection="downleft" influence="NECK"/>')
    assert gaze.offset == pytest.approx((-math.radians(10) / math.sqrt(2),) * 2)
    assert gaze.influence == "SHOULDER"


def test_our_locomotion_attributes():
    walk = action('<locomotion id="w" target="t" vgs:proximity="2" vgs:facing="ego" vgs:stepFree="true"/>')
    assert walk == Locomotion("t", proximity=2, facing="ego", step_free=True)


def test_a_misspelt_attribute_is_ignored_with_its_line_and_a_suggestion():
    reading = read_bml(block('\n\n<head id="h" lexeme="NOD" strok="1"/>'), "nod.xml")
    (warning,) = reading.warnings
    assert (len(reading.block.behaviours), warning.type) == (1, "CUSTOM_ATTRIBUTE_NOT_SUPPORTED")
    assert warning.message.startswith("nod.xml line 3: ")
    assert warning.message.endswith('Did you mean "stroke"?')


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_any_usual_encoding_reads_the_same_whatever_is_declared(encoding):
    text = '<?xml version="1.0" encoding="UTF-8"?>\r\n' + block(
        '<speech id="s"><text>Þórir på Ås</text></speech>'
    )
    assert read_bml(decode(text.encode(encoding))).block.spoken_texts() == ["Þórir på Ås"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "nod please",
        "<bml/>",
        "<html id='b'/>",
        block('<head id="h" lexeme="NOD">'),
        block('<head id="h" lexeme="NOD" start="soon"/>'),
        block('<head id="h" lexeme="NOD" start="1e999"/>'),
        block("", composition="SHUFFLE"),
        block("<a>" * 5000 + "</a>" * 5000),
        block('<wait id="w"/>' * (MOST_PARTS + 1)),
    ],
    ids=range(10),
)
def test_a_block_that_cannot_be_read_is_refused_with_one_warning(text):
    reading = read_bml(text)
    assert reading.block is None
    assert [(warning.type, warning.refused) for warning in reading.warnings] == [("PARSING_FAILURE", True)]


def test_an_entity_never_brings_in_a_file(tmp_path):
    (tmp_path / "private.txt").write_text("private words")
    doctype = f'<!DOCTYPE bml [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    reading = read_bml(doctype + block('<speech id="s"><text>&e;</text></speech>'))
    assert reading.block is None
    assert "private words" not in reading.warnings[0].message


@given(at=st.integers(0, len(GOOD)), cut=st.integers(0, 12), junk=st.text(max_size=6))
def test_damaged_text_gives_a_block_or_a_warning_that_can_be_sent(at, cut, junk):
    reading = read_bml(GOOD[:at] + junk + GOOD[at + cut :])
    assert reading.block or reading.warnings
    assert all(as_xml(warning).startswith("<warningFeedback") for warning in reading.warnings)


def test_no_real_file_of_any_dialect_breaks_the_reader(reference_data):
    readings = [read_bml(decode(file.read_bytes())) for file in (reference_data / "bml").glob("*/*")]
    assert all(reading.block or reading.warnings for reading in readings)
    assert sum(1 for reading in readings if reading.block and not reading.warnings) >= 15
