"""The port by itself, on loopback, with the test in the place of the frame loop."""

import math
import socket
import struct
import time
from contextlib import ExitStack, suppress

import pytest

from tests.support.remote import LOOPBACK
from tests.support.waiting import PATIENCE
from vrguide.errors import DeviceError
from vrguide_devices.remote.access import Door
from vrguide_devices.remote.address import Address
from vrguide_devices.remote.client import MOST_MESSAGES_A_SECOND, MOST_UNREAD_BYTES
from vrguide_devices.remote.framing import MOST_BLOCK_BYTES
from vrguide_devices.remote.server import MOST_CLIENTS, Server

TOKEN = "correct-horse-battery"


class Port:
    def __init__(self, stack, token=None, token_seconds=PATIENCE):
        self._stack, self.taken = stack, []
        self.server = stack.enter_context(Server(Door(Address(LOOPBACK, 0), token), "hello", token_seconds))

    def call(self, data=b""):
        caller = self._stack.enter_context(socket.create_connection((LOOPBACK, self.server.address.port)))
        caller.sendall(data)
        caller.setblocking(False)
        self.server.tend()
        return caller

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            self.taken += [message.text for _, message in self.server.messages(math.inf)]
            self.server.tend()

    def all_said_to(self, caller):
        """Up to the end of the connection."""
        chunks = []

        def ended():
            with suppress(BlockingIOError):
                chunks.append(caller.recv(2**20))
            return chunks[-1:] == [b""]

        self.until(ended)
        return b"".join(chunks).decode().splitlines()


@pytest.fixture
def stack():
    with ExitStack() as fresh:
        yield fresh


def test_a_port_in_use_is_one_message(stack):
    with pytest.raises(DeviceError, match=r"is in use.*or 0"):
        stack.enter_context(Server(Door(Port(stack).server.address), ""))


@pytest.mark.parametrize("first", [b"token wrong\n", b"help\n", b"<bml/>\n", b"token\n"])
def test_nothing_is_taken_without_the_token_and_there_is_one_try(stack, first):
    port = Port(stack, TOKEN)
    greeting, refusal = port.all_said_to(port.call(first + f"token {TOKEN}\n<bml/>\n".encode()))
    assert (greeting, refusal.startswith("error token:"), port.taken) == ("hello token", True, [])


def test_a_silent_caller_is_dismissed_at_the_deadline(stack):
    port = Port(stack, TOKEN, token_seconds=0.01)
    assert "none came within 0.01 s" in port.all_said_to(port.call())[-1]


def test_silent_callers_do_not_keep_out_one_with_the_token(stack):
    port = Port(stack, TOKEN)
    for _ in range(3 * MOST_CLIENTS):
        port.call()
    assert port.server.clients == []
    port.call(f"token {TOKEN}\r\n<bml/>".encode())
    port.until(lambda: port.taken == ["<bml/>"])


@pytest.mark.parametrize(
    "request_",
    [
        b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Type: text/plain\r\n\r\n",
        b"POST /" + b"a" * 9000 + b" HTTP/1.1\r\n\r\n",
        b"\x16\x03\x01\x02\x00\x01\n",
    ],
    ids=["http", "long address", "tls"],
)
def test_a_browser_cannot_send_a_block(stack, request_):
    port = Port(stack)
    assert port.all_said_to(port.call(request_ + b"<bml/>\n"))[-1].startswith("error")
    assert port.taken == []


def test_one_client_too_many_is_told_so_unless_another_has_hung_up(stack):
    port = Port(stack)
    first, *_ = [port.call() for _ in range(MOST_CLIENTS)]
    assert f"{MOST_CLIENTS} clients are connected" in port.all_said_to(port.call())[-1]
    first.close()
    port.until(lambda: any(client.finished for client in port.server.clients))
    port.call(b"help\n")
    port.until(lambda: port.taken == ["help"])


def test_a_block_that_is_too_large_ends_only_its_own_connection(stack):
    port = Port(stack)
    other = port.call(b"<bml>")
    assert "Split it" in port.all_said_to(port.call(b"<bml>" + b"x" * MOST_BLOCK_BYTES))[-1]
    other.send(b"</bml>")
    port.until(lambda: port.taken == ["<bml></bml>"])


def test_a_flood_takes_turns_with_others_and_is_slowed_without_loss(stack):
    port, flood = Port(stack), [str(n) for n in range(MOST_MESSAGES_A_SECOND + 20)]
    port.call("".join(f"{word}\n" for word in flood).encode())
    port.call(b"mine\n")
    assert list(port.server.messages(until=0.0)) == []
    port.until(lambda: len(port.taken) > len(flood))
    assert port.taken.index("mine") < 2
    assert [word for word in port.taken if word != "mine"] == flood


def test_a_client_that_reads_nothing_first_falls_behind_and_is_then_dismissed(stack):
    port = Port(stack)
    caller = port.call()
    (client,) = port.server.clients

    def fed_until(condition):
        count = 0
        while not condition():
            client.say("x" * 999)
            port.server.tend()
            count += 1000
        return count

    fed_until(lambda: not client.keeping_up)
    assert not client.leaving
    assert fed_until(lambda: client.leaving) < 2 * MOST_UNREAD_BYTES
    assert "wait to be read" in port.all_said_to(caller)[-1]


def test_a_client_that_vanishes_in_the_middle_of_a_block_is_forgotten(stack):
    port = Port(stack)
    caller = port.call(b"<bml><spe")
    (client,) = port.server.clients
    caller.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))  # so closing resets it
    caller.close()
    port.until(lambda: client.say("anybody there?") or client.closed)
    assert port.server.clients == []
