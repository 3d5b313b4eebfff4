"""All that she hears besides the words: effects, ambience, her room, and what the walls muffle."""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from vrguide.foley.effects import Effect
from vrguide.frame import Room, Sound, Voice
from vrguide.site.sounds import KINDS, Soundings
from vrguide.space import ORIGIN, Point
from vrguide.visit.ambience import Ambience
from vrguide.visit.company import Company
from vrguide.visit.contacts import Contacts
from vrguide.visit.muffling import Muffler
from vrguide.visit.noises import Noises

_CUED_LOOP = 10.0  # seconds, unless BML says otherwise
_THRESHOLD = 0.5  # seconds in which the outdoors fades as she goes in
_BACKGROUND_HOLDS = 0.08  # seconds; the mixer takes longer than that over any change in it
_UNHEARD_DB = 0.1
_A_LEAP = 0.5  # metres, after which it is renewed at once


@dataclass(frozen=True, slots=True)
class Soundtrack:
    """A site's sounds in one period, ready to play."""

    effects: Mapping[str, Effect] = field(default_factory=dict)  # none: only the voices are heard
    soundings: Soundings = field(default_factory=Soundings)


class Audio(NamedTuple):
    voices: tuple[Voice, ...] = ()
    sounds: tuple[Sound, ...] = ()
    room: Room = Room()


SILENCE = Audio()


class Soundscape:
    """It has chances of its own, so nothing else that happens depends on it."""

    def __init__(self, soundtrack: Soundtrack, company: Company, seed: int) -> None:
        self.on_site = False  # the real place has its own weather, and may have lost its walls
        self.audible = True  # otherwise only what the characters notice is worked out
        self.camera: Point | None = None  # from where it is heard, while a window's view is away from her
        self._effects, self._soundings, self._company = soundtrack.effects, soundtrack.soundings, company
        self._noises = Noises(self._effects, random.Random(seed))
        self._ambience = Ambience(self._soundings.sounds, self._effects, random.Random(seed + 1))
        self._contacts = Contacts(company, self._soundings, self._noises)
        self._muffler, self._loop_muffler = (Muffler(company.ground, self._soundings) for _ in range(2))
        self._time = -math.inf  # of the last frame
        # The background: her room and the loops, as they were at that time and from that place.
        self._renewed_at, self._ear, self._outside_db = -math.inf, ORIGIN, 0.0
        self._acoustic, self._room, self._loops = KINDS["open"], Room(), tuple[Sound, ...]()

    def tick(self, time: float, feet: Point) -> None:
        if self._effects:
            self._take_cues()
            self._contacts.hands(time)
        if self._effects and self.audible:
            self._contacts.feet(time, self.camera or feet)
            self._ambience.tick(time, self._noises, 10 ** (self._outside_db / 20), on_site=self.on_site)

    def take_striking(self) -> list[tuple[str, Point, float]]:
        """The name, place and amplitude of each cued effect, blow and clap since the last call."""
        taken = list(self._noises.striking)
        self._noises.striking.clear()
        return taken

    def glide(self, time: float, seconds: float, start: Point, end: Point) -> None:
        if self._effects and self.audible:
            self._contacts.glide(time, seconds, start, end)

    def heard(self, time: float, ear: Point, feet: Point, voices: tuple[Voice, ...]) -> Audio:
        """The voices, the sounds and the room, as they come to a listener who stands at `feet`."""
        if not self._effects:
            return Audio(voices)
        muffler, fading = self._muffler, abs(self._outside_db - self._acoustic.outside_db) > _UNHEARD_DB
        if fading or time >= self._renewed_at + _BACKGROUND_HOLDS or math.dist(ear, self._ear) > _A_LEAP:
            self._renew_background(time, ear, feet)
        else:
            muffler.listen(ear, self._acoustic, through_walls=self.on_site)
        self._time = time
        voices = tuple([_muffled(voice, muffler.amount(voice.id, voice.position)) for voice in voices])
        return Audio(voices, (*self._loops, *self._noises.at(time, ear, muffler)), self._room)

    def _renew_background(self, time: float, ear: Point, feet: Point) -> None:
        room = self._acoustic = self._soundings.room_at(self.camera or feet)
        kept = math.exp(max((self._time - time) / _THRESHOLD, -30))
        self._renewed_at, self._ear = time, ear
        self._outside_db = room.outside_db + (self._outside_db - room.outside_db) * kept
        self._room = Room(room.decay, room.level, room.brightness, room.size)
        for muffler in (self._muffler, self._loop_muffler):
            muffler.listen(ear, room, through_walls=self.on_site)
        loops = self._ambience.loops(time, ear, self._outside_db, self._loop_muffler, on_site=self.on_site)
        self._loops = tuple(loops)

    def _take_cues(self) -> None:
        while self._company.sound_cues:
            time, cue, position = self._company.sound_cues.popleft()
            loops = self._effects[cue.name].loops
            if cue.stop:
                self._noises.stop(cue.name, time)
                continue
            seconds = cue.seconds or (_CUED_LOOP if loops else math.inf)
            self._noises.play(cue.name, time, position, cue.gain, seconds=seconds, ducks=loops)


def _muffled(voice: Voice, amount: float) -> Voice:
    if not amount:
        return voice
    return Voice(voice.id, voice.utterance, voice.elapsed, voice.position, voice.facing, amount)
