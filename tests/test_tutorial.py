"""The tutorial's own commands, in its order."""

import re
import runpy
import shlex
import sys

import pytest
from typer.testing import CliRunner

from tests.support.manual import ROOT
from tests.support.visits import LiveVisit
from vrguide.cli.commands import application

PAGE = ROOT / "docs/tutorial.md"


@pytest.mark.slow
def test_the_tutorial_leads_to_a_running_tour_indoors(tmp_path, monkeypatch, screen):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VRGUIDE_VOICE", "espeak")
    printed = {}
    for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.M | re.S):
        if kind == "csv":
            with (tmp_path / "weavers-house/texts.csv").open("a", encoding="utf-8") as texts:
                texts.write(block)
            continue
        for program, first, *rest in map(shlex.split, block.splitlines()):
            if program == "python":
                runpy.run_path(str(ROOT / first), run_name="__main__")
            elif first == "run":
                command = [sys.executable, "-m", program, first, *rest, "--trace", "trace.jsonl"]
                with LiveVisit(command, screen.env, tmp_path) as visit:
                    x, y, z = visit.begins().position
                assert (abs(x) < 8, 1 < y < 2, abs(z) < 4) == (
                    True,
                    True,
                    True,
                )  # within the walls, on the floor
            else:
                result = CliRunner().invoke(application, [first, *rest], catch_exceptions=False)
                assert result.exit_code == 0, result.output
                printed[first] = result.output
    assert "4 features, in en, nb" in printed["new"]
    assert "Features: 5. Problems: 0." in printed["check"]
    assert "Presented: hearth, tapestry, vats, loom, chest\n" in printed["rehearse"]
