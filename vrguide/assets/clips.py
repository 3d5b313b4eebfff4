"""Samples animation clips, as appendix C of the glTF 2.0 specification defines it."""

import math

import numpy as np

from vrguide.assets.model import Channel, Clip, Model
from vrguide.assets.placement import Posture, rest_posture
from vrguide.space import Floats, unit

_NEARLY_PARALLEL = 0.9999  # the cosine above which slerp's sines lose their precision


def clip_duration(clip: Clip) -> float:
    return max((float(channel.times[-1]) for channel in clip.channels), default=0.0)


def sample_clip(model: Model, clip: Clip, time: float) -> Posture:
    """What the clip does not move stays at rest. Before and after its keys a channel holds still."""
    posture = rest_posture(model)
    transforms = {"translation": posture.translations, "rotation": posture.rotations, "scale": posture.scales}
    for channel in clip.channels:
        value = sample_channel(channel, time)
        if channel.path == "weights":
            posture.morph_weights[channel.node] = value
        else:
            transforms[channel.path][channel.node] = value
    return posture


def sample_channel(channel: Channel, time: float) -> Floats:
    value = _interpolate(channel, time)
    return unit(value) if channel.path == "rotation" else value


def sample_often(channel: Channel, times: Floats) -> Floats:
    """(T, width), as `sample_channel` gives for each time."""
    cubic = channel.interpolation == "CUBICSPLINE"
    keys, known = np.asarray(channel.values[:, 1] if cubic else channel.values, float), channel.times
    before = np.maximum(np.searchsorted(known, times, side="right") - 1, 0)
    after = np.minimum(before + 1, len(keys) - 1)
    first, second, span = keys[before], keys[after], (known[after] - known[before])[:, None]
    t = np.clip((times - known[before])[:, None], 0, span) / np.maximum(span, 1e-12)
    values = first if channel.interpolation == "STEP" else first + t * (second - first)
    if cubic:
        leaving, arriving = span * channel.values[before, 2], span * channel.values[after, 0]
        bow = t * (1 - t) * ((1 - t) * leaving - t * arriving)
        values = first + t * t * (3 - 2 * t) * (second - first) + bow
    elif channel.path == "rotation" and channel.interpolation == "LINEAR":
        cosine = np.sum(first * second, axis=1, keepdims=True)
        angle = np.arccos(np.minimum(np.abs(cosine), _NEARLY_PARALLEL))
        values = np.sin((1 - t) * angle) * first + np.copysign(np.sin(t * angle), cosine) * second
    return unit(values) if channel.path == "rotation" else values


def _interpolate(channel: Channel, time: float) -> Floats:
    cubic = channel.interpolation == "CUBICSPLINE"
    keys = channel.values[:, 1] if cubic else channel.values
    after = int(np.searchsorted(channel.times, time, side="right"))
    if after in (0, len(keys)) or channel.interpolation == "STEP":
        return np.array(keys[max(after - 1, 0)], float)
    start, end = channel.times[after - 1 : after + 1].tolist()
    first, second = np.array(keys[after - 1 : after + 1], float)
    t = (time - start) / (end - start)
    value: Floats = first + t * (second - first)
    if cubic:
        leaving, arriving = (end - start) * np.array(
            [channel.values[after - 1, 2], channel.values[after, 0]], float
        )
        value = (
            first + t * t * (3 - 2 * t) * (second - first) + t * (1 - t) * ((1 - t) * leaving - t * arriving)
        )
    elif channel.path == "rotation":
        value = _slerp(first, second, t)
    return value


def _slerp(first: Floats, second: Floats, t: float) -> Floats:
    """Along the shorter arc, and not yet of unit length."""
    cosine = float(first @ second)
    weights = (1 - t, t)
    if abs(cosine) < _NEARLY_PARALLEL:
        angle = math.acos(abs(cosine))
        weights = (math.sin((1 - t) * angle), math.sin(t * angle))
    return weights[0] * first + math.copysign(weights[1], cosine) * second
