"""No path that a site names reaches outside its folder."""

import os
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.site.samples import yard_site
from vrguide.app.loading import find_site, load
from vrguide.app.photo_sheet import read_listings
from vrguide.errors import InputError
from vrguide.files import site_file
from vrguide_calibration.profiles import load_georeference

AT = "position = [0, 0, 5]"
# A file, text in it (or nothing, to append), what takes its place, and the ending of the file that it names.
SETTINGS = {
    "model": ("site.toml", '"yard.glb"', '"{}"', ".glb"),
    "texts": ("site.toml", '"texts.csv"', '"{}"', ".csv"),
    "character": ("site.toml", '"mannequin.glb"', '"{}"', ".glb"),
    "person": ("site.toml", '"mannequin.glb"', '"{}"', ".toml"),
    "voice": ("site.toml", "facing = [-1,", 'voices.en = "{}"\nfacing = [-1,', ".onnx"),
    "script": ("site.toml", 'id = "pump"', 'id = "pump"\nscript = "{}"', ".xml"),
    "period": ("site.toml", "", '[periods.today]\nmodel = "{}"\npresent = true', ".glb"),
    "prop": ("site.toml", "", f'[props.cup]\nmodel = "{{}}"\n{AT}', ".glb"),
    "object": ("site.toml", "", f'[[objects]]\nid = "cup"\nmodel = "{{}}"\n{AT}', ".glb"),
    "sound": ("site.toml", "", '[sounds.a]\nsource = "{}"', ".wav"),
    "clip": ("site.toml", "", '[clips.a]\nfile = "{}"', ".bvh"),
    "recordings": ("site.toml", "", '[recordings]\nfolder = "{}"', ""),
    "questions": ("site.toml", "", '[questions]\nfile = "{}"', ".csv"),
    "speech model": ("site.toml", "", '[questions]\nspeech_model = "{}"', ""),
    "reranker": ("site.toml", "", '[questions]\nrerankers.en = "{}"', ""),
    "rules": ("nonverbal.toml", "", 'format = 1\nnvbg = ["{}"]', ".xml"),
    "texture": ("life.toml", "", 'format = 1\n[textures.a]\nof = "guide"\nimage = "{}"', ".png"),
}
FOUND_BY_NAME = (
    "site.toml", "life.toml", "nonverbal.toml", "temperament.toml", "faces.toml", "gestures.toml",
    "questions.csv", "georeference.json", "recordings", "clips", "clips/a.bvh", "photos", "photos/a.jpg",
    "photos/photos.csv",
)  # fmt: skip


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return yard_site(tmp_path_factory.mktemp("paths"))


@pytest.fixture
def yard(original, tmp_path):
    return shutil.copytree(original, tmp_path / "yard")


def use_all_of(folder):
    site, _ = find_site(str(folder))
    read_listings(site, [])
    load_georeference(site)
    load(site, on_site=True)


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_setting_cannot_name_a_file_outside(yard, setting):
    name, old, new, ending = SETTINGS[setting]
    file, private = yard / name, yard.parent / f"private{ending}"
    shutil.copy(yard / "mannequin.glb", private) if ending else private.mkdir()
    (yard / f"link{ending}").symlink_to(private)
    text = file.read_text() if file.exists() else ""
    for written in (f"../{private.name}", private, f"link{ending}"):
        file.write_text(text.replace(old, new.format(written)) if old else f"{text}\n{new.format(written)}\n")
        with pytest.raises(InputError, match=r"(outside|no folder inside) the site's"):
            use_all_of(yard)


@pytest.mark.parametrize("name", FOUND_BY_NAME)
def test_a_file_that_is_found_by_its_name_cannot_be_a_link_to_the_outside(yard, name):
    link, private = yard / name, yard.parent / "private"
    shutil.copy(yard / "site.toml", private) if link.suffix else private.mkdir()
    link.parent.mkdir(exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(private)
    with pytest.raises(InputError, match=r"(outside|no folder inside) the site's"):
        use_all_of(yard)


@pytest.mark.parametrize(
    "name",
    ["..", "a/../../b", "..\\b", "a\\..\\..\\b", "/b", "\\b", "C:\\b", "c:b", "a/C:/b", "\\\\b\\c", ".. /b"],
)
def test_the_ways_out_of_every_system_are_refused_on_all(tmp_path, name):
    with pytest.raises(InputError, match="outside the site's folder"):
        site_file(tmp_path, name)


def test_windows_spellings_and_links_that_stay_inside_are_followed(tmp_path):
    (tmp_path / "Models").mkdir()
    (hall := tmp_path / "Models" / "Hall.glb").touch()
    (tmp_path / "link").symlink_to(hall)
    for name in ("models\\HALL.glb", "./Models/Hall.glb", "sounds/../Models/Hall.glb", "link"):
        assert site_file(tmp_path, name).samefile(hall)


def test_a_pipe_is_refused_rather_than_waited_for(tmp_path):
    os.mkfifo(tmp_path / "texts.csv")
    with pytest.raises(InputError, match="no ordinary file"):
        site_file(tmp_path, "texts.csv")


@given(
    st.lists(st.sampled_from(["..", ".", "/", "\\", "a", "yard", "C:", " ", "\0", "~", "x" * 300])).map(
        "".join
    )
)
def test_any_name_is_refused_or_lies_inside(original, name):
    try:
        path = site_file(original, name)
    except InputError:
        return
    assert ".." not in path.relative_to(original).parts
