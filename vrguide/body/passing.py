"""How one walk gets past people: round those who stand, between those who move, or after them."""

from vrguide.body.avoidance import FORESIGHT, NARROW_GAP, POLITE_GAP, SQUEEZE_GAP, clear_course, gap_to
from vrguide.body.courtesy import Standoff, step_aside
from vrguide.body.dodging import LEAST_GAP, dodge
from vrguide.body.legs import Legs, Move
from vrguide.body.traffic import Passer
from vrguide.nav.ground import Ground
from vrguide.space import flat_distance

SQUEEZE_AFTER = 2.5  # seconds without getting nearer


class Passing:
    def __init__(self, ground: Ground, legs: Legs, size: float) -> None:
        self._ground, self._legs, self._size = ground, legs, size
        self._standoff, self._course = Standoff(), legs.heading
        self.wish, self.held_up = legs.heading, False  # as in `Intent`

    def let_by(self, time: float, passers: list[Passer]) -> Move | None:
        """A step out of the way, or a wait, while someone else has the right of way."""
        legs = self._legs
        if lanes := self._standoff.lanes(time, legs.waypoint, self.wish, self.held_up, passers):
            blocked = [lane for lane in lanes if lane.holds(legs.waypoint)]
            move = step_aside(self._ground, legs, self._size, blocked, passers) if blocked else None
            return move or Move(legs.heading)
        return None

    def choose(
        self,
        time: float,
        wanted: tuple[float, float],
        seconds: float,
        straight: float,
        left: float,
        stalled: float,
        passers: list[Passer],
    ) -> tuple[float, float] | None:
        """The course and length nearest to those `wanted` for a step of `seconds`, or None to wait.

        His way is `straight` for so many of the metres `left`, and he has been `stalled` for so many seconds.
        """
        legs, here, (course, step) = self._legs, self._legs.waypoint, wanted
        bounds = [passer.intent.bound for passer in passers if not passer.moving]
        standing = [at for at in bounds if flat_distance(at, here) < FORESIGHT + POLITE_GAP]
        squeezing = stalled > SQUEEZE_AFTER or any(flat_distance(here, at) < NARROW_GAP for at in standing)
        gaps = [POLITE_GAP, NARROW_GAP, *[SQUEEZE_GAP] * squeezing]
        clear = clear_course(self._ground, here, legs.heading, course, straight, standing, gaps)
        chosen = None
        if clear is not None or all(gap_to(at, here, course, step) >= NARROW_GAP for at in standing):
            going, wanted = (self._course, legs.advance), (course if clear is None else clear, step)
            gap = SQUEEZE_GAP if squeezing else LEAST_GAP
            chosen = dodge(self._ground, time + seconds / 2, here, going, wanted, seconds, left, passers, gap)
        self._course, self.held_up = (chosen or wanted)[0], chosen is None
        return chosen
