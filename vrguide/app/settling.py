"""Keeps Python's collector from walking through all that was loaded, in the middle of a visit."""

import ctypes
import gc
import sys
from typing import Self

_USUAL = gc.get_threshold()
_WHILE_LOADING = 500_000  # new objects between collections
# The middle generation is collected four times as often as Python would, and so in shorter pauses.
# The oldest takes several frames, so it waits for the next visit, or for about half an hour.
_WHILE_VISITING = (700, 1, 200)


def collect_seldom() -> None:
    """Until a visit settles. Nearly all that a start makes is kept, so collecting only slows it."""
    gc.set_threshold(_WHILE_LOADING)


def keep_imports() -> None:
    """They hold little garbage, and would be half the work of the collection before the first frame."""
    gc.freeze()


def give_back_memory() -> None:
    """GNU's allocator would keep what loading has freed."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


class Settling:
    """A full collection takes as long as a dozen frames. What is frozen is left out of it.

    The collector goes on running by itself, over only what has been made since.
    """

    def __init__(self) -> None:
        self._settled: set[bool] = set()
        self._time = 0.0  # the visit's

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._settled:
            gc.unfreeze()
            gc.set_threshold(*_USUAL)

    def after_frame(self, time: float, *, drawn: bool) -> None:
        """The first frame loads what was left till then, and so does the first that is drawn."""
        if time < self._time:  # a new visit begins in the dark, and only a full collection frees the last
            gc.collect()
        self._time = time
        if drawn not in self._settled and True not in self._settled:
            self._settled.add(drawn)
            gc.collect()
            gc.freeze()
            give_back_memory()
            gc.set_threshold(*_WHILE_VISITING)
