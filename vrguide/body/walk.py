"""One locomotion behaviour: follows a route to its target and tells the legs what each step should do."""

import math

from vrguide.bml.actions import Locomotion
from vrguide.body.avoidance import FORESIGHT, NARROW_GAP, POLITE_GAP, gap_to
from vrguide.body.curves import clamp
from vrguide.body.gaits import FASTEST, SLOWEST, gait_for
from vrguide.body.legs import LEAST_TURN, TURN_STEP_SECONDS, Legs, Move, turn_seconds
from vrguide.body.passing import Passing
from vrguide.body.path import Path
from vrguide.body.placing import FULL_STEP
from vrguide.body.surroundings import Surroundings
from vrguide.body.traffic import Passer
from vrguide.space import Point, flat_distance, wrap_angle, yaw_towards

# A metre's climb takes as long as so many metres on the level, for a leg of usual length; and covers so many.
STAIR_WAY, STAIR_RUN = 3.7, 1.7

TALKING_DISTANCE = 1.4
ARRIVED, NEAR_ENOUGH = 0.05, 0.5  # the second serves for a goal that cannot be stood on
SHUFFLE = 0.4  # a goal so near is stepped to without turning
WISH_AHEAD = 1.2
PROSPECT = 2.5  # metres along the route, where he looks
CLOSE = 0.7
TARGET_MOVED = 0.3
# Seconds without getting nearer, after which he looks for a new route, and gives up.
REROUTE_AFTER, PATIENCE = 1.5, 8.0
LONGEST_CHASE = 60.0  # seconds beyond twice the first estimate
BRAKED = 0.6  # a step that is this share of the one before stops him in comfort
SPARE_SECONDS = 0.4  # by which he aims to be early


