"""How other programs may control a visit, from the options."""

import re
from dataclasses import dataclass
from pathlib import Path

from vrguide.errors import InputError
from vrguide_devices.remote.access import Door, read_token
from vrguide_devices.remote.address import parse_address
from vrguide_devices.remote.broker import Broker, choose_broker


@dataclass(frozen=True, slots=True)
class Remote:
    door: Door | None
    broker: Broker | None
    station: str | None


def choose_remote(
    listen: str | None, token_file: Path | None, vhmsg: str | None, scope: str | None, station: str | None
) -> Remote | None:
    """Checks all of it, and opens nothing."""
    if token_file and listen is None:
        raise InputError("--token-file", "it is of no use without --listen", "Add --listen PORT.")
    if (scope or station) and vhmsg is None:
        option = "--scope" if scope else "--station"
        raise InputError(option, "it is of no use without --vhmsg", "Add --vhmsg HOST.")
    if station is not None and not re.fullmatch(r"[\w.-]+", station):
        raise InputError("--station", f'"{station}" cannot name a station', "Use one word, such as gate.")
    door = None if listen is None else Door(parse_address(listen, "--listen"), read_token(token_file))
    broker = None if vhmsg is None else choose_broker(vhmsg, scope)
    return Remote(door, broker, station) if door or broker else None
