"""Measures how the guide speaks through a visit: his gestures, and where his posed eyes point."""

from itertools import groupby

import numpy as np
from scipy.spatial.transform import Rotation

from vrguide.bml.actions import Gesture, Handling, Pointing
from vrguide.site.site import GUIDE

AT_HER_DEG = 10  # at 2 m, a third of a metre from between her eyes
EVERY = 12  # ticks


def degrees_off(body, point):
    """Between his left eye's line of sight and the way to `point`."""
    eye = np.array(body.humanoid()[0]["leftEye"])
    way = np.array(point) - eye[:3]
    cosine = Rotation.from_quat(eye[3:]).apply((0, 0, 1)) @ way / np.linalg.norm(way)
    return np.degrees(np.arccos(np.clip(cosine, -1, 1)))


class Manner:
    """A witness. He shows something while he points at it or handles it."""

    def __init__(self):
        self._ticks, self._sentences, self._strokes, self.degrees = 0, {}, {}, []

    def event(self, event):
        pass

    def tick(self, visit):
        self._ticks += 1
        if self._ticks % EVERY:
            return
        cues = visit.troupe.cues[GUIDE]
        for cue in cues:
            if cue.utterance:
                self._sentences[cue] = cue.times["start"], cue.times["end"]
            elif isinstance(cue.action, Gesture | Pointing) and visit.time >= cue.times["stroke"]:
                self._strokes[cue] = cue.times["stroke"]
        showing = any(isinstance(cue.action, Pointing | Handling) for cue in cues)
        if any(cue.utterance for cue in cues) and not showing:
            self.degrees.append(degrees_off(visit.troupe.bodies[GUIDE], visit.ego.head.position))

    def at_her(self, within_deg=AT_HER_DEG):
        """The share of his speech, when he shows nothing."""
        return np.mean(np.array(self.degrees) < within_deg)

    @property
    def gestured(self):
        """For each sentence, whether a gesture or a pointing has its stroke in it."""
        strokes = np.array(list(self._strokes.values()))
        return [any((start - 0.1 <= strokes) & (strokes <= end)) for start, end in self._sentences.values()]

    @property
    def runs(self):
        """Each lexeme, and how often it comes in a row. A pointing between two does not part them."""
        lexemes = [cue.action.lexeme.upper() for cue in self._strokes if isinstance(cue.action, Gesture)]
        return [(lexeme, len(list(run))) for lexeme, run in groupby(lexemes)]
