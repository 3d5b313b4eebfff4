"""Questions answered away from the frame, by one worker process at low priority."""

import json
from collections.abc import Callable, Iterable
from contextlib import nullcontext

from vrguide.answering.librarian import Librarian
from vrguide.answering.passages import library_of
from vrguide.questions import Answer, Question
from vrguide.site.site import Site
from vrguide_devices.courier import Courier, Request
from vrguide_devices.questions import messages
from vrguide_devices.questions import models as catalogue

MOST_WAITING = 16  # beyond them the oldest question is given up as unheard
_PATIENCE = 180.0  # seconds, after which a silent worker is taken to hang


class QuestionService(Courier[Question, Answer]):
    """Every question is answered: with the models, else by keywords. No process starts until one is needed.

    `announce` hears of each download and fallback once, during `collect` and on its caller's thread.
    A `patient` service waits for downloads; any other does without a model until it has come.
    """

    def __init__(
        self, site: Site, announce: Callable[[str], None], *, models: bool = True, patient: bool = False
    ) -> None:
        super().__init__("vrguide_devices.questions.worker", announce)
        self._site, self._patient = site, patient
        self._lacks_extra = models and catalogue.wanted() and not catalogue.installed()
        self.can_hear = models and catalogue.wanted() and not self._lacks_extra
        self._briefed: set[str] = set()  # the courier's own
        self._ahead: set[str] = set()
        self.expects_speech = True  # or else Whisper is loaded only when someone does speak

    def prepare(self, language: str) -> None:
        """Starts the worker and loads that language's models, behind any question."""
        with self._changed:
            self._ahead.add(language)
            self._changed.notify_all()

    def request(self, questions: Iterable[Question]) -> None:
        """Each gets one answer from `collect`."""
        if requests := [Request[Question, Answer](question) for question in questions]:
            with self._changed:
                self._requests += requests
                for request in self._unanswered()[:-MOST_WAITING]:
                    request.answer = Answer(request.asked.number, "unheard")
                self._changed.notify_all()

    def drop(self) -> None:
        """Forgets every question so far, and its answer."""
        with self._changed:
            self._requests = []

    def _carry(self) -> None:
        while self._serve_next():
            pass
        self._worker.dismiss()

    def _serve_next(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._ahead or self._unanswered())
            if self._closed:
                return False
            request = next(iter(self._unanswered()), None)
            language = request.asked.language if request else self._ahead.pop()
        if request is None:
            try:
                self._brief(language, warm=self.expects_speech)
            except OSError:
                self._replace_worker()
            return True
        answer = self._answer(request.asked)
        with self._changed:
            request.answer = answer
            self._changed.notify_all()
        return True

    def _answer(self, question: Question) -> Answer:
        if self._lacks_extra:
            self._notices.append(f"Questions go by keywords, and cannot be spoken. {catalogue.INSTALL}")
        for _ in range(2):
            try:
                if question.language not in self._briefed:
                    self._brief(question.language, warm=False)
                return messages.decode_answer(
                    self._ask(messages.QUESTION, messages.encode_question(question))
                )
            except OSError:
                self._replace_worker()
        self._notices.append("The models for questions keep failing, so keywords serve. Run vrguide doctor.")
        if question.samples is not None:
            return Answer(question.number, "deaf")
        return Librarian(library_of(self._site, question.language)).answer(question)

    def _brief(self, language: str, *, warm: bool) -> None:
        site = self._site
        sentences = catalogue.sentence_model(site, language) if self.can_hear else None
        reranker = catalogue.reranker(site, language) if self.can_hear else None
        speech = catalogue.speech_model(site) if self.can_hear else None
        brief = messages.Brief(library_of(site, language), sentences, reranker, speech, self._patient, warm)
        self._ask(messages.BRIEF, messages.encode_brief(brief))
        self._briefed.add(language)

    def _ask(self, kind: int, body: bytes) -> bytes:
        # A download may take any time.
        with nullcontext() if self._patient else self._worker.watched(_PATIENCE):
            self._worker.send(kind, body)
            while (message := self._worker.receive())[0] == messages.NOTICE:
                self._notices.append(json.loads(message[1]))
            return message[1]

    def _replace_worker(self) -> None:
        self._worker.dismiss()
        self._briefed.clear()
