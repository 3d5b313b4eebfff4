"""A written time that cannot hold, put in words with the times that could."""

import math
from typing import NamedTuple

from vrguide.bml.block import BLOCK
from vrguide.bml.runs import Instant, Part, Run, Tie


class Contradiction(NamedTuple):
    tie: Tie
    least: float  # seconds from its first instant to its second that all else allows
    most: float

    def explain(self, home: Run) -> str:
        """Instants are named as the block `home` would write them."""
        point, anchor = (_name(instant, home) for instant in self.tie[:2])
        asked, earliest, latest = (_at(anchor, -gap) for gap in (self.tie.gap, self.most, self.least))
        if self.least == -math.inf:
            possible = f"at {earliest} or later"
        elif self.most == math.inf:
            possible = f"at {latest} or earlier"
        else:
            possible = f"at {earliest}" if earliest == latest else f"between {earliest} and {latest}"
        return (
            f"{point} is to come {'at' if self.tie.equal else 'by'} {asked}, but other times and the pace of "
            f"speech and walking leave it only {possible}. Loosen one of them."
        )


def _name(instant: Instant, home: Run) -> str:
    owner, point = instant
    if isinstance(owner, Part):
        return f"{owner.behaviour.id if owner.run is home else owner.cue.id}:{point}"
    return f"{BLOCK if owner is home else owner.block.id}:{point}"


def _at(anchor: str, seconds: float) -> str:
    rounded = round(seconds, 2)
    return f"{anchor}{rounded:+g}" if rounded else anchor
