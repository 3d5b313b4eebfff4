import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tests.bml.stage import block, play
from vrguide.bml.readers.text import read_bml
from vrguide.minds.delivery import Orator, Span
from vrguide.site.stage import default_stage
from vrguide.site.story import sentences


def as_block(text, **manner):
    orator = Orator(default_stage("any"), "en", np.random.default_rng(0))
    return block("".join(orator.deliver(sentences(text)[0], **manner).behaviours))


def test_he_looks_and_then_points_on_the_linked_words(espeak):
    log = play(
        espeak, as_block("Now do look at [the vase](vase), and after that at [the door](door) as well.")
    )
    for word in (4, 10):
        assert log.times[f"b:look{word}:ready"] < log.times[f"b:point{word}:stroke"]
        assert abs(log.times[f"b:point{word}:stroke"] - log.times[f"b:s:w{word}"]) < 1e-6
    assert log.warnings == []


@given(
    st.lists(
        st.sampled_from(["<b>", "&amp;", '"it\'s"', "]]>", "Sverresborg,", "1183", "a", "<sync/>"]),
        min_size=1,
        max_size=20,
    )
)
def test_a_curators_text_stays_text(words):
    reading = read_bml(as_block(" ".join(words)))
    assert ([speech.text for speech in reading.blocks[0].speeches()], reading.warnings) == (
        [" ".join(words)],
        (),
    )


def test_a_link_hard_upon_another_is_pointed_at_with_no_second_look():
    written = as_block("See [this](a), and then [that](b), and over [there](c).")
    assert (written.count("<gaze"), written.count("<pointing")) == (2, 3)


def test_an_authors_span_wins_over_the_rules():
    written = as_block("I was mad at him.", spans=[Span(2, 2, "gesture", "SHRUG")])
    assert ('"SHRUG"' in written, '"CHOP"' in written, '"NOD"' in written) == (True, False, True)


def test_a_murmur_is_speech_alone():
    assert len(read_bml(as_block("I was mad at him.", still=True)).blocks[0].behaviours) == 1
