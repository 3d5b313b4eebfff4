"""All that `vrguide run --kiosk --mode vr` puts together, but for OpenXR and the sound card."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from itertools import count

from benchmarks.day.public import FRAME, Conduct
from vrguide.app import loop
from vrguide.app.console import announce
from vrguide.app.hosting import House
from vrguide.app.interpreter import open_interpreter
from vrguide.app.loading import Premises, Programme
from vrguide.frame import Frame, Snapshot, View, field_of_view
from vrguide.minds.mind import TourEvent
from vrguide.space import Pose
from vrguide.utterance import Utterance
from vrguide.visit.visit import Event, Visit
from vrguide_devices.audio.outputs import Loopback
from vrguide_devices.offscreen import Offscreen
from vrguide_devices.speech.service import SpeechService

_EYE = 256  # pixels each way
_HALF_PUPIL_DISTANCE = 0.032
_AUDIBLE = 0.01  # of full scale


class _AwaitedSpeech(SpeechService):
    """No worker could keep up with the simulated clock."""

    def collect(self, *, wait: bool = False) -> tuple[Utterance, ...]:
        return super().collect(wait=True)


@contextmanager
def _without_rasteriser() -> Iterator[None]:
    """The driver takes every call, and skips each draw at its last step, on a condition that never holds.

    GALLIUM_NOOP will not do: it never frees a texture that has been drawn.
    """
    from OpenGL import GL

    nothing_seen = int(GL.glGenQueries(1)[0])
    GL.glBeginQuery(GL.GL_SAMPLES_PASSED, nothing_seen)
    GL.glEndQuery(GL.GL_SAMPLES_PASSED)
    GL.glBeginConditionalRender(nothing_seen, GL.GL_QUERY_WAIT)
    try:
        yield
    finally:
        GL.glEndConditionalRender()


class Booth:
    """The rig of the product's frame loop, on a simulated clock. Its parts are closed with `stack`."""

    def __init__(
        self, programme: Programme, premises: Premises, house: House, stack: ExitStack, drawn_every: int = 4
    ) -> None:
        self._drawn_every = drawn_every  # frames
        self.time, self._scripts = 0.0, premises.venue.scripts
        self.work = Counter[str]()  # what has been done, as proof that a flat line is not an idle one
        self.screen = stack.enter_context(Offscreen(2 * _EYE, _EYE))
        renderer = stack.enter_context(premises.renderer(None))
        stack.enter_context(_without_rasteriser())
        speech, self._audio = stack.enter_context(_AwaitedSpeech(announce)), stack.enter_context(Loopback())
        questions = open_interpreter(programme.site, programme.language, stack)
        self.foyer, _ = house.open(self, renderer, [self], None, stack, unattended=True, headset=True)
        frames = loop.frames(
            self, self.foyer, speech, self._audio, renderer, live=True, interpreter=questions
        )
        self._frames = stack.enter_context(closing(frames))
        self._next: Frame | None = None
        self._numbers, self._voices, self._asking = count(), set[str](), False

    def admit(self, conduct: Conduct) -> Iterator[Snapshot]:
        """Runs a frame for each of her inputs."""
        for given in conduct:
            number = next(self._numbers)
            self.time, drawn = number * FRAME, number % self._drawn_every == 0
            views = self._eyes(given.stage_from_head) if drawn and given.stage_from_head else ()
            self._next = Frame(replace(given, time=self.time), views)
            self._note(snapshot := next(self._frames))
            yield snapshot
        self.work["visits"] += 1

    def begin_frame(self) -> Frame | None:
        return self._next

    def end_frame(self, frame: Frame) -> None:
        self.work["frames_drawn"] += bool(frame.views)
        sound = self._audio.render(round(FRAME * self._audio.rate))
        self.work["frames_with_sound"] += bool(sound.max() > _AUDIBLE)

    def event(self, event: Event) -> None:
        if isinstance(event, TourEvent):
            self.work["stories"] += event.kind == "featureStart"
            self.work["scripts"] += event.kind == "featureStart" and event.id in self._scripts
            self.work["tours_ended"] += event.kind == "tourEnd"

    def tick(self, visit: Visit) -> None:
        """Only events are counted."""

    def _note(self, snapshot: Snapshot) -> None:
        voices = {voice.id for voice in snapshot.voices if voice.utterance.samples.any()}
        self.work["sentences"] += len(voices - self._voices)
        self.work["questions"] += bool(snapshot.talk.pending) and not self._asking
        self._voices, self._asking = voices, bool(snapshot.talk.pending)

    def _eyes(self, head: Pose) -> tuple[View, ...]:
        field, target = field_of_view(_EYE, _EYE), self.screen.framebuffer
        return tuple(
            View(head @ Pose((side * _HALF_PUPIL_DISTANCE, 0.0, 0.0)), field, target, (left, 0, _EYE, _EYE))
            for side, left in ((-1, 0), (1, _EYE))
        )
