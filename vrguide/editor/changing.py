"""Moving, renaming, copying and removing what is in a site. Each is one step to undo."""

import math
import re

import numpy as np

from vrguide.authoring.draft import edits, references
from vrguide.editor.bench import Bench
from vrguide.editor.things import POINTS, Handle, Keys, Thing
from vrguide.errors import InputError
from vrguide.site.site import GUIDE
from vrguide.site.survey import Outline
from vrguide.site.texts import owners
from vrguide.space import Point

COPIED = ("object", "light", "sound", "character")
RENAMED = ("feature", "keep_out", "place", *COPIED)
UNTITLED = "New feature"
_UNTITLED_ID = re.compile(r"new_feature(_\d+)?")
_LEAST_CORNERS = 3
_BESIDE = (1.0, 0.0, 0.0)


def rounded(point: Point) -> Point:
    """To the centimetre, which keeps site.toml readable."""
    return round(point[0], 2) + 0.0, round(point[1], 2) + 0.0, round(point[2], 2) + 0.0


def put(bench: Bench, handle: Handle, merge: str | None = None) -> None:
    """Writes whatever of the handle differs from the site."""
    draft, thing, position = bench.draft, handle.thing, rounded(handle.position)
    bench.held = None
    if (old := bench.handles.get(thing)) is None or old == handle:
        return
    moved = handle.position != old.position
    verb = "Move" if moved else "Turn" if handle.yaw != old.yaw else "Resize"
    with bench.editing(f"{verb} {thing.name}", merge):
        if thing.kind in ("visitor", "character"):
            edits.place(draft, thing.keys, position, handle.yaw if handle.yaw != old.yaw else None)
            return
        if moved:
            _move(bench, thing, position)
        if handle.radii and handle.radii != old.radii:
            edits.set_radii(draft, thing.owner, thing.index, *(round(each, 1) for each in handle.radii))
        if handle.yaw is not None and handle.yaw != old.yaw:
            draft.set((*thing.keys, "turn"), round(math.degrees(handle.yaw), 1))
        if handle.scale is not None and handle.scale != old.scale:
            draft.set((*thing.keys, "scale"), float(f"{handle.scale:.3g}"))


def _move(bench: Bench, thing: Thing, position: Point) -> None:
    if thing.kind in POINTS:
        edits.move_point(bench.draft, thing.owner, thing.kind, thing.index, position)
    elif thing.kind in ("corner", "edge"):
        corners = list(outline_of(bench, thing))
        corners[thing.index] = position[0], position[2]
        bench.draft.set(_outline_keys(thing), corners)
    elif thing.kind == "sound":
        points = list(bench.site.soundings.sounds[thing.owner].positions)
        points[thing.index] = position
        bench.draft.set((*thing.keys, "position"), points if len(points) > 1 else position)
    else:
        bench.draft.set(thing.keys if thing.kind == "place" else (*thing.keys, "position"), position)


def outline_of(bench: Bench, thing: Thing) -> Outline:
    if thing.whole.kind == "boundary":
        return bench.site.boundary
    return next(area.outline for area in bench.site.keep_outs if area.id == thing.owner)


def _outline_keys(thing: Thing) -> Keys:
    return *thing.keys, "boundary" if thing.whole.kind == "boundary" else "outline"


def add_corner(bench: Bench, after: Thing, position: Point, merge: str | None = None) -> None:
    corners = list(outline_of(bench, after))
    corners.insert(after.index + 1, rounded(position)[::2])
    with bench.editing(f"Add a corner to {after.whole.name}", merge):
        bench.draft.set(_outline_keys(after), corners)
        bench.selected = Thing(after.kind, after.owner, after.index + 1)


def why_it_stays(bench: Bench, thing: Thing) -> str:
    """Empty if it can be removed."""
    kin = sum(other.kind == thing.kind and other.owner == thing.owner for other in bench.handles)
    if thing.kind in ("site", "sky", "visitor") or thing == Thing("character", GUIDE):
        return "Every site needs this."
    if thing.kind in POINTS and kin == 1:
        return "A feature needs one point of each kind. To remove the whole feature, select it in the list."
    if thing.kind in ("corner", "edge") and kin <= _LEAST_CORNERS:
        return "An area needs three corners. To remove the whole area, select it in the list."
    if thing.kind == "feature" and len(bench.site.features) == 1:
        return "A site needs one feature. Add another first."
    return ""


