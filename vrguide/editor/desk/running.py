"""Run mode: the visit's own core and loop, a frame at a time, with speech and sound."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace

from vrguide.app import loop
from vrguide.app.loading import Programme
from vrguide.app.script_check import gathered_at
from vrguide.app.setting import own_folders
from vrguide.bml.readers.text import read_bml
from vrguide.bml.reading import Reading
from vrguide.editor.desk.log import Log
from vrguide.frame import EYE_HEIGHT, Frame, FrameInput, Intents, Snapshot
from vrguide.site.site import GUIDE, Feature, Placement
from vrguide.space import Pose, wrap_angle, yaw_pitch_rotation, yaw_towards
from vrguide.utterance import Line, Utterance
from vrguide.visit import spots
from vrguide.visit.ego import Ego
from vrguide.visit.venue import Venue
from vrguide.visit.visit import Visit
from vrguide.wishes import GoTo, Wish
from vrguide_devices.audio.outputs import Speakers
from vrguide_devices.speech.service import SpeechService
from vrguide_devices.walker import STEEPEST_LOOK

_LONGEST_STEP = 0.5  # seconds; a stall of the editor is no time in the visit
_FRAMING = math.radians(18)  # by which she is turned from the guide towards his subject
_VOICES_KEPT = 100


@dataclass(frozen=True, slots=True)
class Steer:
    walk: tuple[float, float] = (0.0, 0.0)  # m/s: to her right and ahead
    turn: float = 0.0  # radians to her left, in this frame
    tilt: float = 0.0  # radians up


STILL = Steer()


class _Seat:
    """The editor as the loop's rig and core."""

    def __init__(self, visit: Visit, voices: dict[Line, Utterance]) -> None:
        self.visit, self._voices = visit, voices
        self.input = FrameInput(0.0, None)
        self.yaw = self.pitch = 0.0
        self.ear: Pose | None = None  # from where it is heard, if not by the visitor
        self.wishes: list[Wish] = []

    def move(self, seconds: float, steer: Steer, *, present: bool) -> None:
        self.yaw = wrap_angle(self.yaw + steer.turn)
        self.pitch = min(max(self.pitch + steer.tilt, -STEEPEST_LOOK), STEEPEST_LOOK)
        head = Pose((0.0, EYE_HEIGHT, 0.0), yaw_pitch_rotation(self.yaw, self.pitch))
        intents, self.wishes = Intents(steer.walk, wishes=tuple(self.wishes)), []
        self.input = FrameInput(self.input.time + min(seconds, _LONGEST_STEP), head, intents, present)

    def begin_frame(self) -> Frame:
        return Frame(self.input, ())

    def step(self, frame: Frame) -> tuple[Snapshot, Frame]:
        self._voices.update((utterance.line, utterance) for utterance in frame.input.utterances)
        while len(self._voices) > _VOICES_KEPT:
            del self._voices[next(iter(self._voices))]
        snapshot = self.visit.advance(frame.input)
        return replace(snapshot, listener=self.ear or snapshot.listener), frame

    def end_frame(self, frame: Frame) -> None:
        """The editor draws the snapshot itself."""


