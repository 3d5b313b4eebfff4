"""Which hand does it, and with which prop: as things are, or as the behaviours planned so far leave them."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from vrguide.bml.actions import Handling, OneHand, Pointing
from vrguide.bml.timing import Failure, Refusal
from vrguide.body.props import Props, PropState
from vrguide.body.stoop import Stand
from vrguide.body.surroundings import Surroundings
from vrguide.errors import suggest
from vrguide.space import flat_distance, wrap_angle, yaw_towards

if TYPE_CHECKING:
    from vrguide.body.hands import Hands

HANDS: dict[float, OneHand] = {1.0: "LEFT_HAND", -1.0: "RIGHT_HAND"}
_SIDES: dict[OneHand | None, float] = {hand: side for side, hand in HANDS.items()}


class HandChoice:
    def __init__(self, hands: "Hands", surroundings: Surroundings, props: Props) -> None:
        self._hands, self._surroundings, self._props = hands, surroundings, props
        self._holds: dict[float, PropState | None] = {}  # once what was planned in this instant is done
        self._coming: dict[float, PropState] = {}  # that earlier plans may yet bring

    def step(self) -> None:
        self._holds.clear()

    def arrived(self, side: float) -> None:
        self._coming.pop(side, None)

    def full_sides(self) -> list[float]:
        return [side for side in HANDS if self.expected(side)]

    def with_free_hand(self, action: Pointing) -> Pointing:
        """One that names no hand leaves alone the one that holds something."""
        full = self.full_sides()
        return action if action.hand or len(full) != 1 else replace(action, hand=HANDS[-full[0]])

    def expect(self, side: float, prop: PropState | None) -> None:
        self._holds[side], self._hands.steady_until = prop, -math.inf
        if prop:
            self._coming[side] = prop

    def free_side(self, *, ahead: bool, first: float = -1.0) -> float | None:
        has = self.expected if ahead else self._hands.holding
        return next((side for side in (first, -first) if not has(side)), None)

    def has(self, side: float, ahead: bool) -> PropState | None:
        return self.expected(side) if ahead else self._hands.holding(side)

    def expected(self, side: float) -> PropState | None:
        return self._holds.get(side, self._hands.holding(side) or self._hands.fetches(side))

    def hand_and_prop(
        self, action: Handling, start: Stand, ahead: bool
    ) -> tuple[float, PropState | None] | Refusal:
        name, asked = self._hands.name, _SIDES.get(action.hand)
        prop = self._props.all.get(action.prop or "")
        if action.prop and not prop:
            message = f'there is no prop "{action.prop[:80]}". {suggest(action.prop, self._props.all)}'
            return Refusal(Failure.NO_SUCH_TARGET, message)
        sides = [asked] if asked else [-1.0, 1.0]
        full = [(side, held) for side in sides if (held := self.has(side, ahead))]
        if action.kind in ("PUT_DOWN", "HAND_OVER"):
            full += [(side, self._coming[side]) for side in sides if ahead and side in self._coming]
            found = next((each for each in full if prop in (None, each[1])), None)
            what = f'does not hold "{prop.name}"' if prop else "holds nothing"
            return found or cannot(
                f'"{name}" {what}{" in that hand" if asked else ""}. Have him grasp it first.'
            )
        if action.kind == "STRIKE":
            tools = (each for each in full if not each[1].shape.work)
            return next(tools, None) or (sides[0], self.has(sides[0], ahead))
        wanted = prop or self._props.all.get(action.target or "")
        if wanted and action.grip and action.grip.casefold() not in wanted.shape.grips:
            remedy = suggest(action.grip, wanted.shape.grips)
            return cannot(f'"{wanted.name}" has no grip "{action.grip[:80]}". {remedy}')
        if prop and (own := next((each for each in full if each[1] is prop), None)):
            return own
        if prop and not prop.present:
            return Refusal(
                Failure.NO_SUCH_TARGET, f'"{prop.name}" is off stage. Create "{prop.declared.holder}" first.'
            )
        if prop and prop.holder and not ahead:
            return cannot(f'"{prop.holder.name}" holds "{prop.name}". Have him hand it over, or put it down.')
        point = self._surroundings.sight(action.prop or action.target or "") or start.feet
        on_left = (
            flat_distance(start.feet, point) < 1
            and wrap_angle(yaw_towards(start.feet, point) - start.yaw) > 0.3
        )
        first = prop.declared.side if prop and prop.declared.holder == name else 1.0 if on_left else -1.0
        side = asked or self.free_side(ahead=ahead, first=first)
        if side is None or self.has(side, ahead):
            return hands_full(name, "that hand" if asked else "both hands")
        return side, prop


def cannot(message: str) -> Refusal:
    return Refusal(Failure.CANNOT_CREATE_BEHAVIOR, message)


def hands_full(name: str, which: str = "both hands") -> Refusal:
    return cannot(f'"{name}" has {which} full. Have him put something down first.')
