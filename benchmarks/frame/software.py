"""The tour in a window with no graphics card: python -m benchmarks software

Drawing all of it would take as long as the tour, so a short burst of frames is drawn every few seconds, one
after another and in wall time. The renderer chooses its own level of detail, as in any visit.
"""

import os
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice

from benchmarks.result import Result
from benchmarks.screen import screen
from vrguide.app import loop
from vrguide.app.console import announce
from vrguide.app.hosting import House
from vrguide.app.loading import choose
from vrguide.frame import Frame, FrameInput, View, field_of_view
from vrguide.site.site import Site
from vrguide.space import Point
from vrguide.visit.visitors import Visitor
from vrguide_devices.audio.outputs import Loopback
from vrguide_devices.speech.service import SpeechService
from vrguide_devices.window import Window

_SIZE = (1280, 720)
_RATE = 12  # frames a second of the visit's clock
_UNDRAWN, _SETTLING, _TIMED = 120, 1, 9  # frames. The first drawn makes up for the shadows that were skipped
_LONGEST_TOUR = 1800.0  # seconds


@dataclass(frozen=True, slots=True)
class _Burst:
    stop: str | None
    fps: float
    cpu: float  # seconds a frame, on all threads
    lines: int  # of the picture that is drawn


class _Rig:
    def __init__(self, window: Window) -> None:
        self.visitor: Visitor | None = None
        self.seeing = True
        self._window, self._frames = window, 0

    def begin_frame(self) -> Frame:
        assert self.visitor
        self._window.poll(0.0)
        head, intents = self.visitor.move(1 / _RATE)
        views = (View(head, field_of_view(*_SIZE), 0, (0, 0, *_SIZE)),) if self.seeing else ()
        return Frame(FrameInput(self._frames / _RATE, head, intents), views)

    def end_frame(self, frame: Frame) -> None:
        self._frames += 1
        if frame.views:
            self._window.swap()


def measure() -> Iterator[Result]:
    with screen() as display:
        os.environ["DISPLAY"] = display
        bursts = list(_bursts())
    at_stops = defaultdict(list)
    for burst in bursts:
        if burst.stop:
            at_stops[burst.stop].append(burst.fps)
    stops = {stop: statistics.median(rates) for stop, rates in at_stops.items()}
    work, cpu = "Software GL, 1280x720 window", statistics.median(each.cpu for each in bursts)
    median = statistics.median(each.fps for each in bursts)
    summary = f"{len(bursts)} bursts of {_TIMED} frames; {cpu * 1000:.0f} ms of CPU a frame on all threads"
    by_stop = ", ".join(f"{stop} {fps:.1f}" for stop, fps in stops.items())
    yield Result(f"{work}: median frames a second", median, 12, (summary,), at_least=True)
    yield Result(f"{work}: at the slowest stop", min(stops.values()), 8, (by_stop,), at_least=True)
    yield Result(f"{work}: fewest lines drawn", min(each.lines for each in bursts), 360, at_least=True)


def _bursts() -> Iterator[_Burst]:
    programme = choose(None, "en", None)
    with ExitStack() as stack:
        speech = stack.enter_context(SpeechService(announce))
        speech.request(programme.lines())  # into the cache
        speech.collect(wait=True)
        premises = programme.load()
        rig = _Rig(stack.enter_context(Window("vrguide", _SIZE)))
        renderer, audio = stack.enter_context(premises.renderer(None)), stack.enter_context(Loopback())
        foyer, _ = House(programme, premises).open(rig, renderer, [], None, stack, unattended=False)
        visit = foyer.kiosk.visit
        rig.visitor = Visitor("follows", visit, 0)
        frames = loop.frames(rig, foyer, speech, audio, renderer, live=True)
        stack.callback(frames.close)
        while not visit.progress.ended:
            if visit.time > _LONGEST_TOUR:
                raise SystemExit("The tour did not end.")
            rig.seeing = True
            list(islice(frames, _SETTLING))
            wall, cpu = time.perf_counter(), time.process_time()
            lines = min(renderer.detail.drawn_size(*_SIZE)[1] for _ in islice(frames, _TIMED))
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            yield _Burst(_stop_at(programme.site, visit.ego.feet), _TIMED / wall, cpu / _TIMED, lines)
            rig.seeing = False
            list(islice(frames, _UNDRAWN))


def _stop_at(site: Site, feet: Point) -> str | None:
    spots = ((name, spot) for name, feature in site.features.items() for spot in feature.activations)
    return next((name for name, spot in spots if spot.holds(feet, active=True)), None)
