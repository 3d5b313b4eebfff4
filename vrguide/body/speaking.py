"""What speech does to the mouth, the head and the brows."""

import bisect
import math
from functools import cached_property

from vrguide.bml.actions import PLAIN
from vrguide.bml.timing import Cue
from vrguide.body import arkit
from vrguide.body.articulation import Articulation
from vrguide.body.curves import bump, ease
from vrguide.body.faces import Faces
from vrguide.body.tracks import Track
from vrguide.space import Floats, Point
from vrguide.utterance import Utterance

LEAD = 0.025  # seconds by which the mouth is ahead of the sound
OPENING, CLOSING = 0.05, 0.15  # seconds in which speech takes the mouth, and lets it go

STRESSED_WORD = 0.28  # seconds: a longer word gets a dip of the head
DIP_SECONDS, BROW_SECONDS = 0.55, 0.9
DIP, DRIFT = math.radians(2.4), math.radians(1.8)
BROWS = arkit.weights({"browInnerUp": 0.25, "browOuterUp*": 0.3})
GOLDEN = 0.618034  # its multiples make a sequence that does not seem to repeat


class Speaking(Track):
    def __init__(self, cue: Cue, utterance: Utterance, faces: Faces) -> None:
        super().__init__(cue, PLAIN, CLOSING)
        self._utterance, self._start = utterance, cue.times["start"]
        self._faces = faces
        self._stressed = [  # each long word's start and strength
            (word.start, (index + len(utterance.words)) * GOLDEN % 1)
            for index, word in enumerate(utterance.words)
            if word.end - word.start > STRESSED_WORD
        ]

    @cached_property
    def _articulation(self) -> Articulation:
        """Worked out when his face is first drawn, which may be never."""
        return Articulation(self._utterance.phonemes, self._faces)

    def is_over(self, time: float) -> bool:
        return not self.fade(time)

    def shape_face(self, time: float, idle: float, face: Floats) -> None:
        """Mixes the mouth's and the brows' movement into the ARKit weights `face`."""
        elapsed = time - self._start
        weight = ease(elapsed / OPENING) * self.fade(time)
        self._articulation.shape(elapsed + LEAD, weight, face)
        if accent := self._accent(elapsed, BROW_SECONDS, 0.62):
            face += BROWS * (idle * weight * accent)

    def head(self, time: float, idle: float) -> Point:
        """Yaw, pitch and roll to add to the head's."""
        elapsed = time - self._start
        weight = ease(elapsed / 0.4) * ease((self._utterance.duration - elapsed) / 0.4) * self.fade(time)
        weight *= idle
        return (
            weight * DRIFT * math.sin(1.3 * time) * math.sin(0.47 * time + 1),
            weight * DIP * (self._accent(elapsed, DIP_SECONDS, 0.0) - 0.25),
            weight * DRIFT * math.sin(0.9 * time + 2) * math.sin(0.31 * time),
        )

    def _accent(self, elapsed: float, seconds: float, threshold: float) -> float:
        """Humps on the long words. Each has a strength from 0 to 1, and counts if that passes `threshold`."""
        latest, total = elapsed + 0.25 * seconds, 0.0
        place = bisect.bisect_right(self._stressed, (latest, 1.0))
        while (place := place - 1) >= 0 and (since := latest - self._stressed[place][0]) < seconds:
            if (strength := self._stressed[place][1]) >= threshold:
                total += (0.4 + 0.6 * strength) * bump(since / seconds)
        return total
