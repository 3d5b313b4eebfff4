"""A thin typed binding to the part of OpenAL Soft that plays. Objects belong to the current device."""

from collections import deque
from collections.abc import Callable
from ctypes import byref, c_float, c_int, c_int64, c_uint
from enum import IntEnum
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from vrguide.errors import DeviceError
from vrguide.space import Floats
from vrguide_devices.audio.library import device_integer, device_name, openal

RATE = 48_000  # OpenAL Soft's built-in HRTF is made for this rate


class Property(IntEnum):
    """Of a source or the listener, from al.h, alext.h and efx.h."""

    CONE_INNER_ANGLE = 0x1001
    CONE_OUTER_ANGLE = 0x1002
    PITCH = 0x1003
    POSITION = 0x1004
    DIRECTION = 0x1005
    GAIN = 0x100A
    MAX_GAIN = 0x100E
    ORIENTATION = 0x100F
    REFERENCE_DISTANCE = 0x1020
    ROLLOFF_FACTOR = 0x1021
    CONE_OUTER_GAIN = 0x1022
    CONE_OUTER_GAINHF = 0x20009


_AL_SOURCE_STATE, _AL_PLAYING, _AL_FORMAT_MONO16 = 0x1010, 0x1012, 0x1101
_AL_LOOPING, _AL_BUFFER, _AL_BUFFERS_PROCESSED, _AL_SAMPLE_OFFSET = 0x1007, 0x1009, 0x1016, 0x1025
_AL_NUM_RESAMPLERS, _AL_SOURCE_RESAMPLER = 0x1210, 0x1212
_ALC_FREQUENCY, _ALC_HRTF, _ALC_OUTPUT_LIMITER = 0x1007, 0x1992, 0x199A
_ALC_FORMAT_CHANNELS, _ALC_STEREO, _ALC_FORMAT_TYPE, _ALC_FLOAT = 0x1990, 0x1501, 0x1991, 0x1406
_ALC_DEFAULT_ALL_DEVICES_SPECIFIER, _ALC_ALL_DEVICES_SPECIFIER = 0x1012, 0x1013
_ALC_CONNECTED, _ALC_DEVICE_LATENCY = 0x313, 0x1601


def generated(generate: Callable[..., None]) -> c_uint:
    name = c_uint()
    generate(1, byref(name))
    return name


def default_output() -> str:
    """The name of the system's choice. It asks the system, which is too slow for a frame."""
    device_name(0, _ALC_ALL_DEVICES_SPECIFIER)  # only this makes OpenAL look again
    return device_name(0, _ALC_DEFAULT_ALL_DEVICES_SPECIFIER)


class Device:
    """A sound card or a loopback device, with HRTF. Closing it frees all that was made on it."""

    _current: ClassVar["Device | None"] = None

    def __init__(self, *, loopback: bool) -> None:
        attributes = [_ALC_FREQUENCY, RATE, _ALC_HRTF, 1, _ALC_OUTPUT_LIMITER, 1]
        if loopback:
            attributes += [_ALC_FORMAT_CHANNELS, _ALC_STEREO, _ALC_FORMAT_TYPE, _ALC_FLOAT]
        library = openal()
        self._device = (library.alcLoopbackOpenDeviceSOFT if loopback else library.alcOpenDevice)(None)
        zero_ended = (c_int * (len(attributes) + 1))(*attributes)
        self._context = self._device and library.alcCreateContext(self._device, zero_ended)
        if not self._context:
            if self._device:
                library.alcCloseDevice(self._device)
            raise DeviceError("sound", "no sound card answers", "Connect headphones or speakers.")

    @property
    def name(self) -> str:
        return device_name(self._device, _ALC_ALL_DEVICES_SPECIFIER)

    @property
    def connected(self) -> bool:
        return bool(device_integer(self._device, _ALC_CONNECTED))

    @property
    def binaural(self) -> bool:
        """The driver may refuse HRTF, as for an output that is not stereo."""
        return bool(device_integer(self._device, _ALC_HRTF))

    @property
    def latency(self) -> float:
        """Seconds until what has just been mixed is heard, as far as the driver knows."""
        nanoseconds = c_int64()
        openal().alcGetInteger64vSOFT(self._device, _ALC_DEVICE_LATENCY, 1, byref(nanoseconds))
        return nanoseconds.value * 1e-9

    def make_current(self) -> None:
        if Device._current is not self:  # the call would wait while another thread lists the cards
            openal().alcMakeContextCurrent(self._context)
            Device._current = self

    def set_listener(self, name: Property, *values: float) -> None:
        openal().alListenerfv(name, (c_float * len(values))(*values))

    def render(self, count: int) -> Floats:
        """The next (count, 2) float32 samples of a loopback device."""
        samples = np.zeros((count, 2), np.float32)
        openal().alcRenderSamplesSOFT(self._device, samples.ctypes.data, count)
        return samples

    def close(self) -> None:
        if Device._current is self:
            openal().alcMakeContextCurrent(None)
            Device._current = None
        openal().alcDestroyContext(self._context)
        openal().alcCloseDevice(self._device)


