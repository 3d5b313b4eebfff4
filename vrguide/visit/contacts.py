"""The sounds of feet and hands, at the instants when they land."""

import math

from vrguide.body.body import Body
from vrguide.body.legs import Footfall
from vrguide.site.sounds import Soundings
from vrguide.space import Point, flat_distance
from vrguide.visit.company import Company
from vrguide.visit.noises import Noises

_EARSHOT = 30.0  # metres, for a footstep
_MOST_WALKERS = 8  # whose steps are heard
_CHOSEN_FOR, _ABOUT_TO_LAND = 0.2, 0.04  # seconds
_STANDING = 5.0  # metres by which one who only shifts his feet counts as further off
_ANKLE = 0.1  # metres above the floor, from where a step is heard
_HER_STEP, _HER_LONGEST_STEP, _HER_CADENCE = 0.65, 1.3, 2.0  # metres, and steps a second as she speeds up
_HER_GAIN = 0.5
_HER_REST = 0.3  # seconds after which she has stopped
_LAYING_GAIN = 0.25
_SOUNDING = ("CLAP", "HAMMER")


class Contacts:
    def __init__(self, company: Company, soundings: Soundings, noises: Noises) -> None:
        self._company, self._soundings, self._noises = company, soundings, noises
        self._time = -math.inf
        self._in_earshot: list[Body] = []
        self._chosen_at = -math.inf
        self._falling: dict[str, Footfall] = {}
        self._to_go, self._glided_at = 0.0, -math.inf  # the share of her step that is left

    def feet(self, time: float, ear: Point) -> None:
        bodies = self._company.bodies
        for name, fall in self._falling.items():
            if fall.time <= time + 1e-6 and name in bodies and math.dist(fall.at, ear) < _EARSHOT:
                self._step(fall)
        if time >= self._chosen_at + _CHOSEN_FOR or len(bodies) <= _MOST_WALKERS:
            self._chosen_at, self._in_earshot = time, self._nearest_walkers(ear)
        self._falling = {
            body.name: coming
            for body in self._in_earshot
            if (coming := self._coming(body, time)) and coming.time > time + 1e-6
        }

    def _coming(self, body: Body, time: float) -> Footfall | None:
        """A step is asked after when it begins, and again as it is about to land."""
        known = self._falling.get(body.name)
        return known if known and known.time > time + _ABOUT_TO_LAND else body.footfall

    def _nearest_walkers(self, ear: Point) -> list[Body]:
        """In a crowd their steps drown those of the rest."""
        bodies = list(self._company.bodies.values())
        if len(bodies) > _MOST_WALKERS:
            bodies.sort(key=lambda body: math.dist(body.position, ear) + (0 if body.walking else _STANDING))
        return bodies[:_MOST_WALKERS]

    def hands(self, time: float) -> None:
        company = self._company
        for name in sorted(company.gesturing):
            self._gestures(company.bodies[name], time)
        while company.props.knocks:
            at, place, kind = company.props.knocks.popleft()
            self._noises.play(
                "hammer" if kind == "tool" else "rap",
                at,
                place,
                _LAYING_GAIN if kind == "laid" else 1.0,
                ducks=False,
            )
        self._time = time

    def glide(self, time: float, seconds: float, start: Point, end: Point) -> None:
        """She has been moved so far by a stick or a key. Her real feet make their own sound."""
        speed = flat_distance(start, end) / seconds
        if speed < 0.1:
            return
        if time - seconds - self._glided_at > _HER_REST:
            self._to_go = 0.4
        self._glided_at = time
        self._to_go -= speed * seconds / min(max(speed / _HER_CADENCE, _HER_STEP), _HER_LONGEST_STEP)
        if self._to_go <= 0:
            self._to_go %= 1
            self._step(Footfall(time, end, _HER_GAIN))

    def _step(self, fall: Footfall) -> None:
        x, y, z = fall.at
        name = f"step_{self._soundings.floor_at(fall.at)}"
        self._noises.play(name, fall.time, (x, y + _ANKLE, z), fall.force)

    def _gestures(self, body: Body, time: float) -> None:
        """An empty hand that hammers only mimes."""
        for lexeme, side, at in body.beats(_SOUNDING, self._time, time):
            clapping, hammering = (
                lexeme == "CLAP" and side < 0,
                lexeme == "HAMMER" and body.hands.holding(side),
            )
            if clapping or hammering:
                hand = body.joint("leftHand" if side > 0 else "rightHand")
                self._noises.play("clap" if clapping else "hammer", at, hand, ducks=False)
