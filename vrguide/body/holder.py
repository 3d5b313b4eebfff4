"""What two hands hold, and how the arms carry it."""

from collections.abc import Callable

from vrguide.body import bones
from vrguide.body.grips import Fist
from vrguide.body.holding import Hold
from vrguide.body.props import PropState
from vrguide.body.skeleton import Skeleton
from vrguide.space import Floats, Pose


class Holder:
    def __init__(self, skeleton: Skeleton, solved: Callable[[float], Floats]) -> None:
        """`solved` gives the body's bones at a time."""
        self._solved = solved
        self._fists = {side: Fist(skeleton, side) for side in (1.0, -1.0)}
        self._holds: dict[float, Hold] = {}

    def holding(self, side: float) -> PropState | None:
        return self._holds[side].prop if side in self._holds else None

    def held(self) -> list[PropState]:
        return [hold.prop for hold in self._holds.values()]

    def side_of(self, prop: PropState) -> float:
        return next(side for side, hold in self._holds.items() if hold.prop is prop)

    def let_go(self, prop: PropState) -> None:
        del self._holds[self.side_of(prop)]
        prop.holder = None

    def carrying(self, left: Floats, right: Floats) -> list[tuple[Floats, Floats, bool]]:
        """Each hanging arm that holds something, its pose with that, and whether that must stay upright."""
        arms = ((left if side > 0 else right, hold) for side, hold in self._holds.items())
        return [(arm, hold.carrying(arm), hold.prop.shape.carry == "raised") for arm, hold in arms]

    def _hand(self, time: float, side: float) -> Pose:
        x, y, z, qx, qy, qz, qw = self._solved(time)[self._fists[side].first + bones.HAND].tolist()
        return Pose((x, y, z), (qx, qy, qz, qw))
