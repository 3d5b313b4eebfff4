"""A site's own sounds, rooms and floors, as curators write them."""

import tomllib
import wave
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.manual import ROOT, examples
from vrguide.app.sounds import load_effects
from vrguide.errors import InputError
from vrguide.foley.library import RECIPES
from vrguide.foley.shaping import RATE, rms
from vrguide.site.fields import Fields
from vrguide.site.problems import refuse_errors
from vrguide.site.sounds import KINDS, read_soundings
from vrguide.site.stage import default_stage


def site_of(folder, text):
    problems = []
    root = Fields(tomllib.loads(text), "site.toml", "", problems)
    soundings = read_soundings(root, ["then", "today"])
    root.refuse_strangers()
    refuse_errors(problems)
    return replace(default_stage("mannequin"), file=folder / "site.toml", soundings=soundings)


def record(path, size, seconds=2.0, lead=0.0):
    samples = np.random.default_rng(0).uniform(-size, size, round(seconds * 44100))
    samples = np.repeat(np.pad(samples, (round(lead * 44100), 0)), 2)
    path.parent.mkdir(exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((2, 2, 44100, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())


def test_own_files_are_levelled_whatever_their_volume_and_letter_case(tmp_path):
    record(tmp_path / "Loud.WAV", 0.9)
    record(tmp_path / "soft.wav", 0.02)
    text = '[sounds.Mill]\nSource = "loud.wav"\ntakes = ["SOFT.wav"]\nloop = true\nvolume_db = "-6,0"'
    mill = load_effects(site_of(tmp_path, text))["mill"]
    levels = [20 * np.log10(rms(take.samples / 32768) * mill.gain / 0.1) for take in mill.takes]
    assert levels == pytest.approx([-26, -26], abs=0.1)


def test_an_own_file_replaces_a_bundled_sound_and_loses_its_lead_in(tmp_path):
    record(tmp_path / "anvil.wav", 0.5, 0.3, lead=1)
    (take,) = load_effects(site_of(tmp_path, '[sounds.hammer]\nsource = "anvil.wav"'))["hammer"].takes
    assert len(take.samples) / RATE == pytest.approx(0.3, abs=0.01)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[sounds.a]\nsource = "builtin:wnd"', ["sounds.a", '"wind"']),
        ('[sounds.a]\nsource = "wind"', ["sounds.a", "builtin:wind"]),
        ('[sounds.a]\nsource = "gone.wav"', ["sounds.a", "gone.wav"]),
        ('[sounds.a]\nsource = "../a.wav"', ["outside"]),
        ('[sounds.a]\nsource = "words.wav"', ["words.wav", "Save it as"]),
        ('[sounds.a]\nsource = "silent.wav"', ["silent.wav", "silence"]),
        ('[sounds.a]\nsource = "blip.wav"\nloop = true', ["blip.wav", "too short"]),
        ('[sounds.a]\nsource = "builtin:birds"\nloop = true', ["every"]),
        ('[sounds.a]\nsource = "builtin:wind"\nevery = [1, 2]', ["loop = true"]),
        ('[sounds.a]\nsource = "blip.wav"\nevery = [1, 2]\nloop = true', ["sounds.a.every"]),
        ('[sounds.a]\nsource = "blip.wav"\nvolume = 3', ["volume_db"]),
        ('[sounds.a]\nsource = "blip.wav"\nvolume_db = nan', ["-40 to 12"]),
        ('[sounds.a]\nsource = "blip.wav"\n[sounds.A]\nsource = "blip.wav"', ["already"]),
        ('[sounds.step_wood]\nsource = "builtin:fire"', ["sounds.step_wood", "loop"]),
        ('[rooms.a]\nkind = "hal"', ["rooms.a.kind", '"hall"']),
        ('[rooms.a]\nkind = "hall"\noutline = [[0, 0], [1, 1]]', ["rooms.a.outline", "2 corners"]),
        ('[floors.a]\nmaterial = "wood"\nperiods = ["todya"]', ["floors.a.periods", '"today"']),
    ],
)
def test_a_mistake_is_named_with_its_remedy(tmp_path, text, words):
    (tmp_path / "words.wav").write_text("not a sound")
    record(tmp_path / "silent.wav", 0, 0.2)
    record(tmp_path / "blip.wav", 0.5, 0.2)
    with pytest.raises(InputError) as raised:
        load_effects(site_of(tmp_path, text))
    assert [word for word in words if word not in str(raised.value)] == []


def test_the_manual_s_examples_load_and_it_names_every_sound_and_room(tmp_path):
    for name in "mill.wav", "mill-2.wav", "gong.wav":
        record(tmp_path / "sounds" / name, 0.5, 1)
    site = site_of(tmp_path, "\n".join(examples("docs/sound.md", "toml")))
    assert {"mill", "gong"} < load_effects(site).keys()
    assert site.soundings.room_at((5, 0, 5)).name == "nave"
    assert site.soundings.room_at((5, 30, 5)) == KINDS["open"]
    page = (ROOT / "docs/sound.md").read_text(encoding="utf-8")
    assert [name for name in (*RECIPES, *KINDS) if f"`{name}`" not in page] == []


_KEYS = [
    "source",
    "takes",
    "position",
    "every",
    "loop",
    "radius",
    "kind",
    "outline",
    "heights",
    "periods",
    "material",
    "echo",
    "a",
]
_VALUES = st.recursive(
    st.one_of(st.floats(), st.integers(), st.booleans(), st.sampled_from(["", "hall", "wood", "1,5"])),
    lambda inner: st.lists(inner, max_size=4),
    max_leaves=8,
)


@settings(max_examples=80, deadline=None, derandomize=True)
@given(st.sampled_from(["sounds", "rooms", "floors"]), st.dictionaries(st.sampled_from(_KEYS), _VALUES))
def test_any_table_gives_problems_or_something_that_can_be_asked(table, values):
    problems = []
    soundings = read_soundings(Fields({table: {"a": values}}, "site.toml", "", problems), ["then"])
    assert problems or len(getattr(soundings, table)) == 1
    assert 0 <= soundings.in_period("then").room_at((0, 0, 0)).level <= 1
