"""The steps from a scan and a spreadsheet to a site. A new site and a changed one take the same."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from vrguide.app.awaiting import ground_of, scenery_of
from vrguide.app.console import announce
from vrguide.app.making.bench import Bench
from vrguide.app.making.models import Change, take_model
from vrguide.app.making.request import Request
from vrguide.app.making.texts import take_texts, texts_of, with_places
from vrguide.assets.model import Model
from vrguide.assets.placement import bounds
from vrguide.authoring import earth
from vrguide.authoring.carrying import set_down, standing_again
from vrguide.authoring.entries import feature_entry, georeference_entry, placement_entry
from vrguide.authoring.floors import find_ground
from vrguide.authoring.locating import grounded, place_awaiting, whereabouts
from vrguide.authoring.placing import propose_start
from vrguide.errors import InputError
from vrguide.files import find_file
from vrguide.nav.baked import BakedGround
from vrguide.nav.solids import solid_triangles
from vrguide.site.problems import Problem, refuse_errors
from vrguide.site.reader import examine_site
from vrguide.site.scan import Scan
from vrguide.site.site import GUIDE, Placement, Site
from vrguide_calibration.profiles import load_georeference


def make(folder: Path, request: Request) -> tuple[Site, list[Problem], Path]:
    """Gives the site as it was saved, its problems, and its spreadsheet."""
    if folder.exists() and not folder.is_dir():
        raise InputError(folder, "it is a file, and a site is a folder", "Choose another name.")
    with Bench(folder) as bench:
        if bench.is_new or request.name:
            bench.change([(("name",), request.name or _name_of(folder))])
        if not bench.is_new:  # a wrong number could not be carried along
            refuse_errors(
                [each for each in examine_site(bench.file)[1] if each.where.startswith(str(bench.file))]
            )
        if source := request.texts or (request.places if bench.is_new else None):
            take_texts(bench, source, request)
        change = take_model(bench, request)
        problems = _place(bench, request, change)
        bench.save()
        site, found = examine_site(bench.file)
        return site, problems + found, texts_of(bench)


def is_site(folder: Path) -> bool:
    return find_file(folder, "site.toml").exists()


def _name_of(folder: Path) -> str:
    """The guide says it aloud."""
    name = " ".join(folder.resolve().name.replace("_", " ").replace("-", " ").split())
    return name[:1].upper() + name[1:] or "The site"


def _place(bench: Bench, request: Request, change: Change) -> list[Problem]:
    site = bench.site()
    problems: list[Problem] = []
    afresh = [name for name, each in site.features.items() if each.unplaced and change == "rescaled"]
    if request.epsg or request.at:
        afresh += [
            name for name, spot in site.spots.items() if spot.on_earth and site.features[name].unplaced
        ]
    site = replace(site, awaiting={name: site.spots.get(name) for name in afresh} | dict(site.awaiting))
    if request.places and (request.texts or not bench.is_new):
        site, problems = with_places(site, request.places)
    site = _tied_to_earth(bench, site, request, change)
    if change == "none" and not site.awaiting:
        return problems
    scenery = scenery_of(site)
    guessed = {} if load_georeference(site) else _places_on_earth(site)
    if guessed:
        x, _, z = bounds(scenery).mean(axis=0).tolist()
        site = replace(site, georeference=earth.centred(site.scan or Scan(), [*guessed.values()], (x, z)))
        announce("Nothing says where on Earth the model lies, so its places are laid round its middle.")
        announce("To place them truly, run vrguide update with --crs or --at.")
    site, ground = _with_start(bench, site, scenery, change)
    moved = standing_again(site, ground, rescaled=change == "rescaled") if change != "none" else {}
    site = replace(site, features={name: moved.get(name, each) for name, each in site.features.items()})
    placed, astray = place_awaiting(site, ground, scenery)
    for name in (name for name in site.features if name in site.awaiting):
        feature = placed.features[name]
        moved[name] = replace(feature, unplaced=feature.unplaced or name in guessed)
    bench.change(each for feature in moved.values() for each in feature_entry(feature, bench.settings))
    return problems + astray


def _places_on_earth(site: Site) -> dict[str, earth.Degrees]:
    spots = {name: spot for name, spot in site.awaiting.items() if spot and spot.on_earth}
    return {name: (spot.values["lat"], spot.values["lon"]) for name, spot in spots.items()}


def _tied_to_earth(bench: Bench, site: Site, request: Request, change: Change) -> Site:
    scan = site.scan or Scan()
    epsg = None if request.at else request.epsg or scan.epsg
    places = [*_places_on_earth(site).values()]
    if (
        places
        and not (epsg or request.at or load_georeference(site))
        and (epsg := earth.utm_zone(scan, places))
    ):
        announce(f"The places fall on the model if it lies on the map grid EPSG:{epsg}, so that is taken.")
    if not request.at and (not epsg or (epsg == scan.epsg and change == "none")):
        return site
    scan = replace(scan, epsg=epsg)
    try:
        georeference = earth.georeference_at(scan, request.at) if request.at else earth.georeference_of(scan)
    except InputError:
        if request.epsg or request.at:
            raise
        announce(f"The model no longer lies on the map grid EPSG:{epsg}. Check its unit and its up axis.")
        bench.change([(("scan", "epsg"), None)])
        return replace(site, scan=replace(scan, epsg=None))
    assert georeference
    bench.change([(("scan",), scan.settings()), *georeference_entry(georeference)])
    return replace(site, scan=scan, georeference=georeference)


def _with_start(bench: Bench, site: Site, scenery: Model, change: Change) -> tuple[Site, BakedGround]:
    """A start that still has ground under it stays where it is."""
    if change == "none":
        return site, ground_of(site, scenery)
    announce("Finding the ground, and places to stand.")
    wanted = whereabouts(site, scenery)
    known = [
        wanted.get(name) if name in site.awaiting else each.locations[0]
        for name, each in site.features.items()
    ]
    locations = [each for each in known if each]
    found = find_ground(solid_triangles(scenery), locations)
    if found is None:
        width, height, depth = np.ptp(bounds(scenery), axis=0)
        raise InputError(
            (site.scan and site.scan.source) or site.file,
            f"it has no ground to walk on, and is {width:,.1f} m by {depth:,.1f} m, and {height:,.1f} m high",
            "If that size is wrong, give --unit or --up. Else add a level floor of 3 m by 3 m or more.",
        )
    anywhere, boundary = found
    if bench.is_new or len(site.boundary) == len(boundary):  # one with more corners is the curator's own
        bench.change([(("ground", "boundary"), boundary)])
        site = replace(site, boundary=boundary)
    ground = _ground_at_start(site, scenery) if change == "moved" else None
    if ground is None:
        ground = ground_of(replace(site, visitor=Placement(anywhere, 0)), scenery)
        visitor, guide = propose_start(ground, [grounded(ground, each) for each in locations])
        bench.change(placement_entry(("visitor",), visitor) + placement_entry(("characters", GUIDE), guide))
        site = replace(site, visitor=visitor)
    return site, ground


def _ground_at_start(site: Site, scenery: Model) -> BakedGround | None:
    try:
        ground = ground_of(site, scenery)
    except InputError:
        return None
    return (
        ground
        if set_down(site.visitor.position, ground) and set_down(site.lead.placement.position, ground)
        else None
    )
