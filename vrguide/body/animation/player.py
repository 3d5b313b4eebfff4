"""The clips that a body plays, and how they share it with its legs and its gaze."""

import itertools
import math
from collections.abc import Callable, Sequence

import numpy as np

from vrguide.bml.actions import STROKED, Animation, Gaze, HeadDirection, Locomotion
from vrguide.bml.timing import Cue, Phase, Timing
from vrguide.body import bones
from vrguide.body.animation.clip import WIDTH, clip_key
from vrguide.body.animation.layer import Blend, lay_over
from vrguide.body.animation.playing import Playing
from vrguide.body.clips import LOOPS
from vrguide.body.curves import Spring, ease, mix
from vrguide.body.locomotion import Walker
from vrguide.body.skeleton import Skeleton
from vrguide.body.surroundings import Surroundings
from vrguide.body.tracks import STROKE_END, hold, movement
from vrguide.space import ORIGIN, Floats, Point, as_point, rotate, wrap_angle

GAZE_STIFFNESS = 12.0
GLANCE = (math.radians(15), math.radians(35))  # from the head's direction, the eyes let go of a resting gaze
_TOES = (bones.LEFT + bones.TOES, bones.RIGHT + bones.TOES)


class Player:
    def __init__(self, skeleton: Skeleton, walker: Walker, surroundings: Surroundings) -> None:
        self._skeleton, self._walker, self._surroundings = skeleton, walker, surroundings
        self.playing: list[Playing] = []  # in the order they began
        self._carrying: Playing | None = None  # the one that moves his legs
        self._settling: Playing | None = None  # and the one that did
        self._gaze, self._shifted, self._time = Spring(), False, 0.0

    def has(self, action: Animation) -> bool:
        return clip_key(action.name) in self._skeleton.clips

    def plan(self, action: Animation) -> Timing:
        """A loop goes on through its hold, for as long as that is made."""
        clip = self._skeleton.clips[clip_key(action.name)]
        seconds = [(end - start) / action.speed for start, end in itertools.pairwise(clip.points)]
        phases = [movement(each) if each else hold(0.0) for each in seconds]
        if action.loop:
            phases = [Phase(each, each, each) for each in seconds]
            phases[int(STROKE_END)] = hold(seconds[int(STROKE_END)] + (LOOPS - 1) * sum(seconds))
        return Timing(action, STROKED, tuple(phases), clip.claims)

    def follow(
        self, time: float, new: Sequence[Cue], cues: Sequence[Cue], pose: Callable[[], Floats]
    ) -> bool:
        """Takes up the `new` ones among the playing `cues`. Says whether a clip now needs him on his feet."""
        for each in self.playing:
            walks = each is self._carrying and any(isinstance(cue.action, Locomotion) for cue in new)
            if walks or each.cue not in cues:
                self._finish(time, each)
        self._shifted = self._shifted and bool(self.playing)
        for action in (cue.action for cue in new):
            self._shifted |= isinstance(action, HeadDirection) or (isinstance(action, Gaze) and action.shift)
        carrying = self._carrying
        for cue in new:
            if isinstance(cue.action, Animation):
                self._begin(time, cue, cue.action, pose)
        return self._carrying not in (None, carrying)

    def step(self, time: float, elapsed: float, cues: Sequence[Cue]) -> None:
        """Call it while any is `playing`, before the legs are asked where he is."""
        self._time, self.playing = time, [each for each in self.playing if not each.is_over(time)]
        gazes = (isinstance(cue.action, Gaze) and time < cue.times.get("relax", 0) for cue in cues)
        self._gaze.step(float(self._shifted or any(gazes)), GAZE_STIFFNESS, elapsed)
        for each in self.playing:
            each.follow(time)
        if carrying := self._carrying:
            carrying.step(time, self._surroundings.ground)
            if carrying.arrived(time):
                self._walker.place(time, carrying.spot, carrying.heading(time))
        if self._settling not in self.playing:
            self._settling = None
        if not self.playing:
            self._gaze, self._shifted = Spring(), False

    def position(self, legs: Point) -> Point:
        """Where he is, given where his own legs stand."""
        if self._carrying or not self._settling:
            return self._carrying.spot if self._carrying else legs
        share = self._settling.settled(self._time)
        return as_point([mix(a, b, share) for a, b in zip(self._settling.spot, legs, strict=True)])

    def eyes(self, standing: Point) -> Point:
        for each in (self._settling, self._carrying):
            standing = each.eyes(self._time, standing) if each else standing
        return standing

    def seconds_to_step(self, time: float) -> float:
        if self._carrying:
            return max(self._carrying.cue.times["end"] - time, 1e-3)
        return self._settling.seconds_left(time) if self._settling else 0.0

    def place(self, time: float, position: Point, yaw: float) -> None:
        """He has been put elsewhere."""
        self.playing = [each for each in self.playing if each.playing or not each.clip.moves_legs]
        self._settling = None
        if self._carrying:
            self._carrying.move(position, wrap_angle(yaw - self._carrying.heading(time)))

    def lay_over(self, time: float, posed: Floats, direction: tuple[float, float]) -> None:
        """`direction` is the head's yaw and elevation without its nods."""
        gaze, unnodded = self._gaze.after(time - self._time), (float(direction[0]), -float(direction[1]))
        for each in self.playing:
            frame, blend = each.at(time, gaze, unnodded)
            lay_over(self._skeleton.offsets, posed, frame, each.clip.moved, blend)

    def sight(self, time: float, posed: Floats, point: Point) -> Point:
        """The eyes go with a head that a clip turns away, unless a gaze holds them on `point`."""
        x, y, z, *turn = posed[bones.LEFT + bones.EYE].tolist()
        ahead, way = np.array(rotate(tuple(turn), (0.0, 0.0, 1.0))), np.subtract(point, (x, y, z))
        distance = max(math.hypot(*way), 1e-6)
        angle = math.acos(min(max(ahead @ way / distance, -1.0), 1.0))
        share = max(each.share(time) * each.clip.moved[bones.HEAD] for each in self.playing)
        share *= (1 - self._gaze.value) * ease((angle - GLANCE[0]) / (GLANCE[1] - GLANCE[0]))
        return as_point(point + share * (ahead * distance - way))

    def _begin(self, time: float, cue: Cue, action: Animation, pose: Callable[[], Floats]) -> None:
        clip = self._skeleton.clips[clip_key(action.name)]
        if clip.moves_legs and self._carrying:
            self._finish(time, self._carrying)
        feet, yaw = self._walker.legs.root(time)
        playing = Playing(cue, action, clip, self.position(feet), float(yaw))
        if clip.moves_legs:
            left, right = (as_point(row[:3]) for row in pose()[list(_TOES)])
            playing.stand_on((left, right))
            self._carrying = playing
        self.playing.append(playing)

    def _finish(self, time: float, playing: Playing) -> None:
        """His own legs are put so that the foot that bears him need not move."""
        if not playing.playing:
            return
        support, (x, _, z) = playing.finish(time)
        if playing is self._carrying:
            walker, yaw = self._walker, playing.heading(time)
            walker.place(time, playing.spot, yaw)
            foot = walker.legs.feet(time)[support]
            ball = self._skeleton.foot.ball
            east, south = foot.ankle[0] + ball * math.sin(foot.yaw), foot.ankle[2] + ball * math.cos(foot.yaw)
            walker.place(time, self._surroundings.ground.slide(playing.spot, x - east, z - south), yaw)
            self._carrying, self._settling = None, playing


def warm_up() -> None:
    posed, pair = np.tile([0.0, 0, 0, 0, 0, 0, 1], (len(bones.NAMES), 1)), (0.0, 0.0)
    blend = Blend(ORIGIN, 0.0, 0.0, 0.0, pair, pair, pair, 0.0, pair)
    lay_over(np.ones((len(posed), 3)), posed, np.ones(WIDTH), np.zeros(len(posed)), blend)
