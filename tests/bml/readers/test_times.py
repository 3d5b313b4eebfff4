import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.bml.readers.samples import act, core, draft, faults, times, written
from vrguide.bml.block import Moment
from vrguide.bml.readers.text import read_bml

OTHERS = """<speech id="s"><text>Hi <sync id="3"/>you <sync id="w-2"/>all</text></speech>
    <head id="g-1" lexeme="NOD"/>"""


@pytest.mark.parametrize(
    ("expression", "meant"),
    [
        ("2,5", "bml:start+2.5"),
        ("b:end", "bml:end"),
        (" g-1:stroke - .2 ", "g-1:stroke-0.2"),
        ("b:g-1:STROKE_START", "g-1:strokeStart"),
        ("s:3+1", "s:3+1"),
        ("s:w-2", "s:w-2"),
        ("b7:g:stroke_end+1", "b7:g:strokeEnd+1"),
        ("b7:end", "b7:end"),
        ("start+5", "w:start+5"),
        ("s:relax", "s:relax"),
        ("g-1:stroke:1", "g-1:stroke"),
    ],
)
def test_sync_expressions(expression, meant):
    assert times(core(f'{OTHERS}<wait id="w" end="{expression}"/>')) == [f"w:end = {meant}"]


@given(
    name=st.from_regex(r"x[a-z0-9._-]{0,6}", fullmatch=True),
    marker=st.from_regex(r"[0-9A-Z][0-9A-Z-]{0,3}", fullmatch=True),
    offset=st.floats(-100, 100),
)
def test_any_ids_and_offset_come_back_as_written(name, marker, offset):
    text = f'<speech id="{name}">Hi <tm id="{marker}"/>you</speech><wait start="{name}:{marker}{offset:+}"/>'
    assert read_bml(core(text)).blocks[0].relations()[0].second == Moment(name, marker, offset)


@pytest.mark.parametrize("expression", ["soon", "1e999", "g-1:relax:2", "g-1:stroke:2", "a:b:c:d:e", "s:+1"])
def test_a_bad_expression_refuses_a_standard_block_and_costs_an_older_one_the_behaviour(expression):
    content = f'{OTHERS}<wait id="w" end="{expression}"/>'
    assert faults(read_bml(core(content))) == [("b", "PARSING_FAILURE", True)]
    assert faults(read_bml(draft(content))) == [("b:w", "PARSING_FAILURE", False)]


def test_a_later_stroke_is_so_many_periods_after_the_first():
    text = '<head id="h" lexeme="NOD" repetition="3" start="1" end="5"/><wait id="w" start="h:stroke:3"/>'
    assert times(core(text))[2:] == ["w:start = h:stroke+2", "h:strokeEnd = h:stroke+2.5"]


def test_constraints():
    kinds = """<synchronize ref="s:3"><sync ref="4"/></synchronize>
        <before ref="s:end"><sync ref="g-1:end"/></before><after ref="1"><sync ref="s:start"/></after>"""
    text = f"{OTHERS}<required><constraint>{kinds}</constraint></required>"
    (constraint,) = read_bml(core(text)).blocks[0].constraints
    assert constraint.required
    assert written(constraint.relations) == [
        "bml:start+4 = s:3",
        "g-1:end <= s:end",
        "bml:start+1 <= s:start",
    ]


def test_a_marker_may_carry_its_own_time():
    assert times(core('<speech id="s"><text>Hi <sync id="m" ref="2"/>you</text></speech>')) == [
        "s:m = bml:start+2"
    ]


def test_the_drafts_predicates_are_bounds():
    text = f'{OTHERS}<wait id="w" start="after(s:3)+1" end="BEFORE(s:end)"/>'
    assert times(draft(text)) == ["s:3+1 <= w:start", "w:end <= s:end"]


def test_older_points_stand_for_the_nearest():
    text = """<speech id="s" start="1" ready="2">Hi</speech><face id="f" au="1" ready="s:ready"/>
        <event id="e" message="m" start="0" stroke="s:relax"/>
        <head id="h" type="NOD" stroke_start="e:stroke"/>"""
    meant = ["s:start = bml:start+1", "f:attackPeak = s:start", "e:start = s:end", "h:strokeStart = e:start"]
    assert times(act(text)) == meant


@pytest.mark.parametrize(
    ("attributes", "added"),
    [
        ("", ["f:end = f:start+2", "f:attackPeak = f:start+0.5", "f:end = f:relax+0.25"]),
        ('ready="1" relax="5"', ["f:attackPeak = f:start+0.5", "f:end = f:relax+0.25"]),
        ('start="1" end="1.2"', []),
    ],
)
def test_lengths_give_way_to_written_times(attributes, added):
    lengths = 'sbm:duration="2" sbm:rampup="0.5" sbm:rampdown="0.25"'
    assert [
        one for one in times(act(f'<face id="f" au="1" {lengths} {attributes}/>')) if "bml" not in one
    ] == added


def test_a_negative_time_moves_all_numbers_up():
    text = '<speech id="s" start="0">Hi</speech><gaze id="z" start="-1.5" end="2"/>'
    assert times(draft(text)) == ["s:start = bml:start+1.5", "z:start = bml:start", "z:end = bml:start+3.5"]


def test_smartbody_plays_a_behaviour_without_the_time_that_names_no_marker():
    reading = read_bml(act('<speech id="s">Hi</speech><head id="h" type="NOD" ready="s:T8" relax="s:end"/>'))
    assert faults(reading) == [("block1:h", "IMPOSSIBLE_TO_SCHEDULE", False)]
    assert written(reading.blocks[0].relations()) == ["h:relax = s:end"]
