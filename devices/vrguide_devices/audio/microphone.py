"""The system's default microphone. It is on only from `start` or `meter` to `stop`, and only into memory."""

import math
from typing import Self

import numpy as np
from numpy.typing import NDArray

from vrguide.errors import DeviceError
from vrguide_devices.audio.library import device_integer, device_name, openal, quiet

_AL_FORMAT_MONO16 = 0x1101
_ALC_CAPTURE_DEVICE_SPECIFIER, _ALC_CAPTURE_SAMPLES, _ALC_CONNECTED = 0x310, 0x312, 0x313
_METER_RANGE_DB = 60.0
_METER_WINDOW = 0.05  # seconds


class Microphone:
    """Entering raises DeviceError if there is none. A take holds the first `longest` seconds."""

    def __init__(self, rate: int = 16_000, longest: float = 20.0) -> None:
        self.rate = rate
        self.listening = False
        self.metering = False
        self._level = 0.0
        self._take = np.zeros(round(rate * longest), np.int16)
        self._count = 0
        self._device = 0

    def __enter__(self) -> Self:
        self._open()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._close()

    @property
    def name(self) -> str:
        return device_name(self._device, _ALC_CAPTURE_DEVICE_SPECIFIER)

    @property
    def connected(self) -> bool:
        return bool(self._device and device_integer(self._device, _ALC_CONNECTED))

    @property
    def seconds(self) -> float:
        """Of the take, at the last `poll`."""
        return self._count / self.rate

    @property
    def full(self) -> bool:
        return self._count == len(self._take)

    def start(self) -> None:
        """Begins a new take. One that was unplugged is opened again, which may raise DeviceError."""
        self._switch_on()
        self.listening = True

    def meter(self) -> None:
        """As `start`, but there is no take: `poll` measures what has been heard, and drops it."""
        self._switch_on()
        self.metering = True

    def poll(self) -> float:
        """Gathers what has been heard, without waiting. Gives the present loudness for a meter, 0 to 1."""
        if self.metering:
            if len(heard := self._read()) or not self.connected:
                self._level = self._loudness(heard)
            return self._level
        if not self.listening:
            return 0.0
        heard = self._read()[: len(self._take) - self._count]
        self._take[self._count :][: len(heard)] = heard
        self._count += len(heard)
        if not self.connected:  # or its last moment would seem to go on
            return 0.0
        return self._loudness(self._take[: self._count])

    def stop(self) -> NDArray[np.int16]:
        """The take, mono, of which no copy is kept. It ends early if the microphone was unplugged."""
        if self.listening or self.metering:
            self.poll()
            openal().alcCaptureStop(self._device)
            self.poll()
        take = self._take[: self._count].copy()
        self._take[: self._count] = 0
        self.listening, self.metering, self._count, self._level = False, False, 0, 0.0
        return take

    def _switch_on(self) -> None:
        self.stop()
        if not self.connected:
            self._close()
            self._open()
        self._read()  # what the driver still held from before
        openal().alcCaptureStart(self._device)

    def _loudness(self, samples: NDArray[np.int16]) -> float:
        last = samples[-round(_METER_WINDOW * self.rate) :] / 32768
        power = float(last @ last) / max(len(last), 1)
        return max(1 + 10 * math.log10(power + 1e-12) / _METER_RANGE_DB, 0.0)

    def _read(self) -> NDArray[np.int16]:
        most = 4 * len(self._take)  # more than a driver holds; but one that has no clock claims millions
        samples = np.zeros(min(device_integer(self._device, _ALC_CAPTURE_SAMPLES), most), np.int16)
        if len(samples):
            openal().alcCaptureSamples(self._device, samples.ctypes.data, len(samples))
        return samples

    def _open(self) -> None:
        library = openal()
        with quiet():
            self._device = library.alcCaptureOpenDevice(None, self.rate, _AL_FORMAT_MONO16, len(self._take))
        if not self._device:
            raise DeviceError(
                "microphone", "none answers", "Connect one, and let programs use it in the system's settings."
            )

    def _close(self) -> None:
        if self._device:
            openal().alcCaptureCloseDevice(self._device)
        self._device = 0
