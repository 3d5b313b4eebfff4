"""A visit on a simulated clock: what `rehearse`, `record` and `perform` share."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from vrguide.app import loop
from vrguide.app.console import announce
from vrguide.app.interpreter import Interpreter
from vrguide.app.loading import Premises, Programme
from vrguide.app.onsite.sources import Sources
from vrguide.app.outputs import tracing
from vrguide.app.replay import ReplayRig
from vrguide.app.stats import timing
from vrguide.app.studio import Studio, Take
from vrguide.bml.reading import Reading
from vrguide.frame import Rig
from vrguide.visit.visit import Visit, Witness
from vrguide.visit.visitors import Visitor
from vrguide_devices.questions.service import QuestionService
from vrguide_devices.speech.service import SpeechService


@dataclass(frozen=True, slots=True)
class Simulation:
    programme: Programme
    visitor: str = "follows"
    seed: int = 0
    blocks: Sequence[tuple[float, Reading]] = ()
    trace: Path | None = None
    stats: Path | None = None
    sources: Sources | None = None  # for a visit on site, in which they move the visitor
    rig: Callable[[Visit, Callable[[float], bool]], Rig] | None = None  # made of the visit and its end
    premises: Premises | None = None  # the programme's, if they are loaded already

    def play(self, over: Callable[[Visit, float], bool], witness: Witness, take: Take | None = None) -> Visit:
        """`over` is asked about each frame's time before it begins."""
        programme = self.programme
        with ExitStack() as stack:
            studio = Studio(take, stack) if take else None
            speech = stack.enter_context(SpeechService(announce))
            speech.prepare(programme.lines())
            questions = stack.enter_context(QuestionService(programme.site, announce, patient=True))
            premises, interpreter = self.premises or programme.load(), Interpreter(questions)
            witnesses = [witness, *stack.enter_context(tracing(self.trace))]
            visit = Visit(premises.venue, programme.language, programme.tour, self.seed, witnesses)
            for time, reading in self.blocks:
                visit.schedule(time, reading)
            audio, renderer = (studio.microphone, studio.light(premises)) if studio else (None, None)
            replay = self._rig(premises, visit, lambda time: over(visit, time), studio, stack)
            with timing(replay, "offscreen", self.stats, renderer) as rig:
                core = loop.Bare(visit, heard=studio is not None)
                loop.run(rig, core, speech, audio, renderer, live=False, interpreter=interpreter)
        return visit

    def _rig(
        self,
        premises: Premises,
        visit: Visit,
        over: Callable[[float], bool],
        studio: Studio | None,
        stack: ExitStack,
    ) -> Rig:
        if self.rig:
            return self.rig(visit, over)
        if self.sources is None:
            return ReplayRig(
                Visitor(self.visitor, visit, self.seed, step_free=self.programme.step_free), over, studio
            )
        from vrguide.app.onsite.assembly import (
            open_viewfinder,
        )  # late: only a visit on site needs its libraries
        from vrguide.app.onsite.rigs import FilmedTabletRig

        viewfinder = open_viewfinder(self.sources, self.programme, premises, visit, stack, live=False)
        return FilmedTabletRig(viewfinder, over, studio)
