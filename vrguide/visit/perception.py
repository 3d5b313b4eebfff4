"""Each character's senses, after the PUPPET platform's: sight, hearing, touch and nearness."""

import math
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import repeat

from vrguide.minds.awareness import Awareness, Heard, LastSeen, Sensed
from vrguide.site.senses import Senses
from vrguide.site.site import EGO
from vrguide.space import Point, flat_distance
from vrguide.visit.company import Company
from vrguide.visit.detail import MOST_SENSED, Detail
from vrguide.visit.her_voice import HerVoice
from vrguide.visit.sightlines import Sightlines

MOST_REMEMBERED = 64
_HALF_HEIGHT_OF_VIEW = math.radians(70)
_LOOKED_AT = math.tan(math.radians(15))  # a head stops short of what the eyes turn to
_FACE_TO_CHEST = 0.5  # metres; a look that passes so near his face is at him, however close she stands
_WITHIN_REACH = 2.0  # metres above or below his feet
_STEPS, _THROUGH_A_WALL = 0.2, 0.3  # amplitudes, of which a voice has 1
_A_WALK = 0.03  # metres that she goes between two percepts
_SOUNDS_KEPT = 0.95  # seconds: ten moments, for those who perceive only once a second


@dataclass(slots=True)
class _Presence:
    """A person or a prop, as anyone might find it."""

    name: str
    position: Point
    face: Point
    facing: Point = (0.0, 0.0, 1.0)
    voice: float = 0.0  # amplitude
    walking: bool = False
    is_person: bool = True


