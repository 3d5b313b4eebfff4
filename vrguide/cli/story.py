"""`vrguide story`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option


def story(
    file: Annotated[Path, Argument(metavar="FILE", help="A story in simple English.")],
    site: Annotated[
        str | None, Option(help="Whose people and places it names; the sample by default.")
    ] = None,
    stage: Annotated[Path | None, Option(help="Or those of the flat stage in this JSON file.")] = None,
) -> None:
    """Print the BML script that stages a story."""
    from vrguide.app import console, loading, setting, stories

    where = setting.choose_setting(site, stage, None).site if stage else loading.find_site(site)[0]
    script = stories.staged(file, where)
    for problem in script.problems:
        console.announce(f"{problem.severity}: {problem}")
    if any(passage.blocks for passage in script.passages):
        print(script.for_reading())
    if any(problem.severity == "error" for problem in script.problems):
        raise Exit(1)
