"""When the stage moves under the visitor (OpenXR 1.1, 7.1)."""

from collections import deque

_MOST_PENDING = 16
_FURTHEST_AHEAD = 10**9  # nanoseconds; a change announced for later than this has a faulty time


class Recentring:
    """Runtimes announce one recentring once or several times, and often with no pose.

    So only the time is used. Whoever is told keeps the head where it was in the site, which is harmless to
    repeat and needs no pose.
    """

    def __init__(self, *, moved: bool = False) -> None:
        self._pending: deque[int] = deque(maxlen=_MOST_PENDING)
        self._untold = self._unseen = moved

    def expect(self, change_time: int) -> None:
        self._pending.append(change_time)

    def happened(self, display_time: int, *, tracked: bool, present: bool) -> bool:
        """True for the first head pose on the new stage, and again when she is back from a system menu."""
        later = [due for due in self._pending if display_time < due <= display_time + _FURTHEST_AHEAD]
        if len(later) < len(self._pending):
            self._pending = deque(later, maxlen=_MOST_PENDING)
            self._untold = self._unseen = True
        if not tracked:
            return False
        tell = self._untold or (self._unseen and present)
        self._untold, self._unseen = False, self._unseen and not present
        return tell
