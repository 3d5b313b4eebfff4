"""What is heard and read of those who speak. Of a crowd, that is the guide and the nearest."""

import math
from collections.abc import Collection, Sequence
from itertools import islice

from vrguide.bml.timing import Cue
from vrguide.frame import Caption, Voice
from vrguide.space import Point
from vrguide.visit.captioning import Captioning
from vrguide.visit.company import Company

_EYES_TO_MOUTH = 0.07
_MOST_VOICES, _MOST_CAPTIONS = 16, 3
_RANKS_HOLD = 0.5  # seconds for which it stands who is nearest


class Voicing:
    def __init__(self, company: Company, captioning: Captioning, leader: str | None) -> None:
        self._company, self._captioning, self._leader = company, captioning, leader
        self._speeches: dict[str, list[Cue]] = {}  # by speaker
        self._ranked: list[str] = []
        self._ranked_at = -math.inf

    def follow(self, name: str, cues: Sequence[Cue]) -> None:
        """Call it when his cues have changed."""
        company, speeches = self._company, [cue for cue in cues if cue.utterance]
        if speeches == self._speeches.get(name, []):
            return
        self._captioning.fall_silent(name, company.time)
        self._speeches.pop(name, None)
        company.speaking.discard(name)
        for cue in speeches:
            assert cue.utterance
            self._speeches[name] = speeches
            company.speaking.add(name)
            self._captioning.hear(name, cue.utterance, cue.times["start"])
        self._captioning.give_way_to(company.speaking)

    def forget(self, name: str) -> None:
        self._speeches.pop(name, None)
        self._captioning.forget(name)

    def voices(self, time: float, ear: Point) -> tuple[Voice, ...]:
        voices = []
        for name in self._nearest(self._speeches, time, ear, _MOST_VOICES):
            mouth, facing = self._mouth(name), self._company.bodies[name].facing
            for cue in self._speeches[name]:
                assert cue.utterance
                voices.append(Voice(cue.id, cue.utterance, time - cue.times["start"], mouth, facing))
        return tuple(voices)

    def captions(self, time: float, ear: Point | None = None) -> tuple[Caption, ...]:
        """In the order in which they began."""
        speakers, caption = self._captioning.speakers(time), self._captioning.caption
        shown = self._nearest(speakers, time, ear or self._company.ego.feet, _MOST_CAPTIONS)
        return tuple(
            [caption(name, time, self._mouth(name)) for name in filter(shown.__contains__, speakers)]
        )

    def _nearest(self, names: Collection[str], time: float, ear: Point, most: int) -> Collection[str]:
        if len(names) <= most:
            return names
        if time >= self._ranked_at + _RANKS_HOLD:
            feet, leader = self._company.feet, self._leader
            self._ranked = sorted(self._company.bodies, key=lambda n: n != leader and math.dist(feet[n], ear))
            self._ranked_at = time
        return list(islice(filter(names.__contains__, self._ranked), most))

    def _mouth(self, name: str) -> Point:
        x, y, z = self._company.bodies[name].eyes
        return x, y - _EYES_TO_MOUTH, z
