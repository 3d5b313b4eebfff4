"""The files of a folder as they are on the disk and as they are being edited."""

from collections.abc import Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from vrguide.authoring.draft import recovery
from vrguide.authoring.draft.history import Files, History, Step
from vrguide.authoring.draft.merging import Merged, merge
from vrguide.authoring.draft.recovery import Recovery
from vrguide.errors import InputError
from vrguide.files import overlaid, read_bytes
from vrguide.site.saving import finish_saving, is_plain_name, save_together
from vrguide.site.spreadsheet import MOST_BYTES

_Stamp = tuple[int, int, int] | None


class WorkingCopy:
    """A file is watched from when it is first read."""

    def __init__(self, folder: Path) -> None:
        finish_saving(folder)
        self.folder = folder
        self.revision = 0
        self._saved: dict[str, bytes | None] = {}
        self._now: dict[str, bytes | None] = {}
        self._stamps: dict[str, _Stamp] = {}
        self._conflicts: dict[str, list[Merged]] = {}
        self._history = History()
        self._before: dict[str, bytes | None] | None = None  # of the step that is being made
        self._recovery_file, self._kept_revision = recovery.new_file(folder), 0
        self._recoveries = [each for each in recovery.find(folder) if self._holds_work(each)]

    def read(self, name: str) -> bytes | None:
        if name not in self._now:
            if not is_plain_name(self.folder, name):
                raise InputError(name, "it is outside the site's folder", "Move it into that.")
            self._stamps[name] = self._stamp(name)
            self._now[name] = self._saved[name] = self._on_disk(name)
        return self._now[name]

    def write(self, name: str, data: bytes | None) -> None:
        with self.step(f"Change {name}"):
            if (old := self.read(name)) != data and self._before is not None:
                self._before.setdefault(name, old)
                self._put({name: data})

    def unsaved(self) -> AbstractContextManager[None]:
        """Inside it, whatever reads the site sees the files as they were at this call."""
        return overlaid({self.folder / name: data for name, data in self._now.items()})

    @property
    def dirty(self) -> bool:
        return self._now != self._saved

    @contextmanager
    def step(self, label: str, merge: Hashable = None) -> Iterator[None]:
        """Edits that are undone together, and of which none is made if one fails.

        Steps with the same `merge`, such as those of one drag, become one until `seal`.
        """
        if self._before is not None:
            yield
            return
        before: dict[str, bytes | None] = {}
        self._before = before
        try:
            yield
        except BaseException:
            self._put(before)
            raise
        finally:
            self._before = None
        if before:
            self._history.record(Step(label, before, {name: self._now[name] for name in before}), merge)

    def seal(self) -> None:
        self._history.seal()

    @property
    def undo_label(self) -> str | None:
        return self._history.done[-1].label if self._history.done else None

    @property
    def redo_label(self) -> str | None:
        return self._history.undone[-1].label if self._history.undone else None

    def undo(self) -> None:
        self._reverse(self._history.done, self._history.undone)

    def redo(self) -> None:
        self._reverse(self._history.undone, self._history.done)

    def save(self) -> None:
        """Writes only the files that differ, so opening and saving touches none."""
        self.seal()
        finish_saving(self.folder)
        self._reload(trust_stamps=False)
        if self.conflicts:
            cause = "it was changed both here and in another program"
            raise InputError(self.conflicts[0], cause, "Choose which version to keep, and save again.")
        if changed := self._changed():
            self._keep_for_recovery()
            save_together(self.folder, changed)
            self._saved |= changed
            self.revision += 1
        self._keep_for_recovery()

    def poll(self) -> list[str]:
        """Takes in what other programs changed, and names those files. Keeps unsaved work safe."""
        reloaded = self._reload(trust_stamps=True)
        self._keep_for_recovery()
        return reloaded

    def close(self) -> None:
        """Gives up what is unsaved."""
        with suppress(OSError):
            self._recovery_file.unlink()

    @property
    def conflicts(self) -> list[str]:
        """Places that were changed both here and outside. Until `resolve`, they hold my version."""
        return list(
            dict.fromkeys(p for all_ in self._conflicts.values() for one in all_ for p in one.clashes)
        )

    def resolve(self, *, keep_mine: bool) -> None:
        with self.step("Take the other program's changes"):
            for name, conflicts in {} if keep_mine else self._conflicts.items():
                for each in conflicts:
                    self.write(name, merge(self.folder / name, each.mine, each.theirs, self._now[name]).mine)
        self._conflicts.clear()
        self.revision += 1

    @property
    def recovery(self) -> Recovery | None:
        """Work that an editor left unsaved when it crashed."""
        return self._recoveries[0] if self._recoveries else None

    def recover(self) -> None:
        if found := self.recovery:
            with self.step("Recover unsaved work"):
                for name, data in found.unsaved.items():
                    self.write(name, self._merged(name, found.saved[name], data, self.read(name)))
            if self._keep_for_recovery():
                self.discard_recovery()
            else:
                del self._recoveries[0]

    def discard_recovery(self) -> None:
        if self._recoveries:
            with suppress(OSError):
                self._recoveries.pop(0).file.unlink()

    def _holds_work(self, found: Recovery) -> bool:
        """Not if the crash came after its save."""
        with suppress(InputError, OSError):
            if all(self._on_disk(name) == data for name, data in found.unsaved.items()):
                found.file.unlink()
                return False
        return True

    def _keep_for_recovery(self) -> bool:
        if self._kept_revision != self.revision:
            with suppress(OSError):  # saving will say what is wrong with the folder
                if changed := self._changed():
                    recovery.keep(self._recovery_file, self._saved, changed)
                else:
                    self._recovery_file.unlink(missing_ok=True)
                self._kept_revision = self.revision
        return self._kept_revision == self.revision

    def _changed(self) -> Files:
        return {name: data for name, data in self._now.items() if data != self._saved[name]}

    def _put(self, files: Files) -> None:
        self._now |= files
        self.revision += bool(files)

    def _reverse(self, source: list[Step], target: list[Step]) -> None:
        """Merged like any other change, so that it spares what has come in from outside since."""
        self.seal()
        if source:
            step = source.pop()
            was = {name: self._now[name] for name in step.before}
            now = {n: merge(self.folder / n, step.after[n], step.before[n], was[n]).mine for n in was}
            target.append(Step(step.label, was, now))
            self._put(now)

    def _reload(self, *, trust_stamps: bool) -> list[str]:
        reloaded = []
        for name, saved in self._saved.items():
            stamp = self._stamp(name)
            if not (stamp and stamp[1]):  # so it is for a moment while another program saves it
                settled, self._stamps[name] = stamp == self._stamps[name], stamp
                if saved != self._now[name] or not settled:
                    continue
            elif trust_stamps and stamp == self._stamps[name]:
                continue
            try:
                theirs = self._on_disk(name)
            except InputError:
                if trust_stamps or saved == self._now[name]:
                    continue
                raise
            self._stamps[name] = stamp
            if theirs != saved:
                self.seal()
                self._put({name: self._merged(name, saved, self._now[name], theirs)})
                reloaded.append(name)
                self._saved[name] = theirs
        return reloaded

    def _merged(
        self, name: str, base: bytes | None, mine: bytes | None, theirs: bytes | None
    ) -> bytes | None:
        merged = merge(self.folder / name, base, mine, theirs)
        if merged.clashes:
            self._conflicts.setdefault(name, []).append(merged)
        return merged.mine

    def _on_disk(self, name: str) -> bytes | None:
        return read_bytes(self.folder / name, MOST_BYTES) if self._stamp(name) else None

    def _stamp(self, name: str) -> _Stamp:
        try:
            status = (self.folder / name).stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino
