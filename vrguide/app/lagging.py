"""Shows the characters as late as their sound is heard.

Playing sound early instead would cut the start off every line and stroke, which the timeline does not
foretell. Her own head and hands are never delayed.
"""

import math
from collections import deque
from dataclasses import replace

from vrguide.body.blending import blended
from vrguide.frame import ActorPose, Snapshot

_PICTURE_LATENCY = 0.03  # seconds from a frame's start until it is seen: two or three refreshes
_LONGEST = 0.6  # seconds
_MOST_FRAMES = 256
_LEAP = 0.5  # metres between two frames, beyond which an actor's first joint was put there and did not go


class Lag:
    def __init__(self) -> None:
        self._frames: deque[tuple[float, dict[tuple[str, str], ActorPose]]] = deque(maxlen=_MOST_FRAMES)

    def shown(self, snapshot: Snapshot, time: float, latency: float) -> Snapshot:
        """`time` is the rig's, and `latency` the sound's. Poses are delayed, but not who is there."""
        frames, then = self._frames, time - min(latency - _PICTURE_LATENCY, _LONGEST)
        if then >= time:
            frames.clear()
            return snapshot
        frames.append((time, {(pose.actor, pose.model): pose for pose in snapshot.actors}))
        while frames[0][0] < then and frames[1][0] <= then:
            frames.popleft()
        (before, earlier), (after, later) = frames[0], frames[1 if frames[0][0] < then else 0]
        share = (then - before) / (after - before) if after > before else 0.0
        actors = (
            _between(earlier[key], later[key], share) if key in earlier and key in later else pose
            for key, pose in frames[-1][1].items()
        )
        return replace(snapshot, actors=tuple(actors))


def _between(one: ActorPose, other: ActorPose, share: float) -> ActorPose:
    """Frames are close enough for their matrices to be blended, and picking the nearer would judder."""
    before, after = one.site_from_joint, other.site_from_joint
    if len(before) and math.dist(before[0, :3, 3].tolist(), after[0, :3, 3].tolist()) > _LEAP:
        return one
    return blended(one, other, share)
