"""What the effects are made of. Filters work round a circle, so whatever is made of noise loops."""

from collections.abc import Iterable, Sequence

import numpy as np

from vrguide.space import Floats

RATE = 32_000
Random = np.random.Generator
_GONE = 30.0  # time constants after which a decay is held, so that nothing underflows


def clock(seconds: float) -> Floats:
    return np.arange(round(seconds * RATE)) / RATE


def rms(samples: Floats) -> float:
    return float(np.sqrt(np.mean(np.square(samples, dtype=np.float64))))


def band(samples: Floats, low: float, high: float, order: int = 2) -> Floats:
    """Between two frequencies. Each slope falls 6 dB an octave for each `order`."""
    hertz = np.maximum(np.fft.rfftfreq(len(samples), 1 / RATE), 1.0)
    gain = ((1 + (low / hertz) ** (2 * order)) * (1 + (hertz / high) ** (2 * order))) ** -0.5
    return np.fft.irfft(np.fft.rfft(samples) * gain, len(samples))


def noise(random: Random, seconds: float, low: float, high: float, order: int = 2) -> Floats:
    """With an RMS of 1."""
    samples = band(random.standard_normal(round(seconds * RATE)), low, high, order)
    return samples / rms(samples)


def wander(random: Random, seconds: float, hertz: float) -> Floats:
    """A smooth curve about 0 with an RMS of 1, which turns about so often and ends where it began."""
    turns = max(round(2 * hertz * seconds), 2)
    spectrum = random.standard_normal(turns) + 1j * random.standard_normal(turns)
    spectrum *= np.minimum(np.arange(turns), 1) * np.linspace(1, 0.1, turns)
    coarse, count = np.fft.irfft(spectrum, 16 * turns), round(seconds * RATE)
    places = np.arange(count) * (len(coarse) / count)
    curve: Floats = np.interp(places, np.arange(len(coarse) + 1), [*coarse, coarse[0]])
    return curve / rms(coarse)


def decay(time: Floats, lasts: float, rise: float = 0.0005) -> Floats:
    """Both are time constants."""
    falling: Floats = np.exp(-np.minimum(time / lasts, _GONE))
    falling *= 1 - np.exp(-np.minimum(time / rise, _GONE))
    return falling


def contour(time: Floats, *points: tuple[float, float]) -> Floats:
    """Straight lines through times and values."""
    times, values = zip(*points, strict=True)
    curve: Floats = np.interp(time, times, values)
    return curve


def burst(random: Random, low: float, high: float, lasts: float, rise: float = 0.0005) -> Floats:
    """Noise that dies away."""
    seconds = np.ceil((8 * lasts + rise) * 50) / 50  # such lengths transform quickly
    return noise(random, seconds, low, high) * decay(clock(seconds), lasts, rise)


def ring(modes: Iterable[Sequence[float]], pitch: float = 1.0) -> Floats:
    """A struck body. Each mode has a frequency, a strength and a time constant."""
    parts = []
    for hertz, strength, lasts in modes:
        if hertz * pitch < 0.47 * RATE:
            time = clock(7 * lasts)
            parts.append((0.0, strength * np.sin(2 * np.pi * hertz * pitch * time) * decay(time, lasts)))
    return together(*parts)


def varied(random: Random, modes: Iterable[Sequence[float]]) -> list[tuple[float, float, float]]:
    """The same body, struck in another place."""
    return [(hertz, strength * random.uniform(0.5, 1.3), lasts) for hertz, strength, lasts in modes]


def tone(hertz: Floats, harmonics: Sequence[Floats | float] = (1.0,)) -> Floats:
    """Follows a frequency that is given for each sample. Each harmonic has a strength."""
    phase, samples = 2 * np.pi * np.cumsum(hertz) / RATE, np.zeros(len(hertz))
    for number, strength in enumerate(harmonics, 1):
        if number * hertz.max() < 0.47 * RATE:
            samples += strength * np.sin(number * phase)
    return samples


def bubble(hertz: float, rising: float = 0.1) -> Floats:
    """Its pitch climbs as it nears the surface, and a small one is soon over (Minnaert's resonance)."""
    damping = 0.043 * hertz + 0.0014 * hertz**1.5
    time = clock(7 / damping)
    return tone(hertz * (1 + rising * damping * time)) * decay(time, 1 / damping)


def together(*parts: tuple[float, Floats]) -> Floats:
    """Each part with the second at which it starts."""
    starts = [round(start * RATE) for start, _ in parts]
    samples = np.zeros(max(start + len(part) for start, (_, part) in zip(starts, parts, strict=True)))
    for start, (_, part) in zip(starts, parts, strict=True):
        samples[start : start + len(part)] += part
    return samples


def wrapped(samples: Floats, seconds: float) -> Floats:
    """What sounds after the end of a loop is laid over its beginning."""
    count = round(seconds * RATE)
    laps: Floats = np.pad(samples, (0, -len(samples) % count)).reshape(-1, count).sum(axis=0)
    return laps


def grains(random: Random, density: Floats, low: float, high: float) -> Floats:
    """Tiny cracks, as many a second as `density` says for each sample. A few are far louder than most."""
    cracks = (random.random(len(density)) < density / RATE) * random.choice((-1.0, 1.0), len(density))
    samples = band(cracks * np.minimum(random.lognormal(0, 0.7, len(density)), 4), low, high)
    return samples / max(np.abs(samples).max(), 1e-9)
