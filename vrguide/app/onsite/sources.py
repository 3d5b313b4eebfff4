"""Where a visit on site gets its pictures and readings."""

from dataclasses import dataclass
from pathlib import Path

from vrguide.errors import InputError

FIRST_CAMERA = "0"


@dataclass(frozen=True, slots=True)
class Sources:
    camera: str | None = None  # None: the first
    gps: str | None = None  # None: search for it
    compass: str | None = None
    walk: Path | None = None  # a recording to replay instead
    simulate: bool = False
    record_to: Path | None = None
    headset: bool = False  # it shows the visit, in place of a tablet

    def __post_init__(self) -> None:
        if sum((self.walk is not None, self.simulate, any((self.camera, self.gps, self.compass)))) > 1:
            raise InputError(
                "--mode ar", "it has more than one source", "Give --walk, or --simulate, or the devices."
            )

    @property
    def real(self) -> bool:
        return not (self.walk or self.simulate)

    def for_mode(self, mode: str) -> "Sources | None":
        """None if the visit is not on site. Naming any source implies that it is."""
        named = self != Sources()
        if self.headset and mode not in ("ar", "auto"):
            raise InputError(
                f"--mode {mode}",
                "--headset is only for a visit on site",
                "Use --mode ar with it, or --mode vr without it.",
            )
        if named and mode not in ("ar", "auto"):
            raise InputError(
                f"--mode {mode}", "a camera, sensor or walk is only for a visit on site", "Use --mode ar."
            )
        return self if named or mode == "ar" else None
