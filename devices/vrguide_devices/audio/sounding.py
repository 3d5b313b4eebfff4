"""Plays the loudest of a snapshot's effects and loops."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from vrguide.frame import Clip, Sound
from vrguide.space import Point, Pose
from vrguide_devices.audio.acoustics import Acoustics, through_wall
from vrguide_devices.audio.emitters import Dying, Emitter, Moment, eased
from vrguide_devices.audio.openal import Buffer, Property

MOST_SOUNDS = 24
_MOST_GAIN = 4.0
_KEPT_SAMPLES = 32_000_000  # at most 64 MB of clips stay uploaded, besides any that play
_KEPT_FOR = 60.0  # seconds, to twice that, after which a clip that has not played is let go
_INAUDIBLE = 1e-3  # of gain
_AS_LOUD = 0.01  # a share of the gain: 0.1 dB
_INCUMBENCY = 1.5  # a sound must be this much louder than one that plays, to take its place
_LATE = 0.15  # seconds. An effect that is seen sooner is played whole, since its attack is all of it
_LOOP_FADE, _EFFECT_FADE = 0.15, 0.015  # seconds to 1/e
# One source would be heard as a point. Three, at different places in the loop, are heard all round.
_ROUND: tuple[Point, ...] = ((0.0, 0.3, -0.9), (0.8, 0.3, 0.45), (-0.8, 0.3, 0.45))


def _audibility(sound: Sound, listener: Pose) -> float:
    distance = math.dist(sound.position, listener.position) if sound.position else 0.0
    return sound.gain * through_wall(sound.muffling) * min(sound.radius / max(distance, 1e-6), 1.0)


def _speed(sound: Sound) -> float:
    return min(max(sound.speed, 0.5), 2.0)


def _due(sound: Sound) -> bool:
    count = len(sound.clip.samples)
    left = sound.loop or (sound.elapsed - _LATE) * _speed(sound) * sound.clip.rate < count
    return count > 0 and sound.elapsed >= 0 and left


def _places(sound: Sound, listener: Pose) -> list[Point]:
    if sound.position:
        return [sound.position]
    if not sound.loop:
        return [listener.apply((0.0, 0.0, -1.0))]
    x, y, z = listener.position
    return [(x + east, y + up, z + south) for east, up, south in _ROUND]


@dataclass(slots=True)
class _Playing:
    sound: Sound  # as it began
    emitters: list[Emitter]
    gain: float
    claim: float = 0.0  # to be played
    settled: tuple[Sound, float] | None = None  # the sound and the ducking for which nothing is left to do


class Sounds:
    def __init__(self, acoustics: Acoustics, dying: Dying) -> None:
        self._acoustics, self._dying = acoustics, dying
        self._playing: dict[str, _Playing] = {}
        self._buffers: dict[Clip, Buffer] = {}  # the least recently used first
        self._fading: list[tuple[Emitter, Clip]] = []
        self._idle: set[Clip] = set()  # that have not been played since the last sweep
        self._swept_at = -math.inf

    def update(self, moment: Moment, sounds: Sequence[Sound], ducking: float) -> None:
        """`ducking` is the gain for those that give way to speech."""
        kept, ducking = self._loudest(sounds, moment.listener), round(ducking, 3)
        self._fading = [each for each in self._fading if self._dying.holds(each[0])]
        for name, playing in list(self._playing.items()):
            if name not in kept or not _is_the_same(kept[name], playing.sound):
                self._release(self._playing.pop(name), moment)
        for name, sound in kept.items():
            if new := name not in self._playing:
                self._playing[name] = self._prepare(sound, len(_places(sound, moment.listener)))
            playing = self._playing[name]
            _adjust(playing, sound, moment, ducking if sound.ducks else 1.0)
            for emitter in playing.emitters if new else ():
                emitter.source.play()
        if moment.now - self._swept_at > _KEPT_FOR:
            for clip in self._idle & self._buffers.keys():
                self._buffers.pop(clip).close()
            self._idle, self._swept_at = set(self._unused()), moment.now

    def _loudest(self, sounds: Sequence[Sound], listener: Pose) -> dict[str, Sound]:
        claims = [(self._claim(sound, listener), sound) for sound in sounds]
        claims.sort(key=lambda claim: -claim[0])
        return {sound.id: sound for claim, sound in claims[:MOST_SOUNDS] if claim > _INAUDIBLE}

    def _claim(self, sound: Sound, listener: Pose) -> float:
        if (playing := self._playing.get(sound.id)) is None:
            return _audibility(sound, listener) if _due(sound) else 0.0
        if not (playing.claim and playing.settled and playing.settled[0] is sound):
            playing.claim = _audibility(sound, listener) * _INCUMBENCY if _due(sound) else 0.0
        return playing.claim

    def _prepare(self, sound: Sound, count: int) -> _Playing:
        buffer = self._upload(sound.clip)
        whole = not sound.loop and sound.elapsed < _LATE
        first = 0 if whole else round(sound.elapsed * _speed(sound) * sound.clip.rate)
        emitters = [Emitter(self._acoustics, sound.muffling, echoes=count == 1) for _ in range(count)]
        for index, emitter in enumerate(emitters):
            own = first + buffer.count * index // count
            own = own % buffer.count if sound.loop else min(own, buffer.count - 1)
            emitter.source.attach(buffer, own, loop=sound.loop)
            emitter.source.set(Property.MAX_GAIN, _MOST_GAIN)
            emitter.source.set(
                Property.REFERENCE_DISTANCE, max(sound.radius, 0.01) if sound.position else 1.0
            )
        return _Playing(sound, emitters, sound.gain if whole else 0.0)

    def _release(self, playing: _Playing, moment: Moment) -> None:
        for emitter in playing.emitters:
            self._dying.add(emitter, moment.now, _LOOP_FADE if playing.sound.loop else _EFFECT_FADE)
            self._fading.append((emitter, playing.sound.clip))

    def _upload(self, clip: Clip) -> Buffer:
        self._idle.discard(clip)
        if clip in self._buffers:
            self._buffers[clip] = self._buffers.pop(clip)
            return self._buffers[clip]
        excess = len(clip.samples) + sum(buffer.count for buffer in self._buffers.values()) - _KEPT_SAMPLES
        for old in self._unused():
            if excess > 0:
                excess -= len(old.samples)
                self._buffers.pop(old).close()
        self._buffers[clip] = Buffer(clip.samples, clip.rate)
        return self._buffers[clip]

    def _unused(self) -> list[Clip]:
        used = {playing.sound.clip for playing in self._playing.values()} | {each for _, each in self._fading}
        return [each for each in self._buffers if each not in used]


def _is_the_same(sound: Sound, begun: Sound) -> bool:
    """In what cannot change while it plays."""
    return sound.clip is begun.clip and (sound.loop, not sound.position) == (begun.loop, not begun.position)


def _adjust(playing: _Playing, sound: Sound, moment: Moment, ducking: float) -> None:
    settled = playing.settled
    if settled and settled[0] is sound and settled[1] == ducking and not moment.mono:
        return
    playing.gain = eased(playing.gain, sound.gain, moment.step, _LOOP_FADE if sound.loop else _EFFECT_FADE)
    gain = min(playing.gain, _MOST_GAIN) * ducking / math.sqrt(len(playing.emitters))
    for emitter, place in zip(playing.emitters, _places(sound, moment.listener), strict=True):
        emitter.place(moment, place, sound.muffling)
        emitter.turn_to(round(gain, 5))
        emitter.source.set(Property.PITCH, _speed(sound))
    arrived = abs(playing.gain - sound.gain) <= _AS_LOUD * sound.gain and emitter.has_taken_up(sound.muffling)
    playing.settled = (sound, ducking) if arrived and sound.position and not moment.mono else None
