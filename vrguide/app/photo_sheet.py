"""A site's `photos` folder, and the spreadsheet in it that ties photos to the site."""

import math
from dataclasses import dataclass, field
from pathlib import Path

from vrguide.errors import InputError, suggest
from vrguide.files import site_file
from vrguide.site.problems import Problem
from vrguide.site.site import Site
from vrguide.site.spreadsheet import Row, read_rows
from vrguide.space import FARTHEST, Point, Pose, compose, yaw_pitch_rotation
from vrguide_calibration.places.place_map import MOST_PHOTOS
from vrguide_calibration.places.ties import Mark

_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".bmp", ".heic")
_COLUMNS = (
    *("photo", "x", "y", "z", "heading_deg", "pitch_deg", "roll_deg", "pixel_x", "pixel_y", "target"),
    *("field_deg", "k1", "camera", "depth", "note"),
)
_MOST_MARKS = 40


@dataclass(slots=True)
class Listing:
    """All that the spreadsheet says of one photo."""

    file: Path
    pose: Pose | None = None
    marks: list[Mark] = field(default_factory=list)
    field_deg: float | None = None  # along the longer side
    k1: float = 0.0
    camera: str = ""  # whose profile gives the lens
    on_model: bool = False


def photo_folder(site: Site) -> Path:
    return site.locate("photos")


def read_listings(site: Site, problems: list[Problem]) -> list[Listing]:
    """One for each picture in the folder, whether it has rows or not."""
    folder = photo_folder(site)
    try:
        files = sorted(folder.iterdir()) if folder.is_dir() else []
    except OSError as error:
        raise InputError(folder, f"cannot be read ({error.strerror})", "Check its permissions.") from None
    files = [site_file(site.file.parent, f"{folder.name}/{file.name}") for file in files]
    listings = {
        file.name.casefold(): Listing(file)
        for file in files
        if file.suffix.casefold() in _SUFFIXES and not file.name.startswith(".")
    }
    if len(listings) > MOST_PHOTOS:
        raise InputError(folder, f"there are more than {MOST_PHOTOS} photos", "Remove some.")
    sheets = [file for file in files if file.name.casefold() in ("photos.csv", "photos.xlsx")]
    if len(sheets) > 1:
        raise InputError(folder, "there is both photos.csv and photos.xlsx", "Keep one.")
    rows = read_rows(sheets[0], "photo", "x, y, z, heading_deg") if sheets else []
    for heading in sorted({heading for row in rows for heading in row.cells}.difference(_COLUMNS)):
        cause = f'the column "{heading}" is not used'
        problems.append(Problem(str(sheets[0]), cause, suggest(heading, _COLUMNS), "warning"))
    by_name = {listing.file.stem.casefold(): listing for listing in listings.values()} | listings
    targets = {name.casefold(): point for name, point in site.targets().items()}
    for row in rows:
        try:
            _Cells(row, f"{sheets[0]} row {row.number}").enter(by_name, targets)
        except InputError as error:
            problems.append(Problem.of(error))
    return list(listings.values())


@dataclass(frozen=True, slots=True)
class _Cells:
    row: Row
    place: str

    def enter(self, listings: dict[str, Listing], targets: dict[str, Point]) -> None:
        name = self._text("photo")
        if (listing := listings.get(name.casefold())) is None:
            known = [each.file.name for each in listings.values()]
            raise InputError(self.place, f'the folder has no photo "{name}"', suggest(name, known))
        if self._text("field_deg"):
            listing.field_deg, listing.k1 = (
                self._number("field_deg", 5, 130),
                self._number("k1", -0.5, 0.5, 0.0),
            )
        if self._text("depth").casefold() not in ("", "model", "photos"):
            raise InputError(
                f"{self.place}, column depth", "it is neither model nor photos", "Write one of them."
            )
        listing.camera = self._text("camera") or listing.camera
        listing.on_model |= self._text("depth").casefold() == "model"
        if any(map(self._text, ("pixel_x", "pixel_y"))):
            self._enter_mark(listing, targets)
        elif any(map(self._text, ("x", "y", "z", "target", "heading_deg", "pitch_deg", "roll_deg"))):
            if listing.pose or listing.marks:
                raise InputError(self.place, "an earlier row already ties this photo", "Keep one tie.")
            listing.pose = self._pose(targets)

    def _enter_mark(self, listing: Listing, targets: dict[str, Point]) -> None:
        if listing.pose:
            raise InputError(
                self.place, "an earlier row gives this photo a pose", "Keep the pose or the points."
            )
        if len(listing.marks) == _MOST_MARKS:
            raise InputError(self.place, f"the photo has more than {_MOST_MARKS} points", "Remove some.")
        pixel = self._number("pixel_x", 0, FARTHEST), self._number("pixel_y", 0, FARTHEST)
        listing.marks.append(Mark(self.place, pixel, self._point(targets)))

    def _pose(self, targets: dict[str, Point]) -> Pose:
        heading = math.radians(self._number("heading_deg", -360, 360))
        pitch = math.radians(self._number("pitch_deg", -90, 90, 0.0))
        roll = math.radians(self._number("roll_deg", -180, 180, 0.0))
        right_side_down = 0.0, 0.0, -math.sin(roll / 2), math.cos(roll / 2)
        return Pose(self._point(targets), compose(yaw_pitch_rotation(-heading, pitch), right_side_down))

    def _point(self, targets: dict[str, Point]) -> Point:
        if not (name := self._text("target")):
            x, y, z = (self._number(axis, -FARTHEST, FARTHEST) for axis in "xyz")
            return x, y, z
        if name.casefold() not in targets:
            raise InputError(self.place, f'the site has no target "{name}"', suggest(name, targets))
        return targets[name.casefold()]

    def _text(self, column: str) -> str:
        return self.row.cells.get(column, "")

    def _number(self, column: str, least: float, most: float, default: float | None = None) -> float:
        text = self._text(column)
        try:
            number = float(text.replace(",", ".").replace("−", "-"))
        except ValueError:
            number = math.nan if text or default is None else default
        if not least <= number <= most:
            cause = f'"{text[:40]}" will not do' if text else "it is empty"
            raise InputError(
                f"{self.place}, column {column}", cause, f"Give a number from {least:g} to {most:g}."
            )
        return number
