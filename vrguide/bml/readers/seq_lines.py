"""The timed commands of a SmartBody sequence, with those of the sequences that it starts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from vrguide.bml.readers.attributes import as_number
from vrguide.bml.readers.limits import DEEPEST_INCLUDE, LONGEST, MOST_BLOCKS, MOST_BYTES, MOST_INCLUDES
from vrguide.bml.readers.origin import Fault, Origin, shown
from vrguide.bml.timing import Failure
from vrguide.errors import InputError
from vrguide.files import decode, read_bytes

_WORD = re.compile(r'\s*+(?:"([^"]*+)"|(\S*+))\s*+')


def first_word(text: str) -> tuple[str, str]:
    """It may be in double quotes. With the rest."""
    found = _WORD.match(text)
    return (found[1] or found[2] or "", text[found.end() :]) if found else ("", "")


@dataclass(frozen=True, slots=True)
class Command:
    time: float
    verb: str  # in lower case
    rest: str
    origin: Origin
    line: int


class Includes:
    """Opens the files that a sequence names, up to a limit on all of them together."""

    def __init__(self) -> None:
        self._files = self._characters = self._commands = 0

    def open(self, name: str, origin: Origin, suffixes: tuple[str, ...]) -> tuple[Origin, str]:
        self._files += 1
        if self._files > MOST_INCLUDES or self._characters > MOST_BYTES:
            limits = f"{MOST_INCLUDES} files or {MOST_BYTES / 1e6:g} MB"
            raise Fault(f"the sequence includes more than {limits}. Split it.", fatal=True)
        if (path := origin.folders.file(name, suffixes)) is None:
            message = (
                f'there is no file "{shown(name)}". Put it beside the sequence, or in a folder below it.'
            )
            raise Fault(message, Failure.CANNOT_CREATE_BEHAVIOR)
        try:
            text = decode(read_bytes(path, MOST_BYTES))
        except InputError as error:
            raise Fault(str(error)) from None
        self._characters += len(text)
        return replace(origin, source=str(path), folders=origin.folders.led_by(path.parent)), text

    def commands(
        self, text: str, origin: Origin, start: float = 0.0, above: tuple[Path, ...] = ()
    ) -> Iterator[Command]:
        """In the order written. Raises a fault if there are too many."""
        above = (*above, Path(origin.source).resolve() if origin.folders.roots else Path())
        for number, line in enumerate(text.split("\n"), 1):
            if not (line := line.strip()) or line.startswith("#"):
                continue
            self._commands += 1
            if self._commands > MOST_BLOCKS:
                raise Fault(f"the sequence has more than {MOST_BLOCKS:,} commands. Split it.", fatal=True)
            try:
                command = _command(line, start, origin, number)
                yield from self._included(command, above) if command.verb == "seq" else [command]
            except Fault as fault:
                if fault.fatal:
                    raise
                origin.warn(number, str(fault), fault.kind)

    def _included(self, command: Command, above: tuple[Path, ...]) -> Iterator[Command]:
        name, _ = first_word(command.rest)
        if len(above) > DEEPEST_INCLUDE:
            raise Fault(
                f"sequences are nested more than {DEEPEST_INCLUDE} deep. Start fewer inside each other."
            )
        origin, text = self.open(name, command.origin, ("", ".seq"))
        if Path(origin.source) in above:
            raise Fault(f'"{shown(name)}" would start itself for ever. Write out as many rounds as you need.')
        return self.commands(text, origin, command.time, above)


def _command(line: str, start: float, origin: Origin, number: int) -> Command:
    written, rest = first_word(line)
    time = as_number(written)
    if time is None or time < 0 or start + time > LONGEST:
        raise Fault(f'"{shown(written)}" is no time. Begin the line with seconds (up to a day), or with "#".')
    verb, rest = first_word(rest)
    for wrapper in ("send", "sbm"):
        if verb.lower() == wrapper:
            verb, rest = first_word(rest)
    return Command(start + time, verb.lower(), rest, origin, number)
