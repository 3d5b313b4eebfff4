"""From sentences to conceptual structures, and the reasons for refusing one."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from tests.minds.stories.playhouse import SITE, WORDS, meanings, staged
from vrguide.bml.readers.text import read_bml
from vrguide.minds.stories.vocabulary import read_vocabulary
from vrguide.site.problems import SiteError


def test_the_papers_examples_have_its_structures():
    assert meanings("Nancy ran across the field.") == [
        "[EVENT run [HUMAN nancy] [PATH via [PLACE on [OBJ field]]]]"
    ]
    assert meanings("The smith lifted his hammer.") == ["[EVENT lift [HUMAN smith] [OBJ hammer]]"]


def test_a_complex_action_is_decomposed_and_a_gift_is_first_picked_up():
    assert meanings("Nancy fetched the cup.") == [
        "[EVENT take [HUMAN nancy] [OBJ cup]]",
        "[EVENT walk [HUMAN nancy] [PATH back]]",
    ]
    assert meanings("Nancy gave the smith the cup.") == [
        "[EVENT take [HUMAN nancy] [OBJ cup]]",
        "[EVENT give [HUMAN nancy] [HUMAN smith] [OBJ cup]]",
    ]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("The guard walked to the gate. The smith called him. He turned.", "turn [HUMAN guard]"),
        ("The guard walked to the smith. He bowed.", "bow [HUMAN guard]"),
        ("The guard waved to Nancy. She smiled at him.", "smile [HUMAN nancy] [HUMAN guard]"),
        ("The smith gave the hammer to the guard. He put it down.", "put [HUMAN guard] [OBJ hammer]"),
        ("The guard waved to Nancy. They sat down.", "sit [HUMAN nancy]"),
        ("THE GUARD IS ANGRY", "angry [HUMAN guard]"),
        ("Slowly, the guard walks back to the gate.", "walk [HUMAN guard] [PATH to [PLACE at [OBJ gate]]]"),
        (
            "The smith bowed. Nancy took the smith’s hammer from him.",
            "give [HUMAN smith] [OBJ hammer] [HUMAN nancy]",
        ),
        ("“Stop! Now,” said Nancy to the guard.", 'say [HUMAN nancy] [HUMAN guard] "Stop! Now."'),
        ('"Go," Nancy said, "if you can."', 'say [HUMAN nancy] "Go, if you can."'),
        ("Nancy said: 'It isn't mine.' She nodded.", "nod [HUMAN nancy]"),
        ('"Who?" Nancy asked.', 'ask [HUMAN nancy] "Who?"'),
        ('"Go," said Nancy. "It is late."', 'say [HUMAN nancy] "Go. It is late."'),
        ('"Go!" said Nancy. "Now!" The guard shouted "No!"', 'shout [HUMAN guard] "No!"'),
        ('"Go!" said Nancy. "No!" the guard said.', 'say [HUMAN guard] "No!"'),
        ("After Nancy bowed, she sat down.", "sit [HUMAN nancy]"),
        ("Olav is a king at the gate. He bowed.", "bow [HUMAN olav]"),
    ],
)
def test_who_does_what(text, last):
    assert meanings(text)[-1][7:-1] == last


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("The guard juggled the cup.", '"juggled" is no verb'),
        ("The dragon walked to the gate.", 'no "dragon"'),
        ("The guard walked to the moon.", 'no "moon"'),
        ("The guard walked.", 'something must follow "walked"'),
        ("The guard bowed like a fool.", '"like a fool" does not fit'),
        ("The guard did not bow.", "does not happen"),
        ("She bowed.", 'what "she" stands for'),
        ("The guard and the smith bowed, and he sat down.", '"he" could be guard or smith'),
        ("The guard gave the hammer to Nancy.", "smith has the hammer"),
        ("The guard took the gate.", '"gate" is no prop'),
        ("The gate bowed.", "cannot act"),
        ("The guard ran back.", "not been anywhere else"),
        ("The guard ran to the gate while he sat down.", "his legs for two things"),
        ("The guard vanished and bowed.", "has left the scene"),
        ("The guard smiled slowly.", "cannot be done slowly"),
        ('The guard said "Halt.', "never ends"),
        ("Before he bowed, the guard sat down.", "out of order"),
        ('"Halt!"', "nobody is named"),
        ("The guard bowed" + " and bowed" * 70 + ".", "more than 120 words"),
    ],
)
def test_a_sentence_that_cannot_be_staged_is_named_and_leaves_no_trace(sentence, reason):
    script = staged(f"The guide nodded.\n\n{sentence}\n\nThe guard shrugged.")
    (problem,) = script.problems
    assert problem.where == "tale.txt line 3"
    assert sentence[:100] in problem.cause
    assert reason in problem.cause
    assert [block.id for passage in script.passages for block in passage.blocks] == ["nod1", "shrug2"]


def test_no_pronoun_reaches_over_a_sentence_that_was_not_understood():
    assert len(staged("The guard bowed. The ogre roared. He sat down.").problems) == 2


def test_a_quotation_stays_text_and_a_block_keeps_the_line_of_its_sentence():
    script = staged('# Remark.\n\nNancy said "<b> & --> {subject}".')
    etree.fromstring(script.for_reading())
    block = read_bml(script.for_playing()).blocks[0]
    assert (block.behaviours[0].action.text, block.behaviours[0].line) == ("<b> & --> {subject}", 3)


def test_every_fault_in_a_sites_words_is_reported(tmp_path):
    (tmp_path / "stories.toml").write_text(
        'format = 1\n[nouns]\ndoor = "gaet"\n[verbs.a]\nbml = "<gesture"\n[verbs.b]\nframes = ["PERSN"]\n'
        "bml = '<gaze target=\"{who}\"/>'\n[verbs.c]\n"
    )
    with pytest.raises(SiteError) as raised:
        read_vocabulary(replace(SITE, file=tmp_path / "site.toml"))
    places = [problem.where.rpartition(", ")[2] for problem in raised.value.problems]
    assert places == ["verbs.a.bml", "verbs.b.frames", "verbs.b.bml", "verbs.c", "nouns.door"]


def test_a_verb_that_is_its_own_step_is_refused(tmp_path):
    (tmp_path / "stories.toml").write_text('format = 1\n[verbs.spin]\nsteps = ["SUBJECT spin"]')
    words = read_vocabulary(replace(SITE, file=tmp_path / "site.toml"))
    assert "deep" in staged("Nancy spins.", words).problems[0].cause


_SUBJECTS = [
    "The guard",
    "Nancy",
    "he",
    "they",
    "the smith and Nancy",
    "Meanwhile the king",
    "While she",
    '"Hi,"',
    "",
]
_OTHERS = 'the gate|him|it|the cup|to|back|away|from|up|,|and|while|twice|each other|"Ho!"|"|was|\x00|\'|a'
_CLAUSES = st.tuples(
    st.sampled_from(_SUBJECTS),
    st.sampled_from(sorted(WORDS.verbs)),
    st.lists(st.sampled_from(_OTHERS.split("|")), max_size=3).map(" ".join),
    st.sampled_from([".", ".", "and", "while"]),
).map(" ".join)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(_CLAUSES, max_size=8).map(" ".join) | st.text(max_size=40))
def test_any_text_gives_problems_or_sound_bml(text):
    script = staged(text)
    etree.fromstring(script.for_reading())
    if any(passage.blocks for passage in script.passages):
        assert read_bml(script.for_playing()).warnings == ()
    else:
        assert script.problems
