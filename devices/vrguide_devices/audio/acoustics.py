"""What walls and rooms do to sound, by OpenAL's EFX. The numbers of its settings are from efx.h."""

import math

from vrguide.frame import Room
from vrguide_devices.audio.library import openal
from vrguide_devices.audio.openal import Source, generated

_DIRECT_FILTER, _SEND_FILTER = 0x20005, 0x20006
_FILTER_TYPE, _LOWPASS, _LOWPASS_GAIN, _LOWPASS_GAINHF = 0x8001, 1, 1, 2
_EFFECT_TYPE, _REVERB, _SLOT_EFFECT, _SLOT_GAIN = 0x8001, 1, 1, 2
_DENSITY, _GAIN, _GAINHF, _DECAY, _DECAY_HFRATIO = 1, 3, 4, 5, 6
_REFLECTIONS_GAIN, _REFLECTIONS_DELAY, _LATE_GAIN, _LATE_DELAY = 7, 8, 9, 10

_WALL_DB, _WALL_TREBLE_DB = -9.0, -27.0  # at full muffling: of all the sound, and besides above 5 kHz
_ECHO_MUFFLING = 0.6  # as a share of the direct sound's: echoes find a way round
_FULL_REVERB = 0.45  # at level 1, the echoes of a voice 2 m away are then a little weaker than the voice
_BLEND = 0.6  # seconds from one room to the next: a step or two
_SPEED_OF_SOUND = 343.0


def through_wall(muffling: float) -> float:
    """The gain of the bass."""
    return math.pow(10, _WALL_DB * muffling / 20)


def _within(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)


class Acoustics:
    """Two reverberators take turns, since changing one while it sounds would be heard."""

    def __init__(self) -> None:
        library = openal()
        self._filter, self._effect = generated(library.alGenFilters), generated(library.alGenEffects)
        library.alFilteri(self._filter, _FILTER_TYPE, _LOWPASS)
        library.alEffecti(self._effect, _EFFECT_TYPE, _REVERB)
        self._slots = [generated(library.alGenAuxiliaryEffectSlots).value for _ in range(2)]
        self._room: Room | None = None
        self._turn = 0  # the slot that has the room
        self._blended = 1.0

    def enter(self, room: Room, step: float) -> None:
        """`step` is the seconds since the last call. A blend is finished before the next begins."""
        if room != self._room and self._blended == 1.0:
            self._turn, self._blended = 1 - self._turn, 0.0 if self._room else 1.0
            self._room = room
            self._furnish(self._slots[self._turn], room)
        elif self._blended == 1.0:
            return
        self._blended = min(self._blended + step / _BLEND, 1.0)
        new, old = self._slots[self._turn], self._slots[1 - self._turn]
        openal().alAuxiliaryEffectSlotf(new, _SLOT_GAIN, math.sin(self._blended * math.pi / 2))
        openal().alAuxiliaryEffectSlotf(old, _SLOT_GAIN, math.cos(self._blended * math.pi / 2))
        if self._blended == 1.0:
            self._furnish(old, Room())

    def route(self, source: Source, muffling: float, *, echoes: bool) -> None:
        """A source copies the filter's settings, so one filter serves all."""
        self._muffle(muffling)
        openal().alSourcei(source.name, _DIRECT_FILTER, self._filter.value)
        self._muffle(muffling * _ECHO_MUFFLING)
        for send, slot in enumerate(self._slots if echoes else ()):
            openal().alSource3i(source.name, _SEND_FILTER, slot, send, self._filter.value)

    def _muffle(self, muffling: float) -> None:
        openal().alFilterf(self._filter, _LOWPASS_GAIN, through_wall(muffling))
        openal().alFilterf(self._filter, _LOWPASS_GAINHF, 10 ** (_WALL_TREBLE_DB * muffling / 20))

    def _furnish(self, slot: int, room: Room) -> None:
        crossing = room.size / _SPEED_OF_SOUND
        settings = {
            _DENSITY: _within(room.size**3 / 16, 0.01, 1.0),  # OpenAL Soft's own rule for a room's size
            _GAIN: _FULL_REVERB * _within(room.level, 0.0, 1.0),
            _GAINHF: _within(room.brightness, 0.1, 1.0),
            _DECAY: _within(room.decay, 0.1, 20.0),
            _DECAY_HFRATIO: _within(room.brightness, 0.1, 1.0),
            _REFLECTIONS_GAIN: 0.6,
            _REFLECTIONS_DELAY: _within(crossing / 2, 0.0, 0.29),
            _LATE_GAIN: 1.0,
            _LATE_DELAY: _within(crossing / 2, 0.0, 0.09),
        }
        for name, value in settings.items():
            openal().alEffectf(self._effect, name, value)
        # An empty slot costs nothing to mix.
        openal().alAuxiliaryEffectSloti(slot, _SLOT_EFFECT, self._effect.value if room.level > 0 else 0)
