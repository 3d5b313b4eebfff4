"""Results that are costly to make, and are kept until what they were made from changes."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from vrguide.errors import UserError

Value = TypeVar("Value")
_NEVER = object()


class Kept(Generic[Value]):
    def __init__(self) -> None:
        self._recipe: object = _NEVER

    def has(self, recipe: object) -> bool:
        return recipe == self._recipe

    def get(self, recipe: object, make: Callable[[], Value]) -> Value:
        if not self.has(recipe):
            self._value = make()
            self._recipe = recipe
        return self._value


class KeptAside(Generic[Value]):
    """Makes it beside the frames, one at a time. Meanwhile the last result stands."""

    def __init__(self) -> None:
        self.value: Value | None = None
        self.error: UserError | None = None
        self._recipe: object = _NEVER
        self._making: Future[Value] | None = None

    @property
    def busy(self) -> bool:
        return self._making is not None

    def ask(self, recipe: object, make: Callable[[], Value], *, wait: bool = False) -> Value | None:
        self._collect(wait=wait)
        if self._making is None and recipe != self._recipe:
            self._recipe, self._making = recipe, Future()
            # A daemon, so that closing the window never waits for it.
            threading.Thread(target=_fulfil, args=(self._making, make), daemon=True).start()
            self._collect(wait=wait)
        return self.value

    def _collect(self, *, wait: bool) -> None:
        if (making := self._making) and (wait or making.done()):
            self._making = None
            try:
                self.value, self.error = making.result(), None
            except UserError as error:
                self.value, self.error = None, error


def _fulfil(future: Future[Value], make: Callable[[], Value]) -> None:
    try:
        future.set_result(make())
    except BaseException as error:  # raised again where it is collected
        future.set_exception(error)
