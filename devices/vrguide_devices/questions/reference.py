"""The worker's side: loads each model when it can, and does without those that it cannot."""

import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from vrguide.answering.librarian import Librarian
from vrguide.errors import DeviceError, UserError
from vrguide.questions import Answer, Question
from vrguide.site.site import Site
from vrguide_devices.questions.messages import Brief
from vrguide_devices.questions.models import Model, reranker, sentence_model, speech_model

if TYPE_CHECKING:
    from vrguide_devices.questions.sentences import Reranker, SentenceModel
    from vrguide_devices.questions.whisper import Whisper

Loaded = TypeVar("Loaded")


class Reference:
    """Answers the questions of every language that it has been briefed on."""

    def __init__(self, announce: Callable[[str], None]) -> None:
        self._announce = announce
        self._briefs: dict[str, Brief] = {}
        self._librarians: dict[tuple[str, bool, bool], Librarian] = {}
        self._readers = _Shelf(load_sentence_model, "Questions go by keywords.", announce)
        self._rerankers = _Shelf(load_reranker, "Answers are chosen less well.", announce)
        self._listeners = _Shelf(load_whisper, "Questions cannot be spoken.", announce)

    def brief(self, brief: Brief) -> None:
        self._briefs[brief.library.language] = brief
        self._librarian(brief)
        if brief.warm:
            self._listeners.get(brief.speech, patient=brief.patient)

    def answer(self, question: Question) -> Answer:
        brief = self._briefs[question.language]
        if question.samples is not None:
            whisper = self._listeners.get(brief.speech, patient=brief.patient)
            if whisper and not whisper.knows(question.language):
                self._announce(
                    f"Whisper does not know {question.language}, so those questions cannot be spoken."
                )
                whisper = None
            if whisper is None:
                return Answer(question.number, "deaf")
            heard = whisper.transcribe(question.samples, question.language, brief.library.names)
            question = replace(question, text=heard, samples=None)
        return self._librarian(brief).answer(question)

    def _librarian(self, brief: Brief) -> Librarian:
        model = self._readers.get(brief.sentences, patient=brief.patient)
        reader = self._rerankers.get(brief.reranker, patient=brief.patient) if model else None
        key = brief.library.language, model is not None, reader is not None
        if key not in self._librarians:
            self._librarians[key] = Librarian(brief.library, model, reader)
        return self._librarians[key]


def needs(site: Site) -> list[tuple[Model, Callable[[Path], object], str]]:
    """Each model that the site uses, once, with its loader and its job."""
    every: list[tuple[Model, Callable[[Path], object], str]] = [
        (speech_model(site), load_whisper, "recognises speech")
    ]
    for language in site.languages:
        every.append((sentence_model(site, language), load_sentence_model, "finds passages"))
        every.append((reranker(site, language), load_reranker, "chooses among passages"))
    return list({need[0].name: need for need in every}.values())


def load_sentence_model(folder: Path) -> "SentenceModel":
    from vrguide_devices.questions.sentences import SentenceModel

    model = SentenceModel(folder)
    model.embed(["1"])  # a missing weight shows now
    return model


def load_reranker(folder: Path) -> "Reranker":
    from vrguide_devices.questions.sentences import Reranker

    reader = Reranker(folder)
    reader.suitability("1", ["1"])
    return reader


def load_whisper(folder: Path) -> "Whisper":
    from vrguide_devices.questions.whisper import Whisper

    return Whisper(folder)


def loaded(model: Model, folder: Path, load: Callable[[Path], Loaded]) -> Loaded:
    try:
        return load(folder)
    except Exception as error:  # the libraries' errors have no common base
        remedy = f"Delete {folder} and fetch it again, or name another model."
        raise DeviceError(f"model {model.name}", f"cannot be loaded ({error})", remedy) from error


class _Shelf(Generic[Loaded]):
    """Models of one kind. Each is tried once, and downloaded on a thread so that questions need not wait."""

    def __init__(self, load: Callable[[Path], Loaded], loss: str, announce: Callable[[str], None]) -> None:
        self._load, self._loss, self._announce = load, loss, announce
        self._models: dict[Model, Loaded | None] = {}
        self._downloads: dict[Model, threading.Thread] = {}
        self._refusals: dict[Model, UserError] = {}

    def get(self, model: Model | None, *, patient: bool) -> Loaded | None:
        if model and model not in self._models:
            try:
                if folder := model.folder() or self._fetch(model, patient=patient):
                    self._models[model] = loaded(model, folder, self._load)
            except UserError as error:
                self._models[model] = None
                self._announce(f"{error} {self._loss}")
        return self._models.get(model) if model else None

    def _fetch(self, model: Model, *, patient: bool) -> Path | None:
        if not model.fetched:
            remedy = "Make the bundle with --questions, or run `vrguide ask BUNDLE --fetch` with a network."
            raise DeviceError(f"model {model.name}", "neither the bundle nor this computer has it", remedy)
        if model not in self._downloads:
            self._announce(f"Downloading {model.name} for questions. This happens once.")
            self._downloads[model] = threading.Thread(target=self._download, args=(model,), daemon=True)
            self._downloads[model].start()
        self._downloads[model].join(None if patient else 0)
        if model in self._refusals:
            raise self._refusals[model]
        return model.folder()

    def _download(self, model: Model) -> None:
        try:
            model.download()
        except UserError as error:
            self._refusals[model] = error
