"""Where captions and panels hang in a headset."""

import math
from collections.abc import Sequence

import numpy as np

from vrguide.frame import Caption, Frame
from vrguide.render.camera import pixels_per_radian
from vrguide.render.cards import Card
from vrguide.render.lettering import panel_card
from vrguide.render.placing import Piece, Stack, clear_of, stack
from vrguide.render.skylight import Ranges
from vrguide.settings import CaptionStyle
from vrguide.space import ORIGIN, Point, Pose, look_at, rotate, wrap_angle, yaw_pitch_rotation

_FARTHEST = 1.2  # metres: nearer than a guide stands, and far enough for the eyes to rest on
_NEAREST = 0.25  # that the eyes can still fuse
_CLEARANCE = 0.85  # of the way to what is behind the text
_RETREAT_TIME = 0.8  # seconds. It comes nearer at once
_EM = math.radians(1.7)
_LEAST_EM_PIXELS = 13  # a coarse headset gets larger text
_LEAST_PAINTED_EM = 28  # pixels; small text is sharper when it is shrunk from a large picture
_LINE_EMS = 24
_SHRINK = 0.85
_WIDEST = math.radians(50)  # lenses blur what lies further out
_CAPTION_DROP = math.radians(12)  # from the line of sight to the top of the captions
_LOWEST_LINE = math.radians(32)  # and at most to their bottom: large ones rise to stay in view
_PANEL_LIFT = math.radians(8)  # and to a panel's bottom, which leaves the guide's face clear
_BOARD_GAP = math.radians(0.7)
_IN_VIEW = (math.radians(-38), math.radians(16))  # where captions may go to make way
_PAGE = math.radians(18)  # a taller board is being read
_DODGE_TIME = 0.12  # seconds
_SLACK = math.radians(8)  # the head turns this far before the text follows; text fixed to it sickens
_FOLLOW_TIME = 0.25  # seconds
_LAG_LIMIT = math.radians(30)
# The clearance covers what a guide moves in so many seconds, and so many metres that the text does.
_SURVEY_EVERY, _SWEEP = 0.06, 0.06
_QUICK_FRAME = 0.015  # seconds
_PROBE_ROWS = (-0.6, -0.2, 0.2, 0.6)
_PROBES = np.array([(x, y, -1.0) for x in np.linspace(-0.55, 0.55, 13) for y in _PROBE_ROWS])


class _Prompting:
    """Holds new words back for one quick frame: the frame in which a sentence begins has enough to do."""

    def __init__(self) -> None:
        self._time = -math.inf
        self._texts: list[str] = []
        self._shown: Sequence[Caption] = ()

    def shown(self, captions: Sequence[Caption], time: float) -> Sequence[Caption]:
        texts = [each.text for each in captions]
        if set(texts) <= set(self._texts) or not 0 < time - self._time < _QUICK_FRAME:
            self._shown = captions
        self._time, self._texts = time, texts
        return self._shown


