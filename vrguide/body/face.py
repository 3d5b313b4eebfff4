"""The expressions that a face shows, added up."""

import math

from vrguide.bml.actions import PEAKED, PLAIN, Face, Lips
from vrguide.bml.timing import Cue, Phase, Refusal, Timing, cut_short
from vrguide.body import arkit
from vrguide.body.curves import clamp, ease, glide
from vrguide.body.faces import BLINKING, SHAPES, Faces
from vrguide.body.tracks import Track, follow_all, hold
from vrguide.compiled import compiled
from vrguide.space import Floats

RELEASE = 0.35  # seconds
QUICKEST, QUICKEST_LIPS = 0.1, 0.04  # in which a face comes or goes; with less time it stays smaller
SUBSIDING = (0.15, 0.5)  # in which an overshoot goes
KNEE = 0.5  # weights add up freely to here, and beyond it draw ever nearer to 1
CHEEK_YIELDS = 0.9

_CHEEKS, _LOWER_LIDS = arkit.PLACES["cheekSquintLeft"], arkit.PLACES["eyeSquintLeft"]  # the right is next


def face_timing(action: Face, faces: Faces) -> Timing | Refusal:
    if isinstance(refusal := faces.mix(action), Refusal):
        return refusal
    if action.shift:
        return Timing(action, PLAIN, (Phase(0.1, 0.5),))
    if _only_lips(action):
        return Timing(action, PEAKED, (Phase(0.02, 0.1), hold(0.2), Phase(0.02, 0.12)))
    return Timing(action, PEAKED, (Phase(0.08, 0.3), hold(1.0), Phase(0.1, 0.5)))


class Expression(Track):
    def __init__(self, cue: Cue, action: Face, face: Floats) -> None:
        super().__init__(cue, PEAKED, RELEASE)
        self.face, self._overshoot = face, action.overshoot
        self._quickest = QUICKEST_LIPS if _only_lips(action) else QUICKEST

    def share(self, time: float) -> float:
        """Of its `face`."""
        (start, peak, relax, end), quickest = self._times, self._quickest
        weight = min(
            self.weight(time, self.phase(time)),
            ease((time - start) / quickest),
            ease((end - time) / quickest),
        )
        subsided = ease((time - peak) / clamp(relax - peak, *SUBSIDING))
        return weight * (1 + self._overshoot * (1 - subsided))


class Expressions:
    def __init__(self, faces: Faces) -> None:
        self._faces = faces
        self._playing: list[Expression] = []
        self._before = self._rest = faces.rest
        self._settled = faces.rest  # what the last shift that was completed has left
        self._shifts: dict[Cue, Floats] = {}  # those begun since, in order
        self._shifting = (-math.inf, QUICKEST)  # since when, and for how long
        self._still: Floats | None = _limited(faces.rest)  # the whole face, while nothing changes it
        self._mixed = (math.nan, faces.rest)  # else the latest that was asked for, and when
        self._moves = _has_motions(faces.rest)  # whether any part of it may move head, eyes or lids

    def begin(self, time: float, cue: Cue, action: Face) -> None:
        face = self._faces.mix(action)
        if isinstance(face, Refusal):
            return
        self._still, self._mixed = None, (math.nan, face)
        self._moves = self._moves or _has_motions(face)
        if action.shift:
            self._shifts[cue] = self._faces.rest + face
            self._move_rest(time, self._shifts[cue], max(cue.times["end"] - time, QUICKEST))
        else:
            self._playing.append(Expression(cue, action, face))

    def end(self, time: float, cue: Cue) -> None:
        """A shift that is cut short leaves the face as it was before."""
        self._mixed = math.nan, self._rest
        if cue in self._shifts:
            self._end_shift(time, cue)
        for expression in self._playing:
            if expression.cue is cue:
                expression.halt(time)

    def step(self, time: float) -> None:
        if self._still is None:
            self._mixed = math.nan, self._rest
            follow_all(time, self._playing)
            if not self._playing and time >= sum(self._shifting):
                self._still = _limited(self._rest)
                self._moves = any(map(_has_motions, (self._rest, self._settled, *self._shifts.values())))

    def at(self, time: float) -> Floats:
        """A face as in `faces`, not to be changed."""
        if self._still is not None:
            return self._still
        if self._mixed[0] != time:
            face = self._resting(time)
            for expression in self._playing:
                face = face + expression.face * expression.share(time)
            self._mixed = time, _limited(face)
        return self._mixed[1]

    def motions(self, time: float) -> list[float] | None:
        """The head's yaw, pitch and roll, and the eyes' angles to the left and up, if any is asked for."""
        degrees = self.at(time)[SHAPES:BLINKING].tolist() if self._moves else ()
        return list(map(math.radians, degrees)) if any(degrees) else None

    def blinking(self, time: float) -> float:
        """The blinks a second that are asked for."""
        return self.at(time).item(BLINKING) if self._moves else 0.0

    def _end_shift(self, time: float, cue: Cue) -> None:
        cues, face = list(self._shifts), self._shifts.pop(cue)
        if not cut_short(cue, time):
            self._settled = face
            self._shifts = {later: self._shifts[later] for later in cues[cues.index(cue) + 1 :]}
        elif cue is cues[-1]:
            self._move_rest(time, [self._settled, *self._shifts.values()][-1], RELEASE)

    def _move_rest(self, time: float, face: Floats, seconds: float) -> None:
        self._before, self._rest, self._still = self._resting(time), face, None
        self._shifting = time, seconds

    def _resting(self, time: float) -> Floats:
        share = glide((time - self._shifting[0]) / self._shifting[1])
        return self._rest if share >= 1 else self._before + (self._rest - self._before) * share


@compiled
def _limited(face: Floats) -> Floats:
    face = face.copy()
    for shape in range(SHAPES):
        weight = max(face[shape], 0.0)
        face[shape] = (
            weight if weight <= KNEE else KNEE + (1 - KNEE) * math.tanh((weight - KNEE) / (1 - KNEE))
        )
    # Raised by both shapes at once, a lower lid would sink into the eyeball.
    for side in range(2):
        face[_CHEEKS + side] *= 1 - CHEEK_YIELDS * face[_LOWER_LIDS + side]
    return face


def _has_motions(face: Floats) -> bool:
    return any(face[SHAPES:].tolist())


def _only_lips(action: Face) -> bool:
    return bool(action.parts) and all(isinstance(part, Lips) for part in action.parts)
