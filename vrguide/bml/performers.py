"""The characters and their stage, as the realizer sees them."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from vrguide.bml.actions import BodyAction, Speech, StageAction
from vrguide.bml.timing import Refusal, Timing
from vrguide.utterance import Utterance


class Performers(Protocol):
    def actors(self) -> Sequence[str]:
        """Those who exist now. The first takes the blocks that name nobody."""

    def utterance(self, actor: str, speech: Speech) -> Utterance | None:
        """None until it has been synthesised; the block waits for it. The actor need not exist yet."""

    def plan(self, actor: str, action: BodyAction) -> Timing | Refusal: ...

    def direct(self, actor: str, action: StageAction) -> Refusal | Mapping[str, float] | None:
        """Does it now. A mapping answers a query. The actor need not exist."""
