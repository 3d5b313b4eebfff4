"""The characters that scripts create: in place before the visitor looks, and gone once she looks away."""

import math
from dataclasses import replace

from vrguide.bml.actions import Create, Destroy, Handling, Locomotion, Place
from vrguide.bml.block import Behaviour, Block
from vrguide.bml.reading import Reading
from vrguide.bml.timing import Refusal
from vrguide.body.props import PropState
from vrguide.site.site import Placement
from vrguide.space import Point
from vrguide.visit import wings
from vrguide.visit.ego import Ego
from vrguide.visit.troupe import Troupe

_IN_PLACE = 0.3  # metres


class Stagehand:
    def __init__(self, troupe: Troupe, ego: Ego) -> None:
        self._troupe, self._company, self._ego = troupe, troupe.company, ego
        self._own: set[str] = set()
        self._leaving: set[str] = set()
        self._strays: list[PropState] = []  # to be put back
        self._entering: dict[str, list[str]] = {}  # each with the ids of the blocks that walk him in

    def is_entering(self, name: str) -> bool:
        return name in self._entering

    def bring(self, create: Create, *, urgent: bool) -> bool:
        """False if it is put off because she would see it. When it is `urgent` he walks in instead."""
        name, company = create.name, self._company
        body, part = company.bodies.get(name), company.part_for(create)
        unwelcome = name not in self._own if body else company.objection(name)
        if unwelcome or isinstance(part, Refusal):
            return True  # the script will say so when it plays
        goal = part.placement.position
        self._leaving.discard(name)
        if body is None:
            seen = self._seen(goal)
            if seen and not urgent:
                return False
            start = wings.entrance(company.ground, self._ego.head, goal) if seen else goal
            company.enter(name, part, start)
            self._own.add(name)
        if not self.is_entering(name) and math.dist(company.bodies[name].position, goal) > _IN_PLACE:
            self._entering[name] = self._troupe.realizer.send(_walk(name, part.placement))
        return True

    def lend(self, names: frozenset[str], staying: set[str]) -> None:
        """Lets a script create these, though some are there from before. Only those `staying` should be."""
        present = self._company.bodies
        for name in sorted(self._own & names - staying):
            if name in present and not self._seen(present[name].position):
                self._troupe.realizer.send(_exit(name))
        self._own |= names - present.keys()
        self._leaving -= names
        self._strays.clear()
        self._company.early = self._own & names & present.keys()

    def dismiss(self, names: frozenset[str]) -> None:
        self._leaving |= self._own & names

    def clear_away(self, names: frozenset[str], actors: frozenset[str]) -> None:
        """Of a script that was cut short. Whoever has a prop that is not his own puts it down."""
        for prop in self._company.props.present():
            holder = prop.holder.name if prop.holder else None
            if not prop.at_home and (prop.name in names or holder in actors):
                self._strays.append(prop)
                if holder:
                    self._troupe.realizer.send(_put_down(holder, prop.name))

    def tidy(self) -> None:
        self._strays = [prop for prop in self._strays if not self._put_back(prop)]
        realizer, bodies = self._troupe.realizer, self._company.bodies
        self._entering = {name: ids for name, ids in self._entering.items() if not realizer.settled(ids)}
        for name in sorted(self._leaving):
            if name in bodies and not self._seen(bodies[name].position):
                realizer.send(_exit(name))
            if name not in bodies:
                self._leaving.remove(name)
                self._own.remove(name)

    def _put_back(self, prop: PropState) -> bool:
        """Unless she would see it go, or come."""
        owner = self._company.bodies.get(prop.declared.holder)
        places = [prop.middle(self._company.time)]
        places += [owner.position] if owner else [] if prop.declared.holder else [prop.declared.position]
        if not (prop.at_home or any(map(self._seen, places))):
            self._company.props.send_home(prop)
        return prop.at_home

    def _seen(self, feet: Point) -> bool:
        """Whoever is there in the visit's first instant has always been there."""
        return self._troupe.realizer.now > 0 and wings.in_view(self._company.ground, self._ego.head, feet)


def _walk(name: str, to: Placement) -> Reading:
    return errand(name, "enters", "locomotion", Locomotion(" ".join(map(str, to.position)), yaw=to.yaw))


def _exit(name: str) -> Reading:
    return errand(name, "leaves", "destroy", Destroy(name))


def _put_down(name: str, prop: str) -> Reading:
    (block,) = errand(name, f"lays-{prop}", "putDown", Handling("PUT_DOWN", prop)).blocks
    return Reading((replace(block, composition="APPEND"),))


def errand(name: str, verb: str, element: str, action: Locomotion | Destroy | Handling | Place) -> Reading:
    """A block of one behaviour, which replaces whatever he is doing."""
    behaviour = Behaviour(verb, element, action, relations=(), required=False, line=1)
    return Reading((Block(f"{name}.{verb}", name, "REPLACE", (behaviour,), (), anonymous=True),))
