"""What is asked of the doctor, and what a check finds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from vrguide.errors import UserError
from vrguide_devices.remote.address import Address


@dataclass(frozen=True, slots=True)
class Request:
    mode: str  # auto, vr, ar or desktop: what the computer is meant for
    site: str | None
    voices: Mapping[str, tuple[str, ...]]  # that the site's lines need, by language
    camera: str | None = None
    gps: str | None = None
    compass: str | None = None
    listen: Address | None = None
    speed: bool = False  # whether to time the drawing of the site


@dataclass(frozen=True, slots=True)
class Finding:
    """With a `warning` a visit is poorer; what has `failed` cannot be used at all."""

    state: Literal["ok", "warning", "failed"]
    found: str
    remedy: str = ""

    @classmethod
    def of(cls, error: UserError) -> "Finding":
        return cls("failed", f"{error.place}: {error.cause.rstrip('.')}", error.remedy)
