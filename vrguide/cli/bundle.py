"""`vrguide bundle`."""

from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from vrguide.cli import options
from vrguide.cli.results import conclude
from vrguide.errors import InputError


def bundle(
    site: options.Site = None,
    out: Annotated[Path | None, Option(help="The file to make, such as tour.vrguide.")] = None,
    voices: Annotated[bool, Option("--voices", help="Also pack the voices, for unforeseen lines.")] = False,
    questions: Annotated[bool, Option("--questions", help="Also pack the models for questions.")] = False,
    unpack: Annotated[
        Path | None, Option(metavar="FOLDER", help="Copy a bundle's site out, to edit.")
    ] = None,
    rollback: Annotated[bool, Option("--rollback", help="Swap a bundle with the one it replaced.")] = False,
    as_json: options.Json = False,
) -> None:
    """Pack a site into one file that runs with no network. Given only a bundle, verify it."""
    from vrguide.app.bundles import command

    if sum(map(bool, (out, unpack, rollback))) > 1:
        raise BadParameter("Give only one of --out, --unpack and --rollback.")
    if out:
        result = command.make(site, out, voices=voices, questions=questions)
    elif voices or questions or not site or Path(site).is_dir():
        raise BadParameter("Give --out FILE to make a bundle, or name a bundle's file.")
    elif not (rollback or Path(site).is_file()):
        raise InputError(site, "there is no such bundle", "Check the name, or give --out FILE to make one.")
    elif unpack:
        result = command.unpack_into(Path(site), unpack)
    else:
        result = command.roll_back(Path(site)) if rollback else command.describe(Path(site))
    conclude(result, command.as_lines(result), as_json)
