"""A VHMsg topic on an ActiveMQ broker, over STOMP. Threads do the waiting; no call from a frame does."""

import logging
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Self

import stomp
from stomp.utils import Frame

from vrguide_devices.remote.broker import Broker
from vrguide_devices.remote.client import MOST_MESSAGES_A_SECOND
from vrguide_devices.remote.framing import MOST_BLOCK_BYTES
from vrguide_devices.remote.vhmsg import decode_body, encode

MOST_UNSENT = 1000  # replies that are kept for a broker that is away; then the oldest go
_MOST_UNTAKEN = 100
_MOST_BODY_BYTES = 4 * MOST_BLOCK_BYTES  # so that a body cut off here is still too large once decoded
_PATIENCE = 10.0  # seconds for the broker to answer
_HEARTBEAT_MS = 10_000
_RETRY_SECONDS = 1.0
_FAREWELL_SECONDS = 1.0  # for the last replies to leave
_SENDER = "VRGUIDE_SENDER"  # the header by which we know our own messages

logging.getLogger("stomp.py").addHandler(logging.NullHandler())  # its troubles are announced in our words


class Bus:
    """`announce` hears when the broker is reached or lost, during `take` and on its caller's thread."""

    def __init__(self, broker: Broker, prefixes: Sequence[str], announce: Callable[[str], None]) -> None:
        self._broker, self._announce = broker, announce
        wanted = ", ".join(f"'{prefix}'" for prefix in prefixes)
        self._name = uuid.uuid4().hex
        self._selector = (
            f"(MESSAGE_PREFIX IS NULL OR MESSAGE_PREFIX IN ({wanted}))"
            f" AND (ELVISH_SCOPE IS NULL OR ELVISH_SCOPE = '{broker.scope}')"
            f" AND ({_SENDER} IS NULL OR {_SENDER} <> '{self._name}')"
        )
        self._received: deque[str] = deque()
        self._unsent: deque[str] = deque(maxlen=MOST_UNSENT)
        self._notices: deque[str] = deque(maxlen=8)
        self._stirred, self._closed = threading.Event(), threading.Event()
        self._courier = threading.Thread(target=self._stay_connected, name="vhmsg", daemon=True)

    def __enter__(self) -> Self:
        self._courier.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._stirred.set()
        self._courier.join(_FAREWELL_SECONDS)

    def take(self) -> str | None:
        """The next message from somebody else, decoded."""
        while self._notices:
            self._announce(self._notices.popleft())
        return self._received.popleft() if self._received else None

    def send(self, text: str) -> None:
        if text.strip():
            self._unsent.append(text)
            self._stirred.set()

    def _stay_connected(self) -> None:
        where, told = f"The VHMsg broker at {self._broker.address}", ""
        while not self._closed.is_set():
            line = _Line(self._broker, self._receive, self._stirred)
            with suppress(Exception), line:  # stomp.py fails in many ways when a socket goes from under it
                line.subscribe(self._selector)
                self._notices.append(f"{where} is connected, in the scope {self._broker.scope}.")
                self._forward(line)
            trouble = (
                f"{where} refuses us ({line.refusal}). Check the login and the scope"
                if line.refusal
                else f"{where} does not answer. Check that it runs, with STOMP on that port"
            )
            if line.subscribed or trouble != told:
                self._notices.append(f"{trouble}; it is tried again every second.")
            told = trouble
            self._closed.wait(_RETRY_SECONDS)

    def _forward(self, line: "_Line") -> None:
        while not line.lost:
            closing = self._closed.is_set()
            while self._unsent:
                text = self._unsent.popleft()
                try:
                    line.publish(text, {_SENDER: self._name})
                except Exception:
                    self._unsent.appendleft(text)
                    raise
            if closing:
                return
            self._stirred.wait()
            self._stirred.clear()

    def _receive(self, body: bytes) -> None:
        """It holds up the reading thread, so that a flood stays at the broker and leaves the frames alone."""
        self._received.append(decode_body(body[:_MOST_BODY_BYTES]))
        while not self._closed.wait(1 / MOST_MESSAGES_A_SECOND) and len(self._received) >= _MOST_UNTAKEN:
            pass


class _Line:
    """One connection, for as long as it lasts. stomp.py calls the `on_` methods from its own thread."""

    def __init__(self, broker: Broker, receive: Callable[[bytes], None], stirred: threading.Event) -> None:
        self.lost = self.subscribed = False
        self.refusal = ""
        self._broker, self._receive, self._stirred = broker, receive, stirred
        self._topic = f"/topic/{broker.scope}"
        self._connection = stomp.Connection12(
            [(broker.address.host, broker.address.port)],
            try_loopback_connect=False,
            reconnect_attempts_max=1,
            timeout=_PATIENCE,
            heartbeats=(_HEARTBEAT_MS, _HEARTBEAT_MS),
            auto_decode=False,
            auto_content_length=False,  # with one, ActiveMQ hands on bytes and not text
        )
        self._connection.set_listener("vrguide", self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            if self.subscribed and not self.lost:
                self._connection.send_frame("DISCONNECT")
        finally:
            self._connection.transport.disconnect_socket()

    def subscribe(self, selector: str) -> None:
        """Returns once the broker has confirmed it."""
        self._connection.connect(*self._broker.login)
        self._await(self._connection.is_connected)
        self._connection.subscribe(self._topic, "1", selector=selector, receipt="subscribed")
        self._await(lambda: self.subscribed)

    def publish(self, text: str, headers: dict[str, str]) -> None:
        prefix, body = encode(text)
        standard = {"ELVISH_SCOPE": self._broker.scope, "MESSAGE_PREFIX": prefix, "persistent": "false"}
        versions = {"VHMSG": "VHMSG", "VHMSG_VERSION": "1.0.0.0"}
        self._connection.send(self._topic, body, headers=standard | versions | headers)

    def _await(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _PATIENCE
        while not condition():
            if self.lost or time.monotonic() > deadline:
                raise TimeoutError
            time.sleep(0.02)

    def on_receipt(self, frame: Frame) -> None:
        self.subscribed = True

    def on_message(self, frame: Frame) -> None:
        self._receive(frame.body or b"")

    def on_error(self, frame: Frame) -> None:
        self.refusal = " ".join(frame.headers.get("message", "no reason given").split())[:200]
        self.on_disconnected()

    def on_disconnected(self) -> None:
        self.lost = True
        self._stirred.set()
