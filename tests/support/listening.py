"""Renders snapshots on OpenAL's loopback device, and measures what is heard."""

import math

import numpy as np
from scipy import signal

from vrguide.frame import Snapshot
from vrguide.space import Pose
from vrguide_devices.audio.outputs import Loopback

RATE = 48_000
FRAME = 800


def scene(listener=Pose(), **heard):
    return Snapshot(0.0, Pose(), listener, **heard)


def listen(seconds, scene_at, *, mono=False):
    with Loopback() as ears:
        frames = []
        for start in range(0, round(seconds * RATE), FRAME):
            ears.update(scene_at(start / RATE), mono=mono)
            frames.append(ears.render(FRAME))
    return np.concatenate(frames)


def level(samples):
    return 10 * math.log10(np.mean(samples.astype(float) ** 2) + 1e-20)


def during(samples, start, end):
    return samples[round(start * RATE) : round(end * RATE)]


def band(samples, low, high):
    return signal.sosfilt(signal.butter(4, (low, high), "bandpass", fs=RATE, output="sos"), samples, axis=0)


def decay_time(samples):
    """Seconds to fall by 60 dB at 500 to 1000 Hz, from Schroeder's curve between -5 and -25 dB (ISO 3382)."""
    left = np.cumsum((band(samples, 500, 1000) ** 2).sum(axis=1)[::-1])[::-1]
    start, end = (np.argmax(left < left[0] * 10 ** (-down / 10)) for down in (5, 25))
    return 3 * (end - start) / RATE
