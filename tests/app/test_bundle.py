"""A site's bundle, on a computer that has nothing else."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from tests.app.command import vrguide
from tests.app.test_site_recordings import PUMP, read_aloud, save
from tests.site.samples import yard_site
from vrguide.app.bundles import archive, baking, command, making
from vrguide.app.bundles.contents import contents_of
from vrguide.app.counts import counts_folder
from vrguide.app.doctor.report import voices_of
from vrguide.app.loading import choose, find_site
from vrguide.app.minutes import Minutes
from vrguide.app.models import site_model
from vrguide.app.recordings.command import recordings
from vrguide.app.simulation import Simulation
from vrguide.cache import Baked
from vrguide.errors import InputError
from vrguide.foley import library
from vrguide.site.survey import Georeference
from vrguide.speech import stored
from vrguide.visit.repertoire import line_for
from vrguide_calibration import profiles
from vrguide_devices.questions import models
from vrguide_devices.speech.service import SpeechService
from vrguide_devices.speech.voices import chosen_voice
from vrguide_scenes import bundled

# In languages with no stock phrases, so that there is little to speak.
TEXTS = f"""id,title_sv,text_sv,title_de,text_de
garden,The garden,Cabbages grew here.,Der Garten,Hier wuchs Kohl.
pump,The pump,"{" ".join(PUMP)}",Die Pumpe,Sie fror ein.
wall,The wall,It is high.,Die Mauer,Sie ist hoch.
mutter,,More weeds.,,Mehr Unkraut.
guide.onward,,Now {{feature}}.|Next is {{feature}}.,,
"""
FILES = {
    "texts.csv": TEXTS,
    "questions.csv": "feature,question_sv,answer_sv,question_de,answer_de\n,Who paid?,The king did.,,\n",
    "life.toml": 'format = 1\n[lives.cook]\nsequence = [{ say = "mutter" }, { wait = 60 }]\n',
    "scan.obj": "v 0 0 0",
    ".vrguide-recovery": "unsaved",
    "recordings/replaced/pump_sv.1.txt": "an earlier take",
}
COOK = '[characters.cook]\nmodel = "mannequin.glb"\nposition = [-9, 0, 7]\nvoices.sv = "en_GB-cook-low@2"\n'


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """The site's folder, which gives it its name, its bundle and the command's JSON."""
    folder = yard_site(
        tmp_path_factory.mktemp("made"),
        ("site.toml", 'name = "The Yard"\nlanguages = ["en"]', 'languages = ["sv", "de"]'),
        ("site.toml", "[tours.full]", f"{COOK}[tours.full]"),
    )
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    save(folder / "recordings" / "pump_sv.wav", read_aloud(" ".join(PUMP)))
    out = folder.parent / "yard.vrguide"
    return folder, out, json.loads(vrguide("bundle", folder, "--out", out, "--json").stdout)


@pytest.fixture(scope="module")
def empty_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("kiosk")


@pytest.fixture
def kiosk(made, empty_cache, monkeypatch):
    """The bundle's name, on a computer with no voices and no network."""
    monkeypatch.setenv("VRGUIDE_CACHE", str(empty_cache))
    monkeypatch.setenv("HF_HOME", str(empty_cache / "none"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(empty_cache / "none"))  # this process's
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.delenv("VRGUIDE_VOICE", raising=False)
    return str(made[1])


def test_a_visit_makes_nothing_even_after_an_upgrade_has_changed_every_key(
    kiosk, empty_cache, monkeypatch, capsys
):
    monkeypatch.setattr(stored, "_VERSION", "later")
    monkeypatch.setattr(library, "_code", lambda: "later")
    programme = choose(kiosk, "sv", "level")
    minutes = Minutes(programme)
    Simulation(programme).play(lambda _, time: bool(minutes.presented) or time > 120, minutes)
    assert minutes.presented
    assert [path.name for path in empty_cache.iterdir()] == ["bundles"]
    assert "eSpeak" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("language", "actor", "text"),
    [
        ("sv", "guide", "The king did."),
        ("sv", "guide", PUMP[1]),
        ("sv", "guide", "Next is the wall."),
        ("de", "guide", "Hier wuchs Kohl."),
        ("de", "cook", "Mehr Unkraut."),
    ],
)
def test_answers_recordings_wordings_and_other_languages_are_there(kiosk, language, actor, text):
    line = line_for(find_site(kiosk)[0], language, actor, text)
    assert bool(line.recording) == (text in PUMP)
    said = stored.from_bundle(line)
    assert [word.text for word in said.words] == text.split()
    assert said.duration > 0.5
    assert abs(said.samples).max() > 1000


def test_the_doctor_asks_for_no_voice(kiosk):
    assert voices_of(kiosk) == {"sv": (), "de": ()}


def test_an_unforeseen_line_is_spoken_by_espeak_with_no_download(kiosk, tmp_path, monkeypatch):
    site, notices = find_site(kiosk)[0], []
    monkeypatch.setenv("VRGUIDE_CACHE", str(tmp_path))
    with SpeechService(notices.append) as speech:
        speech.request([line_for(site, "sv", "cook", "Nobody wrote this.")])
        (said,) = speech.collect(wait=True)
    assert abs(said.samples).max() > 1000
    assert notices == ["The bundle lacks a line and the voice en_GB-cook-low, so eSpeak speaks it."]
    assert not models.speech_model(site).fetched


