"""The tables of `site.toml`, read into a site that has no texts yet."""

import math
import os
from pathlib import Path

from vrguide.cache import SITE_NAME, Baked
from vrguide.errors import suggest
from vrguide.files import decode, is_file
from vrguide.site.evidence import Evidence, read_parts
from vrguide.site.fields import Fields
from vrguide.site.figures import read_clips, read_fitting
from vrguide.site.furniture import movable_props, read_lights, read_objects
from vrguide.site.kiosk import read_kiosk
from vrguide.site.names import ID, language_code
from vrguide.site.paths import named_file
from vrguide.site.props import read_props
from vrguide.site.recordings import read_recordings, with_own_voices
from vrguide.site.scan import read_scan
from vrguide.site.senses import read_senses
from vrguide.site.site import (
    EGO,
    GUIDE,
    LEAST_INNER,
    MOST_CHARACTERS,
    Activation,
    Character,
    Feature,
    Placement,
    Site,
    Tour,
)
from vrguide.site.sky import read_sky
from vrguide.site.sounds import read_soundings
from vrguide.site.survey_reader import (
    read_georeference,
    read_keep_outs,
    read_markers,
    read_outline,
    read_periods,
)
from vrguide.space import ORIGIN, Point, as_point

MOST_FEATURES = 200

_INNER, _OUTER_MARGIN = 3.0, 4.0  # of a zone that states no radii


def read_tables(root: Fields, file: Path) -> Site:
    taken = {EGO}
    characters = _characters(root.table("characters"), taken, file.parent)
    listed, texts_lead = list(root.tables("features")), root.get("texts_lead", bool, False)
    if not (texts_lead or 0 < len(listed) <= MOST_FEATURES):
        root.complain("features", f"there are {len(listed)}", f"Give 1 to {MOST_FEATURES} [[features]].")
    features = {feature.id: feature for feature in (_feature(f, taken, file.parent) for f in listed)}
    languages = tuple(dict.fromkeys(map(language_code, root.texts("languages", ["en"]))))
    if not languages:
        root.complain("languages", "the list is empty", 'Name at least one, such as "en".')
    places, spoken = root.table("places"), root.table("pronunciations")
    props = root.table("props")

    def claim_id(fields: Fields) -> str:
        return _claim(fields.get("id", str), fields, "id", taken)

    return Site(
        file=file,
        baked=(baked := Baked.of(file.parent)),
        name=root.get("name", str, decode(baked.recall(*SITE_NAME) or b"") or file.resolve().parent.name),
        periods=(periods := read_periods(root)),
        soundings=read_soundings(root, periods),
        languages=languages,
        sky=read_sky(root.table("sky")),
        boundary=read_outline(root.table("ground"), "boundary"),
        keep_outs=read_keep_outs(root),
        georeference=read_georeference(root.table("georeference")),
        markers=read_markers(root),
        scan=read_scan(root.table("scan")),
        kiosk=read_kiosk(root.table("kiosk")),
        recordings=read_recordings(root.table("recordings"), file.parent),
        clips=read_clips(root, file.parent),
        visitor=_placement(root.table("visitor")),
        characters=characters,
        features=features,
        texts_lead=texts_lead,
        tours={} if texts_lead else read_tours(root.table("tours"), list(features)),
        places={_claim(name, places, name, taken): places.point(name) for name in places.names()},
        objects=(objects := read_objects(root, periods, claim_id)),
        lights=read_lights(root, periods, claim_id),
        evidence=Evidence(read_parts(root, periods, claim_id)),
        props=movable_props(objects)
        | {_claim(name, props, name, taken): prop for name, prop in read_props(props, characters).items()},
        pronunciations={
            language_code(code): tuple(_texts_by_key(spoken.table(code)).items()) for code in spoken.names()
        },
    )


def read_character(fields: Fields, usual_model: str | None = None) -> Character:
    fitting = read_fitting(fields, usual_model)
    return Character(
        fitting.name,
        _placement(fields),
        _voices(fields.table("voices")),
        fields.get("offstage", bool, False),
        fields.number("idle", 1.0, 0, 1),
        fields.get("work", str, "").strip().upper(),
        fitting=fitting,
        senses=read_senses(fields.table("senses")),
    )


