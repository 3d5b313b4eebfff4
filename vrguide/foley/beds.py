"""Sounds that go on: each is a loop with no seam. Takes differ in length, so together they never repeat."""

import numpy as np

from vrguide.foley.shaping import (
    Random,
    bubble,
    burst,
    clock,
    grains,
    noise,
    together,
    wander,
    wrapped,
)
from vrguide.space import Floats

_BREATH = 3.6  # seconds for one stroke of the bellows


def wind(random: Random, take: int) -> Floats:
    """A gust is brighter as well as louder, and the strongest whistle round an edge."""
    seconds = (16.0, 20.0)[take]
    gust = np.exp(0.3 * wander(random, seconds, 0.16) + 0.07 * wander(random, seconds, 1.4))
    samples: Floats = 0.8 * noise(random, seconds, 70, 330) * gust
    samples += 0.5 * noise(random, seconds, 300, 950) * gust**1.7
    samples += 0.11 * noise(random, seconds, 1100, 4200) * gust**2.4
    for hertz, speed in (470, 1.15), (640, 1.45):
        near = np.exp(-np.minimum(((gust - speed) / 0.17) ** 2, 30))
        samples += 0.3 * noise(random, seconds, hertz, hertz * 1.03, 14) * near
    return samples


def fire(random: Random, take: int) -> Floats:
    seconds = 15.0
    flare = np.exp(0.3 * wander(random, seconds, 0.5))
    samples: Floats = (
        0.38 * noise(random, seconds, 70, 320) * flare * np.exp(0.3 * wander(random, seconds, 7))
    )
    samples += 0.1 * noise(random, seconds, 1400, 7000) * np.exp(0.5 * wander(random, seconds, 4))
    samples += 5 * grains(random, 45 * flare**3, 900, 8000) + _snaps(random, seconds, 2.2)
    return samples


def forge(random: Random, take: int) -> Floats:
    """Charcoal that roars and tinkles with each breath of the bellows."""
    seconds = 4 * _BREATH
    lap = 2 * np.pi * clock(seconds) / _BREATH + 0.35 * wander(random, seconds, 0.15)
    blast = (0.5 - 0.5 * np.cos(lap + 0.6 * np.sin(lap))) ** 1.5
    samples: Floats = (
        noise(random, seconds, 70, 380) * (0.3 + blast) * np.exp(0.15 * wander(random, seconds, 9))
    )
    samples += 0.3 * noise(random, seconds, 450, 2200) * (0.08 + blast**2)
    samples += 4 * grains(random, 12 + 70 * blast, 2200, 9000) + 0.6 * _snaps(random, seconds, 0.8)
    return samples


def water(random: Random, take: int) -> Floats:
    """A brook."""
    seconds, count = 12.0, 2400
    sizes = 380 * 11 ** random.random(count)
    parts = [
        (random.uniform(0, seconds), bubble(hertz) * random.random() ** 2 * (600 / hertz) ** 0.4)
        for hertz in sizes
    ]
    flow: Floats = 0.025 * noise(random, seconds, 500, 5000) * np.exp(0.3 * wander(random, seconds, 5))
    return wrapped(together(*parts), seconds) + flow


def rain(random: Random, take: int) -> Floats:
    seconds = 12.0
    shower = np.exp(0.12 * wander(random, seconds, 0.25))
    samples: Floats = 0.4 * noise(random, seconds, 700, 6000, 1) * shower
    samples += 4 * grains(random, 500 * shower, 1500, 8000) + 3 * grains(random, 30 * shower, 350, 1800)
    return samples


def _snaps(random: Random, seconds: float, each_second: float) -> Floats:
    parts = []
    for start in random.uniform(0, seconds, round(seconds * each_second)):
        hertz = random.uniform(700, 3200)
        snap = burst(random, hertz, 2 * hertz, random.uniform(0.002, 0.007), 0.0001)
        parts.append((start, snap * (0.8 + 2.6 * random.random() ** 3)))
    return wrapped(together(*parts), seconds)
