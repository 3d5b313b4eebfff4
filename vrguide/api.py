"""The public Python API, which `vrguide` exports. What is here can be added to, but never changed."""

import json
import math
import os
import weakref
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

from vrguide.app.console import announce
from vrguide.app.loading import find_site, with_people
from vrguide.app.setting import DEFAULT_MODEL, own_folders, without_tour
from vrguide.bml.feedback import as_row, as_xml
from vrguide.bml.readers.files import read_file
from vrguide.bml.readers.text import read_bml
from vrguide.bml.reading import Reading
from vrguide.errors import InputError, suggest
from vrguide.frame import EYE_HEIGHT, FrameInput
from vrguide.minds.mind import TourEvent
from vrguide.site.site import GUIDE, Site
from vrguide.site.stage import read_stage, stage_from
from vrguide.space import FARTHEST, ORIGIN, Point, Pose, as_point, yaw_pitch_rotation
from vrguide.visit.prop_poses import prop_rows
from vrguide.visit.visit import TICKS_PER_SECOND, Event, Visit
from vrguide_devices.speech.service import SpeechService

__all__ = ["CharacterPose", "Feedback", "InputError", "PropPose", "Stage"]

_LONGEST = 86_400.0  # seconds in one call


@dataclass(frozen=True, slots=True, kw_only=True)
class Feedback:
    """One report of the realizer. More kinds and details may be added."""

    time: float  # seconds on the stage's clock; exact, and not rounded to a tick
    kind: str  # the `event` of the trace, such as blockProgress or warningFeedback
    id: str  # such as b1:start or b1:g1:stroke
    actor: str  # empty if it is nobody's
    xml: str = field(repr=False)  # as BML feedback, on one line
    details: Mapping[str, Any] = field(hash=False)  # the other fields of its row in the trace


@dataclass(frozen=True, slots=True, kw_only=True)
class CharacterPose:
    """A character at one tick, as in the trace."""

    joints: Mapping[str, tuple[float, ...]]  # by VRM 1.0 name: x, y, z and an xyzw rotation, in the site
    face: Mapping[str, float]  # the ARKit weights that are not zero


@dataclass(frozen=True, slots=True, kw_only=True)
class PropPose:
    """A prop at one tick, as in the trace."""

    position: tuple[float, ...]  # of its model's origin
    orientation: tuple[float, ...]  # xyzw
    holder: str | None
    hand: str | None  # left or right


