"""By keywords, as without the `questions` extra."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vrguide.answering.librarian import Librarian
from vrguide.answering.passages import Library, Passage, Story, library_of
from vrguide.answering.suggestions import suggestions
from vrguide.questions import Question
from vrguide.site.questions import Questions
from vrguide.site.story import marked_sentences, marked_words, sentences


@pytest.fixture(scope="module")
def ask(sverresborg):
    librarians = {code: Librarian(library_of(sverresborg, code)) for code in sverresborg.languages}
    return lambda text, language="en", near=None: librarians[language].answer(
        Question(7, language, text, near=near)
    )


@pytest.mark.parametrize(
    ("language", "said", "command", "feature"),
    [
        ("en", "Take me to the well.", "go_to", "well"),
        ("en", "Could you show me the secret door, please?", "go_to", "postern"),
        ("en", "let's go to the wall", "go_to", "wall"),
        ("en", "take me to the skeleton", "go_to", "well"),
        ("en", "Sorry, can you say that again?", "repeat", None),
        ("en", "STOP!", "stop", None),
        ("en", "Stop, stop", "stop", None),
        ("en", "Can we stop here?", "stop", None),
        ("nb", "Ja, ja", "yes", None),
        ("en", "Okay, go on.", "go_on", None),
        ("en", "go to the next stop", "skip", None),
        ("en", "Yes please", "yes", None),
        ("en", "No, thank you.", "no", None),
        ("en", "Thank you", "thanks", None),
        ("nb", "Ta meg med til brønnen", "go_to", "well"),
        ("nb", "Kan du vise meg smia?", "go_to", "smithy"),
        ("nb", "Si det en gang til, er du snill", "repeat", None),
        ("nb", "Stopp", "stop", None),
        ("nb", "Fortsett", "go_on", None),
        ("nb", "Nei takk", "no", None),
    ],
)
def test_commands_are_understood_however_politely_they_are_put(ask, language, said, command, feature):
    answer = ask(said, language)
    assert (answer.number, answer.kind, answer.command, answer.feature) == (7, "command", command, feature)


@pytest.mark.parametrize("said", ["Why did they stop using the castle?", "Did the fighting go on?"])
def test_a_question_that_holds_a_command_is_still_a_question(ask, said):
    assert ask(said).command is None


@pytest.mark.parametrize(
    "said",
    ["take me to the moon", "take me to the Eiffel Tower", "How tall is the Eiffel Tower?", "Any pizza?"],
)
def test_what_the_site_does_not_cover_is_declined(ask, said):
    answer = ask(said)
    assert (answer.kind, answer.feature, answer.text) == ("declined", None, "")


def test_a_passage_on_the_subject_is_not_passed_off_as_the_answer(ask):
    deep, wide = ask("how deep was that well"), ask("How wide is the well?")
    assert (deep.kind, "five metres" in deep.text) == ("answer", True)
    assert wide.kind in ("related", "declined")
    assert ask("Why did Sverre die?").kind == "related"


@pytest.mark.parametrize(
    "said", ["who were the Birkebiener", "WHO ARE THE BIRKEBEINERS", "Who were the Birkebeener?"]
)
def test_a_misspelt_name_is_recognised(ask, said):
    assert "rebels" in ask(said).text


def test_this_means_the_feature_where_she_stands(ask, sverresborg):
    assert ask("What is this?", near="smithy").text == sverresborg.story("smithy", "en")
    assert [ask("How high was it?", near=near).feature for near in ("gate", "wall")] == ["gate", "wall"]


@pytest.mark.parametrize("own_questions", [True, False])
@pytest.mark.parametrize("language", ["en", "nb"])
def test_every_suggestion_is_answered(sverresborg, language, own_questions):
    site = sverresborg if own_questions else replace(sverresborg, questions=Questions())
    librarian = Librarian(library_of(site, language))
    offered = suggestions(site, language, most=1000)
    answers = [librarian.answer(Question(0, language, each)) for each in offered]
    assert {answer.kind for answer in answers} == {"answer"}
    assert len({answer.text for answer in answers}) == len(offered) >= len(site.features)


def test_suggestions_begin_where_she_stands_and_are_not_repeated(ask, sverresborg):
    first, second = suggestions(sverresborg, "en", "well", most=2)
    assert ask(first).feature == ask(second).feature == "well"
    assert suggestions(sverresborg, "en", "well", [first], most=1) == [second]


@given(data=st.data())
def test_whatever_is_asked_he_says_only_the_curators_words(ask, sverresborg, data):
    written = [text.body for text in sverresborg.texts.values()]
    written += [entry.answer for entry in sverresborg.questions.entries]
    known = st.sampled_from(["take me to", "the", "well", "Sverre", "who", "please", "stone", "1197", "?"])
    said = " ".join(data.draw(st.lists(known | st.text(max_size=8), max_size=6)))
    answer = ask(said, data.draw(st.sampled_from(["en", "nb"])))
    assert any(answer.text in text for text in written)
    assert bool(answer.text) == (answer.kind in ("answer", "related"))


@given(st.lists(st.sampled_from(["One", "two.", "[Three four](a)", "[Five. Six]( b )!", "St.", "[x](c)."])))
def test_cutting_a_story_keeps_every_word_and_link(parts):
    text = " ".join(parts)
    cut = marked_sentences(text)
    assert " ".join(cut) == text
    assert [word for each in cut for word in marked_words(each)[0]] == marked_words(text)[0]
    assert "Five." in text or len(cut) == len(sentences(text))


@pytest.mark.parametrize(
    ("language", "texts", "said"),
    [
        ("de", ("Das Tor war hoch.", "Der Brunnen gab Wasser."), "Gab es Brunnen mit Wasser?"),
        ("ja", ("門は高かった。", "井戸には水があった。"), "井戸の水"),
    ],
)
def test_other_languages_and_scripts_are_searched_too(language, texts, said):
    stories = {name: Story(name, text) for name, text in zip("ab", texts, strict=True)}
    passages = tuple(Passage(name, story.text, story.text) for name, story in stories.items())
    assert (
        Librarian(Library(language, passages, stories, ())).answer(Question(0, language, said)).feature == "b"
    )


def test_a_site_without_texts_declines():
    librarian = Librarian(Library("en", (), {}, ()))
    assert {librarian.answer(Question(0, "en", said)).kind for said in ("Why?", "go to bed")} == {"declined"}