class Run:
    """A tour seen through the visitor's eyes; or, with no tour, a stage for the console and for scripts.

    Unless it is `live` it is silent, and its clock stands still while speech is made.
    """

    def __init__(self, announce: Callable[[str], None], *, live: bool = True) -> None:
        self.log = Log()
        self.paused = False
        self.script: str | None = None  # the feature whose script alone is played
        self.voices: dict[Line, Utterance] = {}  # the latest that were made
        self._announce, self._live = announce, live
        self._devices = ExitStack()
        self._speech: SpeechService | None = None
        self._speakers: Speakers | None = None
        self._seat: _Seat | None = None
        self._frames: Iterator[Snapshot] = iter(())
        self._last: Snapshot | None = None
        self._due: Reading | None = None  # a script that waits for its speech
        self._closing = False  # it stops when nothing is left to play

    @property
    def visit(self) -> Visit | None:
        return self._seat.visit if self._seat else None

    @property
    def active(self) -> bool:
        return self._seat is not None

    @property
    def touring(self) -> bool:
        return self._seat is not None and self._seat.visit.tour is not None

    @property
    def awaits_speech(self) -> bool:
        return self._seat is not None and self._seat.visit.troupe.repertoire.awaited > 0

    def start(self, venue: Venue, language: str, tour: str, feature: str | None = None) -> None:
        """From the welcome; or with both at a feature, from which the tour then goes on."""
        stop = venue.site.features.get(feature or "")
        seat = self._open(venue, language, tour, stop)
        lines = Programme(venue.site, language, tour).lines()
        self._devices_open()[0].prepare(lines)
        if stop and (guide := seat.visit.guide):
            order = guide.itinerary.remaining
            guide.itinerary.take_up(order[: order.index(stop.id)] if stop.id in order else (), order)
            seat.wishes.append(GoTo(stop.id))
        self.log.add(
            "news", "", f'The tour "{tour}" runs in {language}' + (f' from "{stop.id}"' if stop else "")
        )

    def stage(self, venue: Venue, language: str) -> None:
        """Everyone stands where the site puts him, and does only what is sent."""
        self._open(venue, language, None, None)

    def play(self, venue: Venue, language: str, feature: str, script: Reading) -> None:
        """A feature's script alone, with the guide and the visitor in their places. It stops at its end."""
        gathered = replace(venue, site=gathered_at(venue.site.features[feature], venue.site))
        self._open(gathered, language, None, None).visit.prepare(script)
        self.script, self._due, self._closing = feature, script, True
        self.log.follow(feature)

    def send(self, bml: str, actor: str, *, last: bool = False) -> None:
        """Blocks that name nobody go to the `actor`. If they are the `last`, the run stops after them."""
        if visit := self.visit:
            reading = read_bml(bml, "console", folders=own_folders(visit.venue.site))
            blocks = tuple(replace(block, actor=block.actor or actor) for block in reading.blocks)
            self.log.add(
                "block", blocks[0].actor or actor if blocks else actor, "from the console", bml.strip()
            )
            self.paused, self._closing = False, self._closing or last
            visit.send(replace(reading, blocks=blocks))

    def hear_from(self, camera: Pose) -> None:
        """The console's stage is heard from where it is watched, since its people may stand anywhere."""
        if self._seat and not (self.touring or self._closing):
            self._seat.ear = camera

    def wish(self, wish: Wish) -> None:
        if self._seat:
            self._seat.wishes.append(wish)

    def step(self, seconds: float, steer: Steer = STILL) -> Snapshot:
        """Only while it is active. Draw from the snapshot's `listener`."""
        seat = self._seat
        assert seat is not None
        seat.move(seconds, steer, present=not (self.paused or self._due))
        self._last = snapshot = next(self._frames)
        if self._due and not self.awaits_speech:
            seat.visit.send(self._due)
            self._due = None
        elif self._closing and not self._due and seat.visit.idle:
            self.stop()
        return snapshot

    def stop(self) -> None:
        self._seat = self._due = self.script = None
        self._frames, self.paused, self._closing = iter(()), False, False
        self.hush()

    def hush(self) -> None:
        """Call it every frame between runs: what was cut off fades only as the speakers are updated."""
        if self._speakers and self._last and not self.active:
            self._speakers.update(replace(self._last, voices=(), sounds=()))

    def close(self) -> None:
        self.stop()
        self._devices.close()
        self._speech = self._speakers = None

    def _open(self, venue: Venue, language: str, tour: str | None, stop: Feature | None) -> _Seat:
        self.stop()
        self.log.time = 0.0
        self.log.follow("")
        ego = Ego(_listening_at(stop), venue.ground) if stop else None
        visit = Visit(venue, language, tour, 0, [self.log], ego=ego)
        visit.overhear = self.log.overhear
        if stop and ego:
            stand = spots.footing(venue.ground, stop.guide_points[0])
            visit.troupe.bodies[GUIDE].place(stand, yaw_towards(stand, ego.feet))
        self._seat = seat = _Seat(visit, self.voices)
        self._frames = loop.frames(seat, seat, *self._devices_open(), None, live=self._live)
        return seat

    def _devices_open(self) -> tuple[SpeechService, Speakers | None]:
        """At the first run, and then until the editor closes."""
        if self._speech is None:
            self._speech = self._devices.enter_context(SpeechService(self._announce))
            if self._live:
                self._speakers = self._devices.enter_context(Speakers(self._announce, patient=True))
                if self._speakers.absence:
                    self.log.add("news", "", f"{self._speakers.absence} It runs with captions.")
        return self._speech, self._speakers


def _listening_at(feature: Feature) -> Placement:
    spot = feature.activations[0].position
    to_him = yaw_towards(spot, feature.guide_points[0])
    aside = wrap_angle(yaw_towards(spot, feature.locations[0]) - to_him) / 2
    return Placement(spot, to_him + min(max(aside, -_FRAMING), _FRAMING))