class FloatingText:
    """It keeps its apparent size, and is always nearer than what it covers: eyes cannot fuse it otherwise."""

    def __init__(self) -> None:
        self._prompting = _Prompting()
        self._heading: Point | None = None
        self._time = -math.inf
        self._distance = _FARTHEST
        self._dodge = 0.0  # radians upwards, out of the way of boards
        self._surveyed: tuple[float, object, Point] = -math.inf, None, ORIGIN  # when, for what and where
        self._way_out, self._free = 0.0, math.inf  # as then found: the dodge, and the metres of clear space

    def cards(
        self,
        captions: Sequence[Caption],
        site_from_stage: Pose,
        frame: Frame,
        boards: Sequence[Card],
        ranges: Ranges,
    ) -> list[Card]:
        captions = self._prompting.shown(captions, frame.input.time)
        if not (captions or frame.panel):
            self._heading = None
            return []
        seconds = math.inf if self._heading is None else max(frame.input.time - self._time, 0.0)
        self._time = frame.input.time
        head, gaze = self._follow(frame, seconds)
        sharpness, style = pixels_per_radian(frame.views[0]), frame.caption_style
        usual = max(_EM, _LEAST_EM_PIXELS / sharpness)
        hung: list[tuple[Stack, float, Pose]] = []  # with the tangent of one pixel, and the aim at its middle
        setting = [each.text for each in captions], frame.panel, style, len(boards)
        due = self._is_due(frame.input.time, setting, site_from_stage @ gaze, afresh=seconds == math.inf)
        free = math.inf
        if captions:
            text, pixel = _fitted(captions, (site_from_stage @ head).inverse(), style, usual, sharpness)
            half = math.atan(text.height * pixel / 2)
            bottom = -min(_CAPTION_DROP + 2 * half, _LOWEST_LINE)
            if due:
                self._way_out, free = _dodge(
                    boards, gaze, math.atan(text.width * pixel / 2), bottom, 2 * half
                )
            self._dodge = self._way_out + (self._dodge - self._way_out) * math.exp(-seconds / _DODGE_TIME)
            hung.append((text, pixel, _tilted(gaze, bottom + self._dodge + half)))
        if frame.panel:
            em, room, pixel = _setting(usual, sharpness)
            down, across = (pixels := panel_card(frame.panel, em, room)).shape[:2]
            text = Stack((Piece(pixels, 0, down / 2),), across, down)
            hung.append((text, pixel, _tilted(gaze, _PANEL_LIFT + math.atan(down * pixel / 2))))
        if due:
            self._free = min(free, *(_free_depth(*each, site_from_stage, ranges) for each in hung))
        wanted = min(max(self._free * _CLEARANCE, _NEAREST), _FARTHEST)
        self._distance = wanted + min(self._distance - wanted, 0.0) * math.exp(-seconds / _RETREAT_TIME)
        return [self._card(piece, text, pixel, aim) for text, pixel, aim in hung for piece in text.pieces]

    def _is_due(self, time: float, setting: object, site_from_gaze: Pose, *, afresh: bool) -> bool:
        """Whether to look again for what is in the way. It costs as much as all else that is done here."""
        then, was, spot = self._surveyed
        ahead = site_from_gaze.apply((0.0, 0.0, -_FARTHEST))
        if afresh or not 0 < time - then < _SURVEY_EVERY or setting != was or math.dist(ahead, spot) > _SWEEP:
            self._surveyed = time, setting, ahead
            return True
        return False

    def _follow(self, frame: Frame, seconds: float) -> tuple[Pose, Pose]:
        """Upright poses between the eyes: one that looks where they do, and one that trails it."""
        left, right = frame.views[0].stage_from_eye, frame.views[-1].stage_from_eye
        looking = _unit(_mixed(left.looking, right.looking, 0.5))
        heading = self._heading or looking
        lag = math.dist(looking, heading)
        if lag > _SLACK:
            eased = _SLACK + (lag - _SLACK) * math.exp(-seconds / _FOLLOW_TIME)
            heading = _unit(_mixed(looking, heading, min(eased, _LAG_LIMIT) / lag))
        self._heading = heading
        between = _mixed(left.position, right.position, 0.5)
        return Pose(between, look_at(ORIGIN, looking).orientation), Pose(
            between, look_at(ORIGIN, heading).orientation
        )

    def _card(self, piece: Piece, text: Stack, pixel: float, aim: Pose) -> Card:
        metres, (down, across) = pixel * self._distance, piece.pixels.shape[:2]
        cosine, sine = math.cos(piece.turn) * metres / 2, math.sin(piece.turn) * metres / 2
        return Card(
            piece.pixels,
            aim.apply((piece.right * metres, (piece.up - text.height / 2) * metres, -self._distance)),
            rotate(aim.orientation, (across * cosine, -across * sine, 0.0)),
            rotate(aim.orientation, (down * sine, down * cosine, 0.0)),
        )


