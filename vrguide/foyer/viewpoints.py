"""A window's ways of seeing a visit: own eyes, follow, out of body and fly; freezing, and taking over."""

import math
from dataclasses import replace

from vrguide.desk import Act, Asked, Command, DeskInput, Viewpoint
from vrguide.foyer.cameras import Camera, looked_at, without_head
from vrguide.foyer.flight import Flight
from vrguide.foyer.key_help import Length, Outlook, help_panel
from vrguide.foyer.puppeteer import Puppeteer
from vrguide.frame import Frame, FrameInput, Intents, Snapshot
from vrguide.space import Pose, look_at
from vrguide.tablet.labels import Labels
from vrguide.visit.visit import Visit
from vrguide.wishes import Consent, GoTo

HELP_SECONDS = 8.0
_LONGEST_STEP = 0.5  # seconds of flight in one frame
_IN_HIS_HEAD = 0.35  # metres from his eyes
_WITH_A_CHARACTER = (Viewpoint.FOLLOW, Viewpoint.OUT_OF_BODY)


class Viewpoints:
    """Each new visit begins in her own eyes."""

    def __init__(self) -> None:
        self._spectator: Spectator | None = None

    def site_from_stage(self, visit: Visit) -> Pose:
        """As it was last drawn."""
        spectator = self._spectator
        return (
            spectator and spectator.visit is visit and spectator.site_from_stage
        ) or visit.ego.site_from_stage

    def come_back(self) -> None:
        """To her own eyes, in a running world."""
        if self._spectator:
            self._spectator.come_back()

    def advance(self, visit: Visit, frame: Frame) -> tuple[Snapshot, Frame]:
        """Stands in for `visit.advance`. Gives what is to be heard and drawn."""
        head, desk = frame.input.stage_from_head, frame.input.desk
        if head is None or desk is None:
            return visit.advance(frame.input, posed=bool(frame.views)), frame
        if self._spectator is None or self._spectator.visit is not visit:
            if self._spectator and visit.time > 0:  # it carries on from the last
                own_head = self._spectator.own_head if self._spectator.site_from_stage else None
            else:  # the last visitor may have left her head looking at the ground
                own_head = replace(Camera.of(head), pitch=0.0).pose
            self._spectator = Spectator(visit, head, own_head, frame.input.time)
        return self._spectator.advance(frame, head, desk)


