"""Adds things at the 3D cursor. Each is one step to undo, and is then selected."""

import filecmp
import math
import shutil
from pathlib import Path, PurePath

import numpy as np

from vrguide.authoring.draft import edits
from vrguide.authoring.placing import propose_feature
from vrguide.editor.bench import Bench
from vrguide.editor.changing import UNTITLED, rounded
from vrguide.editor.things import Thing
from vrguide.errors import InputError
from vrguide.foley.library import RECIPES
from vrguide.site.site import BUILTIN, Activation, Feature
from vrguide.space import Point, as_point, unit, yaw_towards

MODEL_FILES = (".glb", ".gltf")
SOUND_FILES = (".wav", ".mp3", ".ogg", ".flac")
_LAMP_HEIGHT = 1.8
_LONGEST_SHIFT = 2.0  # metres from the cursor to ground that a new character can stand on
_AREA_SHARE = 0.16
_MOST_LISTED = 200


def add_feature(bench: Bench) -> None:
    """The cursor marks the thing itself. Where she and the guide stand is proposed."""
    proposed = _proposed(bench, "new", rounded(bench.cursor))
    with bench.editing("Add a feature"):
        zone, guide = proposed.activations[0], proposed.guide_points[0]
        name = edits.add_feature(bench.draft, UNTITLED, proposed.locations[0], zone.position, guide)
        edits.set_radii(bench.draft, name, 0, zone.inner, zone.outer)
        bench.selected, bench.wanted_field = Thing("feature", name), "title"
    _show_listener(bench)


def move_feature(bench: Bench, name: str) -> None:
    """Its first location goes to the cursor, and its first places to stand are proposed anew."""
    proposed = _proposed(bench, name, rounded(bench.cursor))
    with bench.editing(f"Move {name}"):
        zone = proposed.activations[0]
        edits.move_point(bench.draft, name, "location", 0, proposed.locations[0])
        edits.move_point(bench.draft, name, "activation", 0, zone.position)
        edits.move_point(bench.draft, name, "guide", 0, proposed.guide_points[0])
        edits.set_radii(bench.draft, name, 0, zone.inner, zone.outer)
        bench.selected = Thing("feature", name)
    _show_listener(bench)


def _show_listener(bench: Bench) -> None:
    """The proposed places may be under or behind the camera."""
    name = bench.feature or ""
    if not (bench.in_view(Thing("activation", name)) and bench.in_view(Thing("guide", name))):
        bench.look_at(Thing("feature", name))


def _proposed(bench: Bench, name: str, location: Point) -> Feature:
    site = bench.site
    if ground := bench.world.ground(site, wait=True):
        others = [feature for feature in site.features.values() if feature.id != name]
        return propose_feature(ground, name, location, others, site.visitor.position)
    back = unit(np.subtract(bench.camera.position, location) * (1, 0, 1))
    spots = location + 2.5 * back, location + back + 1.5 * np.cross(back, (0, 1, 0))
    listener, guide = (rounded(_floor_under(bench, as_point(spot))) for spot in spots)
    return Feature(name, (Activation(listener, 1.5, 4.5),), (guide,), (location,))


def _floor_under(bench: Bench, point: Point) -> Point:
    """A step nearer to the camera, since the point may be on a wall."""
    back = unit(np.subtract(bench.camera.position, point) * (1, 0, 1))
    close = bench.surfaces.below(as_point(point + 0.03 * back + (0, 0.1, 0)))
    if close and abs(close[1] - point[1]) < 0.1:
        return point
    return bench.surfaces.below(as_point(point + 0.5 * back)) or point


def add_point(bench: Bench, feature: str, kind: edits.Kind) -> None:
    point = bench.cursor if kind == "location" else _floor_under(bench, bench.cursor)
    with bench.editing(f"Add a point to {feature}"):
        bench.selected = Thing(kind, feature, edits.add_point(bench.draft, feature, kind, rounded(point)))


def add_character(bench: Bench, model: str) -> None:
    floor, ground = _floor_under(bench, bench.cursor), bench.world.ground(bench.site, wait=True)
    feet = rounded((ground and ground.nearest(floor, _LONGEST_SHIFT)) or floor)
    with bench.editing("Add a character"):
        name = _id_for(bench, model)
        bench.draft.set(("characters", name), {"model": model, "position": feet})
        edits.place(bench.draft, ("characters", name), feet, yaw_towards(feet, bench.camera.position))
        bench.selected = Thing("character", name)