def read_tours(table: Fields, features: list[str]) -> dict[str, Tour]:
    tours, known = {}, set(features)
    for written in table.names():
        fields = table.table(written)
        stops = tuple(dict.fromkeys(stop.casefold() for stop in fields.texts("features", features)))
        for stop in stops:
            if stop not in known:
                fields.complain("features", f'there is no feature "{stop}"', suggest(stop, features))
        if features and not stops:
            fields.complain("features", "the list is empty", "Name some, or remove the line to take all.")
        tours[written.casefold()] = Tour(
            stops, fields.get("ordered", bool, False), fields.get("step_free", bool, False)
        )
    return tours or {"full": Tour(tuple(features))}


def _placement(fields: Fields) -> Placement:
    east, _, south = fields.point("facing", (0.0, 0.0, 1.0))
    if east == south == 0:
        fields.complain(
            "facing", "it points nowhere on the map", "Give a direction, such as [0, 0, -1] for north."
        )
    return Placement(fields.point("position"), math.atan2(east, south))


def _claim(written: str, fields: Fields, key: str, taken: set[str]) -> str:
    """A name by which BML can address something, in lower case."""
    name = written.strip().casefold()
    if not ID.fullmatch(name):
        fields.complain(key, f'"{written}" cannot be an id', "Use letters, digits, _ and - only.")
    elif name in taken:
        fields.complain(key, f'the name "{name}" is already in use', "Choose another.")
    taken.add(name)
    return name


def _texts_by_key(fields: Fields) -> dict[str, str]:
    return {key.casefold(): fields.get(key, str) for key in fields.names()}


def _voices(fields: Fields) -> dict[str, str]:
    return {language_code(code): fields.get(code, str) for code in fields.names()}


def _characters(table: Fields, taken: set[str], folder: Path) -> dict[str, Character]:
    if len(table.names()) > MOST_CHARACTERS:
        table.complain("", f"there are more than {MOST_CHARACTERS}", "Remove some.")
    characters = {}
    for written in table.names():
        fields = table.table(written)
        character = with_own_voices(read_character(fields), fields, folder)
        characters[_claim(written, table, written, taken)] = character
    if GUIDE not in characters:
        table.complain("", "there is no guide", f"Add [characters.{GUIDE}] with a model and a position.")
    elif characters[GUIDE].offstage:
        table.complain(GUIDE, "the guide cannot be offstage", "Remove that setting.")
    return characters


def _feature(fields: Fields, taken: set[str], folder: Path) -> Feature:
    name = _claim(fields.get("id", str), fields, "id", taken)
    activations = tuple(map(_activation, fields.tables("activation")))
    if not activations:
        fields.complain(
            "activation", f'"{name}" has no place to listen from', "Add [{ position = [x, y, z] }]."
        )
    feature = Feature(
        name,
        activations,
        _points(fields, "guide"),
        _points(fields, "location"),
        _script(fields, folder),
        unplaced=fields.get("unplaced", bool, False),
        placed_from=fields.get("placed_from", str, ""),
    )
    for point_name in (*feature.stands(), *feature.sights()):
        if point_name in taken:
            fields.complain("id", f'the name "{point_name}" is already in use', "Choose another id.")
        taken.add(point_name)
    return feature


def _script(fields: Fields, folder: Path) -> Path | None:
    if not (name := fields.get("script", str, "").strip()):
        return None
    if (path := named_file(fields, "script", folder, name)) is None:
        return Path(os.devnull, Path(name).name)  # it never opens, and the feature still needs no text
    if not is_file(path):
        beside = [file.name for file in sorted(folder.glob("*.[xb]ml"))]
        fields.complain("script", f'there is no file "{name}"', suggest(name, beside))
    return path


def _points(fields: Fields, key: str) -> tuple[Point, ...]:
    rows = fields.rows(key, "x, y, z")
    if not rows:
        fields.complain(key, "there is no point", "Add at least one: [[x, y, z]].")
    return tuple(map(as_point, rows)) or (ORIGIN,)


def _activation(fields: Fields) -> Activation:
    inner = fields.number("inner", _INNER, LEAST_INNER, 500)
    outer = fields.number("outer", inner + _OUTER_MARGIN, LEAST_INNER, 1000)
    if outer < inner:
        fields.complain(
            "outer", f"{outer:g} m is less than the inner radius of {inner:g} m", "Make it larger."
        )
    return Activation(fields.point("position"), inner, outer)
