"""Who may use the TCP port."""

import hashlib
import hmac
import os
from dataclasses import dataclass, field
from pathlib import Path

from vrguide.errors import InputError
from vrguide.files import decode, read_bytes
from vrguide_devices.remote.address import Address

TOKEN_VARIABLE = "VRGUIDE_TOKEN"
_TOKEN_LENGTHS = range(16, 257)
_MOST_BYTES = 100_000
_MAKE_ONE = 'Make one with: python -c "import secrets; print(secrets.token_urlsafe())"'


@dataclass(frozen=True, slots=True)
class Door:
    """Where to listen. One that other computers can reach cannot be made without a token."""

    address: Address
    token: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.token is None and not self.address.loopback:
            raise InputError(
                "--listen",
                f"other computers could reach {self.address}, and there is no token",
                f"Give one with --token-file or in {TOKEN_VARIABLE}, or leave out the host.",
            )

    def admits(self, offered: str) -> bool:
        """Compares digests, so that its time tells neither the token's letters nor its length."""
        return self.token is None or hmac.compare_digest(_digest(offered), _digest(self.token))


def read_token(file: Path | None) -> str | None:
    """From the file, or else the environment. Never from an argument, which every user can see."""
    text = decode(read_bytes(file, _MOST_BYTES)) if file else os.environ.get(TOKEN_VARIABLE) or None
    if text is None:
        return None
    token = text.strip()
    if len(token) not in _TOKEN_LENGTHS or " " in token or not token.isprintable():
        cause = f"a token is one word of {_TOKEN_LENGTHS[0]} to {_TOKEN_LENGTHS[-1]} characters"
        raise InputError(file or TOKEN_VARIABLE, cause, _MAKE_ONE)
    return token


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()
