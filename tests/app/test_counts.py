import csv
import datetime
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.app.command import vrguide
from tests.site.samples import yard_site
from vrguide.app import counts
from vrguide.cli import counts as command
from vrguide.errors import InputError
from vrguide.site.kiosk import KioskRules
from vrguide.site.reader import read_site

JUNE, JULY = datetime.date(2026, 6, 30), datetime.date(2026, 7, 1)


def test_days_are_summed_and_the_command_gives_them_as_text_json_and_a_table(tmp_path, capsys):
    site = yard_site(tmp_path)
    folder = counts.counts_folder(read_site(site)[0])
    command.counts(str(site))
    assert "Nothing has been counted" in capsys.readouterr().out
    for day, language in ((JUNE, "en"), (JUNE, "nb"), (JULY, "nb")):
        counts.add(folder, {"visits": 1, "seconds": 300, f"language.{language}": 1}, day)

    result = json.loads(vrguide("counts", site, "--json", "--out", tmp_path / "days.csv").stdout)
    assert result["total"] == {"visits": 3, "seconds": 900, "restarts": 0, "language.en": 1, "language.nb": 2}
    assert list(csv.reader((tmp_path / "days.csv").read_text("utf-8-sig").splitlines())) == [
        ["day", "visits", "seconds", "restarts", "language.en", "language.nb"],
        ["2026-06-30", "2", "600", "0", "1", "1"],
        ["2026-07-01", "1", "300", "0", "0", "1"],
    ]
    command.counts(str(site))
    assert "3  visits" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ('{"format": "vrguide-counts", "vers', "Restore"),
        ("[" * 100_000, "Restore"),
        ('{"format": "vrguide-counts", "version": 2}', "Upgrade"),
        ('{"format": "vrguide-counts", "version": 1, "days": {"2026-06-01": {"=A1": 1}}}', "Restore"),
    ],
    ids=["cut short", "nested", "newer", "formula"],
)
def test_a_file_that_cannot_be_read_is_named_and_kept_and_counting_goes_on(tmp_path, text, remedy):
    (tmp_path / "2026-06.json").write_text(text)
    with pytest.raises(InputError, match=f"2026-06.json.*{remedy}"):
        counts.read(tmp_path)
    counts.add(tmp_path, {"visits": 1}, JUNE)
    assert counts.read(tmp_path) == {"2026-06-30": {"visits": 1}}
    assert [file.read_text() for file in tmp_path.glob("*unread*")] == [text]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.recursive(
        st.none() | st.integers() | st.floats() | st.text(),
        lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["2026-06-01", "visits"]), inner),
        max_leaves=4,
    )
)
def test_any_days_are_either_summed_or_refused(tmp_path, days):
    (tmp_path / "2026-06.json").write_text(
        json.dumps({"format": "vrguide-counts", "version": 1, "days": days})
    )
    try:
        total = counts.total(counts.read(tmp_path))
    except InputError:
        return
    assert all(type(number) is int for number in total.values())


def test_kiosks_that_share_a_folder_lose_no_visit(tmp_path):
    with counts.counting(tmp_path) as one, counts.counting(tmp_path) as other:
        for count in [one, other] * 30:
            count({"visits": 1})
    assert counts.total(counts.read(tmp_path))["visits"] == 60


def test_counts_that_cannot_be_saved_stop_nothing(tmp_path, capsys):
    (tmp_path / "file").touch()
    with counts.counting(tmp_path / "file" / "counts") as count:
        count({"visits": 1})
    assert "cannot be saved" in capsys.readouterr().err


def test_a_site_sets_the_kiosks_times_and_a_wrong_one_is_named(tmp_path):
    def read(folder, table):
        return read_site(
            yard_site(tmp_path / folder, ("site.toml", "[visitor]", f"[kiosk]\n{table}\n[visitor]"))
        )

    assert read("good", 'Minutes = "7,5"\nstill_seconds = 60')[0].kiosk == KioskRules(7.5, still_seconds=60)
    with pytest.raises(InputError, match=r"kiosk\.still_seconds.*from 5 to 3600"):
        read("bad", "still_seconds = 0")
