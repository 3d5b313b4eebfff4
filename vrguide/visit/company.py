"""Who and what is on the site just now. Characters come, go and are moved, and so are named places."""

import math
from collections import ChainMap, deque
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from vrguide.bml.actions import Create, Place, PlaySound
from vrguide.bml.timing import Failure, Refusal
from vrguide.body.body import Body
from vrguide.body.motion import Motion
from vrguide.body.prop_shapes import PropShape
from vrguide.body.props import Props, PropState
from vrguide.body.skeleton import Skeleton
from vrguide.body.traffic import Intent
from vrguide.errors import suggest
from vrguide.nav.ground import Ground
from vrguide.site.site import EGO, MOST_CHARACTERS, Character, Placement, Site
from vrguide.space import ORIGIN, Point, as_point, yaw_towards
from vrguide.visit import joints, spots, targets
from vrguide.visit.ego import Ego
from vrguide.visit.noises import MOST_NOISES
from vrguide.visit.targets import Coordinates, Named, Person

MOST_MARKS = 1000  # places that BML may add to the site's own
_CARRIED_AT = 0.8  # metres above his feet


class Company:
    """It is the bodies' surroundings."""

    def __init__(
        self,
        site: Site,
        ground: Ground,
        skeletons: Mapping[str, Skeleton],
        ego: Ego,
        random: np.random.Generator,
        motion: Motion,
        shapes: Mapping[str, PropShape],
    ) -> None:
        """`skeletons` are by model, and `shapes` by prop."""
        self.ground, self._motion = ground, motion
        self.bodies: dict[str, Body] = {}
        self.feet: dict[str, Point] = {EGO: ego.feet}  # whoever moves a body notes it here
        self.parts: dict[str, Character] = {}  # what each body was made from
        self.places = site.targets()
        self.props, self.time = Props(site.props, shapes), 0.0
        self._named: Collection[str] = ChainMap[str, Any](self.places, self.props.all)
        self.speaking: set[str] = set()
        self.gesturing: set[str] = set()
        self.intents: dict[str, Intent] = {}
        self.sound_cues: deque[tuple[float, PlaySound, Point | None]] = deque(maxlen=MOST_NOISES)
        self.early: set[str] = set()  # who have come ahead of the `Create` that asks for them
        self._site, self._skeletons, self.ego, self._random = site, skeletons, ego, random
        self._most_places = len(self.places) + MOST_MARKS
        for name, character in site.characters.items():
            if not character.offstage:
                self.enter(name, character, character.placement.position)

    def sight(self, target: str) -> Point | None:
        if target == EGO:  # the usual targets first, since every gaze asks at every tick
            return self.ego.head.position
        if target in self.bodies:
            return self.bodies[target].eyes
        if target in self.places and target not in self.props.all:
            return self.places[target]
        match targets.resolve(target, self.bodies, self._named):
            case Person(name, joint):
                if name == EGO:
                    return self.ego.head.position
                body = self.bodies[name]
                return body.eyes if joint == joints.EYES else body.joint(joint) or body.eyes
            case thing:
                return self._point_of(thing)

    def place(self, target: str) -> Point | None:
        match targets.resolve(target, self.bodies, self._named):
            case Person(name):
                return self.ego.feet if name == EGO else self.bodies[name].position
            case thing:
                return self._point_of(thing)

    def people(self) -> Mapping[str, Point]:
        self.feet[EGO] = self.ego.feet
        return self.feet

    def whereabouts(self, prop: PropState) -> Point:
        """Its middle; or its holder's, since where a held one is would take a whole pose to tell."""
        if holder := prop.holder and self.bodies.get(prop.holder.name):
            x, y, z = holder.position
            return x, y + _CARRIED_AT, z
        return prop.middle(self.time)

    def props_about(self) -> dict[str, Point]:
        return {name: self.whereabouts(prop) for name, prop in self.props.all.items() if prop.present}

    def things(self) -> Mapping[str, Point]:
        return self.places

    def speakers(self) -> Collection[str]:
        return self.speaking

    def stays_put(self, target: str) -> bool:
        return isinstance(targets.resolve(target, self.bodies, self.places), Named | Coordinates)

    def usual_name(self, target: str) -> str | Refusal:
        """The name under which `people` or `things` has the target, if either does."""
        match targets.resolve(target, self.bodies, self._named):
            case Person(name, joint) if joint == joints.EYES or name == EGO:
                return name
            case Named(name):
                return name
            case None if name := targets.as_known(target, self._site.characters) or "":
                return self.absent(name)
            case None:
                return Refusal(Failure.NO_SUCH_TARGET, targets.unknown(target, self.bodies, self._named))
        return target

    def absent(self, name: str) -> Refusal:
        if name in self._site.characters:
            return Refusal(Failure.NO_SUCH_TARGET, f'"{name}" is not on stage. Create him first.')
        return Refusal(
            Failure.NO_SUCH_TARGET, f'there is no character "{name}". {suggest(name, self.bodies)}'
        )

    def part_for(self, create: Create) -> Character | Refusal:
        """The character that it asks for, whether or not he is there already."""
        for target in filter(None, (create.location, create.facing)):
            if isinstance(refusal := self.usual_name(target), Refusal):
                return refusal
        declared = self._site.characters.get(create.name)
        like = declared or self._site.lead
        others = [feet for name, feet in self.people().items() if name != create.name]
        if create.location:
            spot = spots.footing(self.ground, self.place(create.location) or ORIGIN)
        else:
            spot = declared.placement.position if declared else self.ego.feet
        own = self.bodies.get(create.name)
        if spots.is_taken(spot, others) and not (own and spots.is_taken(spot, [own.position])):
            east, _, south = self.ego.head.looking
            spot = spots.free_spot(self.ground, spot, math.atan2(east, south), others)
        if declared and not (create.facing or create.location):
            yaw = declared.placement.yaw
        else:
            yaw = yaw_towards(spot, self.place(create.facing or EGO) or ORIGIN)
        model = self._site.model_named(create.model or "") or like.model
        work = declared.work if declared and spot == declared.placement.position else ""
        return Character(model, Placement(spot, yaw), idle=like.idle, work=work, senses=like.senses)

    def objection(self, name: str) -> Refusal | None:
        """To one more character by that name."""
        if name == EGO or name in self.bodies or name in self.props.all:
            return _cannot(f'the name "{name}" is in use. Choose another, or destroy that character first.')
        if len(self.bodies) >= MOST_CHARACTERS:
            return _cannot(f"there are {MOST_CHARACTERS} characters already. Destroy one first.")
        return None

    def create(self, create: Create) -> Refusal | None:
        if create.name in self.early:
            self.early.remove(create.name)
            return None
        if isinstance(part := self.objection(create.name) or self.part_for(create), Refusal):
            return part
        self.enter(create.name, part, part.placement.position)
        return None

    def enter(self, name: str, part: Character, at: Point) -> None:
        feet, (own,) = spots.footing(self.ground, at), self._random.spawn(1)
        skeleton = self._skeletons[part.model]
        self.bodies[name] = Body(
            name, skeleton, feet, part.placement.yaw, self, own, part.idle, self._motion, self.props
        )
        self.bodies[name].gives_way &= not part.work
        self.parts[name], self.feet[name] = part, self.bodies[name].position
        self.props.enter(self.bodies[name].hands)

    def remove(self, name: str) -> None:
        self.props.leave(name, self.time, self.ground, self.bodies[name].position)
        del self.bodies[name], self.parts[name], self.feet[name]
        self.speaking.discard(name)
        self.gesturing.discard(name)
        self.intents.pop(name, None)
        self.early.discard(name)

    def put(self, place: Place) -> Refusal | None:
        if place.name == EGO:
            return _cannot("the visitor cannot be moved. Name a character or a target.")
        if not all(abs(value or 0.0) <= targets.FURTHEST for value in place.position):
            return _cannot(f"the position is more than {targets.FURTHEST:g} m away. Write it in metres.")
        body, prop = self.bodies.get(place.name), self.props.all.get(place.name)
        before = body.position if body else self.places.get(place.name, ORIGIN)
        before = prop.pose(self.time).apply(prop.shape.base) if prop else before
        point = as_point(
            [old if new is None else new for old, new in zip(before, place.position, strict=True)]
        )
        if body:
            body.place(spots.footing(self.ground, point), body.yaw if place.yaw is None else place.yaw)
            self.feet[place.name] = body.position
        elif prop:
            prop.lay(prop.shape.resting(point, prop.declared.yaw if place.yaw is None else place.yaw))
        elif place.name in self.places or len(self.places) < self._most_places:
            self.places[place.name] = point
        else:
            return _cannot(f"{MOST_MARKS} targets have been made already. Move one of those.")
        return None

    def sound(self, time: float, actor: str, cue: PlaySound) -> Refusal | None:
        """One that is at the visitor, or at nobody, is all round her."""
        target = self.usual_name(cue.location or (actor if actor in self.bodies else EGO))
        if isinstance(target, Refusal):
            return target
        self.sound_cues.append((time, cue, None if target == EGO else self.sight(target)))
        return None

    def _point_of(self, thing: Named | Coordinates | None) -> Point | None:
        if isinstance(thing, Named) and (prop := self.props.all.get(thing.name)):
            return prop.middle(self.time) if prop.present else None
        if not isinstance(thing, Coordinates):
            return self.places[thing.name] if thing else None
        if thing.y is None:
            return spots.footing(self.ground, (thing.x, self.ego.feet[1], thing.z))
        return thing.x, thing.y, thing.z


def _cannot(message: str) -> Refusal:
    return Refusal(Failure.CANNOT_CREATE_BEHAVIOR, message)
