"""Frame times while a spoken question is recognised and its answer synthesised, against those at rest."""

import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import soxr

from benchmarks.result import Result
from vrguide.answering.passages import plain
from vrguide.app import loading, loop
from vrguide.app.console import announce
from vrguide.app.replay import ReplayRig
from vrguide.frame import Frame, Rig, Snapshot
from vrguide.questions import RATE, Question
from vrguide.utterance import Line
from vrguide.visit.visit import TICKS_PER_SECOND, Visit
from vrguide.visit.visitors import Visitor
from vrguide_devices.questions.service import QuestionService
from vrguide_devices.speech.service import SpeechService

_ASKED = "How far down does the well go?"
_ROUNDS = 4


@dataclass(frozen=True, slots=True)
class _Posed:
    """Solves every skeleton, as for a frame that is drawn."""

    visit: Visit

    def step(self, frame: Frame) -> tuple[Snapshot, Frame]:
        return self.visit.advance(frame.input, posed=True), frame


class _Paced:
    """A rig in real time. `errand` takes a step in each frame, and says how that frame is to be counted."""

    def __init__(self, rig: Rig, errand: Iterator[str]) -> None:
        self._rig, self._errand = rig, errand
        self._began, self._phase = time.perf_counter(), ""
        self.work: dict[str, list[float]] = {}
        self.intervals: dict[str, list[float]] = {}

    def begin_frame(self) -> Frame | None:
        time.sleep(max(self._began + 1 / TICKS_PER_SECOND - time.perf_counter(), 0))
        before, self._began = self._began, time.perf_counter()
        self.intervals.setdefault(self._phase, []).append(self._began - before)
        self._phase = next(self._errand, "")
        return self._rig.begin_frame() if self._phase else None

    def end_frame(self, frame: Frame) -> None:
        self._rig.end_frame(frame)
        self.work.setdefault(self._phase, []).append(time.perf_counter() - self._began)


def measure() -> Iterator[Result]:
    programme = replace(loading.choose(None, "en", None), tour=None)  # so that every frame has the same work
    with (
        SpeechService(announce) as speech,
        SpeechService(announce) as voice,
        QuestionService(programme.site, announce, patient=True) as questions,
    ):
        voice.request([Line(_ASKED, "en")])
        (spoken,) = voice.collect(wait=True)
        question = Question(0, "en", samples=soxr.resample(spoken.samples, spoken.rate, RATE))
        questions.request([question])
        if not questions.collect(wait=True)[0].text:
            raise SystemExit("The spoken question was not answered. Run vrguide doctor.")
        visit = Visit(programme.load().venue, "en", None, 0, [])
        standing = ReplayRig(Visitor("stands", visit, 0), lambda _: False)
        rig = _Paced(standing, _errand(question, questions, voice))
        loop.run(rig, _Posed(visit), speech, None, None, live=True)
    for what, times, share in (
        ("Median work in a frame", rig.work, 50),
        ("99th percentile of the time between frames", rig.intervals, 99),
    ):
        busy, resting = (float(np.percentile(times[phase], share)) for phase in ("busy", "resting"))
        yield Result(f"{what}, while a question is answered, over that at rest", busy / resting, 1.15)


def _errand(question: Question, questions: QuestionService, voice: SpeechService) -> Iterator[str]:
    yield from ["warming"] * TICKS_PER_SECOND
    for _ in range(_ROUNDS):
        frames = 0
        questions.request([question])
        while not (answers := questions.collect()):
            frames += 1
            yield "busy"
        voice.request([Line(f"{plain(answers[0].text)} {uuid.uuid4().hex[:6]}", "en")])  # never in the cache
        while not voice.collect():
            frames += 1
            yield "busy"
        yield from ["resting"] * frames
