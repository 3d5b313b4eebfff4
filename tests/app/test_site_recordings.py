"""A site with recordings of its own. eSpeak, at another pace and pitch, stands in for the curator."""

import json
import subprocess
import wave
from dataclasses import replace

import numpy as np
import pytest

from tests.app.command import VRGUIDE
from tests.site.samples import yard_site
from tests.support.sound_card import microphone_hearing
from vrguide.app.check import check
from vrguide.app.loading import choose, find_site
from vrguide.app.recordings import booth
from vrguide.app.recordings.review import survey
from vrguide.app.recordings.shelf import shelf_of
from vrguide.app.scripts import read_scripts
from vrguide.site.problems import SiteError
from vrguide.speech.shifting import shifted
from vrguide.utterance import Line
from vrguide.visit.repertoire import line_for
from vrguide_devices.speech import espeak_engine
from vrguide_devices.speech.service import SpeechService

PUMP = [
    "All the water came from that pump, in summer and in winter.",
    "It froze in 1183.",
    "Nobody mended it.",
]
LEAD_IN = 1.5


@pytest.fixture(autouse=True)
def no_download(monkeypatch):
    monkeypatch.setenv("VRGUIDE_VOICE", "espeak")


@pytest.fixture(scope="module")
def speech_and_notices():
    notices = []
    with pytest.MonkeyPatch.context() as patch, SpeechService(notices.append) as speech:
        patch.setenv("VRGUIDE_VOICE", "espeak")
        yield speech, notices


def read_aloud(text):
    return shifted(lambda line: espeak_engine.speak(line, print), Line(text, voice="@2", rate=0.85))


def save(path, said, share=1.0):
    path.parent.mkdir(parents=True, exist_ok=True)
    samples = np.concatenate([np.zeros(round(LEAD_IN * said.rate)), said.samples * 0.3, np.zeros(8000)])
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, said.rate, 0, "NONE", ""))
        file.writeframes(samples[: round(len(samples) * share)].astype("<i2").tobytes())


def shelved(folder):
    site, _ = find_site(str(folder))
    return site, shelf_of(site, read_scripts(site))


@pytest.fixture(scope="module")
def recorded_yard(tmp_path_factory):
    folder = yard_site(tmp_path_factory.mktemp("recorded"))
    save(folder / "Recordings" / "Pump_EN.WAV", read_aloud(" ".join(PUMP)))
    save(folder / "Recordings" / "wall.wav", read_aloud("Good evening. Here is the news, read by somebody."))
    save(folder / "Recordings" / "en" / "garden.wav", read_aloud(shelved(folder)[1].parts[2].text), 0.6)
    (folder / "Recordings" / "pmup_en.mp3").touch()
    (folder / "Recordings" / "tour.docx").touch()
    (folder / "Recordings" / ".DS_Store").touch()
    return folder


def test_a_story_is_cut_into_its_sentences_with_their_own_word_times(recorded_yard, speech_and_notices):
    lines = [line for line in choose(str(recorded_yard), None, None).lines() if line.text in PUMP]
    truth = read_aloud(" ".join(PUMP))
    speech, _ = speech_and_notices
    speech.request(lines)
    said = speech.collect(wait=True)
    assert [each.line.text for each in said] == PUMP
    true_words = iter(truth.words)
    for each in said:
        starts = np.array([(word.start, next(true_words).start) for word in each.words])
        assert np.median(np.abs(np.diff(starts - starts[0], axis=1))) < 0.04
        assert each.words[0].start < 0.15, "the lead-in is gone"
        assert each.duration - each.words[-1].end < 0.3
        assert each.rate != 22050, "it is the recording, and not eSpeak's own"
        assert each.phonemes[0].start >= each.words[0].start - 0.02
        assert 0.06 < (each.samples / 32768).std() < 0.12


def test_a_recording_of_other_words_gives_way_to_synthesis_unless_it_is_trusted(
    recorded_yard, speech_and_notices
):
    line = line_for(shelved(recorded_yard)[0], "en", "guide", "The wall is <three> metres high.")
    speech, notices = speech_and_notices
    speech.request([line, replace(line, recording=replace(line.recording, trusted=True))])
    doubted, trusted = speech.collect(wait=True)
    assert (doubted.rate, trusted.rate) == (22050, 32000)
    (notice,) = notices
    assert "wall.wav" in notice


def test_check_names_each_file_that_will_not_be_played(recorded_yard):
    problems = [each for each in check(str(recorded_yard))["problems"] if "Recordings" in each["where"]]
    found = {each["where"].rpartition("/")[2]: each for each in problems}
    assert {name: each["severity"] for name, each in found.items()} == {
        "wall.wav": "error", "garden.wav": "error", "pmup_en.mp3": "warning", "tour.docx": "warning",
    }  # fmt: skip
    assert '"pump_en.mp3"' in found["pmup_en.mp3"]["message"]


