"""The `vrguide` command. Exit status: 0 done, 1 ran and found problems, 2 bad input or a missing device."""

import difflib
import io
import os
import sys
from pathlib import Path
from typing import NoReturn

from vrguide.errors import InputError, UserError, suggest

_OWN_OPTIONS = ("--help", "-h", "--version")


def main() -> None:
    from vrguide.cli.commands import COMMANDS, application

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        application(_with_command(sys.argv[1:], COMMANDS), prog_name="vrguide")
    except UserError as error:
        _fail(error)
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:  # such as a name that is too long, or a folder that may not be entered
        if error.filename is None:
            raise
        _fail(
            InputError(
                error.filename, f"cannot be used ({error.strerror})", "Check the name and your rights."
            )
        )


def _fail(error: UserError) -> NoReturn:
    for line in str(error).splitlines():
        print(f"vrguide: {line}", file=sys.stderr)
    sys.exit(2)


def _with_command(arguments: list[str], commands: tuple[str, ...]) -> list[str]:
    """`run` may be left out."""
    first = arguments[0] if arguments else ""
    if first in (*commands, *_OWN_OPTIONS):
        return arguments
    if (
        first.isalpha()
        and difflib.get_close_matches(first.lower(), commands, cutoff=0.7)
        and not Path(first).exists()
    ):
        raise InputError(first, "there is no such command or site", suggest(first, commands))
    return ["run", *arguments]
