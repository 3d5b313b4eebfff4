"""An emotional state: events add to each emotion, time wears it away, and the strongest shows."""

from collections.abc import Callable

from vrguide.site.temperament import NEUTRAL, Stirring, Temperament

SHOWS = 0.15  # in his face, from this intensity
SPEAKS = 0.35  # and in his words and posture


class Feelings:
    def __init__(self, temperament: Temperament, clock: Callable[[], float]) -> None:
        self._temperament, self._clock = temperament, clock
        self._levels: dict[str, float] = {}  # as they were `_at`
        self._at = 0.0

    def happen(self, event: str) -> None:
        self.stir(self._temperament.events.get(event, {}))

    def stir(self, stirring: Stirring) -> None:
        self._levels, self._at = self._now(), self._clock()
        for name, amount in stirring.items():
            self._levels[name] = min(max(self._levels.get(name, 0.0) + amount, 0.0), 1.0)

    def strongest(self, least: float = SHOWS) -> tuple[str, float]:
        """The emotion and its intensity; `neutral` if none comes up to `least`."""
        name, level = max(self._now().items(), key=lambda item: item[1], default=(NEUTRAL, 0.0))
        return (name, level) if level >= least else (NEUTRAL, 0.0)

    def recall(self, other: "Feelings") -> None:
        self._levels, self._at = dict(other._levels), other._at

    def _now(self) -> dict[str, float]:
        passed, emotions = max(self._clock() - self._at, 0.0), self._temperament.emotions
        return {
            name: level * 0.5 ** (passed / emotions[name].half_life) for name, level in self._levels.items()
        }
