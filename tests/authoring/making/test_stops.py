import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vrguide.authoring.stops.reading import as_table, read_stops
from vrguide.errors import InputError

GPX = """<gpx><wpt lat="63.4" lon="10.3">
<name>Brønnen</name><desc>&lt;p&gt;Dyp &amp;amp; kald&lt;/p&gt;</desc>
</wpt></gpx>"""


@pytest.fixture(scope="module")
def rows_of(tmp_path_factory):
    file = tmp_path_factory.mktemp("stops") / "stops"

    def rows(data, language=None):
        file.write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())
        headings, *cells = as_table(read_stops(file)[1], language)
        return [dict(zip(headings, row, strict=True)) for row in cells]

    return rows


@pytest.mark.parametrize(
    ("name", "count", "first"),
    [
        ("cerknicko-jezero", 7, ("001", "45.772163216")),
        ("route", 55, ("001", "45.2787641494")),
        ("unicode_with_bom", 1, ("test", "43.309634")),
    ],
)
def test_real_gpx_gives_its_waypoints_or_else_its_route(rows_of, reference_data, name, count, first):
    rows = rows_of((reference_data / f"tours/gpx/{name}.gpx").read_bytes())
    assert len({row["id"] for row in rows}) == count
    assert (rows[0]["id"], rows[0]["lat"]) == first


def test_the_tourml_example_gives_its_stops_languages_and_place(rows_of, reference_data):
    rows = rows_of((reference_data / "tours/tourml/TourMLInstanceExample.xml").read_bytes())
    by_id = {row["id"]: row for row in rows}
    assert sorted(by_id) == [f"stop-{number}" for number in range(1, 8)]
    assert rows[0]["title_es"] == "remainos Ankhaman's"
    assert by_id["stop-2"]["text_es"] == "Se trata de un título"
    assert by_id["stop-3"]["title_en"] == "How do you give a mummy a CT scan?"
    assert (by_id["stop-7"]["lat"], by_id["stop-7"]["lon"]) == ("21.052", "-10.854")


def test_tourml_follows_its_connections_even_round_a_loop(rows_of):
    stops = "".join(f'<Stop id="{name}"/>' for name in "abcd")
    links = "".join(f'<Connection srcId="{a}" destId="{b}"/>' for a, b in ("cb", "ba", "ac"))
    rows = rows_of(f'<Tour><RootStopRef id="c"/>{stops}{links}</Tour>'.encode())
    assert [row["id"] for row in rows] == list("cbad")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_gpx_reads_alike_in_any_encoding_and_loses_its_html(rows_of, encoding):
    assert rows_of(GPX.encode(encoding), "nb") == [
        {"id": "brønnen", "title_nb": "Brønnen", "text_nb": "Dyp & kald", "lat": "63.4", "lon": "10.3"}
    ]


def test_an_entity_brings_no_other_file_in(rows_of, tmp_path):
    (other := tmp_path / "other.txt").write_text("elsewhere")
    text = f'<!DOCTYPE gpx [<!ENTITY e SYSTEM "{other.as_uri()}">]>' + GPX.replace("Brønnen", "&e;")
    assert "elsewhere" not in str(rows_of(text.encode()))


def test_geojson_gives_languages_middles_and_distinct_ids(rows_of):
    area = {"type": "Polygon", "coordinates": [[[10, 63], [10.2, 63], [10.2, 63.4], [10, 63]]]}
    features = [
        {"properties": {"NAME": "Guide", "name:de": "Führer"}, "geometry": area},
        {"properties": {"name": "Guide"}, "geometry": None},
    ]
    first, second = rows_of({"features": features}, "en")
    assert (first["id"], first["title_de"], second["id"], second["lat"]) == (
        "guide_2",
        "Führer",
        "guide_3",
        "",
    )
    assert (float(first["lat"]), float(first["lon"])) == (63.2, 10.1)


def test_geojson_on_a_map_grid_comes_to_degrees(rows_of):
    crs = {"properties": {"name": "urn:ogc:def:crs:EPSG::32632"}}
    (row,) = rows_of({"crs": crs, "features": [{"geometry": {"coordinates": [500_000, 0]}}]})
    assert (float(row["lat"]), float(row["lon"])) == (0, 9)  # where the zone's meridian meets the equator


KEYS = st.sampled_from(["features", "geometry", "coordinates", "properties", "name", "id", "crs"])
JSON = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=10,
)


@given(
    JSON.map(lambda value: {"features": [value]}) | st.integers(0, len(GPX)).map(lambda n: GPX[:n].encode())
)
def test_anything_gives_rows_with_ids_or_a_message(rows_of, data):
    with suppress(InputError):
        assert all(row["id"] for row in rows_of(data))
