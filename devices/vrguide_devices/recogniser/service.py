"""Recognition beside the frame, by one worker process at low priority."""

import threading
from collections.abc import Callable
from typing import Self

from vrguide.optics import Lens, Picture
from vrguide.sensing import Sighting
from vrguide_devices.recogniser import messages
from vrguide_devices.recogniser.messages import Question
from vrguide_devices.workers import INTERRUPT_CHECK, Worker

_ATTEMPTS = 3  # each with a fresh worker
_PATIENCE = 180.0  # seconds, after which a silent worker is taken to hang


class Recogniser:
    """If it cannot go on it stays idle and finds nothing, and `announce` hears why during `collect`."""

    def __init__(self, place_map: bytes, announce: Callable[[str], None]) -> None:
        self._place_map = place_map
        self._announce = announce
        self._worker = Worker("vrguide_devices.recogniser.worker")
        self._changed = threading.Condition()  # guards all that follows
        self._waiting: Question | None = None
        self._busy = False
        self._sighting: Sighting | None = None
        self._notice: str | None = None
        self._closed = False
        self._courier = threading.Thread(target=self._carry, name="recogniser", daemon=True)

    def __enter__(self) -> Self:
        self._courier.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._close(None)
        self._courier.join()

    @property
    def idle(self) -> bool:
        """No picture is waiting or being looked at."""
        with self._changed:
            return self._closed or not (self._busy or self._waiting)

    def submit(self, picture: Picture, lens: Lens, near: tuple[float, float] | None, within: float) -> None:
        """Replaces a picture that is still waiting. Its pixels must not be changed afterwards."""
        with self._changed:
            self._waiting = Question(picture, lens, near, within)
            self._changed.notify_all()

    def collect(self, *, wait: bool = False) -> Sighting | None:
        """The newest sighting, once. With `wait`, after all that was submitted has been looked at."""
        with self._changed:
            while wait and not self.idle:
                self._changed.wait(INTERRUPT_CHECK)
            sighting, self._sighting = self._sighting, None
            notice, self._notice = self._notice, None
        if notice:
            self._announce(notice)
        return sighting

    def _carry(self) -> None:
        failures = 0
        while not self._closed:
            try:
                self._brief_worker()
                while question := self._next_question():
                    self._ask_worker(question)
                    failures = 0
            except OSError:
                failures += 1
                if failures == _ATTEMPTS:
                    self._close("Recognition keeps failing, so the photos are not used. Reinstall vrguide.")
            self._worker.dismiss()

    def _brief_worker(self) -> None:
        with self._worker.watched(_PATIENCE):
            self._worker.send(messages.MAP, self._place_map)
            kind, body = self._worker.receive()
        if kind == messages.REFUSED:
            self._close(body.decode())

    def _next_question(self) -> Question | None:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._waiting)
            question, self._waiting, self._busy = self._waiting, None, True
            return None if self._closed else question

    def _ask_worker(self, question: Question) -> None:
        try:
            with self._worker.watched(_PATIENCE):
                self._worker.send(messages.QUESTION, messages.encode_question(question))
                sighting = messages.decode_answer(self._worker.receive()[1])
        except OSError:
            with self._changed:
                self._waiting = self._waiting or question  # for the next worker
            raise
        with self._changed:
            self._sighting, self._busy = sighting or self._sighting, False
            self._changed.notify_all()

    def _close(self, notice: str | None) -> None:
        with self._changed:
            if not self._closed:
                self._closed, self._notice = True, notice
            self._worker.close()
            self._changed.notify_all()
