"""People as curators describe them."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vrguide.app.models import load_model
from vrguide.errors import InputError
from vrguide_scenes.bundled import described_bytes
from vrguide_scenes.people import source
from vrguide_scenes.people.cast import CAST
from vrguide_scenes.people.choices import DYES, FEATURES
from vrguide_scenes.people.description import FEATURE_REACH, read_person

MANUAL = (Path(__file__).parents[2] / "docs/characters.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    file = tmp_path_factory.mktemp("people") / "anna.toml"

    def read(text, first="format = 1\n", encoding="utf-8"):
        file.write_text(first + text, encoding=encoding)
        return read_person(file)

    return read


@pytest.mark.parametrize("name", CAST)
def test_what_is_not_said_comes_from_the_base(read, name):
    assert replace(read(f'base = "builtin:{name}"'), name=name) == CAST[name]


def test_a_file_as_people_save_it_reads_like_a_clean_one(read):
    clean = read('base = "king"\nheight = 1.8\n[clothes]\ntunic = "grey"\nmantle = "#ff8000"')
    untidy = '# Åse\r\nBase = " King"\r\nHEIGHT = "1,8"\r\n[Clothes]\r\nTunic = "Gray"\r\nmantle = "FF8000"'
    for encoding in ("utf-8-sig", "cp1252", "utf-16"):
        assert read(untidy, encoding=encoding) == clean
    assert (clean.height, clean.outfit.tunic.colour) == (1.8, DYES["grey"])
    assert clean.outfit.mantle == pytest.approx((1, 128 / 255, 0))


def test_garments_are_put_on_and_taken_off(read):
    outfit = read('base = "warrior"\n[clothes]\nhood = false\nmantle = true\nleg_wraps = "None"').outfit
    assert (outfit.hood, outfit.mantle, outfit.leg_wraps, outfit.hauberk) == (None, DYES["brown"], None, True)


def test_a_woman_made_from_a_man_loses_his_beard(read):
    assert read('base = "smith"\nsex = "female"').hair.beard == 0
    assert read('sex = "female"').outfit == CAST["woman"].outfit


@pytest.mark.parametrize("amount", [-1, 1])
def test_every_feature_changes_the_bases_and_has_its_targets(read, amount):
    person = read('base = "king"\n[face]\n' + "".join(f"{name} = {amount}\n" for name in FEATURES))
    assert set(person.targets) <= set(source.names("shape"))
    before = CAST["king"].shape
    for less, more in FEATURES.values():
        change = person.shape[more] - person.shape[less] - before.get(more, 0) + before.get(less, 0)
        assert change == pytest.approx(amount * FEATURE_REACH)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("height = 170", r"anna.toml, height: 170 does not fit here. Write a number from 1.5 to 1.95"),
        ("age = 9", r"age: .* from 18 to 80"),
        ("weight = nan", r"weight: .* from -1 to 1"),
        ('base = "kign"', r'base: "kign" is unknown. Did you mean "king"'),
        ('[clothes]\ntunic = "#12"', r'clothes.tunic: "#12" is not a known colour. Write a code .* blue'),
        ("[clothes]\nhood = 3", r"clothes.hood: 3 does not fit here"),
        ('[hair]\ncolor = "red"', r'hair.color: this setting is unknown. Did you mean "colour"'),
        ('base = "king"\n[clothes]\nhood = "red"', r"cannot be worn together. Write hood = false or mantle"),
        ('sex = 1\nskin = "pale"', r"(?s)sex: 1 does not fit.*skin: 'pale' does not fit"),
        ("height = 1,7", r"not valid TOML"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_later_format_is_refused(read):
    with pytest.raises(InputError, match=r"format 2.*Upgrade"):
        read("", first="format = 2\n")


@given(
    st.sampled_from(
        ["sex", "base", "seed", "face.width", "hair.beard", "skin.eyes", "clothes.apron", "clothes"]
    ),
    st.sampled_from(['""', '" "', "true", "-1", "0.03", "inf", "[1]", "{a = 1}", "1979-05-27", '"red"']),
)
def test_any_value_gives_a_person_or_a_message_that_names_its_key(read, key, value):
    try:
        outcome = read(f"{key} = {value}")
    except InputError as error:
        outcome = str(error)
    assert key in outcome if isinstance(outcome, str) else set(outcome.targets) <= set(source.names("shape"))


@pytest.mark.slow
def test_the_manuals_example_is_built_once_whatever_its_file_is_called(tmp_path):
    example = re.search(r"```toml\n(format.*?)```", MANUAL, re.DOTALL)[1]
    (tmp_path / "Weaver.TOML").write_text(example, encoding="utf-8")
    face = load_model("weaver.toml", tmp_path, "test").meshes[0].primitives[0]
    assert np.max(face.positions[:, 1]) == pytest.approx(1.58, abs=0.001)
    (tmp_path / "copy.toml").write_text("# The same woman.\n" + example, encoding="utf-8")
    steps = []
    described_bytes(read_person(tmp_path / "copy.toml"), lambda step, share: steps.append(step))
    assert steps == []
