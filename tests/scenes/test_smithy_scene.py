"""Sverresborg's script: in other words than its own, and at the real anvil."""

import math
import re
from dataclasses import replace
from itertools import pairwise

import pytest

from tests.bml.stage import Log, skeletons
from tests.visit.test_scripts import Programme, on_site
from vrguide.app import loop
from vrguide.app.loading import find_site, load
from vrguide.app.props import load_props
from vrguide.app.replay import ReplayRig
from vrguide.app.scripts import read_scripts, spoken_rows
from vrguide.bml.block import BLOCK
from vrguide.frame import FrameInput
from vrguide.nav.ground import FlatGround
from vrguide.site.site import Placement, Text, Tour
from vrguide.space import flat_distance, wrap_angle, yaw_towards
from vrguide.visit.venue import Venue
from vrguide.visit.visit import Visit
from vrguide.visit.visitors import Visitor

SITE = find_site("sverresborg")[0]
SMITHY, SCRIPT = SITE.features["smithy"], read_scripts(SITE)["smithy"]
LISTENER, ANVIL = SMITHY.activations[0].position, SMITHY.locations[0]
SPOKEN = [block.id for block in SCRIPT.blocks if block.speeches()]
AFTER_BLOWS = {"rivets": "work:hammer", "mending": "unmoved:lay"}  # lines that wait for his work
IRON = 0.016  # metres thick
PADDING = "Das ist eine lange und umständliche Geschichte, die niemand kürzen wollte."


def test_nothing_in_it_is_timed_in_seconds():
    for block in SCRIPT.blocks:
        moments = [block.delivery, *(relation.second for relation in block.relations())]
        assert not any(moment.offset for moment in moments)
        assert block is SCRIPT.blocks[0] or block.delivery.behaviour != BLOCK


def test_both_men_are_near_the_middle_of_her_view_and_sound_different():
    guide, smith = SMITHY.guide_points[0], SITE.characters["smith"].placement.position
    assert 25 < math.degrees(abs(yaw_towards(LISTENER, guide) - yaw_towards(LISTENER, smith))) < 42
    assert SITE.characters["smith"].voices["en"] != SITE.characters["guide"].voices["en"]


@pytest.mark.parametrize("wording", ["MARKED.", f"{PADDING} Und MARKED ist es. {PADDING}"])
def test_it_holds_together_with_far_shorter_and_far_longer_lines(espeak, wording):
    texts = dict(SITE.texts)
    for row in spoken_rows(SCRIPT):
        markers = re.findall(r"\]\((\w+)\)", texts[row, "en"].body)
        marked = " ".join(f"[ja]({marker})" for marker in markers)
        texts[row, "de"] = Text("", wording.replace("MARKED", marked), row)
    cast = {name: replace(character, model="mannequin") for name, character in SITE.characters.items()}
    cast["guide"] = replace(cast["guide"], placement=Placement(SMITHY.guide_points[0], 0.0))
    site = replace(SITE, texts=texts, characters=cast, visitor=Placement(LISTENER, 0.0))
    log = Log()
    visit = Visit(Venue(site, FlatGround(), skeletons(), shapes=load_props(site)[0]), "de", None, 0, [log])
    visit.send(SCRIPT)
    while not visit.idle:
        frame = FrameInput(visit.time + 0.1, None, utterances=espeak.collect(wait=True))
        espeak.request(visit.advance(frame, posed=False).wanted)
        if "farewell:say:end" not in log.times:
            faced = visit.troupe.bodies["smith"].yaw
    assert log.warnings == []
    for before, line in pairwise(SPOKEN):
        blows = AFTER_BLOWS.get(line)
        quiet = max(log.times[f"{before}:say:end"], log.times[f"{blows}:end"] if blows else 0)
        assert 0.1 < log.times[f"{line}:say:start"] - quiet < 1.6, line
        assert log.times[f"{line}:say:start"] - log.times[f"{before}:say:end"] < 4, line
    smith = visit.troupe.bodies["smith"]
    assert abs(wrap_angle(faced - yaw_towards(smith.position, LISTENER))) < 0.35
    assert all(prop.at_home for prop in visit.troupe.company.props.all.values())


def from_the_well(venue):
    site = venue.site
    well = site.features["well"]
    guide = replace(site.characters["guide"], placement=Placement(well.guide_points[0], 0.0))
    return replace(
        venue,
        site=replace(
            site,
            visitor=Placement((-2.0, 0.0, 4.0), 0.0),
            characters={**site.characters, "guide": guide},
            features={"smithy": site.features["smithy"]},
            places=site.targets(),
            tours={"full": Tour(("smithy",), step_free=True)},
        ),
    )


@pytest.mark.slow
def test_step_free_his_hammer_falls_on_the_anvil_before_during_and_after_the_scene(espeak):
    premises = load(SITE)

    class Blows(Programme):
        def __init__(self):
            super().__init__()
            self.blows, self._struck = [], False

        def event(self, event):
            super().event(event)
            self._struck |= getattr(event, "actor", "") == "smith" and event.id.endswith(
                ("work:stroke", "hammer:stroke")
            )

        def tick(self, visit):
            if self._struck:
                hammer = visit.troupe.company.props.all["hammer"]
                self.blows.append((visit.time, hammer.pose(visit.time).apply(hammer.shape.face)))
                self._struck = False

    diary = Blows()
    visit = Visit(from_the_well(premises.venue), "en", "full", 0, [diary])

    def over(time):
        assert time < 200, diary.news
        return time % 1 == 0 and any(diary.blows[-1][0] > end for end in diary.at("featureEnd"))

    loop.run(
        ReplayRig(Visitor("follows", visit, 0, step_free=True), over),
        loop.Bare(visit),
        espeak,
        None,
        None,
        live=False,
    )
    espeak.collect(wait=True)
    assert diary.warnings == []
    for _, face in diary.blows:
        assert flat_distance(face, ANVIL) < 0.005, diary.blows
        assert face[1] == pytest.approx(ANVIL[1] + IRON, abs=0.003), diary.blows


@pytest.mark.slow
def test_on_site_he_is_cleared_away_when_she_leaves_and_walks_in_when_she_returns(espeak):
    left = []

    def conduct(visit):
        if not left and "smith" in visit.troupe.company.speaking:
            left.append(visit.time)
        since = visit.time - left[0] if left else -1
        x, _, z = (-2, 0, 5) if 1 < since < 10 else LISTENER
        return (x, 1.45, z), (-20, 1.45, 8) if 6 < since < 8 else ANVIL

    diary, visit = on_site(from_the_well(load(SITE, on_site=True).venue), espeak, conduct, within=220)
    assert [news.split()[0] for news in diary.news] == [
        "featureStart",
        "featureAbort",
        "featureStart",
        "featureEnd",
    ]
    residents = sum(not each.offstage for name, each in SITE.characters.items() if name != "guide")
    assert [came for came, _, _ in diary.comings[residents:]] == [True, False, True]
    assert diary.warnings == []
    assert (
        flat_distance(visit.troupe.bodies["smith"].position, SITE.characters["smith"].placement.position)
        < 0.1
    )
