"""The TCP port: lets clients in, and takes their messages in turn. No call waits."""

import errno
import itertools
import re
import socket
import time
from collections import deque
from collections.abc import Iterator
from typing import Self

from vrguide.errors import DeviceError, InputError
from vrguide_devices.remote.access import Door
from vrguide_devices.remote.address import Address
from vrguide_devices.remote.client import Client
from vrguide_devices.remote.framing import Command, Document

MOST_CLIENTS = 16
TOKEN_SECONDS = 10.0
_MOST_OUTSIDERS = 16  # connections that have yet to give the token, or are being closed
_ARRIVALS_A_FRAME = 4
_HTTP = re.compile(r" HTTP/\d")
_BINARY = re.compile(r"[\x00-\x08\x0e-\x1a]")  # as a browser's TLS or TURN begins


class Server:
    def __init__(self, door: Door, greeting: str, token_seconds: float = TOKEN_SECONDS) -> None:
        self._door, self._token_seconds = door, token_seconds
        self._greeting = f"{greeting} token" if door.token else greeting
        self._clients: deque[Client] = deque()  # the next to have a turn is first
        self._numbers = itertools.count(1)

    def __enter__(self) -> Self:
        address = self._door.address
        family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
        try:
            self._listener = socket.create_server((address.host, address.port), family=family)
        except OSError as error:
            taken = error.errno == errno.EADDRINUSE
            cause = "is in use" if taken else f"cannot be opened ({error.strerror})"
            remedy = "Choose another port, or 0 for any free one, at an address of this computer."
            raise DeviceError("--listen", f"{address} {cause}", remedy) from None
        self._listener.setblocking(False)
        return self

    def __exit__(self, *_: object) -> None:
        self._listener.close()
        for client in self._clients:
            client.flush()
            client.close()

    @property
    def address(self) -> Address:
        return Address(*self._listener.getsockname()[:2])

    @property
    def clients(self) -> list[Client]:
        return [client for client in self._clients if client.admitted and not client.leaving]

    def messages(self, until: float) -> Iterator[tuple[Client, Command | Document]]:
        """One from each client in turn, until none has any or `time.perf_counter` reaches `until`."""
        silent = 0
        while silent < len(self._clients) and time.perf_counter() < until:
            client = self._clients[0]
            self._clients.rotate(-1)
            message = client.take()
            silent = 0 if message else silent + 1
            if message and self._passes(client, message):
                yield client, message

    def tend(self) -> None:
        """Once a frame: accepts, writes and closes."""
        for _ in range(_ARRIVALS_A_FRAME):
            try:
                connection, _ = self._listener.accept()
            except OSError:  # nobody is there, or the system has no room for them just now
                break
            self._welcome(Client(connection, next(self._numbers)))
        now = time.monotonic()
        for client in self._clients:
            if not client.admitted and (client.finished or now > client.arrived + self._token_seconds):
                cause = f"none came within {self._token_seconds:g} s"
                client.dismiss(InputError("token", cause, 'Connect again, and begin with "token SECRET".'))
            client.flush()
        outsiders = [c for c in self._clients if (c.leaving or not c.admitted) and not c.closed]
        for client in sorted(outsiders, key=lambda client: client.number)[:-_MOST_OUTSIDERS]:
            client.close()
        self._clients = deque(client for client in self._clients if not client.closed)

    def _welcome(self, client: Client) -> None:
        self._clients.append(client)
        client.say(self._greeting)
        if self._door.token is None:
            self._admit(client)

    def _admit(self, client: Client) -> None:
        """One that has stopped sending may well have gone, so it gives up its place."""
        inside = self.clients
        if len(inside) >= MOST_CLIENTS:
            full = InputError("connection", f"{MOST_CLIENTS} clients are connected", "Close one of them.")
            next((other for other in inside if other.finished), client).dismiss(full)
        client.admitted = True

    def _passes(self, client: Client, message: Command | Document) -> bool:
        """Any web page can make a browser write to a local port, but not choose how its request begins."""
        line = message.text if isinstance(message, Command) else ""
        if _HTTP.search(line) or (client.heard == 1 and _BINARY.search(line)):
            client.dismiss(InputError("connection", "this is no web server", "Use a plain TCP client."))
            return False
        word, _, token = line.partition(" ")
        is_token = word.lower() == "token"
        if client.admitted and not is_token:
            return True
        if not (is_token and self._door.admits(token.strip())):
            client.dismiss(InputError("token", "it is wrong or missing", 'Begin with "token SECRET".'))
        elif not client.admitted:
            self._admit(client)
        client.say("ok")
        return False
