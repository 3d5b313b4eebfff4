"""Which VHMsg broker to use, from the options and the VHMSG_ variables."""

import os
import re
from dataclasses import dataclass, field

from vrguide.errors import InputError
from vrguide_devices.remote.address import LOOPBACK, Address, parse_address

FROM_ENVIRONMENT = "env"
_STOMP_PORT, _NATIVE_PORT = 61613, 61616
_SCOPE = re.compile(r"[A-Za-z0-9_.-]{1,100}")  # it is a topic's name, so no wildcards or lists


@dataclass(frozen=True, slots=True)
class Broker:
    address: Address
    scope: str
    login: tuple[str, ...] = field(default=(), repr=False)  # user and password


def choose_broker(written: str, scope: str | None) -> Broker:
    """`written` is HOST[:PORT] or `env`. What it leaves out comes from the environment."""
    port = parse_address(os.environ.get("VHMSG_PORT") or str(_STOMP_PORT), "VHMSG_PORT").port
    if port == _NATIVE_PORT:  # the variable is shared with programs that do not speak STOMP
        port = _STOMP_PORT
    if written == FROM_ENVIRONMENT:
        address = parse_address(os.environ.get("VHMSG_SERVER") or LOOPBACK, "VHMSG_SERVER", port)
    else:
        address = parse_address(written, "--vhmsg", port)
    name = scope or os.environ.get("VHMSG_SCOPE") or "DEFAULT_SCOPE"
    if not _SCOPE.fullmatch(name):
        raise InputError(
            "--scope" if scope else "VHMSG_SCOPE",
            f'"{name}" cannot be a scope',
            "Use only letters, digits, full stops, hyphens and underscores.",
        )
    login = os.environ.get("VRGUIDE_BROKER_LOGIN")
    return Broker(address, name, login.partition(":")[::2] if login else ())
