"""The light that falls on everything. Colours are linear, in units where white in full sun is about 3."""

from dataclasses import dataclass, replace

import numpy as np

from vrguide.site.sky import Sky
from vrguide.space import Floats, Point, as_point, unit

_FOG_DEPTH = 3.0  # the optical depth that hides 95%


@dataclass(frozen=True, slots=True)
class Lighting:
    sun: Point  # unit vector towards it
    sunlight: Point
    zenith: Point
    horizon: Point
    glow: Point  # of the sky round the sun
    from_above: Point  # ambient light on a surface that faces up
    from_below: Point
    bounce: Point  # from sunlit things, on a surface that faces away from the sun
    haze_distance: float
    clouds: float
    exposure: float
    outdoors: bool  # False gives a plain backdrop and true colours in place of the sky and the filmic curve
    fog: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 0.0)  # its sRGB colour, and its density a metre

    @property
    def sun_from_site(self) -> Floats:
        """(3, 3) into axes whose +Z points at the sun."""
        across = unit(np.cross((0, 1, 0) if abs(self.sun[1]) < 0.999 else (0, 0, -1), self.sun))
        return np.array([across, np.cross(self.sun, across), self.sun])


def daylight(sky: Sky) -> Lighting:
    return Lighting(
        sun=as_point(unit(sky.sun)) if any(sky.sun) else (0.0, 1.0, 0.0),
        sunlight=(3.1, 2.6, 1.95),
        zenith=(0.10, 0.25, 0.62),
        horizon=(0.60, 0.70, 0.82),
        glow=(0.55, 0.52, 0.3),
        from_above=(0.58, 0.69, 0.92),
        from_below=(0.40, 0.35, 0.27),
        bounce=(0.30, 0.22, 0.12),
        haze_distance=sky.haze_distance,
        clouds=sky.clouds,
        exposure=0.72,
        outdoors=True,
        fog=(*sky.fog_colour, _FOG_DEPTH / max(sky.fog_distance, 1.0) if sky.fog_distance else 0.0),
    )


STUDIO = Lighting(
    sun=as_point(unit((-0.35, 0.65, 0.68))),
    sunlight=(0.72, 0.72, 0.72),
    zenith=(0.9, 0.9, 0.9),
    horizon=(0.55, 0.55, 0.55),
    glow=(0.5, 0.5, 0.5),
    from_above=(0.55, 0.55, 0.55),
    from_below=(0.22, 0.22, 0.22),
    bounce=(0.2, 0.2, 0.2),
    haze_distance=1e9,
    clouds=0.0,
    exposure=1.0,
    outdoors=False,
)

# Daylight, as a visitor sees people in, under a plain grey sky. The sun is above his right shoulder.
PORTRAIT = replace(
    daylight(Sky(sun=(-0.5, 0.55, 0.7), haze_distance=400.0, clouds=0.0)),
    sunlight=(2.5, 2.3, 2.0),
    zenith=(0.8, 0.8, 0.8),
    horizon=(0.8, 0.8, 0.8),
    glow=(0.0, 0.0, 0.0),
    from_above=(0.85, 0.88, 0.95),
    from_below=(0.55, 0.52, 0.48),
)
