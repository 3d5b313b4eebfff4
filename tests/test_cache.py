import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from vrguide.cache import cached, content_key, replacing


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1], lambda data: data[:-1] + b"!"])
def test_an_entry_is_built_once_and_again_when_damaged(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("VRGUIDE_CACHE", str(tmp_path))
    assert [cached("kind", "key", lambda built=built: built) for built in (b"first", b"second")] == [
        b"first"
    ] * 2
    entry = tmp_path / "kind" / "key"
    entry.write_bytes(damage(entry.read_bytes()))
    assert cached("kind", "key", lambda: b"third") == b"third"


def test_a_cache_that_cannot_be_written_is_done_without_and_names_the_remedy_once(
    tmp_path, monkeypatch, capsys
):
    (tmp_path / "file").touch()
    monkeypatch.setenv("VRGUIDE_CACHE", str(tmp_path / "file"))
    assert [cached(kind, "key", lambda: b"data") for kind in ("models", "ground")] == [b"data"] * 2
    assert capsys.readouterr().err.count("VRGUIDE_CACHE") == 1


def test_those_who_want_the_same_at_once_build_it_once_and_leave_no_lock(tmp_path, monkeypatch):
    monkeypatch.setenv("VRGUIDE_CACHE", str(tmp_path))
    builds = []

    def build():
        builds.append(time.sleep(0.2))
        return b"castle"

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: cached("kind", "key", build), range(3))) == [b"castle"] * 3
    assert (len(builds), [each.name for each in tmp_path.iterdir()]) == (1, ["kind"])


def test_keys_tell_where_one_part_ends():
    assert content_key("ab", "c") != content_key("a", "bc")


def test_a_failed_save_leaves_the_old_file_alone(tmp_path):
    def fail_half_way():
        with replacing(tmp_path / "work.txt") as draft:
            draft.write_text("half")
            raise KeyboardInterrupt

    (tmp_path / "work.txt").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        fail_half_way()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_the_entries_least_lately_used_make_room(tmp_path, monkeypatch):
    monkeypatch.setenv("VRGUIDE_CACHE", str(tmp_path))
    monkeypatch.setattr("vrguide.cache.MOST_BYTES", 250)
    for age, key in enumerate(("used", "unused")):
        cached("kind", key, lambda: bytes(100))
        os.utime(tmp_path / "kind" / key, (age, age))
    for key in ("used", "new"):
        cached("kind", key, lambda: bytes(100))
    assert {entry.name for entry in (tmp_path / "kind").iterdir()} == {"used", "new"}
