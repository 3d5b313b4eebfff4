"""`vrguide recordings`."""

import textwrap
from pathlib import Path
from typing import Annotated

from typer import Option

from vrguide.cli import options
from vrguide.cli.results import conclude
from vrguide.errors import InputError, suggest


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
    from vrguide.app import console, loading, scripts
    from vrguide.app.recordings import booth, review, shelf

    chosen = loading.find_site(site)[0]
    held = shelf.shelf_of(chosen, scripts.read_scripts(chosen))
    parts = held.parts
    if language:
        code = loading.language_of(chosen, language)
        parts = [part for part in parts if part.language == code]
    if only:
        names = dict.fromkeys(name for part in parts for name in (part.kind, part.actor, part.name))
        for name in only:
            if name.casefold() not in names:
                raise InputError("--only", f'no line is called "{name}"', suggest(name, names))
        wanted = {name.casefold() for name in only}
        parts = [part for part in parts if wanted & {part.kind, part.actor, part.name}]
    result = review.survey(chosen, held, parts)
    if record:
        lacking = {(row["id"], row["language"]) for row in result["missing"]}
        if due := [part for part in parts if again or (part.name, part.language) in lacking]:
            console.announce(f"Takes kept: {booth.record(chosen, held, due)}.")
            result = review.survey(chosen, held, parts)
    rows = [
        f"{row['state']:8}{Path(row['file']).name:40} {row['character']}: {textwrap.shorten(row['text'], 60)}"
        for row in ([] if record else result["missing"])
    ]
    total = f"{len(result['recorded'])} of {len(parts)} lines are recorded, in {result['folder']}"
    conclude(result, [*rows, total], as_json)
