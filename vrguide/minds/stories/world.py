"""What the story has done so far: who is on stage and where, and who holds what."""

import math
from dataclasses import dataclass

from vrguide.minds.stories.concepts import Path, Thing, Unstageable
from vrguide.minds.stories.moves import Move
from vrguide.site.site import EGO, GUIDE, Feature, Site
from vrguide.space import Point, flat_distance, yaw_towards

# Metres.
_SHORT_OF_A_THING = 1.0
_SHORT_OF_A_PERSON = 2.2  # of one who is only approached
_AWAY, _BEYOND = 6.0, 3.0
_OVERHEAD, _AFAR = 2.0, 15.0  # a feature's location so far from its guide point cannot be walked to
_UNDERFOOT = 0.1


@dataclass(slots=True)
class Actor:
    at: Point | None  # None: known only when it plays
    yaw: float = 0.0
    came_from: Point | None = None
    caller: str = ""  # who has just addressed him
    present: bool = True
    gazing: bool = False
    ongoing: tuple[str, frozenset[str]] | None = None  # a block that nothing waits for, and its body parts


class World:
    def __init__(self, site: Site, feature: Feature | None) -> None:
        """`feature` is the one at which the story plays, if any."""
        self.actors: dict[str, Actor] = {}  # those whom the story has named
        self.holders = {name: prop.holder for name, prop in site.props.items()}
        self._points = site.targets() | {name: prop.position for name, prop in site.props.items()}
        self._points |= {name: each.placement.position for name, each in site.characters.items()}
        self._points[EGO] = feature.activations[0].position if feature else site.visitor.position
        if feature:
            self._points[GUIDE] = feature.guide_points[0]
        self._stands = {name: f"{name}_g1" for name, each in site.features.items() if _is_aloof(each)}

    def point(self, name: str) -> Point | None:
        name = self.holders.get(name) or name
        return self.actors[name].at if name in self.actors else self._points.get(name)

    def behind(self, actor: Actor) -> str:
        return _written(_along(actor.at, actor.yaw + math.pi, _AWAY)) if actor.at else EGO

    def handle(self, name: str, move: Move) -> None:
        """Notes where a prop goes."""
        prop = move.attributes.get("prop", "")
        if move.tag == "vgs:grasp":
            self._go(self.actors[name], self.point(prop))
            self._give(prop, name)
        elif move.tag == "vgs:putDown" and prop:
            spot = self.point(move.attributes.get("target", name))
            self._go(self.actors[name], spot)
            self.holders[prop], self._points[prop] = "", spot or self._points[prop]
        elif move.tag == "vgs:handOver" and (taker := move.attributes.get("to", EGO)) != EGO:
            self._go(self.actors[name], self.point(taker))
            self._give(prop, taker)

    def legs(self, name: str, paths: tuple[Path, ...]) -> list[dict[str, str]]:
        """The target, and perhaps the proximity, of each walk. He is then at the end of the last."""
        actor, legs = self.actors[name], []
        start = actor.at
        for path in paths:
            last = path is paths[-1]
            if leg := self._leg(actor, path, last=last):
                legs.append(leg)
            if path.kind == "via" and last and actor.at:
                self._go(actor, goal := _along(actor.at, actor.yaw, _BEYOND))
                legs.append({"target": _written(goal)})
        actor.came_from = start
        return legs

    def _leg(self, actor: Actor, path: Path, *, last: bool) -> dict[str, str]:
        if path.kind == "back":
            self._go(actor, goal := _known(actor.came_from, "he has not been anywhere else"))
            return {"target": _written(goal)}
        thing = path.place.thing if path.place else None
        if thing is None or path.kind == "away_from" or (path.kind == "from" and last):
            here = _known(actor.at, "where he stands is not known")
            shunned = self.point(thing.name if thing else actor.caller)
            apart = shunned and flat_distance(shunned, here) > _UNDERFOOT
            yaw = yaw_towards(shunned, here) if shunned and apart else actor.yaw + math.pi
            self._go(actor, goal := _along(here, yaw, _AWAY))
            return {"target": _written(goal)}
        target = self._stands.get(thing.name, thing.name)
        there = self.point(target)
        away = flat_distance(there, actor.at) if there and actor.at else math.inf
        if path.kind == "from" and away <= _BEYOND:
            return {}
        short = self._short_of(thing, target, there)
        if path.kind == "toward":
            short = _SHORT_OF_A_PERSON if thing.kind == "person" or away == math.inf else max(away / 2, short)
        if there and actor.at:
            there = _along(there, yaw_towards(there, actor.at), min(short, away))
        self._go(actor, there)
        usual = not short or (thing.kind == "person" and path.kind != "toward")
        return {"target": target} | ({} if usual else {"vgs_proximity": f"{short:.1f}"})

    def _short_of(self, thing: Thing, target: str, there: Point | None) -> float:
        """A named spot on the ground is stood on."""
        mark = thing.kind == "place" and (target != thing.name or (there and abs(there[1]) < _UNDERFOOT))
        return 0.0 if mark else _SHORT_OF_A_THING

    def _go(self, actor: Actor, goal: Point | None) -> None:
        if goal and actor.at and flat_distance(goal, actor.at) > _UNDERFOOT:
            actor.yaw, actor.came_from = yaw_towards(actor.at, goal), actor.at
        actor.at = goal

    def _give(self, prop: str, taker: str) -> None:
        held = [name for name, holder in self.holders.items() if holder == taker]
        if len(held) > 1:
            raise Unstageable(f"{taker} holds {' and '.join(held)} already", "Have one put down first.")
        self.holders[prop] = taker


def _is_aloof(feature: Feature) -> bool:
    sight, stand = feature.locations[0], feature.guide_points[0]
    return abs(sight[1] - stand[1]) > _OVERHEAD or flat_distance(sight, stand) > _AFAR


def _known(point: Point | None, cause: str) -> Point:
    if point is None:
        raise Unstageable(cause, 'Name the place, as in "to the gate".')
    return point


def _along(start: Point, yaw: float, metres: float) -> Point:
    return start[0] + metres * math.sin(yaw), start[1], start[2] + metres * math.cos(yaw)


def _written(point: Point) -> str:
    """On the ground, whatever its height."""
    return f"{point[0]:.2f} {point[2]:.2f}"
