"""Arguments that several commands share."""

import re
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option

_LONGEST = 86_400
_SIDES = range(16, 8193)


def _seconds(text: str) -> float:
    try:
        seconds = float(str(text).replace(",", "."))
    except ValueError:
        seconds = -1.0
    if not 0 <= seconds <= _LONGEST:
        raise BadParameter(f"{text} is no number of seconds from 0 to {_LONGEST}.")
    return seconds


def picture_size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,5}) ?[xX×] ?(\d{1,5})", text.strip())
    if not found or not all(int(side) in _SIDES for side in found.groups()):
        message = f"{text} is no size. Write it as in 1280x720, with sides from {_SIDES[0]} to {_SIDES[-1]}."
        raise BadParameter(message, param_hint="--size")
    return int(found[1]), int(found[2])


Site = Annotated[
    str | None,
    Argument(metavar="SITE", help="A site's folder, a bundle, or a bundled site.", show_default=False),
]
Language = Annotated[str | None, Option(help="A language of the site; its first by default.")]
Tour = Annotated[str | None, Option(help="A tour of the site; its first by default.")]
Period = Annotated[str | None, Option(help="A time period of the site; its own model's by default.")]
Walk = Annotated[Path | None, Option(metavar="FOLDER", help="On site: replay this recorded walk.")]
Simulate = Annotated[bool, Option("--simulate", help="On site, with a simulated camera, GPS and compass.")]
Seconds = Annotated[float | None, Option(parser=_seconds, metavar="N", help="Stop after this many seconds.")]
Start = Annotated[
    float, Option("--from", parser=_seconds, metavar="S", help="Begin this far into the visit.")
]
Trace = Annotated[Path | None, Option(help="Write every pose and event to this JSON Lines file.")]
Seed = Annotated[int, Option(min=0, help="Equal seeds give equal visits.")]
Json = Annotated[bool, Option("--json", help="Print only JSON.")]
Size = Annotated[str, Option(metavar="WxH", help="Of the picture, in pixels.")]
Visitor = Annotated[
    Literal["follows", "lags", "leaves", "wanders", "stands", "watches", "asks", "step-free"],
    Option(case_sensitive=False, help="How the simulated visitor behaves."),
]
Detail = Annotated[
    Literal["low", "medium", "high", "best"] | None,
    Option(case_sensitive=False, help="By default, what suits the machine."),
]
Stats = Annotated[Path | None, Option(help="Write frame times to this JSON file.")]
Listen = Annotated[
    str | None, Option(metavar="[HOST:]PORT", help="Take BML on this TCP port; 0 picks one and prints it.")
]
TokenFile = Annotated[
    Path | None, Option(help="Holds the token that TCP clients must give. Needed beyond this computer.")
]
Vhmsg = Annotated[
    str | None,
    Option(metavar="HOST[:PORT]", help="Take vrSpeak from this ActiveMQ broker; env means VHMSG_SERVER."),
]
Scope = Annotated[str | None, Option(help="The VHMsg scope; VHMSG_SCOPE or DEFAULT_SCOPE by default.")]
Station = Annotated[
    str | None, Option(metavar="NAME", help="Over VHMsg, also answer for actors written as guide@NAME.")
]
