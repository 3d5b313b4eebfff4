"""The panels on a real draft and the real core, drawn with no window and worked by imgui's input queue."""

import shutil
from contextlib import closing

import pytest
from imgui_bundle import imgui

from tests.visit.test_scripts import LINES, SCRIPT, TEXTS, pump_site
from vrguide.authoring.draft import edits
from vrguide.authoring.draft.draft import Draft
from vrguide.bml.readers.text import read_bml
from vrguide.editor import landmarks, style
from vrguide.editor.bench import Bench
from vrguide.editor.desk.controls import Controls
from vrguide.editor.desk.findings import Findings, Whereabouts, whereabouts
from vrguide.editor.desk.log import MOST_ENTRIES, Log
from vrguide.editor.desk.running import Steer
from vrguide.editor.desk.scripting import Scripting
from vrguide.editor.desk.templates import templates
from vrguide.editor.desk.timing import Timing
from vrguide.editor.desk.wording import wordings
from vrguide.editor.panels import Panels
from vrguide.space import flat_distance

GARDEN = """
[[features]]
id = "garden"
activation = [{ position = [-7, 0, -7], inner = 2.0, outer = 4.0 }]
guide = [[-8.5, 0, -8.5]]
location = [[-11, 1, -6]]

[tours.full]
features = ["pump", "garden"]
ordered = true
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = pump_site(
        tmp_path_factory.mktemp("panels"), texts=TEXTS + "garden,The garden,Leeks grew here.\n"
    )
    (folder / "site.toml").write_text((folder / "site.toml").read_text() + GARDEN)
    return folder


@pytest.fixture
def bench(original, tmp_path, monkeypatch):
    monkeypatch.setenv("VRGUIDE_VOICE", "espeak")
    return Bench(Draft(shutil.copytree(original, tmp_path / "site")))


@pytest.fixture
def controls(bench):
    controls = Controls(bench, live=False)
    with closing(controls.run):
        yield controls


class Hands:
    def __init__(self, bench):
        self.bench, self.panels, self.io = bench, Panels(bench), imgui.get_io()
        self.tab = "Texts"

    def wait(self, frames=2):
        for _ in range(frames):
            landmarks._places.clear()
            imgui.new_frame()
            imgui.set_next_window_pos((0, 0))
            imgui.set_next_window_size((1000, 400))
            imgui.begin("panels", None, imgui.WindowFlags_.no_decoration)
            self.panels.toolbar()
            self.tab, self.bench.wanted_tab = self.bench.wanted_tab or self.tab, None
            next(tab for tab in self.panels.tabs if tab.title.endswith(self.tab)).draw()
            imgui.end()
            self.panels.prompts()
            imgui.render()

    def place(self, name):
        for _ in range(200):
            self.wait()
            if name in landmarks._places:
                self.wait(1)  # a prompt is centred only once its size is known
                return landmarks._places[name]
        raise AssertionError(f"{name} is not among {list(landmarks._places)}")

    def drag(self, name, pixels):
        x, y = self.place(name)
        for moved, down in ((0, True), (pixels, False)):
            self.io.add_mouse_pos_event(x + moved, y)
            self.wait()
            self.io.add_mouse_button_event(0, down)
            self.wait()

    def click(self, name):
        self.drag(name, 0)

    def type(self, text):
        self.io.add_input_characters_utf8(text)
        self.wait()


@pytest.fixture
def hands(bench, monkeypatch):
    monkeypatch.setattr(landmarks, "_FILE", "never written")
    context = imgui.create_context()
    io = imgui.get_io()
    io.set_ini_filename("")
    io.display_size, io.delta_time = imgui.ImVec2(1000, 400), 0.1
    io.backend_flags |= imgui.BackendFlags_.renderer_has_textures
    style.install(1.0)
    hands = Hands(bench)
    with closing(hands.panels):
        yield hands
    imgui.destroy_context(context)


def timed(scripting):
    while scripting.work():
        pass
    return scripting.timing


def opened(bench, feature="pump", voices=None):
    scripting = Scripting(bench, {} if voices is None else voices)
    scripting.open(feature)
    return scripting


def captions(run, until):
    heard = []
    for _ in range(400):
        heard += [caption.text for caption in run.step(0.25).captions]
        if until():
            return list(dict.fromkeys(heard))
    raise AssertionError(heard)


def test_a_run_from_a_feature_tells_its_unsaved_text_and_goes_on_from_there(bench, controls):
    bench.draft.set_cell("garden", "text_en", "Beans grew here.")
    controls.run_from("garden")
    run = controls.run
    assert flat_distance(run.step(0).listener.position, (-7, 0, -7)) < 0.2
    assert captions(run, lambda: "garden" in run.visit.guide.heard) == ["Beans grew here."]
    assert run.visit.guide.itinerary.remaining == []
    assert any("Beans" in entry.xml and entry.actor == "guide" for entry in run.log.entries({"block"}))

    before, run.paused = run.visit.time, True
    run.step(0.5, Steer((0, 1)))
    assert run.visit.time == before
    run.paused = False
    assert flat_distance(run.step(0.5, Steer((0, -1))).listener.position, (-7, 0, -7)) > 0.4


def test_the_console_reaches_the_chosen_character_and_logs_faults(bench, controls):
    run = controls.run
    controls.send('<vgs:create id="c" name="cook"/>', "guide")
    controls.send('<gesture id="w" lexeme="WAVE"/><gaze id="g" target="pmup"/>', "cook")
    run.step(0.2)
    assert not run.touring
    assert [cue.action.lexeme for cue in run.visit.troupe.cues["cook"]] == ["WAVE"]
    (warning,) = run.log.entries({"warning"}, "cook")
    assert 'Did you mean "pump"' in warning.heading
    edits.set_radii(bench.draft, "pump", 0, 1, 3)
    controls.follow()
    assert not run.active


def test_a_site_that_cannot_be_loaded_says_so_and_does_not_run(bench, controls):
    bench.draft.set(("characters", "guide", "model"), "gone.glb")
    controls.run_from(None)
    assert not controls.run.active
    assert bench.message.bad
    assert "gone.glb" in bench.message.text


@pytest.mark.parametrize(
    ("keys", "value", "runs"),
    [
        (("tours", "full", "features"), ["pump", "pond"], True),
        (("features", "pump", "activation"), [], True),
        (("languages",), [], False),
        (("characters", "guide"), None, False),
    ],
)
def test_what_is_sound_in_a_faulty_site_still_runs(bench, controls, keys, value, runs):
    opened(bench, "garden").add_block('<head id="h" lexeme="NOD"/>')  # a file that is not on the disk
    bench.draft.set(keys, value)
    opened(bench).work()
    controls.run_from("garden")
    assert (controls.run.touring, bench.message.bad) == (runs, not runs)


def test_every_template_plays_as_it_stands(bench):
    venue, offered = bench.premises().venue, templates(bench.site, "pump")
    for template in offered:
        timing = Timing(venue, "pump", "en", read_bml(template.xml), {})
        while not (timing.blocks or timing.problems or timing.work()):
            pass
        assert timing.blocks, template
        assert not timing.problems
    assert len(offered) > 15


def test_the_timeline_agrees_with_the_script_as_it_is_played(bench, controls):
    run = controls.run
    scripting = opened(bench, voices=run.voices)
    assert timed(scripting).guessed
    assert list(scripting.timing.lanes()) == ["cook", "guide"]
    controls.play(scripting)
    assert captions(run, lambda: not run.active) == LINES
    played = {entry.heading: entry.time for entry in run.log.entries({"progress"})}
    assert not timed(scripting).guessed
    assert scripting.timing.points() == pytest.approx(played, abs=0.02)
    assert played["answer:show:stroke"] == pytest.approx(played["answer:say:thing"])
    assert [e.actor for e in run.log.entries({"block"})] == ["cook", "guide", "cook", "cook"]


def test_a_first_block_makes_the_file_and_a_row_in_one_step(bench):
    scripting = opened(bench, "garden")
    scripting.add_block(None)
    assert (
        timed(scripting).blocks["line"].bars["say"].label == bench.draft.cell("garden.line1", "text_en") != ""
    )
    gaps = {row.id: row.has_gaps for row in wordings(bench.site, bench.draft.rows())}
    assert gaps["garden.line1"]
    scripting.remove()
    assert bench.draft.row("garden.line1") is None
    bench.undo()
    bench.undo()
    assert not bench.draft.dirty


def test_a_story_in_plain_english_is_timed_but_not_cut_into_blocks(bench):
    bench.draft.set(("features", "garden", "script"), "garden.story")
    bench.draft.set_text("garden.story", "The guide waves.")
    scripting = opened(bench, "garden")
    assert not scripting.in_blocks
    assert timed(scripting).length > 1


def test_a_block_cannot_be_tied_to_one_that_waits_for_it(bench):
    scripting = opened(bench)
    timed(scripting)
    scripting.chosen = "answer"
    assert {name.partition(":")[0] for name in scripting.ties()} == {"enter", "ask"}


def test_what_one_language_has_is_a_gap_in_the_others(bench):
    edits.add_language(bench.draft, "de")
    bench.draft.set_cell("garden", "title_de", "Der Garten")
    gaps = {row.id: dict(row.gaps) for row in wordings(bench.site, bench.draft.rows(), ["pump.new"])}
    assert gaps["garden"] == {"en": (), "de": ("text",)}
    assert gaps["cook"] == {"en": (), "de": ("title",)}
    assert gaps["guide"] == {"en": (), "de": ()}
    assert gaps["pump.new"] == {"en": ("text",), "de": ("text",)}


def test_problems_of_unsaved_work_lead_to_where_they_are_mended(bench):
    draft = bench.draft
    draft.set_cell("garden", "text_en", "See [that](nothing).")
    edits.set_script(draft, "pump", SCRIPT.replace('target="pump"', 'target="pmup"'))
    draft.set(("tours", "full", "features"), ["pump", "pond"])
    findings = Findings(draft)
    findings.check()
    findings.wait()
    places = [whereabouts(problem, draft) for problem in findings.problems]
    assert Whereabouts("Texts", ("garden", "nothing"), "en") in places
    assert Whereabouts("Script", ("pump",), line=12) in places
    assert Whereabouts("Tours", ("full",)) in places
    bench.undo()
    assert not findings.current
    assert not any("pond" in problem.cause for problem in findings.problems)


def test_chatter_pushes_no_warning_out_of_the_log():
    log = Log()
    log.add("warning", "guide", "wrong")
    for _ in range(2 * MOST_ENTRIES):
        log.add("block", "guide", "")
    entries = log.entries({"block", "warning"})
    assert len(entries) == MOST_ENTRIES + 1
    assert entries[0].heading == "wrong"


def test_typing_is_one_step_and_is_saved_even_before_a_pause(bench, hands):
    hands.click("texts.row.garden")
    hands.click("texts.text_en")
    hands.type(" Blåbær")
    hands.wait(10)
    hands.type(" too.")
    bench.save()
    assert "Leeks grew here. Blåbær too." in (bench.draft.folder / "texts.csv").read_text(encoding="utf-8")
    bench.undo()
    assert bench.draft.cell("garden", "text_en") == "Leeks grew here."


def test_blocks_and_behaviours_are_dragged_and_their_bml_is_typed(bench, hands):
    def written(name):
        return next(line for line in bench.draft.text("pump.xml").splitlines() if f'id="{name}"' in line)

    hands.tab = "Script"
    hands.drag("script.block.bye", 40)
    assert 'time="answer:end+' in written("bye")
    hands.wait(20)
    hands.drag("script.block.bye", -40)
    assert written("bye").endswith(
        ('time="answer:end">', 'time="answer:say:end">', 'time="answer:show:end">')
    )
    hands.wait(20)
    hands.click("script.block.answer")
    hands.drag("script.bar.answer.show", 30)
    assert 'stroke="say:thing+' in written("show")
    before = bench.draft.text("pump.xml")
    hands.click("script.code")
    for piece in ("<!-- a", " note -->"):  # in between, the rest of the script is a comment
        hands.type(piece)
        hands.wait(10)
    assert bench.draft.text("pump.xml") == before.replace(
        '</vgs:block>\n  <vgs:block id="bye"', '</vgs:block><!-- a note -->\n  <vgs:block id="bye"'
    )
    for view in ("List", "Text"):
        hands.click(f"script.view.{view}")
    assert hands.place("script.source")


def test_a_tour_is_copied_and_loses_a_stop(bench, hands):
    hands.tab = "Tours"
    hands.click("tours.add")
    hands.click("tours.stop.pump")
    assert {name: tour.features for name, tour in bench.site.tours.items()} == {
        "full": ("pump", "garden"),
        "tour": ("garden",),
    }


def test_a_renamed_tour_keeps_its_name_on_the_menu(bench, hands):
    bench.draft.set_cell("ui.tour.full", "text_en", "All of it")
    hands.tab = "Tours"
    hands.click("tours.id")
    hands.type("er")
    hands.click("tours.stop.pump")
    assert list(bench.site.tours) == ["fuller"]
    assert bench.draft.cell("ui.tour.fuller", "text_en") == "All of it"


def test_a_change_from_outside_is_not_typed_over(bench, hands):
    hands.click("texts.text_en")
    sheet = bench.draft.folder / "texts.csv"
    sheet.write_text(sheet.read_text().replace("winter", "January"))
    hands.wait(15)
    hands.type("!")
    bench.settle()
    assert "January" in bench.draft.cell("pump", "text_en")


def test_a_click_on_a_problem_selects_its_point(bench, hands):
    edits.move_point(bench.draft, "garden", "guide", 0, (-8.5, 9, -8.5))
    hands.tab = "Problems"
    hands.wait(15)
    hands.panels.tabs[-1].findings.wait()
    hands.click("problems.0")
    assert bench.selected.name == "garden_g1"


def test_closing_asks_about_unsaved_work(bench, hands):
    assert hands.panels.may_close()
    bench.draft.set(("name",), "Another")
    assert not hands.panels.may_close()
    hands.click("prompt.Cancel")
    assert not bench.closing
    assert not hands.panels.may_close()
    hands.click("prompt.Save")
    assert bench.closing
    assert Draft(bench.draft.folder).site.name == "Another"


def test_a_clash_with_another_program_is_put_to_her(bench, hands):
    bench.draft.set_cell("garden", "title_en", "Mine")
    sheet = bench.draft.folder / "texts.csv"
    sheet.write_text(sheet.read_text().replace("The garden", "Theirs"))
    hands.click("prompt.Take the file's")
    assert bench.site.title("garden", "en") == "Theirs"
    assert not bench.draft.conflicts


def test_work_from_before_a_crash_is_offered(bench, hands):
    bench.draft.set(("name",), "Unsaved")
    hands.wait(15)
    again = Hands(Bench(Draft(bench.draft.folder)))
    again.click("prompt.Bring it back")
    assert again.bench.site.name == "Unsaved"
