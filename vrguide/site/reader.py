"""Reads a site's folder: `site.toml` and the texts that it names."""

import math
import os
import re
import tomllib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from vrguide.cache import SITE_NAME, Baked
from vrguide.errors import InputError, suggest
from vrguide.files import decode, is_file, read_bytes, site_file
from vrguide.site import nonverbal, temperament
from vrguide.site.evidence import Evidence, read_parts
from vrguide.site.fields import Fields
from vrguide.site.figures import read_clips, read_fitting
from vrguide.site.furniture import movable_props, read_lights, read_objects
from vrguide.site.kiosk import read_kiosk
from vrguide.site.life.reader import LIFE_FILE, LIFE_FORMAT, read_life
from vrguide.site.passages import with_passages
from vrguide.site.paths import named_file
from vrguide.site.problems import Problem, refuse_errors
from vrguide.site.props import read_props
from vrguide.site.questions import read_questions
from vrguide.site.recordings import read_recordings, with_own_voices
from vrguide.site.roster import languages_of, led_by, without_shelved
from vrguide.site.saving import finish_saving
from vrguide.site.scan import read_scan
from vrguide.site.senses import read_senses
from vrguide.site.site import (
    EGO,
    GUIDE,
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
from vrguide.site.spreadsheet import read_rows
from vrguide.site.survey_reader import (
    read_georeference,
    read_keep_outs,
    read_markers,
    read_outline,
    read_periods,
)
from vrguide.site.texts import answer_problems, read_texts, text_problems, unused_rows
from vrguide.site.toml_faults import explained
from vrguide.space import ORIGIN, Point, as_point

FORMAT = 1
MOST_BYTES = 2_000_000
MOST_FEATURES = 200

_ID = re.compile(r"\w[\w-]*")
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*+){64}""")
_INNER, _OUTER_MARGIN = 3.0, 4.0


def read_site(path: Path) -> tuple[Site, list[Problem]]:
    """`path` is the folder or its site.toml. Gives the site and its warnings, or raises all of its errors."""
    site, problems = examine_site(path)
    refuse_errors(problems)
    return site, problems


def examine_site(path: Path) -> tuple[Site, list[Problem]]:
    """The site with a harmless value in the place of each wrong one, and its errors among its warnings."""
    named = path if path.suffix.casefold() == ".toml" else path / "site.toml"
    file = site_file(named.parent, named.name)
    finish_saving(file.parent)
    problems: list[Problem] = []
    root = open_versioned(file, FORMAT, problems)
    site = _site(root, file)
    texts = site_file(file.parent, root.get("texts", str, "texts.csv"), root.place("texts"))
    site = _led_by_texts(site, root, texts, problems) if site.texts_lead else site
    questions = read_questions(
        root.table("questions"), file.parent, site.languages, [*site.features, *site.shelved], problems
    )
    site = _with_temperament(replace(site, questions=questions), problems)
    site = with_nonverbal(site, problems)
    root.refuse_strangers()
    try:
        site = replace(site, texts=read_texts(texts, site.languages, problems))
        site = with_passages(site, problems)
        if (life := site_file(file.parent, LIFE_FILE)).exists():
            site = replace(site, life=read_life(open_versioned(life, LIFE_FORMAT, problems), site))
        problems += text_problems(site, texts)
        problems += answer_problems(site)
        if not any(feature.script for feature in site.features.values()):  # else only they can tell
            problems += unused_rows(site, ())
    except InputError as error:
        problems.append(Problem.of(error))
    return site, list(dict.fromkeys(problems))


def _led_by_texts(site: Site, root: Fields, texts: Path, problems: list[Problem]) -> Site:
    with suppress(InputError):  # reading the texts reports it
        rows = read_rows(texts, "id")
        if not root.texts("languages", []):
            site = replace(site, languages=languages_of(rows) or site.languages)
        site = led_by(site, rows, texts, problems)
        if not 0 < len(site.features) <= MOST_FEATURES:
            remedy = f"Give it from 1 to {MOST_FEATURES} rows, each with an id."
            problems.append(Problem(str(texts), f"it has {len(site.features)} features", remedy))
    tours = _tours(root.table("tours"), [*site.features, *site.shelved])
    return replace(site, tours=without_shelved(tours, site))


def open_versioned(file: Path, known: int, problems: list[Problem]) -> Fields:
    """A TOML file whose `format` must be the `known` one."""
    root = Fields(_parse(file), str(file), "", problems)
    version = root.number("format", 0, 1)
    if version != known:
        cause = f"it has format {version:g}" if version else "it does not state its format"
        remedy = "Upgrade vrguide." if version > known else f"Make its first line: format = {known}"
        raise InputError(file, f"{cause}, and this vrguide reads format {known}", remedy)
    return root


def with_nonverbal(site: Site, problems: list[Problem]) -> Site:
    try:
        if (file := site.locate(nonverbal.FILE)).exists():
            root = open_versioned(file, nonverbal.FORMAT, problems)
            return replace(site, nonverbal=nonverbal.read_nonverbal(root, file.parent, problems))
    except InputError as error:
        problems.append(Problem.of(error))
    return site


def _with_temperament(site: Site, problems: list[Problem]) -> Site:
    try:
        if (file := site.locate(temperament.FILE)).exists():
            root = open_versioned(file, temperament.FORMAT, problems)
            return replace(site, temperament=temperament.read_temperament(root, site.temperament))
    except InputError as error:
        problems.append(Problem.of(error))
    return site


def language_code(written: str) -> str:
    return written.strip().casefold().replace("_", "-")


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


def _placement(fields: Fields) -> Placement:
    east, _, south = fields.point("facing", (0.0, 0.0, 1.0))
    if east == south == 0:
        fields.complain(
            "facing", "it points nowhere on the map", "Give a direction, such as [0, 0, -1] for north."
        )
    return Placement(fields.point("position"), math.atan2(east, south))


def _parse(file: Path) -> dict[str, object]:
    text = decode(read_bytes(file, MOST_BYTES))
    try:
        if _DEEP_KEY.search(text):  # tomllib's time and memory grow with the square of a key's parts
            raise RecursionError
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise explained(file, text, error) from None


def _site(root: Fields, file: Path) -> Site:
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
        tours={} if texts_lead else _tours(root.table("tours"), list(features)),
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


def _claim(written: str, fields: Fields, key: str, taken: set[str]) -> str:
    """A name by which BML can address something, in lower case."""
    name = written.strip().casefold()
    if not _ID.fullmatch(name):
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
    inner = fields.number("inner", _INNER, 0.5, 500)
    outer = fields.number("outer", inner + _OUTER_MARGIN, 0.5, 1000)
    if outer < inner:
        fields.complain(
            "outer", f"{outer:g} m is less than the inner radius of {inner:g} m", "Make it larger."
        )
    return Activation(fields.point("position"), inner, outer)


def _tours(table: Fields, features: list[str]) -> dict[str, Tour]:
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
