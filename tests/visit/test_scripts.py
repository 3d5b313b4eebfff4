"""Scripts on the yard's features. The scene is the manual's example."""

import math
import re
from dataclasses import replace
from pathlib import Path

import pytest

from tests.bml.stage import block
from tests.minds.test_guide import Diary, Scripted
from tests.site.samples import yard_site
from vrguide.app import loop
from vrguide.app.check import check
from vrguide.app.loading import choose
from vrguide.app.minutes import Minutes
from vrguide.app.replay import ReplayRig
from vrguide.bml.feedback import BlockProgress
from vrguide.bml.readers.text import read_bml
from vrguide.frame import FrameInput
from vrguide.minds.mind import TourEvent
from vrguide.site.survey import KeepOut
from vrguide.space import look_at
from vrguide.visit.visit import Visit
from vrguide.visit.visitors import Visitor

PAGE = (Path(__file__).parents[2] / "docs/scripts.md").read_text(encoding="utf-8")
SETTINGS, TEXTS, SCRIPT = re.findall(r"^```(?:toml|csv|xml)\n(.*?)^```", PAGE, re.M | re.S)[:3]
LINES = [
    "Is it working today?",
    "It is not. That thing has been frozen since Sunday.",
    "So there will be no soup for you, I fear.",
]
STORY = ["All the water came from that pump.", "It froze every winter."]
PUMP, COOK, AWAY = (3, 0, 8), (6, 0, 7.5), (-6, 0, 8)


def pump_site(parent, script=SCRIPT, texts=TEXTS, languages='["en"]'):
    folder = yard_site(parent)
    common = (folder / "site.toml").read_text().split("[[features]]")[0].replace('["en"]', languages)
    (folder / "site.toml").write_text(common + SETTINGS.replace("builtin:warrior", "mannequin.glb"))
    (folder / "texts.csv").write_text(texts, encoding="utf-8")
    (folder / "pump.xml").write_text(script)
    return folder


class Programme(Diary):
    """Also notes each entrance and exit, with the angle between it and where she looks."""

    def __init__(self):
        super().__init__()
        self.comings, self._there = [], {}

    def tick(self, visit):
        if visit.guide:
            super().tick(visit)
        there = {name: body.position for name, body in visit.troupe.bodies.items() if name != "guide"}
        for name in there.keys() ^ self._there.keys():
            x, _, z = visit.ego.head.inverse().apply((there | self._there)[name])
            self.comings.append((name in there, visit.time, abs(math.degrees(math.atan2(x, -z)))))
        self._there = there

    def at(self, kind):
        return [event.time for event in self.events if isinstance(event, TourEvent) and event.kind == kind]


def visited(folder, speech, stops="follows"):
    programme, diary = choose(str(folder), None, None), Programme()
    diary.minutes = Minutes(programme)
    visit = Visit(programme.load().venue, "en", "full", 0, [diary, diary.minutes])
    walker = stops(visit) if callable(stops) else Visitor(stops, visit, 0)

    def over(time):
        assert time < 200, diary.news
        return getattr(walker, "done", False) or (time % 1 == 0 and bool(diary.at("featureEnd")))

    loop.run(ReplayRig(walker, over), loop.Bare(visit), speech, None, None, live=False)
    speech.collect(wait=True)
    return diary, visit


def on_site(venue, speech, eyes_and_aim, within=120):
    """She is wherever the function says for each time, until the feature has ended."""
    diary = Programme()
    visit = Visit(venue, "en", "full", 0, [diary])
    while not diary.at("featureEnd"):
        assert visit.time < within, diary.news
        head = look_at(*eyes_and_aim(visit))
        frame = FrameInput(visit.time + 0.1, head, utterances=speech.collect(wait=True), accuracy=0.1)
        speech.request(visit.advance(frame, posed=False).wanted)
    speech.collect(wait=True)
    return diary, visit


