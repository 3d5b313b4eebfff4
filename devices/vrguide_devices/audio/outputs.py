"""Where the mixed sound goes: to the sound card, or into memory."""

import time
from collections.abc import Sequence
from typing import Self

import numpy as np

from vrguide.frame import Voice
from vrguide.space import Floats, Pose
from vrguide_devices.audio.mixer import Mixer
from vrguide_devices.audio.openal import RATE, Device

_FADE_SAMPLES = 64  # OpenAL Soft spreads a change of gain over this many


class Speakers:
    """The system's default output. Entering raises DeviceError if there is none."""

    def __enter__(self) -> Self:
        self._mixer = Mixer(Device(loopback=False))
        return self

    def __exit__(self, *_: object) -> None:
        self._mixer.close()

    def update(self, listener: Pose, voices: Sequence[Voice], *, mono: bool = False) -> None:
        """Call it every frame, with all the voices that sound."""
        self._mixer.update(time.perf_counter(), listener, voices, mono=mono)


class Loopback:
    """The same mixing into memory, on a clock that only `render` advances. Use it in a `with`."""

    rate: int = RATE

    def __init__(self) -> None:
        self._device = Device(loopback=True)
        self._mixer = Mixer(self._device)
        self._rendered = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._mixer.close()

    def update(self, listener: Pose, voices: Sequence[Voice], *, mono: bool = False) -> None:
        """States how things are at the start of the next `render`."""
        self._mixer.update(self._rendered / RATE, listener, voices, mono=mono)

    def render(self, count: int) -> Floats:
        """The next (count, 2) float32 samples: left, right."""
        samples = np.empty((count, 2), np.float32)
        done = 0
        while done < count:
            step = min(count - done, _FADE_SAMPLES if self._mixer.releasing else count)
            samples[done : done + step] = self._device.render(step)
            done += step
            self._rendered += step
            self._mixer.fade(self._rendered / RATE)
        return samples
