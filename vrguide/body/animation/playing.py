"""One clip as it plays: its time, where its space lies in the site, and how it comes and goes."""

import math

import numpy as np

from vrguide.bml.actions import STROKED, Animation
from vrguide.bml.timing import Cue
from vrguide.body import bones
from vrguide.body.animation.capture import RATE
from vrguide.body.animation.clip import BALLS, EYES, HEADING, PELVIS, Retargeted
from vrguide.body.animation.layer import Blend
from vrguide.body.animation.retarget import BLEND
from vrguide.body.curves import Spring, bump, clamp, ease, glide, mix
from vrguide.body.footing import moved
from vrguide.body.tracks import Track
from vrguide.nav.ground import Ground
from vrguide.space import Floats, Point, as_point, compose, yaw_pitch_rotation

SETTLING = 0.5  # seconds in which he comes to stand after a clip
COASTING = 0.12  # in which the pelvis then loses most of its speed
SEAM = 0.3  # over which a loop's end gives way to its beginning
PUT = 0.02  # metres within which a foot has not moved
GROUND_STIFFNESS = 40.0


class Playing(Track):
    def __init__(self, cue: Cue, action: Animation, clip: Retargeted, feet: Point, yaw: float) -> None:
        super().__init__(cue, STROKED, SETTLING)
        self.clip, self._action, self._start = clip, action, cue.times["start"]
        self._origin, self._yaw = as_point(feet), yaw
        self._from = self.spot = feet  # on walkable ground: where he began, and where he is
        self._rises, self._stepped = (Spring(), Spring()), self._start
        self._ended, self._velocity = math.inf, (0.0, 0.0)
        self._support = 0  # the foot that stays put while he comes into the clip, or out of it
        self._eyes = feet
        self._first_step = 1.0  # the share of his coming in which the other foot takes its place
        self._coming = min(SETTLING if clip.moves_legs else BLEND, clip.seconds / action.speed / 3)

    def stand_on(self, balls: tuple[Point, Point]) -> None:
        """Shifts the clip so that its supporting foot is where that foot is now."""
        frame = self.clip.frame(0.0)
        stays = [self._stays(column) / self._action.speed for column in BALLS]
        self._support = _supporting(frame, self.clip.frame(self._coming))
        self._support = self._support if stays[0] == stays[1] else int(stays[1] > stays[0])
        self._first_step = clamp(0.8 * stays[self._support] / self._coming, 0.5, 1.0)
        (x, _, z), (ball_x, _, ball_z) = balls[self._support], self._in_site(frame, BALLS[self._support])
        self._origin = (self._origin[0] + x - ball_x, self._origin[1], self._origin[2] + z - ball_z)

    def move(self, spot: Point, turn: float) -> None:
        """Puts him there, turned by that angle."""
        east, up, south = (a - b for a, b in zip(self._origin, self.spot, strict=True))
        self._origin = moved((spot[0], spot[1] + up, spot[2]), turn, south, east)
        self._eyes = (spot[0], self._eyes[1] + spot[1] - self.spot[1], spot[2])
        self._from, self.spot, self._yaw = spot, spot, self._yaw + turn

    def arrived(self, time: float) -> bool:
        """Whether nothing shows any more of the legs that he stood on."""
        return time >= self._start + self._coming

    def step(self, time: float, ground: Ground) -> None:
        """Walls and edges hold him back, and the ground carries each foot."""
        frame, elapsed, self._stepped = self._frame(time), time - self._stepped, time
        x, _, z = self._in_site(frame, PELVIS)
        if self.playing:
            coming = glide((time - self._start) / self._coming)
            x, z = mix(self._from[0], x, coming), mix(self._from[2], z, coming)
            before, self.spot = self.spot, ground.slide(self.spot, x - self.spot[0], z - self.spot[2])
            if self.arrived(time):
                east, up, south = self._origin
                self._origin = (east + self.spot[0] - x, up, south + self.spot[2] - z)
            if elapsed > 0:
                self._velocity = (self.spot[0] - before[0]) / elapsed, (self.spot[2] - before[2]) / elapsed
        for rise, column in zip(self._rises, BALLS, strict=True):
            x, _, z = self._in_site(frame, column)
            height = ground.height((x, self.spot[1], z))
            level = (self.spot[1] if height is None else height) - self._origin[1]
            rise.step(level, GROUND_STIFFNESS, min(elapsed, 0.05))
        x, y, z = self._in_site(frame, EYES)
        self._eyes = x, y + self.spot[1] - self._origin[1], z

    def eyes(self, time: float, standing: Point) -> Point:
        """Between the eyes at the last step, given where they would be without the clip."""
        share = ease((time - self._start) / self._coming) * (1 - self.settled(time))
        return as_point([mix(a, b, share) for a, b in zip(standing, self._eyes, strict=True)])

    def heading(self, time: float) -> float:
        return self._yaw + self._frame(time).item(HEADING)

    def finish(self, time: float) -> tuple[int, Point]:
        """Stops it. Gives the foot that he stands on, and where its ball is."""
        self._ended, frame = time, self._frame(time)
        self.halt(time)
        self._support = _supporting(frame, self._frame(time - 0.1))
        return self._support, self._in_site(frame, BALLS[self._support])

    def is_over(self, time: float) -> bool:
        return time >= self._ended + SETTLING

    def seconds_left(self, time: float) -> float:
        """Once it is finished."""
        return max(self._ended + SETTLING - time, 0.0)

    def settled(self, time: float) -> float:
        return glide((time - self._ended) / SETTLING) if time > self._ended else 0.0

    def share(self, time: float) -> float:
        """Of the clip in all that is above the hips."""
        going = self._times[-1] - min(time, self._ended)
        leaving = glide(going / self._coming)
        return glide((time - self._start) / self._coming) * leaving * (1 - self.settled(time))

    def at(self, time: float, gaze: float, direction: tuple[float, float]) -> tuple[Floats, Blend]:
        frame, since = self._frame(time), max(time - self._ended, 0.0)
        coming, going = (min(time, self._ended) - self._start) / self._coming, since / SETTLING
        legs = ease(coming) * (1 - ease(going))
        if 0 < coming < 1:  # its travel is taken up sooner than its pose, or he would lurch to catch up
            way = slice(PELVIS, PELVIS + 3, 2)
            first = self.clip.frames[0, way]
            frame[way] = first + (frame[way] - first) * (1 - (1 - coming) ** 3) / ease(coming)
        if since:
            coasted = COASTING * (1 - math.exp(-since / COASTING))
            east, _, south = moved((0.0, 0.0, 0.0), -self._yaw, self._velocity[1], self._velocity[0])
            frame[PELVIS] += east * coasted
            frame[PELVIS + 2] += south * coasted
        step = coming / self._first_step
        stepping = (ease(step) * (1 - ease(going)), bump(step) * (not since) + bump(going))
        staying = (ease(4 * coming) * (1 - ease(going)), 0.0)
        left, right = (stepping, staying) if self._support else (staying, stepping)
        left_rise, right_rise = (rise.after(time - self._stepped) for rise in self._rises)
        feet, steps = zip(left, right, strict=True)
        trunk, rises = self.share(time), (left_rise, right_rise)
        return frame, Blend(self._origin, self._yaw, trunk, legs, feet, steps, rises, gaze, direction)

    def _frame(self, time: float) -> Floats:
        """A loop keeps its speed. Any other clip meets the times of its sync points."""
        clip, time = self.clip, min(time, self._ended)
        if not self._action.loop:
            phase = clamp(self.phase(time), 0.0, len(clip.points) - 1 - 1e-9)
            return clip.frame(mix(clip.points[int(phase)], clip.points[int(phase) + 1], phase % 1))
        laps, seconds = divmod(max(time - self._start, 0.0) * self._action.speed, clip.seconds)
        frame = clip.frame(seconds)
        if laps:
            frame += clip.seam * (1 - ease(seconds / min(SEAM, clip.seconds)))
            _go_round(frame, clip.lap, int(laps))
        return frame

    def _stays(self, column: int) -> float:
        """For how many of the clip's first seconds a ball stays put on the ground."""
        frames = self.clip.frames[: int(SETTLING * RATE), column : column + 3]
        on_ground = bool(min(self.clip.frames[0, ball + 1] for ball in BALLS) + PUT > frames[0, 1])
        return float(np.cumprod(np.linalg.norm(frames - frames[0], axis=1) < PUT).sum()) * on_ground / RATE

    def _in_site(self, frame: Floats, column: int) -> Point:
        left, up, ahead = frame[column : column + 3].tolist()
        x, y, z = moved(self._origin, self._yaw, ahead, left)
        return x, y + up, z


def _supporting(frame: Floats, nearby: Floats) -> int:
    """The foot that is lower and moves less between the two frames."""
    left, right = (frame[c + 1] + math.dist(frame[c : c + 3], nearby[c : c + 3]) for c in BALLS)
    return int(right < left)


def _go_round(frame: Floats, lap: tuple[float, float, float], laps: int) -> None:
    """Moves a frame on by so many rounds. The map is the complex plane of south + i east."""
    turn, way = complex(math.cos(lap[2]), math.sin(lap[2])), complex(lap[1], lap[0])
    gone = way * laps if abs(turn - 1) < 1e-9 else way * (turn**laps - 1) / (turn - 1)
    for column in (PELVIS, *BALLS, EYES):
        place = gone + turn**laps * complex(frame[column + 2], frame[column])
        frame[column], frame[column + 2] = place.imag, place.real
    yaw = lap[2] * laps
    frame[HEADING] += yaw
    for bone in (bones.HIPS, bones.LEFT + bones.FOOT, bones.RIGHT + bones.FOOT):
        frame[4 * bone : 4 * bone + 4] = compose(
            yaw_pitch_rotation(yaw), tuple(frame[4 * bone : 4 * bone + 4])
        )
