"""The visitor's voice, told from the room's noise and from the loudspeakers by its level alone."""

import math

# On the meter's scale, on which 1 is 60 dB.
_AUDIBLE = 0.3
_ORDINARY = 0.6  # talk, a little way from a microphone
_ABOVE_THE_ROOM = 0.15
_ROOM_RISES = 0.05  # a second; so a steady noise soon counts as the room

# Seconds.
_BETWEEN_WORDS = 0.4
_ECHO = 0.5
_SETTLING = 0.3  # after the microphone comes on, in which all that it hears is taken for the room


class HerVoice:
    def __init__(self) -> None:
        self._room = self._level = self._time = 0.0
        self._voiced_at = self._others_at = -math.inf
        self._off_at = 0.0

    def note(self, time: float, level: float | None, *, others_speak: bool) -> None:
        """Takes each frame's level; None while the microphone is off."""
        if level is None or not 0 <= level <= 1:
            self._room, self._off_at = 0.0, time
            return
        if time < self._off_at + _SETTLING:
            self._room = max(level, self._room)
        else:
            self._room = min(level, self._room + _ROOM_RISES * (time - self._time))
        self._time = time
        if others_speak:
            self._others_at = time
        elif level > max(_AUDIBLE, self._room + _ABOVE_THE_ROOM) and time > self._others_at + _ECHO:
            if level > self._level or not self.amplitude(time):
                self._level = level
            self._voiced_at = time

    def amplitude(self, time: float) -> float:
        """Of the loudest part of what she is saying: 1 for ordinary talk, and 0 if she is silent."""
        return 10 ** (3 * (self._level - _ORDINARY)) if time < self._voiced_at + _BETWEEN_WORDS else 0.0
