import csv
import datetime
import json
from contextlib import ExitStack

import pytest

from tests.site.samples import yard_site
from vrguide.app import unanswered
from vrguide.app.interpreter import open_interpreter
from vrguide.app.loading import find_site
from vrguide.cli.unanswered import unanswered as command
from vrguide.errors import InputError
from vrguide.questions import Answer, Question
from vrguide.talk import Talk, Turn


def add(file, text, day=1):
    unanswered.add(file, "en", Answer(0, "declined", text), datetime.date(2026, 5, day))


@pytest.mark.parametrize("wanted", [False, True])
def test_a_question_is_kept_only_if_the_site_says_so(tmp_path, capsys, wanted):
    folder = yard_site(tmp_path)
    with (folder / "site.toml").open("a") as file:
        file.write("\n[questions]\nkeep_unanswered = true\n" if wanted else "")
    site = find_site(str(folder))[0]
    with ExitStack() as stack:
        interpreter = open_interpreter(site, "en", stack)
        interpreter.heed(Talk(Turn.THINKING, Question(0, "en", "Which team won the football?")))
        assert interpreter.hear(wait=True).answer.kind == "declined"
    assert unanswered.unanswered_file(site).exists() == wanted
    command(str(folder))
    assert ("1  en  Which team won" if wanted else "keep_unanswered = true") in capsys.readouterr().out


def test_repeats_are_counted_and_the_least_asked_and_oldest_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(unanswered, "MOST_QUESTIONS", 3)
    for day, text in enumerate(["Any ghosts?", "any  ghosts", "Old?", "Newer?", "Newest?", " "], 1):
        add(tmp_path / "kept.json", text, day)
    kept = [(each.question, each.times) for each in unanswered.read(tmp_path / "kept.json")]
    assert kept == [("Any ghosts?", 2), ("Newest?", 1), ("Newer?", 1)]


def test_a_visitors_words_stay_text_in_a_spreadsheet(tmp_path):
    for text in ["=1+1", "\t@SUM(A1)", "-2", "+3", 'Åse;=2,"x"\nor\x1b[2J']:
        add(tmp_path / "kept.json", text)
    unanswered.write_table(unanswered.read(tmp_path / "kept.json"), tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = {row["question"] for row in csv.DictReader(file)}
    assert cells == {"'=1+1", "'@SUM(A1)", "'-2", "'+3", 'Åse;=2,"x" or [2J'}


@pytest.mark.parametrize("change", [{"version": 2}, {"questions": [{"question": 1}]}, {"format": None}])
def test_a_file_that_cannot_be_read_is_named_and_never_written_over(tmp_path, change):
    file = tmp_path / "kept.json"
    text = json.dumps({"format": unanswered.FORMAT, "version": 1, "questions": []} | change)
    file.write_text(text)
    with pytest.raises(InputError, match=r"kept\.json"):
        unanswered.read(file)
    add(file, "Why?")
    assert [aside.read_text() for aside in tmp_path.glob("kept-unread-*")] == [text]
    assert len(unanswered.read(file)) == 1
