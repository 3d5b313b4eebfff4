"""Things that strike one another. Each begins at its first sample, so that it falls on its sync point."""

import numpy as np

from vrguide.foley.shaping import (
    Random,
    bubble,
    burst,
    clock,
    contour,
    decay,
    grains,
    ring,
    together,
    tone,
    varied,
)
from vrguide.space import Floats

# Modes: hertz, strength and time constant.
_ANVIL = (
    *((1130, 0.6, 0.16), (1870, 0.5, 0.13), (2710, 1.0, 0.2), (2722, 0.5, 0.17), (3950, 0.6, 0.11)),
    *((5240, 0.5, 0.08), (6830, 0.35, 0.05), (8610, 0.25, 0.03), (10900, 0.15, 0.02)),
)
_PLANK = (
    *((128, 0.8, 0.04), (207, 1.0, 0.03), (341, 0.9, 0.022), (520, 0.7, 0.016)),
    *((790, 0.5, 0.011), (1240, 0.35, 0.007), (1930, 0.2, 0.005)),
)
# Hum, prime, minor third, fifth, nominal and those above, against the prime.
_BELL = (
    *((0.5, 0.45, 1.3), (1.0, 0.6, 0.9), (1.19, 0.8, 0.75), (1.5, 0.2, 0.5), (2.0, 1.0, 0.6)),
    *((2.51, 0.3, 0.3), (2.66, 0.25, 0.28), (3.01, 0.55, 0.26), (4.1, 0.4, 0.16), (5.4, 0.25, 0.1)),
    *((6.8, 0.16, 0.06), (8.2, 0.1, 0.04)),
)
_DRUMHEAD = (1.0, 1.59, 2.14, 2.3, 2.65, 2.92, 3.5)  # of a round membrane


def hammer(random: Random, take: int) -> Floats:
    """Hot iron deadens the blow, and the anvil rings under it."""
    return together(
        (0, 0.6 * ring(varied(random, _ANVIL), random.uniform(0.998, 1.002))),
        (0, 0.7 * burst(random, 900, 7000, 0.005, 0.0001)),
        (0, 0.6 * burst(random, 130, 520, 0.02)),
    )


def clash(random: Random, take: int) -> Floats:
    """Two blades, each a free bar with modes that spread as the square, and one slides off the other."""
    parts = [(0.0, 1.3 * burst(random, 1500, 11000, 0.006, 0.0001))]
    for lowest in random.uniform(44, 62, 2):
        numbers = np.arange(3, 16) + random.uniform(0.4, 0.6, 13)
        modes = [(lowest * n * n, 0.3 * min(n / 7, 1) * random.uniform(0.3, 1), 1.3 / n) for n in numbers]
        parts.append((0.0, ring(modes)))
    parts.append((0.012, 0.4 * burst(random, 3500, 8500, random.uniform(0.04, 0.09), 0.03)))
    return together(*parts)


def bell(random: Random, take: int) -> Floats:
    """No casting is quite round, so each mode is a pair, which beats."""
    modes = varied(random, _BELL)
    twins = [(hertz + 0.002 + 0.0011 * n, 0.45 * size, lasts) for n, (hertz, size, lasts) in enumerate(modes)]
    return together((0, ring(modes + twins, 440)), (0, 0.7 * burst(random, 900, 5000, 0.008)))


def rap(random: Random, take: int = 0, pitch: float = 1.0) -> Floats:
    """One blow on wood."""
    body = ring(varied(random, _PLANK), pitch * random.uniform(0.96, 1.04))
    return together((0, body), (0, 0.45 * burst(random, 400, 3200, 0.004, 0.0002)))


def knock(random: Random, take: int) -> Floats:
    beat = random.uniform(0.2, 0.26)
    return together(*((n * beat, size * rap(random)) for n, size in enumerate((1.0, 0.8, 0.95))))


def slam(random: Random, take: int) -> Floats:
    """A heavy door shuts, and its latch falls."""
    latch = ring([(hertz, size, lasts / 7) for hertz, size, lasts in varied(random, _ANVIL)], 0.8)
    return together(
        (0, rap(random, pitch=0.6)),
        (0, 0.7 * burst(random, 55, 420, 0.08, 0.002)),
        (0.06, 0.35 * rap(random, pitch=1.2)),
        (0.11, 0.2 * latch),
    )


