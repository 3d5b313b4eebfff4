"""Between a visit and its microphone and question service. What she says is held only until it is sent."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from vrguide.app.console import announce
from vrguide.app.unanswered import keeping, unanswered_file
from vrguide.errors import DeviceError
from vrguide.questions import RATE, Answer, Question
from vrguide.site.site import Site
from vrguide.talk import Hearing, Talk, Turn
from vrguide_devices.audio.microphone import Microphone
from vrguide_devices.questions.service import QuestionService

Keep = Callable[[str, Answer], None]  # a language, and what became of a question in it


class Interpreter:
    """It does as each snapshot says. A new visit awaits nothing, so the last visitor's question lapses."""

    def __init__(
        self,
        service: QuestionService,
        microphone: Microphone | None = None,
        keep: Keep | None = None,
        *,
        prepared: str | None = None,
    ) -> None:
        """A service that is `prepared` for a language is also prepared for each that she changes to."""
        self._prepared = prepared
        self._service, self._microphone, self._keep = service, microphone, keep
        self._pending: Question | None = None
        self._number = 0
        self._unplugged = False  # for this take; the next tries again
        self._wanted = False, False  # of the microphone: a take, or its level alone

    def hear(self, *, wait: bool) -> Hearing:
        answers = self._service.collect(wait=wait)
        answer = next((each for each in answers if each.number == self._number), None) if answers else None
        if answer and self._pending and self._keep and answer.kind in ("declined", "related"):
            self._keep(self._pending.language, answer)
        if self._microphone is None or self._unplugged:
            return Hearing(answer=answer)
        return Hearing(self._service.can_hear, self._microphone.poll(), answer)

    def heed(self, talk: Talk) -> None:
        if self._prepared and talk.language not in ("", self._prepared):
            self._prepared = talk.language
            self._service.prepare(talk.language)
        take = self._switch(self._microphone, talk) if self._microphone else None
        if talk.pending is self._pending:
            return
        self._service.drop()
        self._pending, self._number = talk.pending, self._number + 1
        if question := talk.pending:
            samples = None if question.text else take
            self._service.request([replace(question, number=self._number, samples=samples)])

    def _switch(self, microphone: Microphone, talk: Talk) -> NDArray[np.int16] | None:
        """Gives the take, if one ends now."""
        listens = talk.turn is Turn.LISTENING
        meters = talk.overhears and not listens
        if (listens, meters) == self._wanted:
            return None
        self._wanted, self._unplugged = (listens, meters), False
        listened, take = microphone.listening, microphone.stop()
        try:
            if listens:
                microphone.start()
            elif meters:
                microphone.meter()
        except DeviceError as error:
            announce(str(error))
            self._unplugged = listens
        return take if listened else None


def open_interpreter(site: Site, language: str, stack: ExitStack) -> Interpreter:
    """For a real visitor. What is opened is closed with `stack`."""
    service, microphone = stack.enter_context(QuestionService(site, announce)), None
    if service.can_hear or site.questions.hear_loudness:
        try:
            microphone = stack.enter_context(Microphone(RATE))
        except DeviceError as error:
            announce(f"{error} Questions can still be typed or picked.")
    service.expects_speech = microphone is not None
    service.prepare(language)
    keep = stack.enter_context(keeping(unanswered_file(site))) if site.questions.keep_unanswered else None
    return Interpreter(service, microphone, keep, prepared=language)
