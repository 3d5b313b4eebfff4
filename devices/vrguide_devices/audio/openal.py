"""A thin typed binding to the part of OpenAL Soft that we use."""

import ctypes
import ctypes.util
import functools
import importlib.util
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, byref, c_char, c_char_p, c_float, c_int, c_uint, c_void_p
from enum import IntEnum
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vrguide.errors import DeviceError
from vrguide.space import Floats

RATE = 48_000  # OpenAL Soft's built-in HRTF is made for this rate


class Property(IntEnum):
    """Of a source or the listener, from al.h and alext.h."""

    CONE_INNER_ANGLE = 0x1001
    CONE_OUTER_ANGLE = 0x1002
    PITCH = 0x1003
    POSITION = 0x1004
    DIRECTION = 0x1005
    GAIN = 0x100A
    ORIENTATION = 0x100F
    REFERENCE_DISTANCE = 0x1020
    ROLLOFF_FACTOR = 0x1021
    CONE_OUTER_GAIN = 0x1022
    SEC_OFFSET = 0x1024


_AL_SOURCE_STATE, _AL_PLAYING, _AL_FORMAT_MONO16 = 0x1010, 0x1012, 0x1101
_AL_NUM_RESAMPLERS, _AL_SOURCE_RESAMPLER = 0x1210, 0x1212
_ALC_FREQUENCY, _ALC_HRTF, _ALC_OUTPUT_LIMITER = 0x1007, 0x1992, 0x199A
_ALC_FORMAT_CHANNELS, _ALC_STEREO, _ALC_FORMAT_TYPE, _ALC_FLOAT = 0x1990, 0x1501, 0x1991, 0x1406
_ALC_ALL_DEVICES_SPECIFIER = 0x1013

_NAMES = (c_int, POINTER(c_uint))
_SIGNATURES = {  # the result, then the arguments
    "alcOpenDevice": (c_void_p, c_char_p),
    "alcLoopbackOpenDeviceSOFT": (c_void_p, c_char_p),
    "alcGetString": (c_char_p, c_void_p, c_int),
    "alcCloseDevice": (c_char, c_void_p),
    "alcCreateContext": (c_void_p, c_void_p, POINTER(c_int)),
    "alcMakeContextCurrent": (c_char, c_void_p),
    "alcDestroyContext": (None, c_void_p),
    "alcRenderSamplesSOFT": (None, c_void_p, c_void_p, c_int),
    "alGetInteger": (c_int, c_int),
    "alListenerfv": (None, c_int, POINTER(c_float)),
    "alGenBuffers": (None, *_NAMES),
    "alDeleteBuffers": (None, *_NAMES),
    "alBufferData": (None, c_uint, c_int, c_void_p, c_int, c_int),
    "alGenSources": (None, *_NAMES),
    "alDeleteSources": (None, *_NAMES),
    "alSourcei": (None, c_uint, c_int, c_int),
    "alSourcefv": (None, c_uint, c_int, POINTER(c_float)),
    "alGetSourcei": (None, c_uint, c_int, POINTER(c_int)),
    "alGetSourcef": (None, c_uint, c_int, POINTER(c_float)),
    "alSourceQueueBuffers": (None, c_uint, *_NAMES),
    "alSourcePlay": (None, c_uint),
}
_WHEELS = ("cyal", "pyalsoft")  # used only for the library inside them
_LIBRARY_FILES = ("libopenal.so.1", "OpenAL32.dll", "soft_oal.dll", "libopenal.1.dylib")