def _mixed(a: Point, b: Point, share: float) -> Point:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share


def _unit(vector: Point) -> Point:
    return _mixed(ORIGIN, vector, 1 / max(math.hypot(*vector), 1e-12))


def _fitted(
    captions: Sequence[Caption], head_from_site: Pose, style: CaptionStyle, usual: float, sharpness: float
) -> tuple[Stack, float]:
    """Rather than cover a face, enlarged text shrinks to its usual size; then the furthest speakers go."""
    scale = style.scale
    while True:
        em, room, pixel = _setting(usual * scale, sharpness)
        text = stack(captions, head_from_site, em, room, stark=style.high_contrast)
        if text.height * pixel <= _LOWEST_LINE:
            return text, pixel
        if scale > 1:
            scale = max(scale * _SHRINK, 1.0)
        elif spared := _least_needed(captions, head_from_site):
            captions = [each for each in captions if each is not spared]
        else:
            return text, pixel


def _least_needed(captions: Sequence[Caption], head_from_site: Pose) -> Caption | None:
    """None if only one speaker is left."""
    spoken = [(math.hypot(*head_from_site.apply(each.position)), each) for each in captions if each.position]
    minor = [(away, each) for away, each in spoken if each.minor and len(spoken) > 1]
    return max(minor, key=lambda pair: pair[0])[1] if minor else None


def _setting(angle: float, sharpness: float) -> tuple[int, int, float]:
    """For an em of that angle: the em and the longest line in painted pixels, and one pixel's angle."""
    em = max(_LEAST_PAINTED_EM, round(angle * sharpness))
    return em, round(em * min(_LINE_EMS, max(_WIDEST / angle, 8))), angle / em


def _tilted(gaze: Pose, pitch: float) -> Pose:
    return gaze @ Pose(orientation=yaw_pitch_rotation(0, pitch))


def _free_depth(text: Stack, pixel: float, aim: Pose, site_from_stage: Pose, ranges: Ranges) -> float:
    """How far along `aim` the text could hang without passing through the site or the floor."""
    site_from_aim, width, height = site_from_stage @ aim, text.width * pixel, text.height * pixel
    axes = [rotate(site_from_aim.orientation, axis) for axis in ((width, 0, 0), (0, height, 0), (0, 0, 1))]
    drop = -rotate(aim.orientation, (0, height * _PROBE_ROWS[0], -1))[1]  # the aim is upright
    floor = max(aim.position[1], 0.0) / max(drop, 1e-6) or math.inf
    return min(float(ranges(site_from_aim.position, _PROBES @ np.array(axes)).min()), floor)


def _dodge(
    boards: Sequence[Card], gaze: Pose, half_width: float, bottom: float, height: float
) -> tuple[float, float]:
    """How far captions of that angular size should rise, and the distance of any board that they still cover.

    They leave the view only for a menu's page, and never for a mere button.
    """
    gaze_from_stage, taken, distances = gaze.inverse(), [], []
    for board in boards:
        x, _, z = gaze_from_stage.apply(board.middle)
        if board.opacity <= 0 or z >= 0:
            continue
        corners = [gaze_from_stage.apply(corner) for corner in board.corners()]
        middle = math.atan2(x, -z)
        bearings = [middle + wrap_angle(math.atan2(x, -z) - middle) for x, _, z in corners]
        if min(bearings) < half_width and max(bearings) > -half_width:
            pitches = [math.atan2(y, -z) for _, y, z in corners]
            taken.append((min(pitches) - _BOARD_GAP, max(pitches) + _BOARD_GAP))
            distances.append(math.dist(board.middle, gaze.position))
    page = any(high - low > _PAGE for low, high in taken)
    level = clear_of(taken, bottom, height, (-math.pi / 2 if page else _IN_VIEW[0], _IN_VIEW[1]))
    covered = (
        away for (low, high), away in zip(taken, distances, strict=True) if low - height < level < high
    )
    return level - bottom, min(covered, default=math.inf)
