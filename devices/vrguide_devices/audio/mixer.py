"""Makes a device sound as a snapshot says. It needs no earlier snapshot, so a new device can take over."""

import math

from vrguide.frame import Room, Snapshot
from vrguide.space import rotate
from vrguide_devices.audio.acoustics import Acoustics
from vrguide_devices.audio.emitters import Dying, Moment, Rounds, eased
from vrguide_devices.audio.openal import Device, Property
from vrguide_devices.audio.sounding import Sounds
from vrguide_devices.audio.speaking import Voices

_VOLUME = 1.4  # levelled speech right at one ear then peaks near full scale; a limiter holds the rest
_DUCKING_DB = -8.0
_CLEAR = 0.3  # the audibility of a voice at 8 m. A fainter one ducks the rest less
_DUCK_ATTACK, _DUCK_RELEASE = 0.08, 0.7  # seconds to 1/e
_VOICES_EVERY, _SOUNDS_EVERY = 0.015, 0.03  # seconds. Her head is followed at every update
_DUCK_HOLD = 1.0  # seconds: longer than the pause between sentences, in which the wind must not swell


class _Ducking:
    def __init__(self) -> None:
        self._depth = self._goal = 0.0
        self._held_until = -math.inf

    def gain(self, moment: Moment, speech: float) -> float:
        """`speech` is the audibility of the clearest voice."""
        wanted = min(speech / _CLEAR, 1.0)
        if wanted >= self._goal or moment.now > self._held_until:
            self._goal, self._held_until = wanted, moment.now + _DUCK_HOLD
        time_constant = _DUCK_ATTACK if self._goal > self._depth else _DUCK_RELEASE
        self._depth = eased(self._depth, self._goal, moment.step, time_constant)
        return math.pow(10, _DUCKING_DB * self._depth / 20)


class Mixer:
    """`now` is in seconds on the clock that the device plays by."""

    def __init__(self, device: Device) -> None:
        self.device = device
        device.make_current()
        device.set_listener(Property.GAIN, _VOLUME)
        self._acoustics, self._dying, self._ducking = Acoustics(), Dying(), _Ducking()
        self._voices, self._sounds = (
            Voices(self._acoustics, self._dying),
            Sounds(self._acoustics, self._dying),
        )
        self._voice_rounds, self._sound_rounds = Rounds(_VOICES_EVERY), Rounds(_SOUNDS_EVERY)
        self._speech = 0.0  # the audibility of the clearest voice
        self._updated_at: float | None = None

    @property
    def releasing(self) -> bool:
        return bool(self._dying)

    def update(self, now: float, snapshot: Snapshot, *, mono: bool) -> None:
        listener = snapshot.listener
        moment = Moment(now, 0.0 if self._updated_at is None else now - self._updated_at, listener, mono)
        self._updated_at = now
        self.device.make_current()
        up = rotate(listener.orientation, (0.0, 1.0, 0.0))
        self.device.set_listener(Property.POSITION, *listener.position)
        self.device.set_listener(Property.ORIENTATION, *listener.looking, *up)
        # It takes two ears to hear past an echo.
        self._acoustics.enter(Room() if mono else snapshot.room, moment.step)
        voices, sounds = snapshot.voices, snapshot.sounds
        if due := self._voice_rounds.due(moment, [(each.id, each.elapsed >= 0) for each in voices]):
            self._speech = self._voices.update(due, voices)
        if due := self._sound_rounds.due(moment, [(each.id, each.elapsed >= 0) for each in sounds]):
            self._sounds.update(due, sounds, self._ducking.gain(due, self._speech))
        self._dying.fade(now)

    def fade(self, now: float) -> None:
        """Turns down what was cut off, between two updates."""
        self.device.make_current()
        self._dying.fade(now)

    def close(self) -> None:
        self.device.close()
