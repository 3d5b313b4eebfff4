"""Sounds with a pitch that moves: birds, a horn, a hinge, a blade through the air."""

import numpy as np

from vrguide.foley.blows import rap
from vrguide.foley.shaping import (
    RATE,
    Random,
    band,
    clock,
    contour,
    noise,
    ring,
    together,
    tone,
    wander,
)
from vrguide.space import Floats

Note = tuple[float, float, tuple[float, ...]]  # its seconds, the rest after it, and the kHz that it passes

_HINGE = ((410, 0.8, 0.012), (690, 1.0, 0.01), (1130, 0.8, 0.007), (1760, 0.5, 0.005), (2900, 0.3, 0.003))


def birds(random: Random, take: int) -> Floats:
    """One phrase of a bird that is common in northern woods."""
    notes = (_chaffinch, _willow_warbler, _great_tit, _blackbird)[take % 4](random)
    parts, start, pitch = [], 0.0, 1000 * random.uniform(0.94, 1.06)
    for number, (seconds, rest, passes) in enumerate(notes):
        time = clock(seconds)
        curve = np.polynomial.Polynomial.fit(np.linspace(0, seconds, len(passes)), passes, len(passes) - 1)
        hertz = pitch * random.uniform(0.985, 1.015) * curve(time) * (1 + 0.008 * wander(random, seconds, 60))
        swell = min(0.45 + 0.15 * number, 1.0) * random.uniform(0.75, 1)
        parts.append((start, swell * tone(hertz, (1, 0.05)) * np.sin(np.pi * time / seconds) ** 1.2))
        start += seconds + rest
    return together(*parts)


def _chaffinch(random: Random) -> list[Note]:
    """Three trills, each lower than the last, and a flourish."""
    trills: list[Note] = [
        (0.06, 0.05, (6.6, 4.9, 4.4)),
        (0.05, 0.035, (5.4, 3.6)),
        (0.045, 0.025, (4.2, 2.5)),
    ]
    notes = [note for note in trills for _ in range(random.integers(4, 8))]
    return [*notes, (0.09, 0.02, (3.0, 5.6)), (0.2, 0.0, (4.2, 5.6, 3.6, 2.6))]


def _willow_warbler(random: Random) -> list[Note]:
    falling = np.linspace(5.6, 2.9, random.integers(12, 17))
    return [(0.085 + 0.004 * n, 0.055, (top, 0.8 * top, 0.9 * top)) for n, top in enumerate(falling)]


def _great_tit(random: Random) -> list[Note]:
    high, low = random.uniform(4.8, 5.6), random.uniform(3.3, 3.8)
    pair: list[Note] = [(0.09, 0.04, (1.1 * high, high, high)), (0.13, 0.11, (low, low, 0.97 * low))]
    return pair * int(random.integers(3, 7))


def _blackbird(random: Random) -> list[Note]:
    """A fluted tune that ends in a twitter."""
    tune: list[Note] = [
        (random.uniform(0.12, 0.3), 0.05, tuple(key * random.uniform(0.88, 1.12, 4)))
        for key in random.uniform(1.7, 2.8, random.integers(4, 7))
    ]
    return tune + [(0.05, 0.02, tuple(random.uniform(4.5, 7, 3))) for _ in range(4)]


def crow(random: Random, take: int) -> Floats:
    parts = []
    for number in range(2 + take % 2):
        time = clock(0.4)
        hertz = contour(time, (0, 390), (0.07, 470), (0.4, 370)) * (1 + 0.035 * wander(random, 0.4, 140))
        rasp = tone(hertz, [1.0] * 12) * (1 + 0.7 * np.sin(2 * np.pi * 72 * time))
        caw = band(rasp + noise(random, 0.4, 800, 3000), 1100, 1900)
        shape = contour(time, (0, 0), (0.04, 1), (0.25, 0.8), (0.4, 0))
        parts.append((number * random.uniform(0.58, 0.64), caw * shape))
    return together(*parts)


def horn(random: Random, take: int) -> Floats:
    """The lips find the note, climb a fifth, and sag as the breath ends. Louder is brighter, as in brass."""
    seconds, note, leap = 3.0, 196.0, random.uniform(0.55, 0.8)
    time = clock(seconds)
    tune = contour(time, (0, 0.88), (0.09, 1), (leap, 1), (leap + 0.07, 1.5), (2.6, 1.5), (seconds, 1.38))
    breath = contour(time, (0, 0), (0.04, 0.7), (leap, 0.8), (leap + 0.04, 0.5), (1.2, 1), (2.5, 0.9), (3, 0))
    breath *= 1 + 0.04 * wander(random, seconds, 6)
    harmonics = [(0.02 + 0.76 * breath) ** n * (0.6 if n == 0 else 1) for n in range(14)]
    voice = tone(note * tune * (1 + 0.003 * wander(random, seconds, 12)), harmonics)
    return (band(voice, 200, 1700) + 0.025 * noise(random, seconds, 500, 3000)) * breath


def door(random: Random, take: int) -> Floats:
    """The latch lifts, and the hinge sticks and slips, quicker as the door swings."""
    seconds = 1.5
    time = clock(seconds)
    slips = contour(time, (0, 22), (0.4, 70), (0.9, random.uniform(150, 230)), (1.25, 90), (seconds, 25))
    count = np.floor(np.cumsum(slips * np.exp(0.12 * wander(random, seconds, 7))) / RATE)
    jolts = np.diff(count, prepend=0) * random.uniform(0.6, 1, len(time))
    jolts *= contour(time, (0, 0.4), (0.3, 1), (1.1, 0.7), (seconds, 0.1))
    creak = np.convolve(jolts, ring(_HINGE, random.uniform(0.9, 1.1)))
    return together((0, rap(random, pitch=2.4)), (0.08, 0.5 * rap(random, pitch=1.5)), (0.2, 0.4 * creak))


def swish(random: Random, take: int) -> Floats:
    """A blade or an arrow passes, and its pitch falls."""
    time, samples = clock(0.4), np.zeros(round(0.4 * RATE))
    for number, hertz in enumerate(random.uniform(0.85, 1.15) * np.geomspace(2400, 450, 5)):
        passing = np.exp(-np.minimum(((time - 0.07 - 0.03 * number) / 0.045) ** 2, 30))
        samples += noise(random, 0.4, hertz, 1.3 * hertz, 4) * passing
    return samples * contour(time, (0, 0), (0.02, 1))
