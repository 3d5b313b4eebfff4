"""Addresses, tokens and brokers. Nothing here opens a socket."""

import pytest

from vrguide.errors import InputError
from vrguide_devices.remote.access import Door, read_token
from vrguide_devices.remote.address import Address, parse_address
from vrguide_devices.remote.broker import choose_broker

TOKEN = "correct-horse-battery"


@pytest.mark.parametrize(
    ("written", "address"),
    [
        ("0", "127.0.0.1:0"),
        (":70", "127.0.0.1:70"),
        ("LocalHost:70", "127.0.0.1:70"),
        ("[::1]:70", "[::1]:70"),
    ],
)
def test_this_computer_needs_no_token(written, address):
    assert str(Door(parse_address(written, "--listen")).address) == address


@pytest.mark.parametrize("written", ["0.0.0.0:70", "[::]:70", "192.0.2.1:70", "127.0.0.1.example:70", "0:70"])
def test_any_other_address_needs_one(written):
    address = parse_address(written, "--listen")
    with pytest.raises(InputError, match="--token-file"):
        Door(address)
    door = Door(address, TOKEN)
    assert [door.admits(offer) for offer in (TOKEN, TOKEN[:-1], TOKEN + "x", "", "blå")] == [True] + [
        False
    ] * 4
    assert TOKEN not in repr(door)


@pytest.mark.parametrize(
    "written", ["", "host", "65536", "-1", "::1:70", "a b:70", "tcp://host:70", "a..b:70"]
)
def test_what_is_no_address_is_refused(written):
    with pytest.raises(InputError, match="HOST:PORT"):
        parse_address(written, "--listen")


def test_a_token_comes_from_its_file_or_else_the_environment(tmp_path, monkeypatch):
    assert read_token(None) is None
    monkeypatch.setenv("VRGUIDE_TOKEN", TOKEN.upper())
    (tmp_path / "token").write_text(TOKEN + "\r\n", encoding="utf-16")
    assert (read_token(tmp_path / "token"), read_token(None)) == (TOKEN, TOKEN.upper())


@pytest.mark.parametrize("text", ["", "short", "two words that are long enough"])
def test_a_weak_token_is_refused(tmp_path, text):
    (tmp_path / "token").write_text(text)
    with pytest.raises(InputError, match="one word of 16"):
        read_token(tmp_path / "token")


def test_options_come_before_the_vhmsg_variables(monkeypatch):
    def chosen(written, scope=None):
        broker = choose_broker(written, scope)
        return str(broker.address), broker.scope

    assert chosen("env") == ("127.0.0.1:61613", "DEFAULT_SCOPE")
    monkeypatch.setenv("VHMSG_SERVER", "hub.example")
    monkeypatch.setenv("VHMSG_SCOPE", "HALL")
    monkeypatch.setenv("VHMSG_PORT", "61616")
    assert chosen("env") == ("hub.example:61613", "HALL")
    monkeypatch.setenv("VHMSG_PORT", "7")
    assert choose_broker("other.example", None).address == Address("other.example", 7)
    assert chosen("other.example:8", "GATE") == ("other.example:8", "GATE")
    with pytest.raises(InputError, match="--scope"):
        chosen("env", "it's.>")
