"""`vrguide perform`: BML files played on a simulated clock, with their feedback printed."""

import re
from dataclasses import replace
from pathlib import Path

from vrguide.app.characters import with_clips_beside
from vrguide.app.console import announce
from vrguide.app.loading import Programme, with_people
from vrguide.app.setting import own_folders
from vrguide.app.simulation import Simulation
from vrguide.app.stories import is_story, read_story
from vrguide.app.studio import Take
from vrguide.bml.actions import Create
from vrguide.bml.feedback import Warned, as_xml
from vrguide.bml.readers.files import read_file
from vrguide.bml.readers.limits import LONGEST
from vrguide.bml.reading import Reading
from vrguide.bml.timing import Failure
from vrguide.errors import InputError, suggest
from vrguide.minds.mind import TourEvent
from vrguide.site.site import Site
from vrguide.visit.visit import Event, Visit

_TIMED = re.compile(r"(.+)@([-+]?[\d.,]+(?:e[-+]?\d+)?)", re.DOTALL)


class _Prompter:
    def __init__(self) -> None:
        self.refusals, self.lacks_target = 0, False

    def event(self, event: Event) -> None:
        if not isinstance(event, TourEvent):
            print(as_xml(event))
        if isinstance(event, Warned) and event.refused:
            self.refusals += 1
            announce(event.message)
        self.lacks_target |= isinstance(event, Warned) and event.type is Failure.NO_SUCH_TARGET

    def tick(self, visit: Visit) -> None:
        """Only feedback is printed."""


def perform(
    files: list[str],
    programme: Programme,
    actor: str | None,
    seconds: float | None,
    trace: Path | None,
    take: Take | None,
) -> bool:
    """Says whether every block was accepted. With no `seconds` it runs until all have ended."""
    blocks = [_read(argument, programme.site) for argument in files]
    readings = [reading for _, reading in blocks]
    if actor is not None:
        _check_actor(actor, programme.site, readings)
        blocks = [(time, reading.for_actor(actor)) for time, reading in blocks]
    site = with_people(programme.site, readings)
    for argument, reading in zip(files, readings, strict=True):
        site = with_clips_beside(site, Path(argument), reading)
    programme = replace(programme, site=site)
    prompter = _Prompter()
    simulation = Simulation(programme, "watches" if take else "stands", blocks=blocks, trace=trace)
    simulation.play(lambda visit, time: visit.idle if seconds is None else time > seconds, prompter, take)
    if prompter.lacks_target:
        announce("A character or target was missing. A stage file (--stage) or a site (--site) defines them.")
    return not prompter.refusals


def _check_actor(actor: str, site: Site, readings: list[Reading]) -> None:
    actions = (behaviour.action for r in readings for block in r.blocks for behaviour in block.behaviours)
    known = [*site.characters, *(action.name for action in actions if isinstance(action, Create))]
    if actor not in known:
        raise InputError("--actor", f'there is no character "{actor}"', suggest(actor, known))


def _read(argument: str, site: Site) -> tuple[float, Reading]:
    timed = None if Path(argument).exists() else _TIMED.fullmatch(argument)
    path, written = (Path(timed[1]), timed[2]) if timed else (Path(argument), "0")
    try:
        time = float(written.replace(",", "."))
    except ValueError:
        time = -1.0
    if not 0 <= time <= LONGEST:
        raise InputError(
            argument, f'"{written}" is no time from 0 to {LONGEST:g} s', "Write it as in nod.xml@2.5."
        )
    return time, read_story(path, site) if is_story(path) else read_file(path, own_folders(site))
