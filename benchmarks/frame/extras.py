"""People who fill the courtyard before her, and the BML that keeps each walking, talking and gazing."""

import math
from dataclasses import dataclass, replace
from itertools import cycle, product

from vrguide.app.loading import Premises
from vrguide.bml.feedback import BlockProgress, Warned
from vrguide.bml.readers.text import read_bml
from vrguide.frame import EYE_HEIGHT, Intents
from vrguide.nav.ground import Ground
from vrguide.site.site import GUIDE, Character, Placement, Site
from vrguide.space import Point, Pose, flat_distance, yaw_pitch_rotation, yaw_towards
from vrguide.utterance import Line
from vrguide.visit.repertoire import line_for
from vrguide.visit.visit import Event, Visit

VISITOR = Placement((0.0, 0.0, 16.0), math.pi)  # just inside the gate, looking north
MODELS = ("builtin:warrior", "builtin:smith", "builtin:woman", "builtin:king")
_SENTENCES = (
    "The king has come back from Bergen with all of his men.",
    "We shall need more stone before the winter.",
    "Somebody must carry water up to the hall, and it will not be me.",
    "Have you seen the ships that lie in the fjord?",
    "They say that the wall will be finished by next summer, if the lime holds out.",
)
_KINDS = ("walk", "talk")  # of block
_BEAT = 3.5  # metres that each walks to and fro
_SPACING = (1.4, _BEAT + 1.0)  # metres between beats, east and south
_NEAREST = 2.0  # metres from her
_HALF_WEDGE = math.radians(55)  # a little more than she sees
_GLANCE = math.radians(8)  # to each side
LOOKING_DOWN = 0.1  # radians


@dataclass(frozen=True, slots=True)
class Extra:
    name: str
    model: str
    ends: tuple[Point, Point]


def find_extras(ground: Ground, count: int) -> list[Extra]:
    """The nearest clear beats in front of her. The first is the guide's."""
    x, y, z = here = VISITOR.position
    places = [
        (x + i * _SPACING[0], y, z - _NEAREST - j * _SPACING[1]) for i, j in product(range(-30, 31), range(9))
    ]
    extras: list[Extra] = []
    for near in sorted(places, key=lambda place: flat_distance(place, here)):
        far = near[0], y, near[2] - _BEAT
        if abs(math.atan2(near[0] - x, z - near[2] + _BEAT / 2)) > _HALF_WEDGE:
            continue
        start, end = ground.nearest(near, 0.4), ground.nearest(far, 0.4)
        if start and end and flat_distance(ground.slide(start, 0.0, -_BEAT), end) < 0.5:
            number = len(extras)
            ends = (end, start) if number % 2 else (start, end)
            extras.append(Extra(f"extra{number}" if number else GUIDE, MODELS[number % len(MODELS)], ends))
        if len(extras) == count:
            return extras
    raise SystemExit(f"The courtyard has room for {len(extras)} people.")


def peopled(premises: Premises, extras: list[Extra]) -> Premises:
    """The site's own people stay off stage."""
    site = premises.venue.site
    cast = {name: replace(character, offstage=True) for name, character in site.characters.items()}
    for extra in extras:
        placement = Placement(extra.ends[0], yaw_towards(*extra.ends))
        cast[extra.name] = Character(extra.model, placement, site.characters[GUIDE].voices)
    site = replace(site, characters=cast, visitor=VISITOR)
    return replace(premises, venue=replace(premises.venue, site=site, scripts={}))


def lines(site: Site) -> list[Line]:
    return [line_for(site, "en", GUIDE, sentence) for sentence in _SENTENCES]


class Onlooker:
    """She stands, and her head is never still."""

    def __init__(self) -> None:
        self._time = 0.0

    def move(self, seconds: float) -> tuple[Pose, Intents]:
        self._time += seconds
        sway = math.sin(self._time)
        return Pose(
            (0.02 * sway, EYE_HEIGHT, 0.0), yaw_pitch_rotation(_GLANCE * sway, -LOOKING_DOWN)
        ), Intents()


class Prompter:
    """A witness that sends each extra a new walk or sentence, as text, as soon as his last has ended."""

    def __init__(self, extras: list[Extra]) -> None:
        self.warnings: list[Warned] = []
        self._goals = {extra.name: cycle(reversed(extra.ends)) for extra in extras}
        self._sentences = cycle(_SENTENCES)
        self._due = [(extra.name, kind) for extra in extras for kind in _KINDS]
        self._sent = 0

    def event(self, event: Event) -> None:
        if isinstance(event, Warned):
            self.warnings.append(event)
        elif isinstance(event, BlockProgress) and event.point == "end" and event.block.startswith(_KINDS):
            self._due.append((event.actor, event.block.partition("_")[0]))

    def tick(self, visit: Visit) -> None:
        """Blocks are sent between frames, as another program's are."""

    def prompt(self, visit: Visit) -> None:
        """One block in a frame at most, so that they do not all begin in step."""
        if self._due:
            name, kind = self._due.pop(0)
            self._sent += 1
            content = self._walk(name) if kind == "walk" else self._talk()
            visit.send(read_bml(f'<bml id="{kind}_{self._sent}" characterId="{name}">{content}</bml>', name))

    def _walk(self, name: str) -> str:
        return '<locomotion id="w" target="{:.2f} {:.2f} {:.2f}"/>'.format(*next(self._goals[name]))

    def _talk(self) -> str:
        return (
            f'<speech id="s"><text>{next(self._sentences)}</text></speech>'
            '<gaze id="z" target="ego" start="s:start" end="s:end"/>'
        )
