"""Who gets a body part, and how far times may press a behaviour."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.bml.stage import block, play
from vrguide.bml.feedback import Warned
from vrguide.bml.phases import HASTE, performable
from vrguide.bml.timing import Phase

IMPOSSIBLE = "IMPOSSIBLE_TO_SCHEDULE"
LOOK = '<gaze id="z" target="vase" start="{}" end="{}"/>'
SPEECH = (
    '<speech id="s"{}><text>That old anvil over there is <sync id="w"/>older than the town.</text></speech>'
)


def near(value):
    return pytest.approx(value, abs=1e-4)


def test_a_higher_priority_cuts_the_holder_when_it_begins(espeak):
    log = play(espeak, block(LOOK.format(0, 9), "low"), (1, block(LOOK.format(2, 4), vgs_priority="1")))
    assert (log.times["low:end"], log.times["b:z:end"]) == near((3, 5))
    assert log.warnings == [("low:z", IMPOSSIBLE)]


def test_a_lower_priority_plays_until_the_higher_needs_the_body_but_never_starts_against_it(espeak):
    high = block(LOOK.format(3, 6), "high", vgs_priority="1")
    assert play(espeak, high, (1, block(LOOK.format(0, 9)))).times["b:end"] == near(3)
    assert "b:z:start" not in play(espeak, high, (4, block(LOOK.format(0, 9)))).times


def test_the_subconscious_loses_to_everything_and_composition_ignores_it(espeak):
    log = play(
        espeak,
        block(LOOK.format(0, 9) + '<wait id="w" duration="9"/>', "idle", vgs_priority="subconscious"),
        (1, block(LOOK.format(0, 2), composition="APPEND", vgs_priority="-5")),
        (2, block("", "quiet", composition="REPLACE", vgs_priority="subconscious")),
    )
    assert (log.times["b:z:start"], log.times["b:z:end"], log.times["idle:end"]) == near((1, 3, 2))
    assert log.warnings == [("idle:z", IMPOSSIBLE)]


def test_a_smartbody_gaze_outlives_its_block_until_a_new_one_replaces_it(espeak):
    log = play(
        espeak,
        '<act><bml><gaze target="vase"/></bml></act>',
        (5, block(LOOK.format(0, 1), "weak", vgs_priority="-1")),
        (6, block(LOOK.format(0, 1), "equal")),
        (8, block(LOOK.format(0, 1), "free", vgs_priority="-1")),
    )
    assert next(event for event in log.progress if event.point == "end").time < 2
    assert log.warnings == [("weak:z", IMPOSSIBLE)]


def test_a_draft_posture_holds_its_block_open_but_holds_nobody_up(espeak):
    seated = '<bml id="sit"><posture id="p" stance="SITTING" shape="open" part="lower"/></bml>'
    times = play(espeak, seated, block("", composition="APPEND")).times
    assert ("sit:end" in times, times["b:start"]) == (False, near(times["sit:p:ready"]))
    standing = block('<postureShift id="p"><stance type="STANDING"/></postureShift>')
    times = play(espeak, seated, (9, standing)).times
    assert (times["sit:p:end"], times["sit:end"]) == near((9, 9))


def test_a_new_vgs_walk_takes_over_and_a_blank_one_stops(espeak):
    log = play(
        espeak,
        block('<vgs:walk id="w" target="far"/>', "one"),
        (1, block('<locomotion id="w" target="door"/>', "polite")),
        (2, block('<vgs:walk id="w" target="door"/>', "two")),
        (3, block('<vgs:walk id="w"/>', "stop")),
    )
    assert (log.times["one:end"], log.times["two:end"]) == near((2, 3))
    assert log.warnings == [("polite:w", IMPOSSIBLE)]


def test_a_late_walk_never_makes_two_blocks_speak_through_one_mouth(espeak):
    log = play(
        espeak,
        block('<locomotion id="w" target="ego"/>' + SPEECH.format(' start="w:end"')),
        (0.5, block(SPEECH.format(' start="7.5"'), "later")),
        ego_walks=(0, -1.0),
        walks_for=5,
    )
    assert log.times["b:s:start"] < 8 < log.times["b:s:end"]
    assert log.warnings == [("later:s", IMPOSSIBLE)]


@pytest.mark.parametrize("share", [0.7, 1.5])
def test_speech_stretches_evenly_to_written_times(espeak, share):
    natural = play(espeak, block(SPEECH.format(""))).times
    log = play(espeak, block(SPEECH.format(f' start="0" end="{share * natural["b:s:end"]}"')))
    assert (log.times["b:s:w"], log.warnings) == (near(share * natural["b:s:w"]), [])


def test_speech_is_not_stretched_beyond_understanding_nor_for_a_gesture_that_can_hurry(espeak):
    assert play(espeak, block(SPEECH.format(' start="0" end="30"'))).warnings == [("b:s", IMPOSSIBLE)]
    natural = play(espeak, block(SPEECH.format(""))).times
    hurried = '<pointing id="p" target="vase" start="s:w" end="s:end-0.5"/>'
    log = play(espeak, block(SPEECH.format("") + hurried))
    assert (log.times["b:s:end"], log.warnings) == (near(natural["b:s:end"]), [])


def test_a_walk_keeps_its_written_end(espeak):
    log = play(espeak, block('<locomotion id="w" target="door" start="0" end="12"/>'))
    assert (log.times["b:w:end"], log.warnings) == (near(12), [])


def test_sync_points_may_coincide(espeak):
    beat = '<gesture id="g" lexeme="BEAT" ready="1" stroke="1" relax="1" end="1.001"/>'
    log = play(espeak, block(beat))
    assert (log.times["b:g:strokeEnd"], log.times["b:end"], log.warnings) == (near(1), near(1.001), [])


@given(st.lists(st.tuples(st.floats(0, 2), st.floats(0, 2)), min_size=1, max_size=6), st.data())
def test_a_body_is_never_asked_to_jump(leasts_and_lengths, data):
    phases = [Phase(least, least) for least, _ in leasts_and_lengths]
    times = [math.fsum(length for _, length in leasts_and_lengths[:at]) for at in range(len(phases) + 1)]
    eased = performable(phases, times, data.draw(st.integers(0, len(phases))))
    assert eased[0] == times[0]
    assert all(eased[at + 1] - eased[at] >= HASTE * phase.least - 1e-9 for at, phase in enumerate(phases))
    if times[-1] > 0.04 and all(length >= least for least, length in leasts_and_lengths):
        assert eased == pytest.approx(times)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('<head id="h" lexeme="NOD" start="2" end="1"/>', "h:end is to come at bml:start+1, but given"),
        ('<head id="h" lexeme="NOD" start="2" end="1"/>', "only come at bml:start+2 or later"),
        ('<head id="h" lexeme="NOD" start="1" end="1"/>', "end as it starts"),
        ('<head id="h" lexeme="NOD" start="first:w:start"/>', "0.5 s before this block began"),
        (SPEECH.format("") + SPEECH.format("").replace('"s"', '"t"'), 'start="s:end"'),
    ],
)
def test_a_time_that_cannot_hold_is_explained(espeak, content, words):
    log = play(espeak, block('<wait id="w" duration="1"/>', "first"), (0.5, block(content)))
    (message,) = (event.message for event in log.events if isinstance(event, Warned))
    assert words in message
