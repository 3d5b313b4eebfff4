"""`vrguide unanswered`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from vrguide.cli import options


def unanswered(
    site: options.Site = None,
    out: Annotated[Path | None, Option(help="Save a row for each question to this .csv file.")] = None,
    as_json: options.Json = False,
) -> None:
    """Show what visitors asked that the site could not answer."""
    from vrguide.app import loading, unanswered

    found = loading.find_site(site)[0]
    file = unanswered.unanswered_file(found)
    questions = unanswered.read(file)
    if out:
        unanswered.write_table(questions, out)
    if as_json:
        rows = [asdict(each) for each in questions]
        print(json.dumps({"version": unanswered.VERSION, "file": str(file), "questions": rows}))
    elif questions:
        print(f"Kept in {file}")
        print(*(f"{each.times:5}  {each.language:3} {each.question}" for each in questions), sep="\n")
    elif found.questions.keep_unanswered:
        print(f"No question has been kept in {file}.")
    else:
        print(f"No questions are kept. Set keep_unanswered = true under [questions] in {found.file}.")
