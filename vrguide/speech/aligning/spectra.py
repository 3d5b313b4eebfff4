"""Two voices as rows of numbers that are alike where they make the same sound."""

import numpy as np
from numpy.typing import NDArray

from vrguide.space import Bools, Floats

STEP = 0.01  # seconds from one frame to the next; frame n is centred on (n + 0.5) * STEP
_WINDOW = 0.025
_BANDS = 32
_LOWEST, _HIGHEST = 80.0, 7000.0  # Hz
_BLOCK = 2000  # frames transformed at a time, which bounds memory
_SHAPES = 12  # cepstral coefficients: more would describe the speaker, not the sound
_FLOOR = 0.001  # of a band's mean power in speech
_EMPTY_BAND = 1e-6  # of the strongest band: above a telephone's range, or a codec's
_SLOPE_WEIGHT = 1.2
_LOUDNESS_WEIGHT = 1.5
_EVENING = 0.5  # 1 would give every coefficient the same spread, 0 leave them as they are


def band_powers(samples: Floats | NDArray[np.int16], rate: int, shift: float = 1.0) -> Floats:
    """(frames, bands) on the mel scale. `shift` raises the voice's formants by that factor."""
    size = round(_WINDOW * rate)
    length = 1 << size.bit_length()
    edges = np.linspace(_mel(_LOWEST), _mel(_HIGHEST), _BANDS + 2)
    pitches = _mel(np.fft.rfftfreq(length, 1 / rate) * shift)
    filters = np.maximum(1 - np.abs(pitches[:, None] - edges[1:-1]) / (edges[1] - edges[0]), 0)
    firsts = np.round((np.arange(max(int(len(samples) / rate / STEP), 1)) + 0.5) * STEP * rate).astype(int)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(samples, (size // 2, size)), size)
    blocks = (windows[firsts[first : first + _BLOCK]] for first in range(0, len(firsts), _BLOCK))
    return np.concatenate(
        [np.abs(np.fft.rfft(each * np.hanning(size), length)) ** 2 @ filters for each in blocks]
    )


def _mel(hertz: Floats | float) -> Floats:
    result: Floats = np.log1p(np.asarray(hertz) / 700)
    return result


def comparable(heard: Floats, voiced: Bools, model: Floats, spoken: Bools) -> tuple[Floats, Floats, Floats]:
    """Unit rows for the recording and for the model, and the row of silence, from their band powers.

    The model is given the recording's tone and its noise, so that neither a microphone nor a hum tells them
    apart. `voiced` and `spoken` mark the frames of each that hold speech.
    """
    level, power = heard[voiced].mean(axis=0), heard.sum(axis=1)
    sounding = power > _EMPTY_BAND * level.sum()  # digital silence says nothing of the room's noise
    quietest = sounding & (power <= np.percentile(power[sounding], 8))
    noise = np.minimum(heard[quietest].mean(axis=0), level / 2)
    floor = _FLOOR * level + noise / 2 + _EMPTY_BAND * level.max()
    model = model * (level - noise) / (model[spoken].mean(axis=0) + 1e-9) + noise
    ours, _ = _rows(np.maximum(heard, noise) + floor, voiced, noise + floor)
    return ours, *_rows(model + floor, spoken, noise + floor)


def _rows(powers: Floats, speech: Bools, silence: Floats) -> tuple[Floats, Floats]:
    cosines = np.cos(np.outer(np.arange(_BANDS) + 0.5, np.arange(_SHAPES)) * np.pi / _BANDS)
    shapes = np.log(np.vstack([powers, silence])) @ cosines
    padded = np.pad(shapes[:-1], ((2, 2), (0, 0)), "edge")
    slopes = np.vstack([2 * (padded[4:] - padded[:-4]) + padded[3:-1] - padded[1:-3], np.zeros(_SHAPES)])
    shapes -= shapes[:-1][speech].mean(axis=0)
    rows = np.hstack([_evened(shapes, speech), _SLOPE_WEIGHT * _evened(slopes, speech)])
    rows = unit_rows(rows)
    return rows[:-1], rows[-1]


def _evened(columns: Floats, speech: Bools) -> Floats:
    spread = np.sqrt(np.mean(columns[:-1][speech] ** 2, axis=0)) + 1e-6
    kept = spread ** (1 - _EVENING)
    kept[0] = _LOUDNESS_WEIGHT * kept[1:].mean()
    result: Floats = columns / spread * kept / np.linalg.norm(kept)
    return result


def unit_rows(rows: Floats) -> Floats:
    result: Floats = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)
    return result
