import numpy as np


def pitch_ratio(sound, rate, other, other_rate):
    """The median of one voice's pitch over the other's, at equal shares of their lengths."""
    shares = np.linspace(0.02, 0.98, 200)
    return np.nanmedian([_pitch(sound, rate, share) / _pitch(other, other_rate, share) for share in shares])


def _pitch(sound, rate, share):
    middle, half = round(share * len(sound)), rate // 50
    window = sound[middle - half : middle + half].astype(float)
    likeness = np.correlate(window, window, "full")[len(window) - 1 :]
    period = rate // 300 + np.argmax(likeness[rate // 300 : rate // 60])
    return rate / period if window.std() > 1000 and likeness[period] > 0.4 * likeness[0] else np.nan
