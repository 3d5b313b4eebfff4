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
_MOMENTS_KEPT = 10  # of sounds, for those who perceive only once a second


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
        self._props: dict[str, _Presence] | None = None
        # Each moment with its effects, which have their amplitude for loudness.
        self._noises: deque[tuple[float, list[Heard]]] = deque(maxlen=_MOMENTS_KEPT)
        self._perceived_at: dict[str, float] = {}
        self._aware: dict[str, Awareness] = {}
        self._memories: dict[str, dict[str, LastSeen]] = {}

    def begin(self, time: float, noises: Iterable[tuple[str, Point, float]]) -> None:
        """The next of the ten moments in a second, with the name, place and amplitude of each new effect."""
        self._noises.append((time, [Heard(*noise) for noise in noises]))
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

    def _people_round(self, own: _Presence, within: float) -> list[_Presence]:
        """Nearest first. A crowd never crowds out the visitor, whose voice may carry any distance."""
        names = _nearest(self._company.people(), own.position, within, self._detail.of(own.name).senses + 1)
        return [self._person(name) for name in (names if EGO in names else (*names, EGO)) if name != own.name]

    def _props_round(self, own: _Presence, within: float) -> list[_Presence]:
        if self._props is None:
            middles = ((prop.name, self._company.whereabouts(prop)) for prop in self._company.props.present())
            self._props = {name: _Presence(name, middle, middle, is_person=False) for name, middle in middles}
        places = {name: prop.position for name, prop in self._props.items()}
        return [self._props[name] for name in _nearest(places, own.position, within, MOST_SENSED)]

    def _perceive(self, own: _Presence) -> Awareness:
        senses = self.ranges.get(own.name) or self._company.parts[own.name].senses
        reach = max(senses.sight, senses.hearing, max(senses.near, senses.touch) + 2 * _WITHIN_REACH)
        people = self._sense_all(own, senses, self._people_round(own, reach))
        props = self._sense_all(own, senses, self._props_round(own, reach))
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
        for time, noises in self._noises:
            for name, position, amplitude, _ in noises if time > since else ():
                if amplitude * senses.hearing >= math.dist(own.face, position):
                    clear = self._lines.clear(own.face, position)
                    loudness = _loudness(own, senses, position, amplitude, clear=clear)
                    sounds += [Heard(name, position, loudness)] * (loudness >= 1)
        sounds.sort(key=lambda sound: -sound.loudness)
        return tuple(sounds[:MOST_SENSED])

    def _sense_all(self, own: _Presence, senses: Senses, others: list[_Presence]) -> tuple[Sensed, ...]:
        return tuple([sensed for other in others if (sensed := self._sense(own, senses, other))])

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
        looking = (seen or near) and other.is_person and _looks_at(other, own.face)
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


def _nearest(places: Mapping[str, Point], centre: Point, within: float, most: int) -> list[str]:
    names, away = list(places), list(map(math.dist, places.values(), repeat(centre)))
    order = sorted(range(len(away)), key=away.__getitem__)
    return [names[index] for index in order[:most] if away[index] < within]


def _loudness(own: _Presence, senses: Senses, source: Point, amplitude: float, *, clear: bool) -> float:
    loudness = amplitude * senses.hearing / max(math.dist(own.face, source), 1.0)
    return loudness if clear else loudness * _THROUGH_A_WALL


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
