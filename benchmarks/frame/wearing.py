"""The product's frame loop as a headset runs it, on a simulated 90 Hz clock, with each stage timed."""

import math
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vrguide.app import loop
from vrguide.app.hosting import House
from vrguide.app.loading import Premises, Programme
from vrguide.frame import FieldOfView, Frame, FrameInput, Hand, Intents, Snapshot, View
from vrguide.render.detail import HIGH
from vrguide.render.work import Work, heaviest
from vrguide.settings import Side
from vrguide.space import Pose, yaw_pitch_rotation
from vrguide.visit.visit import Visit, Witness
from vrguide_devices.audio.outputs import Loopback
from vrguide_devices.offscreen import Offscreen
from vrguide_devices.speech.service import SpeechService

HERTZ = 90
FRAME_MS = 1000 / HERTZ
EYE_SIZE = (2016, 2240)  # what SteamVR asks for a Valve Index
HALF_FIELD = math.radians(50)
_HALF_PUPIL_DISTANCE = 0.032
_HANDS = {Side.LEFT: (-0.2, 0.9, -0.1), Side.RIGHT: (0.2, 0.9, -0.1)}
_HANGING = math.radians(-60)

Conduct = Callable[[float], tuple[Pose, Intents]]  # her head and intents in the next frame, of that length


def without_rasteriser() -> None:
    """Mesa then checks and takes every call, and draws nothing. Call it before the first context is made."""
    os.environ["GALLIUM_NOOP"] = "1"


class Stopwatch:
    """The thread's CPU time inside chosen methods, in each frame."""

    def __init__(self) -> None:
        self.seconds: defaultdict[str, float] = defaultdict(float)

    def watch(self, stage: str, owner: object, method: str) -> None:
        function = getattr(owner, method)

        def timed(*arguments: Any, **named: Any) -> Any:
            began = time.thread_time()
            result = function(*arguments, **named)
            self.seconds[stage] += time.thread_time() - began
            return result

        setattr(owner, method, timed)

    def take(self) -> dict[str, float]:
        taken, self.seconds = self.seconds, defaultdict(float)
        return {stage: seconds * 1000 for stage, seconds in taken.items()}


@dataclass(frozen=True, slots=True)
class Timed:
    """One frame. Times are in milliseconds."""

    snapshot: Snapshot
    cpu: float
    wall: float
    stages: dict[str, float]


class _StereoRig:
    """Two eyes side by side, and two controllers in hands that hang and stir."""

    def __init__(self, target: Offscreen) -> None:
        self.pose: tuple[Pose, Intents] = Pose(), Intents()
        self.seeing = True
        self._target, self._frames = target, 0

    def begin_frame(self) -> Frame:
        (head, intents), (width, height) = self.pose, self._target.size
        field = FieldOfView(-HALF_FIELD, HALF_FIELD, HALF_FIELD, -HALF_FIELD)
        views = tuple(
            View(
                head @ Pose((side * _HALF_PUPIL_DISTANCE, 0.0, 0.0)),
                field,
                self._target.framebuffer,
                (left, 0, width // 2, height),
            )
            for side, left in ((-1, 0), (1, width // 2))
            if self.seeing
        )
        now = self._frames / HERTZ
        turned = yaw_pitch_rotation(0.0, _HANGING + 0.2 * math.sin(2 * now))
        hands = tuple(Hand(side, stage_from_aim=Pose(place, turned)) for side, place in _HANDS.items())
        return Frame(FrameInput(now, head, intents, hands=hands, worn=True), views)

    def end_frame(self, frame: Frame) -> None:
        self._frames += 1


class Wearing:
    """All that `vrguide run --mode vr` puts together, but for OpenXR and the sound card."""

    def __init__(
        self,
        programme: Programme,
        premises: Premises,
        speech: SpeechService,
        witnesses: Sequence[Witness],
        stack: ExitStack,
        eye_size: tuple[int, int] = EYE_SIZE,
    ) -> None:
        self.target = stack.enter_context(Offscreen(2 * eye_size[0], eye_size[1]))
        self.renderer = stack.enter_context(premises.renderer(HIGH))
        self._rig, self._speech, self._stack = _StereoRig(self.target), speech, stack
        self._audio = stack.enter_context(Loopback())
        house = House(programme, premises)
        self._foyer, _ = house.open(
            self._rig, self.renderer, witnesses, None, stack, unattended=False, headset=True
        )
        self.stopwatch = Stopwatch()
        self.stopwatch.watch("foyer and visit", self._foyer, "step")
        self.stopwatch.watch("sound", self._audio, "update")
        self.stopwatch.watch("renderer", self.renderer, "draw")
        self.stopwatch.watch("speech", speech, "request")
        self.loudest, self.heaviest = 0.0, Work()  # sample and frame, so far

    @property
    def visit(self) -> Visit:
        return self._foyer.kiosk.visit

    def frames(self, conduct: Conduct, prompt: Callable[[], None] = lambda: None) -> Iterator[Timed]:
        """`prompt` is timed with each frame. Her own conduct and the card's mixing are not the product's."""
        running = loop.frames(self._rig, self._foyer, self._speech, self._audio, self.renderer, live=True)
        self._stack.callback(running.close)
        while True:
            self._rig.pose = conduct(1 / HERTZ)
            wall, cpu = time.perf_counter(), time.thread_time()
            prompt()
            snapshot = next(running)
            cpu, wall = time.thread_time() - cpu, time.perf_counter() - wall
            self.loudest = max(self.loudest, float(abs(self._audio.render(self._audio.rate // HERTZ)).max()))
            self.heaviest = heaviest(self.heaviest, self.renderer.work)
            yield Timed(snapshot, cpu * 1000, wall * 1000, self.stopwatch.take())

    def picture(self, snapshot: Snapshot) -> NDArray[np.uint8]:
        """Of that snapshot, from where she last was."""
        self.renderer.draw(snapshot, self._rig.begin_frame())
        return self.target.read()

    @contextmanager
    def undrawn(self) -> Iterator[None]:
        """Frames pass with no views meanwhile, since a real rasteriser would take minutes over them."""
        self._rig.seeing = False
        yield
        self._rig.seeing = True
