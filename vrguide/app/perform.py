"""`vrguide perform`: BML files played on a simulated clock, with their feedback printed."""

import re
from pathlib import Path

from vrguide.app.console import announce
from vrguide.app.loading import Programme, find_site
from vrguide.app.simulation import Simulation
from vrguide.app.studio import Take
from vrguide.bml.feedback import Warned, as_xml
from vrguide.bml.readers.attributes import LONGEST
from vrguide.bml.readers.text import MOST_BYTES, read_bml
from vrguide.bml.reading import Reading
from vrguide.errors import InputError, suggest
from vrguide.files import decode, read_bytes
from vrguide.minds.mind import TourEvent
from vrguide.site.site import BUILTIN, Site
from vrguide.site.stage import default_stage, read_stage
from vrguide.visit.visit import Event, Visit
from vrguide_scenes.bundled import DEFAULT_CHARACTER

_TIMED = re.compile(r"(.+)@([-+]?[\d.,]+(?:e[-+]?\d+)?)", re.DOTALL)


class _Prompter:
    def __init__(self) -> None:
        self.refusals = 0

    def event(self, event: Event) -> None:
        if not isinstance(event, TourEvent):
            print(as_xml(event))
        if isinstance(event, Warned) and event.refused:
            self.refusals += 1
            announce(event.message)

    def tick(self, visit: Visit) -> None:
        """Only feedback is printed."""


def setting(site: str | None, stage: Path | None) -> Site:
    if site and stage:
        raise InputError("--stage", "it cannot be combined with --site", "Give one of the two.")
    if site:
        return find_site(site)[0]
    return (
        read_stage(stage, BUILTIN + DEFAULT_CHARACTER)
        if stage
        else default_stage(BUILTIN + DEFAULT_CHARACTER)
    )


def perform(
    files: list[str],
    site: Site,
    actor: str | None,
    seconds: float | None,
    trace: Path | None,
    take: Take | None,
) -> bool:
    """Says whether every block was accepted. With no `seconds` it runs until all have ended."""
    if actor is not None and actor not in site.characters:
        raise InputError("--actor", f'there is no character "{actor}"', suggest(actor, site.characters))
    blocks = [_read(argument, actor) for argument in files]
    prompter = _Prompter()
    simulation = Simulation(
        Programme(site, site.languages[0], None), "watches" if take else "stands", blocks=blocks, trace=trace
    )
    simulation.play(lambda visit, time: visit.idle if seconds is None else time > seconds, prompter, take)
    return not prompter.refusals


def _read(argument: str, actor: str | None) -> tuple[float, Reading]:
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
    reading = read_bml(decode(read_bytes(path, MOST_BYTES)), str(path))
    return time, reading.for_actor(actor) if actor else reading