class Device:
    """A sound card or a loopback device, with HRTF. Sources belong to the device that is current."""

    def __init__(self, *, loopback: bool) -> None:
        attributes = [_ALC_FREQUENCY, RATE, _ALC_HRTF, 1, _ALC_OUTPUT_LIMITER, 1]
        if loopback:
            attributes += [_ALC_FORMAT_CHANNELS, _ALC_STEREO, _ALC_FORMAT_TYPE, _ALC_FLOAT]
        library = _library()
        with _quiet():
            self._device = (library.alcLoopbackOpenDeviceSOFT if loopback else library.alcOpenDevice)(None)
            zero_ended = (c_int * (len(attributes) + 1))(*attributes)
            self._context = self._device and library.alcCreateContext(self._device, zero_ended)
        if not self._context:
            if self._device:
                library.alcCloseDevice(self._device)
            raise DeviceError(
                "sound", "no sound card answers", "Connect headphones or speakers, and start again."
            )

    @property
    def name(self) -> str:
        name: bytes = _library().alcGetString(self._device, _ALC_ALL_DEVICES_SPECIFIER) or b""
        return name.decode(errors="replace").removeprefix("OpenAL Soft on ")

    def make_current(self) -> None:
        _library().alcMakeContextCurrent(self._context)

    def set_listener(self, name: Property, *values: float) -> None:
        _library().alListenerfv(name, (c_float * len(values))(*values))

    def render(self, count: int) -> Floats:
        """The next (count, 2) float32 samples of a loopback device."""
        samples = np.zeros((count, 2), np.float32)
        _library().alcRenderSamplesSOFT(self._device, samples.ctypes.data, count)
        return samples

    def close(self) -> None:
        _library().alcMakeContextCurrent(None)
        _library().alcDestroyContext(self._context)
        _library().alcCloseDevice(self._device)


class Source:
    """A source with buffers of its own. The samples are mono, since OpenAL does not place stereo."""

    def __init__(self, rate: int) -> None:
        library = _library()
        self.queued = 0.0  # seconds
        self._rate, self._name = rate, c_uint()
        self._buffers: list[c_uint] = []
        library.alGenSources(1, byref(self._name))
        # The last resampler is the best. The default one mirrors the hiss of 22 kHz speech above 11 kHz.
        library.alSourcei(self._name, _AL_SOURCE_RESAMPLER, library.alGetInteger(_AL_NUM_RESAMPLERS) - 1)

    def queue(self, samples: NDArray[np.int16]) -> None:
        """Adds to its sound. It stops for good if it reaches the end of what it has."""
        library = _library()
        data, buffer = np.ascontiguousarray(samples, np.int16), c_uint()
        library.alGenBuffers(1, byref(buffer))
        library.alBufferData(buffer, _AL_FORMAT_MONO16, data.ctypes.data, data.nbytes, self._rate)
        library.alSourceQueueBuffers(self._name, 1, byref(buffer))
        self._buffers.append(buffer)
        self.queued += len(data) / self._rate

    def set(self, name: Property, *values: float) -> None:
        _library().alSourcefv(self._name, name, (c_float * len(values))(*values))

    def play(self) -> None:
        _library().alSourcePlay(self._name)

    def offset(self) -> float | None:
        """Seconds mixed so far, or None once it has stopped."""
        seconds, state = c_float(), c_int()
        _library().alGetSourcef(self._name, Property.SEC_OFFSET, byref(seconds))
        _library().alGetSourcei(self._name, _AL_SOURCE_STATE, byref(state))
        return seconds.value if state.value == _AL_PLAYING else None

    def close(self) -> None:
        _library().alDeleteSources(1, byref(self._name))
        _library().alDeleteBuffers(len(self._buffers), (c_uint * len(self._buffers))(*self._buffers))


@functools.cache
def _library() -> ctypes.CDLL:
    os.environ.setdefault("ALSOFT_LOGLEVEL", "0")
    for path in _library_paths():
        try:
            library = ctypes.CDLL(path)
            for name, (result, *arguments) in _SIGNATURES.items():
                function = getattr(library, name)
                function.restype, function.argtypes = result, arguments
        except (OSError, AttributeError):  # it does not load, or is some other OpenAL
            continue
        return library
    raise DeviceError("sound", "OpenAL Soft is not installed", "Reinstall vrguide, or install libopenal1.")


def _library_paths() -> Iterator[str]:
    for wheel in _WHEELS:
        if (spec := importlib.util.find_spec(wheel)) and spec.origin:
            folder = Path(spec.origin).parent
            yield from (str(path) for name in _LIBRARY_FILES for path in folder.rglob(name))
    if system := ctypes.util.find_library("soft_oal" if sys.platform == "win32" else "openal"):
        yield system


@contextmanager
def _quiet() -> Iterator[None]:
    """Hides the complaints that ALSA prints while OpenAL looks for a card, unless a log is asked for."""
    if sys.platform == "win32" or os.environ.get("ALSOFT_LOGLEVEL", "0") != "0":
        yield
        return
    saved, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(nowhere)