def add_object(bench: Bench, model: str) -> None:
    with bench.editing("Add an object"):
        name = _id_for(bench, model)
        position = rounded(_floor_under(bench, bench.cursor))
        bench.draft.append(("objects",), {"id": name, "model": model, "position": position})
        bench.selected = Thing("object", name)


def add_light(bench: Bench) -> None:
    """Over a floor it hangs at a lamp's height, and elsewhere a little in front of the surface."""
    cursor = bench.cursor
    if _floor_under(bench, cursor) == cursor:
        headroom = bench.surfaces.ranges(as_point(np.add(cursor, (0, 0.1, 0))), np.array([(0, 1.0, 0)]))[0]
        position = np.add(cursor, (0, min(_LAMP_HEIGHT, headroom * 0.8), 0))
    else:
        position = cursor + 0.4 * unit(np.subtract(bench.camera.position, cursor))
    with bench.editing("Add a light"):
        name = edits.free_id(bench.draft, "light")
        bench.draft.append(("lights",), {"id": name, "position": rounded(as_point(position))})
        bench.selected = Thing("light", name)


def add_sound(bench: Bench, source: str) -> None:
    with bench.editing("Add a sound"):
        # Under a bundled sound's own name it would take that one's place everywhere.
        name = edits.free_id(bench.draft, f"{_stem(source)} sound")
        table = {"source": source, "position": rounded(bench.cursor), **repeating(source)}
        bench.draft.set(("sounds", name), table)
        bench.selected = Thing("sound", name)


def repeating(source: str) -> dict[str, object]:
    recipe = RECIPES.get(source.removeprefix(BUILTIN))
    return {"every": (6, 15)} if recipe and not recipe.loops else {"loop": True}


def add_keep_out(bench: Bench) -> None:
    """A square that looks about the same size from any distance."""
    x, _, z = rounded(bench.cursor)
    half = round(max(math.dist(bench.cursor, bench.camera.position) * _AREA_SHARE, 0.5), 1)
    corners = [(x - half, z - half), (x + half, z - half), (x + half, z + half), (x - half, z + half)]
    with bench.editing("Add a keep-out area"):
        name = edits.free_id(bench.draft, "keep out")
        bench.draft.append(("keep_out",), {"id": name, "outline": corners})
        bench.selected = Thing("keep_out", name)


def add_file(bench: Bench, file: Path) -> None:
    """A model becomes an object, and a recording a sound. One from elsewhere is copied into the site."""
    try:
        name = _brought_in(file, bench.draft.folder.resolve())
    except InputError as error:
        bench.say(str(error), bad=True)
    except OSError as error:
        bench.say(f"{file.name}: it cannot be copied ({error.strerror}). Copy it to the site's folder.", True)
    else:
        (add_object if file.suffix.casefold() in MODEL_FILES else add_sound)(bench, name)


def _brought_in(file: Path, folder: Path) -> str:
    suffix = file.suffix.casefold()
    if suffix not in (*MODEL_FILES, *SOUND_FILES):
        kinds = ", ".join((*MODEL_FILES, *SOUND_FILES))
        raise InputError(file.name, "it is neither a model nor a sound", f"Bring one of: {kinds}.")
    if file.resolve().is_relative_to(folder):
        return file.resolve().relative_to(folder).as_posix()
    if suffix == ".gltf":
        raise InputError(
            file.name, "a .gltf has other files with it", "Copy them all into the site's folder."
        )
    copy = folder / file.name
    if not copy.exists():
        shutil.copyfile(file, copy)
    elif not filecmp.cmp(file, copy, shallow=False):
        raise InputError(file.name, "the site has another file of that name", "Rename one of the two.")
    return file.name


def own_files(bench: Bench, suffixes: tuple[str, ...]) -> list[str]:
    """In the site's folder and those directly in it, but for its scenery, people and recorded speech."""
    site, folder = bench.site, bench.draft.folder
    used = {period.model for period in site.periods.values()} | {f.model for f in site.fittings().values()}
    files = (file for pattern in ("*", "*/*") for file in folder.glob(pattern))
    names = (file.relative_to(folder).as_posix() for file in files if file.suffix.casefold() in suffixes)
    return sorted(n for n in names if n not in used and not n.startswith(("recordings/", ".")))[:_MOST_LISTED]


def _stem(source: str) -> str:
    return PurePath(source.removeprefix(BUILTIN)).stem


def _id_for(bench: Bench, source: str) -> str:
    return edits.free_id(bench.draft, _stem(source))
