"""What the services share: a thread that waits on a worker, and requests that a frame collects."""

import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

from vrguide_devices.workers import INTERRUPT_CHECK, Worker

Asked = TypeVar("Asked")
Given = TypeVar("Given")
_MOST_NOTICES = 100


@dataclass(slots=True)
class Request(Generic[Asked, Given]):
    asked: Asked
    answer: Given | None = None


class Courier(ABC, Generic[Asked, Given]):
    """`announce` hears each notice once, during `collect` and on its caller's thread."""

    def __init__(self, worker_module: str, announce: Callable[[str], None]) -> None:
        self._announce = announce
        self._announced: set[str] = set()
        self._notices: deque[str] = deque(maxlen=_MOST_NOTICES)
        self._changed = threading.Condition()  # guards all that follows
        self._worker = Worker(worker_module)
        self._requests: list[Request[Asked, Given]] = []
        self._closed = False
        self._thread = threading.Thread(target=self._carry, name=worker_module, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closed = True
            self._worker.close()
            self._changed.notify_all()
        self._thread.join()

    def collect(self, *, wait: bool = False) -> tuple[Given, ...]:
        """The finished requests in request order: with `wait`, all that are outstanding."""
        if not (self._requests or self._notices):  # as in most frames; only the caller adds requests
            return ()
        while True:
            self._pass_on_notices()
            with self._changed:
                if not (wait and self._unanswered()):
                    answers = tuple(request.answer for request in self._requests if request.answer)
                    self._requests = self._unanswered()
                    break
                self._changed.wait(INTERRUPT_CHECK)
        self._pass_on_notices()
        return answers

    @abstractmethod
    def _carry(self) -> None:
        """Answers requests, on its own thread, until it is closed."""

    def _unanswered(self) -> list[Request[Asked, Given]]:
        return [request for request in self._requests if request.answer is None]

    def _pass_on_notices(self) -> None:
        while self._notices:
            notice = self._notices.popleft()
            if notice not in self._announced:
                self._announced.add(notice)
                self._announce(notice)
