"""The command that shows what the nonverbal rules do."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from vrguide.cli import options


def annotate(
    text: Annotated[str, Argument(help="Plain text, FML or a vrExpress message; or a file that holds it.")],
    site: Annotated[str | None, Option(help="Use this site's features and rules.")] = None,
    language: options.Language = None,
    rules: Annotated[list[Path] | None, Option(help="A nonverbal.toml or an NVBG rule file.")] = None,
    posture: Annotated[str, Option(help="The speaker's, such as ARMS_CROSSED.")] = "",
    seed: Annotated[int, Option(min=0, help="Another gives other choices.")] = 0,
) -> None:
    """Print the BML that the nonverbal rules make of a text."""
    from vrguide.app import annotate, setting

    programme = setting.choose_setting(site, None, language)
    print(
        annotate.annotate(
            text, annotate.with_rules(programme.site, rules or []), programme.language, posture, seed
        )
    )
