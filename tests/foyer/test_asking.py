"""Every way of putting a question, through the whole foyer and the real question service."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.foyer.station import FRAME, Station, station_site
from tests.support.pointing import EYES, WRIST
from vrguide.app import unanswered
from vrguide.app.interpreter import Interpreter
from vrguide.app.loading import choose
from vrguide.desk import Shortcut
from vrguide.foyer.menus.course import Course
from vrguide.foyer.menus.menus import Menus
from vrguide.foyer.menus.situation import Phase, Situation
from vrguide.foyer.talk_button import TalkButton
from vrguide.foyer.tally import Ending
from vrguide.frame import FrameInput, Hand, Intents
from vrguide.questions import MOST_CHARACTERS
from vrguide.settings import Side
from vrguide.space import Pose
from vrguide.tablet.plan import Plan
from vrguide.talk import Turn
from vrguide.wishes import Ask
from vrguide_devices.bindings import Bindings, without_writing
from vrguide_devices.gamepad import AT_REST
from vrguide_devices.questions.service import QuestionService
from vrguide_devices.window_input import WindowInput

QUESTIONS = """\
feature,question_en,answer_en,question_nb,answer_nb
bench,Who made the bench?,A monk made it.,Hvem laget benken?,En munk laget den.
"""
MOUTH = (0.1, 1.45, -0.15)


class Desk(Station):
    def __init__(self, venues, menus, interpreter):
        self.interpreter, self.said, self.answering = interpreter, [], True
        super().__init__(venues, menus, unattended=False)

    def step(self):
        if self.answering:
            self.set(hearing=self.interpreter.hear(wait=True))
        super().step()
        self.interpreter.heed(self.snapshot.talk)
        self.said += [caption.text for caption in self.snapshot.captions if caption.text not in self.said]

    def ask(self, text):
        self.set(intents=Intents(wishes=(Ask(text),)))
        self.step()
        self.set(intents=Intents())


@pytest.fixture(scope="module")
def open_desk(tmp_path_factory):
    folder = station_site(tmp_path_factory.mktemp("station"))
    (folder / "questions.csv").write_text(QUESTIONS, encoding="utf-8")
    programme = choose(str(folder), None, None)
    site, venues = programme.site, {"old": programme.load().venue}
    menus = Menus(site, Plan(site, None), flat=False)
    with QuestionService(site, print, models=False) as service:
        yield lambda keep=None: Desk(venues, menus, Interpreter(service, keep=keep))


def test_by_look_alone_she_picks_a_question_and_takes_the_walk(open_desk):
    desk = open_desk()
    for button in ("menu", "ask_guide"):
        desk.stare(button)
    assert "speak" not in desk.foyer.menus.buttons()  # there is no microphone
    desk.stare("ask:0")
    desk.until(lambda: desk.foyer.menus.page == "offer")
    assert desk.said[-3:] == ["“Who made the bench?”", "A monk made it.", "Shall I take you to the bench?"]
    assert not desk.foyer.paused
    desk.stare("offer_yes")
    desk.until(lambda: desk.kiosk.visit.progress.current == "bench", 2)
    assert desk.foyer.menus.page is None


def test_the_next_visitor_hears_nothing_of_the_last_ones_question(open_desk):
    desk = open_desk()
    desk.answering = False
    desk.ask("Who made the bench?")
    assert desk.snapshot.talk.turn is Turn.THINKING
    desk.kiosk.reset(Ending.LEFT)
    desk.answering = True
    desk.wait(2 * FRAME)
    desk.click("begin")
    desk.said.clear()
    desk.until(lambda: desk.said)
    assert desk.said == ["Hello."]


def test_only_what_he_could_not_answer_is_kept(open_desk, tmp_path):
    with unanswered.keeping(tmp_path / "kept.json") as keep:
        desk = open_desk(keep)
        for text in ("Who made the bench?", "Which team won the football?", "stop"):
            desk.ask(text)
            desk.step()
    assert [each.question for each in unanswered.read(tmp_path / "kept.json")] == [
        "Which team won the football?"
    ]


def test_a_squeeze_speaks_only_if_it_begins_at_her_mouth():
    button = TalkButton()

    def held(*moments, kind="controller"):
        hands = [(Hand(Side.LEFT, kind, Pose(place), squeeze=squeeze),) for place, squeeze in moments]
        return [button.step(FrameInput(0.0, Pose(EYES), hands=each)) for each in hands]

    assert not any(held((MOUTH, 1), (WRIST, 0), (WRIST, 1), (MOUTH, 1)))
    assert held((MOUTH, 0), (MOUTH, 0.5), (MOUTH, 1), (WRIST, 0.5), (WRIST, 0)) == [0, 0, 1, 1, 0]
    assert not any(held((MOUTH, 0), (MOUTH, 1), kind="bare"))


def test_keys_that_write_do_not_also_command():
    keys = WindowInput(frozenset("w"), frozenset({"q", "m", "space", "enter", "escape"}), typed="qm \n")
    assert without_writing(keys, "", choosing=True) == WindowInput(pressed={"escape"}, typed="qm \n")
    assert without_writing(replace(keys, typed="qm "), None, choosing=False) == replace(keys, typed="")
    hasty = without_writing(WindowInput(pressed=frozenset({"enter", "q"}), typed="\nq"), None, choosing=False)
    desk = Bindings().step(hasty, AT_REST, 0.0, (800, 400), choosing=False).desk
    assert (hasty.pressed, desk.asked, desk.typed) == ({"enter"}, (Shortcut.QUESTION,), "q")


def test_space_speaks_unless_it_was_pressed_to_choose():
    bindings, space = Bindings(), frozenset({"space"})
    moments = [(space, True), (frozenset(), False), (space, False), (frozenset(), False)]
    steps = [bindings.step(WindowInput(space, p), AT_REST, 0.0, (800, 400), choosing=c) for p, c in moments]
    assert [step.intents.talking for step in steps] == [False, False, True, True]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.text("aø \b\n\t\0") | st.just("x" * 400), max_size=6))
def test_whatever_is_typed_a_question_is_one_bounded_line_with_something_in_it(bursts):
    course = Course(flat=True)
    course.advance(Phase.TOUR, 0.0)
    course.shortcut(Shortcut.QUESTION, Situation(Phase.TOUR, "en", "full"))
    asked = [choice.text for typed in bursts for choice in course.write(typed)]
    assert (course.draft is None) == bool(asked)
    assert all(text.strip() and text.isprintable() and len(text) <= MOST_CHARACTERS for text in asked)
