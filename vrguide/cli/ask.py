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
    as_json: options.Json = False,
) -> None:
    """Show what the guide would answer to a question."""
    asked = audio or text
    if asked is None or (audio and text is not None):
        raise InputError("ask", "it takes one question", "Give either --text or --audio.")

    from vrguide.app import ask, console, loading

    programme = loading.choose(site, language, None)
    result = ask.ask(programme.site, programme.language, asked, near, console.announce)
    print(json.dumps(result) if as_json else "\n".join(ask.as_lines(result)))
