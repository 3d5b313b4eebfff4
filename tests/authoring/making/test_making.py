"""A yard that was measured in centimetres, with Z up, on a map grid; and what a curator then does to it."""

import math
import shutil
from dataclasses import replace

import numpy as np
import pytest
from pyproj import Transformer

from tests.nav.yard import box, yard
from vrguide.app.awaiting import ground_of, scenery_of
from vrguide.app.loading import find_site
from vrguide.app.making.making import make
from vrguide.app.making.request import Request
from vrguide.authoring.carrying import fit
from vrguide.authoring.draft.settings import changed
from vrguide.authoring.earth import georeference_at, on_map
from vrguide.errors import InputError
from vrguide.minds.itinerary import Itinerary
from vrguide.site.reader import read_site
from vrguide.site.scan import Scan

EAST, NORTH, HEIGHT = 567_800.0, 7_033_100.0, 120.0  # of the yard's middle, in metres on UTM zone 32
WELL = (-6.0, 1.0, 6.0)  # the middle of its top, in the yard
HEADINGS = "id;title_en;text_en;x;y;z;lat;lon"


def on_grid(x, y, z, metres=0.01):
    return np.array([EAST + x, NORTH - z, HEIGHT + y]) / metres


def write_scan(path, metres=0.01, extra=()):
    lines, count = [], 1
    for part in yard(box((-6.5, 0, 5.5), (-5.5, 1, 6.5)), *extra).meshes[0].primitives:
        lines += [
            "v {:.4f} {:.4f} {:.4f}".format(*on_grid(*point, metres)) for point in part.positions.tolist()
        ]
        lines += ["f {} {} {}".format(*corners) for corners in part.triangles + count]
        count += len(part.positions)
    path.write_text("\n".join(lines) + "\n")
    return path


def row(name, text="Look.", at=None):
    cells = [f"{value:.1f}".replace(".", ",") for value in on_grid(*at)] if at else ["", "", ""]
    return ";".join([name, name.title(), text, *cells, "", ""])


def write_rows(path, *rows):
    path.write_text("\n".join([HEADINGS, *rows]), encoding="cp1252")
    return path


LON, LAT = Transformer.from_crs(32632, 4326, always_xy=True).transform(EAST + 5, NORTH + 7)
ROWS = [row("well", at=WELL), f"oak;Oak;Not [the well](well).;;;;{LAT:.8f};{LON:.8f}", row("bench")]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    scan, texts = write_scan(folder / "scan.obj"), write_rows(folder / "texts.csv", *ROWS)
    make(folder / "yard", Request(scan, texts, metres=0.01, up="z"))
    return folder / "yard"


@pytest.fixture
def folder(made, tmp_path):
    return shutil.copytree(made, tmp_path / "yard")


def opened(folder):
    return find_site(str(folder))[0]


def edit(folder, *changes):
    (folder / "site.toml").write_bytes(changed((folder / "site.toml").read_bytes(), changes))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def assert_on_the_well(site, scale=1.0):
    """The model itself is asked, by a ray from above; and everyone can walk to his place."""
    ground, (x, y, z) = ground_of(site, scenery_of(site)), site.features["well"].locations[0]
    assert ground.ray((x, y + 5, z), (x, y - 5, z))[1] == pytest.approx(y, abs=0.01)
    assert site.features["well"].activations[0].position[1] == pytest.approx(y - scale, abs=0.05)
    stands = [point for feature in site.features.values() for point in feature.stands().values()]
    assert np.isfinite(ground.distances(site.visitor.position, stands)).all()


def test_coordinates_and_degrees_land_on_the_scan_and_the_rest_is_unplaced(made):
    site = opened(made)
    assert {name: each.unplaced for name, each in site.features.items()} == {"well": 0, "oak": 0, "bench": 1}
    assert_on_the_well(site)
    well, oak = (site.features[name].locations[0] for name in ("well", "oak"))
    assert np.subtract(oak, well) == pytest.approx((11, 0, -13), abs=0.01)
    assert site.georeference.epsg == 32632
    assert on_map(LAT, LON, replace(site, scan=None)) == pytest.approx(oak[::2], abs=0.02)


