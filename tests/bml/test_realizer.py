import pytest
from lxml import etree

from tests.bml.stage import block, play
from vrguide.bml.actions import HELD, PEAKED, PLAIN, STROKED
from vrguide.bml.block import CORE
from vrguide.bml.feedback import Prediction, as_xml

IMPOSSIBLE = "IMPOSSIBLE_TO_SCHEDULE"
SPEECH = (
    '<speech id="s"{}><text>That old anvil over there is <sync id="w"/>older than the town.</text></speech>'
)
NOD = '<head id="h" lexeme="NOD"{}/>'


def near(value):
    return pytest.approx(value, abs=1e-4)


def test_an_empty_block_starts_and_ends_at_its_exact_time(espeak):
    assert play(espeak, (1.234, block(""))).times == {"b:start": 1.234, "b:end": 1.234}


@pytest.mark.parametrize(
    ("behaviour", "points"),
    [
        ('<gaze id="x" target="vase"/>', HELD),
        ('<gazeShift id="x" target="smith"/>', PLAIN),
        ('<pointing id="x" target="vase"/>', STROKED),
        ('<gesture id="x" lexeme="beat"/>', STROKED),
        ('<head id="x" lexeme="SHAKE" repetition="2"/>', STROKED),
        ('<faceLexeme id="x" lexeme="RAISE_BROWS"/>', PEAKED),
        ('<locomotion id="x" target="door"/>', PLAIN),
        ('<wait id="x" duration="1"/>', PLAIN),
        (
            '<speech id="x"><text>See <sync id="m"/>a <sync id="n"/>loom</text></speech>',
            ("start", "m", "n", "end"),
        ),
        ('<speech id="x"><text/></speech>', PLAIN),
    ],
)
def test_a_behaviour_reports_each_sync_point_once_and_in_order(espeak, behaviour, points):
    log = play(espeak, block(behaviour))
    assert [event.id for event in log.progress] == ["b:start", *(f"b:x:{point}" for point in points), "b:end"]
    assert (log.times["b:x:start"], log.times["b:x:end"], log.warnings) == (0, log.times["b:end"], [])


def test_numbers_count_from_the_start_of_the_block(espeak):
    times = play(
        espeak, (2, block('<gaze id="z" target="vase" start="1" ready="1.6" relax="4" end="4.7"/>'))
    ).times
    assert [times[f"b:z:{point}"] for point in HELD] == near([3, 3.6, 6, 6.7])


def test_a_stroke_lands_on_its_word_whichever_is_written_first(espeak):
    nod = NOD.format(' stroke="s:w-0.25"')
    for content in (nod + SPEECH.format(""), SPEECH.format("") + nod):
        times = play(espeak, block(content)).times
        assert (times["b:s:start"], times["b:h:stroke"]) == near((0, times["b:s:w"] - 0.25))


def test_speech_waits_for_an_arm_to_rise_at_its_natural_speed(espeak):
    alone = play(espeak, block('<pointing id="p" target="vase"/>')).times
    times = play(espeak, block(SPEECH.format("") + '<pointing id="p" target="vase" stroke="s:start"/>')).times
    assert (times["b:p:start"], times["b:s:start"]) == near((0, alone["b:p:stroke"]))


def test_a_look_that_ends_with_short_speech_does_not_hold_it_back(espeak):
    content = (
        '<gaze id="z" target="vase" end="s:end"/><speech id="s"><text>Look at that fine vase.</text></speech>'
    )
    times = play(espeak, block(content)).times
    assert (times["b:s:start"], times["b:z:start"], times["b:z:end"]) == near((0, 0, times["b:s:end"]))


def test_a_pinned_marker_pulls_the_speech_and_what_is_tied_to_it(espeak):
    pin = '<constraint><synchronize><sync ref="s:w"/><sync ref="10"/></synchronize></constraint>'
    times = play(espeak, block(SPEECH.format("") + NOD.format(' start="s:start"') + pin)).times
    assert (times["b:s:w"], times["b:h:start"]) == near((10, times["b:s:start"]))
    assert times["b:s:start"] > 7


def test_before_and_after_bound_without_tying(espeak):
    bounds = '<after ref="2"><sync ref="h:start"/></after><before ref="9"><sync ref="h:end"/></before>'
    times = play(espeak, block(NOD.format("") + f"<constraint>{bounds}</constraint>")).times
    assert times["b:h:start"] == near(2)
    assert times["b:h:end"] < 4


def test_an_untimed_gaze_lasts_as_long_as_its_block(espeak):
    times = play(espeak, block('<gaze id="z" target="vase"/><wait id="w" duration="9"/>')).times
    assert times["b:z:end"] == near(9)


def test_append_queues_behind_its_own_character_only(espeak):
    times = play(
        espeak,
        block('<wait id="w" duration="4"/>', "first"),
        (1, block(SPEECH.format(' start="0.5"'), "second", composition="APPEND")),
        (1, block(NOD.format(""), "other", composition="APPEND", characterId="smith")),
    ).times
    assert (times["second:start"], times["second:s:start"], times["other:start"]) == near((4, 4.5, 1))


def test_replace_ends_running_and_queued_blocks_and_frees_their_ids(espeak):
    log = play(
        espeak,
        block(SPEECH.format("")),
        block(NOD.format(""), "queued", composition="APPEND"),
        (0.5, block(SPEECH.format(""), composition="REPLACE")),
    )
    at_the_cut = [event.id for event in log.progress if event.time == 0.5]
    assert at_the_cut == ["b:end", "queued:start", "queued:end", "b:start", "b:s:start"]
    assert log.warnings == []


