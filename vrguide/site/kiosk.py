"""The `[kiosk]` table: how long a visit may last, and when its visitor is taken to have left."""

from dataclasses import dataclass

from vrguide.site.fields import Fields


@dataclass(frozen=True, slots=True)
class KioskRules:
    minutes: float = 0.0  # that a visit may last; 0 is no limit
    off_seconds: float = 10.0  # for which a headset that says so must be off; time enough to wipe glasses
    still_seconds: float = 45.0  # for which any headset must lie still
    idle_seconds: float = 90.0  # for which a window must be left alone between stories
    goodbye_seconds: float = 20.0


def read_kiosk(fields: Fields) -> KioskRules:
    usual = KioskRules()
    return KioskRules(
        fields.number("minutes", usual.minutes, 0, 600),
        fields.number("off_seconds", usual.off_seconds, 1, 3600),
        fields.number("still_seconds", usual.still_seconds, 5, 3600),
        fields.number("idle_seconds", usual.idle_seconds, 5, 3600),
        fields.number("goodbye_seconds", usual.goodbye_seconds, 1, 3600),
    )
