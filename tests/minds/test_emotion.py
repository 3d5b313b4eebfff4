"""The guide's states, moods and silences, in a visit to the yard."""

from dataclasses import replace
from itertools import pairwise

import pytest

from tests.minds.test_conversation import OWNER, Asker, at_the_pump, curious_site
from vrguide.bml.feedback import Warned
from vrguide.minds.manner import State
from vrguide.settings import Travel
from vrguide.wishes import Ask, Farewell, Skip

TEMPERAMENT = "format = 1\nsilence = 6\nquiet = 3\nevents.pump = { sadness = 1 }\n"
BORED = "I hope that I have not bored you."


class Watcher(Asker):
    def __init__(self, venue):
        self.cues, self.states = {}, []
        super().__init__(venue)

    def tick(self, visit):
        super().tick(visit)
        self.cues |= {cue.id: cue for cue in visit.troupe.cues["guide"]}
        if self.states[-1:] != [visit.guide.manner.state]:
            self.states.append(visit.guide.manner.state)

    def shown(self, behaviour):
        return [str(cue.action) for name, cue in self.cues.items() if name.endswith(f":{behaviour}")]


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    folder = curious_site(tmp_path_factory.mktemp("site"))
    (folder / "temperament.toml").write_text(TEMPERAMENT, encoding="utf-8")
    return at_the_pump(folder)


@pytest.fixture
def her(venue):
    watcher = Watcher(venue)
    yield watcher
    assert [event for event in watcher.events if isinstance(event, Warned)] == []


def test_sadness_shows_in_his_face_arms_and_words_and_he_invites_a_quiet_visitor_to_ask(her):
    assert "SADNESS" in her.shown("mood")[-1]
    assert "ARMS_CLASPED" in her.shown("bearing")[-1]
    her.visit.settings = replace(her.visit.settings, travel=Travel.TELEPORT)
    her.until("You are a good listener.")
    her.until("Let us go on to the garden.")
    her.until("This way, when")
    assert "ARMS_NEUTRAL" in her.shown("bearing")[1]  # for the walk


def test_he_speaks_listens_and_is_cheered_by_her_thanks(her):
    her.states.clear()
    her.hold(1)
    her.words = OWNER
    her.until("A bishop")
    assert her.states[-3:] == [State.LISTENING, State.OWN_BUSINESS, State.SPEAKING]
    her.step(Ask("thanks"))
    her.until("The pleasure is mine!")
    her.until(3)
    assert "SMILE" in her.shown("mood")[-1]


def test_he_remarks_twice_on_a_silence_and_then_minds_his_own_business_until_she_speaks(her):
    her.step(Skip(), Farewell())
    her.until("tourEnd")
    her.said.clear()
    her.until(62)
    assert her.said == [BORED, "Silence is gold, they say, but I am fond of silver."]
    assert her.states[-1] is State.OWN_BUSINESS
    chores = her.shown("chore")
    assert len(chores) >= 3
    assert all(one != following for one, following in pairwise(chores))
    assert "SADNESS" not in her.shown("mood")[-1]  # his mood has worn off
    her.step(Ask(OWNER))
    her.until("A bishop")
    her.until("It is peaceful here")
