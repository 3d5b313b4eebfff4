"""A site's reference photos as a map of places, with what is wrong with them. Both are cached by content."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from vrguide import __version__, cache
from vrguide.app.console import announce, progress
from vrguide.app.photo_files import profile_for
from vrguide.app.photo_sheet import Listing, read_listings
from vrguide.app.photo_survey import survey
from vrguide.errors import InputError
from vrguide.site.problems import Problem
from vrguide.site.site import Site
from vrguide_calibration.places.building import Ray
from vrguide_calibration.places.place_map import VERSION

_CACHE_KIND = "places"


@dataclass(frozen=True, slots=True)
class Album:
    place_map: bytes | None  # None: nothing can be recognised
    photos: list[dict[str, Any]]  # as `vrguide photos --json` shows them
    problems: list[Problem]


def place_map_for(site: Site, ray: Ray | None) -> bytes | None:
    """For a visit, which goes on with the photos that are sound. `ray` meets what stands today."""
    try:
        album = album_for(site, ray)
    except InputError as error:
        announce(f"warning: {error} Until then the photos are not used.")
        return None
    if any(problem.severity == "error" for problem in album.problems):
        announce(f'warning: some reference photos cannot be used. See: vrguide photos "{site.file.parent}"')
    return album.place_map


def album_for(site: Site, ray: Ray | None) -> Album:
    problems: list[Problem] = []
    if not (listings := read_listings(site, problems)):
        return Album(None, [], problems)
    ray = ray if site.present else None  # a model of the past does not show what is in a photo

    def build() -> bytes:
        with progress("Reading the photos, once only") as report:
            place_map, photos, found = survey(listings, site.markers, ray, report)
        head = json.dumps([photos, [asdict(problem) for problem in found]])
        return head.encode() + b"\n" + (place_map.to_bytes() if len(place_map.points) else b"")

    def make() -> bytes:
        return cache.cached(_CACHE_KIND, _key(site, listings, ray is not None), build)

    head, _, body = site.baked.get(_CACHE_KIND, f"{VERSION} {ray is not None}", make).partition(b"\n")
    photos, found = json.loads(head)
    return Album(body or None, photos, problems + [Problem(**problem) for problem in found])


def _key(site: Site, listings: list[Listing], modelled: bool) -> str:
    parts = [f"{__version__} {VERSION} {site.markers} {modelled}"]
    if present := site.present:
        parts += [present.model, _digest(site.locate(present.model))]
    for listing in listings:
        parts += [repr(listing), repr(profile_for(listing)), _digest(listing.file)]
    return cache.content_key(*parts)


def _digest(file: Path) -> str:
    with suppress(OSError):  # whoever reads it says what is wrong
        if file.is_file():
            with file.open("rb") as opened:
                return hashlib.file_digest(opened, "sha256").hexdigest()
    return ""
