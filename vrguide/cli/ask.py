"""`vrguide ask`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from vrguide.cli import options
from vrguide.errors import InputError


def ask(
    site: options.Site = None,
    text: Annotated[str | None, Option(help="The question, typed.")] = None,
    audio: Annotated[Path | None, Option(help="A sound file of the question, spoken.")] = None,
    language: options.Language = None,
    near: Annotated[str | None, Option(metavar="FEATURE", help="Where the visitor stands.")] = None,
    fetch: Annotated[bool, Option("--fetch", help="Download the site's models instead.")] = False,
    as_json: options.Json = False,
) -> None:
    """Show what the guide would answer to a question."""
    if [text is not None, audio is not None, fetch].count(True) != 1:
        raise InputError("ask", "it takes one question", "Give one of --text, --audio and --fetch.")

    from vrguide.app import ask, console, loading

    programme = loading.choose(site, language, None)
    if fetch:
        names = ask.fetch(programme.site, console.announce)
        print(json.dumps({"models": names}) if as_json else "\n".join(f"ready: {name}" for name in names))
        return
    result = ask.ask(programme.site, programme.language, audio or text or "", near, console.announce)
    print(json.dumps(result) if as_json else "\n".join(ask.as_lines(result)))