def thud(random: Random, take: int) -> Floats:
    """A body or a sack meets the ground, and settles."""
    time = clock(0.5)
    weight = tone(62 + 75 * decay(time, 0.04, 1e-5)) * decay(time, 0.06, 0.002)
    return together(
        (0, weight),
        (0, 0.7 * burst(random, 100, 420, 0.04, 0.002)),
        (0, 0.1 * burst(random, 700, 3500, 0.04, 0.003)),
        (random.uniform(0.11, 0.17), 0.3 * burst(random, 100, 600, 0.035, 0.005)),
    )


def chop(random: Random, take: int) -> Floats:
    splinters = grains(random, 700 * decay(clock(0.2), 0.04), 1200, 6000)
    return together((0, rap(random, pitch=1.9)), (0, burst(random, 700, 4500, 0.008)), (0.01, splinters))


def chisel(random: Random, take: int) -> Floats:
    steel = [(hertz * 1.5, size, lasts / 9) for hertz, size, lasts in varied(random, _ANVIL)]
    chips = grains(random, 90 * decay(clock(0.4), 0.1), 2500, 9000)
    return together((0, ring(steel)), (0, 0.7 * rap(random, pitch=2.6)), (0.03, 0.4 * chips))


def crash(random: Random, take: int) -> Floats:
    """Stones come down."""
    parts = [(0.0, 1.2 * burst(random, 50, 450, 0.25, 0.002)), (0.0, burst(random, 300, 3500, 0.04))]
    for start in random.exponential(0.4, 30) % 1.8:
        hertz = random.uniform(150, 1100)
        parts.append((start, burst(random, hertz, 2.5 * hertz, 0.014) * random.uniform(0.3, 1) * 0.4**start))
    parts.append((0.05, grains(random, 600 * decay(clock(2.5), 0.45), 900, 6000)))
    return together(*parts)


def clap(random: Random, take: int) -> Floats:
    hollow = random.uniform(800, 1300)
    cupped = burst(random, hollow, 1.5 * hollow, 0.009, 0.0002)
    return together((0, cupped), (0, 0.5 * burst(random, 1800, 8000, 0.004, 0.0001)))


def drum(random: Random, take: int) -> Floats:
    modes = [(ratio, 1 / ratio, 0.16 / ratio) for ratio in _DRUMHEAD]
    return together((0, ring(varied(random, modes), 98)), (0, 0.35 * burst(random, 250, 2400, 0.012)))


def arrow(random: Random, take: int) -> Floats:
    """It strikes wood, and its shaft quivers."""
    time = clock(0.6)
    flutter = (0.5 + 0.5 * np.sin(2 * np.pi * random.uniform(26, 34) * time)) ** 3
    quiver = tone(contour(time, (0, 230), (0.6, 205)), (1, 0.6, 0.5, 0.2)) * flutter * decay(time, 0.1)
    return together((0, rap(random, pitch=1.6)), (0, burst(random, 1500, 6000, 0.004)), (0.01, 0.3 * quiver))


def splash(random: Random, take: int) -> Floats:
    """The slap, the gulp as the hollow closes, and the spray that falls back."""
    parts = [
        (0.0, 1.1 * burst(random, 350, 5000, 0.03, 0.001)),
        (0.04, 0.7 * burst(random, 700, 6000, 0.22, 0.05)),
        (0.09, 0.7 * bubble(random.uniform(130, 190), 0.2)),
    ]
    for start in 0.05 + random.gamma(2, 0.2, 220) % 1.6:
        size = 0.6 * random.random() ** 2 * 0.25**start
        parts.append((start, size * bubble(350 * 10 ** random.random())))
    return together(*parts)


def drip(random: Random, take: int) -> Floats:
    tap = 0.1 * burst(random, 2000, 7000, 0.001, 0.0001)
    return together((0, tap), (0.006, bubble(random.uniform(650, 1500), random.uniform(0.12, 0.25))))