def test_the_scene_follows_the_story_and_its_people_stay(tmp_path, espeak):
    diary, visit = visited(pump_site(tmp_path), espeak)
    assert diary.said[diary.said.index(STORY[0]) :][:5] == STORY + LINES
    assert diary.at("featureEnd")[0] == pytest.approx(diary.times["bye:end"], abs=0.3)
    assert [coming[:2] for coming in diary.comings] == [(True, 0)]  # she begins near, and looks his way
    assert (diary.warnings, list(visit.troupe.bodies)) == ([], ["guide", "cook"])
    begun = [event for event in diary.events if isinstance(event, BlockProgress) and event.point == "start"]
    meanwhile = [e.block for e in begun if diary.times["ask:start"] <= e.time < diary.times["bye:end"]]
    assert [name for name in meanwhile if name.startswith("guide.")] == []


def test_its_lines_are_made_ahead(tmp_path):
    lines = {line.text: line.voice for line in choose(str(pump_site(tmp_path)), None, None).lines()}
    assert [lines[text] for text in LINES] == ["", "en_US-john-medium@-3", "en_US-john-medium@-3"]


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    return choose(str(pump_site(tmp_path_factory.mktemp("site"))), None, None).load().venue


def test_she_never_sees_anyone_appear_or_vanish_though_she_stares_leaves_and_returns(venue, espeak):
    left = []

    def conduct(visit):
        if not left and "cook" in visit.troupe.company.speaking:
            left.append(visit.time)
        since = visit.time - left[0] if left else -1
        x, _, z = AWAY if 1 < since < 16 else PUMP
        return (x, 1.45, z), (-20, 1.45, 8) if 12 < since < 14 else (6, 1.45, 7.5)

    diary, visit = on_site(venue, espeak, conduct)
    assert diary.news == ["featureStart pump", "featureAbort pump", "featureStart pump", "featureEnd pump"]
    assert [came for came, _, _ in diary.comings] == [True, False, True]
    assert all(aside > 60 for _, _, aside in diary.comings[1:])
    assert diary.comings[1][1] == pytest.approx(left[0] + 12, abs=0.3)
    assert math.dist(visit.troupe.bodies["cook"].position, COOK) < 0.3
    assert [diary.said.count(text) for text in STORY + LINES] == [1, 1, 2, 2, 1]
    assert diary.warnings == []
    cut = next(e.time for e in diary.events if getattr(e, "id", "") == "answer:end" and e.interrupted)
    assert 0 < cut - diary.at("featureAbort")[0] <= 2.02


def test_a_warning_of_danger_breaks_in_and_the_scene_begins_again(venue, espeak):
    pit = KeepOut("pit", ((0, 5), (1, 5), (1, 6), (0, 6)), 1.0)
    neared = []

    def conduct(visit):
        if not neared and "cook" in visit.troupe.company.speaking:
            neared.append(visit.time)
        near = neared and visit.time < neared[0] + 2
        return (1.4, 1.45, 6.4) if near else (3, 1.45, 8), (-20, 1.45, 8)

    diary, _ = on_site(replace(venue, site=replace(venue.site, keep_outs=(pit,))), espeak, conduct)
    assert (diary.news, diary.warnings) == (["featureStart pump", "featureEnd pump"], [])
    assert (diary.said.count(LINES[0]), diary.said[-3:], len(diary.comings)) == (2, LINES, 1)


def test_a_feature_needs_no_text_and_the_guide_outlives_a_script_that_destroys_him(tmp_path, espeak):
    script = SCRIPT.replace('<gazeShift id="look" target="cook"/>', '<vgs:destroy id="look"/>')
    folder = pump_site(tmp_path, script.replace(' start="look:end"', ""), re.sub(r"pump,The.*\n", "", TEXTS))
    diary, visit = visited(folder, espeak)
    assert [text for text in diary.said if text in STORY + LINES] == LINES
    (problem,) = diary.minutes.problems
    assert ("pump.xml line 6" in problem.message, "guide" in visit.troupe.bodies) == (True, True)


def test_a_silent_script_plays_during_the_story_and_a_gaze_without_end_does_not_hold_it(tmp_path, espeak):
    script = """<vgs:script><vgs:block actor="maid"><vgs:create name="maid" location="pump"/></vgs:block>
        <vgs:block actor="maid" time="1"><gaze target="ego"/><head id="h" type="NOD"/></vgs:block>
        </vgs:script>"""
    diary, _ = visited(pump_site(tmp_path, script), espeak)
    nod = next(time for point, time in diary.times.items() if point.endswith(":h:start"))
    assert nod - diary.at("featureStart")[0] < 2
    assert diary.warnings == []