def test_pointing_tied_to_the_end_of_a_walk_waits_when_the_walk_takes_longer(espeak):
    content = '<locomotion id="w" target="ego"/><pointing id="p" target="door" stroke="w:end+0.5"/>'
    log = play(espeak, block(content), ego_walks=(0, -1.0), walks_for=6)
    first = next(event for event in log.events if isinstance(event, Prediction))
    assert log.times["b:w:end"] > first.behaviours[0].times["end"] + 3
    assert log.times["b:p:stroke"] == pytest.approx(log.times["b:w:end"] + 0.5, abs=0.1)


def test_another_character_can_answer_the_end_of_a_walk(espeak):
    answer = block(SPEECH.format(' start="walk:w:end"'), characterId="smith")
    times = play(
        espeak, block('<locomotion id="w" target="ego"/>', "walk"), answer, ego_walks=(0, -1), walks_for=3
    ).times
    assert times["b:s:start"] == near(times["walk:w:end"])


@pytest.mark.parametrize(
    ("faulty", "kind"),
    [
        ('<head id="x" lexeme="NOD" start="3" end="1"/>', IMPOSSIBLE),
        ('<head id="x" lexeme="NOD" start="x:end"/>', IMPOSSIBLE),
        ('<head id="x" lexeme="NOD" start="s:nowhere"/>', IMPOSSIBLE),
        ('<head id="x" lexeme="NOD" start="never:sent:end"/>', IMPOSSIBLE),
        ('<speech id="x"><text>Both at once.</text></speech>', IMPOSSIBLE),
        ('<constraint id="x"><before ref="0"><sync ref="s:end"/></before></constraint>', IMPOSSIBLE),
        ('<pointing id="x" target="unicorn"/>', "NO_SUCH_TARGET"),
        ('<gesture id="x" lexeme="CARTWHEEL"/>', "CANNOT_CREATE_BEHAVIOR"),
        ('<juggle id="x"/>', "CUSTOM_BEHAVIOR_NOT_SUPPORTED"),
        ('<head id="x" lexeme="NOD" amount="lots"/>', "PARSING_FAILURE"),
    ],
)
def test_a_fault_costs_only_its_own_part_unless_that_is_required(espeak, faulty, kind):
    log = play(espeak, block(SPEECH.format("") + faulty))
    assert log.warnings == [("b:x", kind)]
    assert list(log.times) == ["b:start", "b:s:start", "b:s:w", "b:s:end", "b:end"]
    refused = play(espeak, block(f"<required>{SPEECH.format('')}{faulty}</required>"))
    assert ([kind for _, kind in refused.warnings], refused.times) == ([kind], {})


def test_the_earlier_block_keeps_a_contested_body_part(espeak):
    look = '<gaze id="z" target="{}" start="0" end="4"/>'
    log = play(espeak, block(look.format("vase"), "first"), (1, block(look.format("door"))))
    assert (log.warnings, log.times["first:z:end"]) == ([("b:z", IMPOSSIBLE)], 4)


def test_two_close_gestures_hurry_instead_of_colliding(espeak):
    beat = '<gesture id="{}" lexeme="BEAT" mode="RIGHT_HAND" stroke="{}"/>'
    log = play(espeak, block(beat.format("one", 2) + beat.format("two", 2.7)))
    assert (log.warnings, log.times["b:one:stroke"], log.times["b:two:stroke"]) == ([], near(2), near(2.7))
    assert log.times["b:one:relax"] <= log.times["b:two:start"] + 1e-6


def test_a_block_for_nobody_or_with_a_running_id_is_refused(espeak):
    log = play(espeak, block(NOD.format("")), block(""), block("", "c", characterId="giude"))
    assert log.warnings == [("b", "PARSING_FAILURE"), ("c", "NO_SUCH_TARGET")]
    assert any('Did you mean "guide"?' in as_xml(event) for event in log.events)


def test_feedback_has_the_form_of_bml_1_0(espeak):
    log = play(espeak, (2, block(SPEECH.format(' start="1"'))))
    prediction, start, first_point = (etree.fromstring(as_xml(event)) for event in log.events[:3])
    assert start.tag == f"{{{CORE}}}blockProgress"
    assert dict(start.attrib) == {"id": "b:start", "characterId": "guide", "globalTime": "2"}
    assert (first_point.get("id"), first_point.get("time"), first_point.get("globalTime")) == (
        "b:s:start",
        "1",
        "3",
    )
    assert float(prediction.find(".//{*}sync").get("ref")) == pytest.approx(log.times["b:s:w"] - 2, abs=1e-3)


def test_a_late_walk_never_makes_one_mouth_say_two_things(espeak):
    later = '<speech id="later" start="8"><text>And another thing.</text></speech>'
    content = '<locomotion id="w" target="ego"/>' + SPEECH.format(' start="w:end"') + later
    times = play(espeak, block(content), ego_walks=(0, -1.0), walks_for=5).times
    assert times["b:s:start"] < 8 < times["b:s:end"] <= times["b:later:start"] + 1e-6


def test_what_waits_for_a_point_that_is_cut_is_dropped_but_the_past_can_be_named(espeak):
    log = play(
        espeak,
        block('<locomotion id="w" target="far"/>', "walk"),
        block(SPEECH.format(' start="walk:w:end"') + NOD.format(' start="walk:end"'), characterId="smith"),
        (1, block(NOD.format(' start="walk:w:start+3"'), "stop", composition="REPLACE")),
    )
    assert log.warnings == [("b:s", IMPOSSIBLE)]
    assert (log.times["b:h:start"], log.times["stop:h:start"]) == near((1, 3))


def test_a_marker_may_end_like_an_offset(espeak):
    times = play(
        espeak, block(SPEECH.format("").replace('"w"', '"tm-1"') + NOD.format(' start="s:tm-1"'))
    ).times
    assert times["b:h:start"] == near(times["b:s:tm-1"])
