from hypothesis import given
from hypothesis import strategies as st

from vrguide.render.lettering import caption_card


@given(st.text(max_size=60), st.text(max_size=300))
def test_any_caption_stays_within_its_width(speaker, text):
    assert caption_card(speaker, text, 16, 300).shape[1] <= 304


def test_an_endless_word_is_broken_and_cut_off():
    card = caption_card("", "i" * 100 + "W" * 100_000, 16, 300)
    assert card.shape[1] <= 304
    assert card.shape[0] < 16 * 20
