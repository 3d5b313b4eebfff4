"""The time of a headset's frames."""

import time


class Clock:
    """Seconds since the first frame: the runtime's display times, or our own while it gives none."""

    def __init__(self) -> None:
        self._now = 0.0
        self._read_at: float | None = None
        self._origin: int | None = None

    def tick(self, display_time: int | None) -> float:
        """`display_time` is in the runtime's nanoseconds."""
        read_at = time.monotonic()
        estimate = self._now + (0.0 if self._read_at is None else read_at - self._read_at)
        self._read_at = read_at
        if display_time is None:
            self._now, self._origin = estimate, None
        elif self._origin is None:
            self._now, self._origin = estimate, display_time - round(estimate * 1e9)
        else:
            self._now = max(self._now, (display_time - self._origin) / 1e9)
        return self._now

    def skip(self) -> None:
        """The time since the last tick does not count."""
        self._read_at = self._origin = None
