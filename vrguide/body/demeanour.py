"""All that a body does with its gaze, head, face and lips, behind one door."""

from typing import TypeAlias

import numpy as np

from vrguide.bml.actions import Face, Gaze, Head, HeadDirection, Saccade, Speech
from vrguide.bml.timing import Cue, Refusal, Timing
from vrguide.body import bones, solver
from vrguide.body.attention import Attention, gaze_timing
from vrguide.body.face import Expression, Lids, face_timing
from vrguide.body.faces import standard_faces
from vrguide.body.footing import moved
from vrguide.body.gaze import Gazing, Look
from vrguide.body.head import HeadMovement, head_timing
from vrguide.body.refusals import unknown_target, unknown_word
from vrguide.body.speaking import Speaking
from vrguide.body.surroundings import Surroundings
from vrguide.body.tracks import Track
from vrguide.body.walk import Walk
from vrguide.space import Floats, Point, wrap_angle, yaw_towards

DemeanourAction: TypeAlias = Gaze | HeadDirection | Saccade | Head | Face


class Demeanour:
    def __init__(
        self, name: str, position: Point, yaw: float, surroundings: Surroundings, random: np.random.Generator
    ) -> None:
        self._surroundings, self._faces = surroundings, standard_faces()
        self._attention = Attention(surroundings)
        self._gazing = Gazing(yaw, moved(position, yaw, 5.0, 0.0), random)
        self._lids = Lids(random)
        self._tracks: list[Track] = []
        self._time = 0.0

    @property
    def direction(self) -> tuple[float, float]:
        """The head's yaw in the site and its elevation, without its nods and shakes."""
        return self._gazing.head.value, self._gazing.elevation.value

    @property
    def speaking(self) -> bool:
        return any(isinstance(track, Speaking) for track in self._tracks)

    def rest_point(self) -> Point | None:
        """Where he looks at rest: as a rule, at his listener."""
        return self._attention.rest_point()

    def plan(self, action: DemeanourAction, eyes: Point, yaw: float) -> Timing | Refusal:
        """For a body whose hips have that `yaw`."""
        if isinstance(action, Head):
            return head_timing(action)
        if isinstance(action, Face):
            if action.parts[0].lexeme not in self._faces.lexemes:
                return unknown_word("face lexeme", action.parts[0].lexeme, self._faces.lexemes)
            return face_timing(action)
        target = self._surroundings.sight(action.target)
        if target is None:
            return unknown_target(action.target)
        direction = yaw_towards(eyes, target) - action.offset[0]
        shift = abs(wrap_angle(direction - self._gazing.head.value))
        return gaze_timing(action, wrap_angle(direction - yaw), shift)

    def begin(self, time: float, cue: Cue) -> None:
        """Takes any cue, and ignores those of other parts of the body."""
        match action := cue.action:
            case Gaze():
                self._attention.begin(cue, action)
            case Head():
                self._tracks.append(HeadMovement(cue, action))
            case Face():
                shapes = self._faces.lexemes[action.parts[0].lexeme]
                self._tracks.append(Expression(cue, shapes * action.amount))
            case Speech() if cue.utterance:
                self._tracks.append(Speaking(cue, cue.utterance, self._faces))

    def end(self, time: float, cue: Cue) -> None:
        self._attention.end(cue)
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
    ) -> None:
        """`idle`, from 0 to 1, scales every movement that no behaviour asks for."""
        self._time = time
        self._tracks = [track for track in self._tracks if not track.is_over(time)]
        for track in self._tracks:
            track.follow(time)
        self._foci = self._attention.foci(time, eyes, yaw, walk, stepping)
        self._lids.step(time, self._gazing.step(time, elapsed, eyes, yaw, *self._foci))

    def turn(self, position: Point, heading: float, pointing: bool) -> float:
        """How far from `heading` the feet of a standing body should turn. Call it after `step`.

        He does not turn back to his rest target while he is `pointing`.
        """
        rest, gaze = self._foci
        return (
            self._attention.turn(self._time, position, heading, rest, gaze) if gaze or not pointing else 0.0
        )

    def look(self, time: float) -> Look:
        """For a time up to one tick after the last step."""
        look = self._gazing.after(time - self._time)
        yaw, pitch, roll = look.head
        for track in self._tracks:
            if isinstance(track, HeadMovement | Speaking):
                turn, nod, tilt = track.head(time)
                yaw, pitch, roll = yaw + turn, pitch + nod, roll + tilt
        return look._replace(head=(yaw, pitch, roll))

    def pose_face(self, time: float, look: Look, lowered: float, offsets: Floats, posed: Floats) -> Floats:
        """Turns the eyes of a posed head, `lowered` by that angle, and gives the ARKit weights."""
        (x, y, z), up = look.point, look.up - lowered
        point = float(x), float(y), float(z)  # whole numbers would have the solver compiled again
        eyes = (
            solver.pose_eye(offsets, posed, bones.LEFT, point, look.left, up),
            solver.pose_eye(offsets, posed, bones.RIGHT, point, look.left, up),
        )
        face = self._faces.rest.copy()
        for kind in (Expression, Speaking):
            for track in self._tracks:
                if isinstance(track, kind):
                    track.shape_face(time, face)
        self._lids.shape_face(time, eyes, face)
        return np.minimum(np.maximum(face, 0.0, out=face), 1.0, out=face)
