import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.bml.readers.exercise import check, exercise, furnish
from tests.bml.readers.samples import act, action, blocks, core, draft, faults
from vrguide.bml.readers import limits
from vrguide.bml.readers.files import read_file
from vrguide.bml.readers.text import read_bml
from vrguide.errors import InputError

SYNC = '<sync ref="1"/>'
MANUAL = (Path(__file__).parents[3] / "docs" / "bml-dialects.md").read_text(encoding="utf-8")
EXAMPLES = [text.encode() for text in re.findall(r"^```(?:xml|seq).*?\n(.*?)^```", MANUAL, re.M | re.S)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return furnish(tmp_path_factory.mktemp("damage"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_any_usual_encoding_reads_the_same_whatever_is_declared(encoding, tmp_path):
    text = '<?xml version="1.0" encoding="UTF-16"?>\r\n' + act("<speech>Þórir på Ås</speech>")
    (tmp_path / "a.xml").write_bytes(text.encode(encoding))
    assert read_file(tmp_path / "a.xml").blocks[0].speeches()[0].text == "Þórir på Ås"


def test_files_that_were_joined_with_their_declarations_and_doctypes_keep_their_lines():
    head = '<?xml version="1.0"?>\n<!DOCTYPE bml SYSTEM "bml.dtd" [\n]><!-- a -- b -->\n'
    assert [block.line for block in blocks(f"\n{head}<bml/>\n{head}<bml/>")] == [5, 9]


def test_html_characters_and_a_lone_ampersand_are_text():
    assert action(act("<speech>p&aring; <![CDATA[&aring;]]></speech>")).text == "på &aring;"
    reading = read_bml(act("<speech>salt & bread</speech>"))
    assert (reading.blocks[0].speeches()[0].text, len(reading.warnings)) == ("salt & bread", 1)


@pytest.mark.parametrize("root", ["{}", "<vgs:script>{}</vgs:script>"])
@pytest.mark.parametrize(
    "broken",
    [
        '<bml id="x"><head></bml>',
        '<bml id="x"><head></HEAD></bml>',
        '<bml id="x"><head/>',
        '<bml id="x" a=1></bml>',
        '<bml id="x"><speech></bml></speech></bml>',
        '<vgs:block id="x" time=1><bml/></vgs:block>',
    ],
)
def test_a_broken_block_costs_only_itself(root, broken):
    reading = read_bml(root.format(f'<bml id="a"/>\n{broken}\n<bml id="c"/>'))
    assert [(block.id, block.line) for block in reading.blocks] == [("a", 1), ("c", 3)]
    assert faults(reading) == [("x", "PARSING_FAILURE", True)]


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        ('<head id="h" lexeme=NOD/>', "lexeme in <head> has no quotes"),
        ('<head id="h" lexeme/>', "lexeme in <head> has no value"),
        ('<head id="h"lexeme="NOD"/>', "no space before lexeme"),
        ('<head id="h" id="i"/>', "id is written twice"),
        ('<head id="h lexeme="NOD"/>', "id in <head> lacks its closing quote"),
        ('<head lexeme="NOD/><wait/>', "lexeme in <head> lacks its closing quote"),
        ('<head lexeme="NOD" <wait/>', '<head> lacks its ">"'),
        ("<speech>3 < 4</speech>", 'Write "&lt;"'),
        ("<!-- <wait/>", "comment is never closed"),
        ('<head id="h", lexeme="NOD"/>', 'near "<head id="h", lexeme='),
    ],
)
def test_a_slip_of_the_hand_is_named(slip, said):
    (warning,) = read_bml(core(f"\n{slip}")).warnings
    assert warning.message.startswith("line 2: ")
    assert said in warning.message


def test_a_block_pasted_from_a_paper_reads_like_a_typed_one():
    words = "<text>Say a=“b”, <sync id={}/>it’s\xa0so</text></speech>"
    typed = '<speech id="s">' + words.format('"m"') + '<head id="it’s" lexeme="NOD" start="s:m-0.2"/>'
    pasted = (
        "\u200b<speech\xa0id=“s”>" + words.format("‘m’") + '<head id="it’s" lexeme=”NOD” start="s:m − 0.2"/>'
    )
    assert blocks(core(pasted)) == blocks(core(typed))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (core('<speech id="s"><text>A <snyc id="m"/>b<br/></text></speech>'), 'Did you mean "sync"?'),
        (core(f"<constraint><synchronize>{SYNC}</synchronize></constraint>"), "fewer than two points"),
        (core('<constraint><before ref="1"/></constraint>'), "fewer than two points"),
        (core('<wait id="w"/><bml id="c"/>'), "Put it after that block"),
        (core("<bmlt:facekeyframe/>"), "put a standard behaviour in its place"),
        (core('<bmla:interupt target="a"/>'), 'Did you mean "interrupt"?'),
        ('<vgs:block id="a"/><vgs:block id="a"/>', 'the id "a" is used twice'),
    ],
)
def test_what_would_be_lost_unnoticed_is_warned_about(text, said):
    (warning,) = read_bml(text).warnings
    assert said in warning.message
    assert not warning.refused


def test_an_entity_is_never_expanded(tmp_path):
    (tmp_path / "private.txt").write_text("private words")
    for value in (f'SYSTEM "{(tmp_path / "private.txt").as_uri()}"', '"private words"'):
        reading = read_bml(f"<!DOCTYPE bml [<!ENTITY e {value}>]>" + draft("<speech>&e;</speech>"))
        assert (reading.blocks, faults(reading)) == ((), [("b", "PARSING_FAILURE", True)])
        assert "private" not in reading.warnings[0].message


@pytest.mark.parametrize(
    "text",
    [
        core("<a>" * 5000 + "</a>" * 5000),
        core("<wait/>" * (limits.MOST_PARTS + 1)),
        core(f"<constraint><synchronize>{SYNC * 2002}</synchronize></constraint>"),
        core(f"<required><speech>{'a ' * limits.MOST_CHARACTERS}</speech></required>"),
        "<bml/>" * (limits.MOST_BLOCKS + 1),
        " " * (limits.MOST_BYTES + 1),
    ],
    ids=["depth", "parts", "times", "characters", "blocks", "size"],
)
def test_beyond_a_limit_there_is_one_refusal(text):
    reading = read_bml(text)
    assert (reading.blocks, [warning.refused for warning in reading.warnings]) == ((), [True])


def test_reading_gives_up_after_many_breaks():
    assert len(read_bml("<bml><a></bml>" * 1000).warnings) == limits.MOST_BREAKS + 1


def test_a_long_script_is_read_whole_and_lines_count_on():
    read = blocks("<bml><wait/></bml>\n\n\n\n" * 20_000)
    assert (len({block.id for block in read}), read[-1].line) == (20_000, 79_997)


def test_only_a_file_that_cannot_be_opened_raises(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_file(tmp_path / "absent.xml")


@settings(max_examples=300)
@given(
    st.sampled_from(EXAMPLES),
    st.floats(0, 1),
    st.integers(0, 12),
    st.binary(max_size=4) | st.text(max_size=4),
)
def test_damaged_examples_never_raise(folder, example, share, cut, junk):
    at = int(share * len(example))
    exercise(
        example[:at] + (junk if isinstance(junk, bytes) else junk.encode()) + example[at + cut :], folder
    )


def test_each_real_file_gives_a_block_or_a_warning(reference_data):
    for file in (reference_data / "bml").glob("*/*"):
        reading = read_file(file)
        assert reading.blocks or reading.warnings
        check(reading)
