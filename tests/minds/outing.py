"""A visit that a test steps through, as a visitor with a menu would."""

from tests.minds.test_guide import Diary
from vrguide.frame import FrameInput, Intents
from vrguide.settings import Settings, Travel
from vrguide.space import Pose
from vrguide.visit.visit import Visit

FRAME = 0.1
AHEAD = Pose((0.0, 1.6, 0.0))


class Outing(Diary):
    def __init__(self, venue, speech, tour, travel=Travel.FOLLOW):
        super().__init__()
        self.visit, self._speech, self._time = Visit(venue, "en", tour, 0, [self]), speech, 0.0
        self.visit.settings = Settings(travel=travel)
        self.snapshots, self.head = [], AHEAD

    def step(self, *wishes, intents=None, **more):
        heard = self._speech.collect(wait=True)
        intents = intents or Intents(wishes=wishes)
        frame = FrameInput(self._time, self.head, intents, utterances=heard, **more)
        self.snapshots.append(self.visit.advance(frame, posed=False))
        self._speech.request(self.snapshots[-1].wanted)
        self._time += FRAME

    def until(self, awaited, **more):
        """Until a tour event, or the beginning of a sentence, that has yet to come; or for some seconds."""
        start, news, said = self._time, len(self.news), len(self.said)
        if not isinstance(awaited, str):
            while self._time < start + awaited:
                self.step(**more)
            return
        while not any(line.startswith(awaited) for line in self.news[news:] + self.said[said:]):
            assert self._time < start + 120, (awaited, self.news, self.said)
            self.step(**more)

    def point_at(self, target):
        eyes = self.visit.ego.head.position
        return eyes, tuple(to - start for start, to in zip(eyes, target, strict=True))
