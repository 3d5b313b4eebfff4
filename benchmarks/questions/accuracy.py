"""How often the guide finds the right passage, and declines what he should."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.result import Result
from vrguide.answering.passages import plain
from vrguide.app.console import announce
from vrguide.questions import Answer, Question
from vrguide.site.reader import read_site
from vrguide.site.site import Site
from vrguide_devices.questions.service import QuestionService
from vrguide_scenes.bundled import DEFAULT_SITE, site_folders

_TARGETS = {
    "answerable": ("that do not get the right passage", 0.15),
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


def measure(*, models: bool = True) -> Iterator[Result]:
    held_out = cases("held_out")
    asked, missed = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    with QuestionService(sample_site(), announce, models=models, patient=True) as service:
        for case in held_out:
            service.request([Question(0, case.language, case.question)])
            asked[case.language, case.kind] += 1
            missed[case.language, case.kind] += not case.met_by(*service.collect(wait=True))
    for (language, kind), count in asked.items():
        fault, target = _TARGETS[kind]
        yield Result(
            f"Share of {count} {kind} questions ({language}) {fault}", missed[language, kind] / count, target
        )
