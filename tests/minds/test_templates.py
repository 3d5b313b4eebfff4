"""Templates, classes and emotion, with the examples of the NICE report on output generation (D3.7-2a)."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

from tests.site.samples import yard_site
from vrguide.minds.feelings import SPEAKS, Feelings
from vrguide.minds.phrasebook import DISPENSABLE, FRESH, Phrasebook
from vrguide.minds.temperament_check import temperament_problems
from vrguide.minds.word_classes import WordClasses
from vrguide.site.problems import SiteError
from vrguide.site.reader import read_site
from vrguide.site.story import marked_sentences, sentences
from vrguide.site.temperament import standard_temperament

OPINION = "Now, tell me [g0] your [/g0] {EMOTION ADJ_2} opinion about {FAIRYTALE}"
WORDS = """
[words.en]
FAIRYTALE = "the Princess and the Pea"
ADJ_2 = { neutral = "honest", joy = "valuable" }
[classes.you]
shows = ["pointing:ego"]
"""


def site_with(folder, rows="", temperament=None):
    path = yard_site(folder, ("texts.csv", "wall,The wall", f"{rows}\nwall,The wall"))
    if temperament is not None:
        (path / "temperament.toml").write_text(f"format = 1\n{temperament}", encoding="utf-8")
    return read_site(path)[0]


def shown(text, classes=None):
    binder = WordClasses(classes or standard_temperament().classes, "en")
    return [
        (" ".join(sentence.words[span.first : span.last + 1]), span.name)
        for sentence in sentences(text)
        for span in binder.spans(sentence)
    ]


def text_of(said):
    return " ".join(sentence.text for sentence in said)


def test_the_reports_template_is_filled_by_emotion_and_points_on_your(tmp_path):
    site = site_with(tmp_path, f'guide.call,,"{OPINION}"\nguide.call.anger,,Speak up!', WORDS)
    (sentence,) = Phrasebook(site, "en").phrase("call", "", emotion="joy")
    assert sentence.text == "Now, tell me your valuable opinion about the Princess and the Pea"
    (span,) = WordClasses(site.temperament.classes, "en").spans(sentence)
    assert (span.first, span.last, span.kind, span.name) == (3, 3, "pointing", "ego")
    assert "your honest opinion" in text_of(Phrasebook(site, "en").phrase("call", "", emotion="fear"))
    assert text_of(Phrasebook(site, "en").phrase("call", "", emotion="anger")) == "Speak up!"
    names = [name for name, _ in Phrasebook(site, "en").wordings() if name.startswith("call")]
    assert names == ["call", "call.joy", "call.anger"]


def test_the_reports_conversation_gets_a_behaviour_on_each_span():
    seventh = (
        "I am 55 years old. [g0] And I am in a good shape [/g0] occasionally I ride on horses and go for "
        "long walks and [g1] when I travel [/g1] I even sometimes hike"
    )
    assert shown(seventh) == [("And I am in a good shape", "FIST"), ("when I travel", "THIS_WAY")]
    eighth = "[g0][g0][g1][g1][g2][g2] my shoe size is 48 [g3][g3]"
    assert text_of(sentences(eighth)) == "my shoe size is 48"
    assert shown(eighth) == [("my", "RAISE_BROWS"), ("my", "JOY"), ("my", "NOD"), ("48", "SMILE")]
    tenth = "I am [g0] writing, [/g0] [g1] thinking, [/g1] [g2] reading, [/g2] singing, dancing, and so on."
    assert shown(tenth) == [("writing,", "PROCESS"), ("thinking,", "RAISE_BROWS"), ("reading,", "SQUINT")]
    assert shown("tell me [POINT] your [/POINT] opinion") == [("your", "ego")]


def test_a_span_may_name_its_gesture_and_one_of_no_class_is_left_to_the_rules():
    assert shown("[Wave] Hello [/WAVE], [g0] turnip [/g0]. [g1]You[/g1] and [g2]you[/g2].") == [
        ("Hello,", "WAVE"),
        ("You", "YOU"),
        ("you.", "PRESENT"),
    ]


def test_other_brackets_stay_and_quoted_passages_have_no_tags():
    text = "[g0] It is [sic] at [the well](well). [/g0] Go."
    assert text_of(sentences(text)) == "It is [sic] at the well. Go."
    assert marked_sentences(text) == ["It is [sic] at [the well](well).", "Go."]


def test_spans_never_change_the_words_or_fall_outside_them():
    chance = random.Random(0)
    for _ in range(300):
        words = chance.choices(["Stone", "well.", "[old keep](keep)", "ja,", "1197"], k=chance.randint(1, 9))
        first, end = sorted(chance.choices(range(len(words) + 1), k=2))
        gap = chance.choice(["", " "])
        span = f"[g0]{gap}{' '.join(words[first:end])}{gap}[/g0]"
        said = sentences(" ".join([*words[:first], span, *words[end:]]))
        assert [replace(each, marks=()) for each in said] == list(sentences(" ".join(words)))
        ((sentence, mark),) = [(each, mark) for each in said for mark in each.marks]
        assert 0 <= mark.first <= mark.last < len(sentence.words)
        assert first == end or sentence.words[mark.first] in words[first]
        junk = "".join(chance.choices(["[g0]", "[/g0]", "[a]", "[/a]", "(a)", " ", "x", "."], k=12))
        assert all(0 <= m.first <= m.last < len(s.words) for s in sentences(junk) for m in s.marks)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return site_with(tmp_path_factory.mktemp("site"))


@pytest.mark.parametrize("language", ["en", "nb"])
def test_he_uses_every_wording_before_he_repeats_one(site, language):
    book = Phrasebook(site, language)
    names = [name for name, _ in book.wordings()]
    assert {name.split(".")[0] for name in names} == {
        name.split(".")[0] for name, _ in Phrasebook(site, "en").wordings()
    }
    assert not any(set(text_of(said)) & set("[]{}") for _, said in book.wordings())
    for phrase, count in [("call", 5), ("resume", 5), ("decline", 5), ("danger", 3), ("take_up", 4)]:
        assert len({text_of(book.phrase(phrase, "pump")) for _ in range(count)} - {""}) == count


def test_out_of_wordings_he_leaves_out_a_courtesy_but_never_a_warning(site):
    book = Phrasebook(site, "en")
    assert "thanked" in DISPENSABLE
    assert [bool(book.phrase("thanked", "", time=second)) for second in range(4)] == [True, True, True, False]
    assert text_of(book.phrase("thanked", "", time=FRESH + 1)) == "You are welcome."
    warnings = [text_of(book.phrase("danger", "")) for _ in range(6)]
    assert all(warnings)
    assert warnings[:3] == warnings[3:]


def test_a_sites_own_phrase_shuts_out_the_stock_ones_of_every_emotion(tmp_path):
    book = Phrasebook(site_with(tmp_path, "guide.onward,,Come."), "en")
    assert {text_of(book.phrase("onward", "pump", emotion=each)) for each in ("joy", "sadness")} == {"Come."}


def test_a_recorded_guide_keeps_to_the_wordings_that_were_read(site):
    read = {("guide", "en", "This way, when you are ready."): object()}
    book = Phrasebook(replace(site, recordings=replace(site.recordings, found=read)), "en")
    calls = {text_of(book.phrase("call", "", emotion=each)) for each in ("neutral", "anger", "neutral")}
    assert calls == {"This way, when you are ready."}
    assert (bool(book.phrase("danger", "")), book.phrase("silence", "")) == (True, ())


def test_emotions_add_up_fade_and_are_soothed():
    now = [0.0]
    feelings = Feelings(standard_temperament(), lambda: now[0])
    feelings.happen("break_off")
    assert (feelings.strongest(), feelings.strongest(SPEAKS)[0]) == (("sadness", 0.25), "neutral")
    feelings.happen("break_off")
    now[0] = 25.0
    assert feelings.strongest() == ("sadness", pytest.approx(0.25))
    feelings.happen("thanked")
    assert feelings.strongest() == ("joy", pytest.approx(0.6))


def test_every_fault_of_a_temperament_is_named_at_once(tmp_path):
    faults = """
        silence = -1
        [events]
        told = { jyo = 0.5 }
        [classes.you]
        shows = ["foot:STAMP"]
        [words.en]
        fine = { joy = "splendid" }
    """
    with pytest.raises(SiteError) as refusal:
        site_with(tmp_path, "guide.call,,Come [g0] here.", faults)
    assert len(refusal.value.problems) == 5
    for part in ("silence", "told.jyo", '"joy"', "foot:STAMP", "words.en.fine", '"[g0]" has no partner'):
        assert part in str(refusal.value)


def test_an_unknown_variable_emotion_or_event_is_warned_of(tmp_path):
    site = site_with(tmp_path, "guide.call,,To {featur}.\nguide.call.glee,,Ho.", "events.pupm = { joy = 1 }")
    warnings = "\n".join(map(str, Phrasebook(site, "en").problems()))
    assert all(part in warnings for part in ("{featur}", "guide.call.glee", "events.pupm"))


def test_what_no_body_can_show_is_warned_of_and_the_standard_tables_are_sound(tmp_path):
    faults = """
        business = ["JUGGLE"]
        emotions.joy = { face = "BEAMING_WIDE", arms = "ALOFT" }
        classes.you.shows = ["head:UNSCREW", "gaze:moon"]
    """
    problems = list(temperament_problems(site_with(tmp_path, "guide.call,,[WAEV] Come [/WAEV].", faults)))
    names = ["BEAMING_WIDE", "ALOFT", "UNSCREW", "moon", "JUGGLE", "WAEV"]
    for name, problem in zip(names, problems, strict=True):
        assert name in str(problem)


def test_the_manuals_example_works(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "manner.md").read_text(encoding="utf-8")
    rows, toml = (page.split(f"```{kind}\n")[1].split("```")[0] for kind in ("csv", "toml"))
    site = site_with(tmp_path, rows.partition("\n")[2].strip(), toml.partition("\n")[2])
    book, feelings = Phrasebook(site, "en"), Feelings(site.temperament, lambda: 0.0)
    assert list(book.problems()) == []
    feelings.happen("pump")
    (sentence,) = book.phrase("onward", "garden", emotion=feelings.strongest(SPEAKS)[0])
    assert f'"{sentence.text}"' in " ".join(page.split())
    assert [span.name for span in WordClasses(site.temperament.classes, "en").spans(sentence)] == ["YOU"]
