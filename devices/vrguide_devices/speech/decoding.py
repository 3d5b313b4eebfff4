"""A sound file of any common format, rate and number of channels, as mono samples."""

from itertools import chain
from pathlib import Path

import av
import numpy as np

from vrguide.errors import InputError
from vrguide.space import Floats

RATE = 32_000  # holds all of a voice
LONGEST_RECORDING = 1200.0  # seconds
# Playlists are left out, since FFmpeg would open whatever files and addresses they name.
_FORMATS = "wav,w64,aiff,au,caf,flac,ogg,mp3,aac,mov,matroska,asf"
_REMEDY = "Save it as WAV, FLAC, Ogg, MP3 or M4A."


def decoded(path: Path) -> Floats:
    """At RATE. Raises InputError."""
    try:
        if not path.is_file():
            raise InputError(path, "no such recording", "Put it there, or correct the name.")
        with (
            path.open("rb") as file,
            av.open(file, "r", options={"format_whitelist": _FORMATS}, metadata_errors="ignore") as container,
        ):
            samples = _samples(container, path)
    except av.FFmpegError as error:
        raise InputError(path, "damaged, cut off, or not a sound file", _REMEDY) from error
    except (OSError, ValueError) as error:
        raise InputError(path, f"cannot be read ({error})", _REMEDY) from error
    if not len(samples):
        raise InputError(path, "holds no sound", _REMEDY)
    return samples


def _samples(container: av.container.InputContainer, path: Path) -> Floats:
    if not container.streams.audio:
        return np.zeros(0)
    resampler = av.AudioResampler("flt", "mono", RATE)  # 16 bits would coarsen a faint recording
    parts, count = [np.zeros(0, np.float32)], 0
    for frame in chain(container.decode(audio=0), [None]):
        for piece in resampler.resample(frame):
            parts.append(piece.to_ndarray().ravel().astype(np.float32))
            count += piece.samples
        if count > LONGEST_RECORDING * RATE:
            raise InputError(path, f"lasts over {LONGEST_RECORDING:.0f} s", "Cut it into shorter recordings.")
    samples = np.concatenate(parts)
    return np.nan_to_num(samples, copy=False, posinf=0.0, neginf=0.0)
