"""Where the mixed sound goes: to the sound card, or into memory."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Self

import numpy as np

from vrguide.errors import DeviceError, InputError
from vrguide.frame import Snapshot, Voice
from vrguide.space import Floats, Pose
from vrguide.utterance import Utterance
from vrguide_devices.audio.library import quiet
from vrguide_devices.audio.mixer import Mixer
from vrguide_devices.audio.openal import RATE, Device, default_output

_FADE_SAMPLES = 64  # OpenAL Soft spreads a change of gain over this many
_RING_OUT = 0.3  # seconds for the sound card to play what it holds
_UPDATE_INTERVAL = 0.02
_GLANCE = 0.107  # seconds between looks at the card: out of step with its periods, so that latency averages
_GLANCES_IN_A_SEARCH = 10  # asking the system for its cards costs more
_LATENCY_WEIGHT = 0.1  # of each new reading
_PATIENCE = 2.0  # seconds to wait, at the end, for a driver that hangs
_DELAY_VARIABLE, _LONGEST_DELAY_MS = "VRGUIDE_SOUND_DELAY_MS", 500


def unreported_delay() -> float:
    """Seconds of latency that the user knows of and the driver does not, as with Bluetooth."""
    text = os.environ.get(_DELAY_VARIABLE, "").strip() or "0"
    with suppress(ValueError):
        if 0 <= (delay := float(text.replace(",", "."))) <= _LONGEST_DELAY_MS:
            return delay / 1000
    remedy = f"Give milliseconds, from 0 to {_LONGEST_DELAY_MS}."
    raise InputError(_DELAY_VARIABLE, f'"{text[:40]}" is not a delay', remedy)


class Speakers:
    """The system's default output, whichever that is at the time.

    With none, entering raises DeviceError, unless it is `patient`: then `absence` has the error.
    A thread opens and closes cards, since either can take longer than a frame.
    """

    def __init__(self, announce: Callable[[str], None] = lambda _: None, *, patient: bool = False) -> None:
        self.absence: DeviceError | None = None
        self.latency = 0.0  # seconds from an update until it is heard
        self._announce, self._patient, self._delay = announce, patient, unreported_delay()
        self._mixer: Mixer | None = None
        self._default = ""
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._watcher = threading.Thread(target=self._watch, name="sound card", daemon=True)

    def __enter__(self) -> Self:
        with quiet():
            self._open()
        if self.absence and not self._patient:
            raise self.absence
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._watcher.join(_PATIENCE)

    def update(self, snapshot: Snapshot, *, mono: bool = False) -> None:
        """Call it every frame."""
        with self._lock:
            if self._mixer:
                self._mixer.update(time.perf_counter(), snapshot, mono=mono)

    def _watch(self) -> None:
        glances = 0
        while not self._closing.wait(_GLANCE):
            glances += 1
            searching = glances % _GLANCES_IN_A_SEARCH == 0
            if self._mixer is None:
                if searching:
                    self._reopen()
            elif not self._mixer.device.connected:
                self._announce("sound: the sound card was lost. The tour goes on, and sound returns with it.")
                self._close()
            elif searching and default_output() != self._default:  # such as a headset that has woken
                self._reopen()
            else:
                self.latency += _LATENCY_WEIGHT * (self._mixer.device.latency + self._delay - self.latency)
        self._close()

    def _reopen(self) -> None:
        self._close()
        self._open()
        if self._mixer:
            self._announce(f"sound: now plays on {self._mixer.device.name}.")

    def _open(self) -> None:
        try:
            mixer = Mixer(Device(loopback=False))
        except DeviceError as error:
            self.absence, self.latency = error, 0.0
            return
        self._default, self.latency = default_output(), mixer.device.latency + self._delay
        self.absence, self._mixer = None, mixer

    def _close(self) -> None:
        with self._lock:
            mixer, self._mixer = self._mixer, None
        if mixer:
            mixer.close()


class Loopback:
    """The same mixing into memory, on a clock that only `render` advances. Use it in a `with`."""

    rate: int = RATE
    latency: float = 0.0

    def __init__(self) -> None:
        with quiet():
            self._mixer = Mixer(Device(loopback=True))
        self._rendered = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._mixer.close()

    def update(self, snapshot: Snapshot, *, mono: bool = False) -> None:
        """States how things are at the start of the next `render`."""
        self._mixer.update(self._rendered / RATE, snapshot, mono=mono)

    def render(self, count: int) -> Floats:
        """The next (count, 2) float32 samples: left, right."""
        samples = np.empty((count, 2), np.float32)
        done = 0
        while done < count:
            step = min(count - done, _FADE_SAMPLES if self._mixer.releasing else count)
            samples[done : done + step] = self._mixer.device.render(step)
            done += step
            self._rendered += step
            self._mixer.fade(self._rendered / RATE)
        return samples


def play_aloud(utterance: Utterance) -> None:
    """Returns when it has been heard. Raises DeviceError if there is no sound card."""
    with Speakers() as speakers:
        began = time.perf_counter()
        while (elapsed := time.perf_counter() - began) < utterance.duration + speakers.latency + _RING_OUT:
            voice = Voice("line", utterance, elapsed, (0.0, 0.0, -1.0), (0.0, 0.0, 1.0))
            speakers.update(Snapshot(elapsed, Pose(), Pose(), voices=(voice,)))
            time.sleep(_UPDATE_INTERVAL)
