"""Each character's senses, after the PUPPET platform's: sight, hearing, touch and nearness."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from vrguide.minds.awareness import Awareness, Heard, LastSeen, Sensed
from vrguide.site.senses import Senses
from vrguide.site.site import EGO
from vrguide.space import Point, flat_distance
from vrguide.visit.company import Company
from vrguide.visit.her_voice import HerVoice
from vrguide.visit.sightlines import Sightlines

MOST_SENSED = 12  # of people besides the visitor, of props and of sounds
MOST_REMEMBERED = 64
_HALF_HEIGHT_OF_VIEW = math.radians(70)
_LOOKED_AT = math.tan(math.radians(15))  # a head stops short of what the eyes turn to
_FACE_TO_CHEST = 0.5  # metres; a look that passes so near his face is at him, however close she stands
_WITHIN_REACH = 2.0  # metres above or below his feet
_STEPS, _THROUGH_A_WALL = 0.2, 0.3  # amplitudes, of which a voice has 1
_A_WALK = 0.03  # metres that she goes between two percepts


@dataclass(slots=True)
class _Presence:
    """A person or a prop, as anyone might find it."""

    name: str
    position: Point
    face: Point
    facing: Point = (0.0, 0.0, 1.0)
    voice: float = 0.0  # amplitude
    walking: bool = False


class Perception:
    """A character costs nothing until his awareness is asked for."""

    def __init__(self, company: Company) -> None:
        self.time = 0.0
        self.her_voice = HerVoice()
        self.ranges: Mapping[str, Senses] = {}  # in place of those characters' own
        self._company, self._ego, self._lines = company, company.ego, Sightlines(company.ground)
        self._her_feet, self._she_walks = company.ego.feet, False
        self._people: dict[str, _Presence] = {}
        self._props: list[_Presence] = []
        self._noises: list[Heard] = []  # each with its amplitude for loudness
        self._aware: dict[str, Awareness] = {}
        self._memories: dict[str, dict[str, LastSeen]] = {}

    def begin(self, time: float, noises: Iterable[tuple[str, Point, float]]) -> None:
        """The next of the ten moments in a second, with the name, place and amplitude of each new effect."""
        self._noises = [Heard(*noise) for noise in noises]
        self._she_walks = flat_distance(self._her_feet, self._ego.feet) > _A_WALK
        self.time, self._her_feet = time, self._ego.feet
        self._people, self._aware = {}, {}

    def of(self, name: str) -> Awareness:
        if name not in self._company.bodies:  # another's decision has just removed him
            return Awareness()
        if name not in self._aware:
            if name not in self._people:
                self._survey()
            self._aware[name] = self._perceive(self._people[name])
        return self._aware[name]

    def _survey(self) -> None:
        company, head, time = self._company, self._ego.head, self.time
        self._people = {
            name: _Presence(
                name, body.position, body.eyes, body.facing, float(name in company.speaking), body.walking
            )
            for name, body in company.bodies.items()
        }
        voice = self.her_voice.amplitude(time)
        self._people[EGO] = _Presence(
            EGO, self._ego.feet, head.position, head.looking, voice, self._she_walks
        )
        self._props = []
        for prop in company.props.present():
            # Where a held one is would take a whole pose to tell.
            holder = self._people.get(prop.holder.name) if prop.holder else None
            middle = _waist(holder) if holder else prop.middle(company.time)
            self._props.append(_Presence(prop.name, middle, middle))
        self._memories = {name: kept for name, kept in self._memories.items() if name in company.bodies}

    def _perceive(self, own: _Presence) -> Awareness:
        senses = self.ranges.get(own.name) or self._company.parts[own.name].senses
        others = [other for other in self._people.values() if other is not own]
        people, props = (tuple(self._sense_all(own, senses, each)) for each in (others, self._props))
        sounds = [
            Heard("voice", voice.face, self._loudness(own, senses, voice.face, voice.voice), voice.name)
            for voice in (self._people[each.name] for each in people if each.speaking)
        ]
        for noise in self._noises:
            if noise.loudness * senses.hearing >= math.dist(own.face, noise.position):
                loudness = self._loudness(own, senses, noise.position, noise.loudness)
                sounds += [Heard(noise.name, noise.position, loudness, noise.source)] * (loudness >= 1)
        sounds.sort(key=lambda sound: -sound.loudness)
        memory = self._remember(own.name, senses, (*people, *props))
        return Awareness(people, props, tuple(sounds[:MOST_SENSED]), memory)

    def _sense_all(self, own: _Presence, senses: Senses, others: list[_Presence]) -> Iterator[Sensed]:
        """A crowd never crowds out the visitor."""
        others = sorted(others, key=lambda other: math.dist(own.position, other.position))
        for rank, other in enumerate(others):
            if (rank < MOST_SENSED or other.name == EGO) and (sensed := self._sense(own, senses, other)):
                yield sensed

    def _sense(self, own: _Presence, senses: Senses, other: _Presence) -> Sensed | None:
        distance, across = math.dist(own.position, other.position), flat_distance(own.face, other.face)
        level = abs(other.position[1] - own.position[1]) < _WITHIN_REACH
        touching = level and flat_distance(own.position, other.position) < senses.touch
        near = level and across < senses.near
        seen = distance < senses.sight and _in_view(own, other.face, senses.field_deg)
        carries = senses.hearing * max(other.voice, _STEPS * other.walking)
        if not (seen or near or touching or distance < carries):
            return None
        if not self._lines.between(own.name, own.face, other.name, other.face):
            seen = near = touching = False
            carries *= _THROUGH_A_WALL
        heard = distance < carries
        if not (seen or near or touching or heard):
            return None
        looking = (seen or near) and other.name in self._people and _looks_at(other, own.face)
        speaking = heard and other.voice > _STEPS * other.walking
        return Sensed(
            other.name,
            other.position,
            distance,
            seen,
            heard,
            near,
            touching,
            looking,
            speaking,
            other.walking,
            other.facing,
        )

    def _loudness(self, own: _Presence, senses: Senses, source: Point, amplitude: float) -> float:
        loudness = amplitude * senses.hearing / max(math.dist(own.face, source), 1.0)
        return loudness if self._lines.clear(own.face, source) else loudness * _THROUGH_A_WALL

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


def _waist(person: _Presence) -> Point:
    x, y, z = person.position
    return x, (y + person.face[1]) / 2, z


def _in_view(own: _Presence, point: Point, field_deg: float) -> bool:
    (x, y, z), (east, up, south) = own.face, own.facing
    x, y, z = point[0] - x, point[1] - y, point[2] - z
    aside = abs(math.atan2(x * south - z * east, x * east + z * south))
    above = math.atan2(y, math.hypot(x, z)) - math.atan2(up, math.hypot(east, south))
    return math.degrees(2 * aside) <= field_deg and field_deg > 0 and abs(above) < _HALF_HEIGHT_OF_VIEW


def _looks_at(person: _Presence, face: Point) -> bool:
    (x, y, z), (east, up, south) = person.face, person.facing
    x, y, z = face[0] - x, face[1] - y, face[2] - z
    ahead = x * east + y * up + z * south
    return ahead > 0 and x * x + y * y + z * z - ahead**2 < max(_FACE_TO_CHEST, ahead * _LOOKED_AT) ** 2
