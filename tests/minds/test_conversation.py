"""The guide is asked things. The real librarian answers, and a test says what she is heard to say."""

import random
from dataclasses import replace

import pytest

from tests.minds.outing import FRAME, Outing
from tests.minds.test_wishes import FROZE, MENDED, WATER
from tests.site.samples import yard_site
from vrguide.answering.librarian import Librarian
from vrguide.answering.passages import library_of
from vrguide.app.loading import choose
from vrguide.bml.feedback import Warned
from vrguide.frame import FrameInput, Intents
from vrguide.minds.phrasebook import Phrasebook
from vrguide.minds.respondent import LONGEST_HALT, OFFER_STANDS
from vrguide.minds.wits import Doing
from vrguide.settings import Travel
from vrguide.site.site import Placement
from vrguide.space import flat_distance
from vrguide.speech.takes import unvoiced
from vrguide.talk import Hearing, Turn
from vrguide.visit import inquiry
from vrguide.visit.visit import Visit
from vrguide.visit.visitors import Visitor
from vrguide.wishes import Ask, Consent, GoTo, Listen, Repeat, Skip

QUESTIONS = """\
feature,question_en,answer_en
,Who owned the yard?,A bishop owned it.
garden,Who was the cook?,The cook was Åse. She grew <leeks> & cabbages [there](garden).
"""
OWNER, BISHOP, COOK = "Who owned the yard?", "A bishop owned it.", "Who was the cook?"


def curious_site(parent):
    folder = yard_site(parent)
    (folder / "questions.csv").write_text(QUESTIONS, encoding="utf-8")
    return folder


class Mute:
    """Speech with times and no sound, at once."""

    lines = ()

    def request(self, lines):
        self.lines = lines

    def collect(self, wait):
        return tuple(map(unvoiced, self.lines))


class Asker(Outing):
    """She is at the pump, in the middle of its second sentence."""

    def __init__(self, venue):
        super().__init__(venue, Mute(), "level")
        self.librarian = Librarian(library_of(venue.site, "en"))
        self.words, self.answering, self.ready, self.loudness = "", True, True, 0.0
        self.step(GoTo("pump"))
        self.until(FROZE)
        self.said.clear()

    @property
    def talk(self):
        return self.visit.talk

    def step(self, *wishes, **more):
        asked = self.talk.pending if self.answering else None
        answer = asked and self.librarian.answer(replace(asked, text=asked.text or self.words))
        super().step(*wishes, hearing=Hearing(self.ready, self.loudness, answer), **more)

    def hold(self, seconds):
        self.until(seconds, intents=Intents(talking=True))

    def doing(self):
        return {cue.id.rpartition(":")[2] for cue in self.visit.troupe.cues["guide"]}

    def tick(self, visit):
        self.said += [c.text for c in visit.troupe.voicing.captions(visit.time) if self.said[-1:] != [c.text]]


def at_the_pump(folder):
    """The site's venue, with its visitor and guide beginning there."""
    venue = choose(str(folder), None, None).load().venue
    site, pump = venue.site, venue.site.features["pump"]
    guide = replace(site.lead, placement=Placement(pump.guide_points[0], 0.0))
    visitor = Placement(pump.activations[0].position, 0.0)
    return replace(venue, site=replace(site, visitor=visitor, characters={"guide": guide}))


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    return at_the_pump(curious_site(tmp_path_factory.mktemp("site")))


@pytest.fixture
def her(venue):
    asker = Asker(venue)
    yield asker
    assert [event for event in asker.events if isinstance(event, Warned)] == []


def test_he_listens_thinks_answers_and_takes_up_the_sentence_that_she_broke_into(her):
    her.hold(1)
    assert (her.talk.turn, her.snapshots[-1].voices) == (Turn.LISTENING, ())
    assert {"tilt", "brows"} <= her.doing()
    her.said.clear()
    her.words = OWNER
    her.until(0.6)
    assert her.talk.turn is Turn.THINKING
    assert "chin" in her.doing()
    assert her.snapshots[-1].captions[0].text == f"“{OWNER}”"
    her.until("featureEnd pump")
    assert her.said == [BISHOP, "Now, where was I?", FROZE, MENDED]
    assert her.news == ["featureStart pump", "featureEnd pump"]


def test_he_offers_a_walk_leads_her_there_and_later_finishes_the_story(her):
    her.step(Ask(COOK))
    her.until("Shall I take you to the garden?")
    assert her.said[-3:-1] == ["The cook was Åse.", "She grew <leeks> & cabbages there."]
    assert her.talk.offer == "garden"
    her.visit.settings = replace(her.visit.settings, travel=Travel.TELEPORT)
    place = her.visit.ego.feet
    her.step(Consent())
    her.until(4)
    assert (her.visit.guide.doing, her.visit.guide.feature.id) == (Doing.LEADING, "garden")
    assert (her.visit.ego.feet, her.talk.offer) == (place, None)
    her.visit.settings = replace(her.visit.settings, travel=Travel.FOLLOW)
    her.until("featureEnd garden")
    her.said.clear()
    her.until("featureEnd pump")
    assert WATER not in her.said
    assert her.said[-2:] == [FROZE, MENDED]


@pytest.mark.parametrize("wishes", [(), (Skip(),), (Ask("no thanks"),)])
def test_an_offer_that_she_does_not_take_leaves_the_story_to_go_on(her, wishes):
    her.step(Ask(COOK))
    her.until("Shall I")
    asked_at = her.visit.time
    her.step(*wishes)
    her.until(FROZE)
    assert (her.visit.time - asked_at > OFFER_STANDS) == (not wishes)
    assert (her.talk.offer, her.news) == (None, ["featureStart pump"])


