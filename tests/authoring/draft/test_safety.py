"""Kills, crashes, locked files and other programs lose nothing."""

import errno
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from vrguide.authoring.draft import edits
from vrguide.authoring.draft.draft import Draft
from vrguide.errors import InputError
from vrguide.site.reader import read_site

# Saves a copy of the site again and again, in a child that is killed at one file operation later each time.
KILLED_SAVES = """
import itertools, os, shutil, signal, sys
from pathlib import Path
from vrguide.authoring.draft import edits
from vrguide.authoring.draft.draft import Draft

def kill_at(last):
    count = itertools.count()
    def hook(event, arguments):
        writes = event in ("os.rename", "os.remove") or (event == "open" and arguments[1] not in ("r", None))
        if writes and next(count) == last:
            os.kill(os.getpid(), signal.SIGKILL)
    sys.addaudithook(hook)

for last in itertools.count():
    draft = Draft(Path(shutil.copytree(sys.argv[1], f"{sys.argv[1]}-{last}")))
    edits.rename_feature(draft, "pump", "well")
    edits.set_script(draft, "well", "<bml/>")
    draft.poll()
    if (child := os.fork()) == 0:
        kill_at(last)
        draft.save()
        os._exit(0)
    print(status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
    if status != -signal.SIGKILL:
        break
"""


def change_outside(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.with_suffix(".tmp").write_text(text.replace(old, new), encoding="utf-8")
    file.with_suffix(".tmp").replace(file)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and SIGKILL")
def test_a_kill_at_any_point_of_a_save_leaves_a_whole_site_and_loses_no_work(folder):
    command = [sys.executable, "-c", KILLED_SAVES, folder]
    *kills, last = subprocess.run(command, capture_output=True, check=True, timeout=200).stdout.split()
    assert ({int(kill) for kill in kills}, last) == ({-signal.SIGKILL}, b"0")
    saved = []
    for number in range(len(kills)):
        site, warnings = read_site(left := Path(f"{folder}-{number}"))
        saved.append("well" in site.features)
        draft = Draft(left)
        assert (warnings, draft.recovery is None) == ([], saved[-1])
        draft.recover()
        draft.save()
        assert read_site(left)[0].features["well"].script.read_text() == "<bml/>"
        assert sorted(file.name for file in left.iterdir()) == ["site.toml", "texts.csv", "well.xml"]
    assert (saved, set(saved)) == (sorted(saved), {False, True})


def test_work_is_recovered_after_a_crash_and_joined_with_later_changes(draft, folder):
    draft.set_cell("pump", "title_en", "Mine")
    draft.poll()
    change_outside(folder / "texts.csv", "The wall,", "Theirs,")
    again = Draft(folder)
    assert (again.recovery.names, again.dirty) == (["texts.csv"], False)
    again.recover()
    assert [again.site.title(name, "en") for name in ("pump", "wall")] == ["Mine", "Theirs"]
    assert Draft(folder).recovery
    again.close()
    assert Draft(folder).recovery is None


def test_a_file_that_excel_has_locked_stops_the_whole_save_until_it_is_closed(draft, contents, monkeypatch):
    def as_on_windows(path, mode="r", *rest, usual=Path.open, **named):
        if path.name == "texts.csv" and mode != "rb":
            raise PermissionError(errno.EACCES, "Permission denied")
        return usual(path, mode, *rest, **named)

    before = contents()
    edits.rename_feature(draft, "pump", "well")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", as_on_windows)
        with pytest.raises(InputError, match=r"texts\.csv: cannot be saved .* open in Excel"):
            draft.save()
    assert {name: data for name, data in contents().items() if "-unsaved-" not in name} == before
    draft.save()
    assert "well" in read_site(draft.folder)[0].features


def test_changes_from_outside_join_unsaved_ones_and_survive_undo(draft, folder):
    edits.add_feature(draft, "oak", (1, 2, 3), (1, 0, 1), (2, 0, 2), "Old.")
    edits.move_point(draft, "pump", "guide", 0, (1, 1, 1))
    change_outside(folder / "site.toml", "[[7, 1, 9]]", "[[7, 2, 9]] # higher")
    change_outside(folder / "texts.csv", "The pump,", "The spring,")
    assert (draft.poll(), draft.poll(), draft.conflicts) == (["site.toml", "texts.csv"], [], [])
    assert (draft.site.features["pump"].guide_points, draft.site.story("oak", "en")) == (((1, 1, 1),), "Old.")
    draft.undo()
    draft.undo()
    assert draft.site == read_site(folder)[0]
    assert (draft.site.title("pump", "en"), draft.site.targets()["pump"]) == ("The spring", (7, 2, 9))


@pytest.mark.parametrize(("keep_mine", "kept"), [(True, "Mine"), (False, "Theirs")])
def test_a_place_changed_on_both_sides_waits_for_a_choice(draft, folder, keep_mine, kept):
    draft.set(("name",), "Mine")
    draft.set_cells("pump", {"title_en": "Mine", "text_en": "Only mine."})
    change_outside(folder / "site.toml", "The Yard", "Theirs")
    change_outside(folder / "texts.csv", "The pump,", "Theirs,")
    with pytest.raises(InputError, match="both here and in another program"):
        draft.save()
    assert draft.conflicts == ["site.toml, name", "texts.csv, row pump, column title_en"]
    draft.resolve(keep_mine=keep_mine)
    draft.save()
    site = read_site(folder)[0]
    assert (site.name, site.title("pump", "en"), site.story("pump", "en")) == (kept, kept, "Only mine.")


def test_scripts_are_merged_by_line(draft, folder):
    edits.set_script(draft, "pump", "one\ntwo\nthree\n")
    draft.save()
    draft.set_text("pump.xml", "1\ntwo\nthree\n")
    change_outside(folder / "pump.xml", "three", "3")
    draft.save()
    assert (folder / "pump.xml").read_text() == "1\ntwo\n3\n"


def test_a_half_typed_site_toml_leaves_the_last_site_and_is_never_written_over(draft, folder):
    change_outside(folder / "site.toml", '"The Yard"', '"The Ya')
    draft.poll()
    assert (draft.site.name, "not valid TOML" in draft.problems[0].cause) == ("The Yard", True)
    with pytest.raises(InputError, match="not valid TOML"):
        draft.set(("name",), "Other")
    change_outside(folder / "site.toml", '"The Ya', '"The Yak"')
    draft.poll()
    assert (draft.site.name, draft.problems, draft.dirty) == ("The Yak", [], False)


def test_a_file_that_is_gone_for_a_moment_keeps_its_unsaved_edits(draft, folder):
    draft.set_cell("pump", "title_en", "Mine")
    away = (folder / "texts.csv").rename(folder / "away")
    assert (draft.poll(), draft.poll()) == ([], [])
    change_outside(away.rename(folder / "texts.csv"), "The wall,", "Theirs,")
    draft.save()
    assert [read_site(folder)[0].title(name, "en") for name in ("pump", "wall")] == ["Mine", "Theirs"]


def test_records_of_unsaved_work_name_no_file_outside_the_site(folder):
    files = {"../outside.txt": [None, "eA=="]}
    record = {"format": "vrguide-unsaved", "version": 1, "files": files}
    (folder / ".vrguide-unsaved-1.json").write_text(json.dumps(record))
    assert Draft(folder).recovery is None
    (folder / ".vrguide-saving.json").write_text(json.dumps({**record, "format": "vrguide-saving"}))
    with pytest.raises(InputError, match="unfinished save cannot be used"):
        read_site(folder)
