"""A site with objects, lights and evidence, as a visitor and a curator meet it."""

from dataclasses import replace

import numpy as np
import pytest

from tests.foyer.station import Station, station_site
from tests.nav.yard import box
from tests.render.studio import PLAIN, SIZE, at, draw, showing, unlit
from tests.tablet import hill
from vrguide.app.arranging import Arrangement
from vrguide.app.checking.additions import label_problems, object_problems
from vrguide.app.loading import choose
from vrguide.assets.gltf_writer import write_glb
from vrguide.assets.model import Mesh, Model, Node
from vrguide.bml.readers.text import read_bml
from vrguide.desk import DeskInput, Shortcut
from vrguide.evidence import Claim, Kind
from vrguide.foyer.menus.menus import Menus
from vrguide.frame import Intents
from vrguide.space import look_at
from vrguide.tablet.plan import Plan
from vrguide.visit.visit import Visit
from vrguide.wishes import Skip, TellOf
from vrguide_devices.offscreen import Offscreen

ADDITIONS = """
[[objects]]
id = "chest"
model = "chest.glb"
position = [-8, 0, 11]
turn = 90
scale = 0.01
selectable = true
periods = ["old"]

[[objects]]
id = "ghost"
model = "chest.glb"
position = [3, 0, 10]
scale = 0.01
solid = false

[[objects]]
id = "mallet"
model = "builtin:hammer"
position = [-6, 0, 6]
movable = true
selectable = true

[[evidence]]
id = "ruin"
kind = "found"
source = "Dig, 1938"
nodes = "yrad"
periods = ["old"]
"""
ROWS = """\
chest,The chest,[found: Dig] It held silver. [conjecture] It was locked.,Kista,Den var full.
mallet,The mallet,It is heavy.,Klubba,Den er tung.
"""


@pytest.fixture(scope="module")
def programme(tmp_path_factory):
    folder = station_site(tmp_path_factory.mktemp("furnished"), ADDITIONS)
    chest = box((500, 40, 0), (600, 140, 200), unlit(1, 0, 0))  # in centimetres, and far from its origin
    (folder / "chest.glb").write_bytes(write_glb(Model((Node(mesh=0),), (Mesh("", (chest,)),))))
    with (folder / "texts.csv").open("a", encoding="utf-8") as texts:
        texts.write(ROWS)
    return choose(str(folder), None, None)


@pytest.fixture(scope="module")
def premises(programme):
    return programme.load()


@pytest.fixture(scope="module")
def menus(programme):
    return Menus(programme.site, Plan(programme.site, None), flat=False)


@pytest.fixture
def station(premises, menus):
    station = Station({"old": premises.venue}, menus)
    station.arrive()
    station.click("begin")
    return station


def wish(station, *wishes):
    station.set(intents=Intents(wishes=wishes))
    station.step()
    station.set(intents=Intents())


def says(station, text):
    return any(caption.text == text for caption in station.snapshot.captions)


def test_an_object_stands_turned_and_scaled_on_its_position_and_stops_walkers_in_its_period(
    programme, premises
):
    ground, later = premises.venue.ground, premises.in_period(programme.site, "new").venue
    assert ground.ray((-11, 0.5, 11), (0, 0.5, 11)) == pytest.approx((-9, 0.5, 11), abs=1e-3)
    assert ground.nearest((-8, 0, 11), 0.2) is None
    assert ground.nearest((3, 0, 10), 0.2) is not None
    assert later.ground.nearest((-8, 0, 11), 0.2) is not None
    assert Visit(later, "en", "full", 0).pointed_at((-8, 0.5, 8), (0, 0, 1)) is None
    assert premises.venue.site.targets()["chest"] == pytest.approx((-8, 0.5, 11))


def test_only_a_selectable_object_in_plain_sight_can_be_pointed_at(premises):
    visit = Visit(premises.venue, "en", "full", 0)
    assert visit.pointed_at((-8.9, 0.9, 8), (0, 0, 1))[0] == "chest"
    assert visit.pointed_at((-8, 0.5, -5), (0, 0, 1)) is None  # through the wall
    assert visit.pointed_at((3, 0.5, 7), (0, 0, 1)) is None