class Perception:
    """A character costs nothing until his awareness is asked for."""

    def __init__(self, company: Company, detail: Detail) -> None:
        self.time, self._detail = 0.0, detail
        self.her_voice = HerVoice()
        self.ranges: Mapping[str, Senses] = {}  # in place of those characters' own
        self._company, self._ego, self._lines = company, company.ego, Sightlines(company.ground)
        self._her_feet, self._she_walks = company.ego.feet, False
        self._people: dict[str, _Presence] = {}  # those who have been asked after in this moment
        self._props: dict[str, Point] | None = None
        self._noises: deque[tuple[float, Heard]] = deque()  # with their times, and amplitude for loudness
        self._perceived_at: dict[str, float] = {}
        self._aware: dict[str, Awareness] = {}
        self._memories: dict[str, dict[str, LastSeen]] = {}

    def begin(self, time: float, noises: Iterable[tuple[str, Point, float]]) -> None:
        """The next of the ten moments in a second, with the name, place and amplitude of each new effect."""
        self._noises += [(time, Heard(*noise)) for noise in noises]
        while self._noises and self._noises[0][0] <= time - _SOUNDS_KEPT:
            self._noises.popleft()
        self._she_walks = flat_distance(self._her_feet, self._ego.feet) > _A_WALK
        self.time, self._her_feet = time, self._ego.feet
        self._people, self._props, self._aware = {}, None, {}
        for gone in self._memories.keys() - self._company.bodies.keys():
            del self._memories[gone], self._perceived_at[gone]

    def of(self, name: str) -> Awareness:
        if name not in self._company.bodies:  # another's decision has just removed him
            return Awareness()
        if name not in self._aware:
            self._aware[name] = self._perceive(self._person(name))
        return self._aware[name]

    def _person(self, name: str) -> _Presence:
        if known := self._people.get(name):
            return known
        if name == EGO:
            head, voice = self._ego.head, self.her_voice.amplitude(self.time)
            found = _Presence(EGO, self._ego.feet, head.position, head.looking, voice, self._she_walks)
        else:
            body, voice = self._company.bodies[name], float(name in self._company.speaking)
            found = _Presence(name, body.position, body.eyes, body.facing, voice, body.walking)
        self._people[name] = found
        return found

    def _people_round(self, own: _Presence, within: float) -> list[tuple[float, _Presence]]:
        """Nearest first. A crowd never crowds out the visitor, whose voice may carry any distance."""
        feet, known = self._company.people(), self._people
        near = _nearest(feet, own.position, within, self._detail.of(own.name).senses + 1)
        near.setdefault(EGO, math.dist(feet[EGO], own.position))
        near.pop(own.name, None)
        return [(away, known.get(name) or self._person(name)) for name, away in near.items()]

    def _props_round(self, own: _Presence, within: float) -> list[tuple[float, _Presence]]:
        if (middles := self._props) is None:
            middles = self._props = self._company.props_about()
        near = _nearest(middles, own.position, within, MOST_SENSED)
        return [(away, _Presence(n, middles[n], middles[n], is_person=False)) for n, away in near.items()]

    def _perceive(self, own: _Presence) -> Awareness:
        senses = self.ranges.get(own.name) or self._company.parts[own.name].senses
        reach = max(senses.sight, senses.hearing, max(senses.near, senses.touch) + 2 * _WITHIN_REACH)
        people = self._sense(own, senses, self._people_round(own, reach))
        props = self._sense(own, senses, self._props_round(own, reach))
        sounds = self._sounds(own, senses, [self._people[each.name] for each in people if each.speaking])
        self._perceived_at[own.name] = self.time
        return Awareness(people, props, sounds, self._remember(own.name, senses, people + props))

    def _sounds(self, own: _Presence, senses: Senses, speakers: list[_Presence]) -> tuple[Heard, ...]:
        sounds = []
        for speaker in speakers:
            clear = self._lines.between(own.name, own.face, speaker.name, speaker.face)
            loudness = _loudness(own, senses, speaker.face, speaker.voice, clear=clear)
            sounds.append(Heard("voice", speaker.face, loudness, speaker.name))
        since = self._perceived_at.get(own.name, self.time - 1e-6)
        for time, (name, position, amplitude, _) in self._noises:
            if time > since and amplitude * senses.hearing >= math.dist(own.face, position):
                clear = self._lines.clear(own.face, position)
                loudness = _loudness(own, senses, position, amplitude, clear=clear)
                sounds += [Heard(name, position, loudness)] * (loudness >= 1)
        if len(sounds) > 1:
            sounds.sort(key=lambda sound: -sound.loudness)
        return tuple(sounds[:MOST_SENSED])

    def _sense(
        self, own: _Presence, senses: Senses, others: list[tuple[float, _Presence]]
    ) -> tuple[Sensed, ...]:
        """Each of the `others` comes with his distance."""
        (x, y, z), (east, up, south), sensed = own.face, own.facing, []
        half_field, elevation = math.radians(senses.field_deg) / 2, math.atan2(up, math.hypot(east, south))
        for distance, other in others:
            to_x, to_y, to_z = other.face[0] - x, other.face[1] - y, other.face[2] - z
            across, level = math.hypot(to_x, to_z), abs(other.position[1] - own.position[1]) < _WITHIN_REACH
            near = level and across < senses.near
            touching = (
                level
                and distance < senses.touch + _WITHIN_REACH
                and flat_distance(own.position, other.position) < senses.touch
            )
            seen = (
                distance < senses.sight
                and half_field > 0
                and abs(math.atan2(to_x * south - to_z * east, to_x * east + to_z * south)) <= half_field
                and abs(math.atan2(to_y, across) - elevation) < _HALF_HEIGHT_OF_VIEW
            )
            steps = _STEPS if other.walking else 0.0
            carries = senses.hearing * (other.voice if other.voice > steps else steps)
            if not (seen or near or touching or distance < carries):
                continue
            if not self._lines.between(own.name, own.face, other.name, other.face):
                seen = near = touching = False
                carries *= _THROUGH_A_WALL
            if (heard := distance < carries) or seen or near or touching:
                looking = (seen or near) and other.is_person and _looks_at(other, own.face)
                told = seen, heard, near, touching, looking, heard and other.voice > steps, other.walking
                sensed.append(Sensed(other.name, other.position, distance, *told, other.facing))
        return tuple(sensed)

    def _remember(self, name: str, senses: Senses, sensed: tuple[Sensed, ...]) -> dict[str, LastSeen]:
        """A new mapping each time, so that a percept never changes."""
        oldest = self.time - senses.memory
        memory = {what: last for what, last in self._memories.get(name, {}).items() if last.time > oldest}
        for each in sensed:
            if each.seen or each.near:
                memory[each.name] = LastSeen(each.position, self.time)
        if len(memory) > MOST_REMEMBERED:
            memory = dict(sorted(memory.items(), key=lambda entry: -entry[1].time)[:MOST_REMEMBERED])
        self._memories[name] = memory
        return memory


def _nearest(places: Mapping[str, Point], centre: Point, within: float, most: int) -> dict[str, float]:
    """Their distances, the least first."""
    names, away = list(places), list(map(math.dist, places.values(), repeat(centre)))
    order = sorted(range(len(away)), key=away.__getitem__)
    return {names[index]: away[index] for index in order[:most] if away[index] < within}


def _loudness(own: _Presence, senses: Senses, source: Point, amplitude: float, *, clear: bool) -> float:
    loudness = amplitude * senses.hearing / max(math.dist(own.face, source), 1.0)
    return loudness if clear else loudness * _THROUGH_A_WALL


def _looks_at(person: _Presence, face: Point) -> bool:
    (x, y, z), (east, up, south) = person.face, person.facing
    x, y, z = face[0] - x, face[1] - y, face[2] - z
    ahead = x * east + y * up + z * south
    return ahead > 0 and x * x + y * y + z * z - ahead**2 < max(_FACE_TO_CHEST, ahead * _LOOKED_AT) ** 2