class Walk:
    def __init__(
        self, action: Locomotion, goal: Point, legs: Legs, size: float, surroundings: Surroundings
    ) -> None:
        self._action, self._legs, self._surroundings = action, legs, surroundings
        self._gait = gait_for(action.manner, action.speed, size)
        self._steps_left = action.steps or (1 if self._gait.halting else math.inf)
        self._must_jump = self._gait.kind == "jump"  # on the spot, if he is there already
        to_person = action.target in surroundings.people()
        self._proximity = TALKING_DISTANCE * to_person if action.proximity is None else action.proximity
        faces_it = (to_person or self._proximity) and action.yaw is None
        self._facing, self._yaw = action.facing or (action.target if faces_it else None), action.yaw
        self._progress = self._furthest = self._stop = 0.0  # metres along the path
        self._route_to(goal)
        self.stopping = False  # no more ground is to be covered
        self.company: Point | None = None  # the feet of someone he waits for or squeezes past
        self._seconds = 0.0  # since it began
        self._gained = self._routed = 0.0  # when he last got nearer, and last looked for a route
        self._longest = 2 * self.seconds_left() + LONGEST_CHASE
        self._passing = Passing(surroundings.ground, legs, size)

    @property
    def _step(self) -> float:
        return self._gait.step

    @property
    def wish(self) -> float:
        return self._passing.wish

    @property
    def held_up(self) -> bool:
        return self._passing.held_up

    @property
    def reachable(self) -> bool:
        return self._path.complete or math.dist(self._path.end, self._goal) <= self._proximity + NEAR_ENOUGH

    @property
    def remaining(self) -> float:
        return 0.0 if self.stopping or self._stop < self._progress else self._stop - self._progress

    def ahead(self, distance: float) -> Point:
        """The place so far along the route from the latest step."""
        return self._path.at(self._progress + distance)

    def seconds_left(self) -> float:
        """From the start of the next step until he stands still."""
        legs, gait, remaining, step_seconds = self._legs, self._gait, self.remaining, self._gait.seconds
        if remaining < ARRIVED or self._steps_left <= 0:
            return self._must_jump * step_seconds + turn_seconds(
                wrap_angle(self.final_yaw(legs.waypoint, legs.heading) - legs.heading)
            )
        stop = self._path.at(self._stop)
        closing = 0.0 if gait.kind == "jump" else max(step_seconds, TURN_STEP_SECONDS)
        if remaining < SHUFFLE and legs.advance < SHUFFLE:
            last_turn = wrap_angle(self.final_yaw(stop, legs.heading) - legs.heading)
            return step_seconds + max(turn_seconds(last_turn), closing)
        course = yaw_towards(legs.waypoint, self.ahead(self._step))
        first_yaw = self._sidling_yaw() if gait.sidling else course
        setting_off = wrap_angle(first_yaw - legs.heading)
        last_course = first_yaw if gait.sidling else yaw_towards(self._path.at(self._stop - self._step), stop)
        last_turn = wrap_angle(self.final_yaw(stop, last_course) - last_course)
        climb = self._path.climb(self._progress, self._stop)
        way = remaining + max(STAIR_WAY * gait.size - STAIR_RUN, 1.0) * climb
        steps = min(gait.steps(way, course - first_yaw, legs.advance), self._steps_left)
        if gait.halting:
            step_seconds, closing = step_seconds + closing, 0.0
        turning = turn_seconds(setting_off) * (1.0 if gait.kind == "jump" else abs(setting_off) / math.tau)
        return steps * step_seconds + turning + max(turn_seconds(last_turn), closing)

    def fit(self, seconds: float) -> None:
        """Takes the lowest speed at which he stands still within that time."""
        slow, fast, manner, size = SLOWEST, FASTEST, self._action.manner, self._gait.size
        while fast - slow > 0.02:
            self._gait = gait_for(manner, speed := (slow + fast) / 2, size)
            slow, fast = (speed, fast) if self.seconds_left() > seconds - SPARE_SECONDS else (slow, speed)
        self._gait = gait_for(manner, fast, size)
        self._longest = 2 * self.seconds_left() + LONGEST_CHASE

    def abandon(self) -> None:
        """Stops as soon as he can in comfort."""
        self._facing, self._yaw, self._longest, self._must_jump = None, None, 0.0, False

    def steer(self, time: float, seconds: float, passers: list[Passer]) -> Move:
        """The next step, `seconds` after the walk began."""
        self._seconds = seconds
        here, heading = self._legs.waypoint, self._legs.heading
        gait, self.company = self._gait, None
        step_seconds = gait.seconds if gait.kind == "walk" else TURN_STEP_SECONDS
        if gait.halting and self._legs.advance:
            return Move(heading, seconds=step_seconds)
        if not self.stopping:
            self._follow_target()
            self._come_to(self._path.nearest(here, self._progress, self._progress + 2 * self._step))
            stop = self._free_stop(
                [p.intent.bound for p in passers if p.intent.wish is None and not p.moving]
            )
            left = self._distance_left(here, stop)
            self.stopping = self._is_over(left)
            if not self.stopping:
                move = self._towards(time, here, stop, left, passers)
                nearest = passers and min([(flat_distance(p.at, here), p.at) for p in passers])[1]
                if nearest and (move is None or gap_to(nearest, here, move.course, self._step) < CLOSE):
                    self.company = nearest
                return move or Move(heading, seconds=step_seconds)
        if self._must_jump:
            return Move(heading, kind="jump")
        return Move(self.final_yaw(here, heading), seconds=step_seconds)

    def count_step(self) -> None:
        """The legs have taken a step that covers ground, or a jump."""
        self._steps_left -= 1
        self._must_jump = False

    def _route_to(self, goal: Point) -> None:
        ground, here = self._surroundings.ground, self._legs.waypoint
        self._goal, self._path = goal, Path(ground.route(here, goal, step_free=self._action.step_free))
        short = max(self._proximity - flat_distance(self._path.end, goal), 0.0)
        self._furthest, self._stop = 0.0, max(self._path.length - short, 0.0)
        self._come_to(0.0)

    def _come_to(self, progress: float) -> None:
        self._progress = progress
        self._on_route, far = self.ahead(0.0), self.ahead(PROSPECT)
        self.prospect = far, far[1] - self._on_route[1]  # with its height above him

    def _follow_target(self) -> None:
        goal = self._surroundings.place(self._action.target)
        if goal is None:
            self.abandon()
            return
        moved = math.dist(goal, self._goal) > max(TARGET_MOVED, 0.15 * self.remaining)
        if moved or self._seconds - max(self._gained, self._routed) > REROUTE_AFTER:
            self._route_to(goal)
            self._routed = self._seconds

    def _free_stop(self, people: list[Point]) -> float:
        """The stop, or the nearest place before it where nobody stands."""
        stop, gap = self._stop, clamp(self._proximity - ARRIVED, NARROW_GAP, POLITE_GAP)
        while people and stop > self._progress:
            place = self._path.at(stop)
            if all(flat_distance(at, place) >= gap for at in people):
                break
            stop -= ARRIVED
        return stop

    def _distance_left(self, here: Point, stop: float) -> float:
        if stop <= self._progress and (stop < self._stop or self._proximity):
            return 0.0
        return max(stop - self._progress, flat_distance(here, self._path.at(stop)))

    def _is_over(self, left: float) -> bool:
        if self._progress > self._furthest + ARRIVED:
            self._furthest, self._gained = self._progress, self._seconds
        stalled = self._seconds - self._gained
        out_of_time = self._seconds > self._longest and self._legs.advance < 0.7 * self._walking_step()
        done = left < ARRIVED or self._steps_left <= 0
        return done or out_of_time or stalled > (REROUTE_AFTER if left < NEAR_ENOUGH else PATIENCE)

    def _walking_step(self) -> float:
        return min(self._step, FULL_STEP * self._gait.size) if self._gait.kind == "run" else self._step

    def _towards(
        self, time: float, here: Point, stop: float, left: float, passers: list[Passer]
    ) -> Move | None:
        legs, gait = self._legs, self._gait
        step = gait.length(left, yaw_towards(here, self.ahead(self._step)) - legs.heading)
        if self._seconds > self._longest:
            step = min(step, max(BRAKED * legs.advance, self._walking_step() / 2))
        elif gait.kind == "jump" or gait.halting:
            step = left / math.ceil(left / step)
        elif left < 3 * step:  # the last steps share what is left, and the very last is the shortest
            steps = math.ceil(left / step + 0.25)
            step = left if left < 0.75 * step else min(left / (steps - 0.25), step)
        astray = flat_distance(here, self._on_route)
        lead = min(max(step, 0.5) + 3 * astray, stop - self._progress)
        wanted = yaw_towards(here, self.ahead(lead))

        straight = max(self._straight_ahead(here, wanted, left), step)  # the next corner hides those beyond
        self._passing.wish = yaw_towards(here, self.ahead(min(WISH_AHEAD, stop - self._progress)))
        if move := self._passing.let_by(time, passers):
            self._gained = max(self._gained, self._seconds - REROUTE_AFTER)
            return move
        stalled = self._seconds - self._gained
        chosen = self._passing.choose(time, (wanted, step), gait.seconds, straight, left, stalled, passers)
        if chosen is None:
            return None
        course, step = chosen

        facing = course
        if gait.sidling:
            facing = self._sidling_yaw()
        elif left < SHUFFLE and legs.advance < SHUFFLE:
            facing = legs.heading
        elif (
            course == wanted and gait.kind != "jump" and left > lead + step / 2
        ):  # the feet turn into a bend before the body
            facing += 0.35 * wrap_angle(yaw_towards(self.ahead(lead), self.ahead(lead + step)) - course)
        return Move(facing, course, step, gait.seconds, gait.kind)

    def _straight_ahead(self, here: Point, course: float, left: float) -> float:
        distance = min(left, FORESIGHT)
        while distance > self._step and gap_to(self.ahead(distance), here, course, distance) > NARROW_GAP:
            distance -= self._step / 2
        return distance

    def _sidling_yaw(self) -> float:
        legs = self._legs
        return self.final_yaw(legs.waypoint, legs.heading) if self._facing else legs.heading

    def final_yaw(self, at: Point, otherwise: float) -> float:
        target = self._surroundings.sight(self._facing) if self._facing else None
        yaw = yaw_towards(at, target) if target and flat_distance(at, target) >= SHUFFLE / 2 else self._yaw
        if yaw is None or self._out_of_patience():
            return otherwise
        return yaw if yaw == self._yaw or abs(wrap_angle(yaw - otherwise)) >= LEAST_TURN else otherwise

    def _out_of_patience(self) -> bool:
        """Someone who keeps circling him must not keep the walk from ending."""
        return self._seconds - self._gained > PATIENCE + 2 * turn_seconds(math.pi)
