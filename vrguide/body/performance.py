"""The gestures that a body is showing, or still letting go of."""

import math
from collections.abc import Collection

import numpy as np

from vrguide.bml.actions import Gesture, Pointing
from vrguide.bml.timing import Cue
from vrguide.body.arms import RELEASE, SIDES, ArmTrack, Chest, move_towards, raised
from vrguide.body.curves import Approach
from vrguide.body.gesturing import Gesturing
from vrguide.body.pointing import PointingArm
from vrguide.body.repertoire import Repertoire
from vrguide.body.skeleton import Skeleton
from vrguide.body.surroundings import Surroundings
from vrguide.body.tracks import READY, RELAX, follow_all
from vrguide.space import Floats, Point

SLOW_TARGET, TELEPORT = 0.1, 9.0  # m/s
POISE_SECONDS = 3.5
LEAST_POISE = 1e-3  # that shows
SPEECH_PAUSE = 0.6  # seconds of silence that do not end a turn at speaking
POISE_STIFFNESS = {True: 8.0, False: 4.0}  # rising, and sinking


class Performance:
    def __init__(
        self,
        skeleton: Skeleton,
        repertoire: Repertoire,
        surroundings: Surroundings,
        random: np.random.Generator,
    ) -> None:
        self._skeleton, self._repertoire, self._surroundings = skeleton, repertoire, surroundings
        self._random = random
        self._tracks: list[ArmTrack] = []  # in the order they began
        self._poise = {1.0: Approach(), -1.0: Approach()}  # how far each arm waits at the ready
        self._gestured = {1.0: -math.inf, -1.0: -math.inf}
        self._spoke = -math.inf

    def begin(self, time: float, cue: Cue) -> None:
        action, repertoire = cue.action, self._repertoire
        match action:
            case Gesture():
                entry = repertoire.gestures[action.lexeme]
                form = int(self._random.integers(len(entry.forms)))
                sides = SIDES[action.hand or entry.hands[0]]
                for side in sides:
                    track = Gesturing(cue, side, entry, form, action, len(sides), self._random)
                    self._take_arm(time, track)
            case Pointing() if target := self._surroundings.sight(action.target):
                for side in SIDES[action.hand or "RIGHT_HAND"]:
                    self._take_arm(time, self._pointing_arm(cue, side, target))

    def end(self, time: float, cue: Cue) -> None:
        for track in self._tracks:
            if track.cue is cue:
                track.halt(time)

    def step(self, time: float, elapsed: float, walking: bool, speaking: bool) -> bool:
        """Says whether an arm points at something that moves."""
        stirs = False
        if speaking:
            self._spoke = time
        if self._tracks:
            follow_all(time, self._tracks)
            for arm in self.pointing(time):
                stirs |= self._keep_aim(time, elapsed, arm) > SLOW_TARGET * elapsed
            for track in self._tracks:
                if READY < track.phase(time) < RELAX:
                    self._gestured[track.side] = time
        # A speaker who has raised a hand keeps it half up for the next gesture.
        has_the_turn = not walking and time < self._spoke + SPEECH_PAUSE
        for side, poise in self._poise.items():
            waits = has_the_turn and time < self._gestured[side] + POISE_SECONDS
            if waits != poise.goal:
                poise.aim(time, float(waits), POISE_STIFFNESS[waits])
        return stirs

    def pointing(self, time: float) -> list[PointingArm]:
        """The arms that point, or are on their way to."""
        if not self._tracks:
            return []
        return [t for t in self._tracks if type(t) is PointingArm and t.playing and t.phase(time) < RELAX]

    def beats(self, lexemes: Collection[str], since: float, until: float) -> list[tuple[str, float, float]]:
        beats = []
        for track in self._tracks:
            action = track.cue.action
            if isinstance(action, Gesture) and action.lexeme in lexemes and track.playing:
                assert isinstance(track, Gesturing)
                beats += [
                    (action.lexeme, track.side, time) for time in track.beats() if since < time <= until
                ]
        return beats

    def move_arms(self, time: float, chest: Chest, left: Floats, right: Floats, pointing: bool) -> None:
        for side, arm in ((1.0, left), (-1.0, right)):
            if (poise := self._poise[side].at(time)) > LEAST_POISE:
                move_towards(arm, raised(self._repertoire.poised, chest.clearance), poise)
        for track in self._tracks:
            if pointing or not isinstance(track, PointingArm):
                track.lay_over(time, chest, left if track.side > 0 else right)

    def _pointing_arm(self, cue: Cue, side: float, target: Point) -> PointingArm:
        return PointingArm(cue, side, target, self._skeleton, self._repertoire.hands["index"])

    def _keep_aim(self, time: float, elapsed: float, arm: PointingArm) -> float:
        """Follows a target that moves, and swings over to one that has teleported. Gives the metres."""
        action = arm.cue.action
        target = (isinstance(action, Pointing) and self._surroundings.sight(action.target)) or arm.target
        if (moved := math.dist(target, arm.target)) <= TELEPORT * elapsed:
            arm.target = target
        else:
            arm.halt(time, hold=RELEASE)
            anew = self._pointing_arm(arm.cue, arm.side, target)
            anew.entered = time
            self._tracks.append(anew)
        return moved

    def _take_arm(self, time: float, track: ArmTrack) -> None:
        """The arm stays where it is, instead of sinking, until the new behaviour has taken it over."""
        for earlier in self._tracks:
            if earlier.side == track.side:
                earlier.halt(time, hold=track.lingering)
        self._tracks.append(track)
