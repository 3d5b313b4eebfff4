"""A character's second mind. It has the lowest priority and shifts nothing, so it leaves no mark."""

from collections.abc import Iterable

import numpy as np

from vrguide.bml.feedback import Feedback
from vrguide.minds.outbox import Outbox
from vrguide.minds.subconscious.eyes import Eyes
from vrguide.minds.subconscious.nodding import Nodding
from vrguide.minds.subconscious.situation import Situation
from vrguide.minds.subconscious.waiting import Waiting

_SERIES = "subconscious."


def is_subconscious(block: str, actor: str) -> bool:
    """Whether an id is, or begins with, that of a block from the actor's subconscious."""
    return block.startswith(f"{actor}.{_SERIES}")


class Subconscious:
    def __init__(self, name: str, random: np.random.Generator) -> None:
        self._outbox = Outbox(name, "subconscious", _SERIES)
        eyes, head, body = random.spawn(3)
        self._habits = Eyes(self._outbox, eyes), Nodding(self._outbox, head), Waiting(self._outbox, body)

    def read(self, feedback: Iterable[Feedback]) -> None:
        self._outbox.read(feedback)

    def think(self, now: Situation) -> list[str]:
        """BML blocks to send."""
        for habit in self._habits:
            habit.step(now)
        return [block for block in self._outbox.take() if isinstance(block, str)]
