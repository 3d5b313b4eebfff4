"""A site's daylight and weather."""

from dataclasses import dataclass

from vrguide.site.fields import Fields
from vrguide.site.furniture import read_colour
from vrguide.space import Point


@dataclass(frozen=True, slots=True)
class Sky:
    sun: Point = (-0.76, 0.46, 0.48)  # the direction towards it, of any length
    haze_distance: float = 7500.0  # metres at which haze hides about two thirds of a thing's colour
    clouds: float = 0.4  # the share of the sky that they cover, 0 to 1
    fog_distance: float = 0.0  # metres at which fog hides 95% of a thing; 0 for no fog
    fog_colour: Point = (0.8, 0.82, 0.85)  # sRGB, 0 to 1


def read_sky(fields: Fields) -> Sky:
    usual = Sky()
    sun = fields.point("sun", usual.sun)
    if sun[1] <= 0:
        fields.complain("sun", "the sun is not above the horizon", "Make its second number positive.")
    return Sky(
        sun,
        fields.number("haze_distance", usual.haze_distance, 10),
        fields.number("clouds", usual.clouds, 0, 1),
        fields.number("fog_distance", usual.fog_distance, 0),
        read_colour(fields, "fog_colour", usual.fog_colour),
    )
