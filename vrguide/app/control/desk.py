"""Hands remote blocks to the visit, and remembers whose they are."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from vrguide.app.setting import own_folders
from vrguide.bml.feedback import BlockProgress, Feedback, Warned
from vrguide.bml.readers.text import read_bml
from vrguide.bml.reading import Reading
from vrguide.errors import InputError
from vrguide.visit.visit import Visit
from vrguide_devices.remote.framing import MOST_BLOCK_BYTES

_MOST_ELEMENTS, _MOST_PARTS = 400, 100  # in one message
_MOST_OF_ONE, _MOST_OF_ALL = 200, 2000  # unfinished blocks, so that a flood leaves room for others
_SPARE = 20  # beyond those, for REPLACE
_MOST_LINES_AWAITED = 200  # REPLACE ends a block, but its speech is still made

Listener = Callable[[Feedback, object], None]  # with the sender whose block it is about, or None


@dataclass(slots=True, eq=False)
class _Claim:
    """A block that has not ended. Several may have one id, and they play in the order in which they came."""

    sender: object  # None for the visit's own
    started: bool = False
    refused: bool = False


class Desk:
    """A sender is any object. It is passed back with the feedback of its blocks until they end."""

    def __init__(self, visit: Visit) -> None:
        self.listeners: list[Listener] = []
        self.visit = visit
        self._folders = own_folders(visit.venue.site)
        self._claims: dict[str, list[_Claim]] = {}  # by block
        self._held: list[Feedback] | None = None

    def move_to(self, visit: Visit) -> None:
        self.visit, self._claims = visit, {}

    def characters(self) -> list[str]:
        return list(self.visit.troupe.actors())

    def unfinished(self, is_sender: Callable[[object], bool]) -> list[str]:
        return [
            block for block, claims in self._claims.items() for claim in claims if is_sender(claim.sender)
        ]

    def read(self, text: str, source: str, name: str) -> Reading:
        """Refuses what would take many frames' time to read or to plan."""
        if len(text.encode()) > MOST_BLOCK_BYTES:
            raise InputError(source, f"it is larger than {MOST_BLOCK_BYTES} bytes", "Split it.")
        if text.count("<") - text.count("</") > _MOST_ELEMENTS:
            raise InputError(source, f"it has more than {_MOST_ELEMENTS} elements", "Split it.")
        reading = read_bml(text, source, name=name, folders=self._folders)
        if sum(max(len(b.behaviours) + len(b.constraints), 1) for b in reading.blocks) > _MOST_PARTS:
            raise InputError(
                source, f"it has more than {_MOST_PARTS} behaviours and constraints", "Split it."
            )
        return reading

    def check_room(self, reading: Reading, unfinished: int, source: str) -> None:
        """One block that replaces others is still let in, so that a sender can clear its queue."""
        replaces = [block.composition for block in reading.blocks] == ["REPLACE"]
        limits = [(unfinished, _MOST_OF_ONE, "a sender's"), (len(self._claims), _MOST_OF_ALL, "all senders'")]
        for count, most, whose in limits:
            if count + len(reading.blocks) > most + replaces * _SPARE:
                cause = f"no more than {most} of {whose} blocks may be playing or waiting"
                raise InputError(source, cause, "Send it when some have ended, or interrupt them.")
        speaks = any(block.speeches() for block in reading.blocks)
        if speaks and self.visit.troupe.repertoire.awaited >= _MOST_LINES_AWAITED:
            raise InputError(source, f"{_MOST_LINES_AWAITED} lines wait to be synthesised", "Send it later.")

    def send(self, reading: Reading, sender: object, acknowledge: Callable[[list[str]], None]) -> None:
        """`acknowledge` gets the ids of the blocks that were taken, ahead of any feedback."""
        with self._holding() as held:
            taken = self.visit.send(reading)
        claims = [(block, _Claim(sender)) for block in taken]
        for block, claim in claims:
            self._claims.setdefault(block, []).append(claim)
        # The reader's warnings are the sender's, even where they bear the id of somebody else's block.
        own = {(warning.block, warning.message) for warning in reading.warnings}
        letters = [
            (f, sender if isinstance(f, Warned) and (f.block, f.message) in own else self._sender_of(f))
            for f in held
        ]
        acknowledge([block for block, claim in claims if not claim.refused])
        for feedback, owner in letters:
            self._tell(feedback, owner)

    def interrupt(self, blocks: Iterable[str], acknowledge: Callable[[list[str]], None]) -> None:
        """`acknowledge` gets the ids of the blocks that it ended, ahead of their feedback."""
        with self._holding() as held:
            self.visit.interrupt(*blocks)
        acknowledge([f.block for f in held if isinstance(f, BlockProgress) and f.interrupted])
        for feedback in held:
            self.hear(feedback)

    def hear(self, feedback: Feedback) -> None:
        if self._held is None:
            self._tell(feedback, self._sender_of(feedback))
        else:
            self._held.append(feedback)

    def _sender_of(self, feedback: Feedback) -> object:
        """It also keeps the claims up to date, so it must see each feedback once."""
        claims = self._claims.setdefault(feedback.block, [])
        claim = claims[0] if claims else _Claim(None)
        if isinstance(feedback, Warned) and feedback.refused:
            claim = next((other for other in reversed(claims) if not other.started), _Claim(None))
            claim.refused = True
        elif isinstance(feedback, BlockProgress):
            claim.started = True
            claims[:1] = [claim]
        if is_last(feedback) and claim in claims:
            claims.remove(claim)
        if not claims:
            del self._claims[feedback.block]
        return claim.sender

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
