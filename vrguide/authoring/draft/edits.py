"""What a curator does to a draft. Each is one step to undo, whichever files it touches."""

import math
from collections.abc import Sequence
from typing import Any, Literal

from vrguide.authoring.draft import life, references
from vrguide.authoring.draft.draft import Draft
from vrguide.authoring.draft.sections import Keys
from vrguide.authoring.draft.settings import look_up
from vrguide.authoring.entries import feature_entry
from vrguide.authoring.placing import OUTER_MARGIN
from vrguide.errors import InputError, suggest
from vrguide.files import is_file, site_file
from vrguide.site.names import ID, LANGUAGE_CODE, column, language_code
from vrguide.site.site import EGO, Feature
from vrguide.site.spreadsheet import id_in
from vrguide.site.texts import owners
from vrguide.space import Point

Kind = Literal["activation", "guide", "location"]

_NEW_INNER = 2.0  # metres, of a zone that she adds


def free_id(draft: Draft, wanted: str) -> str:
    """An id like `wanted` that nothing in the site or the spreadsheet has."""
    site, stem = draft.site, _as_id(wanted) or "feature"
    taken = {EGO, *owners(site), *site.targets(), *site.props, *site.lights}
    taken |= {id_in(row.cells.get("id", "")) for row in draft.rows()}
    names = (stem if number == 1 else f"{stem}_{number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def add_feature(
    draft: Draft, name: str, location: Point, activation: Point, guide: Point, text: str = ""
) -> str:
    """Gives its id. `name` becomes its title in the first language."""
    new, language = free_id(draft, name), draft.site.languages[0]
    title = name.strip().replace("_", " ")
    with draft.step(f"Add {new}"):
        draft.append(
            ("features",),
            {"id": new, "activation": [_zone(activation)], "guide": [guide], "location": [location]},
        )
        cells = {column("title", language): title[:1].upper() + title[1:], column("text", language): text}
        draft.set_cells(new, cells)
    return new


def remove_feature(draft: Draft, name: str) -> None:
    """With all that names it in the tours and spreadsheets. Its script and recordings stay as files."""
    with draft.step(f"Remove {name}"):
        for tour, stops in _listed_stops(draft).items():
            if name in stops and len(stops) == 1:
                draft.remove(("tours", tour))
            elif name in stops:
                draft.remove(("tours", tour, "features", stops.index(name)))
        draft.remove(("features", name))
        references.forget(draft, name)


def rename_feature(draft: Draft, name: str, wanted: str) -> str:
    """Its tours and other references follow. Gives the new id."""
    if not (new := _as_id(wanted)) or (new != name and free_id(draft, new) != new):
        cause = f'the name "{new}" is already in use' if new else "an id needs a letter or a digit"
        raise InputError(name, cause, "Choose another.")
    with draft.step(f"Rename {name}"):
        keys = _entry(draft, name)
        references.follow(draft, name, new)
        draft.set((*keys, "id"), new)
        for tour, stops in _listed_stops(draft).items():
            if name in stops:
                draft.set(("tours", tour, "features", stops.index(name)), new)
    return new


def move_point(draft: Draft, name: str, kind: Kind, index: int, point: Point) -> None:
    spot = draft.site.awaiting.get(name)
    with draft.step(f"Move {name}", merge=("move", name, kind, index)):
        keys = _points(draft, name, kind)
        draft.set((*keys, index, "position") if kind == "activation" else (*keys, index), point)
        draft.remove((*keys[:-1], "unplaced"))
        if spot:  # or the row's coordinates would move it back
            draft.set((*keys[:-1], "placed_from"), spot.written)


def add_point(draft: Draft, name: str, kind: Kind, point: Point) -> int:
    """Gives its index."""
    with draft.step(f"Add a point to {name}"):
        return draft.append(_points(draft, name, kind), _zone(point) if kind == "activation" else point)


def remove_point(draft: Draft, name: str, kind: Kind, index: int) -> None:
    with draft.step(f"Remove a point of {name}"):
        keys = _points(draft, name, kind)
        if len(draft.get(keys)) < 2:
            raise InputError(name, f"this is its only {kind} point", "Move it, or remove the whole feature.")
        draft.remove((*keys, index))


def set_radii(draft: Draft, name: str, index: int, inner: float, outer: float) -> None:
    with draft.step(f"Resize the zone of {name}", merge=("radii", name, index)):
        keys = (*_points(draft, name, "activation"), index)
        draft.set((*keys, "inner"), inner)
        draft.set((*keys, "outer"), max(inner, outer))


def place(draft: Draft, keys: Keys, position: Point, yaw: float | None = None) -> None:
    """The visitor's start, or a character."""
    with draft.step(f"Move {keys[-1]}", merge=("place", keys)):
        draft.set((*keys, "position"), position)
        if yaw is not None:
            draft.set((*keys, "facing"), (math.sin(yaw), 0, math.cos(yaw)))