def remove(bench: Bench, thing: Thing) -> None:
    if reason := why_it_stays(bench, thing):
        bench.say(reason, bad=True)
        return
    draft, errors = bench.draft, _errors(bench)
    points = bench.site.soundings.sounds[thing.owner].positions if thing.kind == "sound" else ()
    with bench.editing(f"Remove {thing.name}"):
        if thing.kind in POINTS:
            edits.remove_point(draft, thing.owner, thing.kind, thing.index)
        elif thing.kind == "feature":
            edits.remove_feature(draft, thing.owner)
        elif thing.kind in ("corner", "edge"):
            draft.remove((*_outline_keys(thing), thing.index))
        elif len(points) > 1:
            draft.remove((*thing.keys, "position", thing.index))
        else:
            if _owns_its_id(bench, thing):  # or its row would become a stop of the tour
                references.forget(draft, thing.owner)
            draft.remove(_outline_keys(thing) if thing.kind == "boundary" else thing.keys)
        bench.selected = thing.whole
    if not bench.message.bad:
        bench.say(f"Removed {thing.name}. Ctrl+Z brings it back.")
        _warn_of_loose_ends(bench, thing, errors)
    bench.keep_selection_real()


def _owns_its_id(bench: Bench, thing: Thing) -> bool:
    """A sound or an area may be called the same as a feature, whose row and links are then not its own."""
    if thing.kind == "keep_out":
        return owners(bench.site).count(thing.owner) == 1 and thing.owner not in bench.site.targets()
    return thing.kind in ("place", "object", "light", "character")


def _errors(bench: Bench) -> int:
    return sum(problem.severity == "error" and problem.blocking for problem in bench.draft.problems)


def _warn_of_loose_ends(bench: Bench, thing: Thing, errors_before: int) -> None:
    if _errors(bench) > errors_before:
        remedy = "See Problems, or undo with Ctrl+Z."
        bench.say(f"Something still names {thing.name}, so the tour will not start. {remedy}", bad=True)


def rename(bench: Bench, thing: Thing, wanted: str) -> None:
    draft, whole = bench.draft, thing.whole
    if not wanted.strip() or wanted.strip().casefold() == whole.owner:
        return
    errors = _errors(bench)
    with bench.editing(f"Rename {whole.name}"):
        if whole == Thing("character", GUIDE):
            raise InputError(GUIDE, "the guide's id is fixed", "Give him a name under Title.")
        if whole.kind == "feature":
            name = edits.rename_feature(draft, whole.owner, wanted)
        else:
            name = edits.free_id(draft, wanted)
            if _owns_its_id(bench, whole):
                references.follow(draft, whole.owner, name)
            if whole.kind in ("object", "light", "keep_out"):
                draft.set((*whole.keys, "id"), name)
            else:
                draft.rename(whole.keys, name)
        bench.selected = Thing(thing.kind, name, thing.index)
    _warn_of_loose_ends(bench, whole, errors)


def name_after_title(bench: Bench, feature: Thing) -> None:
    """A new feature takes its id from its first title, so that she need not think of one."""
    title = bench.site.title(feature.owner, bench.language)
    if _UNTITLED_ID.fullmatch(feature.owner) and title != UNTITLED:
        point = bench.selected
        rename(bench, feature, edits.free_id(bench.draft, title[:40]))
        bench.selected = Thing(point.kind, bench.selected.owner, point.index)


def duplicate(bench: Bench, thing: Thing) -> None:
    """The copy stands a metre to the east."""
    if thing.kind not in COPIED or thing not in bench.handles:
        bench.say("Select an object, a character, a light or a sound to copy.", bad=True)
        return
    draft, position = bench.draft, np.add(bench.handles[thing].position, _BESIDE)
    with bench.editing(f"Copy {thing.name}"):
        name = edits.free_id(draft, thing.owner)
        table = {
            key: value
            for key, value in draft.get(thing.keys).items()
            if key.casefold() not in ("id", "position")
        }
        table["position"] = rounded(tuple(position))
        if thing.kind in ("object", "light"):
            draft.append(thing.keys[:1], {"id": name, **table})
        else:
            draft.set((thing.keys[0], name), table)
        bench.selected = Thing(thing.kind, name)
