"""`vrguide photos`: how well a site's photos are tied, and whether a test picture is recognised."""

from functools import cache
from typing import Any

from vrguide.app.loading import find_site
from vrguide.app.models import site_model
from vrguide.app.photo_files import Photo, read_photo
from vrguide.app.photo_sheet import Listing, photo_folder
from vrguide.app.photo_survey import describe_pose
from vrguide.app.photos import album_for
from vrguide.errors import InputError
from vrguide.nav.solids import Solids, solid_triangles
from vrguide.optics import Picture
from vrguide.site.problems import Problem
from vrguide.site.site import Site
from vrguide.space import Point
from vrguide_calibration.geodesy import SiteGeodesy
from vrguide_calibration.places.building import Ray
from vrguide_calibration.places.place_map import PlaceMap
from vrguide_calibration.places.recognition import recognise
from vrguide_calibration.profiles import load_georeference

_GPS_ERROR = 15.0  # metres, at worst


def check_photos(name: str | None, trial: Listing | None, at: tuple[float, float] | None) -> dict[str, Any]:
    site, _ = find_site(name)
    geodesy = None
    if georeference := load_georeference(site):
        geodesy = SiteGeodesy(georeference, str(site.file))
    elif at:
        raise InputError("--at", "the site has no georeference", "Add one to site.toml, or leave out --at.")
    photo = read_photo(trial) if trial else None
    album = album_for(site, ray_onto_present(site))
    if not (album.photos or album.problems):
        remedy = "Put photos of the site there, and tie them to it in photos.csv."
        raise InputError(photo_folder(site), "there are no photos", remedy)
    result: dict[str, Any] = {"photos": album.photos}
    problems = list(album.problems)
    if trial and photo:
        near = geodesy.to_site(*at) if geodesy and at else None
        result["tried"] = album.place_map and _tried(album.place_map, photo, near, geodesy)
        if photo.lens_source == "guess":
            cause = "its lens is not known, so a pose may be metres off"
            problems.append(Problem(str(trial.file), cause, "Give --field.", "warning"))
        if not result["tried"]:
            problems.append(
                Problem(str(trial.file), "it was not recognised", "Add photos from near that spot.")
            )
    return result | {"problems": [problem.as_row() for problem in problems]}


def summary(result: dict[str, Any]) -> list[str]:
    width = max([5, *(len(row["photo"]) for row in result["photos"])])
    lines = [f"{'Photo':{width}}  Tied by  Lens         Points  Residual  The others put it"]
    for row in result["photos"]:
        residual = "" if row["residual_px"] is None else f"{row['residual_px']:.1f} px"
        check = (
            "" if row["check_m"] is None else f"{row['check_m']:.2f} m and {row['check_deg']:.2f} deg away"
        )
        start = f"{row['photo']:{width}}  {row['tie'] or 'nothing':7}  {row['lens']:11}"
        lines.append(f"{start}  {row['points']:6}  {residual:>8}  {check}".rstrip())
    if tried := result.get("tried"):
        x, y, z = tried["position"]
        lines.append(
            f"The picture was taken at [{x:.2f}, {y:.2f}, {z:.2f}],"
            f" heading {tried['heading_deg']:.1f} degrees; {tried['matches']} points agree."
        )
    return lines


def _tried(
    place_map: bytes, photo: Photo, near: tuple[float, float] | None, geodesy: SiteGeodesy | None
) -> dict[str, Any] | None:
    places = PlaceMap.from_bytes(place_map, "reference photos")
    if (sighting := recognise(places, Picture(0.0, photo.pixels), photo.lens, near, _GPS_ERROR)) is None:
        return None
    x, _, z = sighting.site_from_camera.position
    lat, lon = geodesy.from_site(x, z) if geodesy else (None, None)
    return describe_pose(sighting.site_from_camera) | {
        "lat": lat,
        "lon": lon,
        "matches": len(sighting.points),
    }


def ray_onto_present(site: Site) -> Ray | None:
    if (present := site.present) is None:
        return None

    @cache  # late, since most sites never need it
    def solids() -> Solids:
        return Solids(solid_triangles(site_model(site, present.model)))

    def ray(start: Point, end: Point) -> Point | None:
        return solids().ray(start, end)

    return ray
