"""`vrguide new` and `vrguide update`."""

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Exit, Option

from vrguide.errors import InputError

if TYPE_CHECKING:
    from vrguide.app.making.request import Request

_MODEL = "A .glb, .gltf, .obj, .ply, .dae, .fbx or .stl file."
_TEXTS = "A .csv or .xlsx spreadsheet; or GPX, GeoJSON or TourML to make one from."
_MOST_NAMED = 12
_NUMBER = r"([-+]?\d{1,3}(?:\.\d+)?)"

Places = Annotated[
    Path | None, Option(metavar="FILE", help="GPX or GeoJSON that says where the features are.")
]
Unit = Annotated[
    Literal["m", "cm", "mm", "in", "ft"] | None, Option(case_sensitive=False, help="The model's unit.")
]
Up = Annotated[
    Literal["y", "z"] | None, Option(case_sensitive=False, help="The model's axis that points up.")
]
Turn = Annotated[str, Option(metavar="DEGREES", help="Turn the model to the left, seen from above.")]
Crs = Annotated[
    str | None, Option(metavar="EPSG", help="The map grid that the model lies on, such as 25832.")
]
At = Annotated[str | None, Option(metavar="LAT,LON", help="Or where on Earth the model's own zero lies.")]
Name = Annotated[str | None, Option(help="What the guide calls the site.")]
Language = Annotated[str | None, Option(help="Of GPX, GeoJSON or TourML that states none.")]
Look = Annotated[
    Literal["auto", "lit", "unlit"],
    Option(case_sensitive=False, help="unlit shows a scan's photographs as they are."),
]
Triangles = Annotated[int | None, Option(min=1000, max=20_000_000, help="Reduce the model to this many.")]


def new(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder to make the site in.")],
    model: Annotated[Path, Option(metavar="FILE", help=_MODEL, show_default=False)],
    texts: Annotated[Path, Option(metavar="FILE", help=_TEXTS, show_default=False)],
    unit: Unit = None,
    up: Up = None,
    name: Name = None,
    places: Places = None,
    turn: Turn = "0",
    crs: Crs = None,
    at: At = None,
    language: Language = None,
    look: Look = "auto",
    triangles: Triangles = None,
) -> None:
    """Make a site from a model and a spreadsheet."""
    request = _request(model, texts, places, unit, up, turn, crs, at, name, language, look, triangles)
    _make(folder, replace(request, turn_further=False))  # so that the same command gives the same site


def update(
    folder: Annotated[Path, Argument(metavar="SITE", help="A site's folder.")],
    model: Annotated[Path | None, Option(metavar="FILE", help=_MODEL)] = None,
    texts: Annotated[Path | None, Option(metavar="FILE", help=_TEXTS)] = None,
    unit: Unit = None,
    up: Up = None,
    name: Name = None,
    places: Places = None,
    turn: Turn = "0",
    crs: Crs = None,
    at: At = None,
    language: Language = None,
    look: Look = "auto",
    triangles: Triangles = None,
) -> None:
    """Replace, rescale or turn a site's model, or take in new texts. Features keep their places."""
    from vrguide.app.making.making import is_site

    folder = folder.parent if folder.name.casefold() == "site.toml" else folder
    if not is_site(folder):
        raise InputError(folder, "there is no site.toml here", "Name a site's folder, or use vrguide new.")
    if not model and (triangles or look != "auto"):
        raise BadParameter("--look and --triangles need the scan itself. Give --model too.")
    _make(folder, _request(model, texts, places, unit, up, turn, crs, at, name, language, look, triangles))


def _request(
    model: Path | None,
    texts: Path | None,
    places: Path | None,
    unit: Unit,
    up: Up,
    turn: str,
    crs: str | None,
    at: str | None,
    name: str | None,
    language: str | None,
    look: Look,
    triangles: int | None,
) -> "Request":
    from vrguide.app.making.request import Request
    from vrguide.site.scan import METRES

    if crs and at:
        raise BadParameter("Give --crs or --at, and not both.")
    for file in filter(None, (model, texts, places)):
        if not file.exists():
            raise InputError(file, "there is no such file", "Check the name and the folder.")
    turn_deg = float(_parts("--turn", turn.replace(",", "."), f"{_NUMBER}°?", "90")[0])
    epsg = int(_parts("--crs", crs, r"(?:epsg:)?(\d{4,5})", "25832")[0]) if crs else None
    zero = None
    if at:
        lat, lon = map(float, _parts("--at", at, rf"{_NUMBER}[,; ]+{_NUMBER}", "63.4195,10.3570"))
        zero = lat, lon
    code = language and _parts("--language", language, r"([a-z]{2,3}(?:[-_][a-z0-9]{2,8})*)", "nb")[0]
    metres = unit and METRES[unit]
    return Request(model, texts, places, metres, up, turn_deg, epsg, zero, name, code, look, triangles)


def _parts(option: str, text: str, pattern: str, example: str) -> tuple[str, ...]:
    if not (found := re.fullmatch(pattern, text.strip().casefold())):
        raise BadParameter(f"{text} cannot be read. Write it as in {example}.", param_hint=option)
    return found.groups()


def _make(folder: Path, request: "Request") -> None:
    from vrguide.app.console import announce
    from vrguide.app.making.making import is_site, make

    if is_site(folder):
        announce(f"Updating the site in {folder}. Its features keep their places.")
    site, problems, texts = make(folder, request)
    for problem in problems:
        print(f"{problem.severity}: {problem}")
    count = len(site.features)
    print(f"{site.name}: {count} feature{'s' * (count != 1)}, in {', '.join(site.languages)}.")
    if unplaced := [name for name, feature in site.features.items() if feature.unplaced]:
        more = f", and {len(unplaced) - _MOST_NAMED} more" if len(unplaced) > _MOST_NAMED else ""
        print(f"Unplaced, and for now where they can be reached: {', '.join(unplaced[:_MOST_NAMED])}{more}.")
    print(f"From now on, change the texts in {texts}.")
    if any(problem.severity == "error" and problem.blocking for problem in problems):
        print("Put the errors right there before you take the tour.")
        raise Exit(1)
    named = f'"{folder}"' if " " in str(folder) else folder
    print(f"Take the tour with: vrguide run {named}")
    print(f"Move things with:   vrguide edit {named}")
