"""Hands remote blocks to the visit, and remembers whose they are."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from vrguide.app.setting import own_folders
from vrguide.bml.feedback import BlockProgress, Feedback, Warned
from vrguide.bml.readers.text import read_bml
from vrguide.bml.reading import Reading
from vrguide.errors import InputError
from vrguide.visit.visit import Visit

MOST_UNFINISHED = 200  # blocks of one sender, so that a flood leaves room for the guide's
_MOST_LINES_AWAITED = 200  # REPLACE ends a block, but its speech is still made

Listener = Callable[[Feedback, object], None]  # with the sender whose block it is about, or None


class Desk:
    """A sender is any object. It is passed back with the feedback of its blocks until they end."""

    def __init__(self, visit: Visit) -> None:
        self.listeners: list[Listener] = []
        self._visit = visit
        self._folders = own_folders(visit.venue.site)
        self._senders: dict[str, object] = {}  # by block; None for the visit's own
        self._held: list[Feedback] | None = None

    def characters(self) -> list[str]:
        return list(self._visit.troupe.actors())

    def unfinished(self, is_sender: Callable[[object], bool]) -> list[str]:
        return [block for block, sender in self._senders.items() if is_sender(sender)]

    def read(self, text: str, source: str, name: str) -> Reading:
        return read_bml(text, source, name=name, folders=self._folders)

    def check_room(self, reading: Reading, unfinished: int, source: str) -> None:
        """One block that replaces others is always let in, so that a sender can clear its queue."""
        replaces = [block.composition for block in reading.blocks] == ["REPLACE"]
        if unfinished + len(reading.blocks) > MOST_UNFINISHED + replaces:
            cause = f"no more than {MOST_UNFINISHED} of a sender's blocks may be playing or waiting"
            raise InputError(source, cause, "Send it when some have ended, or interrupt them.")
        speaks = any(block.speeches() for block in reading.blocks)
        if speaks and self._visit.troupe.repertoire.awaited >= _MOST_LINES_AWAITED:
            raise InputError(source, f"{_MOST_LINES_AWAITED} lines wait to be synthesised", "Send it later.")

    def send(self, reading: Reading, sender: object, acknowledge: Callable[[list[str]], None]) -> None:
        """`acknowledge` gets the ids of the blocks that were taken, ahead of any feedback."""
        with self._holding() as held:
            taken = self._visit.send(reading)
        acknowledge(taken)
        written = {*taken, *(b.id for b in reading.blocks), *(warning.block for warning in reading.warnings)}
        # An id may still be an older block's: one that this one replaces, or is refused for.
        older = written & self._senders.keys()
        self._senders |= {block: sender for block in taken if block not in older}
        for feedback in held:
            block = feedback.block
            if isinstance(feedback, Warned) and block in written and (block in older or block not in taken):
                self._tell(feedback, sender)
                continue
            self.hear(feedback)
            if block in older and block in taken and block not in self._senders:
                older.remove(block)
                self._senders[block] = sender

    def interrupt(self, blocks: Iterable[str], acknowledge: Callable[[list[str]], None]) -> None:
        """`acknowledge` gets the ids of the blocks that it ended, ahead of their feedback."""
        with self._holding() as held:
            self._visit.interrupt(*blocks)
        acknowledge([f.block for f in held if isinstance(f, BlockProgress) and f.interrupted])
        for feedback in held:
            self.hear(feedback)

    def hear(self, feedback: Feedback) -> None:
        if self._held is not None:
            self._held.append(feedback)
            return
        sender = self._senders.get(feedback.block)
        if is_last(feedback):
            self._senders.pop(feedback.block, None)
        elif isinstance(feedback, BlockProgress):
            self._senders[feedback.block] = sender
        self._tell(feedback, sender)

    def _tell(self, feedback: Feedback, sender: object) -> None:
        for listener in self.listeners:
            listener(feedback, sender)

    @contextmanager
    def _holding(self) -> Iterator[list[Feedback]]:
        self._held = []
        try:
            yield self._held
        finally:
            self._held = None


def is_last(feedback: Feedback) -> bool:
    """Its block has ended, or is refused."""
    if isinstance(feedback, Warned):
        return feedback.refused
    return isinstance(feedback, BlockProgress) and feedback.point == "end"
