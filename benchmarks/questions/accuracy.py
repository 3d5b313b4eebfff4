"""How often the guide finds the right passage, and declines what he should."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import soxr

from benchmarks.result import Result
from vrguide.answering.passages import library_of, plain
from vrguide.app.console import announce
from vrguide.questions import RATE, Answer, Question
from vrguide.site.reader import read_site
from vrguide.site.site import Site
from vrguide.utterance import Line
from vrguide_devices.questions import models
from vrguide_devices.questions.messages import Brief
from vrguide_devices.questions.reference import Reference
from vrguide_devices.questions.service import QuestionService
from vrguide_devices.speech.service import SpeechService
from vrguide_scenes.bundled import DEFAULT_SITE, site_folders

_TARGETS = {
    "answerable": ("whose passage lacks the very fact", 0.15),
    "feature": ("that do not get the right feature", 0.15),
    "off-topic": ("that are not declined", 0.10),
    "uncovered": ("that get a passage presented as their answer", 0.10),
}


@dataclass(frozen=True, slots=True)
class Case:
    language: str
    kind: str  # answerable; off-topic; or uncovered: about the site, but not in its texts
    question: str
    must_say: str  # a pattern for the fact that answers it; the right feature alone is not enough

    def met_by(self, answer: Answer) -> bool:
        if self.kind == "answerable":
            return re.search(self.must_say, plain(answer.text)) is not None
        return answer.kind == "declined" or (self.kind, answer.kind) == ("uncovered", "related")


def cases(half: str) -> list[Case]:
    with Path(__file__).with_name(f"{half}.csv").open(encoding="utf-8", newline="") as file:
        return [Case(**row) for row in csv.DictReader(file)]


def sample_site() -> Site:
    return read_site(site_folders()[DEFAULT_SITE])[0]


def measure() -> Iterator[Result]:
    yield from _typed()
    yield from _spoken()


def _spoken() -> Iterator[Result]:
    """In the guide's own voice. Norwegian is left out, for want of one that Whisper understands."""
    english = [case for case in cases("held_out") if case.language == "en" and case.kind != "uncovered"]
    missed: dict[str, list[bool]] = {}
    with SpeechService(announce) as voice, QuestionService(sample_site(), announce, patient=True) as service:
        for case in english:
            voice.request([Line(case.question, "en")])
            (said,) = voice.collect(wait=True)
            service.request([Question(0, "en", samples=soxr.resample(said.samples, said.rate, RATE))])
            missed.setdefault(case.kind, []).append(not case.met_by(service.collect(wait=True)[0]))
    for kind, misses in missed.items():
        fault, target = _TARGETS[kind]
        yield Result(f"Share of {len(misses)} {kind} questions (en, spoken) {fault}", mean(misses), target)


def _typed() -> Iterator[Result]:
    site = sample_site()
    reference = Reference(announce)
    for language in site.languages:
        readers = models.sentence_model(site, language), models.reranker(site, language)
        reference.brief(Brief(library := library_of(site, language), *readers, patient=True))
        missed: dict[tuple[str, str], list[bool]] = {}
        for case in (case for case in cases("held_out") if case.language == language):
            answer = reference.answer(Question(0, language, case.question))
            missed.setdefault((case.kind, case.kind), []).append(not case.met_by(answer))
            if case.kind == "answerable":
                homes = {
                    each.feature for each in library.passages if re.search(case.must_say, plain(each.text))
                }
                missed.setdefault((case.kind, "feature"), []).append(
                    not answer.text or answer.feature not in homes
                )
        for (kind, test), misses in missed.items():
            fault, target = _TARGETS[test]
            yield Result(
                f"Share of {len(misses)} {kind} questions ({language}) {fault}", mean(misses), target
            )
