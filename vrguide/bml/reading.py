"""What a reader makes of a file or a message."""

from dataclasses import replace

from vrguide.bml.block import Block
from vrguide.bml.feedback import Warned
from vrguide.records import record


@record
class Reading:
    blocks: tuple[Block, ...]  # in the order written. One that is refused leaves only its warning
    warnings: tuple[Warned, ...] = ()  # without time or actor

    def for_actor(self, actor: str) -> "Reading":
        return replace(self, blocks=tuple(replace(block, actor=actor) for block in self.blocks))
