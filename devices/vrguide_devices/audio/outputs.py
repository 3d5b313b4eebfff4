"""Where the mixed sound goes: to the sound card, or into memory."""

import time
from typing import Self

import numpy as np

from vrguide.frame import Snapshot, Voice
from vrguide.space import Floats, Pose
from vrguide.utterance import Utterance
from vrguide_devices.audio.mixer import Mixer
from vrguide_devices.audio.openal import RATE, Device

_FADE_SAMPLES = 64  # OpenAL Soft spreads a change of gain over this many
_RING_OUT = 0.3  # seconds for the sound card to play what it holds
_UPDATE_INTERVAL = 0.02


class Speakers:
    """The system's default output. Entering raises DeviceError if there is none."""

    def __enter__(self) -> Self:
        self._mixer = Mixer(Device(loopback=False))
        return self

    def __exit__(self, *_: object) -> None:
        self._mixer.close()

    def update(self, snapshot: Snapshot, *, mono: bool = False) -> None:
        """Call it every frame, with all the voices that sound."""
        self._mixer.update(time.perf_counter(), snapshot.listener, snapshot.voices, mono=mono)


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

    def update(self, snapshot: Snapshot, *, mono: bool = False) -> None:
        """States how things are at the start of the next `render`."""
        self._mixer.update(self._rendered / RATE, snapshot.listener, snapshot.voices, mono=mono)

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


def play_aloud(utterance: Utterance) -> None:
    """Returns when it has been heard. Raises DeviceError if there is no sound card."""
    with Speakers() as speakers:
        began = time.perf_counter()
        while (elapsed := time.perf_counter() - began) < utterance.duration + _RING_OUT:
            voice = Voice("line", utterance, elapsed, (0.0, 0.0, -1.0), (0.0, 0.0, 1.0))
            speakers.update(Snapshot(elapsed, Pose(), Pose(), voices=(voice,)))
            time.sleep(_UPDATE_INTERVAL)
