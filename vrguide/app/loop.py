"""The one frame loop. A headset, a window and a replay differ only in the rig that is passed in."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Protocol

from vrguide.app.interpreter import Interpreter
from vrguide.app.lagging import Lag
from vrguide.app.settling import Settling
from vrguide.frame import Frame, Rig, Snapshot
from vrguide.visit.visit import Visit
from vrguide_devices.speech.service import SpeechService

_WORTH_SETTLING = 30.0  # seconds, from which a run that is not live gains by it too


class Core(Protocol):
    def step(self, frame: Frame) -> tuple[Snapshot, Frame]:
        """Gives the world at the frame's time, and the frame with all that is to be shown over it."""


class Audio(Protocol):
    latency: float  # seconds from an update until it is heard

    def update(self, snapshot: Snapshot, *, mono: bool = False) -> None: ...


class Painter(Protocol):
    def draw(self, snapshot: Snapshot, frame: Frame) -> None: ...


@dataclass(frozen=True, slots=True)
class Bare:
    """One visit, with no foyer before it."""

    visit: Visit
    heard: bool = True  # False if there is no use for sound or captions

    def step(self, frame: Frame) -> tuple[Snapshot, Frame]:
        return self.visit.advance(frame.input, posed=bool(frame.views), heard=self.heard), frame


def run(
    rig: Rig,
    core: Core,
    speech: SpeechService,
    audio: Audio | None,
    renderer: Painter | None,
    *,
    live: bool,
    interpreter: Interpreter | None = None,
) -> None:
    """Unless it is `live`, the clock stands still while workers work, so that every run is the same."""
    for _ in frames(rig, core, speech, audio, renderer, live=live, interpreter=interpreter):
        pass


def frames(
    rig: Rig,
    core: Core,
    speech: SpeechService,
    audio: Audio | None,
    renderer: Painter | None,
    *,
    live: bool,
    interpreter: Interpreter | None = None,
) -> Generator[Snapshot, None, None]:
    """The loop a frame at a time, for the editor, whose window has a loop of its own."""
    lag = Lag()
    with Settling() as settling:
        while (frame := rig.begin_frame()) is not None:
            said = speech.collect(wait=not live)
            hearing = interpreter.hear(wait=not live) if interpreter else frame.input.hearing
            if said or hearing != frame.input.hearing:
                frame = replace(frame, input=replace(frame.input, utterances=said, hearing=hearing))
            snapshot, frame = core.step(frame)
            speech.request(snapshot.wanted)
            if interpreter:
                interpreter.heed(snapshot.talk)
            if audio:
                audio.update(snapshot, mono=frame.mono)
                snapshot = lag.shown(snapshot, frame.input.time, audio.latency)
            if renderer:
                renderer.draw(snapshot, frame)
            # Before the frame ends, since rigs leave the first one out of their clocks.
            if live or snapshot.time > _WORTH_SETTLING:
                settling.after_frame(snapshot.time, drawn=bool(frame.views))
            rig.end_frame(frame)
            yield snapshot
