"""The bundle's file, and its copy in the cache. These bundles are tiny, and hold no real site."""

import hashlib
import os
import stat
import zipfile

import pytest
from filelock import FileLock
from hypothesis import given
from hypothesis import strategies as st

from vrguide.app.bundles import archive, opening
from vrguide.app.bundles.opening import open_bundle
from vrguide.errors import InputError


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VRGUIDE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def sealed(path, *entries, version=1, site="format = 1"):
    """Written as docs/bundles.md describes a bundle, and not by our own writer."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, data in (("site.toml", site), *entries):
            packed.writestr(name, data)
        packed.comment = b"vrguide-bundle %04d sha256 " % version + bytes(64)
    body = path.read_bytes()[:-64]
    path.write_bytes(body + hashlib.sha256(body).hexdigest().encode())
    return path


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return sealed(tmp_path_factory.mktemp("whole") / "a.vrguide", ("sounds/Brønn.wav", "drip"))


def test_a_change_to_any_byte_and_a_cut_at_any_place_are_refused(whole, tmp_path, cache):
    data, file = whole.read_bytes(), tmp_path / "a.vrguide"
    changed = [data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :] for at in range(len(data))]
    for damaged in (*changed, *(data[:at] for at in range(len(data))), data + b"\0"):
        file.unlink(missing_ok=True)  # overwriting would wait for the disk
        file.write_bytes(damaged)
        with pytest.raises(InputError, match=r"damaged.*Copy it again"):
            open_bundle(file)
    assert not cache.exists()
    assert (open_bundle(whole) / "sounds" / "Brønn.wav").read_text() == "drip"


@given(st.integers(0), st.binary(min_size=1, max_size=4))
def test_nonsense_under_a_true_seal_is_read_or_refused(whole, at, patch):
    body = bytearray(whole.read_bytes()[:-64])
    at %= len(body) - len(patch)
    body[at : at + len(patch)] = patch
    (file := whole.with_name("forged.vrguide")).write_bytes(body + hashlib.sha256(body).hexdigest().encode())
    try:
        with archive.verified(file) as (packed, _):
            read = {name: packed.read(name) for name in packed.namelist()}
    except InputError:
        return
    assert set(read.values()) <= {b"format = 1", b"drip"}


@pytest.mark.parametrize(
    "name", ["../a", "a/../../b", "..\\a", "{}/a", "C:a", "a:b", "NUL.txt", "a/.. /b", "a//b"]
)
def test_an_entry_cannot_lead_outside(tmp_path, name):
    file = sealed(tmp_path / "a.vrguide", (name.format(tmp_path), "x"))
    with pytest.raises(InputError, match="could lead outside"):
        open_bundle(file)
    assert list(tmp_path.iterdir()) == [file]


def test_links_and_twins_are_refused(tmp_path):
    link = zipfile.ZipInfo("link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    for entry, told in (
        (link, "could lead outside"),
        ("SITE.toml", "same name"),
        ("site.toml/a", "same name"),
    ):
        with pytest.raises(InputError, match=told):
            open_bundle(sealed(tmp_path / "a.vrguide", (entry, "..")))


def test_what_is_too_large_is_refused_before_it_is_unpacked(tmp_path, cache, monkeypatch):
    with (huge := tmp_path / "huge.vrguide").open("wb") as file:
        file.truncate(archive.MOST_BYTES + 1)
    with pytest.raises(InputError, match="larger than a bundle's 8 GB"):
        open_bundle(huge)
    huge.unlink()
    monkeypatch.setattr(archive, "_ALWAYS_ALLOWED", 0)
    with pytest.raises(InputError, match="would unpack to"):
        open_bundle(sealed(tmp_path / "bomb.vrguide", ("a", bytes(2_000_000))))
    assert not cache.exists()


def test_a_later_version_and_a_stranger_are_told_from_damage(tmp_path):
    with pytest.raises(InputError, match=r"version 2.*Upgrade"):
        open_bundle(sealed(tmp_path / "a.vrguide", version=2))
    (tmp_path / "texts.csv").write_text("id,text_en")
    with pytest.raises(InputError, match="this is no site"):
        open_bundle(tmp_path / "texts.csv")


def test_the_copy_in_the_cache_is_mended(whole, tmp_path):
    folder = open_bundle(whole)
    (folder / "site.toml").write_text("format = 7")
    (folder / "life.toml").touch()
    (folder / "sounds").rename(tmp_path / "elsewhere")
    (folder / "sounds").symlink_to(tmp_path / "elsewhere")
    assert open_bundle(whole) == folder
    assert (folder / "site.toml").read_text() == "format = 1"
    assert sorted(os.listdir(folder)) == ["site.toml", "sounds"]  # noqa: PTH208
    assert not (folder / "sounds").is_symlink()
    assert (folder / "sounds" / "Brønn.wav").read_text() == "drip"


def test_old_copies_make_room_unless_they_are_in_use(whole, cache):
    old = [cache / "bundles" / f"old{age}" for age in range(opening.KEPT + 2)]
    for age, folder in enumerate(old):
        folder.mkdir(parents=True)
        os.utime(folder, (0, 1000 - age))
    old[-2].with_suffix(".1.lock").touch()  # of a program that has died
    with FileLock(old[-1].with_suffix(".2.lock")):
        open_bundle(whole)
    assert [folder.exists() for folder in old] == [True] * opening.KEPT + [False, True]
