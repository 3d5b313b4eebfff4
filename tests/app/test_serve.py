"""The TCP service, driven as `nc` would drive it."""

import json
import re
import socket
import subprocess
import sys
import wave
from contextlib import suppress

import numpy as np
import pytest
from lxml import etree

from tests.app.command import vrguide
from tests.site.samples import yard_site
from tests.support.manual import ROOT, examples, exchanges
from tests.support.remote import Caller, Station

TOKEN = "correct-horse-battery"


def waits(name, seconds=1000, more=""):
    return f'<bml id="{name}" {more}><wait id="w" duration="{seconds}"/></bml>'


def progress(lines):
    return [etree.fromstring(line).get("id") for line in lines if line.startswith("<blockProgress")]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return yard_site(tmp_path_factory.mktemp("serve"))


@pytest.fixture(scope="module")
def port(site):
    with Station(["serve", "--site", site], site.parent / "station") as station:
        yield station.port
        assert station.process.poll() is None, station.stderr
        with Caller(station.port) as caller:  # when it is stopped, nobody is left waiting
            caller.ask(waits("last"))
            station.process.terminate()
            assert "interrupted" in caller.until("last:end")[-1]
        station.finish()
        assert "Traceback" not in station.stderr


def test_the_manuals_conversation(port):
    with Caller(port) as caller:
        (_, (greeting,)), *talk = exchanges(examples("docs/control.md", "console")[0])
        assert re.fullmatch(greeting, caller.greeting)
        for typed, patterns in talk:
            caller.socket.sendall(typed.encode())
            for before, pattern in zip(["", *patterns], patterns, strict=False):
                if pattern:
                    assert len(caller.until(re.compile(pattern).fullmatch)) == 1 or before is None
        assert caller.rest() == []


def percept(caller):
    return json.loads(caller.until(lambda line: line.startswith("percept "))[-1].partition(" ")[2])


def test_a_driver_gets_ten_percepts_a_second_within_the_ranges_that_it_sets(port):
    with Caller(port) as caller, Caller(port) as rival:
        assert caller.ask("drive Guide") == "ok guide"
        first, second = percept(caller), percept(caller)
        assert second["t"] - first["t"] == pytest.approx(0.1, abs=0.002)
        assert [(one["name"], one["seen"]) for one in first["people"]] == [("ego", True)]
        assert "another client" in rival.ask("drive guide")
        assert rival.ask("release guide") == "ok"
        for wrong, why in {
            "": "no character",
            "guide sigth=1": '"sight"',
            "guide near=nan": "0 to 20",
        }.items():
            assert re.match(f"error drive: .*{why}", caller.ask(f"drive {wrong}"))
        assert caller.ask("drive guide sight=1,5") == "ok guide"
        blind = percept(caller)
        assert (blind["people"], list(blind["memory"])) == ([], ["ego"])
        assert caller.ask("release") == "ok guide"
        assert rival.ask("drive guide") == "ok guide"
        assert percept(rival)["people"]
        assert rival.ask("quit") == "ok"
        assert caller.ask("drive guide") == "ok guide"
        caller.ask("quit")


def test_the_example_mind_greets_the_visitor_who_looks_at_its_character(port):
    with Caller(port) as watcher:
        watcher.ask("feedback all")
        with subprocess.Popen([sys.executable, ROOT / "examples/greeter.py", str(port), "guide"]) as mind:
            try:
                lines = watcher.until(lambda line: line.startswith("<blockProgress") and ":end" in line)
            finally:
                mind.terminate()
    assert any("WAVE" in line or ":stroke" in line for line in lines)
    assert not any("warningFeedback" in line for line in lines)


def test_a_block_may_come_a_byte_at_a_time_and_its_sender_may_hang_up(port):
    with Caller(port) as caller:
        caller.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for byte in '<bml id="blå">\n<speech id="s">Så.</speech>\n</bml>'.encode():
            caller.socket.send(bytes([byte]))
        caller.socket.shutdown(socket.SHUT_WR)
        reply, *feedback = caller.rest()
    assert (reply, progress(feedback)) == ("ok blå", ["blå:start", "blå:end"])


def test_feedback_goes_to_the_sender_of_each_block_though_ids_clash(port):
    with Caller(port) as first, Caller(port) as second, Caller(port) as watcher:
        assert watcher.ask("feedback all") == "ok"
        assert first.ask(waits("same")) == "ok same"
        assert second.ask(waits("same")).startswith("error message 1: no block was taken")
        assert "warningFeedback" in second.line()
        assert second.ask(waits("same", 0.05, 'composition="REPLACE"')) == "ok same"
        cut, whole = first.until("same:end"), second.until("same:end")
        assert progress(cut) == progress(whole) == ["same:start", "same:end"]
        assert ("interrupted" in cut[-1], "interrupted" in whole[-1]) == (True, False)
        assert not any("warningFeedback" in line for line in cut)
        assert len(progress(watcher.until("same:end") + watcher.until("same:end"))) == 4
        first.socket.sendall(b"quit\n")
        assert first.rest() == ["ok"]


