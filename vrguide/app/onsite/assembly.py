"""Opens the sources of a visit on site, with their calibrations, and joins them into a viewfinder."""

import datetime
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from vrguide.app.checking.on_site import unknown_present
from vrguide.app.console import announce
from vrguide.app.loading import Premises, Programme
from vrguide.app.onsite.live_feed import LiveFeed
from vrguide.app.onsite.registration import Registration
from vrguide.app.onsite.rigs import Viewfinder
from vrguide.app.onsite.sources import FIRST_CAMERA, Sources
from vrguide.app.onsite.troubles import DistantFixes, TroubleLog
from vrguide.app.photos import place_map_for
from vrguide.errors import InputError
from vrguide.nav.baked import BakedGround
from vrguide.nav.relief import Relief
from vrguide.nav.solids import Solids, solid_triangles
from vrguide.optics import Lens
from vrguide.sensing import Capture, Feed
from vrguide.space import Quaternion
from vrguide.tablet.tablet import Tablet
from vrguide.visit.visit import Visit
from vrguide_calibration import profiles
from vrguide_calibration.geodesy import SiteGeodesy
from vrguide_calibration.locating.locator import Locator
from vrguide_calibration.magnetism import declination_deg
from vrguide_devices.camera import Camera
from vrguide_devices.recogniser.service import Recogniser
from vrguide_devices.sensors.hub import SensorHub
from vrguide_devices.walks import WalkRecorder, WalkReplay


@dataclass(frozen=True, slots=True)
class _Equipment:
    feed: Feed
    lens: Lens
    mount: Quaternion | None  # camera_from_sensor
    place_map: bytes | None


@dataclass(frozen=True, slots=True)
class _Watched:
    """A feed that is recorded as it comes, and then passed through some stages."""

    source: Feed
    recorder: WalkRecorder | None
    stages: Sequence[Callable[[Capture], Capture]]

    def poll(self) -> Capture | None:
        if (capture := self.source.poll()) is None:
            return None
        if self.recorder:
            self.recorder.add(capture)
        for stage in self.stages:
            capture = stage(capture)
        return capture


def open_viewfinder(
    sources: Sources, programme: Programme, premises: Premises, visit: Visit, stack: ExitStack, *, live: bool
) -> Viewfinder:
    """A simulated walk needs a current OpenGL context. What is opened is closed with `stack`."""
    site, ground = premises.venue.site, premises.venue.ground
    assert isinstance(ground, BakedGround)
    relief = Relief(ground, Solids(solid_triangles(premises.present)) if premises.present else None)
    georeference = profiles.load_georeference(site)
    geodesy = SiteGeodesy(georeference, f"{site.file}, georeference") if georeference else None
    if geodesy is None:
        announce(
            "The site has no georeference, so only the camera can place her. Run: vrguide calibrate site"
        )
    for problem in unknown_present(site):
        announce(f"warning: {problem}")
    tablet = Tablet(site, programme.language, premises.present)
    if sources.simulate:
        equipment = _simulated(premises, visit, stack, live=live)
    else:
        equipment = _carried(sources, place_map_for(site, relief.ray), stack, live=live)
    declination = declination_deg(*geodesy.origin, datetime.date.today()) if geodesy else 0.0
    locator = Locator(
        geodesy, relief, equipment.lens, equipment.mount, site.markers, visit.ego.head, declination
    )
    recogniser = (
        stack.enter_context(Recogniser(equipment.place_map, announce)) if equipment.place_map else None
    )
    recorder = (
        stack.enter_context(WalkRecorder(sources.record_to, equipment.lens)) if sources.record_to else None
    )
    sieves = [DistantFixes(geodesy, site.outline()).sift] if geodesy else []
    feed = _Watched(equipment.feed, recorder, [*sieves, TroubleLog().note])
    registration = Registration(feed, equipment.lens, locator, recogniser, live=live)
    return Viewfinder(registration, tablet, visit)


def _carried(sources: Sources, place_map: bytes | None, stack: ExitStack, *, live: bool) -> _Equipment:
    """A real tablet's, now or as recorded."""
    mount = profiles.load_mount()
    if sources.walk:
        replay = stack.enter_context(WalkReplay(sources.walk, paced=live))
        return _Equipment(replay, replay.lens, mount, place_map)
    name = sources.camera or FIRST_CAMERA
    sensors = stack.enter_context(SensorHub(sources.gps, sources.compass, iron=profiles.load_iron()))
    feed = LiveFeed(stack.enter_context(Camera(name)), sensors)
    if (lens := profiles.load_lens(name)) is None:
        announce("The camera is not calibrated, so a usual lens is assumed. Run: vrguide calibrate camera")
    return _Equipment(feed, lens or Lens.usual(feed.size), mount, place_map)


def _simulated(premises: Premises, visit: Visit, stack: ExitStack, *, live: bool) -> _Equipment:
    from vrguide.app.simulated.walk import SimulatedWalk  # late: it needs OpenGL

    site = premises.venue.site
    if premises.present is None:
        raise InputError(
            site.file, "there is no model of today to simulate a walk in", "Add a period with present = true."
        )
    walk = stack.enter_context(
        SimulatedWalk(premises.present, site, visit, premises.venue.ground, 0, paced=live)
    )
    return _Equipment(walk, walk.lens, walk.mount, walk.place_map())