def test_packed_voices_and_models_are_found(made, tmp_path, monkeypatch):
    monkeypatch.delenv("VRGUIDE_VOICE", raising=False)
    site = replace(find_site(str(made[0]))[0], baked=Baked(tmp_path / "baked"))
    line = line_for(site, "sv", "cook", "Hello.")
    for name in ("en_GB-cook-low.onnx", "en_GB-cook-low.onnx.json"):
        (tmp_path / name).touch()
    with monkeypatch.context() as maker:
        maker.setenv("VRGUIDE_VOICES", str(tmp_path))
        files = dict(baking.voice_files([line]))
    for name in (*files, f"{models.IN_BUNDLE}/{models.WHISPER}/config.json"):
        (tmp_path / "baked" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "baked" / name).touch()
    assert Path(chosen_voice(line) + ".json").is_relative_to(tmp_path / "baked")
    assert Path(chosen_voice(line) + ".json").exists()
    assert Path(models.speech_model(site).name).is_relative_to(tmp_path / "baked")


def test_a_built_model_is_not_built_again(made, tmp_path, monkeypatch):
    site, glb = find_site(str(made[0]))[0], (made[0] / "mannequin.glb").read_bytes()
    monkeypatch.setattr(bundled, "model_bytes", lambda *_: glb)  # the real one takes many seconds
    first = site_model(replace(site, baked=Baked(copy_to=tmp_path)), "builtin:warrior")
    monkeypatch.delattr(bundled, "model_bytes")
    again = site_model(replace(site, baked=Baked(tmp_path)), "builtin:warrior")
    assert [node.name for node in again.nodes] == [node.name for node in first.nodes]


def test_it_unpacks_to_the_site_without_its_working_files(made, tmp_path):
    folder, out, result = made
    assert (result["left_out"], result["languages"]) == (["scan.obj"], ["sv", "de"])
    command.unpack_into(out, tmp_path)
    files = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*") if path.is_file()}
    assert files == {"site.toml", "yard.glb", "mannequin.glb", "recordings/pump_sv.wav", *list(FILES)[:3]}
    assert all((tmp_path / name).read_bytes() == (folder / name).read_bytes() for name in files)
    with pytest.raises(InputError, match="no empty folder"):
        command.unpack_into(out, tmp_path)


def test_links_to_the_outside_and_circles_are_left_out(tmp_path):
    folder = yard_site(tmp_path)
    (tmp_path / "private.txt").write_text("private")
    for name, target in {"out.txt": tmp_path / "private.txt", "up": tmp_path, "round": folder}.items():
        (folder / name).symlink_to(target)
    contents = contents_of(find_site(str(folder))[0])
    assert sorted(contents.files) == ["mannequin.glb", "site.toml", "texts.csv", "yard.glb"]
    assert len(contents.problems) == 3


def test_counts_and_calibration_live_outside_it(made, kiosk, config_folder):
    site, found = find_site(kiosk)[0], Georeference(10.36, 63.42, 4326, 12.0, 90.0)
    assert counts_folder(site) == config_folder / "counts" / "yard"
    assert profiles.save_georeference(site, found).parent == config_folder
    assert profiles.load_georeference(find_site(kiosk)[0]) == found
    surveyed = replace(site, georeference=replace(found, bearing_deg=13.0))
    assert profiles.load_georeference(surveyed).bearing_deg == 13
    with pytest.raises(InputError, match=r"cannot be changed.*--unpack"):
        recordings(kiosk, None, (), record=True)


def test_a_new_bundle_keeps_the_old_one_to_roll_back_to(made, kiosk, tmp_path):
    out = tmp_path / "tour.vrguide"
    (tmp_path / "site.toml").write_text("format = 1")
    told = command.describe(made[1]) | {"name": "Last year"}
    (tmp_path / "manifest").write_text(json.dumps(told))
    archive.write(out, {"site.toml": tmp_path / "site.toml", making.MANIFEST: tmp_path / "manifest"}, print)
    result = command.make(kiosk, out, voices=False, questions=False)
    assert (result["name"], result["previous"]) == ("yard", str(tmp_path / "tour.previous.vrguide"))
    with out.open("r+b") as file:
        file.truncate(1000)
    with pytest.raises(InputError, match=r"cut short.*tour\.previous\.vrguide"):
        find_site(str(out))
    assert command.roll_back(out)["name"] == "Last year"


def test_a_failure_leaves_the_files_as_they_were(made, tmp_path, monkeypatch):
    monkeypatch.setenv("VRGUIDE_VOICE", "espeak")
    folder = shutil.copytree(made[0], tmp_path / "yard")
    with pytest.raises(InputError, match="one of the site's files"):
        command.make(str(folder), folder / "texts.csv", voices=False, questions=False)
    assert (folder / "texts.csv").read_text(encoding="utf-8") == TEXTS
    (folder / "yard.glb").rename(folder / ".yard.glb")  # hidden, and so not packed
    (folder / "site.toml").write_text((folder / "site.toml").read_text().replace("yard.glb", ".yard.glb"))
    shutil.rmtree(folder / "recordings")
    (out := tmp_path / "a.vrguide").write_text("earlier")
    with pytest.raises(InputError, match=r"does not work from its bundle: \.yard\.glb"):
        command.make(str(folder), out, voices=False, questions=False)
    assert out.read_text() == "earlier"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.vrguide", "yard"]
