"""`vrguide recordings`."""

import textwrap
from pathlib import Path
from typing import Annotated

from typer import Option

from vrguide.cli import options
from vrguide.cli.results import conclude


def recordings(
    site: options.Site = None,
    language: Annotated[str | None, Option(help="Only this language of the site.")] = None,
    only: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Only this line, this character's, or story, script, answer or phrase."),
    ] = None,
    record: Annotated[bool, Option("--record", help="Record the lines that lack a recording.")] = False,
    again: Annotated[bool, Option("--again", help="With --record: also those that have one.")] = False,
    as_json: options.Json = False,
) -> None:
    """List the lines that still lack a recording, or record them."""
    from vrguide.app.recordings import command

    result = command.recordings(site, language, only or (), record=record, again=again)
    rows = [
        f"{row['state']:8}{Path(row['file']).name:40} {row['character']}: {textwrap.shorten(row['text'], 60)}"
        for row in ([] if record else result["missing"])
    ]
    done = len(result["recorded"])
    total = f"{done} of {done + len(result['missing'])} lines are recorded, in {result['folder']}"
    conclude(result, [*rows, total], as_json)
