"""The editor in a real window, worked with a real mouse and keyboard."""

import math
import subprocess

import pytest

from tests.editor.curator import Curator, editor_command
from tests.site.samples import yard_site
from tests.support.program import Program, environment
from tests.support.screen import virtual_screen
from vrguide.site.reader import read_site


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.slow
def test_a_curator_adds_drags_undoes_sends_runs_and_saves(tmp_path):
    folder, report = yard_site(tmp_path), tmp_path / "report.json"
    before = contents(folder)
    with virtual_screen(1000, 620) as screen:
        env = screen.env | {"VRGUIDE_EDITOR_REPORT": str(report), "VRGUIDE_VOICE": "espeak"}
        with Program(editor_command(folder), env, tmp_path / "run") as program:
            she = Curator(screen, report, program)
            she.point("view")
            screen.xdotool("windowfocus", screen.window("vrguide editor"))

            # Flying under the ground and saving stores no view, and changes no byte.
            screen.xdotool("keydown", "q")
            she.until(lambda state: state["camera"][1] < 0, "the camera under the ground")
            screen.xdotool("keyup", "q")
            she.press("ctrl+s")
            she.until(lambda state: state["message"] == "Saved.", "the save")
            assert contents(folder) == before

            she.press("Home")
            she.until(lambda state: state["camera"][1] > 0, "the camera at the start")
            x, y = she.place("view")
            she.click((x - 60, y - 60), 3)
            she.place("menu Feature")
            she.press("Escape")  # an open menu would swallow the next click
            she.click((x + 60, y + 60), 3)
            she.click("menu Feature")
            she.until(lambda state: state["selected"] == "new_feature" and state["typing"], "the new feature")
            she.type("Bench\tPeople sat here.")
            added = she.until(lambda state: state["undo"] == "Write the text of bench", "its story")

            # A drag is one step, follows the ground, and does not draw the scene again.
            x, y = she.place("bench_a1")
            drawings = she.until(lambda state: state["settled"], "the full picture")["drawings"]
            she.drag((x, y), (x + 45, y))
            dragged = she.until(lambda state: state["undo"] == "Move bench_a1", "the drag")
            proposed, moved = added["points"]["bench_a1"], dragged["points"]["bench_a1"]
            assert math.dist(proposed, moved) > 0.3
            assert moved[1] == pytest.approx(0, abs=0.02)
            assert math.dist(she.place("bench_a1"), (x + 45, y)) < 4
            assert dragged["drawings"] == drawings
            she.press("ctrl+z")
            she.until(lambda state: state["points"]["bench_a1"] == proposed, "the undoing")
            she.press("ctrl+y")
            she.until(lambda state: state["points"]["bench_a1"] == moved, "the redoing")

            she.click("tab Console")
            she.click("console.input")
            she.type('<head id="yes" lexeme="nod"/>')
            she.click("console.send")
            she.until(lambda state: any(":yes:end" in line for line in state["log"]), "the nod's end")

            she.press("F5")
            told = '"bench" begins'
            she.until(lambda state: any(told in line for line in state["log"]), "the new story")
            she.click("run")
            she.until(lambda state: not state["running"], "the end of the run")
            she.press("ctrl+s")
            she.until(lambda state: not state["dirty"], "the second save")
            she.press("ctrl+q")
            assert program.finish() == 0, program.stderr

    site = read_site(folder)[0]
    assert list(site.features["bench"].activations[0].position) == moved
    assert (site.title("bench", "en"), site.story("bench", "en")) == ("Bench", "People sat here.")
    assert site.visitor.position == (-10, 0, 10)
    assert contents(folder).keys() == before.keys()


def test_without_a_display_it_says_so(tmp_path):
    ended = subprocess.run(
        editor_command(yard_site(tmp_path)), env=environment(), capture_output=True, text=True
    )
    assert ended.returncode == 2
    assert "there is no display" in ended.stderr
