"""Remote control's place in the frame: after it, and within a budget."""

import time
from contextlib import ExitStack

from vrguide.app.console import announce
from vrguide.app.control.desk import Desk
from vrguide.app.control.remote import Remote
from vrguide.app.control.station import Station
from vrguide.app.control.terminal import GREETING, Terminal
from vrguide.frame import Frame, Rig
from vrguide.minds.mind import TourEvent
from vrguide.visit.visit import Event, Visit
from vrguide_devices.remote.server import Server
from vrguide_devices.remote.vhmsg import REQUESTS

_BUDGET = 0.002  # seconds of each frame, on average
_MOST_DEBT = 0.1  # seconds; so after a dear block, or a stall, the next waits 50 frames at most


class Control:
    """The visit's witness, and once attached its rig. Its connections are closed with `stack`."""

    def __init__(self, remote: Remote, stack: ExitStack) -> None:
        """Takes the port at once: if that is in use, nobody should have to wait for a site to be built."""
        self._remote, self._stack = remote, stack
        self._server = stack.enter_context(Server(remote.door, GREETING)) if remote.door else None
        self._terminal: Terminal | None = None
        self._services: list[Terminal | Station] = []
        self._credit = 0.0

    def attach(self, rig: Rig, visit: Visit) -> Rig:
        self._rig, self._desk = rig, Desk(visit)
        if self._server:
            self._terminal = Terminal(self._server, self._desk)
            self._services.append(self._terminal)
            print(f"listening on {self._server.address}", flush=True)
        if self._remote.broker:
            from vrguide_devices.remote.bus import Bus  # late: importing stomp.py looks up host names

            bus = self._stack.enter_context(Bus(self._remote.broker, REQUESTS, announce))
            self._services.append(Station(bus, self._remote.station, self._desk))
        self._stack.callback(self._break_off)
        return self

    def move_to(self, visit: Visit) -> None:
        """Blocks that were sent to the last visit end with it."""
        self._break_off()
        self._desk.move_to(visit)

    def begin_frame(self) -> Frame | None:
        return self._rig.begin_frame()

    def end_frame(self, frame: Frame) -> None:
        self._rig.end_frame(frame)
        allowed = min(self._credit + _BUDGET, _BUDGET)
        until = time.perf_counter() + allowed
        for service in self._services:
            service.serve(until)
        self._credit = max(until - time.perf_counter(), -_MOST_DEBT)
        if allowed > 0:
            self._services.reverse()  # they take turns to go first

    def event(self, event: Event) -> None:
        if not isinstance(event, TourEvent):
            self._desk.hear(event)

    def tick(self, visit: Visit) -> None:
        if self._terminal:
            self._terminal.tick(visit)

    def _break_off(self) -> None:
        """So that nobody waits for the end of a block that will never come."""
        self._desk.interrupt(self._desk.unfinished(lambda sender: sender is not None), lambda _: None)
