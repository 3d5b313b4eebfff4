"""All that a body does with its gaze, head, face and lips, behind one door."""

import math
from typing import TypeAlias

import numpy as np

from vrguide.bml.actions import Face, Gaze, Head, HeadDirection, Saccade, Speech
from vrguide.bml.timing import Cue, Refusal, Timing
from vrguide.body import solver
from vrguide.body.attention import Attention
from vrguide.body.face import Expressions, face_timing
from vrguide.body.faces import SHAPES, Faces
from vrguide.body.gaze import Gazing, Look
from vrguide.body.gaze_planning import GazePlanner, Outlook
from vrguide.body.head import HeadMovement, head_timing, within_neck
from vrguide.body.lids import Lids
from vrguide.body.rapport import Rapport
from vrguide.body.saccades import Saccades, saccade_timing
from vrguide.body.speaking import Speaking
from vrguide.body.surroundings import Surroundings
from vrguide.body.tracks import follow_all
from vrguide.body.walk import Walk
from vrguide.space import Floats, Point, wrap_angle

DemeanourAction: TypeAlias = Gaze | HeadDirection | Saccade | Head | Face

SPUN = math.radians(30)  # a body that turns further in a tick was put down so
SLOW_PURSUIT = math.radians(10)  # a second
CHEST_NODS = 0.08  # share of a nod


