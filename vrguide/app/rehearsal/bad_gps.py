"""A visitor on site whose camera recognises nothing, so that only a cheap GPS and compass place her."""

import datetime
from collections.abc import Callable

import numpy as np

from vrguide.app.simulated.bearer import Bearer
from vrguide.app.simulated.instruments import MOUNT, Compass, Gps
from vrguide.frame import Frame, FrameInput
from vrguide.nav.baked import BakedGround
from vrguide.nav.relief import Relief
from vrguide.optics import Lens
from vrguide.sensing import Capture, Reading
from vrguide.site.survey import Georeference
from vrguide.visit.visit import TICKS_PER_SECOND, Visit
from vrguide_calibration.geodesy import SiteGeodesy
from vrguide_calibration.locating.locator import Locator
from vrguide_calibration.magnetism import declination_deg

# The errors are the same in metres anywhere and on any day, so these are fixed and runs repeat.
_ANYWHERE, _ANY_DAY = Georeference(10.0, 50.0), datetime.date(2026, 6, 1)
_TICKS_PER_FIX, _TICKS_PER_HEADING = TICKS_PER_SECOND, TICKS_PER_SECOND // 5


class BadGpsRig:
    """The visit is told only what the real locator makes of the readings. `bearer` is where she truly is."""

    def __init__(self, visit: Visit, over: Callable[[float], bool], seed: int) -> None:
        site, ground = visit.venue.site, visit.venue.ground
        assert isinstance(ground, BakedGround)
        assert visit.tour is not None
        self.bearer = Bearer(site, visit, ground, seed, step_free=site.tours[visit.tour].step_free)
        geodesy = SiteGeodesy(_ANYWHERE, "the simulated GPS")
        for_gps, for_compass = np.random.default_rng(seed).spawn(2)
        self._gps, self._compass = Gps(geodesy, _ANY_DAY, for_gps), Compass(geodesy, _ANY_DAY, for_compass)
        declination = declination_deg(*geodesy.origin, _ANY_DAY)
        self._locator = Locator(
            geodesy, Relief(ground, None), Lens.usual((640, 480)), MOUNT, (), visit.ego.head, declination
        )
        self._estimate, self._over = self._locator.update(Capture(0.0)), over

    def begin_frame(self) -> Frame | None:
        bearer = self.bearer
        if bearer.tick and self._over(bearer.time):
            return None
        if bearer.tick % _TICKS_PER_HEADING == 0:
            readings: list[Reading] = [self._compass.read(bearer.time, bearer.site_from_camera)]
            if bearer.tick % _TICKS_PER_FIX == 0:
                readings.append(self._gps.read(bearer.time, bearer.site_from_camera, bearer.speed))
            self._estimate = self._locator.update(Capture(bearer.time, None, tuple(readings)))
        head, accuracy = self._estimate.site_from_camera, self._estimate.position_accuracy
        return Frame(FrameInput(bearer.time, head, accuracy=accuracy), ())

    def end_frame(self, frame: Frame) -> None:
        self.bearer.step()
