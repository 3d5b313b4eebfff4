import socket
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.remote import LOOPBACK
from tests.support.waiting import PATIENCE, wait_until
from vrguide_devices.remote.broker import choose_broker
from vrguide_devices.remote.bus import Bus
from vrguide_devices.remote.vhmsg import REQUESTS, Request, decode_body, encode, parse_request

XML = '<act><bml><speech id="s">100% blå</speech><head type="NOD" start="s:end+1"/></bml></act>'
REST = f"guide ALL m1 {XML}"


@pytest.mark.parametrize(
    "body",
    [
        f"vrSpeak {quote_plus(REST)}",
        f"vrSpeak {quote_plus(REST, encoding='cp1252')}",
        f"vrSpeak {quote(REST)}",
        f"vrSpeak {quote(REST, safe='+')}",
        quote_plus(f"vrSpeak {REST}"),
        quote(f"vrSpeak {REST}"),
        f"vrSpeak guide ALL m1 {quote_plus(XML)}",
        f"vrSpeak {REST}",
        f"vrSpeak\tguide  ALL\nm1\n{XML}\n",
        f'vrSpeak "guide" "ALL" "m1" "{XML}"',
        'vrSpeak guide ALL m1 "{}"'.format(XML.replace('"', '\\"')),
        f"vrAgentBML guide m1 request {XML}",
    ],
)
def test_every_way_to_write_a_request_means_the_same(body):
    assert parse_request(decode_body(body.encode())) == Request("guide", "ALL", "m1", XML)


def test_a_reply_has_the_form_of_its_request():
    short = parse_request('vrSpeak "the smith" ego m1 <act/>')
    assert short.reply("start") == 'vrAgentBML "the smith" m1 start'
    assert short.failure("why") == 'vrSpeakFailed "the smith" ego m1 why'
    assert (
        parse_request("vrAgentBML guide ego m1 request <act/>").reply("start")
        == "vrAgentBML guide ego m1 start"
    )


@pytest.mark.parametrize(
    "text",
    [
        "sb print(1)",
        "sbm quit",
        "vrAgentBML guide m1 start",
        "vrAgentBML guide m1 end error",
        "vrSpeak guide <act/>",
    ],
)
def test_other_messages_are_no_requests(text):
    assert parse_request(text) is None


@given(st.text(st.characters(codec="utf-8", exclude_characters="\r\x1a\x00\ufeff")).map(str.strip))
def test_what_is_encoded_is_decoded(rest):
    prefix, body = encode(f"vrSpoke {rest}")
    assert (prefix, decode_body(body.encode())) == ("vrSpoke", f"vrSpoke {rest}".strip())


@given(st.sampled_from([b"", b"vrSpeak ", b"vrAgentBML+a+"]), st.binary())
def test_no_body_raises(start, body):
    parse_request(decode_body(start + body))


def test_a_broker_that_refuses_the_login_is_quoted(monkeypatch):
    monkeypatch.setenv("VRGUIDE_BROKER_LOGIN", "gate:open:sesame")
    notices = []
    with socket.create_server((LOOPBACK, 0)) as listener:
        listener.settimeout(PATIENCE)
        with (
            Bus(
                choose_broker(f"{LOOPBACK}:{listener.getsockname()[1]}", None), REQUESTS, notices.append
            ) as bus,
            listener.accept()[0] as connection,
        ):
            hello = connection.recv(4096)
            connection.sendall(b"ERROR\nmessage:User name or password is invalid.\n\n\0")
            wait_until(lambda: bus.take() or notices, "a notice")
    assert b"\nlogin:gate\n" in hello
    assert b"\npasscode:open:sesame\n" in hello
    assert "refuses us (User name or password is invalid.)" in notices[0]