class Demeanour:
    def __init__(
        self, name: str, yaw: float, surroundings: Surroundings, random: np.random.Generator, faces: Faces
    ) -> None:
        self.gaze_planner, self._faces = GazePlanner(surroundings), faces
        self._attention, self._gazing = Attention(name, surroundings, random), Gazing(yaw)
        self._saccades, self._lids = Saccades(random), Lids(random)
        self._rapport = Rapport(random.spawn(1)[0])
        self._expressions = Expressions(self._faces)
        self._tracks: list[HeadMovement | Speaking] = []
        self.speaking = False
        self._time, self._idle = 0.0, 1.0
        self._pending_turn = 0.0  # what the feet have yet to make

    @property
    def direction(self) -> tuple[float, float]:
        """The head's yaw in the site and its elevation, without its nods and shakes."""
        yaw, pitch, _ = self._gazing.head
        return yaw, -pitch

    def rest_target(self) -> str | None:
        return self._attention.rest_target()

    def rest_point(self) -> Point | None:
        """Where he looks at rest: as a rule, at his listener."""
        return self._attention.rest_point()

    def plan(self, time: float, action: DemeanourAction, eyes: Point, yaw: float) -> Timing | Refusal:
        """For a body whose hips have that `yaw`."""
        match action:
            case Head():
                return head_timing(action)
            case Face():
                return face_timing(action, self._faces)
            case Saccade():
                return saccade_timing(action)
        return self.gaze_planner.plan(action, time, Outlook(eyes, yaw, self._pending_turn, self.direction))

    def begin(self, time: float, cue: Cue) -> None:
        """Takes any cue, and ignores those of other parts of the body."""
        match action := cue.action:
            case Gaze() | HeadDirection():
                self._attention.begin(cue, action)
            case Saccade():
                self._saccades.begin(time, cue, action)
            case Head():
                self._tracks.append(HeadMovement(cue, action))
            case Face():
                self._expressions.begin(time, cue, action)
            case Speech() if cue.utterance:
                self._tracks.append(Speaking(cue, cue.utterance, self._faces))
                self.speaking = True

    def end(self, time: float, cue: Cue) -> None:
        self._attention.end(time, cue)
        self._saccades.end(cue)
        self._expressions.end(time, cue)
        for track in self._tracks:
            if track.cue is cue:
                track.halt(time)

    def step(
        self,
        time: float,
        elapsed: float,
        eyes: Point,
        yaw: float,
        walk: Walk | None,
        stepping: bool,
        idle: float,
    ) -> bool:
        """Says whether his eyes follow something that moves.

        `idle`, from 0 to 1, scales every movement that no behaviour asks for, but for blinks.
        """
        self._time, self._idle, self._pending_turn, attention = time, idle, 0.0, self._attention
        if count := len(self._tracks):
            follow_all(time, self._tracks)
            if len(self._tracks) < count:
                self.speaking = any(isinstance(track, Speaking) for track in self._tracks)
        self._expressions.step(time)
        if abs(spin := yaw - self._gazing.yaw) > SPUN:
            self._gazing.spin(spin)
            attention.forget_way_back()
        attention.step(time, eyes, yaw, walk)
        self._gazing.turn_spine(elapsed, yaw, attention.foci, attention.stiffness(time, stepping))
        settled = attention.settled(time)
        dart = self._saccades.step(time, settled, idle * attention.unrest)
        distance = attention.contact(eyes) if settled and idle else math.inf
        if distance < math.inf and self._saccades.directed(time):
            distance = math.inf
        dart = self._rapport.step(time, elapsed, distance, self.speaking, idle) or dart
        large_shift = self._gazing.turn_eyes(elapsed, eyes, dart)
        self._lids.step(time, large_shift, self._expressions.blinking(time))
        return self._gazing.pursuit > SLOW_PURSUIT * elapsed

    def turn(self, heading: float, pointing: bool) -> float:
        """How far from `heading` the feet of a standing body should turn. Call it after `step`.

        He does not turn back to his rest target while he is `pointing`.
        """
        turn = self._attention.turn(self._time, self._gazing.yaw, heading, pointing)
        self._pending_turn = wrap_angle(heading + turn - self._gazing.yaw)
        return turn

    def look(self, time: float, *, fine: bool = True) -> Look:
        """For any time until the next step. Unless `fine`, it may lack the stirrings that go with talk."""
        look = self._gazing.after(time - self._time)
        if not (fine or HeadMovement in map(type, self._tracks)):
            return look
        motions = self._expressions.motions(time)
        drift = self._rapport.head(time, time - self._time)
        if not (self._tracks or drift or motions):
            return look
        yaw, pitch, roll, left, up = motions or (0.0, 0.0, 0.0, 0.0, 0.0)
        if drift:
            yaw, pitch, roll = yaw + drift[0], pitch + drift[1], roll + drift[2]
        for track in self._tracks:
            turn, nod, tilt = (
                track.head(time, self._idle) if isinstance(track, Speaking) else track.head(time)
            )
            yaw, pitch, roll = yaw + turn, pitch + nod, roll + tilt
        waist, chest, neck, (head_yaw, head_pitch, head_roll), point, eyes_left, eyes_up = look
        yaw, pitch, roll = within_neck(
            (head_yaw - self._gazing.yaw - chest[0], head_pitch - chest[1], head_roll - chest[2]),
            (yaw, pitch, roll),
        )
        chest = chest[0], chest[1] + CHEST_NODS * pitch, chest[2]
        head = head_yaw + yaw, head_pitch + pitch, head_roll + roll
        return Look(waist, chest, neck, head, point, eyes_left + left, eyes_up + up)

    def pose_face(self, time: float, look: Look, lowered: float, offsets: Floats, posed: Floats) -> Floats:
        """Turns the eyes of a posed head, `lowered` by that angle, and gives the ARKit weights."""
        (x, y, z), up = look.point, look.up - lowered
        point = float(x), float(y), float(z)  # whole numbers would have the solver compiled again
        eyes = solver.pose_eyes(offsets, posed, point, look.left, up)
        face = self._expressions.at(time)[:SHAPES].copy()
        self._rapport.shape_face(time, face)
        for track in self._tracks:  # speech comes last, so that no expression keeps the lips apart
            if isinstance(track, Speaking):
                track.shape_face(time, self._idle, face)
        self._lids.shape_face(time, eyes, face)
        return face
