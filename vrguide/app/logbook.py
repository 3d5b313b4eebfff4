"""The files in which a kiosk keeps what it has noted. Any number of kiosks may add to the same one."""

import json
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from vrguide.app.console import announce
from vrguide.cache import replacing
from vrguide.errors import InputError
from vrguide.files import decode, read_bytes

Entries = TypeVar("Entries")

_PATIENCE = 10.0  # seconds; a turn takes milliseconds, so the other kiosk hangs


@dataclass(frozen=True, slots=True)
class Logbook(Generic[Entries]):
    """One format: a JSON object with its name, its version, and its entries under `key`."""

    format: str
    version: int
    key: str
    empty: Callable[[], Entries]
    fits: Callable[[Any], bool]
    most_bytes: int
    # For messages.
    noun: str  # "these counts are damaged"
    whole: str  # "the month begins anew"
    remedy: str

    def read(self, file: Path) -> Entries:
        damaged = InputError(file, f"these {self.noun} are damaged", self.remedy)
        try:
            document = json.loads(decode(read_bytes(file, self.most_bytes)))
        except (ValueError, RecursionError):
            raise damaged from None
        match document:
            case {"format": self.format, "version": int(version)} if version > self.version:
                raise InputError(file, f"these {self.noun} have version {version}", "Upgrade vrguide.")
            case {"format": self.format, "version": self.version} if self.fits(document.get(self.key)):
                entries: Entries = document[self.key]
                return entries
        raise damaged

    def revise(self, file: Path, change: Callable[[Entries], Entries]) -> None:
        """A file that cannot be read is set aside. Raises OSError if the new one cannot be written."""
        file.parent.mkdir(parents=True, exist_ok=True)
        with _turn_at(file):
            entries = change(self._read_or_set_aside(file))
            document = {"format": self.format, "version": self.version, self.key: entries}
            with replacing(file) as draft:
                draft.write_text(json.dumps(document, indent=1, ensure_ascii=False), encoding="utf-8")

    def _read_or_set_aside(self, file: Path) -> Entries:
        try:
            return self.read(file) if file.exists() else self.empty()
        except InputError as error:
            kept = file.rename(file.with_name(f"{file.stem}-unread-{uuid.uuid4().hex[:6]}.json"))
            announce(f"{file}: {error.cause}. It is kept as {kept.name}, and the {self.whole} begins anew.")
            return self.empty()


@contextmanager
def _turn_at(file: Path) -> Iterator[None]:
    """The system frees the lock of a process that dies. Where none can be had, it goes on without."""
    from filelock import FileLock  # late: it is slow to load

    with ExitStack() as held:
        with suppress(OSError, NotImplementedError):
            held.enter_context(FileLock(file.with_name(".lock"), timeout=_PATIENCE))
        yield
