"""The visitor's body: where her feet are, and so where the rig's stage lies in the site.

The world never slides against her own movement where she can see it: the stage is shifted only in the dark.
"""

import math
from collections.abc import Collection, Iterable

from vrguide.frame import EYE_HEIGHT, Intents, TeleportAim
from vrguide.nav.ground import Ground
from vrguide.site.site import Placement
from vrguide.space import ORIGIN, Point, Pose, flat_distance, head_yaw, wrap_angle, yaw_pitch_rotation
from vrguide.visit import walls
from vrguide.visit.height import Height
from vrguide.visit.teleport import throw

_ELBOW_ROOM = 0.55  # between her middle and a character's
_SETTLING = 0.12  # seconds in which the eyes take up a stair's rise
_LEVEL = 1e-6  # metres that are left of it when they have
_HELD_AT = 1.45  # metres above the ground, of a tablet
_BLINK = 0.25  # seconds for which a teleport darkens the view
_RESCUE_AFTER = 1.5  # seconds in the dark of a wall
_NEARLY_BLACK = 0.8
_LEASH = walls.LEAN_BLACK + 0.05  # so that one step back is always enough
_EASY_TWIST = math.radians(25)  # of a seated visitor's neck


class Ego:
    def __init__(self, start: Placement, ground: Ground) -> None:
        self._ground = ground
        self.feet = ground.nearest(start.position) or start.position
        self.aim: TeleportAim | None = None
        self.height = Height()
        self.stage_yaw = start.yaw + math.pi  # a head looks along -Z, a character along +Z
        self._stage = self.feet  # before it is lifted
        self._stage_from_head = Pose((0.0, EYE_HEIGHT, 0.0))
        self._front = 0.0  # the yaw on the stage at which her chair faces
        self._begun = self._recentred = False
        self._blink = self._in_a_wall = self._in_the_dark_for = 0.0
        self._walls_seen_from: Point | None = None  # where her head last was, with no wall near
        self._restage()

    @property
    def fade(self) -> float:
        return max(self._blink, self._in_a_wall)

    def note_recentring(self) -> None:
        """The next head pose is on another stage. She keeps her place and heading in the site."""
        self._recentred = True
        self.height.remeasure()

    def track(
        self,
        stage_from_head: Pose | None,
        intents: Intents,
        *,
        worn: bool = True,
        seconds: float = 0.0,
        people: Collection[Point] = (),
    ) -> None:
        """Takes one frame's head pose, turn and teleport. `people` are the characters' feet."""
        if stage_from_head is not None:
            self._take(stage_from_head, worn=worn)
            if worn and self.height.follow(stage_from_head.position, seconds):
                self._restage()
                self._blink, self._front = 1.0, head_yaw(stage_from_head)
            self._mind_the_walls(seconds)
        if intents.turn:
            pivot = self.head.position
            self.stage_yaw += intents.turn
            self._restage()
            self._centre_on(pivot, 0.0)
        self.aim = None
        if intents.aim:
            pointer = self.site_from_stage @ intents.aim
            self.aim, landing = throw(self._ground, self.head.position, pointer, people)
            if intents.teleport and landing:
                self.aim = None
                self.put(landing)

    def put(self, feet: Point, facing: float | None = None, *, seated: bool = False) -> None:
        """At once, in a blink. `facing` is a character's yaw.

        One who is `seated` is turned towards the front of her chair too, or each move would twist her more.
        """
        if facing is not None:
            looks = head_yaw(self._stage_from_head)
            untwist = min(max(wrap_angle(self._front - looks), -_EASY_TWIST), _EASY_TWIST) if seated else 0.0
            self.stage_yaw = facing + math.pi - looks - untwist
        self.feet = self._stage = feet
        self._walls_seen_from = None
        self._restage()
        self._centre_on(feet, 0.0)
        self._blink, self._in_a_wall, self._in_the_dark_for = 1.0, 0.0, 0.0

    def recentre(self, facing: float) -> None:
        """The way that she looks now becomes her front, and has that yaw in the site."""
        self._front = head_yaw(self._stage_from_head)
        self.put(self.feet, facing)

    def move_to(self, ground: Ground, feet: Point) -> None:
        """Onto the ground of another period."""
        self._ground = ground
        self.put(feet)

    def find_at(self, site_from_head: Pose | None) -> None:
        """On site she goes where she goes: the stage is the site, and nothing holds her back."""
        if site_from_head is None:
            return
        self._stage, self.stage_yaw, self._stage_from_head = ORIGIN, 0.0, site_from_head
        self._blink = 0.0
        self._restage()
        x, y, z = site_from_head.position
        under = self._ground.nearest((x, y - _HELD_AT, z), _HELD_AT)
        self.feet = x, under[1] if under else y - _HELD_AT, z

    def walk(self, velocity: tuple[float, float], seconds: float, others: Iterable[Point]) -> None:
        """`velocity` is to her right and ahead. `others` are the characters' feet."""
        before = self.feet
        if any(velocity):
            yaw, (right, ahead) = head_yaw(self.head), velocity
            east = (right * math.cos(yaw) - ahead * math.sin(yaw)) * seconds
            south = (-right * math.sin(yaw) - ahead * math.cos(yaw)) * seconds
            self.feet = self._ground.slide(before, *self._round(others, east, south))
        x, floor, z = self._stage
        rise = self.feet[1] - floor
        floor = floor - rise * math.expm1(-seconds / _SETTLING) if abs(rise) > _LEVEL else self.feet[1]
        if self.feet is not before or floor != self._stage[1]:
            self._stage = x + self.feet[0] - before[0], floor, z + self.feet[2] - before[2]
            self._restage()
        if self._blink:
            self._blink = max(self._blink - seconds / _BLINK, 0.0)

    def _restage(self) -> None:
        """Call it when the stage has been moved, turned or lifted."""
        x, y, z = self._stage
        self.site_from_stage = Pose((x, y + self.height.lift, z), yaw_pitch_rotation(self.stage_yaw))
        self.head = self.site_from_stage @ self._stage_from_head  # site_from_head

    def _take(self, stage_from_head: Pose, *, worn: bool) -> None:
        before, self._stage_from_head = self._stage_from_head, stage_from_head
        self.head = self.site_from_stage @ stage_from_head
        # Wherever in the room she stands and faces, she begins as the site says.
        if self._recentred or not self._begun:
            self.stage_yaw += head_yaw(before) - head_yaw(stage_from_head)
            self._front, self._blink = head_yaw(stage_from_head), float(self._begun)
            self._restage()
        # A headset that is carried to a table takes nobody along.
        if self._recentred or not (self._begun and worn):
            self._centre_on(self.feet, 0.0)
        self._begun, self._recentred = self._begun or worn, False
        x, _, z = self.head.position
        if flat_distance((x, 0, z), self.feet) > walls.SWAY:
            self.feet = self._ground.slide(self.feet, x - self.feet[0], z - self.feet[2])
            self._centre_on(self.feet, _LEASH)

    def _mind_the_walls(self, seconds: float) -> None:
        x, y, z = self.head.position
        # Her eyes lag on stairs, which is no reason to darken them.
        head = x, y + self.feet[1] - self._stage[1], z
        if self._walls_seen_from and math.dist(head, self._walls_seen_from) < walls.SWAY:
            return
        self._in_a_wall = walls.darkness(self._ground, self.feet, head)
        self._walls_seen_from = None if self._in_a_wall else head
        self._in_the_dark_for = self._in_the_dark_for + seconds if self._in_a_wall > _NEARLY_BLACK else 0.0
        if self._in_the_dark_for > _RESCUE_AFTER and flat_distance(head, self.feet) > 1e-3:
            self.put(self.feet)

    def _round(self, others: Iterable[Point], east: float, south: float) -> tuple[float, float]:
        """The move without the part of it that would take her into someone."""
        x, y, z = self.feet
        for other in others:
            apart = flat_distance(other, self.feet)
            if 0 < apart < _ELBOW_ROOM and abs(other[1] - y) < 1.5:
                towards_x, towards_z = (other[0] - x) / apart, (other[2] - z) / apart
                closing = max(east * towards_x + south * towards_z, 0.0)
                east, south = east - closing * towards_x, south - closing * towards_z
        return east, south

    def _centre_on(self, place: Point, slack: float) -> None:
        """Shifts the stage until the head is within `slack` of a place on the map."""
        head = self.head.position
        if (off := flat_distance(head, place)) > slack:
            share = 1 - slack / off
            x, y, z = self._stage
            self._stage = x + (place[0] - head[0]) * share, y, z + (place[2] - head[2]) * share
            self._restage()