class Stage:
    """Characters who perform BML on a simulated clock, with no window. Equal calls give equal results.

    Bad arguments raise `InputError`. Bad BML never raises: it is answered with feedback.
    """

    def __init__(
        self,
        characters: Mapping[str, Mapping[str, Any]] | None = None,
        targets: Mapping[str, Iterable[float]] | None = None,
        *,
        props: Mapping[str, Mapping[str, Any]] | None = None,
        language: str | None = None,
        seed: int = 0,
    ) -> None:
        """Flat ground. The three tables are as in a stage file; by default `guide` is alone."""
        cast = {GUIDE: {"position": ORIGIN}} if characters is None else characters
        values = _plain({"characters": cast, "targets": targets or {}, "props": props or {}})
        self._open(stage_from(values, Path("Stage"), DEFAULT_MODEL), language, seed)

    @classmethod
    def from_file(cls, path: str | os.PathLike[str], *, language: str | None = None, seed: int = 0) -> Self:
        """The stage that a JSON file describes."""
        return cls.__new__(cls)._open(read_stage(Path(path), DEFAULT_MODEL), language, seed)

    @classmethod
    def from_site(cls, site: str | os.PathLike[str], *, language: str | None = None, seed: int = 0) -> Self:
        """A site's folder or a bundled site, with no tour running."""
        return cls.__new__(cls)._open(find_site(os.fspath(site))[0], language, seed)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the process that makes speech. A stage that is forgotten does so too."""
        self._close()

    @property
    def time(self) -> float:
        """Seconds since the stage was made or reset."""
        return self._visit.time

    @property
    def idle(self) -> bool:
        """Nothing is left but persistent behaviours and blocks that wait to be activated."""
        return self._visit.idle

    @property
    def characters(self) -> tuple[str, ...]:
        """Those who exist now. The first takes the blocks that name nobody."""
        return tuple(self._visit.troupe.actors())

    @property
    def props(self) -> Mapping[str, PropPose]:
        """Those that are on stage at the last tick."""
        company = self._visit.troupe.company
        rows = prop_rows(company.props, company.time)
        return {
            name: PropPose(
                position=tuple(row["position"]),
                orientation=tuple(row["orientation"]),
                holder=row["holder"],
                hand=row["hand"],
            )
            for name, row in rows.items()
        }

    def send(self, bml: str, *, actor: str | None = None) -> list[str]:
        """Sends a block or a script now, and gives the ids of the blocks that could be read.

        With `actor`, every block goes to that character, whichever it names.
        """
        if not isinstance(bml, str):
            raise TypeError(f"send takes text, not {type(bml).__name__}. For a file, use send_file.")
        return self._send(read_bml(bml, folders=self._folders), actor)

    def send_file(self, path: str | os.PathLike[str], *, actor: str | None = None) -> list[str]:
        """As `send`, for a file of BML, a script or a .seq file in any encoding."""
        return self._send(read_file(Path(path), self._folders), actor)

    def interrupt(self, *blocks: str) -> None:
        """Stops these blocks, whether they play or wait. Those that have ended are ignored."""
        self._check_open()
        self._visit.interrupt(*blocks)

    def step(self, seconds: float = 1 / TICKS_PER_SECOND) -> list[Feedback]:
        """Lets time pass, and gives all the feedback that has not been given yet."""
        self._pass(seconds, until_idle=False)
        return self._inbox.take()

    def run(self, limit: float = 600.0) -> list[Feedback]:
        """As `step`, until the stage is idle or `limit` seconds have passed."""
        self._pass(limit, until_idle=True)
        return self._inbox.take()

    def pose(self, character: str) -> CharacterPose:
        """At the last tick. Ticks are 1/60 s apart."""
        bodies = self._visit.troupe.bodies
        if character not in bodies:
            raise InputError("pose", f'there is no character "{character}"', suggest(character, bodies))
        joints, face = bodies[character].humanoid()
        return CharacterPose(
            joints=MappingProxyType({name: tuple(row) for name, row in joints.items()}),
            face=MappingProxyType(face),
        )

    def move_visitor(
        self,
        position: Iterable[float],
        facing: Iterable[float] | None = None,
        *,
        eye_height: float = EYE_HEIGHT,
    ) -> None:
        """Puts the feet of the target `ego` there at once. With no `facing` she keeps her direction."""
        x, y, z = _point(position, "position")
        orientation = self._visit.ego.head.orientation
        if facing is not None:
            east, up, south = _point(facing, "facing")
            orientation = yaw_pitch_rotation(
                math.atan2(-east, -south), math.atan2(up, math.hypot(east, south))
            )
        self._visit.ego.find_at(Pose(_point((x, y + eye_height, z), "eye_height"), orientation))

    def reset(self) -> None:
        """Back to time 0, as it was made. This is much quicker than making another."""
        self._check_open()
        self._inbox = _Inbox()
        self._visit = Visit(self._venue, self._language, None, self._seed, [self._inbox])
        self._advance(0.0)

    def _open(self, site: Site, language: str | None, seed: int) -> Self:
        if not isinstance(seed, int) or seed < 0:
            raise InputError("seed", f"{seed!r} does not fit here", "Give a whole number from 0 up.")
        programme = without_tour(with_people(site), language)
        self._venue, self._language, self._seed = programme.load().venue, programme.language, seed
        self._folders = own_folders(site)
        stack = ExitStack()
        self._speech = stack.enter_context(SpeechService(announce))
        self._close = weakref.finalize(self, stack.close)
        self.reset()
        return self

    def _check_open(self) -> None:
        if not self._close.alive:
            raise ValueError("This stage is closed.")

    def _send(self, reading: Reading, actor: str | None) -> list[str]:
        self._check_open()
        if actor is not None:
            reading = reading.for_actor(actor)
        self._visit.prepare(reading)
        self._advance(self.time)  # which makes its speech
        return self._visit.send(reading)

    def _pass(self, seconds: float, *, until_idle: bool) -> None:
        self._check_open()
        if not 0 <= seconds <= _LONGEST:
            raise InputError("seconds", f"{seconds} does not fit here", f"Give 0 to {_LONGEST:g} seconds.")
        end = round((self.time + seconds) * TICKS_PER_SECOND, 6)  # in ticks, so that steps never drift
        tick: float = math.floor(round(self.time * TICKS_PER_SECOND, 6))
        while tick < end and not (until_idle and self.idle):
            tick = min(tick + 1, end)
            self._advance(tick / TICKS_PER_SECOND)

    def _advance(self, time: float) -> None:
        """The clock stands still while speech is made."""
        repertoire = self._visit.troupe.repertoire
        self._speech.request(repertoire.take_wanted())
        frame = FrameInput(time, None, utterances=self._speech.collect(wait=True))
        self._speech.request(self._visit.advance(frame, posed=False).wanted)


class _Inbox:
    def __init__(self) -> None:
        self._feedback: list[Feedback] = []

    def take(self) -> list[Feedback]:
        taken, self._feedback = self._feedback, []
        return taken

    def event(self, event: Event) -> None:
        if not isinstance(event, TourEvent):
            row = as_row(event)
            kind, name, actor = row.pop("event"), row.pop("id"), row.pop("actor", "")
            self._feedback.append(
                Feedback(time=event.time, kind=kind, id=name, actor=actor, xml=as_xml(event), details=row)
            )

    def tick(self, visit: Visit) -> None:
        """Poses are solved only when they are asked for."""


def _plain(values: dict[str, Any]) -> dict[str, Any]:
    """As JSON would have them, from any mappings, sequences, arrays and paths."""

    def simpler(value: Any) -> Any:
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, Mapping):
            return dict(value)
        return value.tolist() if hasattr(value, "tolist") else list(value)

    try:
        return dict(json.loads(json.dumps(values, default=simpler)))
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError("Stage", str(error), "Give names, numbers and lists, as in a stage file.") from None


def _point(values: Iterable[float], place: str) -> Point:
    try:
        numbers = [float(value) for value in values]
    except (TypeError, ValueError):
        numbers = []
    if len(numbers) != 3 or not all(abs(number) <= FARTHEST for number in numbers):
        raise InputError(place, f"{values!r} is not 3 usable numbers", "Give x, y and z in metres.")
    return as_point(numbers)
