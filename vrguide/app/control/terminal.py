"""The commands of the TCP service, as docs/control.md describes them."""

import json
import math
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from vrguide.app.control.desk import Desk
from vrguide.app.control.minds import RemoteMinds
from vrguide.bml.feedback import Feedback, as_xml
from vrguide.errors import InputError, suggest
from vrguide.visit.trace import frame_row
from vrguide.visit.visit import TICKS_PER_SECOND, Visit
from vrguide_devices.remote.client import Client
from vrguide_devices.remote.framing import Document
from vrguide_devices.remote.server import Server

GREETING = "vrguide-control 1"
_USAGE = (
    "<bml>...</bml> | interrupt [ID...] | feedback own|all|off | poses RATE|off | characters"
    " | drive NAME [SENSE=RANGE...] | release [NAME...] | quit"
)
_FEEDBACK = ("own", "all", "off")


@dataclass(slots=True)
class _Wishes:
    feedback: str = "own"
    pose_rate: float = 0.0  # a second
    poses_owed: float = 0.0


class Terminal:
    """Each message gets one reply, `ok` or `error`, ahead of the feedback that it causes."""

    def __init__(self, server: Server, desk: Desk) -> None:
        self._server, self._desk = server, desk
        self._wishes: WeakKeyDictionary[Client, _Wishes] = WeakKeyDictionary()
        self._minds = RemoteMinds()
        self._commands = {
            "interrupt": self._interrupt,
            "feedback": self._choose_feedback,
            "poses": self._choose_poses,
            "characters": lambda client, _: _acknowledge(client, desk.characters()),
            "drive": self._drive,
            "release": lambda client, names: _acknowledge(client, self._minds.release(client, names)),
            "help": lambda client, _: _acknowledge(client, [_USAGE]),
            "quit": self._quit,
        }
        desk.listeners.append(self._report)

    def serve(self, until: float) -> None:
        for client, message in self._server.messages(until):
            try:
                if isinstance(message, Document):
                    self._perform(client, message.text)
                else:
                    self._obey(client, message.text.split())
            except InputError as error:
                client.complain(error)
        for client in self._server.clients:
            if client.finished and not self._expects_more(client):
                client.dismiss()
        self._server.tend()
        self._minds.apply(self._desk.visit)

    def tick(self, visit: Visit) -> None:
        self._minds.tick(visit)
        row = ""
        for client, wishes in self._wishes.items():
            wishes.poses_owed += wishes.pose_rate / TICKS_PER_SECOND
            if wishes.poses_owed >= 1 - 1e-9:
                wishes.poses_owed -= 1
                if client.keeping_up:
                    row = row or json.dumps(frame_row(visit), separators=(",", ":"))
                    client.say(row)

    def _wishes_of(self, client: Client) -> _Wishes:
        return self._wishes.setdefault(client, _Wishes())

    def _blocks_of(self, client: Client) -> list[str]:
        return self._desk.unfinished(lambda sender: sender is client)

    def _expects_more(self, client: Client) -> bool:
        wishes = self._wishes_of(client)
        awaits_its_own = wishes.feedback == "own" and self._blocks_of(client)
        return bool(
            wishes.pose_rate or wishes.feedback == "all" or awaits_its_own or self._minds.drives(client)
        )

    def _report(self, feedback: Feedback, sender: object) -> None:
        line = ""
        for client, wishes in self._wishes.items():
            if not client.leaving and wishes.feedback in (("own", "all") if client is sender else ("all",)):
                line = line or as_xml(feedback)
                client.say(line)

    def _perform(self, client: Client, text: str) -> None:
        self._wishes_of(client)
        source = f"message {client.heard}"
        reading = self._desk.read(text, source, f"tcp{client.number}_{client.heard}")
        self._desk.check_room(reading, len(self._blocks_of(client)), source)

        def acknowledge(taken: list[str]) -> None:
            if taken:
                _acknowledge(client, taken)
            else:
                client.complain(InputError(source, "no block was taken", "Its warningFeedback says why."))

        self._desk.send(reading, client, acknowledge)

    def _obey(self, client: Client, words: list[str]) -> None:
        word, *arguments = words or ["help"]
        if word.lower() not in self._commands:
            raise InputError(word[:40], "there is no such command", suggest(word, self._commands))
        self._commands[word.lower()](client, arguments)

    def _interrupt(self, client: Client, blocks: list[str]) -> None:
        self._desk.interrupt(blocks or self._blocks_of(client), lambda ended: _acknowledge(client, ended))

    def _choose_feedback(self, client: Client, arguments: list[str]) -> None:
        choice = " ".join(arguments).lower()
        if choice not in _FEEDBACK:
            raise InputError("feedback", f'"{choice[:40]}" is no choice', suggest(choice, _FEEDBACK))
        self._wishes_of(client).feedback = choice
        _acknowledge(client, [])

    def _choose_poses(self, client: Client, arguments: list[str]) -> None:
        written = " ".join(arguments).lower()
        try:
            rate = 0.0 if written == "off" else float(written)
        except ValueError:
            rate = math.nan
        if not 0 <= rate <= TICKS_PER_SECOND:
            remedy = f'Give poses a second, up to {TICKS_PER_SECOND}, or "off".'
            raise InputError("poses", f'"{written[:40]}" is no rate', remedy)
        wishes = self._wishes_of(client)
        wishes.pose_rate = rate
        wishes.poses_owed = 1 - rate / TICKS_PER_SECOND if rate else 0.0  # the first comes at once
        _acknowledge(client, [])

    def _drive(self, client: Client, arguments: list[str]) -> None:
        _acknowledge(client, [self._minds.drive(self._desk.visit, client, arguments)])
        self._minds.apply(self._desk.visit)  # before the client's next message, which may be a block

    def _quit(self, client: Client, arguments: list[str]) -> None:
        _acknowledge(client, [])
        client.dismiss()


def _acknowledge(client: Client, words: list[str]) -> None:
    client.say(" ".join(["ok", *" ".join(words).split()]))
