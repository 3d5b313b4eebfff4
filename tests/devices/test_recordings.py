import av
import numpy as np
import pytest

from vrguide.speech.stored import decode
from vrguide.utterance import Line, Recording, Span
from vrguide_devices.speech import decoding, espeak_engine
from vrguide_devices.speech.service import SpeechService
from vrguide_devices.speech.studio import Studio

TEXT = "The smith made nails, and mended boats."
LEAD_IN = 0.7


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VRGUIDE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("VRGUIDE_VOICE", "espeak")


@pytest.fixture(scope="module")
def truth():
    """Slower than the voice's own reading, with a late start and a pause where the text has no comma."""
    return espeak_engine.speak(Line(TEXT, pauses=((0, LEAD_IN), (2, 0.8), (7, 0.5)), rate=0.8), pytest.fail)


def saved(path, samples, own_rate, codec="pcm_s16le", rate=22_050, layout="mono"):
    with av.open(path, "w") as file:
        stream = file.add_stream(codec, rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(samples[None], "s16", "mono")
        frame.sample_rate = own_rate
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return path


@pytest.fixture
def wave(tmp_path, truth):
    return saved(tmp_path / "line.wav", truth.samples // 10, truth.rate)


def played(path, text=TEXT, **side_file):
    line = Line(text, recording=Recording(str(path), **side_file))
    return decode(line, Studio(pytest.fail).speak(line, "espeak"))


def starts(spans):
    return [span.start for span in spans]


@pytest.mark.parametrize(
    ("name", "codec", "rate", "layout"),
    [
        ("phone.wav", "pcm_u8", 8000, "mono"),
        ("studio.wav", "pcm_f32le", 96_000, "5.1"),
        ("a.aiff", "pcm_s16be", 44_100, "stereo"),
        ("a.flac", "flac", 44_100, "stereo"),
        ("a.ogg", "libopus", 48_000, "stereo"),
        ("a.mp3", "libmp3lame", 44_100, "stereo"),
        ("a.m4a", "aac", 48_000, "mono"),
    ],
)
def test_any_common_file_is_levelled_and_its_words_are_found(tmp_path, truth, name, codec, rate, layout):
    utterance = played(saved(tmp_path / name, truth.samples // 2, truth.rate, codec, rate, layout))
    assert not utterance.problem
    assert utterance.duration == pytest.approx(truth.duration, abs=0.03)
    assert utterance.samples.std() == pytest.approx(truth.samples.std(), rel=0.2)
    assert starts(utterance.words) == pytest.approx(starts(truth.words), abs=0.15)
    assert all(
        any(word.start <= each.start < each.end <= word.end for word in utterance.words)
        for each in utterance.phonemes
    )


def test_a_side_file_gives_the_times_and_they_pass_through_the_worker(wave, truth):
    lips = (Span("m", 1.0, 1.3), Span("ɑ", 0.8, 1.1))
    with SpeechService(pytest.fail) as service:
        service.request([Line(TEXT, recording=Recording(str(wave), truth.words, lips))])
        (utterance,) = service.collect(wait=True)
    assert starts(utterance.words) == pytest.approx(starts(truth.words), abs=1e-4)
    assert utterance.phonemes == (Span("ɑ", 0.8, 1.0), Span("m", 1.0, 1.3))


@pytest.mark.parametrize(
    ("side_file", "complaint"),
    [
        ({"phonemes": (Span("ɛ", 500_000, 900_000),)}, "500000"),
        ({"words": (Span("The", 0.1, 0.2),)}, "the text has 7"),
        ({"words": tuple(Span("w", 1 - k / 10, 1) for k in range(7))}, "out of order"),
    ],
)
def test_a_wrong_side_file_is_reported_and_the_lips_move_anyway(wave, side_file, complaint):
    utterance = played(wave, **side_file)
    assert complaint in utterance.problem
    assert utterance.phonemes == played(wave).phonemes


def test_with_no_text_the_mouth_follows_the_sound(wave, truth):
    phonemes = played(wave, "").phonemes
    assert {each.text for each in phonemes} == {"ɑ", "ə", "n"}
    assert phonemes[0].start == pytest.approx(LEAD_IN, abs=0.08)
    in_the_pause = truth.words[2].start - 0.4
    assert not any(each.start < in_the_pause < each.end for each in phonemes)


@pytest.mark.parametrize("count", [40, 22_050])
@pytest.mark.parametrize("text", ["", "😀", TEXT])
def test_a_silent_recording_passes_in_silence(tmp_path, count, text):
    utterance = played(saved(tmp_path / "hush.wav", np.zeros(count, np.int16), 22_050), text)
    assert not utterance.samples.any()
    assert all(0 <= word.start <= word.end <= utterance.duration for word in utterance.words)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (None, "no such recording"),
        (b"", "Save it as WAV"),
        (b"PK\x03\x04 a Word file", "not a sound file"),
        (b"ffconcat version 1.0\nfile line.wav\n", "not a sound file"),
    ],
)
def test_a_missing_or_broken_file_is_synthesised_until_it_is_mended(wave, truth, content, complaint):
    path = wave.with_name("other.wav")
    if content is not None:
        path.write_bytes(content)
    utterance = played(path)
    assert "other.wav" in utterance.problem
    assert complaint in utterance.problem
    assert utterance.phonemes
    wave.replace(path)
    assert played(path).duration == pytest.approx(truth.duration, abs=0.001)


def test_a_replaced_recording_is_not_taken_from_the_cache(wave, truth):
    played(wave)
    saved(wave.with_name("new.wav"), truth.samples[: 2 * truth.rate], truth.rate).replace(wave)
    assert played(wave).duration == pytest.approx(2)


def test_a_recording_beyond_the_limit_is_refused(wave, monkeypatch):
    monkeypatch.setattr(decoding, "LONGEST_RECORDING", 1.0)
    assert "lasts over 1 s" in played(wave).problem
