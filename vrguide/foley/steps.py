"""A soft leather shoe: the heel lands at the first sample, and the sole follows."""

from vrguide.foley.blows import rap
from vrguide.foley.shaping import Random, burst, clock, decay, grains, together
from vrguide.space import Floats


def _sole(random: Random) -> float:
    return random.uniform(0.06, 0.1)


def _crunch(random: Random, each_second: float, low: float, high: float, lasts: float) -> Floats:
    time = clock(0.3)
    return grains(random, each_second * decay(time, lasts), low, high) * decay(time, 1.5 * lasts, 0.002)


def earth(random: Random, take: int) -> Floats:
    return together(
        (0, burst(random, 90, 420, 0.018, 0.002)),
        (0, 0.9 * _crunch(random, 900, 900, 5000, 0.04)),
        (_sole(random), 0.4 * burst(random, 140, 900, 0.022, 0.006)),
        (_sole(random), 0.5 * _crunch(random, 600, 1200, 5500, 0.04)),
    )


def grass(random: Random, take: int) -> Floats:
    return together(
        (0, burst(random, 80, 300, 0.02, 0.003)),
        (0, 0.16 * burst(random, 1600, 7000, 0.05, 0.012)),
        (_sole(random), 0.5 * _crunch(random, 1800, 2200, 8000, 0.06)),
    )


def gravel(random: Random, take: int) -> Floats:
    return together(
        (0, 0.5 * burst(random, 100, 450, 0.016, 0.002)),
        (0, 2 * _crunch(random, 2600, 700, 6000, 0.05)),
        (_sole(random), 1.4 * _crunch(random, 2000, 900, 7000, 0.06)),
    )


def stone(random: Random, take: int) -> Floats:
    return together(
        (0, burst(random, 130, 700, 0.009, 0.001)),
        (0, 0.5 * burst(random, 800, random.uniform(2600, 4000), 0.005)),
        (_sole(random), 0.35 * burst(random, 300, 2400, 0.008, 0.001)),
        (_sole(random), 0.06 * burst(random, 2000, 7000, 0.03, 0.01)),
    )


def wood(random: Random, take: int) -> Floats:
    pitch = random.uniform(0.7, 0.9)  # each plank has its own
    return together((0, rap(random, pitch=pitch)), (_sole(random), 0.3 * rap(random, pitch=1.2 * pitch)))
