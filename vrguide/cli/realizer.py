"""The commands that play BML with no tour running."""

import signal
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from vrguide.cli import options

_Site = Annotated[str | None, Option(help="Play at this site, with no tour running.")]
_Stage = Annotated[Path | None, Option(help="Play on the flat stage that this JSON file describes.")]


def perform(
    files: Annotated[
        list[str], Argument(metavar="FILE[@SECONDS]...", help="BML in any dialect, scripts or .seq files.")
    ],
    site: _Site = None,
    stage: _Stage = None,
    actor: Annotated[str | None, Option(help="Send every block to this character.")] = None,
    language: options.Language = None,
    seconds: options.Seconds = None,
    trace: options.Trace = None,
    video: Annotated[Path | None, Option(help="Film it to this .mp4 file.")] = None,
    size: options.Size = "960x720",
) -> None:
    """Play BML files and print the feedback."""
    from vrguide.app import outputs, perform, setting, studio

    take = studio.Take(video, size=options.picture_size(size)) if video else None
    outputs.check_writable(trace)
    if not perform.perform(files, setting.choose_setting(site, stage, language), actor, seconds, trace, take):
        raise Exit(1)


def serve(
    site: _Site = None,
    stage: _Stage = None,
    language: options.Language = None,
    window: Annotated[bool, Option("--window", help="Show it in a window.")] = False,
    listen: options.Listen = None,
    token_file: options.TokenFile = None,
    vhmsg: options.Vhmsg = None,
    scope: options.Scope = None,
    station: options.Station = None,
    seconds: options.Seconds = None,
    detail: options.Detail = None,
    trace: options.Trace = None,
    stats: options.Stats = None,
) -> None:
    """Play the BML that other programs send, in real time."""
    from vrguide.app.control.remote import choose_remote

    port = "0" if listen is None and vhmsg is None else listen
    remote = choose_remote(port, token_file, vhmsg, scope, station)

    from vrguide.app import headless, live, outputs, setting

    outputs.check_writable(trace, stats)
    programme = setting.choose_setting(site, stage, language)
    mode = "desktop" if window else headless.HEADLESS
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # as Ctrl-C, so that senders hear of the end
    live.visit(live.Session(programme, mode, seconds, detail=detail, trace=trace, stats=stats, remote=remote))
