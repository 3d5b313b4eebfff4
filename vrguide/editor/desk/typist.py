"""What is typed reaches the draft in a pause and not at each key, since every change reads the site anew."""

from collections.abc import Callable
from dataclasses import dataclass

from vrguide.editor.bench import Bench

PAUSE = 0.6  # seconds


@dataclass(frozen=True, slots=True)
class _Typed:
    field: str
    label: str
    text: str
    write: Callable[[str], object]
    time: float


class Typist:
    """All that is typed into a field before it is left is one step to undo."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._pending: _Typed | None = None

    def shown(self, field: str, written: str) -> str:
        return self._pending.text if self._pending and self._pending.field == field else written

    def type(self, field: str, label: str, text: str, write: Callable[[str], object], time: float) -> None:
        if self._pending and self._pending.field != field:
            self.flush()
        self._pending = _Typed(field, label, text, write, time)

    def follow(self, time: float) -> None:
        if self._pending and time - self._pending.time >= PAUSE:
            self.flush()

    def flush(self) -> None:
        typed, self._pending = self._pending, None
        if typed:
            with self._bench.editing(typed.label, merge=typed.field):
                typed.write(typed.text)

    def leave(self) -> None:
        self.flush()
        self._bench.draft.seal()
