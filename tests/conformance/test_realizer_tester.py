"""The checks of SAIBA's BMLRealizerTester, within 20 ms where it allows 100."""

import pytest

from tests.conformance.audience import (
    HELD,
    NAMESPACES,
    PEAKED,
    PLAIN,
    STROKED,
    Report,
    at,
    block,
    play,
    speech,
)

LONG = "The king came here in winter, and his men cut the timber for the walls before the snow had gone."
MARKED = 'Good day, <sync id="m"/>and what brings you here?'


@pytest.mark.parametrize(
    "content",
    [
        "",
        '<head id="h" lexeme="NOD" start="0" end="0.1"/>',
        '<gesture id="g" lexeme="BEAT" start="0" end="0.3"/>',
        '<faceLexeme id="f" lexeme="RAISE_BROWS" start="1" end="1.05"/>',
        '<wait id="w" duration="0.001"/>',
        speech("A"),
    ],
)
def test_an_empty_or_very_short_block_starts_and_ends_once(stage, content):
    play(stage, block(content)).check_faultless("b")


@pytest.mark.parametrize("behaviour", ['head lexeme="NOD"', 'gesture lexeme="BEAT"', 'gaze target="box"'])
def test_a_behaviour_shorter_than_a_frame_leaves_its_block_whole(stage, behaviour):
    report = play(stage, block(f'<{behaviour} id="x" start="0" end="0.001"/>'))
    report.check_order()
    assert report.points("b") == PLAIN
    assert report.points("b:x") or report.warnings


@pytest.mark.parametrize(
    ("content", "points"),
    [
        ('<faceLexeme id="x" lexeme="RAISE_LEFT_BROW" amount="1"/>', PEAKED),
        ('<gesture id="x" lexeme="BEAT"/>', STROKED),
        ('<head id="x" lexeme="NOD"/>', STROKED),
        ('<gaze id="x" target="box"/>', HELD),
        ('<gaze id="x" target="box" influence="WAIST"/>', HELD),
        ('<gazeShift id="x" target="box"/>', PLAIN),
        ('<pointing id="x" target="box"/>', STROKED),
        ('<postureShift id="x"><stance type="SITTING"/></postureShift>', PLAIN),
        (speech(MARKED, "x"), ["start", "m", "end"]),
    ],
)
def test_a_behaviour_reports_all_its_sync_points_in_order(stage, content, points):
    report = play(stage, block(content)).check_faultless("b")
    assert report.points("b:x") == points
    assert report["b:start"] == report["b:x:start"] == at(0)
    assert report["b:end"] == at(report["b:x:end"])
    assert report["b:end"] > 0.1


@pytest.mark.parametrize(
    ("element", "children", "start", "end"),
    [
        ('head lexeme="NOD"', "", 0, 5),
        ('pointing target="box"', "", 1, 10),
        ('gaze target="box" influence="NECK"', "", 1, 10),
        ('gazeShift target="box" influence="EYES"', "", 0, 3),
        ("postureShift", '<stance type="SITTING"/>', 5, 8),
        ("speech", f"<text>{MARKED}</text>", 2, 4),
        ("speech", f"<text>{MARKED}</text>", 2, 5),
    ],
)
def test_given_times_are_met_from_the_start_of_the_block(stage, element, children, start, end):
    content = f'<{element} id="x" start="{start}" end="{end}">{children}</{element.split()[0]}>'
    report = play(stage, 0.51, block(content)).check_faultless("b")
    assert (report["b:start"], report["b:x:start"], report["b:x:end"]) == at((0.51, 0.51 + start, 0.51 + end))


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("offset", ["", "+0.4", "-0.4"])
def test_a_nod_on_a_marker_is_on_time_whichever_is_written_first(stage, order, offset):
    parts = [speech(MARKED, "s", 'start="6"'), f'<head id="h" lexeme="NOD" start="s:m{offset}" end="9"/>']
    report = play(stage, block("".join(parts[::order]))).check_faultless("b")
    assert (report["b:s:start"], report["b:h:end"]) == at((6, 9))
    assert report["b:h:start"] == at(report["b:s:m"] + float(offset or 0))
    assert report.points("b:h") == STROKED


