"""Simulated visitors, for rehearsals and recordings. Each `yield` waits for her next decision."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from vrguide.answering.suggestions import suggestions
from vrguide.bml.actions import Locomotion, Pointing
from vrguide.frame import Intents
from vrguide.minds.wits import Doing
from vrguide.site.site import GUIDE, Feature
from vrguide.space import Point, Pose, as_point
from vrguide.visit.ego import Ego
from vrguide.visit.stroller import Stroller
from vrguide.visit.visit import Visit
from vrguide.wishes import Ask, Skip, Wish

STEP_FREE = "step-free"

_BRISK, _ROLLING, _DAWDLING = 1.4, 1.0, 0.55  # m/s
_LEFT_WAITING = 6.0  # seconds
_DECIDES_EVERY = 0.1  # seconds; her neck and legs smooth that over
_BEHIND = 3.0  # metres
_FRAMING = (0.22, 0.12)  # radians of yaw and pitch by which she looks from the guide towards his subject
_FRAMING_A_GESTURE = (0.4, 0.18)
_FRAMING_A_SCENE = (0.6, 0.18)
_EYES_TO_CHEST, _EYES_TO_WAIST = 0.3, 0.7


class Visitor:
    def __init__(
        self, kind: str, visit: Visit, seed: int, *, step_free: bool = False, ego: Ego | None = None
    ) -> None:
        """`ego` is her true body, where the visit knows only an estimate of it. The caller then moves it."""
        self._ego = ego or visit.ego
        self._visit, self._site = visit, visit.venue.site
        self._step_free = step_free or kind == STEP_FREE
        self._legs = Stroller(visit, step_free=self._step_free, ego=ego)
        self._random = np.random.default_rng(seed)
        self._wishes: tuple[Wish, ...] = ()
        self._conduct, self._decides_in = KINDS[kind](self), 0.0

    def move(self, seconds: float) -> tuple[Pose, Intents]:
        """stage_from_head and her intents for a frame that long."""
        if self._decides_in < seconds / 2:
            next(self._conduct)
            self._decides_in = _DECIDES_EVERY
        self._decides_in -= seconds
        head, intents = self._legs.move(seconds)
        wishes, self._wishes = self._wishes, ()
        return head, replace(intents, wishes=wishes) if wishes else intents

    def _stands(self) -> Iterator[None]:
        """Never moves, not even her head."""
        while True:
            yield

    def _watches(self) -> Iterator[None]:
        """Stays where she is, and looks at whoever began to do something last."""
        troupe, actor = self._visit.troupe, ""
        while True:
            begun = [(cue.times["start"], name) for name, cues in troupe.cues.items() for cue in cues]
            actor = max(begun, default=(0.0, actor))[1]
            if body := troupe.bodies.get(actor) or next(iter(troupe.bodies.values()), None):
                x, y, z = body.eyes
                self._legs.look_at((x, y - _EYES_TO_WAIST, z))
            yield

    def _follows(self, speed: float = _BRISK) -> Iterator[None]:
        while True:
            self._keep_up(speed)
            yield

    def _lags(self) -> Iterator[None]:
        return self._follows(_DAWDLING)

    def _rolls(self) -> Iterator[None]:
        """Takes no step. She asks to skip what lies up one, and goes round where the guide takes stairs."""
        visit, feet = self._visit, self._ego.feet
        spots = {name: [a.position for a in each.activations] for name, each in self._site.features.items()}
        everywhere = [spot for own in spots.values() for spot in own]
        away = dict(
            zip(everywhere, visit.venue.ground.distances(feet, everywhere, step_free=True), strict=True)
        )
        level = {name: [spot for spot in own if math.isfinite(away[spot])] for name, own in spots.items()}
        led_at = visit.time
        while True:
            guide = visit.guide
            feature = guide.feature if guide and guide.doing in (Doing.LEADING, Doing.WAITING) else None
            led_at = led_at if guide and guide.doing is Doing.WAITING else visit.time
            if feature and not level[feature.id]:
                self._wishes = (Skip(),)
                yield from self._linger(1)
            elif feature and visit.time > led_at + _LEFT_WAITING:
                yield from self._go(min(level[feature.id], key=away.__getitem__), _ROLLING)
                led_at = visit.time
            else:
                self._keep_up(_ROLLING, level[guide.feature.id] if guide and guide.feature else ())
            yield

    def _leaves(self) -> Iterator[None]:
        """Walks off in the middle of the first story, comes back, and follows from then on."""
        while not ((feature := self._presented()) and self._guide_speaks()):
            self._keep_up(_BRISK)
            yield
        yield from self._linger(self._random.uniform(1, 2))
        yield from self._go(self._somewhere_else(feature))
        yield from self._linger(self._random.uniform(2, 4))
        yield from self._go(feature.activations[0].position)
        yield from self._follows()

    def _wanders(self) -> Iterator[None]:
        """Takes the features in an order of her own, and hears out any story that she comes upon."""
        yield from self._linger(4)
        guide = self._visit.guide
        while guide and guide.itinerary.remaining:
            feature = self._site.features[str(self._random.choice(guide.itinerary.remaining))]
            for _ in self._go(feature.activations[0].position):
                if self._presented():
                    break
                yield
            yield from self._linger(1)
            while self._presented():
                self._keep_up(_BRISK)
                yield
        yield from self._follows()

    def _asks(self) -> Iterator[None]:
        """Follows, and breaks into each story with a question that the menu suggests there."""
        visit, asked_at = self._visit, set[str]()
        while True:
            if (feature := self._presented()) and feature.id not in asked_at and self._guide_speaks():
                asked_at.add(feature.id)
                yield from self._linger(self._random.uniform(2, 4))
                offered = suggestions(self._site, visit.language, feature.id, visit.inquiry.asked, 1)
                self._wishes = tuple(map(Ask, offered))
            self._keep_up(_BRISK)
            yield

    def _presented(self) -> Feature | None:
        guide = self._visit.guide
        return guide.feature if guide and guide.doing is Doing.PRESENTING else None

    def _guide_speaks(self) -> bool:
        return any(cue.utterance for cue in self._visit.troupe.cues[GUIDE])

    def _keep_up(self, speed: float, spots: Sequence[Point] = ()) -> None:
        """`spots` are those from which she can listen, if not all of the feature's."""
        guide, body, feet = self._visit.guide, self._visit.troupe.bodies[GUIDE], self._ego.feet
        feature = guide.feature if guide else None
        if feature and (self._presented() or math.dist(body.position, feature.guide_points[0]) < 1.5):
            spots = spots or [activation.position for activation in feature.activations]
            self._legs.head_for(min(spots, key=lambda spot: math.dist(spot, feet)), speed)
        else:
            self._legs.head_for(body.position, speed, _BEHIND)
        if any(isinstance(cue.action, Locomotion) for cue in self._visit.troupe.cues[GUIDE]):
            self._legs.give_way(body.position, body.yaw)
        self._watch_the_guide()

    def _watch_the_guide(self) -> None:
        troupe, guide, feature = self._visit.troupe, self._visit.guide, self._presented()
        if guide and guide.doing is Doing.GREETING and guide.itinerary.remaining:
            feature = self._site.features[guide.itinerary.remaining[0]]
        x, y, z = troupe.bodies[GUIDE].eyes
        shown = [cue.action.target for cue in troupe.cues[GUIDE] if isinstance(cue.action, Pointing)]
        subject = troupe.company.sight(shown[-1]) if shown else feature.locations[0] if feature else None
        framing = _FRAMING_A_GESTURE if shown else _FRAMING
        if players := [
            body
            for name, body in troupe.bodies.items()
            if name != GUIDE and self._visit.director.engages(name)
        ]:
            east, up, south = max(players, key=lambda body: body.name in troupe.company.speaking).eyes
            subject, framing = (east, up - _EYES_TO_WAIST, south), _FRAMING_A_SCENE
        self._legs.look_at((x, y - _EYES_TO_CHEST, z), subject, framing)

    def _go(self, goal: Point, speed: float = _BRISK) -> Iterator[None]:
        """Gives up if someone blocks her way for long."""
        way = self._visit.venue.ground.route(self._ego.feet, goal, step_free=self._step_free)
        deadline = self._visit.time + 10 + 2 * way.length / speed
        while not self._legs.head_for(goal, speed) and self._visit.time < deadline:
            self._legs.look_ahead()
            yield

    def _linger(self, seconds: float) -> Iterator[None]:
        end = self._visit.time + seconds
        self._legs.stand()
        while self._visit.time < end:
            self._watch_the_guide()
            yield

    def _somewhere_else(self, feature: Feature) -> Point:
        """A place out of earshot of the feature, reached if possible without entering another."""
        ground, feet = self._visit.venue.ground, self._ego.feet
        others = [other for other in self._site.features.values() if other is not feature]
        reach = max(activation.outer for activation in feature.activations) + 3
        choices = []
        for yaw in self._random.permutation(12) * math.tau / 12:
            points = ground.route(
                feet, (feet[0] + reach * math.sin(yaw), feet[1], feet[2] + reach * math.cos(yaw))
            ).points
            passed = [as_point(p) for a, b in pairwise(points) for p in np.linspace(a, b, 8)]
            end = as_point(points[-1])
            strays = any(other.holds(point, active=False) for other in others for point in passed)
            choices.append((feature.holds(end, active=True), strays, end))
        return min(choices, key=lambda choice: choice[:2])[2]


KINDS: dict[str, Callable[[Visitor], Iterator[None]]] = {
    "follows": Visitor._follows,
    "lags": Visitor._lags,
    "leaves": Visitor._leaves,
    "wanders": Visitor._wanders,
    "stands": Visitor._stands,
    "watches": Visitor._watches,
    "asks": Visitor._asks,
    STEP_FREE: Visitor._rolls,
}