def test_added_and_reordered_rows_show_at_once_and_nothing_else_moves(folder):
    before, settings = opened(folder), (folder / "site.toml").read_bytes()
    write_rows(
        folder / "texts.csv", row("Old gate", at=(0, 2, 1)), *ROWS[::-1], row("tree"), "well.ask;;Deep?"
    )
    site = opened(folder)
    assert site.tours["full"].features == ("old_gate", "bench", "oak", "well", "tree")
    assert {name: site.features[name] for name in before.features} == before.features
    assert (site.features["old_gate"].unplaced, site.features["tree"].unplaced) == (False, True)
    assert_on_the_well(site)
    assert (folder / "site.toml").read_bytes() == settings
    make(folder, Request())
    assert read_site(folder)[0].features == site.features


def test_a_stop_that_she_only_passes_waits_for_its_turn(made):
    site = opened(made)
    itinerary = Itinerary(site, site.tours["full"], ground_of(site, scenery_of(site)))
    assert itinerary.awaited(roaming=False) == ["well"]
    assert itinerary.awaited(roaming=True) == ["well", "oak", "bench"]


def test_a_removed_row_leaves_every_tour_and_comes_back_in_its_place(folder):
    edit(
        folder,
        (("tours", "short"), {"features": ["well", "oak"]}),
        (("tours", "one"), {"features": ["well"]}),
    )
    before = opened(folder)
    write_rows(folder / "texts.csv", *ROWS[1:])
    site, problems, _ = make(folder, Request())
    assert {name: tour.features for name, tour in site.tours.items()} == {
        "full": ("oak", "bench"),
        "short": ("oak",),
    }
    assert [(each.severity, '"well" has no row' in each.cause) for each in problems] == [("warning", True)]
    write_rows(folder / "texts.csv", *ROWS)
    assert opened(folder).features == before.features


def test_a_dragged_feature_stays_until_its_coordinates_change(folder):
    edit(folder, (("features", "well", "location"), [[1.0, 2.0, 3.0]]))
    write_rows(folder / "texts.csv", row("well", "Other words.", WELL), *ROWS[1:])
    assert opened(folder).features["well"].locations == ((1, 2, 3),)
    write_rows(folder / "texts.csv", row("well", at=(-6, 1, 6.2)), *ROWS[1:])
    assert_on_the_well(opened(folder))


def test_a_half_done_translation_is_an_error_that_lets_the_tour_run(folder):
    (folder / "texts.csv").write_text(
        "id,title_en,text_en,title_nb,text_nb\nwell,A,a,B,b\noak,C,c,,\nbench,D,d,E,e"
    )
    site, problems = read_site(folder)
    assert site.languages == ("en", "nb")
    assert [(each.severity, each.where.partition(" row ")[2]) for each in problems] == [
        ("error", "3, column text_nb")
    ]


def test_correcting_the_unit_and_turning_keeps_the_well_on_the_well(folder):
    """Voyager's issue 84: annotations stayed behind when the model was turned or its unit changed."""
    assert_on_the_well(make(folder, Request(metres=0.02))[0], scale=2)
    site = make(folder, Request(metres=0.01, turn_deg=90))[0]
    assert_on_the_well(site)
    well, oak = (site.features[name].locations[0] for name in ("well", "oak"))
    assert np.subtract(oak, well)[::2] == pytest.approx((-13, -11), abs=0.01)
    assert site.scan.to_site(on_grid(*WELL)) == pytest.approx(well, abs=0.01)
    assert on_map(LAT, LON, replace(site, scan=None)) == pytest.approx(oak[::2], abs=0.02)


def test_turning_takes_stands_places_and_outlines_along_and_keeps_comments(folder):
    area = {"id": "pit", "outline": [[-11, -11], [-10, -11], [-10, -10]]}
    edit(folder, (("places", "hill"), ["1,5", 2, 3]), (("keep_out", 0), area))
    before, site = opened(folder), make(folder, Request(turn_deg=90))[0]
    for name, (x, y, z) in before.targets().items():
        assert site.targets()[name] == pytest.approx((z, y, -x), abs=0.01)
    assert site.keep_outs[0].outline[1] == (-11, 10)
    assert math.cos(site.visitor.yaw - before.visitor.yaw - math.pi / 2) == pytest.approx(1)
    assert "# Lengths are metres" in (folder / "site.toml").read_text()


