import pytest
from hypothesis import given
from hypothesis import strategies as st

from vrguide.speech.script import script
from vrguide.utterance import Line

NAMES = (("Sverre", "svˈɛɹə"), ("Nidaros", "/'ni:.da.ɹʊs/"), ("Torstein Kugad", "tˈɔːsteɪn kˈuːgɑːd"))


def read(text, language="en"):
    sentences = script(Line(text, language, pronunciations=NAMES))
    return " | ".join(" ".join((each.ipa or each.text) + each.pause for each in one) for one in sentences)


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("In 1183, he came", "In eleven eighty-three, he came."),
        ("1200 and 1905 and 2016.", "twelve hundred and nineteen oh-five and twenty sixteen."),
        ("winter 1182-83", "winter eleven eighty-two to 83."),
        ("1177–1202", "eleven seventy-seven to twelve oh-two."),
        ("1201-02", "twelve oh-one to twelve oh-two."),
        ("1182/3", "eleven eighty-two or 83."),
        ("the 1190s and 1200s", "the eleven nineties and twelve hundreds."),
        ("built c. 1190", "built circa eleven ninety."),
        ("some 1250 came", "some 1250 came."),
        ("1250 men", "1250 men."),
        ("1,183 or 3.1415 or 11830", "1,183 or 3.1415 or 11830."),
        ("6–7 m deep", "6 to 7 metres deep."),
        ("£1 or $1183", "1 pound or 1183 dollars."),
    ],
)
def test_numbers_are_read_as_a_guide_would(written, spoken):
    assert read(written) == spoken


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("Wait... then go", "Wait. | then go."),
        ("Wait…then go", "Wait, then go."),
        ("The well — deep—dark - is here", "The well, deep, dark, is here."),
        ("The hall (a guess) is here", "The hall, a guess, is here."),
        ("“Who?” he said. ‘Me!’", "Who? | he said. | Me!"),
        ("Dr. Holm met J. Smith at St. Olav’s.", "Doctor Holm met J Smith at Saint Olav's."),
        ("the well/spring", "the well spring."),
        ("Hello 😀 *there* [[h@l]] <b>\x00\x01", "Hello there h l b."),
        ("soft\u00adhyphen", "softhyphen."),
        ("Ås", "Aws."),
    ],
)
def test_punctuation_becomes_pauses_and_sentences(written, spoken):
    assert read(written) == spoken


def test_other_languages_keep_their_own_numbers_and_letters():
    assert read("Den 17. maj 1814 på Ås.", "da") == "Den 17 maj 1814 på Ås."


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("“SVERRE!”", "svˈɛɹə!"),
        ("Sverre’s men", "svˈɛɹəz men."),
        ("Nidaros's", "ˈniːdaɹʊsɪz."),
        ("pre-Sverre", "pre svˈɛɹə."),
        ("Torstein Kugad,", "tˈɔːsteɪn kˈuːɡɑːd,"),
        ("Sverresborg", "Sverresborg."),
    ],
)
def test_a_pronunciation_matches_whole_words_in_any_dress(written, spoken):
    assert read(written) == spoken


@pytest.mark.parametrize("text", ["", " \n", "?! … —", "😀 👨‍👩‍👧 ❤️"])
def test_a_line_with_nothing_to_pronounce_has_no_sentences(text):
    assert script(Line(text)) == ()


@pytest.mark.parametrize("text", ["word " * 500, "one, two " * 300, "a" * 3000, "7" * 3000], ids=len)
def test_endless_sentences_and_words_are_cut_and_nothing_is_lost(text):
    sentences = ["".join(piece.text for piece in sentence) for sentence in script(Line(text))]
    assert max(map(len, sentences)) < 500
    assert "".join(sentences) == text.replace(" ", "").replace(",", "")


@given(st.text() | st.text("abmIV 019.,-—'(s$"), st.sampled_from(["en", "nb"]))
def test_pieces_keep_the_order_of_the_written_words(text, language):
    sentences = script(Line(text, language))
    words = [piece.word for sentence in sentences for piece in sentence]
    assert all(sentences)
    assert words == sorted(words)
    assert set(words) <= set(range(len(text.split())))
