"""A camera's picture, for a headset that cannot show the real world by itself."""

from dataclasses import dataclass

from vrguide.optics import Lens, Picture
from vrguide.space import Pose


@dataclass(frozen=True, slots=True)
class Shot:
    picture: Picture
    lens: Lens  # for any capture size
    stage_from_camera: Pose  # when the picture was taken
