"""How a stretch of time is shared among the phases of a behaviour."""

import math
from collections.abc import Sequence

from vrguide.bml.timing import Phase

HASTE = 0.25  # of its least time, in which a body still shows something of a movement
_BRIEFEST = 0.04  # seconds, more than a tick, for which a body is given any cue


def share(phases: Sequence[Phase], total: float) -> list[float]:
    """Each phase's seconds. Holds give and take first, so that movements keep their natural speed."""
    lengths = [phase.preferred for phase in phases]
    if abs(total - sum(lengths)) < 1e-9:
        return lengths
    if total < (least := sum(phase.least for phase in phases)):
        return [phase.least * total / least for phase in phases]
    for holds in (True, False):
        members = [at for at, phase in enumerate(phases) if phase.hold == holds]
        _spread(phases, lengths, members, total - sum(lengths))
    lengths[-1] += total - sum(lengths)  # rounding only
    return lengths


def performable(phases: Sequence[Phase], times: Sequence[float], kept: int) -> list[float]:
    """BML lets sync points coincide, but a body cannot jump. These times leave each movement a moment.

    The point with the index `kept` stays on time, if what comes before it can make room.
    """
    eased = list(times)
    for at in range(kept - 1, 0, -1):
        eased[at] = min(eased[at], eased[at + 1] - HASTE * phases[at].least)
    for at, phase in enumerate(phases):
        eased[at + 1] = max(eased[at + 1], eased[at] + HASTE * phase.least)
    eased[-1] = max(eased[-1], eased[0] + _BRIEFEST)
    return eased


def _spread(phases: Sequence[Phase], lengths: list[float], members: list[int], spare: float) -> None:
    """Adds or takes `spare` in proportion to the members' preferred lengths, within their limits."""
    limit = {at: phases[at].most if spare > 0 else phases[at].least for at in members}
    while members := [at for at in members if lengths[at] != limit[at] and abs(spare) > 1e-9]:
        weights = [phases[at].preferred for at in members]
        if not any(weights):
            weights = [1.0] * len(members)
        portion = spare / math.fsum(weights)
        for at, weight in zip(members, weights, strict=True):
            wanted = lengths[at] + portion * weight
            granted = min(wanted, limit[at]) if portion > 0 else max(wanted, limit[at])
            spare -= granted - lengths[at]
            lengths[at] = granted
