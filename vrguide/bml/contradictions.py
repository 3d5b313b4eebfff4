"""A written time that cannot hold, put in words with the times that could."""

import math
from typing import NamedTuple

from vrguide.bml.block import BLOCK
from vrguide.bml.runs import Instant, Part, Run, Tie


class Contradiction(NamedTuple):
    tie: Tie
    least: float  # seconds from its first instant to its second that all else allows
    most: float

    def explain(self, home: Run, now: float) -> str:
        """Instants are named as the block `home` would write them."""
        point, anchor = (_name(instant, home) for instant in self.tie[:2])
        asked, earliest, latest = (_at(anchor, -gap) for gap in (self.tie.gap, self.most, self.least))
        demand = f"{point} is to come {'at' if self.tie.equal else 'by'} {asked}"
        owner, at = self.tie.second
        fixed = owner.time_of(at) if isinstance(owner, Part) or at == "start" else None
        if fixed is not None and (late := round(now - fixed + self.tie.gap, 2)) > 0:
            return f"{demand}, which was {late:g} s before this block began. Name a later time."
        if asked in (earliest, latest):
            return f"{demand}, which makes a movement end as it starts. Leave it some time."
        if self.least == -math.inf:
            possible = f"at {earliest} or later"
        elif self.most == math.inf:
            possible = f"at {latest} or earlier"
        else:
            possible = f"at {earliest}" if earliest == latest else f"between {earliest} and {latest}"
        cause = "other times and the pace of speech and walking"
        return f"{demand}, but given {cause} it can only come {possible}. Loosen one of them."


def _name(instant: Instant, home: Run) -> str:
    owner, point = instant
    if isinstance(owner, Part):
        return f"{owner.behaviour.id if owner.run is home else owner.cue.id}:{point}"
    return f"{BLOCK if owner is home else owner.block.id}:{point}"


def _at(anchor: str, seconds: float) -> str:
    rounded = round(seconds, 2)
    return f"{anchor}{rounded:+g}" if rounded else anchor
