"""One TCP connection, with bounded buffers in both directions."""

import socket
import time
from contextlib import suppress

from vrguide.errors import InputError, UserError
from vrguide_devices.remote.framing import Command, Document, Framer

MOST_MESSAGES_A_SECOND = 100  # the rest wait in the network, which slows their sender
MOST_UNREAD_BYTES = 2**20
_UNREAD_THAT_DROPS_POSES = 2**17
_SYSTEM_BUFFER = 2**17  # bytes; a larger one would only hold staler poses
_READ_BYTES = 4096  # at one turn, so that no turn is long
_PARTING = 2.0  # seconds in which a dismissed client may read why
_KEEPALIVE = {"TCP_KEEPIDLE": 30, "TCP_KEEPINTVL": 10, "TCP_KEEPCNT": 3}  # a dead peer goes within a minute


class Client:
    def __init__(self, connection: socket.socket, number: int) -> None:
        self.number = number
        self.arrived = time.monotonic()
        self.heard = 0  # messages so far
        self.admitted = False
        self.finished = False  # all that it will ever send has been taken; it may still be reading
        self.closed = False
        self._socket = connection
        self._framer = Framer()
        self._unread = bytearray()
        self._at_end = False
        self._rested_at = 0.0  # when its messages so far will have been paid for, at the highest rate
        self._parting_by: float | None = None
        connection.setblocking(False)
        with suppress(OSError):  # it may have gone already
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SYSTEM_BUFFER)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            for name, value in _KEEPALIVE.items():
                if hasattr(socket, name):
                    connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)

    @property
    def leaving(self) -> bool:
        return self.closed or self._parting_by is not None

    @property
    def keeping_up(self) -> bool:
        """If not, leave out what it can do without."""
        return not self.leaving and len(self._unread) < _UNREAD_THAT_DROPS_POSES

    def say(self, line: str) -> None:
        if self.leaving:
            return
        self._queue(line)
        if len(self._unread) > MOST_UNREAD_BYTES:
            cause = f"more than {MOST_UNREAD_BYTES} bytes wait to be read"
            self.dismiss(InputError("connection", cause, 'Read what is sent, or send "feedback off".'))

    def complain(self, error: UserError) -> None:
        self.say(_error_line(error))

    def dismiss(self, error: UserError | None = None) -> None:
        """Takes nothing more from it, and closes once it has had time to read the rest."""
        if not self.leaving:
            if error:
                self._queue(_error_line(error))
            self._parting_by = time.monotonic() + _PARTING

    def take(self) -> Command | Document | None:
        """Its next message, if that is whole and due. Reads the socket once at most."""
        now = time.monotonic()
        if self.leaving or self.finished or self._rested_at > now + 1:
            return None
        try:
            message = self._framer.take(last=self._at_end)
            if message is None:
                self._framer.feed(self._read())
                message = self._framer.take(last=self._at_end)
        except InputError as error:  # there is no telling where its next message would begin
            self.dismiss(error)
            return None
        if message is None:
            self.finished = self._at_end
        else:
            self.heard += 1
            self._rested_at = max(self._rested_at, now) + 1 / MOST_MESSAGES_A_SECOND
        return message

    def flush(self) -> None:
        try:
            if self._unread and not self.closed:
                del self._unread[: self._socket.send(self._unread)]
        except BlockingIOError:
            pass
        except OSError:
            self.close()
        if self._parting_by is not None and not self.closed:
            self._part(self._parting_by)

    def close(self) -> None:
        self.closed = True
        self._socket.close()

    def _queue(self, line: str) -> None:
        self._unread += line.encode(errors="replace") + b"\n"

    def _read(self) -> bytes:
        try:
            data = self._socket.recv(_READ_BYTES)
        except BlockingIOError:
            return b""
        except OSError:
            data = b""
        self._at_end = not data
        return data

    def _part(self, deadline: float) -> None:
        """Closing with input unread would reset the connection, and could lose the last line."""
        self._read()
        if not self._unread:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_WR)
        if (self._at_end and not self._unread) or time.monotonic() > deadline:
            self.close()


def _error_line(error: UserError) -> str:
    return "error " + "".join(letter if letter.isprintable() else " " for letter in str(error))
