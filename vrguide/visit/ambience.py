"""The sounds that a site makes of itself: loops, and calls that come now and then."""

import math
import random
from collections.abc import Iterator, Mapping

from vrguide.foley.effects import Effect
from vrguide.frame import Sound
from vrguide.site.sounds import SiteSound
from vrguide.space import Point
from vrguide.visit.muffling import Muffler, dullness
from vrguide.visit.noises import LOUDEST, Noises, carries

_CHANGE_OF_TAKE = 23.0  # seconds over which one take of a loop gives way to the next
_STAGGER = 3.7  # seconds between loops, so that two fires do not crackle as one


class Ambience:
    def __init__(
        self, sounds: Mapping[str, SiteSound], effects: Mapping[str, Effect], chance: random.Random
    ) -> None:
        self._calls = [
            (name, sound, sound.every) for name, sound in sounds.items() if sound.every and not sound.cued
        ]
        self._loops = [(name, sound) for name, sound in sounds.items() if sound.loop and not sound.cued]
        self._effects, self._chance = effects, chance
        self._due: dict[str, float] = {}

    def tick(self, time: float, noises: Noises, outside: float, *, on_site: bool) -> None:
        """`outside` is the gain of whatever has no position."""
        for name, sound, every in self._calls:
            if on_site and not sound.on_site:
                continue
            if name not in self._due:
                self._due[name] = time + self._chance.uniform(0, every[1])
            if time >= self._due[name]:
                position = self._chance.choice(sound.positions) if sound.positions else None
                noises.play(name, time, position, 1.0 if position else outside)
                self._due[name] = time + self._chance.uniform(*every)

    def loops(
        self, time: float, ear: Point, outside_db: float, muffler: Muffler, *, on_site: bool
    ) -> Iterator[Sound]:
        elapsed, outside, dull = time, 10 ** (outside_db / 20), dullness(outside_db)
        for name, sound in self._loops:
            if on_site and not sound.on_site:
                continue
            effect = self._effects[name]
            for number, position in enumerate(sound.positions or (None,)):
                elapsed += _STAGGER
                if position and not carries(effect.gain, effect.radius, position, ear):
                    continue
                gain, source = effect.gain * (1.0 if position else outside), f"{name}/{number}"
                muffled = muffler.amount(source, position) if position else dull
                for take, share in _blend(len(effect.takes), elapsed):
                    label, clip, own = f"{source}/{take}", effect.takes[take], min(gain * share, LOUDEST)
                    yield Sound(label, clip, elapsed, position, own, effect.radius, True, muffling=muffled)


def _blend(takes: int, time: float) -> list[tuple[int, float]]:
    """The takes that sound, with gains whose powers add up to one."""
    if takes == 1:
        return [(0, 1.0)]
    turn, share = divmod(time / _CHANGE_OF_TAKE, 1)
    angle = share * math.pi / 2
    return [(int(turn) % takes, math.cos(angle)), (int(turn + 1) % takes, math.sin(angle))]
