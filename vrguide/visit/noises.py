"""The effects that have been set off and still sound. No two playings in a row are alike."""

import math
import random
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from vrguide.foley.effects import Effect
from vrguide.frame import Sound
from vrguide.space import Point
from vrguide.visit.muffling import Muffler

MOST_NOISES = 64
LOUDEST = 4.0
_FAINTEST = 3e-4  # gain at the ear, below which a loop is left out
_UNEVEN_DB = 1.5
_DYING = 1.0  # seconds in which a loop fades, when its time is up


@dataclass(slots=True)
class _Noise:
    name: str
    sound: Sound
    start: float
    end: float


class Noises:
    def __init__(self, effects: Mapping[str, Effect], chance: random.Random) -> None:
        self._effects, self._chance = effects, chance
        self._sounding: list[_Noise] = []
        self._last_take: dict[str, int] = {}
        self._count = 0
        self.striking: deque[tuple[str, Point, float]] = deque(maxlen=MOST_NOISES)  # name, place, amplitude

    def play(
        self,
        name: str,
        time: float,
        position: Point | None,
        gain: float = 1.0,
        *,
        seconds: float = math.inf,
        ducks: bool = True,
    ) -> None:
        """`time` may be a little past. Only `seconds` or `stop` ends a loop."""
        effect, chance = self._effects[name], self._chance
        others = [take for take in range(len(effect.takes)) if take != self._last_take.get(name)]
        take = self._last_take[name] = chance.choice(others or [0])
        clip, speed = effect.takes[take], 1 + effect.detune * chance.uniform(-1, 1)
        if position and not ducks:  # what stands out over speech is what characters notice
            self.striking.append((name, position, gain * effect.gain * effect.radius))
        gain *= effect.gain * 10 ** (chance.uniform(-_UNEVEN_DB, _UNEVEN_DB) / 20)
        if not effect.loops:
            seconds = min(seconds, len(clip.samples) / clip.rate / speed)
        self._count += 1
        label = f"{name}@{time:.3f}#{self._count}"
        sound = Sound(label, clip, 0.0, position, gain, effect.radius, effect.loops, speed, ducks=ducks)
        self._sounding = [noise for noise in self._sounding if noise.end > time]
        if len(self._sounding) >= MOST_NOISES:  # a crowd's footsteps must not put out a fire
            self._sounding.remove(min(self._sounding, key=lambda noise: noise.end))
        self._sounding.append(_Noise(name, sound, time, time + seconds))

    def stop(self, name: str, time: float) -> None:
        for noise in self._sounding:
            if noise.name == name:
                noise.end = min(noise.end, time + _DYING * noise.sound.loop)

    def at(self, time: float, ear: Point, muffler: Muffler) -> Iterator[Sound]:
        """Only loops are left out when faint: an effect that came back within earshot would start again."""
        for noise in self._sounding:
            if time >= noise.end:
                continue
            sound, position = noise.sound, noise.sound.position
            gain = sound.gain * (min((noise.end - time) / _DYING, 1.0) if sound.loop else 1.0)
            if not (sound.loop and position) or carries(gain, sound.radius, position, ear):
                yield Sound(
                    sound.id,
                    sound.clip,
                    max(time - noise.start, 0.0),
                    position,
                    min(gain, LOUDEST),
                    sound.radius,
                    sound.loop,
                    sound.speed,
                    muffler.amount(sound.id, position) if position else 0.0,
                    sound.ducks,
                )


def carries(gain: float, radius: float, source: Point, ear: Point) -> bool:
    return gain * radius > _FAINTEST * math.dist(ear, source)
