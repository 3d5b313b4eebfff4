"""SSML and Norwegian, from the text to eSpeak's sound."""

import tomllib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.bml.readers.samples import act, action
from vrguide.speech import lexicon
from vrguide.speech.phonemes import is_sound
from vrguide.speech.script import script
from vrguide.utterance import Line
from vrguide_devices.speech import espeak_engine
from vrguide_devices.speech.messages import decode_job, encode_job
from vrguide_devices.speech.voices import chosen_voice


def line(content, language="en"):
    said = action(act(f"<speech>{content}</speech>"))
    return Line(said.text, language, pauses=said.pauses, rate=said.rate, sayings=said.sayings)


def speak(content, language="en"):
    return espeak_engine.speak(line(content, language), print)


def sounds(utterance, word):
    inside = (p for p in utterance.phonemes if word.start <= (p.start + p.end) / 2 <= word.end)
    return "".join(phoneme.text for phoneme in inside).replace("ː", "")


def length(word):
    return word.end - word.start


@pytest.mark.parametrize(
    ("content", "language", "spoken"),
    [
        ('the <sub alias="Old Norse">ON</sub>, word', "en", "the Old Norse, word."),
        ('<sub alias="him">the old king</sub>. Go', "en", "him. Go."),
        ('a <phoneme ph="tə\'mɑ:təʊ">tomato</phoneme>, too', "en", "a təˈmɑːtəʊ, too."),
        ('<say-as interpret-as="characters">dna</say-as>', "en", "D-N-A."),
        ('<say-as interpret-as="digits">1183</say-as>', "en", "1 1 8 3."),
        ('<say-as interpret-as="cardinal">1100</say-as>', "en", "one thousand one hundred."),
        ('<say-as interpret-as="date" format="y">997</say-as>', "en", "nine ninety-seven."),
        ('den <say-as interpret-as="ordinal">3.</say-as> Sverre', "nb", "den tredje Sverre."),
    ],
)
def test_markup_changes_what_is_said(content, language, spoken):
    pieces = [piece for sentence in script(line(content, language)) for piece in sentence]
    assert " ".join((piece.ipa or piece.text) + piece.pause for piece in pieces) == spoken


def test_a_substitute_is_timed_as_the_word_that_was_written():
    said = speak('See <sub alias="shoe shop">ON</sub> now')
    assert [word.text for word in said.words] == ["See", "ON", "now"]
    assert sounds(said, said.words[1]) == "ʃuʃɒp"


def test_a_rate_slows_only_its_own_words_and_a_break_stays_exact():
    plain = speak('The castle stands <break time="700ms"/> on a rock')
    slowed = speak('The <prosody rate="50%">castle stands</prosody> <break time="700ms"/> on a rock')
    ratios = [length(new) / length(old) for new, old in zip(slowed.words, plain.words, strict=True)]
    assert ratios[1:3] == pytest.approx([2, 2], abs=0.3)
    assert ratios[5] == pytest.approx(1, abs=0.2)
    assert slowed.words[3].start - slowed.words[2].end == pytest.approx(0.7, abs=0.002)


def test_emphasis_makes_a_word_longer_and_louder():
    plain, strong = speak("It was not so"), speak('It was <emphasis level="strong">not</emphasis> so')

    def level(said):
        return said.samples[
            round(said.words[2].start * said.rate) : round(said.words[2].end * said.rate)
        ].std()

    assert length(strong.words[2]) > 1.25 * length(plain.words[2])
    assert level(strong) > 1.2 * level(plain)


MARKUP = [
    '<sub alias="x 12">{}</sub>', '<phoneme ph="a b">{}</phoneme>', "<emphasis>{}</emphasis>", "{} 3", "{}—",
    '<prosody rate="fast">{}</prosody>', '<say-as interpret-as="ordinal">{}</say-as>', "so {} ", '{}<break/>',
]  # fmt: skip


@settings(max_examples=25)
@given(st.lists(st.sampled_from(MARKUP), max_size=5), st.sampled_from(["en", "nb"]))
def test_any_nesting_gives_a_time_for_each_written_word(wrappers, language):
    content = "to 12"
    for wrapper in wrappers:
        content = wrapper.format(content)
    said = speak(content, language)
    assert [word.text for word in said.words] == said.line.text.split()
    edges = [0, *(time for word in said.words for time in (word.start, word.end)), said.duration]
    assert np.all(np.diff(edges) >= -1e-4)
    assert decode_job(encode_job(said.line, "espeak")) == (said.line, "espeak")


def test_common_norwegian_words_are_not_said_by_their_spelling():
    said = speak("Jeg viser deg og meg det beste i Bergen i 1216", "nb")
    heard = [sounds(said, word) for word in said.words]
    assert heard[2:7] == ["daɪ", "ɔ", "maɪ", "de", "bɛstə"]
    assert heard[-1] == "tɔlsaɪstən"


def test_espeak_says_every_sound_of_every_correction():
    words = tomllib.loads(Path(lexicon.__file__).with_name("corrections.toml").read_text("utf-8"))["nb"]
    said = speak(", ".join(words), "nb")
    for word, ipa in zip(said.words, words.values(), strict=True):
        assert len(sounds(said, word)) == sum(map(is_sound, ipa)), (word.text, sounds(said, word))


def test_a_voice_is_taken_from_a_folder_before_the_hub(tmp_path, monkeypatch):
    monkeypatch.delenv("VRGUIDE_VOICE", raising=False)
    monkeypatch.setenv("VRGUIDE_VOICES", str(tmp_path))
    (tmp_path / "no_NO-talesyntese-medium.onnx").touch()
    assert chosen_voice(Line("", "no", "@-3")) == str(tmp_path / "no_NO-talesyntese-medium.onnx")
    assert chosen_voice(Line("", "en")) == "en_US-john-medium"
