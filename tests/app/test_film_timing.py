"""Lips and strokes against their sounds, measured from a video's sound track and its trace alone."""

import av
import numpy as np
import pytest
from scipy.ndimage import uniform_filter1d
from scipy.signal import butter, sosfiltfilt

from tests.app.command import read_lines, vrguide
from tests.bml.stage import block
from tests.devices.test_recordings import saved
from vrguide.utterance import Line
from vrguide_devices.speech import espeak_engine

pytestmark = pytest.mark.slow

TOLERANCE = 0.04
SENTENCES = ("Papa bought a map.", "Bars were barred.", "Part of a barn.")
MARKED = '<text>{} <sync id="a"/>{} <sync id="b"/>{}</text>'.format(*SENTENCES)
PERFORMANCE = f"""
<speech id="s" start="0.3">{MARKED}</speech>
<speech id="r" start="s:end+0.3" ref="take">{MARKED}</speech>
<gesture id="g1" lexeme="CHOP" mode="RIGHT_HAND" stroke="s:a"/>
<gesture id="g2" lexeme="CHOP" mode="LEFT_HAND" stroke="s:b"/>
<gesture id="g3" lexeme="CHOP" mode="RIGHT_HAND" stroke="r:a"/>
<gesture id="g4" lexeme="CHOP" mode="LEFT_HAND" stroke="r:b"/>
<gesture id="c" lexeme="CLAP" start="r:end+0.8"/>
"""


class Film:
    """Its sound is kept as levels, one for each millisecond."""

    def __init__(self, video, trace):
        with av.open(video) as file:
            frames = list(file.decode(audio=0))
        assert frames[0].time == 0
        sound, rate = np.hstack([frame.to_ndarray() for frame in frames]).mean(axis=0), frames[0].sample_rate
        vowels = sosfiltfilt(butter(2, (500, 2500), "band", fs=rate, output="sos"), sound)
        self.level, self.vowel_level = (
            np.sqrt(np.abs(uniform_filter1d(each.astype(float) ** 2, rate // 100)))[:: rate // 1000]
            for each in (sound, vowels)
        )
        rows = [row for row in read_lines(trace) if "actors" in row]
        self.times = np.array([row["t"] for row in rows])
        self.poses = [row["actors"]["guide"] for row in rows]
        heard = np.flatnonzero(self.level > 0.03 * self.level.max()) / 1000
        gaps = np.diff(heard, prepend=-1.0) > 0.2
        self.bursts = list(zip(heard[gaps], heard[np.roll(gaps, -1)], strict=True))

    def joint(self, name):
        return np.array([pose["joints"][name][:3] for pose in self.poses])

    def mouth(self):
        return np.array(
            [pose["face"].get("jawOpen", 0) - pose["face"].get("mouthClose", 0) for pose in self.poses]
        )


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """Three sentences by synthesis, the same from a recording at another pace and pitch, and applause."""
    folder = tmp_path_factory.mktemp("film")
    take = espeak_engine.speak(Line(" ".join(SENTENCES), rate=0.8, pauses=((0, 0.6),)), pytest.fail)
    saved(folder / "take.mp3", take.samples, 24_000, "libmp3lame", 44_100, "stereo")
    (folder / "b.xml").write_text(block(PERFORMANCE))
    options = ("--video", "film.mp4", "--size", "64x48", "--trace", "trace")
    assert "warningFeedback" not in vrguide("perform", "b.xml", *options, folder=folder).stdout
    return Film(folder / "film.mp4", folder / "trace")


@pytest.mark.parametrize("sentence", range(6))
def test_the_mouth_opens_with_the_vowels(film, sentence):
    start, end = film.bursts[sentence]
    during = np.arange(round(start * 1000) - 150, round(end * 1000) + 150)
    lags, mouth = np.arange(-0.15, 0.15, 0.002), film.mouth()
    likeness = [
        np.corrcoef(film.vowel_level[during], np.interp(during / 1000 + lag, film.times, mouth))[0, 1]
        for lag in lags
    ]
    print(f"lips {lags[np.argmax(likeness)]:+.3f} s")
    assert max(likeness) > 0.6
    assert abs(lags[np.argmax(likeness)]) <= TOLERANCE


@pytest.mark.parametrize(("sentence", "hand"), [(1, "right"), (2, "left"), (4, "right"), (5, "left")])
def test_a_chop_lands_as_its_word_is_heard(film, sentence, hand):
    start, _ = film.bursts[sentence]
    near = np.abs(film.times - start) < 0.3
    rises = np.diff(film.joint(f"{hand}Hand")[near, 1])
    fastest = np.argmin(rises)
    landing = film.times[near][fastest + np.argmax(rises[fastest:] > 0.1 * rises[fastest])]
    print(f"stroke {landing - start:+.3f} s")
    assert rises[fastest] < -0.005
    assert abs(landing - start) <= TOLERANCE


def test_each_clap_is_heard_as_the_palms_meet(film):
    apart = np.linalg.norm(film.joint("leftMiddleProximal") - film.joint("rightMiddleProximal"), axis=1)
    assert apart.min() < 0.07  # the thickness of two hands
    meetings = film.times[1:][np.diff((apart < apart.min() + 0.005).astype(int)) > 0]
    meetings = meetings[np.diff(meetings, prepend=0) > 0.15]
    claps = [start for start, _ in film.bursts[6:]]
    print("palms", meetings, "claps", claps)
    assert claps == pytest.approx(meetings, abs=TOLERANCE)
