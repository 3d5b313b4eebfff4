"""Whether a tree's conditions hold, by what its owner perceives and by the state of the scene."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat

from vrguide.minds.awareness import Sensed
from vrguide.minds.mind import Percept
from vrguide.site.life.life import ANYONE, HOME, THEM, Condition
from vrguide.site.site import Feature
from vrguide.space import Point, flat_distance

_USUAL_METRES = {"near": 3.0, "at": 0.4}


@dataclass(slots=True)
class Scene:
    """What the scenario tells everyone, as a stage manager would."""

    state: str = ""
    positions: Mapping[str, Point] = field(default_factory=dict)  # of places, props and people
    people: tuple[str, ...] = ()
    stop: Feature | None = None  # of which the guide tells, or to which he leads
    speech: bool = False  # a story or an answer is under way, or somebody speaks
    speech_at: float = -math.inf  # when that was last so

    def from_the_story(self, point: Point) -> float:
        """Metres to where the guide and his listener stand."""
        if self.stop is None:
            return math.inf
        stands = [*self.stop.guide_points, *[activation.position for activation in self.stop.activations]]
        return min(map(math.dist, stands, repeat(point)), default=math.inf)


class Judge:
    def __init__(self, name: str, home: Point, scene: Scene) -> None:
        self.percept = Percept(0.0, home, home, ())
        self.them = ""  # who last met a condition; `anyone` counts before a name
        self._name, self._home, self._scene = name, home, scene

    def hold(self, conditions: Sequence[Condition]) -> bool:
        if not conditions:
            return True
        them = self.them
        for about_anyone in (False, True):
            for condition in conditions:
                if (condition.name == ANYONE) == about_anyone and self._holds(condition) == condition.negated:
                    self.them = them
                    return False
        return True

    def position(self, name: str) -> Point | None:
        return self._home if name == HOME else self._scene.positions.get(self.them if name == THEM else name)

    def _holds(self, condition: Condition) -> bool:
        word, name, percept = condition.word, condition.name, self.percept
        centre = self.position(condition.of) if condition.of else percept.own
        metres = _USUAL_METRES.get(word, math.inf) if condition.metres is None else condition.metres
        if centre is None:
            return False
        match word:
            case "state":
                return self._scene.state == name
            case "story":
                return self._scene.from_the_story(centre) < metres
            case "holds":
                return name in percept.holding
            case "at":
                return (place := self.position(name)) is not None and flat_distance(centre, place) <= metres
            case "near":
                others = (each for each in self._scene.people if each != self._name)
                nearest = sorted((math.dist(self._scene.positions[each], centre), each) for each in others)
                return self._met(name, (each for away, each in nearest if away <= metres))
            case "hears" if any(sound.name == name for sound in percept.aware.sounds):
                return True
        sensed = percept.aware.people + (() if name == ANYONE else percept.aware.props)
        return self._met(
            name, (each.name for each in sensed if each.distance <= metres and _tells(word, each))
        )

    def _met(self, wanted: str, names: Iterable[str]) -> bool:
        found = next((name for name in names if wanted in (name, ANYONE)), None)
        self.them = found or self.them
        return found is not None


def _tells(sense: str, of: Sensed) -> bool:
    return {"sees": of.seen, "hears": of.heard, "touches": of.touching, "watched_by": of.looking}[sense]
