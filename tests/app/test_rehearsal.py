"""The visitors of a rehearsal, and its report."""

import base64
import datetime
import io
import json
from dataclasses import replace

import lxml.html
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.site.samples import yard_site
from vrguide.app.loading import find_site, load
from vrguide.app.rehearsal import report
from vrguide.app.rehearsal.markup import document, tag
from vrguide.app.rehearsal.run import VISITORS, overtime, trespasses
from vrguide.app.rehearsal.schedule import Call
from vrguide.app.rehearse import Asked, calls_for, rehearse_all, rehearse_once
from vrguide.cli.commands import application
from vrguide.errors import InputError
from vrguide.site.problems import Problem

TEXTS = """id,title_en,text_en,title_nb,text_nb
pump,<b>Pump</b>,See [it](pump). [recorded: The <i>saga</i>] It froze. [/recorded],Pumpa,Se her.
wall,Wall,High & <script>dry</script>.,Muren,Høy.
garden,Garden,Leeks.,Hagen,Purre.
"""
TOURS = """[kiosk]
minutes = 0.2

[[keep_out]]
id = "pit"
outline = [[-4, 7], [-1, 7], [-1, 12], [-4, 12]]
warn_within = 0

[tours.up]
features = ["wall", "pump"]
ordered = true

[tours.near]
features = ["pump"]
"""


@pytest.fixture(scope="module", autouse=True)
def _espeak():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VRGUIDE_VOICE", "espeak")
        yield


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = yard_site(tmp_path_factory.mktemp("site"), ("site.toml", '["en"]', '["en", "nb"]'))
    (folder / "site.toml").write_text((folder / "site.toml").read_text().partition("[tours.full]")[0] + TOURS)
    (folder / "texts.csv").write_text(TEXTS, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def site(folder):
    return find_site(str(folder))[0]


@pytest.fixture(scope="module")
def rolled(site):
    return Call("up", "en", "step-free").held_at(site)


@pytest.fixture(scope="module")
def misplaced(site):
    return Call("near", "en", "bad-gps").held_at(site)


def test_the_step_free_visitor_skips_the_wall_walk_and_the_curator_is_told_to_offer_a_level_tour(rolled):
    assert (rolled.ended, rolled.presented, rolled.missed) == (True, ["pump"], ["wall"])
    assert max(y for _, y, _ in rolled.hers) < 0.05
    (problem,) = rolled.problems
    assert (problem.severity, problem.cause.endswith("skip wall")) == ("warning", True)


def test_with_a_bad_gps_she_seems_to_be_in_the_pit_but_is_led_round_it_and_hears_her_story(site, misplaced):
    (pit,) = site.keep_outs
    assert min(map(pit.distance, misplaced.believed)) == 0
    assert min(map(pit.distance, misplaced.his + misplaced.hers)) > 0.1
    assert (misplaced.presented, misplaced.problems) == (["pump"], [])


def test_a_walk_through_a_keep_out_area_is_an_error(site, misplaced):
    (problem,) = trespasses(replace(misplaced, his=[(-5, 0, 9), (-3, 0, 9)]), site)
    assert (problem.severity, 'the guide entered the keep-out area "pit"' in problem.cause) == ("error", True)


def test_a_tour_that_is_longer_than_the_kiosk_allows_is_warned_of(site, rolled):
    short, long = (replace(rolled, visitor="follows", seconds=seconds) for seconds in (11, 13))
    assert [[each.where[-13:] for each in overtime(run, site)] for run in (short, long)] == [
        [],
        ["kiosk.minutes"],
    ]


def test_a_site_that_cannot_be_rehearsed_is_refused_with_all_of_its_errors(tmp_path):
    changes = ("site.toml", "name =", "nmae ="), ("site.toml", "[-8.5, 0, -8.5]", "[-8.5, 1.5, -8.5]")
    with pytest.raises(InputError, match=r"(?s)nmae.*garden_g1.*cannot be walked to"):
        rehearse_once(Asked(str(yard_site(tmp_path, *changes))))


def test_a_report_that_cannot_be_written_is_refused_before_any_work(tmp_path):
    for name, message in (("report.pdf", "End its name in .html"), ("none/report.html", "cannot be written")):
        with pytest.raises(InputError, match=message):
            rehearse_all(Asked("no such site"), tmp_path / name)


def test_the_page_has_the_times_the_route_and_the_whole_script_with_its_sources(site, rolled):
    norwegian = replace(rolled, language="nb")
    findings = report.Findings(load(site), [rolled, norwegian], [Problem("<here>", "it is", "Do.")], {})
    page = lxml.html.fromstring(report.as_html(findings, datetime.date(2027, 1, 1)))
    words = " ".join(page.body.text_content().split())
    minutes, seconds = divmod(round(rolled.seconds), 60)
    shown = ["Not ready: 1 error", "<here>", "<b>Pump</b>", "High & <script>dry</script>.", "Purre.", "Muren"]
    assert [each for each in [*shown, f"{minutes}:{seconds:02}", "guide.welcome"] if each not in words] == []
    (claim,) = page.xpath("//span[@class='claim recorded']/a")
    assert page.get_element_by_id(claim.get("href")[1:]).text == "The <i>saga</i>"
    assert page.xpath("//script") == []
    assert set(page.xpath("//@href[starts-with(., '#')]")) <= {f"#{name}" for name in page.xpath("//@id")}
    route = [pair.split(",") for pair in page.xpath("//polyline[@class='hers']/@points")[0].split()]
    assert np.array(route, float)[[0, -1]] == pytest.approx(np.array([[-10, 10], [3, 8]]), abs=1)


def test_a_report_takes_every_tour_language_and_visitor_unless_one_is_named(site):
    calls = calls_for(Asked(), site)
    assert len(set(calls)) == 2 * 2 * 7
    assert {call.visitor for call in calls} == set(VISITORS) > {"step-free", "bad-gps"}
    assert calls_for(Asked(visitor="lags", language="no", tour="UP"), site) == [Call("up", "nb", "lags")]


@pytest.mark.slow
def test_the_command_rehearses_in_several_processes_into_a_page_that_needs_no_other_file(folder, capsys):
    file = folder.with_name("report.html")
    narrowed = ["--visitor", "follows", "--language", "en", "--seconds", "0.5"]
    application(
        ["rehearse", str(folder), "--report", str(file), *narrowed, "--jobs", "2", "--json"],
        standalone_mode=False,
    )
    out, err = capsys.readouterr()
    assert ([run["tour"] for run in json.loads(out)["runs"]], "2 of 2" in err) == (["up", "near"], True)
    page = lxml.html.parse(file)
    assert all(link.startswith(("#", "data:")) for link in page.xpath("//@href | //@src"))
    pictures = [base64.b64decode(link.partition(",")[2]) for link in page.xpath("//img/@src")]
    assert len(set(pictures)) == 3
    assert all(np.asarray(Image.open(io.BytesIO(picture))).std() > 10 for picture in pictures)


@given(st.text(st.characters(exclude_categories=("Cc", "Cs")) | st.sampled_from("<>&\"'"), min_size=1))
def test_any_text_stays_text(text):
    page = lxml.html.fromstring(document(tag("html", tag("body", tag("p", "a", text, title=text)))))
    (paragraph,) = page.body
    assert (paragraph.text, paragraph.get("title"), len(paragraph)) == (f"a{text}", text, 0)
