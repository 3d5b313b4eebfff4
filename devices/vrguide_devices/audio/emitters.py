"""What voices and sounds share: a place round the listener, muffling, and dying away without a click."""

import math
from collections import deque
from dataclasses import dataclass

from vrguide.space import Point, Pose
from vrguide_devices.audio.acoustics import Acoustics
from vrguide_devices.audio.openal import Property, Source

_MUFFLING_TIME = 0.12  # seconds to 1/e, so that a passing post does not flutter
_UNHEARD_STEP = 0.005  # of gain: 0.04 dB
_A_LEAP = 0.15  # metres that the listener may move between two rounds
_MOST_DYING = 64  # with those that play, well under OpenAL Soft's 256 sources
_DEAD_AFTER = 5.3  # time constants: -46 dB


def eased(value: float, goal: float, step: float, time_constant: float) -> float:
    return goal + (value - goal) * math.exp(-step / time_constant)


@dataclass(frozen=True, slots=True)
class Moment:
    now: float  # seconds on the clock that the device plays by
    step: float  # since the last update
    listener: Pose
    mono: bool  # both ears are to hear the same, so that someone deaf in one misses nothing

    def heard_from(self, position: Point) -> Point:
        if not self.mono:
            return position
        return self.listener.apply((0.0, 0.0, -math.dist(position, self.listener.position)))


class Rounds:
    """Says when sources are due for attention. A card takes changes only some fifty times a second."""

    def __init__(self, interval: float) -> None:
        self._interval = interval  # seconds
        self._last: Moment | None = None
        self._state: object = None

    def due(self, moment: Moment, state: object) -> Moment | None:
        """The moment, with its step from the last round. A change of `state` brings one on at once."""
        if last := self._last:
            step = moment.now - last.now
            near = math.dist(moment.listener.position, last.listener.position) < _A_LEAP
            if 0 < step < self._interval and near and (state, moment.mono) == (self._state, last.mono):
                return None
            moment = Moment(moment.now, step, moment.listener, moment.mono)
        self._last, self._state = moment, state
        return moment


class Emitter:
    def __init__(self, acoustics: Acoustics, muffling: float, *, echoes: bool = True) -> None:
        self.source, self.gain = Source(), 1.0
        self._acoustics, self._echoes = acoustics, echoes
        self._position: Point | None = None
        self._muffling = min(max(muffling, 0.0), 1.0)
        acoustics.route(self.source, self._muffling, echoes=echoes)

    def place(self, moment: Moment, position: Point, muffling: float) -> None:
        if (position := moment.heard_from(position)) != self._position:
            self._position = position
            self.source.set(Property.POSITION, *position)
        if not self.has_taken_up(muffling):
            goal = min(max(muffling, 0.0), 1.0)
            self._muffling = eased(self._muffling, goal, moment.step, _MUFFLING_TIME)
            self._acoustics.route(self.source, self._muffling, echoes=self._echoes)

    def has_taken_up(self, muffling: float) -> bool:
        return abs(muffling - self._muffling) <= 1e-3

    def turn_to(self, gain: float) -> None:
        if abs(gain - self.gain) > _UNHEARD_STEP * self.gain:
            self.gain = gain
            self.source.set(Property.GAIN, gain)


class Dying:
    """Emitters that were cut off."""

    def __init__(self) -> None:
        self._all: deque[tuple[Emitter, float, float]] = deque()  # since when, and the time constant

    def __bool__(self) -> bool:
        return bool(self._all)

    def add(self, emitter: Emitter, now: float, time_constant: float) -> None:
        if emitter.source.offset() is None:
            emitter.source.close()
            return
        self._all.append((emitter, now, time_constant))
        if len(self._all) > _MOST_DYING:
            self._all.popleft()[0].source.close()

    def holds(self, emitter: Emitter) -> bool:
        return any(emitter is each for each, _, _ in self._all)

    def fade(self, now: float) -> None:
        for _ in range(len(self._all)):
            emitter, since, time_constant = entry = self._all.popleft()
            if (age := (now - since) / time_constant) < _DEAD_AFTER:
                emitter.source.set(Property.GAIN, emitter.gain * math.exp(-age))
                self._all.append(entry)
            else:
                emitter.source.close()
