"""Alignment against known times and human voices. The known sentences took no part in tuning."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.app.command import vrguide
from tests.devices.test_recordings import saved
from tests.support.waiting import unavailable
from vrguide.app.say import say
from vrguide.errors import InputError
from vrguide.speech.aligning import warping
from vrguide.speech.recorded import recorded
from vrguide.utterance import Line, Recording
from vrguide_devices.speech import espeak_engine, voices
from vrguide_devices.speech.decoding import RATE, decoded

SENTENCES = (
    "The king built his castle on this rock in 1183.",
    "Only one narrow bridge led to the gate, and guards watched it day and night.",
    "When the enemy came, they burned every house.",
    "Can you see the well?",
    "Archaeologists found a man's bones under the stones at its bottom.",
)
TEXT = " ".join(SENTENCES)
OTHER = "Fishing boats crowded the harbour each spring, waiting for herring."
CLIPS = Path("/usr/share/pocketsphinx/test/data/librivox")
# Word starts by pocketsphinx 5.1.1's forced alignment: another method's opinion, not the truth.
POCKETSPHINX = {
    "0870": "20 37 63 98 158 184 225 271 289 344 400 433 452 479 494 546 556 575 604 614 635 661",
    "0880": "21 33 56 113 130 148 211 233",
    "0890": "27 59 70 86 122 174 222 239 278 363 388 398 416 437",
    "0920": "22 44 54 98 103 141 146 201 249 271 300 319 336 369 407 425 500 513 521",
    "0930": "21 38 64 92 107 133 170 227",
}


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VRGUIDE_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="module")
def truth():
    from vrguide_devices.speech.piper_engine import PiperEngine

    voice = voices.DEFAULT_VOICES["en"]
    return PiperEngine(*(voices.local_files(voice) or voices.download(voice))).speak(Line(TEXT))


@pytest.fixture(scope="module")
def sound(truth):
    return soxr.resample(truth.samples / 32768, truth.rate, RATE)


@pytest.fixture(scope="module")
def clips():
    if not CLIPS.is_dir():
        unavailable("there is no pocketsphinx-testdata")
    rows = re.findall(r"<s> (.*) </s> \((.*)\)", (CLIPS / "transcription").read_text())
    return {name[-4:]: (text, decoded(CLIPS / f"{name}.wav")) for text, name in rows}


def heard(samples, text, language="en"):
    line = Line(text, language)
    return recorded(line, Recording("take.wav"), samples, RATE, espeak_engine.speak(line, pytest.fail))


def starts(utterance):
    return np.array([word.start for word in utterance.words])


def assert_close(found, known):
    median, ninetieth = np.percentile(np.abs(np.subtract(found, known)), [50, 90])
    print(f"{len(known)} words: median {median:.3f} s, 90th percentile {ninetieth:.3f} s")
    assert median <= 0.04
    assert ninetieth <= 0.1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "codec", "rate", "layout", "noise", "lead_in"),
    [
        ("phone.wav", "pcm_s16le", 8000, "mono", 0.0, 0.0),
        ("late.mp3", "libmp3lame", 44_100, "stereo", 0.0, 1.5),
        ("all.mp3", "libmp3lame", 8000, "stereo", 0.18, 1.5),  # noise at -15 dB
    ],
)
def test_say_finds_the_words_of_re_encoded_speech(tmp_path, truth, name, codec, rate, layout, noise, lead_in):
    samples = np.pad(truth.samples / 2, (round(lead_in * truth.rate), 0))
    samples += np.random.default_rng(1).normal(0, noise * truth.samples.std() / 2, len(samples))
    file = saved(tmp_path / name, samples.astype(np.int16), truth.rate, codec, rate, layout)
    report = say(TEXT, "en", None, pytest.fail, recording=file)
    assert report["problems"] == []
    assert [word["text"] for word in report["words"]] == TEXT.split()
    assert_close([word["start"] for word in report["words"]], starts(truth) + lead_in)


def test_human_speech_agrees_with_another_aligner_and_raises_no_alarm(clips):
    utterances = [heard(samples, text) for text, samples in clips.values()]
    assert [each.problem for each in utterances] == [""] * 5
    known = np.array(" ".join(POCKETSPHINX[name] for name in clips).split(), float) / 100
    assert_close(np.concatenate([starts(each) for each in utterances]), known)


def test_every_human_clip_refuses_the_text_of_every_other(clips):
    for text, _ in clips.values():
        others = [samples for own, samples in clips.values() if own != text]
        assert all(heard(samples, text).problem for samples in others)


def test_the_command_flags_a_wrong_text_and_the_lips_follow_the_sound(clips):
    done = vrguide("say", OTHER, "--recording", next(CLIPS.glob("*0930.wav")), "--json")
    report = json.loads(done.stdout)
    assert "does not match its text" in report["problems"][0]["message"]
    assert "does not match its text" in done.stderr
    assert len(report["words"]) == len(OTHER.split())
    assert report["visemes"]


def test_say_refuses_a_file_that_is_no_sound_and_never_overwrites_the_recording(tmp_path):
    file = tmp_path / "tour.wav"
    file.write_bytes(b"PK\x03\x04 a Word file")
    with pytest.raises(InputError, match="not a sound file"):
        say("", "en", None, print, recording=file)
    with pytest.raises(InputError, match="recording itself"):
        say("", "en", file, print, recording=file)


@pytest.mark.slow
def test_words_before_the_text_and_a_long_hush_are_passed_over(truth, sound, clips):
    lead_in = np.pad(clips["0880"][1][: round(1.5 * RATE)], (20 * RATE, RATE // 2))
    utterance = heard(np.concatenate([lead_in, sound]), TEXT)
    assert not utterance.problem
    assert_close(starts(utterance), starts(truth) + 22)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sentences", "complaint"),
    [
        ((*SENTENCES[:2], OTHER, *SENTENCES[2:]), 'leaves out "Fishing boats'),
        ((SENTENCES[0], *SENTENCES[2:]), "sound that is not in the text"),
        ((*SENTENCES[:2], OTHER, *SENTENCES[3:]), "does not match its text"),
    ],
    ids=["unread", "unwritten", "changed"],
)
def test_a_sentence_that_differs_is_reported_and_the_rest_keep_their_times(
    truth, sound, sentences, complaint
):
    utterance = heard(sound, " ".join(sentences))
    assert complaint in utterance.problem
    assert_close(starts(utterance)[-11:], starts(truth)[-11:])


@pytest.mark.slow
@pytest.mark.parametrize("kept", [10, 28, 44])
def test_a_file_that_is_cut_off_is_reported_and_keeps_what_it_has(truth, sound, kept):
    utterance = heard(sound[: round((truth.words[kept].start + 0.05) * RATE)], TEXT)
    assert "is cut off" in utterance.problem
    assert_close(starts(utterance)[:kept], starts(truth)[:kept])


def test_with_no_text_a_cut_in_a_vowel_is_still_reported(clips):
    _, samples = clips["0870"]
    assert not heard(samples, "").problem
    assert "is cut off at 0:01.1" in heard(samples[: round(1.15 * RATE) - 400], "").problem


@pytest.mark.slow
def test_the_coarse_search_of_a_long_recording_loses_nothing(truth, sound, monkeypatch):
    monkeypatch.setattr(warping, "_MOST_CELLS", 200_000)  # two levels, as for ten minutes
    utterance = heard(np.tile(np.pad(sound, (0, RATE)), 2), f"{TEXT} {TEXT}")
    assert not utterance.problem
    assert_close(starts(utterance), [*starts(truth), *(starts(truth) + truth.duration + 1)])


def test_norwegian_is_aligned_by_norwegian_sounds():
    text = "Kongen bygde borgen sin her, høyt over byen. Brønnen ligger bak muren."
    slow = espeak_engine.speak(Line(text, "nb", rate=0.75, pauses=((0, 1.0), (2, 0.6))), pytest.fail)
    utterance = heard(soxr.resample(slow.samples / 32768, slow.rate * 1.1, RATE), text, "nb")
    assert not utterance.problem
    assert_close(starts(utterance), starts(slow) / 1.1)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(1, 9000), st.sampled_from([0, 1e-6, 0.01, 5])), min_size=1, max_size=4),
    st.sampled_from(["", "—", "a", "Oh — no. 😀 Yes!"]),
)
def test_any_noise_and_any_text_give_ordered_times_and_no_clipping(bursts, text):
    random = np.random.default_rng(0)
    utterance = heard(np.concatenate([random.normal(0, level, count) for count, level in bursts]), text)
    assert [word.text for word in utterance.words] == text.split()
    for spans in (utterance.words, utterance.phonemes):
        edges = [0, *(edge for span in spans for edge in (span.start, span.end)), utterance.duration]
        assert edges == sorted(edges)
    assert np.abs(utterance.samples.astype(int)).max() < 32767