class Buffer:
    """The samples are mono, since OpenAL does not place stereo."""

    def __init__(self, samples: NDArray[np.int16], rate: int) -> None:
        data = np.ascontiguousarray(samples, np.int16)
        self.name, self.count = generated(openal().alGenBuffers), len(data)
        openal().alBufferData(self.name, _AL_FORMAT_MONO16, data.ctypes.data, data.nbytes, rate)

    def close(self) -> None:
        openal().alDeleteBuffers(1, byref(self.name))


class Source:
    """Plays one shared buffer, or a queue of its own."""

    def __init__(self) -> None:
        self._library = library = openal()
        self.name = generated(library.alGenSources)
        self._settings: dict[Property, tuple[float, ...]] = {}
        self._queue: deque[Buffer] = deque()
        self._dropped = 0  # samples that were played and freed
        # The last resampler is the best. The default one mirrors the hiss of 22 kHz speech above 11 kHz.
        library.alSourcei(self.name, _AL_SOURCE_RESAMPLER, library.alGetInteger(_AL_NUM_RESAMPLERS) - 1)

    def attach(self, buffer: Buffer, first: int, *, loop: bool) -> None:
        for name, value in ((_AL_BUFFER, buffer.name.value), (_AL_LOOPING, loop), (_AL_SAMPLE_OFFSET, first)):
            openal().alSourcei(self.name, name, value)

    def queue(self, buffer: Buffer) -> None:
        """Takes it over, and frees those that have been played. It stops for good if it runs out."""
        for _ in range(self._integer(_AL_BUFFERS_PROCESSED)):
            openal().alSourceUnqueueBuffers(self.name, 1, byref(c_uint()))
            self._dropped += self._queue[0].count
            self._queue.popleft().close()
        openal().alSourceQueueBuffers(self.name, 1, byref(buffer.name))
        self._queue.append(buffer)

    def set(self, name: Property, *values: float) -> None:
        """One value or three. Most stay as they are from frame to frame, and then cost no call."""
        if self._settings.get(name) != values:
            self._settings[name] = values
            (self._library.alSourcef if len(values) == 1 else self._library.alSource3f)(
                self.name, name, *values
            )

    def play(self) -> None:
        openal().alSourcePlay(self.name)

    def offset(self) -> int | None:
        """Samples mixed so far, or None once it has stopped."""
        samples = self._integer(_AL_SAMPLE_OFFSET)  # first, as it returns to 0 at the end
        return self._dropped + samples if self._integer(_AL_SOURCE_STATE) == _AL_PLAYING else None

    def close(self) -> None:
        openal().alDeleteSources(1, byref(self.name))
        while self._queue:
            self._queue.pop().close()

    def _integer(self, name: int) -> int:
        value = c_int()
        self._library.alGetSourcei(self.name, name, byref(value))
        return value.value