def test_interrupt_stops_what_it_names_or_all_of_ones_own(port):
    with Caller(port) as caller, Caller(port) as other:
        other.ask(waits("theirs"))
        caller.ask(waits("a"))
        caller.ask(waits("b", more='composition="APPEND"'))
        assert sorted(caller.ask("interrupt").split()) == ["a", "b", "ok"]
        assert caller.ask("INTERRUPT theirs nothing") == "ok theirs"
        assert "interrupted" in other.until("theirs:end")[-1]


@pytest.mark.parametrize("rate", [60, 25])
def test_poses_come_at_the_rate_asked_for(port, rate):
    with Caller(port) as caller:
        caller.ask(f"poses {rate}")
        rows = [json.loads(caller.line()) for _ in range(6)]
        assert caller.ask("poses off") == "ok"
    assert rows[-1]["t"] - rows[0]["t"] == pytest.approx(5 / rate, abs=1 / 60)
    assert len(rows[0]["actors"]["guide"]["joints"]["leftEye"]) == 7


@pytest.mark.parametrize(
    "message", ["poses nan", "poses 61", "poses", "feedback loud", "<bml><head>\n.", "\x7f"]
)
def test_a_mistake_gets_an_error_and_the_connection_goes_on(port, message):
    with Caller(port) as caller:
        assert re.fullmatch(r"error .+: .+\. .+", caller.ask(message))
        assert caller.ask("help").startswith("ok")


@pytest.mark.parametrize(("count", "excess"), [(101, "100 behaviours"), (401, "400 elements")])
def test_a_block_that_would_take_too_long_to_plan_is_refused(port, count, excess):
    with Caller(port) as caller:
        assert f"more than {excess}" in caller.ask(f"<bml>{'<wait/>' * count}</bml>")


def test_a_flood_of_blocks_is_bounded_and_leaves_others_their_turn(port):
    with Caller(port) as flooder, Caller(port) as caller:
        flooder.ask("feedback off")
        flooder.socket.sendall("".join(waits(f"f{n}") for n in range(201)).encode())
        assert caller.ask(waits("mine", 0.05)) == "ok mine"
        caller.until("mine:end")
        assert len(flooder.until("no more than 200")) == 201
        assert flooder.ask('<bml id="clear" composition="REPLACE"/>') == "ok clear"


def test_a_reader_that_has_stopped_holds_up_nobody(port):
    with Caller(port) as sleeper, Caller(port) as caller:
        sleeper.socket.sendall(b"poses 60\n")
        sleeper.socket.setblocking(False)
        with suppress(BlockingIOError):
            while True:
                sleeper.socket.send(b"help\n" * 10_000)
        assert caller.ask(waits("b", 0.5)) == "ok b"
        caller.until("b:end")


def test_recordings_are_played_only_from_the_sites_folder(site, port):
    for path in (site / "bell.wav", site.parent / "private.wav"):
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, 16000, 0, "NONE", ""))
            file.writeframes((8000 * np.sin(np.arange(3200) / 5)).astype("<i2").tobytes())
    with Caller(port) as caller:
        for name in ("bell.wav", "../private.wav", site.parent / "private.wav"):
            caller.ask(f'<bml id="r"><speech id="s" ref="{name}"/></bml>')
            warned = any("warningFeedback" in line for line in caller.until('"r:end"'))
            assert warned == (name != "bell.wav")


def test_a_tour_with_no_display_goes_on_under_control_and_asks_for_its_token(site, tmp_path):
    with Station(["run", site, "--listen", "localhost:0"], tmp_path, VRGUIDE_TOKEN=TOKEN) as station:
        with Caller(station.port) as stranger, Caller(station.port) as caller:
            assert caller.greeting == "vrguide-control 1 token"
            assert stranger.ask(waits("intruder")).startswith("error token")
            assert [caller.ask(line) for line in (f"token {TOKEN}", "feedback all")] == ["ok", "ok"]
            caller.until("syncPointProgress")  # of the guide's own blocks
            caller.ask('<bml id="where"><vgs:position id="p"/></bml>')
            caller.until("vgs:position")
        assert "running with no picture" in station.stderr


@pytest.mark.slow
def test_a_window_opens_on_request_and_closing_it_ends_every_block(site, screen, tmp_path):
    command = ["serve", "--site", site, "--window", "--detail", "low"]
    with Station(command, tmp_path, DISPLAY=screen.env["DISPLAY"]) as station, Caller(station.port) as caller:
        caller.ask(waits("b"))
        screen.window("vrguide")
        screen.xdotool("key", "q")
        assert "interrupted" in caller.until("b:end")[-1]
        assert station.finish() == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("serve --listen port", "is no address"),
        ("serve --token-file absent", "absent: there is no such file"),
        ("run --station gate", "Add --vhmsg"),
    ],
)
def test_a_bad_option_is_one_message(tmp_path, arguments, message):
    done = vrguide(*arguments.split(), status=2, folder=tmp_path)
    assert (message in done.stderr, len(done.stderr.splitlines()), done.stdout) == (True, 1, "")
