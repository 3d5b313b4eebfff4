"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil

import pytest

from tests.app.command import vrguide
from tests.site.samples import yard_site
from tests.support.manual import ROOT, examples
from vrguide import Stage
from vrguide.bml.readers.constraints import KINDS
from vrguide.bml.readers.elements import READERS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BML_PAGES = [page for page in PAGES if page.name.startswith(("bml", "body"))]
BML_EXAMPLES = [
    pytest.param(fence, text, id=f"{page.name} {fence} {number}")
    for page in BML_PAGES
    for fence in ("xml", "seq", "xml warns", "seq warns")
    for number, text in enumerate(examples(page, fence), 1)
]
STRUCTURE = ("bml", "act", "block", "constraint", "required", "description", "sync", *KINDS)


@pytest.fixture(scope="module")
def stage_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("manual") / "stage.json"
    file.write_text(examples("docs/commands.md", "json")[0])
    return file


@pytest.fixture(scope="module")
def stage(stage_file):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VRGUIDE_VOICE", "espeak")
        with Stage.from_file(stage_file) as opened:
            yield opened


def run_commands(page, folder):
    lines = [shlex.split(line, comments=True) for text in examples(page, "sh") for line in text.splitlines()]
    commands = [words[1:] for words in lines if words[:1] == ["vrguide"]]
    assert commands
    for arguments in commands:
        vrguide(*arguments, folder=folder)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert [
        page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text(encoding="utf-8")
    ] == []


@pytest.mark.parametrize(("fence", "text"), BML_EXAMPLES)
def test_a_bml_example_plays_to_its_end_and_warns_only_if_it_says_so(stage, tmp_path, fence, text):
    file = tmp_path / f"example.{fence.split()[0]}"
    file.write_text(text, encoding="utf-8")
    stage.reset()
    sent = stage.send_file(file)
    feedback = stage.run(limit=120)
    warnings = [item.details["message"] for item in feedback if item.kind == "warningFeedback"]
    assert bool(warnings) == fence.endswith("warns"), warnings
    assert stage.idle
    ends = [item.id for item in feedback if item.kind == "blockProgress" and item.id.endswith(":end")]
    assert sorted(ends) == sorted(f"{block}:end" for block in sent) != []


def test_the_priority_example_cuts_a_wave_that_is_under_way(stage):
    stage.reset()
    stage.send(examples("docs/bml.md", "xml warns")[0])
    feedback = {item.id: item for item in stage.run()}
    assert feedback["greet:g:start"].time == 0
    assert feedback["greet:end"].time == feedback["stop:g:start"].time == pytest.approx(1)
    assert feedback["greet:end"].details == {"interrupted": True}


def test_every_element_that_the_readers_know_has_an_example():
    playing = "".join(
        text for page in BML_PAGES for fence in ("xml", "seq") for text in examples(page, fence)
    )
    shown = set(re.findall(r"<(?:\w+:)?(\w+)", playing))
    assert [element for element in (*READERS, *STRUCTURE) if element not in shown] == []


@pytest.mark.slow
def test_the_bml_pages_commands_run_on_its_first_example(stage_file, tmp_path):
    shutil.copy(stage_file, tmp_path)
    (tmp_path / "well.xml").write_text(examples("docs/bml.md", "xml")[0], encoding="utf-8")
    run_commands("docs/bml.md", tmp_path)


@pytest.mark.slow
def test_the_example_site_passes_its_check_and_rehearsal(tmp_path):
    site = yard_site(tmp_path).rename(tmp_path / "my-site")
    (site / "site.toml").write_text(examples("docs/sites.md", "toml")[0])
    (site / "texts.csv").write_text(examples("docs/sites.md", "csv")[0])
    run_commands("docs/sites.md", tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", ["docs/commands.md", "docs/control.md", "docs/questions.md", "docs/speech.md"]
)
def test_the_example_commands_run(page, tmp_path):
    run_commands(page, tmp_path)
