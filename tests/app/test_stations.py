"""Two stations on Debian's ActiveMQ."""

import json
import re
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import quote_plus

import pytest

from tests.support.manual import examples, exchanges
from tests.support.remote import LOOPBACK, ActiveMQ, Caller, Director, Station

pytestmark = pytest.mark.slow

SCOPE = "MUSEUM"
BRIEF = '<act><bml><wait duration="0.05"/></bml></act>'
LONG = '<act><bml><wait duration="1000"/></bml></act>'


@pytest.fixture(scope="module")
def museum(tmp_path_factory):
    """Both stations have a guide, and the hall a smith too. They are started before the broker."""
    folder = tmp_path_factory.mktemp("museum")
    cast = {"guide": {"position": [0, 0, 0]}, "smith": {"position": [2, 0, 0]}}
    (folder / "hall.json").write_text(json.dumps({"characters": cast}))
    with ExitStack() as stack:
        broker = stack.enter_context(ActiveMQ(folder))
        by_option = f"--vhmsg {LOOPBACK}:{broker.port} --scope {SCOPE} --station gate --listen 0".split()
        by_variable = {"VHMSG_SERVER": LOOPBACK, "VHMSG_PORT": str(broker.port), "VHMSG_SCOPE": SCOPE}
        in_the_hall = ["--vhmsg", "env", "--station", "hall", "--stage", folder / "hall.json"]
        gate = stack.enter_context(Station(["serve", *by_option], folder / "gate"))
        hall = stack.enter_context(Station(["serve", *in_the_hall], folder / "hall", **by_variable))
        gate.announces("does not answer")
        broker.start()
        for station in (gate, hall):
            station.announces("is connected")
        yield SimpleNamespace(broker=broker, gate=gate, hall=hall, folder=folder)


@pytest.fixture
def director(museum):
    with Director(museum.broker.port, SCOPE) as fresh:
        yield fresh
        assert_nothing_else_is_said(fresh)


def assert_nothing_else_is_said(director):
    for actor in ("guide@gate", "guide@hall"):
        director.send(f"vrSpeak {actor} ALL last {BRIEF}")
        assert director.hear(2) == whole(f"{actor} last")


def whole(request):
    return [f"vrAgentBML {request} start", f"vrAgentBML {request} end complete"]


def test_a_vrspeak_is_answered_with_start_and_end_complete_by_the_station_that_has_its_character(director):
    act = '<act><bml><speech id="s">Blå.</speech><head type="NOD" start="s:start+0.1"/></bml></act>'
    director.send("vrSpeak " + quote_plus(f"smith ALL m1 {act}"))
    assert director.hear(2) == whole("smith m1")


def test_a_vrexpress_gets_its_behaviour_from_the_rules(museum, director):
    act = '<act><participant id="guide" role="actor"/><bml><speech id="s">No.</speech></bml></act>'
    with Caller(museum.gate.port) as watcher:
        watcher.ask("feedback all")
        director.send("vrExpress " + quote_plus(f'"guide@gate" "ego" "x1" {act}'), "vrExpress")
        assert director.hear(2) == whole("guide@gate x1")
        assert any("x1:nv_shake0:stroke" in line for line in watcher.until("x1:end"))


def test_the_manuals_conversation(director):
    for typed, patterns in exchanges(examples("docs/control.md", "vhmsg")[0]):
        director.send(typed, typed.split()[0])
        for pattern, heard in zip(patterns, director.hear(len(patterns)), strict=True):
            assert re.fullmatch(pattern, heard)


def test_a_plain_name_reaches_every_station_that_has_it(director):
    director.send(f"vrSpeak guide ALL m2 {BRIEF}", prefix=None)
    assert sorted(director.hear(4)) == sorted(2 * whole("guide m2"))


def test_other_characters_stations_and_scopes_get_no_answer(museum, director):
    for actor in ("nobody", "guide@well"):
        director.send(f"vrSpeak {actor} ALL m3 {BRIEF}")
    with Director(museum.broker.port, "OTHER") as stranger:
        stranger.send(f"vrSpeak guide ALL m3 {BRIEF}")


def test_an_interrupted_request_says_so_though_its_id_was_used_before(director):
    director.send(f"vrSpeak smith ALL long {BRIEF}")
    assert director.hear(2) == whole("smith long")
    director.send(f"vrSpeak smith ALL long {LONG}")
    director.send('vrSpeak smith ALL stop <act><bml><sbm:interrupt act="long"/></bml></act>')
    assert sorted(director.hear(4)) == sorted(
        ["vrAgentBML smith long start", "vrAgentBML smith long end interrupted", *whole("smith stop")]
    )


@pytest.mark.parametrize(
    ("actor", "xml", "reason"),
    [
        ("smith", '<act><bml><required><gaze target="moon"/></required></bml></act>', "moon"),
        ("smith@gate", BRIEF, 'no character "smith"'),
        ("smith", "C:/acts/greeting.xml", "line 1"),
        ("smith", f"<act>{'x' * 300_000}</act>", "larger than"),
    ],
    ids=["required", "absent", "file", "large"],
)
def test_a_request_that_cannot_be_played_ends_in_an_error(director, actor, xml, reason):
    director.send(f"vrSpeak {actor} ego m4 {xml}")
    ended, failed = director.hear(2)
    assert re.fullmatch(f"vrAgentBML {actor} m4 end error .*{reason}.*", ended)
    assert re.fullmatch(f"vrSpeakFailed {actor} ego m4 .*{reason}.*", failed)


def test_commands_and_events_are_only_ever_text(museum, director):
    python = f"open('{museum.folder}/executed', 'w')"
    director.send(f"sb {python}", "sb")
    director.send("sbm quit", None)
    events = [f"sb {python}", "vrSpeak smith ALL again <act><bml/></act>"]
    elements = "".join(f'<sbm:event message="{text.replace("<", "&lt;")}"/>' for text in events)
    director.send(f"vrSpeak smith ALL m5 <act><bml>{elements}</bml></act>")
    assert sorted(director.hear(4)) == sorted([*events, *whole("smith m5")])
    assert not (museum.folder / "executed").exists()


def test_the_stations_play_on_while_the_broker_is_away_and_find_it_again(museum):
    museum.broker.kill()
    museum.gate.announces("does not answer", times=2)
    with Caller(museum.gate.port) as caller:
        caller.ask('<bml id="b"><head lexeme="NOD"/></bml>')
        caller.until("b:end")
    museum.broker.start()
    for station in (museum.gate, museum.hall):
        station.announces("is connected", times=2)
    with Director(museum.broker.port, SCOPE) as director:
        assert_nothing_else_is_said(director)
    assert all(line.startswith("vrguide: ") for line in museum.gate.stderr.splitlines())
