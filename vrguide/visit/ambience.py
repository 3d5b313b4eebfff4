"""The sounds that a site makes of itself: loops, and calls that come now and then."""

import math
import random
from collections.abc import Iterator, Mapping

from vrguide.foley.effects import Effect
from vrguide.frame import Sound
from vrguide.site.sounds import SiteSound
from vrguide.visit.noises import Noises

_CHANGE_OF_TAKE = 23.0  # seconds over which one take of a loop gives way to the next
_STAGGER = 3.7  # seconds between loops, so that two fires do not crackle as one


class Ambience:
    def __init__(
        self, sounds: Mapping[str, SiteSound], effects: Mapping[str, Effect], chance: random.Random
    ) -> None:
        self._sounds = {name: sound for name, sound in sounds.items() if not sound.cued}
        self._effects, self._chance = effects, chance
        self._due: dict[str, float] = {}

    def tick(self, time: float, noises: Noises, outside: float, *, on_site: bool) -> None:
        """`outside` is the gain of whatever has no position."""
        for name, sound in self._heard(on_site):
            if not sound.every:
                continue
            if name not in self._due:
                self._due[name] = time + self._chance.uniform(0, sound.every[1])
            if time >= self._due[name]:
                position = self._chance.choice(sound.positions) if sound.positions else None
                noises.play(name, time, position, 1.0 if position else outside)
                self._due[name] = time + self._chance.uniform(*sound.every)

    def loops(self, time: float, outside: float, *, on_site: bool) -> Iterator[Sound]:
        elapsed = time
        for name, sound in self._heard(on_site):
            effect = self._effects[name]
            for number, position in enumerate((sound.positions or (None,)) if sound.loop else ()):
                elapsed += _STAGGER
                gain = effect.gain * (1.0 if position else outside)
                for take, share in _blend(len(effect.takes), elapsed):
                    clip, label = effect.takes[take], f"{name}/{number}/{take}"
                    yield Sound(label, clip, elapsed, position, gain * share, effect.radius, loop=True)

    def _heard(self, on_site: bool) -> Iterator[tuple[str, SiteSound]]:
        return ((name, sound) for name, sound in self._sounds.items() if sound.on_site or not on_site)


def _blend(takes: int, time: float) -> list[tuple[int, float]]:
    """The takes that sound, with gains whose powers add up to one."""
    if takes == 1:
        return [(0, 1.0)]
    turn, share = divmod(time / _CHANGE_OF_TAKE, 1)
    angle = share * math.pi / 2
    return [(int(turn) % takes, math.cos(angle)), (int(turn + 1) % takes, math.sin(angle))]