def test_the_guide_tells_of_an_object_with_its_evidence_and_then_goes_on(programme, station):
    assert "It was locked." in [line.text for line in programme.lines()]
    wish(station, TellOf((-8, 0.5, 8), (0, 0, 1)))
    station.until(lambda: says(station, "It held silver."), 10)
    assert station.snapshot.captions[0].claims == (Claim(Kind.FOUND, "Dig"),)
    wish(station, Skip())  # the chest, and not the next stop
    station.until(lambda: says(station, "Hello.") or says(station, "It was locked."), 10)
    assert says(station, "Hello.")
    assert station.kiosk.visit.progress.remaining[0] == "pump"
    assert not [row for row in station.rows if row.get("event") == "warningFeedback"]


def test_a_movable_object_is_picked_up_and_is_then_pointed_at_where_it_is(station):
    visit = station.kiosk.visit
    visit.take_over("guide")
    station.wait(1)
    visit.send(read_bml('<bml id="b"><vgs:grasp id="g" prop="mallet"/></bml>', "guide"))
    mallet = visit.troupe.company.props.all["mallet"]
    station.until(lambda: mallet.holder and mallet.middle(visit.time)[1] > 0.6, 20)
    x, y, z = mallet.middle(visit.time)
    assert visit.pointed_at((x - 2, y, z), (1, 0, 0))[0] == "mallet"
    assert visit.pointed_at((-6, 0.3, 6), (0, -1, 0)) is None


def test_the_menu_and_a_key_switch_the_evidence_view_and_the_next_visitor_starts_without(station):
    station.click("menu", "evidence", "evidence_sources", "back", "evidence:on")
    assert [chip.words for chip in station.frame.legend] == [
        "Found",
        "Recorded",
        "Conjecture",
        "Not labelled",
    ]
    for shown in (False, True):
        station.set(desk=DeskInput((Shortcut.EVIDENCE,)))
        station.step()
        station.set(desk=None)
        station.step()
        assert bool(station.frame.legend) == shown
    station.set(stage_from_head=None, worn=False)
    station.until(lambda: not station.frame.legend)


def test_the_tablet_has_the_switch_only_where_there_is_evidence(programme):
    for evidence in (programme.site.evidence, hill.SITE.evidence):
        hand = hill.Hand(site=replace(hill.SITE, evidence=evidence))
        hand.press(1)
        assert bool(hand.tablet.legend) == bool(evidence)


def test_a_misspelt_node_a_wrong_unit_and_a_buried_object_are_reported(premises):
    assert [each.remedy for each in label_problems(premises)] == ['Did you mean "yard"?']
    assert not list(object_problems(premises))
    site = premises.venue.site
    ghost = site.objects["ghost"]
    objects = {"a": replace(ghost, scale=1), "b": replace(ghost, position=(3, -0.3, 10), scale=0.001)}
    faulty = replace(premises, venue=replace(premises.venue, site=replace(site, objects=objects)))
    assert [each.cause for each in object_problems(faulty)] == [
        "it is 200 m long",
        "it lies under the ground",
    ]


def test_an_arrangement_shows_an_object_where_a_visit_does_and_follows_it(programme, premises):
    site, eye = programme.site, look_at((-8, 5, 9), (-8, 0, 10))
    moved = {"chest": replace(site.objects["chest"], position=(-6, 0, 8))}
    moved["lost"] = replace(moved["chest"], model="lost.glb")
    arrangement = Arrangement(premises, PLAIN)
    with Offscreen(SIZE, SIZE) as target:
        with premises.renderer(PLAIN) as renderer:
            visited = showing(draw(renderer, target, eye), 0)
        with arrangement.renderer as renderer:
            first = showing(draw(renderer, target, eye, actors=arrangement.show(site)), 0)
            poses = arrangement.show(replace(site, objects=moved))
            second = showing(draw(renderer, target, eye, actors=poses), 0)
    assert np.count_nonzero(first != visited) < visited.sum() / 50
    assert at(second, (-6, 1, 8), eye)
    assert not at(second, (-8, 1, 11), eye)
    assert ["lost.glb" in str(each) for each in arrangement.problems] == [True]
