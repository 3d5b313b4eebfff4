from hypothesis import given
from hypothesis import strategies as st

from vrguide.site.story import MOST_WORDS, Link, sentences


def test_a_link_marks_its_first_word_and_keeps_its_punctuation():
    first, second = sentences('Look at "[the old well](Well)". It is [deep](well_l2)!')
    assert (first.text, first.links) == ('Look at "the old well".', (Link(2, "well"),))
    assert (second.text, second.links) == ("It is deep!", (Link(2, "well_l2"),))


def test_a_link_names_an_id_as_its_row_does():
    (only,) = sentences("See [the well](Brønn 1) and [the gate]( Old  gate ).")
    assert only.text == "See the well and the gate."
    assert only.links == (Link(1, "brønn_1"), Link(4, "old_gate"))


def test_abbreviations_and_initials_end_no_sentence():
    text = "Dr. Fischer and G. Tiller dug at St. Olav's, e.g. here. Was it ca. 1183? Yes... it was."
    assert [sentence.words[0] for sentence in sentences(text)] == ["Dr.", "Was", "Yes..."]


def test_an_endless_sentence_is_split_at_a_comma():
    assert [len(s.words) for s in sentences("word " * 29 + "pause, " + "word " * 30)] == [30, 30]


@given(st.text("aB .,!\n[]()", max_size=400))
def test_no_word_is_lost_and_every_link_has_one(text):
    found = sentences(text)
    assert all(
        0 < len(s.words) <= MOST_WORDS and all(link.word < len(s.words) for link in s.links) for s in found
    )
    if "](" not in text:
        assert [word for sentence in found for word in sentence.words] == text.split()
