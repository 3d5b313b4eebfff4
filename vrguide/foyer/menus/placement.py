"""Where pages stand. In a headset they keep still while she reads, and come after her if she turns away."""

import math
from dataclasses import dataclass

from vrguide.frame import FieldOfView
from vrguide.space import Point, Pose, flat_distance, rotate, wrap_angle, yaw_pitch_rotation
from vrguide.tablet.layout import Box

DISTANCE = 1.6  # metres: out of reach, and near where headsets' lenses focus
_METRES_A_PIXEL = DISTANCE / 1400  # so that the widest page spans 53 degrees
_PAGE_PITCH = math.radians(-4)  # eyes rest a little below the horizon
_LOW_PITCH = math.radians(-17)  # a banner's top is then at the waist of a guide three metres off
_DOCK_PITCH = math.radians(-35)  # below the captions, and below what a listener looks at
_SIGN_PITCH = math.radians(15)  # over the head of a guide who stands near
_DOCK_SLACK = math.radians(16)
_STRAYED_YAW, _STRAYED_ALONG, _STRAYED_UP = math.radians(36), 0.7, 0.25
_PATIENCE = 0.7  # seconds: a glance aside moves nothing
_GLIDE = 0.2  # seconds in which two thirds of the way are covered
_FLAT_ROOM = (1500, 1080)  # pixels of a page that a window always has room for


@dataclass(frozen=True, slots=True)
class Surface:
    stage_from_page: Pose  # of its middle
    size: tuple[int, int]
    scale: float = _METRES_A_PIXEL

    def middle(self, box: Box) -> Point:
        x, y = box.left + (box.width - self.size[0]) / 2, box.top + (box.height - self.size[1]) / 2
        return self.stage_from_page.apply((x * self.scale, -y * self.scale, 0.0))

    def meet(self, stage_from_ray: Pose) -> tuple[tuple[float, float], Point] | None:
        """The pixel and the place at which a ray meets its plane from the front."""
        (x, y, z), (east, level, south) = stage_from_ray.position, self.stage_from_page.position
        qx, qy, qz, qw = self.stage_from_page.orientation
        x, y, z = rotate((-qx, -qy, -qz, qw), (x - east, y - level, z - south))
        right, up, back = rotate((-qx, -qy, -qz, qw), stage_from_ray.looking)
        if not (z > 0 and back < -1e-3):
            return None
        x, y = x - right * z / back, y - up * z / back
        pixel = self.size[0] / 2 + x / self.scale, self.size[1] / 2 - y / self.scale
        return pixel, self.stage_from_page.apply((x, y, 0.0))


def heading(head: Pose) -> float:
    """The yaw that she faces, even while she looks straight down or up."""
    ahead, up = head.looking, rotate(head.orientation, (0.0, 1.0, 0.0))
    return math.atan2(up[0] * ahead[1] - ahead[0], up[2] * ahead[1] - ahead[2])


class Anchor:
    """The place and heading of a head, as they were or as they follow after it."""

    def __init__(self, head: Pose) -> None:
        self._eye, self._yaw = head.position, heading(head)
        self._strayed = 0.0
        self.gliding = False

    def keep_before(self, head: Pose, seconds: float) -> None:
        aside = wrap_angle(heading(head) - self._yaw)
        strayed = (
            abs(aside) > _STRAYED_YAW
            or flat_distance(head.position, self._eye) > _STRAYED_ALONG
            or abs(head.position[1] - self._eye[1]) > _STRAYED_UP
        )
        self._strayed = self._strayed + seconds if strayed else 0.0
        arrived = abs(aside) < math.radians(3) and math.dist(head.position, self._eye) < 0.05
        self.gliding = self._strayed > _PATIENCE or (self.gliding and not arrived)
        if self.gliding:
            self._approach(head.position, aside, seconds)

    def trail(self, head: Pose, seconds: float) -> None:
        """With enough slack that she can turn to look at what it carries."""
        aside = wrap_angle(heading(head) - self._yaw)
        self._approach(head.position, math.copysign(max(abs(aside) - _DOCK_SLACK, 0.0), aside), seconds)

    def page(self, size: tuple[int, int], *, low: bool = False) -> Surface:
        return self._facing(_LOW_PITCH if low else _PAGE_PITCH, size)

    def sign(self, size: tuple[int, int]) -> Surface:
        return self._facing(_SIGN_PITCH, size)

    def dock(self, size: tuple[int, int]) -> Surface:
        return self._facing(_DOCK_PITCH, size)

    def _facing(self, pitch: float, size: tuple[int, int]) -> Surface:
        eye = Pose(self._eye, yaw_pitch_rotation(self._yaw, pitch))
        return Surface(Pose(eye.apply((0.0, 0.0, -DISTANCE)), eye.orientation), size)

    def _approach(self, eye: Point, turn: float, seconds: float) -> None:
        share = 1 - math.exp(-seconds / _GLIDE)
        x, y, z = self._eye
        self._eye = x + (eye[0] - x) * share, y + (eye[1] - y) * share, z + (eye[2] - z) * share
        self._yaw += turn * share


def in_window(
    eye: Pose, field: FieldOfView, size: tuple[int, int], *, cornered: bool = False, low: bool = False
) -> Surface:
    """Square to a flat picture, in its middle or at its foot; or smaller, at its top right."""
    right, up = DISTANCE * math.tan(field.right), DISTANCE * math.tan(field.up)
    scale = 2 * min(right / _FLAT_ROOM[0], up / _FLAT_ROOM[1])
    if not cornered:
        level = (size[1] / 2 + 24) * scale - up if low else 0.0
        return Surface(eye @ Pose((0, level, -DISTANCE)), size, scale)
    scale *= 0.62
    corner = right - (size[0] / 2 + 24) * scale, up - (size[1] / 2 + 24) * scale, -DISTANCE
    return Surface(eye @ Pose(corner), size, scale)


def atop_window(eye: Pose, field: FieldOfView, size: tuple[int, int]) -> Surface:
    """In the middle of a flat picture's top."""
    scale = 0.8 * in_window(eye, field, size).scale
    level = DISTANCE * math.tan(field.up) - (size[1] / 2 + 90) * scale
    return Surface(eye @ Pose((0, level, -DISTANCE)), size, scale)


def beside(eye: Point, place: Point, size: tuple[int, int]) -> Surface:
    """Facing her, just above the line to `place`, and no further off than a page."""
    east, up, south = (b - a for a, b in zip(eye, place, strict=True))
    turned = yaw_pitch_rotation(math.atan2(-east, -south), math.atan2(up, math.hypot(east, south)))
    return Surface(Pose(eye, turned) @ Pose((0, (size[1] / 2 + 40) * _METRES_A_PIXEL, -DISTANCE)), size)
