"""Brings a scan into a site, or turns or rescales the one that is there."""

import filecmp
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from vrguide.app.console import announce, progress
from vrguide.app.making.bench import Bench
from vrguide.app.making.request import Request
from vrguide.app.models import site_model
from vrguide.app.outputs import writing
from vrguide.assets.gltf_reader import read_model
from vrguide.assets.gltf_writer import write_glb
from vrguide.assets.model import Model
from vrguide.assets.placement import bounds
from vrguide.authoring.carrying import carried_settings, fit, moved_model
from vrguide.authoring.entries import georeference_entry
from vrguide.authoring.scans.importing import import_scan
from vrguide.authoring.scans.job import Options
from vrguide.errors import InputError
from vrguide.site.scan import Scan
from vrguide.site.site import Site
from vrguide.space import Floats, as_point
from vrguide_calibration.profiles import georeference_file

Change = Literal["none", "moved", "rescaled"]  # "rescaled" also if it was stood upright


def take_model(bench: Bench, request: Request) -> Change:
    """The old model stays in the folder. The site's origin stays on the same spot of the place."""
    if bench.is_new:
        assert request.model
        target = bench.free_path("model.glb")
        scan = _imported(request.model, target, request, request.turn_deg)
        bench.change([(("model",), target.name), (("scan",), scan.settings())])
        return "rescaled"
    site = bench.site()
    old = site.scan or Scan()
    turn_deg = old.turn_deg if request.turn_further or not request.turn_deg else 0.0
    turn_deg = (turn_deg + request.turn_deg + 180) % 360 - 180
    scan = replace(old, metres=request.metres or old.metres, up=request.up or old.up, turn_deg=turn_deg)
    if not request.model and np.allclose(scan.linear, old.linear, rtol=1e-9, atol=1e-12):
        return "none"
    target = bench.free_path("model.glb")
    if request.model:
        scan, linear = _replaced(site, request.model, target, request, turn_deg)
    else:
        linear = scan.linear @ np.linalg.inv(old.linear)
        _write(moved_model(site_model(site, site.model or ""), linear), target)
    if np.allclose(linear, np.eye(3)) and _same(target, site):
        target.unlink()
        return "none"
    if not np.allclose(linear, np.eye(3)):
        bench.change(carried_settings(bench.settings, linear))
        _carry_the_rest(bench, site, turn_deg - old.turn_deg)
    bench.change([(("model",), target.name), (("scan",), scan.settings())])
    announce(f"The model is now {target.name}. {site.model} is no longer used.")
    return "moved" if np.allclose(linear[1], (0, 1, 0), atol=1e-6) else "rescaled"


def _imported(source: Path, target: Path, request: Request, turn_deg: float) -> Scan:
    options = Options(request.metres, request.up, turn_deg=turn_deg, look=request.look)
    options = replace(options, most_triangles=request.triangles or options.most_triangles)
    with progress(f"Importing {source.name}") as report:
        imported = import_scan(source, target, options, report)
    for note in imported.notes:
        announce(note)
    width, height, depth = np.subtract(*imported.bounds[::-1])
    announce(f"The model is {width:,.1f} m by {depth:,.1f} m, and {height:,.1f} m high.")
    return imported.scan


def _replaced(
    site: Site, source: Path, target: Path, request: Request, turn_deg: float
) -> tuple[Scan, Floats]:
    old = site.scan or Scan()
    if source.suffix.casefold() == Path(old.source).suffix.casefold():  # most likely from the same program
        up = request.up or ("z" if old.up == "z" else "y")
        request = replace(request, metres=request.metres or old.metres, up=up)
    new = _imported(source, target, request, turn_deg)
    model = read_model(target)
    try:
        before = bounds(site_model(site, site.model or ""))
    except InputError:  # a lost model is a good reason for replacing it
        before = np.array([f(list(site.targets().values()), axis=0) for f in (np.min, np.max)])
    linear, shift, sure = fit(old, before, new, bounds(model))
    if not sure:
        announce("The new model shares no coordinates with the old, so their middles are put together.")
        announce("Look at each feature in vrguide edit.")
    if np.abs(shift).max() > 1e-6:
        _write(moved_model(model, np.eye(3), as_point(-shift)), target)
    origin = as_point(np.round(new.from_site(shift), 6) + 0.0)
    return replace(new, origin=origin, epsg=old.epsg if sure else None), linear


def _carry_the_rest(bench: Bench, site: Site, turn_deg: float) -> None:
    if site.georeference:
        bearing_deg = (site.georeference.bearing_deg + turn_deg) % 360
        bench.change(georeference_entry(replace(site.georeference, bearing_deg=bearing_deg)))
    if georeference_file(site).exists():
        announce("The site was aligned before its model moved. Run vrguide calibrate site again.")
    if others := [period.model for period in site.periods.values()][1:]:
        announce(f"The models of other periods have not moved with it: {', '.join(others)}.")


def _same(model: Path, site: Site) -> bool:
    old = site.locate(site.model or "")
    return old.is_file() and filecmp.cmp(model, old, shallow=False)


def _write(model: Model, target: Path) -> None:
    with writing(target):
        target.write_bytes(write_glb(model))