def add_language(draft: Draft, written: str) -> None:
    if not LANGUAGE_CODE.fullmatch(code := language_code(written)):
        raise InputError("languages", f'"{written}" is no language code', "Write one such as de or pt-br.")
    languages = draft.site.languages
    with draft.step(f"Add the language {code}"):
        draft.set(("languages",), list(dict.fromkeys([*languages, code])))
        if first := next((row.cells["id"] for row in draft.rows() if row.cells.get("id")), None):
            headings = (column(kind, code) for kind in ("title", "text"))
            draft.set_cells(first, {heading: draft.cell(first, heading) for heading in headings})


def remove_language(draft: Draft, code: str) -> None:
    """Its columns stay in the spreadsheet."""
    if not (others := [each for each in draft.site.languages if each != language_code(code)]):
        raise InputError("languages", f"{code} is the only language", "Add another first.")
    with draft.step(f"Remove the language {code}"):
        draft.set(("languages",), others)


def set_tour(
    draft: Draft,
    name: str,
    features: Sequence[str] | None = None,
    ordered: bool | None = None,
    step_free: bool | None = None,
) -> None:
    """Adds the tour if there is none of that name. What is None stays as it is."""
    if not (name := name.strip()):
        raise InputError("tours", "a tour needs a name", "Give it one.")
    with draft.step(f"Change the tour {name}"):
        for each in (*draft.site.tours, name):  # a site that lists none has one all the same
            if draft.get(("tours", each)) is None:
                draft.set(("tours", each), {})
        for key, value in {"features": features, "ordered": ordered, "step_free": step_free}.items():
            if value is not None:
                draft.set(("tours", name, key), value)


def rename_tour(draft: Draft, name: str, wanted: str) -> None:
    """It keeps its place, since the first tour is the usual one."""
    if not (new := wanted.strip()) or (new.casefold() != name and new.casefold() in draft.site.tours):
        raise InputError("tours", f'the name "{new}" is empty or already in use', "Choose another.")
    with draft.step(f"Rename the tour {name}"):
        set_tour(draft, name)
        draft.rename(("tours", name), new)
        life.follow_tour(draft, name, new)


def remove_tour(draft: Draft, name: str) -> None:
    if len(draft.site.tours) < 2:
        raise InputError("tours", f'"{name}" is the only tour', "Add another first.")
    with draft.step(f"Remove the tour {name}"):
        draft.remove(("tours", name))


def set_script(draft: Draft, name: str, text: str) -> str:
    """Gives the file's name. A feature with no script gets a new file."""
    with draft.step(f"Change the script of {name}"):
        keys = (*_entry(draft, name), "script")
        if not (file := str(draft.get(keys, "")).strip()):
            names = (f"{name}{f'_{number}' if number > 1 else ''}.xml" for number in range(1, 1000))
            with draft.unsaved():
                file = next(each for each in names if not is_file(site_file(draft.folder, each)))
            draft.set(keys, file)
        draft.set_text(file, text)
    return file


def write_feature(draft: Draft, feature: Feature) -> None:
    """Where it stands, as one that was proposed for a row of the spreadsheet."""
    with draft.step(f"Place {feature.id}"):
        for keys, value in feature_entry(feature, draft.get((), {})):
            draft.set(keys, value)


def _zone(position: Point) -> dict[str, object]:
    return {"position": position, "inner": _NEW_INNER, "outer": _NEW_INNER + OUTER_MARGIN}


def _as_id(words: str) -> str:
    return "_".join(ID.findall(words.casefold()))


def _entry(draft: Draft, name: str) -> Keys:
    """A feature that is only a row of the spreadsheet gets its table now."""
    if draft.get(("features", name)) is None:
        if name not in draft.site.features:
            raise InputError(name, "there is no such feature", suggest(name, draft.site.features))
        write_feature(draft, draft.site.features[name])
    return "features", name


def _points(draft: Draft, name: str, kind: Kind) -> Keys:
    """A single point, which may stand without the outer brackets, gets them."""
    keys = (*_entry(draft, name), kind)
    points: Any = draft.get(keys, [])
    if isinstance(points, dict) or (kind != "activation" and points and not isinstance(points[0], list)):
        draft.remove(keys)
        draft.set(keys, [points])
    return keys


def _listed_stops(draft: Draft) -> dict[str, list[str]]:
    tours = draft.get(("tours",), {})
    listed = {tour: look_up(tours, (tour, "features")) for tour in tours}
    return {
        tour: [str(stop).strip().casefold() for stop in stops]
        for tour, stops in listed.items()
        if isinstance(stops, list)
    }
