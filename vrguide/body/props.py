"""Where each prop is during a visit: at rest, on its way there, or in somebody's hand."""

import math
from collections import deque
from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from vrguide.body.curves import mix
from vrguide.body.grips import between
from vrguide.body.prop_shapes import PropShape
from vrguide.nav.ground import Ground
from vrguide.site.props import Prop
from vrguide.space import Point, Pose, as_point, rotate

if TYPE_CHECKING:
    from vrguide.body.hands import Hands

GRAVITY = 9.81
SETTLING = 0.15  # seconds, at least, from the hand to rest
MOST_BLOWS = 8  # on hot work, that are remembered for their sparks


class PropState:
    def __init__(self, name: str, declared: Prop, shape: PropShape) -> None:
        self.name, self.declared, self.shape = name, declared, shape
        self.rest = self.home = shape.resting(declared.position, declared.yaw)
        self.holder: Hands | None = None
        self.present = not declared.holder  # else it comes with him
        self._fall = (self.rest, -math.inf, SETTLING)  # from where, when, and for how long
        self._middle = self.rest, self.rest.apply(shape.middle)  # in the pose that was last asked about

    @property
    def at_home(self) -> bool:
        """As it was declared."""
        if self.declared.holder:
            return self.holder.name == self.declared.holder if self.holder else not self.present
        return not self.holder and self.rest == self.home

    def pose(self, time: float) -> Pose:
        """`site_from_prop`, up to a tick after the last step."""
        if self.holder:
            return self.holder.prop_pose(time, self)
        start, since, seconds = self._fall
        if time >= since + seconds:
            return self.rest
        share = max(time - since, 0.0) / seconds
        path = zip(start.position, self.rest.position, (share, share * share, share), strict=True)
        turn = between(start.orientation, self.rest.orientation, share * share)
        return Pose(as_point([mix(*each) for each in path]), turn)

    def middle(self, time: float) -> Point:
        if (pose := self.pose(time)) is not self._middle[0]:
            self._middle = pose, pose.apply(self.shape.middle)
        return self._middle[1]

    def lay(self, rest: Pose, time: float | None = None) -> None:
        """It leaves any hand, and falls there from that `time` on; with none it is there at once."""
        start = rest if time is None else self.pose(time)
        drop = max(start.position[1] - rest.position[1], 0.0)
        self._fall = start, time or 0.0, max(math.sqrt(2 * drop / GRAVITY), SETTLING)
        if self.holder:
            self.holder.let_go(self)
        self.rest, self.present = rest, True

    def drop(self, time: float, ground: Ground, feet: Point) -> None:
        """On to the ground under it, or failing that at these `feet`."""
        pose = self.pose(time)
        x, _, z = pose.apply(self.shape.middle)
        floor = ground.height((x, feet[1], z))
        east, _, south = rotate(pose.orientation, (0.0, 0.0, 1.0))
        self.lay(self.shape.resting(feet if floor is None else (x, floor, z), math.atan2(east, south)), time)


class Props:
    """Those of one visit, and the hands that may take them."""

    def __init__(self, declared: Mapping[str, Prop], shapes: Mapping[str, PropShape]) -> None:
        self.all = {name: PropState(name, prop, shapes[name]) for name, prop in declared.items()}
        self.hands: dict[str, Hands] = {}  # by character
        self.blows: deque[tuple[float, Point]] = deque(maxlen=MOST_BLOWS)  # when, and where
        self.knocks: deque[tuple[float, Point, Literal["tool", "fist", "laid"]]] = deque(maxlen=MOST_BLOWS)

    def present(self) -> list[PropState]:
        return [prop for prop in self.all.values() if prop.present]

    def enter(self, hands: "Hands") -> None:
        self.hands[hands.name] = hands
        for prop in self.all.values():
            if prop.declared.holder == hands.name and not prop.holder:
                self.send_home(prop)

    def leave(self, name: str, time: float, ground: Ground, feet: Point) -> None:
        """He takes his own props with him, and drops those of others."""
        hands = self.hands.pop(name)
        for prop in hands.held():
            prop.drop(time, ground, feet)
            prop.present = prop.declared.holder != name
        hands.stop(time)

    def send_home(self, prop: PropState) -> None:
        """At once. It stays where it is if its holder's hand is full."""
        owner = self.hands.get(prop.declared.holder)
        if owner and owner.holding(prop.declared.side):
            return
        prop.lay(prop.home)
        prop.present = bool(owner) or not prop.declared.holder
        if owner:
            owner.have(prop)