def test_a_chain_of_gestures_and_speeches_holds(stage):
    content = (
        '<gesture id="g1" lexeme="BEAT"/>'
        + speech("No.", "s1", 'start="g1:stroke"')
        + '<gesture id="g2" lexeme="BEAT" start="g1:end+3"/>'
        + speech(MARKED, "s2", 'start="g2:end"')
    )
    report = play(stage, block(content)).check_faultless("b")
    assert report["b:g1:start"] == at(0)
    assert report["b:s1:start"] == at(report["b:g1:stroke"])
    assert report["b:g2:start"] == at(report["b:g1:end"] + 3)
    assert report["b:s2:start"] == at(report["b:g2:end"])


def test_a_gesture_before_the_first_word_delays_the_speech(stage):
    content = (
        speech(f'<sync id="m"/>{LONG}')
        + '<gesture id="on" lexeme="BEAT" start="s:m" end="s:m+1"/>'
        + '<gesture id="after" lexeme="BEAT" start="on:end+0.5" end="on:end+0.8"/>'
        + '<gesture id="before" lexeme="BEAT" start="on:start-1" end="on:start"/>'
    )
    report = play(stage, block(content)).check_faultless("b")
    edges = [report[f"b:{name}:{point}"] for name in ("before", "on", "after") for point in PLAIN]
    assert edges == at([0, 1, 1, 2, 2.5, 2.8])
    assert report["b:s:m"] == at(1)


def test_a_pinned_marker_pulls_the_speech_and_a_nod_along(stage):
    natural = play(stage, block(speech(MARKED)))
    stage.reset()
    pin = '<constraint><synchronize><sync ref="s:m"/><sync ref="10"/></synchronize></constraint>'
    report = play(stage, block(speech(MARKED) + '<head id="h" lexeme="NOD" start="s:start"/>' + pin))
    report.check_faultless("b")
    assert report["b:s:m"] == at(10)
    assert report["b:h:start"] == at(report["b:s:start"]) == 10 - natural["b:s:m"]
    assert report["b:s:end"] - report["b:s:start"] == at(natural["b:s:end"])


def test_a_block_with_no_id_gives_exactly_one_warning(stage):
    report = play(stage, f"<bml {NAMESPACES}/>")
    assert [kind for _, kind, _ in report.complaints] == ["PARSING_FAILURE"]
    assert report.progress == []


def test_of_two_gazes_over_one_span_one_is_dropped_and_the_other_keeps_its_times(stage):
    gazes = "".join(f'<gaze id="{name}" target="{name}" start="1" end="10"/>' for name in ("box", "door"))
    report = play(stage, block(gazes))
    report.check_order()
    ((dropped, _, _),) = report.complaints
    (kept,) = {"b:box", "b:door"} - {dropped}
    assert (report.points(dropped), report.points(kept), report.points("b")) == ([], HELD, PLAIN)
    assert (report[f"{kept}:start"], report[f"{kept}:end"]) == at((1, 10))


FIRST, APPENDED = block(speech(LONG), "first"), block(speech(MARKED), "second", 'composition="APPEND"')


def test_an_appended_block_starts_as_the_earlier_one_ends(stage):
    report = play(stage, FIRST, APPENDED).check_faultless("first", "second")
    assert report["second:start"] == report["second:s:start"] == at(report["first:end"])
    assert 0 < report["first:end"] < report["second:end"]


def test_replace_ends_running_and_queued_blocks_whose_ids_can_then_be_used_again(stage):
    report = play(stage, FIRST, APPENDED, 3.0, block("", "third", 'composition="REPLACE"'))
    report.check_faultless("first", "second", "third")
    assert (report["first:end"], report["second:end"]) == at((3, 3))
    assert report.points("second:s") == []
    again = play(stage, FIRST, APPENDED).check_faultless("first", "second")
    assert again.points("second:s") == ["start", "m", "end"]


def test_replace_cuts_a_speech_and_a_nod_and_plays_its_own(stage):
    busy = block(speech(LONG) + '<head id="h" lexeme="NOD" start="0" end="5"/>', "first")
    fresh = block(speech(MARKED) + '<head id="h" lexeme="SHAKE"/>', "second", 'composition="REPLACE"')
    report = play(stage, busy, 0.7, fresh).check_faultless("first", "second")
    assert report["first:end"] == at(0.7)
    assert report.points("second:h") == STROKED


def test_a_draft_posture_keeps_its_block_open_until_a_replace(stage):
    stage.send('<bml id="held"><posture id="p" stance="standing" shape="open" part="lower"/></bml>')
    before = stage.step(10)
    assert Report(before).points("held") == ["start"]
    assert "ready" in Report(before).points("held:p")
    stage.send('<bml id="next" composition="replace"/>')
    report = Report(before + stage.run()).check_faultless("held", "next")
    assert report.points("held:p") == HELD
