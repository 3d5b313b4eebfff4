"""A visit as one station on a VHMsg bus: requests come in, and their progress and events go out."""

import time
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from vrguide.app.control.desk import Desk, is_last
from vrguide.bml.actions import Interrupt
from vrguide.bml.block import Behaviour, Block
from vrguide.bml.feedback import BlockProgress, Feedback, Notice, Warned
from vrguide.bml.readers.headers import as_id
from vrguide.errors import InputError
from vrguide_devices.remote.vhmsg import Request, parse_request

if TYPE_CHECKING:
    from vrguide_devices.remote.bus import Bus


@dataclass(slots=True, eq=False)
class _Order:
    """A request, until the last of its blocks has ended."""

    request: Request
    sent: bool = False  # its blocks are handed over, and their first feedback is in
    started: bool = False
    interrupted: bool = False
    failure: str = ""
    answered: bool = False


class Station:
    def __init__(self, bus: "Bus", name: str | None, desk: Desk) -> None:
        self._bus, self._name, self._desk = bus, name, desk
        desk.listeners.append(self._report)

    def serve(self, until: float) -> None:
        while time.perf_counter() < until and (text := self._bus.take()) is not None:
            if (request := parse_request(text)) and (actor := self._addressee(request)):
                self._perform(_Order(request), actor)

    def _addressee(self, request: Request) -> str | None:
        """None if it is for another station. One that names this station is always answered."""
        characters = self._desk.characters()
        if request.actor in characters:
            return request.actor
        actor, at, station = request.actor.rpartition("@")
        return actor if at and station == self._name else None

    def _perform(self, order: _Order, actor: str) -> None:
        request = order.request
        source = f"message {request.id}"
        try:
            reading = self._desk.read(request.xml, source, request.id).for_actor(actor)
            reading = replace(reading, blocks=tuple(self._aimed(block, request) for block in reading.blocks))
            unfinished = self._desk.unfinished(lambda sender: isinstance(sender, _Order))
            self._desk.check_room(reading, len(unfinished), source)
            self._desk.send(reading, order, lambda _: None)
        except InputError as error:
            order.failure = str(error)
        order.sent = True
        self._conclude_if_over(order)

    def _aimed(self, block: Block, request: Request) -> Block:
        """An interrupt names a message. Its block has another id if one was written, or was in use."""

        def aimed(behaviour: Behaviour) -> Behaviour:
            if not isinstance(action := behaviour.action, Interrupt):
                return behaviour
            meant = self._desk.unfinished(
                lambda other: (
                    isinstance(other, _Order)
                    and (other.request.actor, as_id(other.request.id)) == (request.actor, action.block)
                )
            )
            return replace(behaviour, action=replace(action, block=meant[0])) if meant else behaviour

        block = block.expressed() if request.express else block
        return replace(block, behaviours=tuple(map(aimed, block.behaviours)))

    def _report(self, feedback: Feedback, order: object) -> None:
        if isinstance(feedback, Notice) and feedback.subject == "event":
            self._bus.send(str(feedback.values.get("message", "")))
        if not isinstance(order, _Order):
            return
        if isinstance(feedback, Warned) and feedback.refused:
            order.failure = order.failure or feedback.message
        elif isinstance(feedback, BlockProgress):
            order.interrupted |= feedback.interrupted
            if not order.started:
                order.started = True
                self._bus.send(order.request.reply("start"))
        if is_last(feedback) and order.sent:
            self._conclude_if_over(order)

    def _conclude_if_over(self, order: _Order) -> None:
        if order.answered or self._desk.unfinished(lambda sender: sender is order):
            return
        order.answered = True
        request, reason = order.request, " ".join(order.failure.split())
        if reason or not order.started:
            reason = reason or f"message {request.id}: it holds no block. Send an <act> with a <bml> inside."
            self._bus.send(request.reply(f"end error {reason}"))
            self._bus.send(request.failure(reason))
        else:
            self._bus.send(request.reply("end interrupted" if order.interrupted else "end complete"))
