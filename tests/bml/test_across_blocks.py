"""Ties, queues and signals between blocks and characters."""

import cProfile

import pytest

from tests.bml.stage import block, play, rush, script
from vrguide.bml.feedback import BlockProgress, Notice, Warned, as_row, as_xml

IMPOSSIBLE = "IMPOSSIBLE_TO_SCHEDULE"
SPEECH = (
    '<speech id="s"{}><text>That old anvil over there is <sync id="w"/>older than the town.</text></speech>'
)
NOD = '<head id="h" lexeme="NOD"{}/>'
WAIT = '<wait id="w" duration="{}"/>'


def near(value):
    return pytest.approx(value, abs=1e-4)


def test_two_characters_sent_at_once_may_refer_to_each_other(espeak):
    reach = '<pointing id="p" target="vase" {}/>'
    log = play(
        espeak,
        block(reach.format('start="0" end="5"') + NOD.format(' start="two:p:stroke"'), "one"),
        block(reach.format('start="one:p:start+0.5" end="one:p:end-0.5"'), "two", characterId="smith"),
    )
    times = log.times
    assert (times["two:p:start"], times["two:p:end"], log.warnings) == (near(0.5), near(4.5), [])
    assert times["one:h:start"] == near(times["two:p:stroke"])


def test_a_speaker_waits_for_another_characters_arm_but_no_longer_than_he_must(espeak):
    def delay(tie):
        pointing = block(f'<pointing id="p" target="vase" stroke="{tie}"/>', "arm", characterId="smith")
        log = play(espeak, block(SPEECH.format("")), pointing)
        assert (log.times["arm:p:stroke"], log.warnings) == (near(log.times[tie]), [])
        return log.times["b:s:start"]

    assert 0.2 < delay("b:s:start") < 1
    assert delay("b:s:end") == near(0)


def test_a_block_that_names_a_queued_one_starts_with_it(espeak):
    times = play(
        espeak,
        block(WAIT.format(2), "first"),
        block(SPEECH.format(""), composition="APPEND"),
        block(NOD.format(' stroke="b:s:w"'), "nod", characterId="smith"),
    ).times
    assert (times["b:s:start"], times["nod:h:stroke"]) == near((2, times["b:s:w"]))


def test_a_block_that_comes_a_frame_late_for_a_start_still_plays(espeak):
    late = block(NOD.format(' start="b:s:start"'), "late", characterId="smith")
    log = play(espeak, block(SPEECH.format("")), (0.02, late))
    assert (log.times["late:h:start"], log.warnings) == (near(0.02), [])


def test_a_behaviour_can_last_until_its_own_block_ends(espeak):
    times = play(espeak, block('<gaze id="z" target="vase" start="1" end="bml:end"/>' + WAIT.format(6))).times
    assert (times["b:z:start"], times["b:z:end"], times["b:end"]) == near((1, 6, 6))


def test_append_after_waits_for_any_character_and_chunk_after_only_for_the_retraction(espeak):
    times = play(
        espeak,
        block('<gesture id="g" lexeme="BEAT" mode="RIGHT_HAND"/>'),
        block(NOD.format(""), "after", characterId="smith", bmla_appendAfter="b"),
        block('<gesture id="g" lexeme="BEAT" mode="RIGHT_HAND"/>', "chunk", bmla_chunkAfter="b"),
    ).times
    assert (times["after:start"], times["chunk:g:start"]) == near((times["b:end"], times["b:g:relax"]))


def test_prepend_before_puts_a_block_ahead_of_a_waiting_one(espeak):
    times = play(
        espeak,
        block(WAIT.format(2), "first"),
        block(WAIT.format(1), "last", composition="APPEND"),
        (1, block(WAIT.format(3), "between", bmla_appendAfter="first", bmla_prependBefore="last")),
    ).times
    assert (times["between:start"], times["last:start"]) == near((2, 5))


def test_a_preplanned_block_plays_only_when_it_is_activated(espeak):
    spare = block(SPEECH.format(""), "spare", bmla_preplan="true")
    assert play(espeak, spare).times == {}
    by_behaviour = block('<bmla:activate id="a" target="spare" start="2"/>')
    assert play(espeak, spare, by_behaviour).times["spare:s:start"] == near(2)
    assert play(espeak, spare, (3, block("", bmla_onStart="spare"))).times["spare:start"] == near(3)


def test_append_does_not_wait_for_a_block_that_awaits_activation(espeak):
    spare = block(NOD.format(""), "spare", bmla_preplan="true")
    assert play(espeak, spare, block("", composition="APPEND")).times == {"b:start": 0, "b:end": 0}


def test_an_interruption_at_a_word_stops_only_what_it_names(espeak):
    stop = '<bmla:interrupt id="i" target="b" include="s" start="b:s:w"/>'
    log = play(espeak, block(SPEECH.format("") + WAIT.format(9)), block(stop, "stop"))
    assert (log.times["stop:end"], log.times["b:end"]) == near((log.times["b:s:w"], 9))
    assert "b:s:end" not in log.times


def test_an_interrupted_block_says_so_and_the_queue_goes_on(espeak):
    log = play(
        espeak,
        block(SPEECH.format("")),
        block(NOD.format(""), "next", composition="APPEND"),
        (1, block("", "stop", bmla_interrupt="b")),
    )
    ends = {e.block: e for e in log.events if isinstance(e, BlockProgress) and e.point == "end"}
    assert (ends["b"].interrupted, ends["next"].interrupted, log.times["next:start"]) == (True, False, 1)
    assert 'vgs:interrupted="true"' in as_xml(ends["b"])