class Spectator:
    """While the camera is away, the visitor stands where she was, and the characters see her there."""

    def __init__(self, visit: Visit, head: Pose, own_head: Pose | None, time: float) -> None:
        """It begins by turning the `head` to `own_head`, if there is one."""
        self.visit, self.view = visit, Viewpoint.OWN_EYES
        self.site_from_stage: Pose | None = None  # while the camera is away
        self._labels = Labels(visit.venue.site, visit.language)
        self._puppeteer = Puppeteer(visit)
        self._flight: Flight | None = None
        self._subject: str | None = None
        self._thawed_view: Viewpoint | None = None  # while the world is frozen
        self.own_head, self._head = own_head or head, head  # on the stage: as she left it, and as it is
        self._returning = own_head is not None
        self._time, self._help_left, self._gamepad = time, HELP_SECONDS, False

    def advance(self, frame: Frame, head: Pose, desk: DeskInput) -> tuple[Snapshot, Frame]:
        given = frame.input
        seconds, self._time = min(max(given.time - self._time, 0.0), _LONGEST_STEP), given.time
        self._head = head
        if self._flight:
            self._flight.turn(Camera.of(head))
        elif not self._returning:
            self.own_head = head
        self._heed(given, desk)
        returning, self._returning = self._returning and not self._flight, False
        if self._flight or returning:
            given = self._while_away(given)
        self.visit.soundscape.camera = self._flight.camera.pose.position if self._flight else None
        snapshot = self.visit.advance(given, posed=bool(frame.views))
        if self._subject not in self.visit.troupe.bodies and self.view in _WITH_A_CHARACTER:  # he has left
            self._choose(Viewpoint.FLY)
        self.site_from_stage = None
        if self._flight:
            self._move_camera(self._flight, frame.input.intents, desk, seconds)
            snapshot = self._seen_from(self._flight.camera.pose, snapshot)
        elif not returning and (shot := self._shot(frame)):
            snapshot = self._seen_from(shot, snapshot)
        elif returning:  # this frame's view still has the head as the mouse left it
            snapshot = replace(snapshot, site_from_stage=snapshot.listener @ head.inverse())
            frame = replace(frame, turn_head_to=self.own_head)
        if frame.choosing:
            return snapshot, frame
        self._help_left -= seconds
        outlook = replace(self._outlook(desk), can_hear=given.hearing.ready)
        return snapshot, replace(frame, panel=frame.panel or help_panel(self._labels, outlook))

    def come_back(self) -> None:
        self._choose(Viewpoint.OWN_EYES)

    def _shot(self, frame: Frame) -> Pose | None:
        """The camera that BML has chosen. She has her own eyes back as soon as she walks or opens a menu."""
        troupe = self.visit.troupe
        if any(frame.input.intents.walk) or frame.choosing:
            troupe.dressing.shot = None
        shot = troupe.dressing.shot
        target = troupe.company.sight(shot.target) if shot else None
        return look_at(shot.position, target) if shot and target else None

    def _heed(self, given: FrameInput, desk: DeskInput) -> None:
        if self._puppeteer.name not in self.visit.troupe.bodies:
            self._puppeteer.hold(None)
        if desk.gamepad and not self._gamepad:
            self._help_left = max(self._help_left, HELP_SECONDS)
        self._gamepad = desk.gamepad
        if any(isinstance(wish, GoTo) for wish in given.intents.wishes):
            self._choose(Viewpoint.OWN_EYES)
        for asked in desk.asked:
            if asked is Command.HELP:
                self._help_left = 0.0 if self._help_left == math.inf else math.inf
            elif given.present:
                self._grant(asked)

    def _grant(self, asked: Asked) -> None:
        match asked:
            case Viewpoint():
                self._choose(asked)
            case Command.NEXT_VIEW:
                views = list(Viewpoint)
                self._choose(views[(views.index(self.view) + 1) % len(views)])
            case Command.NEXT_CHARACTER:
                self._next_character()
            case Command.FREEZE:
                back, self._thawed_view = self._thawed_view, None if self._thawed_view else self.view
                self._choose(back or Viewpoint.FLY, self._subject)
            case Command.TAKE_OVER:
                self._take_over()
            case Act() if self._puppeteer.name and self._flight and not self._thawed_view:
                self._puppeteer.act(asked, self._flight.camera)

    def _choose(self, view: Viewpoint, subject: str | None = None, yaw: float | None = None) -> None:
        if view in _WITH_A_CHARACTER:
            self._subject = subject if subject in self.visit.troupe.bodies else self._whom_she_means()
            view = view if self._subject else Viewpoint.FLY
        self.view = view
        if view is Viewpoint.OWN_EYES:
            self._returning |= self._flight is not None
            self._flight = self._thawed_view = None
            self._puppeteer.hold(None)
            self._help_left = math.inf if self._help_left == math.inf else 0.0
            return
        self._flight = self._flight or Flight(self.visit.venue.ground, self._camera(), Camera.of(self._head))
        self._flight.cut(yaw)
        self._help_left = max(self._help_left, HELP_SECONDS)

    def _camera(self) -> Camera:
        return self._flight.camera if self._flight else Camera.of(self.visit.ego.head)

    def _whom_she_means(self) -> str | None:
        """The one whom she has or is with; or else looks at; or else the nearest."""
        bodies, camera = self.visit.troupe.bodies, self._camera()
        if self._subject in bodies and (self._puppeteer.name or self.view in _WITH_A_CHARACTER):
            return self._subject
        eyes = {name: body.eyes for name, body in bodies.items()}
        nearest = min(eyes, key=lambda name: math.dist(eyes[name], camera.position), default=None)
        return looked_at(self.visit.venue.ground, camera, eyes) or nearest

    def _next_character(self) -> None:
        if names := list(self.visit.troupe.bodies):
            with_one = self.view in _WITH_A_CHARACTER and self._subject in names
            following = names[(names.index(self._subject or "") + 1) % len(names)] if with_one else None
            self._puppeteer.hold(None)
            self._choose(self.view if with_one else Viewpoint.OUT_OF_BODY, following)

    def _take_over(self) -> None:
        if self._puppeteer.name:
            self._choose(Viewpoint.OWN_EYES)
        elif name := self._whom_she_means():
            self._thawed_view = None
            view = self.view if self.view is Viewpoint.FOLLOW else Viewpoint.OUT_OF_BODY
            self._choose(view, name, self.visit.troupe.bodies[name].yaw + math.pi)  # from behind him
            self._puppeteer.hold(name)

    def _while_away(self, given: FrameInput) -> FrameInput:
        present, flight = given.present and not self._thawed_view, self._flight
        if present and flight and self._puppeteer.name:
            flying = self.view is Viewpoint.FLY
            self._puppeteer.walk((0.0, 0.0) if flying else given.intents.walk, flight.camera.yaw)
            if self.view is Viewpoint.FOLLOW:
                self._puppeteer.look(flight.camera)
        # Away from her own eyes the gamepad's triggers and Space move the camera, and do not speak for her.
        intents = Intents(wishes=tuple(w for w in given.intents.wishes if not isinstance(w, Consent)))
        return replace(given, stage_from_head=self.own_head, intents=intents, present=present)

    def _move_camera(self, flight: Flight, intents: Intents, desk: DeskInput, seconds: float) -> None:
        if self.view is Viewpoint.FLY:
            flight.fly(intents.walk, desk, self.visit.ego.feet, seconds)
            return
        body = self.visit.troupe.bodies[self._subject or ""]
        if self.view is Viewpoint.FOLLOW:
            flight.follow(body, seconds, steered=self._puppeteer.name is not None)
        else:
            flight.orbit(body, desk.zoom, seconds)

    def _seen_from(self, camera: Pose, snapshot: Snapshot) -> Snapshot:
        """The stage is moved so that her head is the camera, which takes the menus and her ears along."""
        self.site_from_stage = camera @ self._head.inverse()
        bodies, skeletons = self.visit.troupe.bodies, self.visit.venue.skeletons
        inside = [
            name for name, body in bodies.items() if math.dist(body.eyes, camera.position) < _IN_HIS_HEAD
        ]
        return replace(
            snapshot,
            site_from_stage=self.site_from_stage,
            listener=camera,
            actors=tuple(
                without_head(actor, skeletons[actor.model]) if actor.actor in inside else actor
                for actor in snapshot.actors
            ),
            captions=tuple(
                replace(caption, position=None)
                if caption.position and math.dist(caption.position, camera.position) < _IN_HIS_HEAD
                else caption
                for caption in snapshot.captions
                if not self._thawed_view  # it would hang over what she has come to study
            ),
            aim=None,
            fade=0.0,
            vignette=0.0,
        )

    def _outlook(self, desk: DeskInput) -> Outlook:
        return Outlook(
            self.view,
            self._subject or "",
            frozen=self._thawed_view is not None,
            steering=self._puppeteer.name is not None,
            gamepad=desk.gamepad,
            locked=desk.locked,
            has_evidence=bool(self.visit.venue.site.evidence),
            length=Length.FULL
            if self._help_left == math.inf
            else Length.BRIEF
            if self._help_left > 0
            else Length.WAY_BACK,
        )
