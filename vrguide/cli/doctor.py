"""The `doctor` command."""

import json
from typing import Annotated, Literal

from typer import Exit, Option

from vrguide.cli import options


def doctor(
    site: options.Site = None,
    mode: Annotated[
        Literal["auto", "vr", "ar", "desktop"],
        Option(case_sensitive=False, help="What the computer is for: all that this needs must work."),
    ] = "auto",
    camera: Annotated[str | None, Option(metavar="INDEX|FILE|URL", help="The first by default.")] = None,
    gps: Annotated[str | None, Option(metavar="PORT", help="Listen for a GPS here.")] = None,
    compass: Annotated[str | None, Option(metavar="PORT", help="Listen for a compass here.")] = None,
    listen: Annotated[str | None, Option(metavar="[HOST:]PORT", help="A TCP port that must be free.")] = None,
    speed: Annotated[bool, Option("--speed", help="Also time the drawing of each stop.")] = False,
    as_json: options.Json = False,
) -> None:
    """Check graphics, headset, sound, voices, camera and ports, and name each remedy."""
    from vrguide.app.doctor import findings, report
    from vrguide_devices.remote.address import parse_address

    address = None if listen is None else parse_address(listen, "--listen")
    result = report.diagnose(
        findings.Request(mode, site, report.voices_of(site), camera, gps, compass, address, speed)
    )
    print(json.dumps(result) if as_json else "\n".join(report.as_lines(result)))
    if any(problem["severity"] == "error" for problem in result["problems"]):
        raise Exit(1)
