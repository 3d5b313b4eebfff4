"""Keeps a source at each speaker's mouth, and at the place in the line where the timeline is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from vrguide.frame import Voice
from vrguide.space import Pose, rotate
from vrguide.speech.stretching import sound_of
from vrguide_devices.audio.openal import Device, Property, Source

# A voice falls off more gently than in the open air, as a speaker raises it for a listener further away.
_VOICE = {
    Property.REFERENCE_DISTANCE: 1.0,  # metres; it grows no louder inside
    Property.ROLLOFF_FACTOR: 0.3,  # -2 dB at 2 m, -10 dB at 8 m, -20 dB at 30 m
    Property.CONE_INNER_ANGLE: 120.0,  # degrees
    Property.CONE_OUTER_ANGLE: 360.0,
    Property.CONE_OUTER_GAIN: 0.7,  # -3 dB from behind
}
_VOLUME = 1.4  # levelled speech right at one ear then peaks near full scale; a limiter holds the rest
_RELEASE = 0.08  # seconds for a voice that is cut off to die away
_RELEASE_STEP = 0.015  # seconds in which it falls to 1/e
_STANDSTILL = 0.1  # a timeline that has not moved for this long is paused
_JUMP = 0.25  # seconds of error beyond which sound skips to the timeline
_TOLERANCE = 0.03  # seconds of error to ignore: a sound card reports its place in steps of about 20 ms
_ERROR_MEMORY = 0.5  # seconds over which the error is averaged
_CATCH_UP = 0.5  # change of speed for each second of error
_MOST_SPEED_CHANGE = 0.015  # a quarter of a semitone
_AHEAD = 0.4  # seconds of stretched sound that are kept ready, so that a slow frame leaves no gap


class _Playing:
    """A source that plays a voice from where its timeline is."""

    def __init__(self, voice: Voice) -> None:
        self.source, self.pace = Source(voice.utterance.rate), voice.utterance.pace
        self._start, self._pieces = voice.elapsed, sound_of(voice.utterance, voice.elapsed)
        for name, value in _VOICE.items():
            self.source.set(name, value)
        self.keep_up(voice)
        self.source.play()

    def keep_up(self, voice: Voice) -> None:
        self.source.set(Property.POSITION, *voice.position)
        self.source.set(Property.DIRECTION, *voice.facing)
        while self._start + self.source.queued < voice.elapsed + _AHEAD:
            if (piece := next(self._pieces, None)) is None:
                break
            self.source.queue(piece)

    def reached(self) -> float:
        """The place in the line, in seconds."""
        offset = self.source.offset()
        return self._start + (self.source.queued if offset is None else offset)


@dataclass(slots=True)
class _Saying:
    elapsed: float
    moved_at: float  # the mixer's time when `elapsed` last changed
    playing: _Playing | None = None
    error: float = 0.0  # smoothed seconds by which the sound is ahead


def _straight_ahead(voice: Voice, listener: Pose) -> Voice:
    """Both ears then hear the same, so someone deaf in one misses nothing. Distance still tells."""
    position = listener.apply((0.0, 0.0, -math.dist(voice.position, listener.position)))
    return replace(voice, position=position, facing=rotate(listener.orientation, (0.0, 0.0, 1.0)))


class Mixer:
    """`now` is in seconds on the clock that the device plays by."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._sayings: dict[str, _Saying] = {}
        self._releases: list[tuple[Source, float]] = []  # each with the time when it was cut off
        self._updated_at = 0.0
        device.make_current()
        device.set_listener(Property.GAIN, _VOLUME)

    @property
    def releasing(self) -> bool:
        return bool(self._releases)

    def update(self, now: float, listener: Pose, voices: Sequence[Voice], *, mono: bool) -> None:
        if mono:
            voices = [_straight_ahead(voice, listener) for voice in voices]
        self._device.make_current()
        up = rotate(listener.orientation, (0.0, 1.0, 0.0))
        self._device.set_listener(Property.POSITION, *listener.position)
        self._device.set_listener(Property.ORIENTATION, *listener.looking, *up)
        for vanished in self._sayings.keys() - {voice.id for voice in voices}:
            self._release(self._sayings.pop(vanished), now)
        for voice in voices:
            self._follow(self._sayings.setdefault(voice.id, _Saying(voice.elapsed, now)), voice, now)
        self._updated_at = now
        self.fade(now)

    def fade(self, now: float) -> None:
        """Turns down the voices that were cut off, and frees those that have died away."""
        self._device.make_current()
        for source, since in list(self._releases):
            if now - since < _RELEASE:
                source.set(Property.GAIN, math.exp(-(now - since) / _RELEASE_STEP))
            else:
                source.close()
                self._releases.remove((source, since))

    def close(self) -> None:
        for saying in self._sayings.values():
            self._release(saying, 0.0)
        self.fade(math.inf)
        self._device.close()

    def _follow(self, saying: _Saying, voice: Voice, now: float) -> None:
        if voice.elapsed != saying.elapsed:
            saying.elapsed, saying.moved_at = voice.elapsed, now
        if now - saying.moved_at > _STANDSTILL:
            self._release(saying, now)
            return
        if saying.playing:
            self._correct_drift(saying, saying.playing, voice, now)
        if saying.playing:
            saying.playing.keep_up(voice)
        elif 0.0 <= voice.elapsed < voice.utterance.duration:
            saying.playing, saying.error = _Playing(voice), 0.0

    def _correct_drift(self, saying: _Saying, playing: _Playing, voice: Voice, now: float) -> None:
        error = playing.reached() - voice.elapsed
        if abs(error) > _JUMP or playing.pace != voice.utterance.pace:
            self._release(saying, now)
            return
        saying.error += (error - saying.error) * (1 - math.exp((self._updated_at - now) / _ERROR_MEMORY))
        change = min(_CATCH_UP * max(abs(saying.error) - _TOLERANCE, 0.0), _MOST_SPEED_CHANGE)
        playing.source.set(Property.PITCH, 1 - math.copysign(change, saying.error))

    def _release(self, saying: _Saying, now: float) -> None:
        if saying.playing:
            self._releases.append((saying.playing.source, now))
            saying.playing = None
