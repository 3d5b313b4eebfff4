"""Hosts and ports as users write them."""

import ipaddress
import re
from dataclasses import dataclass

from vrguide.errors import InputError

LOOPBACK = "127.0.0.1"
_HOST = r"\[(?P<six>[0-9A-Fa-f:.]+)\]|(?P<name>(?:[A-Za-z0-9_-]{1,63}\.)*[A-Za-z0-9_-]{1,63}\.?)"
_WRITTEN = re.compile(rf"(?:{_HOST})?(?::(?P<port>[0-9]{{1,5}}))?")
_HIGHEST_PORT = 65535


@dataclass(frozen=True, slots=True)
class Address:
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def loopback(self) -> bool:
        """A name may resolve to anything, so only a number counts."""
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return False


def parse_address(text: str, place: str, default_port: int | None = None) -> Address:
    """HOST:PORT, or either alone. `place` is the option or variable that held it."""
    written = text.strip()
    found = _WRITTEN.fullmatch(f":{written}" if written.isdecimal() else written) if written else None
    port = found and (found["port"] or default_port)
    if found is None or port is None or int(port) > _HIGHEST_PORT:
        remedy = f"Write PORT or HOST:PORT, with a port up to {_HIGHEST_PORT} and an IPv6 host in brackets."
        raise InputError(place, f'"{text}" is no address', remedy)
    host = found["six"] or found["name"] or LOOPBACK
    return Address(LOOPBACK if host.lower() == "localhost" else host, int(port))
