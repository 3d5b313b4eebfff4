"""Other people's BML plays, or is told exactly why not."""

import csv
import math
import re

import pytest

from tests.conformance.audience import Report
from tests.conformance.scan import Scan
from tests.conftest import REFERENCE_DATA

PATIENCE = 60.0  # seconds of a file that are played
NOT_REQUESTS = ("fml-apml", "nvbg-rules", "smartbody-lipsync")
FAULTS = {  # of the files that are meant to be invalid: the warning, and a word that it must hold
    "testinvalidanticipator.xml": ("IMPOSSIBLE_TO_SCHEDULE", "anticipators"),
    "testinvalidanticipatorsync.xml": ("IMPOSSIBLE_TO_SCHEDULE", "anticipators"),
    "testinvalidxml2.xml": ("PARSING_FAILURE", "nod1:relax:2"),
    "testnod_invalidtime.xml": ("IMPOSSIBLE_TO_SCHEDULE", "end"),
    "testspeech_invalidtimesync.xml": ("IMPOSSIBLE_TO_SCHEDULE", "s1"),
    "testspeech_invalidtimesync2.xml": ("IMPOSSIBLE_TO_SCHEDULE", "s1"),
    "testspeech_unknownsync.xml": ("IMPOSSIBLE_TO_SCHEDULE", "unknown"),
    "bml-1-bmlnoid.xml": ("PARSING_FAILURE", "id"),
    "test-bml-required-badbehavior.seq": ("BEHAVIOR", "fake"),
}


def index():
    path = REFERENCE_DATA / "bml" / "index.tsv"
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t")) if path.exists() else []


def files(choose):
    """With no data there is one case, which `reference_data` skips or fails."""
    return pytest.mark.parametrize("name", [row["file"] for row in index() if choose(row)] or ["absent"])


def mismatched(row):
    return "mismatched tag" in row["notes"]


def is_explained(behaviour, causes, report):
    """A warning on this very behaviour names one of the causes."""
    return any(
        cause.casefold() in message.casefold()
        for about, _, message in report.complaints
        if behaviour.id in (None, about.partition(":")[2])
        for cause in causes
    )


@pytest.fixture(scope="module")
def targets(reference_data):
    """All that any file names, in an arc before the characters."""
    names = sorted({name for row in index() for name in Scan(reference_data / "bml" / row["file"]).targets})
    angles = [2 * (place + 0.5) / len(names) - 1 for place in range(len(names))]
    return {name: [4 * math.sin(a), 1.4, 4 * math.cos(a)] for name, a in zip(names, angles, strict=True)}


@pytest.fixture
def scan(reference_data, name):
    return Scan(reference_data / "bml" / name)


@pytest.fixture
def report(reference_data, stages, targets, scan, name):
    names = dict.fromkeys(scan.characters or ["guide"])
    cast = {each: {"position": [1.5 * place, 0, 0]} for place, each in enumerate(names)}
    stage = stages(cast, {each: point for each, point in targets.items() if each not in cast})
    stage.send_file(reference_data / "bml" / name)
    report = Report(stage.run(PATIENCE if scan.latest < PATIENCE else 5.0))
    assert stage.idle or scan.latest >= PATIENCE
    report.check_order()
    assert report.progress or report.warnings
    for _, _, message in report.complaints:
        assert re.search(rf"{re.escape(name.split('/')[1])}\W+(line )?\d+", message), message
    return report


@files(
    lambda row: row["meant_invalid"] == "no" and row["dialect"] not in NOT_REQUESTS and not mismatched(row)
)
def test_every_standard_behaviour_is_performed_and_the_rest_are_explained(report, scan):
    started = {tuple(each.split(":")[:2]) for each in report.times if re.fullmatch("[^:]+:[^:]+:start", each)}
    lost, nameless = [], []
    for each in scan.behaviours:
        if is_explained(each, each.private + scan.dangling(each), report):
            continue
        if each.id is None:
            nameless.append(each)
        elif not any(name == each.id and each.block in (None, block) for block, name in started):
            lost.append(each)
    assert lost == [], report.complaints
    assert sum(name not in scan.ids for _, name in started) >= len(nameless), report.complaints


@files(lambda row: row["meant_invalid"] == "yes")
def test_an_invalid_file_gets_its_warning(report, name):
    wanted, word = FAULTS[name.split("/")[1]]
    assert any(wanted in kind and word in message for _, kind, message in report.complaints), (
        report.complaints
    )


@files(mismatched)
def test_mismatched_tags_are_one_parsing_failure(report):
    assert [kind for _, kind, _ in report.complaints] == ["PARSING_FAILURE"]
    assert report.progress == []


@files(lambda row: row["dialect"] in NOT_REQUESTS)
def test_a_file_that_is_no_request_plays_or_says_what_it_is(report):
    """The `report` fixture checks that."""
