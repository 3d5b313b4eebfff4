"""Keeps a source at each speaker's mouth, and at the place in the line where the timeline is."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vrguide.frame import Voice
from vrguide.space import Pose, rotate
from vrguide.speech.stretching import sound_of
from vrguide_devices.audio.acoustics import Acoustics, through_wall
from vrguide_devices.audio.emitters import Dying, Emitter, Moment, eased
from vrguide_devices.audio.openal import Buffer, Property

# A voice falls off more gently than in the open air, as a speaker raises it for a listener further away.
_ROLLOFF = 0.3  # -2 dB at 2 m, -10 dB at 8 m, -20 dB at 30 m
_VOICE = {
    Property.REFERENCE_DISTANCE: 1.0,  # metres; it grows no louder inside
    Property.ROLLOFF_FACTOR: _ROLLOFF,
    Property.CONE_INNER_ANGLE: 120.0,  # degrees
    Property.CONE_OUTER_ANGLE: 360.0,
    Property.CONE_OUTER_GAIN: 0.8,  # -2 dB from behind
    Property.CONE_OUTER_GAINHF: 0.6,  # and duller, as the head shades the treble
}
_MOST_VOICES = 16
_RELEASE = 0.015  # seconds in which a voice that is cut off falls to 1/e
_ONSET = 0.003  # seconds of fading in, since it may start in mid-word
_STANDSTILL = 0.1  # a timeline that has not moved for this long is paused
_JUMP = 0.25  # seconds of error beyond which sound skips to the timeline
_TOLERANCE = 0.01  # seconds of averaged error to ignore
_ERROR_MEMORY = 0.5  # seconds over which it is averaged: a sound card reports its place in steps of 20 ms
_STEERS_EVERY = 0.07  # seconds, while the timeline keeps step with the clock
_SLIP = 0.01  # seconds by which it may fail to in one update
_CATCH_UP = 0.5  # change of speed for each second of error
_MOST_SPEED_CHANGE = 0.015  # a quarter of a semitone
_PIECE = 0.5  # seconds in a buffer
# Seconds that are kept ready, so that a slow frame leaves no gap. Stretched sound takes time to make.
_AHEAD, _AHEAD_STRETCHED = 2.0, 0.4


def audibility(voice: Voice, listener: Pose) -> float:
    """Its gain where she stands, 0 to 1."""
    beyond = max(math.dist(voice.position, listener.position) - 1.0, 0.0)
    return through_wall(voice.muffling) / (1 + _ROLLOFF * beyond)


def _pieces(voice: Voice) -> Iterator[NDArray[np.int16]]:
    size = round(_PIECE * voice.utterance.rate)
    for sound in sound_of(voice.utterance, voice.elapsed):
        yield from (sound[first : first + size] for first in range(0, len(sound), size))


class _Playing:
    """Plays a voice from where its timeline is."""

    def __init__(self, voice: Voice, moment: Moment, acoustics: Acoustics) -> None:
        self.emitter, self.pace = Emitter(acoustics, voice.muffling), voice.utterance.pace
        self.steered_at = moment.now
        self.error = 0.0  # smoothed seconds by which the sound is ahead
        self._start, self._rate, self._pieces = voice.elapsed, voice.utterance.rate, _pieces(voice)
        self._queued, self._all_queued = 0, False
        for name, value in _VOICE.items():
            self.emitter.source.set(name, value)
        self.keep_up(voice, moment)
        self.emitter.source.play()

    def keep_up(self, voice: Voice, moment: Moment) -> None:
        self.emitter.place(moment, voice.position, voice.muffling)
        facing = rotate(moment.listener.orientation, (0.0, 0.0, 1.0)) if moment.mono else voice.facing
        self.emitter.source.set(Property.DIRECTION, *facing)
        until = voice.elapsed + (_AHEAD_STRETCHED if self.pace else _AHEAD)
        while not self._all_queued and self._start + self._queued / self._rate < until:
            if (piece := next(self._pieces, None)) is None:
                self._all_queued = True
                break
            if not self._queued and self._start > 0:
                rise = np.minimum(np.arange(len(piece)) / (_ONSET * self._rate), 1.0)
                piece = (piece * rise).astype(np.int16)
            self.emitter.source.queue(Buffer(piece, self._rate))
            self._queued += len(piece)

    def reached(self) -> float:
        """The place in the line, in seconds. It is nowhere if a stall has let the source run dry."""
        if (offset := self.emitter.source.offset()) is not None:
            return self._start + offset / self._rate
        return self._start + self._queued / self._rate if self._all_queued else -math.inf


@dataclass(slots=True)
class _Saying:
    elapsed: float
    moved_at: float  # the mixer's time when `elapsed` last changed
    playing: _Playing | None = None


class Voices:
    def __init__(self, acoustics: Acoustics, dying: Dying) -> None:
        self._acoustics, self._dying = acoustics, dying
        self._sayings: dict[str, _Saying] = {}

    def update(self, moment: Moment, voices: Sequence[Voice]) -> float:
        """Gives the audibility of the clearest that is heard."""
        kept = sorted(voices, key=lambda voice: -audibility(voice, moment.listener))[:_MOST_VOICES]
        names = {voice.id for voice in kept}
        for vanished in [name for name in self._sayings if name not in names]:
            self._release(self._sayings.pop(vanished), moment)
        for voice in kept:
            self._follow(
                self._sayings.setdefault(voice.id, _Saying(voice.elapsed, moment.now)), voice, moment
            )
        return next((audibility(v, moment.listener) for v in kept if self._sayings[v.id].playing), 0.0)

    def _follow(self, saying: _Saying, voice: Voice, moment: Moment) -> None:
        slipped = abs(voice.elapsed - saying.elapsed - moment.step) > _SLIP
        if voice.elapsed != saying.elapsed:
            saying.elapsed, saying.moved_at = voice.elapsed, moment.now
        if moment.now - saying.moved_at > _STANDSTILL:
            self._release(saying, moment)
            return
        if saying.playing and not _steered(saying.playing, voice, moment.now, at_once=slipped):
            self._release(saying, moment)
        if saying.playing:
            saying.playing.keep_up(voice, moment)
        elif 0.0 <= voice.elapsed < voice.utterance.duration:
            saying.playing = _Playing(voice, moment, self._acoustics)

    def _release(self, saying: _Saying, moment: Moment) -> None:
        if saying.playing:
            self._dying.add(saying.playing.emitter, moment.now, _RELEASE)
            saying.playing = None


def _steered(playing: _Playing, voice: Voice, now: float, *, at_once: bool) -> bool:
    """Changes its speed to take up drift. False if it is too far off for that."""
    if playing.pace != voice.utterance.pace:
        return False
    if (step := now - playing.steered_at) < _STEERS_EVERY and not at_once:
        return True
    error, playing.steered_at = playing.reached() - voice.elapsed, now
    if abs(error) > _JUMP:
        return False
    playing.error = eased(playing.error, error, step, _ERROR_MEMORY)
    change = min(_CATCH_UP * max(abs(playing.error) - _TOLERANCE, 0.0), _MOST_SPEED_CHANGE)
    playing.emitter.source.set(Property.PITCH, 1 - math.copysign(change, playing.error))
    return True