def test_a_scene_that_she_has_heard_plays_again_with_the_same_people(tmp_path, espeak):
    programme, diary = choose(str(pump_site(tmp_path)), None, None), Programme()
    visit = Visit(programme.load().venue, "en", "full", 0, [diary])
    walker = Scripted(visit, [(PUMP, 36), (AWAY, 3), (PUMP, 30)])
    loop.run(ReplayRig(walker, lambda time: walker.done), loop.Bare(visit), espeak, None, None, live=False)
    espeak.collect(wait=True)
    assert [diary.said.count(text) for text in STORY + LINES] == [2] * 5
    assert (diary.warnings, len(diary.comings)) == ([], 1)


def test_a_bystander_leaves_off_his_work_for_a_block_from_outside_and_stays_where_it_sent_him(venue):
    cook = replace(venue.site.characters["cook"], offstage=False, work="HAMMER")
    site = replace(venue.site, characters={**venue.site.characters, "cook": cook})
    diary = Programme()
    visit = Visit(replace(venue, site=site, scripts={}), "en", "full", 0, [diary])
    visit.schedule(2, read_bml(block('<locomotion id="w" target="6 4"/>', characterId="cook")))
    doing = {}
    for second in range(1, 14):
        visit.advance(FrameInput(second, None), posed=False)
        doing[second] = {type(cue.action).__name__ for cue in visit.troupe.cues["cook"]}
    assert ("Gesture" in doing[1], doing[3], "Gesture" in doing[13]) == (True, {"Locomotion"}, False)
    assert math.dist(visit.troupe.bodies["cook"].position, (6, 0, 4)) < 0.2
    assert diary.warnings == []


def problems(folder):
    return [(Path(row["where"]).name, row["message"]) for row in check(str(folder))["problems"]]


def test_the_example_has_no_problems(tmp_path):
    assert problems(pump_site(tmp_path)) == []


@pytest.mark.parametrize(
    ("old", "new", "line", "told"),
    [
        ('"bye" actor="cook"', '"bye" actor="coock"', 14, 'Did you mean "cook"?'),
        ('target="pump"', 'target="pmup"', 12, 'Did you mean "pump"?'),
        ("pump.bye", "pump.by", 16, 'Did you mean "pump.bye"?'),
        ("say:thing", "say:thong", 12, "thong"),
        ('"answer:end"', '"anwser:end"', 14, "anwser"),
        ('name="cook"', 'name="cook" model="brad"', 3, '"brad"'),
        ("</vgs:script>", "</vgs:scrpit>", 18, "mismatched"),
        ('vgs:text="pump.bye"', 'ref="../outside.wav"', 16, "outside.wav"),
    ],
)
def test_check_gives_file_and_line(tmp_path, old, new, line, told):
    (tmp_path / "outside.wav").write_bytes(b"RIFF")
    found = problems(pump_site(tmp_path, SCRIPT.replace(old, new)))
    assert any(where == f"pump.xml line {line}" and told in message for where, message in found), found


def test_check_reads_every_language(tmp_path):
    added = ["title_nb,text_nb", "Pumpa,Her er pumpa.", "Kokken,", ",Virker den?", ",Nei.", ","]
    texts = "\n".join(f"{row},{more}" for row, more in zip(TEXTS.splitlines(), added, strict=True))
    found = dict(problems(pump_site(tmp_path, texts=texts, languages='["en", "nb"]')))
    assert "thing" in found["pump.xml line 12, in nb"]
    assert "spoken in en" in found["texts.csv row 6, column text_nb"]


@pytest.mark.parametrize(("name", "told"), [("pmup.xml", '"pump.xml"?'), ("../out.xml", "outside the site")])
def test_a_script_is_a_file_in_the_sites_folder(tmp_path, name, told):
    folder = pump_site(tmp_path)
    (tmp_path / "out.xml").write_text(SCRIPT)
    (folder / "site.toml").write_text((folder / "site.toml").read_text().replace("pump.xml", name))
    ((where, message),) = problems(folder)
    assert where == "site.toml, features[1].script"
    assert told in message


@pytest.mark.slow
def test_the_manuals_commands_run(tmp_path):
    from tests.test_docs import run_commands

    pump_site(tmp_path).rename(tmp_path / "my-site")
    run_commands("docs/scripts.md", tmp_path)