def test_what_the_site_does_not_cover_is_declined(her):
    her.step(Ask("Which team won the football?"))
    her.until(MENDED)
    assert her.said[-4:] == ["I do not know that, I am afraid.", "Now, where was I?", FROZE, MENDED]


@pytest.mark.parametrize("wish", [Ask("go on"), Consent(), None])
def test_told_to_stop_he_still_answers_and_waits_for_her_word_but_not_for_ever(her, wish):
    her.step(Ask("stop"))
    her.until(8)
    her.step(Ask(OWNER))
    her.until(12)
    assert (her.said[-2:], her.talk.halted) == (["Tell me when to go on.", BISHOP], True)
    before = her.visit.time
    her.step(*filter(None, [wish]))
    her.until(FROZE)
    assert her.visit.time - before < (5 if wish else LONGEST_HALT)
    assert not her.talk.halted


def test_say_that_again_means_an_answer_just_given_and_otherwise_the_story(her):
    her.step(Ask(OWNER))
    her.until("Now, where")
    her.step(Ask("say that again"))
    her.until(BISHOP)
    her.until(MENDED)
    her.step(Ask("say that again"))
    her.until("Once more")
    her.until(FROZE)


def test_an_answers_sentences_are_all_asked_for_while_he_still_thinks(her):
    before = len(her.snapshots)
    her.step(Ask(COOK))
    her.step()
    assert [line.text[:8] for line in her.snapshots[-1].wanted] == ["The cook", "She grew"]
    her.until("Shall I")
    assert sum("She grew" in line.text for shot in her.snapshots[before:] for line in shot.wanted) == 1


def test_a_simulated_visitor_asks_at_each_story_and_hears_them_all(venue):
    visit, speech, asked = Visit(venue, "en", "level", 0), Mute(), []
    visitor, librarian = Visitor("asks", visit, 0), Librarian(library_of(venue.site, "en"))
    while not visit.guide.ended:
        assert visit.time < 300
        asked += filter(None, [visit.talk.pending])
        hearing = Hearing(answer=visit.talk.pending and librarian.answer(visit.talk.pending))
        frame = FrameInput(visit.time + FRAME, *visitor.move(FRAME), utterances=speech.collect(True))
        speech.request(visit.advance(replace(frame, hearing=hearing), posed=False).wanted)
    assert {question.text for question in asked} == {OWNER, COOK}
    assert visit.guide.heard == {"pump", "garden"}


def test_from_far_ahead_he_comes_back_as_he_answers(her):
    her.visit.settings = replace(her.visit.settings, travel=Travel.TELEPORT)
    her.step(Skip())
    her.until("This way, when")
    before = flat_distance(her.visit.progress.guide, her.visit.ego.feet)
    her.step(Ask(COOK))
    her.until("She grew")
    her.until(2)
    assert flat_distance(her.visit.progress.guide, her.visit.ego.feet) < before - 2


def test_where_there_is_no_way_on_foot_he_conveys_her(venue):
    her = Asker(venue)  # on a step-free tour
    her.visit.settings = replace(her.visit.settings, travel=Travel.TELEPORT)
    her.step(Ask("take me to the wall"))
    her.until("featureStart wall")
    assert "Let me take you to the wall." in her.said


def test_take_me_to_goes_there(her):
    her.step(Ask("take me to the garden"))
    her.until("featureStart garden")
    assert her.news[-2] == "featureAbort pump"


@pytest.mark.parametrize(
    ("intents", "noise"), [(Intents(talking=True), 0), (Intents(wishes=(Listen(),)), 0.45)]
)
def test_with_no_button_held_he_listens_until_she_falls_silent(her, intents, noise):
    her.step(intents=intents)
    for her.loudness, seconds in [(0.9, 0.2), (noise, 2), (0.8, 1), (noise, 0.8), (0.75, 1), (noise, 1)]:
        her.until(seconds)
        assert her.talk.turn is Turn.LISTENING
    her.until(0.6)
    assert her.talk.turn is Turn.THINKING


def test_the_microphone_never_stays_on(her):
    her.hold(inquiry.LONGEST_TAKE + 1)  # the controller lies on its button
    assert her.talk.turn is not Turn.LISTENING
    her.until(1)
    her.hold(1)
    her.step(present=False)
    assert (her.talk.turn, her.talk.pending) == (Turn.NONE, None)
    her.until(FROZE)


def test_he_says_so_when_he_cannot_hear_or_no_answer_comes(her):
    her.ready = False
    her.hold(1)
    assert her.said[-1].startswith("I cannot hear you")
    her.answering = False
    her.step(Ask(OWNER))
    her.until("Let me think.")
    her.until("I did not catch")
    assert her.talk.pending is None
    her.until("featureEnd pump")


def test_however_she_pesters_him_he_says_only_the_sites_words_and_ends_the_tour(her, venue):
    chance = random.Random(0)
    texts = [OWNER, COOK, "stop", "yes", "no", "take me to the garden", "say that again", " ", "<x>&\0"]
    wishes = [*map(Ask, texts), Listen(), Consent(), Consent(given=False), Repeat()]
    for _ in range(30):
        her.words, her.answering = chance.choice(texts), chance.random() < 0.8
        her.step(chance.choice(wishes))
        (her.hold if chance.random() < 0.2 else her.until)(chance.choice([FRAME, 0.5, 2]))
    her.answering = True
    her.step(Ask("go on"))
    if not her.visit.guide.ended:
        her.until("tourEnd")
    known = {line for lines in Phrasebook(venue.site, "en").everything([]).values() for line in lines}
    assert set(her.said) <= known | {BISHOP, "The cook was Åse.", "She grew <leeks> & cabbages there."}
