"""The other ends of remote control: a TCP client, a VHMsg client and a real broker, all on loopback."""

import queue
import re
import shutil
import socket
import subprocess
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote_plus

import stomp

from tests.app.command import VRGUIDE
from tests.support.program import Program, environment
from tests.support.waiting import PATIENCE, unavailable, wait_until

LOOPBACK = "127.0.0.1"
ACTIVEMQ = Path("/usr/share/activemq")


class Station(Program):
    """A vrguide command that may be listening."""

    def __init__(self, arguments, folder, **settings):
        super().__init__([VRGUIDE, *arguments], environment(VRGUIDE_VOICE="espeak", **settings), folder)

    def _running(self):
        assert self.process.poll() is None, self.stderr
        return True

    @property
    def port(self):
        listening = re.compile(r"^listening on 127\.0\.0\.1:(\d+)\n")
        return int(wait_until(lambda: self._running() and listening.search(self.stdout), "its port")[1])

    def announces(self, words, times=1):
        wait_until(lambda: self._running() and self.stderr.count(words) >= times, words)


class Caller:
    """What `nc` does."""

    def __init__(self, port):
        self.socket = socket.create_connection((LOOPBACK, port), PATIENCE)
        self._lines = self.socket.makefile(encoding="utf-8")

    def __enter__(self):
        self.greeting = self.line()
        return self

    def __exit__(self, *_):
        self._lines.close()
        self.socket.close()

    def line(self):
        """Empty once the other end has closed."""
        return self._lines.readline().rstrip("\n")

    def ask(self, message):
        """Its reply."""
        self.socket.sendall(message.encode() + b"\n")
        return self.until(lambda line: line.startswith(("ok", "error")))[-1]

    def until(self, wanted):
        """All lines up to the first that holds this text, or meets this condition."""
        lines = []
        while line := self.line():
            lines.append(line)
            if wanted(line) if callable(wanted) else wanted in line:
                return lines
        raise AssertionError(f"closed before {wanted}: {lines[-5:]}")

    def rest(self):
        return list(iter(self.line, ""))


class ActiveMQ:
    """Its port stays ours while the broker is down, so nobody else is ever contacted."""

    def __init__(self, folder):
        if not (ACTIVEMQ.is_dir() and shutil.which("java")):
            unavailable("there is no ActiveMQ")
        self._folder, self._process = folder, None
        self._reservation = socket.socket()
        self._reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reservation.bind((LOOPBACK, 0))
        self.port = self._reservation.getsockname()[1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self._reservation.close()

    def start(self):
        folders = [f"-Dactivemq.{name}={self._folder}" for name in ("base", "data", "conf")]
        java = [
            "java",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            f"-Dactivemq.home={ACTIVEMQ}",
            *folders,
        ]
        broker = f"broker:(stomp://{LOOPBACK}:{self.port})?persistent=false&useJmx=false"
        log = self._folder / "log"
        with log.open("wb") as output:
            self._process = subprocess.Popen(
                [*java, "-jar", ACTIVEMQ / "bin" / "activemq.jar", "start", broker],
                cwd=self._folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )

        def answers():
            assert self._process.poll() is None, log.read_text()
            with suppress(OSError), socket.create_connection((LOOPBACK, self.port)):
                return True
            return False

        wait_until(answers, "ActiveMQ")

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.wait()


class Director:
    """Another VHMsg program. It shares no code with ours."""

    def __init__(self, port, scope):
        self._scope, self._frames = scope, queue.SimpleQueue()
        self._connection = stomp.Connection([(LOOPBACK, port)], auto_content_length=False)
        self._connection.set_listener("", self)

    def __enter__(self):
        self._connection.connect(wait=True)
        self._connection.subscribe(
            f"/topic/{self._scope}", "1", selector=f"ELVISH_SCOPE = '{self._scope}' AND director IS NULL"
        )
        return self

    def __exit__(self, *_):
        self._connection.transport.disconnect_socket()

    def on_message(self, frame):
        self._frames.put(frame)

    def send(self, body, prefix="vrSpeak"):
        headers = {"ELVISH_SCOPE": self._scope, "MESSAGE_PREFIX": prefix} if prefix else {}
        self._connection.send(f"/topic/{self._scope}", body, headers=headers | {"director": "1"})

    def hear(self, count):
        """The next messages from others, decoded."""
        frames = [self._frames.get(timeout=PATIENCE) for _ in range(count)]
        for frame in frames:
            prefix, _, rest = frame.body.partition(" ")
            assert (frame.headers["MESSAGE_PREFIX"], " " in rest) == (prefix, False)
            assert "content-length" not in frame.headers  # with which Java clients would get bytes
        return [unquote_plus(frame.body) for frame in frames]
