"""Scripts are changed in place, and the real reader judges the result."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.visit.test_scripts import SCRIPT
from vrguide.bml.block import Moment
from vrguide.bml.readers.text import read_bml
from vrguide.editor.desk.markup import folded, inked, laid_out, outline
from vrguide.editor.desk.script_text import EMPTY_SCRIPT, ScriptText, shifted
from vrguide.editor.desk.wording import linked
from vrguide.errors import InputError

NOD = '<head id="look" lexeme="NOD"/>'
COMMENTED = SCRIPT.replace('  <vgs:block id="ask"', '  <!-- <vgs:block id="old"/> -->\n  <vgs:block id="ask"')
PIECES = [*"<>/=\"' \nå&", "<bml", "</bml>", "<vgs:block", "</vgs:block>", "<!--", "-->", ' id="a"', "/>"]
SOUP = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


def blocks(text):
    reading = read_bml(text)
    assert not reading.warnings
    return {block.id: block for block in reading.blocks}


def joined(line):
    return "".join(stretch for _, stretch in line)


@given(SOUP)
def test_colouring_and_outlining_keep_any_text_whole(text):
    assert "\n".join(map(joined, inked(text))) == text
    for element in outline(text).descendants():
        assert element.start < element.head_end <= element.content_end <= element.end <= len(text)
    assert len({block.id for block in ScriptText(text).blocks}) == len(ScriptText(text).blocks)


@given(SOUP, st.integers(8, 30))
def test_a_folded_line_fits_and_loses_nothing(text, columns):
    for line in inked(text):
        parts = [joined(part) for part in folded(line, columns)]
        assert all(len(part.rstrip()) <= columns for part in parts)
        assert "".join(parts).replace(" ", "") == joined(line).replace(" ", "")


def test_names_values_and_words_get_their_own_colours():
    (line,) = inked('<text id="a">Hi<!-- x -->')
    assert [each for each in line if each[0] != "punctuation"] == [
        ("tag", "text"), ("attribute", "id"), ("value", '"a"'), ("text", "Hi"), ("comment", "<!-- x -->")
    ]  # fmt: skip


def test_a_minds_block_is_laid_out_a_behaviour_to_a_line():
    assert laid_out(f'<bml xmlns="x" id="b">{NOD}{NOD}</bml>') == f'<bml id="b">\n  {NOD}\n  {NOD}\n</bml>'


@pytest.mark.parametrize(
    "text", [COMMENTED, f"<bml>{NOD}</bml><act><bml id='x'>{NOD}</bml></act><bml>{NOD}</bml>"]
)
def test_blocks_are_those_of_the_reader(text):
    script = ScriptText(text)
    assert [(b.id, b.lines.start) for b in script.blocks] == [(b.id, b.line) for b in blocks(text).values()]
    assert all(script.with_source(block, script.source(block)) == text for block in script.blocks)


def test_a_change_touches_only_its_own_characters():
    script = ScriptText(COMMENTED)
    bye = script.block("bye")
    assert script.with_time(bye, "2.5") == COMMENTED.replace('"answer:end"', '"2.5"')
    assert script.with_actor(bye, "guide") == COMMENTED.replace('"bye" actor="cook"', '"bye" actor="guide"')
    moved = script.with_behaviour_moved(script.block("answer"), "show", -0.25)
    assert moved == COMMENTED.replace('"say:thing"', '"say:thing-0.25"')


def test_a_name_stays_text():
    script = ScriptText(SCRIPT)
    assert blocks(script.with_actor(script.block("ask"), 'a"<&'))["ask"].actor == 'a"<&'


@pytest.mark.parametrize(
    ("written", "seconds", "moved"),
    [("", 1.5, "1.5"), ("2", -3, "0"), ("a:end", 0.3, "a:end+0.3"), ("a:s:w + 0.5", -0.5, "a:s:w")],
)
def test_a_time_is_moved_by_its_offset(written, seconds, moved):
    assert shifted(written, seconds) == moved


def test_a_plain_block_gets_a_time():
    script = ScriptText(f'<bml id="b" characterId="cook">{NOD}</bml>')
    block = blocks(script.with_time(script.blocks[0], "3"))["b"]
    assert (block.actor, block.delivery) == ("cook", Moment(offset=3))


def test_those_that_waited_for_a_removed_block_take_its_time():
    script = ScriptText(SCRIPT)
    left = blocks(script.without(script.block("answer")))
    assert list(left) == ["enter", "ask", "bye"]
    assert str(left["bye"].delivery) == "ask:say:end"


def test_a_new_name_is_followed_by_times_but_not_by_a_behaviour_of_the_same_name():
    script = ScriptText(SCRIPT.replace('id="ask"', 'id="look"').replace('"ask:', '"look:'))
    assert script.renamed(script.block("look"), "ask") == SCRIPT
    for name in ("bye", "two words", ""):
        with pytest.raises(InputError, match="cannot be its name"):
            script.renamed(script.block("look"), name)


@pytest.mark.parametrize("start", [EMPTY_SCRIPT, "<vgs:script/>", f'<bml id="act">{NOD}</bml>', SCRIPT])
def test_added_blocks_follow_each_other_and_added_behaviours_get_free_ids(start):
    text, first = ScriptText(start).with_block("act", "cook", NOD)
    text, second = ScriptText(text).with_block("act", "cook", NOD)
    script = ScriptText(text)
    last = blocks(script.with_behaviour(script.block(second), NOD))[second]
    assert str(last.delivery) == f"{first}:end"
    assert [b.id for b in last.behaviours] == ["look", "look2"]


@pytest.mark.parametrize(
    ("text", "start", "end", "result"),
    [
        ("See the well.", 5, 13, "See [the well](x)."),
        ("Se brønnen nå", 5, 5, "Se [brønnen](x) nå"),
        ("See [the well](old).", 13, 5, "See [the well](x)."),
        ("See [the well](old).", 6, 6, "See [the well](x)."),
        ("See [the well](old) now", 0, 7, "See [the well](x) now"),
        ("... ", 1, 1, "... "),
    ],
)
def test_selected_words_become_a_link(text, start, end, result):
    assert linked(text, start, end, "x") == result