def test_the_list_holds_every_line_without_a_good_recording(recorded_yard, speech_and_notices):
    site, shelf = shelved(recorded_yard)
    result = survey(site, shelf, shelf.parts, speech_and_notices[0])
    states = {row["id"]: row["state"] for row in result["missing"]}
    assert [row["id"] for row in result["recorded"]] == ["pump"]
    assert (states["wall"], states["guide.onward.2.pump"]) == ("faulty", "missing")


def test_recording_every_part_leaves_nothing_for_the_synthesiser():
    programme = choose(None, None, None)
    parts = shelf_of(programme.site, read_scripts(programme.site)).parts
    covered = {(part.language, text) for part in parts for text in part.lines}
    spoken = {(line.language, line.text) for other in programme.alternatives() for line in other.lines()}
    assert spoken <= covered
    assert len({part.stem for part in parts}) == len(parts)


@pytest.mark.parametrize(
    "name",
    ["pump_en.mp3", "PUMP.EN.M4A", "pump-en.ogg", "03 Pump (English).flac", "EN/pump.wav", "pump/en.opus"],
)
def test_a_file_is_found_however_it_is_named(tmp_path, name):
    path = yard_site(tmp_path) / "recordings" / name
    path.parent.mkdir(parents=True)
    path.touch()
    site, shelf = shelved(tmp_path / "yard")
    assert not shelf.strays
    assert line_for(site, "en", "guide", PUMP[1]).recording.first_word == 12
    assert line_for(site, "en", "cook", PUMP[1]).recording is None


def test_a_changed_text_makes_its_recording_stale_but_punctuation_does_not(tmp_path):
    folder = yard_site(tmp_path)
    (folder / "recordings").mkdir()
    (folder / "recordings" / "pump_en.wav").touch()
    transcript = folder / "recordings" / "pump_en.txt"
    transcript.write_text(" ".join(PUMP).upper().replace(",", ";"), "utf-16")
    assert find_site(str(folder))[1] == []
    transcript.write_text(" ".join(PUMP).replace("1183", "1138"))
    site, (problem,) = find_site(str(folder))
    assert "1138" in problem.cause
    assert not site.recordings.found


def test_nothing_is_taken_from_outside_the_site(tmp_path):
    folder = yard_site(tmp_path)
    (folder / "recordings").mkdir()
    (tmp_path / "private.wav").touch()
    (folder / "recordings" / "pump.wav").symlink_to(tmp_path / "private.wav")
    assert not find_site(str(folder))[0].recordings.found
    with (folder / "site.toml").open("a") as file:
        file.write('[recordings]\nfolder = ".."\n')
    with pytest.raises(SiteError, match="inside the site"):
        find_site(str(folder))


def test_a_site_brings_its_own_voices(tmp_path):
    voices = (
        'voices = { en = "en_GB-own-low@-2", de = "Stimmen/a.onnx", nb = "no_NO-other-low" }\nfacing = [-1'
    )
    folder = yard_site(tmp_path, ("site.toml", "facing = [-1", voices))
    (folder / "Voices").mkdir()
    (folder / "Voices" / "en_GB-own-low.onnx").touch()
    site, _ = find_site(str(folder))
    assert [line_for(site, code, "guide", "").voice for code in ("en", "de", "no")] == [
        f"{folder}/Voices/en_GB-own-low.onnx@-2", f"{folder}/Stimmen/a.onnx", "no_NO-other-low",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("level", "seconds", "word"),
    [(8000, 0.1, "short"), (50, 1, "nothing"), (32767, 1, "loud"), (8000, 1, "")],
)
def test_a_bad_take_is_told_from_a_good_one(level, seconds, word):
    flaw = booth.flaw((level * np.sin(np.arange(seconds * booth.RATE) / 30)).astype(np.int16))
    assert word in flaw
    assert bool(flaw) == bool(word)


def record(folder, environment, keys, *arguments):
    command = [VRGUIDE, "recordings", folder, "--record", "--json", *arguments]
    return subprocess.run(command, input=keys, capture_output=True, text=True, env=environment, timeout=120)


@pytest.mark.slow
def test_the_curator_records_a_line_and_the_earlier_take_is_kept(tmp_path):
    folder, said = yard_site(tmp_path), read_aloud(" ".join(PUMP))
    (folder / "recordings").mkdir()
    (folder / "recordings" / "pump.mp3").write_text("damaged")
    times = np.arange(round(said.duration * booth.RATE)) / booth.RATE * said.rate
    heard = np.interp(times, np.arange(len(said.samples)), said.samples * 0.5)
    microphone = microphone_hearing(tmp_path, np.pad(heard, (booth.RATE, 60 * booth.RATE)))
    done = record(folder, microphone, "\n\nk\n", "--only", "pump")
    assert "That matches the text" in done.stderr
    assert [row["id"] for row in json.loads(done.stdout)["recorded"]] == ["pump"]
    assert (folder / "recordings" / "replaced" / "pump_en.1.mp3").read_text() == "damaged"
    assert (folder / "recordings" / "pump_en.txt").read_text().splitlines() == PUMP