def test_a_new_scan_in_another_unit_moves_only_the_stands_that_it_covers(folder, tmp_path):
    before = opened(folder)
    x, _, z = before.scan.from_site(before.features["bench"].activations[0].position)[[0, 2, 1]] / 100
    boulder = box((x - EAST - 0.7, 0, NORTH - z - 0.7), (x - EAST + 0.7, 1, NORTH - z + 0.7))
    scan = write_scan(tmp_path / "new.obj", 1.0, [boulder, box((12, -1, -12), (60, 0, 12))])
    site = make(folder, Request(scan, metres=1.0))[0]
    assert site.features["well"] == before.features["well"]
    assert site.features["bench"].activations != before.features["bench"].activations
    assert_on_the_well(site)
    assert (folder / "model.glb").exists()


def test_making_it_again_from_the_same_files_changes_nothing(made, folder):
    before = contents(folder)
    make(folder, Request(made.parent / "scan.obj", made.parent / "texts.csv", turn_further=False))
    assert contents(folder) == before


def test_a_scan_that_shares_no_coordinates_is_put_middle_on_middle():
    bounds = np.array([[0.0, 0, 0], [10, 3, 10]])
    linear, shift, sure = fit(Scan(), bounds, Scan(origin=(5e5, 0, 0)), bounds - 5)
    assert (linear.tolist(), shift.tolist(), sure) == (np.eye(3).tolist(), [-5, -5, -5], False)


def test_waypoints_place_the_features_that_they_name(folder, tmp_path):
    points = "".join(
        f'<wpt lat="{LAT - 2e-5}" lon="{LON}"><name>{name}</name></wpt>' for name in ("BENCH", "Car")
    )
    (tmp_path / "walk.gpx").write_text(f"<gpx>{points}</gpx>")
    _, problems, _ = make(folder, Request(places=tmp_path / "walk.gpx"))
    bench, oak = (opened(folder).features[name] for name in ("bench", "oak"))
    assert not bench.unplaced
    assert math.dist(bench.locations[0], oak.locations[0]) == pytest.approx(2.23, abs=0.02)
    assert [each.cause for each in problems] == ["no feature is called Car"]


def test_the_zero_of_a_turned_scan_can_be_tied_to_the_earth(made):
    scan = Scan(origin=(30, 0, 40), turn_deg=90)
    site = replace(opened(made), scan=scan, georeference=georeference_at(scan, (63.4195, 10.357)))
    assert on_map(63.4204, 10.357, site) == pytest.approx(scan.to_site((0, 0, -100.3))[::2], abs=0.05)


def test_a_replaced_spreadsheet_is_kept(folder, tmp_path):
    old = (folder / "texts.csv").read_bytes()
    site = make(folder, Request(texts=write_rows(tmp_path / "texts.csv", *ROWS, row("tree"))))[0]
    assert list(site.features) == ["well", "oak", "bench", "tree"]
    assert (folder / "texts-old.csv").read_bytes() == old


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["a;A;a;1;two;3"], 'row 2, column y: "two" is no usable coordinate'),
        (["a;A;a;nan;2;3"], "row 2, column x"),
        (["a;A;a;;2;3"], "row 2, column x: this coordinate is missing"),
        (["a;A;a;;;;91;10"], "row 2, column lat"),
        (["a;A;a", "A;B;b"], "also in row 2"),
        (["1.2;A;a"], 'as in "1_2"'),
        (["ego;A;a"], "the name of the visitor"),
        ([], "it has 0 features"),
    ],
)
def test_a_faulty_spreadsheet_is_refused_and_leaves_nothing(made, tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        make(tmp_path / "a" / "b", Request(made / "model.glb", write_rows(tmp_path / "t.csv", *rows)))
    assert not (tmp_path / "a").exists()


def test_a_unit_that_leaves_no_ground_is_refused_and_changes_nothing(folder):
    before = contents(folder)
    with pytest.raises(InputError, match=r"no ground to walk on, and is 2\.4 m by 2\.4 m.*--unit"):
        make(folder, Request(metres=0.001))
    assert contents(folder) == before