@pytest.mark.parametrize(
    "circle",
    [
        (block("", "one", bmla_appendAfter="two"), block("", "two", bmla_appendAfter="one")),
        (block(NOD.format(' start="two:h:end"'), "one"), block(NOD.format(""), "two", composition="APPEND")),
        (script('<vgs:block id="one" time="two:end"/><vgs:block id="two" time="one:end"/>'),),
    ],
)
def test_blocks_that_wait_for_each_other_are_warned_and_end(espeak, circle):
    log = play(espeak, *circle)
    assert {"one:end", "two:end"} <= set(log.times)
    assert ("one", IMPOSSIBLE) in log.warnings


def test_a_script_places_blocks_by_time_and_by_points_written_in_any_order(espeak):
    times = play(
        espeak,
        (
            2,
            script(
                f'<vgs:block id="reply" actor="smith" time="ask:s:end+0.3">{SPEECH.format("")}</vgs:block>'
                f'<vgs:block id="ask" time="1">{SPEECH.format("")}</vgs:block>'
                f'<vgs:block id="early" time="reply:s:end-0.5">{NOD.format("")}</vgs:block>'
            ),
        ),
    ).times
    assert (times["ask:s:start"], times["reply:s:start"]) == near((3, times["ask:s:end"] + 0.3))
    assert times["early:start"] == near(times["reply:s:end"] - 0.5)


def test_a_block_placed_at_the_end_of_a_walk_waits_for_the_real_end(espeak):
    scene = script(
        '<vgs:block id="go"><locomotion id="w" target="ego"/></vgs:block>'
        f'<vgs:block id="hail" actor="smith" time="go:w:end">{NOD.format("")}</vgs:block>'
    )
    times = play(espeak, scene, ego_walks=(0, -1), walks_for=4).times
    assert times["hail:start"] == near(times["go:w:end"])


def test_a_script_goes_on_past_a_line_that_is_lost(espeak):
    log = play(
        espeak,
        script(
            f'<vgs:block id="one"><pointing id="p" target="unicorn"/>{WAIT.format(1)}</vgs:block>'
            '<vgs:block id="two" time="one:p:end"/><vgs:block id="stray" time="nothing:end"/>'
        ),
    )
    assert log.times["two:start"] == near(1)
    assert {name for name, _ in log.warnings} == {"one:p", "two", "stray"}


def test_a_character_acts_from_his_creation_until_he_is_destroyed(espeak):
    log = play(
        espeak,
        script(
            '<vgs:block id="make"><vgs:create name="guard" location="door"/>'
            '<gaze target="guard"/></vgs:block>'
            f'<vgs:block id="act" actor="guard"><vgs:position id="q"/>{WAIT.format(60)}</vgs:block>'
            '<vgs:block id="leave" actor="guard" time="2"><vgs:destroy/></vgs:block>'
            f'<vgs:block id="ghost" actor="guard" time="3">{NOD.format("")}</vgs:block>'
        ),
    )
    (answer,) = (as_row(event) for event in log.events if isinstance(event, Notice))
    assert answer == {"event": "vgs:position", "id": "act:q", "actor": "guard", "x": 1, "y": 0, "z": 6}
    assert (log.times["act:end"], log.warnings) == (near(2), [("ghost", "NO_SUCH_TARGET")])


def test_blocks_without_an_id_get_different_ones(espeak):
    log = play(espeak, *['<act><bml><head type="NOD"/></bml></act>'] * 3)
    assert len({event.block for event in log.events}) == 3


def test_the_work_for_a_chain_of_followers_grows_only_with_its_length(espeak):
    def calls(length):
        chain = [(0, block(NOD.format(""), "b0"))]
        chain += [
            (n / 1000, block(NOD.format(f' start="b{n - 1}:h:end"'), f"b{n}")) for n in range(1, length)
        ]
        with cProfile.Profile() as profile:
            log = rush(espeak, *chain)
        assert (f"b{length - 1}:h:end" in log.times, log.warnings) == (True, [])
        return sum(entry.callcount for entry in profile.getstats())

    calls(2)
    assert calls(160) < 4.5 * calls(40)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (block(NOD.format(' start="frist:w:end"')), "first"),
        (block(NOD.format(' start="first:ww:end"')), "w"),
        (block(WAIT.format(1) + NOD.format(' start="ww:end"')), "w"),
        (block('<bmla:interrupt id="i" target="frist"/>'), "first"),
        (block("", bmla_onStart="frist"), "first"),
        (block("", bmla_appendAfter="frist"), "first"),
        (script('<vgs:block id="b" time="frist:end"/>'), "first"),
    ],
)
def test_a_misspelt_id_gets_the_nearest(espeak, text, meant):
    log = play(espeak, block(WAIT.format(1), "first"), text)
    (message,) = (event.message for event in log.events if isinstance(event, Warned))
    assert f'Did you mean "{meant}"?' in message


def test_a_point_of_another_block_may_have_any_letter_case(espeak):
    tied = block(NOD.format(' start="b:h:STROKE_END"'), "tied", characterId="smith")
    log = play(espeak, block(NOD.format("")), tied, script('<vgs:block id="placed" time="b:h:Stroke"/>'))
    times = log.times
    assert (times["tied:h:start"], times["placed:start"]) == near(
        (times["b:h:strokeEnd"], times["b:h:stroke"])
    )
    assert log.warnings == []
