"""What passes between a rig, the visit, the renderer and the audio in one frame.

A rig tracks the head in its own space, the stage, whose floor is y = 0. The visit places the stage in the
site, so `site_from_eye = snapshot.site_from_stage @ view.stage_from_eye`.
"""

import math
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from vrguide.desk import DeskInput
from vrguide.evidence import Chip, Claim
from vrguide.optics import Lens, Picture
from vrguide.records import array_record, record
from vrguide.settings import CaptionStyle, Side
from vrguide.space import Floats, Point, Pose
from vrguide.talk import Hearing, Talk
from vrguide.utterance import Line, Utterance
from vrguide.wishes import Wish

EYE_HEIGHT = 1.62  # metres, for rigs that track no real head
NEAR = 0.05  # metres. Depth is reversed: 1 here, and 0 at infinity
VERTICAL_FIELD = math.radians(55)  # of a flat picture
WIDEST_FIELD = math.radians(105)  # beyond this, things at the sides look stretched
_MOST_ZOOM = 1.34  # a 4:3 picture just fills a 16:9 screen; cropping more would leave a keyhole


@record
class Intents:
    """What the visitor asks for with keys, mouse or controllers."""

    walk: tuple[float, float] = (0.0, 0.0)  # m/s, held: to her right and ahead of where she looks
    turn: float = 0.0  # radians to her left, once, about the head
    aim: Pose | None = None  # stage_from_pointer while she aims a teleport, along its -Z
    teleport: bool = False  # once: go to where `aim` lands
    wishes: tuple[Wish, ...] = ()  # once
    talking: bool = False  # held: the button for speaking to the guide


@dataclass(frozen=True, slots=True, eq=False)
class Hand:
    """A controller, a bare hand or the mouse, as it is in one frame. The foyer decides what it means."""

    side: Side
    kind: Literal["controller", "bare", "mouse"] = "controller"
    stage_from_aim: Pose | None = None  # points along its -Z; None while it is not tracked
    stage_from_grip: Pose | None = None
    select: float = 0.0  # 0 to 1: trigger, pinch or button
    squeeze: float = 0.0
    menu: bool = False  # held
    stick: tuple[float, float] = (0.0, 0.0)  # right and forward, -1 to 1
    joints: Floats | None = None  # (26, 4): place on the stage and radius, in XR_EXT_hand_tracking's order


@record
class FrameInput:
    time: float  # seconds since the visit began, at which this frame will be shown; never decreases
    stage_from_head: Pose | None  # None while tracking is lost
    intents: Intents = Intents()
    present: bool = True  # False while the headset is off or out of focus: the visit stands still
    utterances: tuple[Utterance, ...] = ()  # answers to earlier snapshots' `wanted`
    accuracy: float | None = None  # metres. If given, the rig knows where she is: its stage is the site
    hands: tuple[Hand, ...] = ()  # those that are switched on or seen
    worn: bool | None = None  # None if the rig cannot tell whether the headset is on a head
    recentred: bool = False  # once: the stage has been moved under her, and this head pose is in the new one
    desk: DeskInput | None = None  # only from a window
    hearing: Hearing = Hearing()


@dataclass(frozen=True, slots=True)
class FieldOfView:
    """Radians from the line of sight, as in OpenXR: `left` and `down` are usually negative."""

    left: float
    right: float
    up: float
    down: float


def field_of_view(width: int, height: int) -> FieldOfView:
    """Square pixels, for a window or video of any shape."""
    half_width = min(math.tan(VERTICAL_FIELD / 2) * width / height, math.tan(WIDEST_FIELD / 2))
    sideways, upwards = math.atan(half_width), math.atan(half_width * height / width)
    return FieldOfView(-sideways, sideways, upwards, -upwards)


@dataclass(frozen=True, slots=True)
class View:
    """One eye's picture, and the place where the renderer must leave it."""

    stage_from_eye: Pose
    field: FieldOfView
    framebuffer: int  # an OpenGL name; 0 is the window
    viewport: tuple[int, int, int, int]  # x, y, width, height; all views of a frame have one size
    linear: bool = False  # True if the target holds linear light and not sRGB-encoded values
    depth: bool = False  # True if the framebuffer has a depth attachment, to be filled


@dataclass(frozen=True, slots=True)
class Panel:
    """Text over the picture, such as help: a title and rows of two columns."""

    title: str
    rows: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Backdrop:
    """The real world behind a frame's one view, whose eye is the camera and whose `field` is ignored."""

    picture: Picture | None
    lens: Lens  # for any capture size
    then: float = 1.0  # 0 to 1: how much the scenery shows
    people: bool = True


def fit_picture(picture: tuple[int, int], screen: tuple[int, int]) -> tuple[float, float, float]:
    """The left, top and scale of a camera's picture: centred, and filling the screen if shapes allow."""
    least, most = sorted((screen[0] / picture[0], screen[1] / picture[1]))
    scale = min(most, least * _MOST_ZOOM)
    return (screen[0] - picture[0] * scale) / 2, (screen[1] - picture[1] * scale) / 2, scale


@dataclass(frozen=True, slots=True, eq=False)
class Sprite:
    """An image on a flat screen, pixel for pixel. Keep its array and never change it: it is uploaded once."""

    pixels: NDArray[np.uint8]  # (H, W, 4) sRGB, not premultiplied
    left: int
    top: int  # from the top of the view
    clip: tuple[int, int, int, int] | None = None  # left, top, width and height of all that it may cover


@dataclass(frozen=True, slots=True)
class Pointer:
    """A finger, or the mouse and its left button."""

    position: tuple[float, float] = (0.0, 0.0)  # pixels from the top left corner of the window
    held: bool = False
    pressed: bool = False  # once: it has just come down, at `position`


@dataclass(frozen=True, slots=True, eq=False)
class Board:
    """An image that stands on the stage, over the site. Keep its array and never change it."""

    pixels: NDArray[np.uint8]  # (H, W, 4) sRGB, not premultiplied
    stage_from_board: Pose  # of its middle; it faces +Z, with +Y up
    width: float  # metres
    opacity: float = 1.0


@dataclass(frozen=True, slots=True)
class Beam:
    """A pointer's ray on the stage, with a dot at its end."""

    start: Point | None  # None: the dot alone, as for gaze
    end: Point
    lit: bool = False  # it is on something that can be chosen
    dwell: float = 0.0  # 0 to 1: how much of a ring round the dot is filled


@dataclass(frozen=True, slots=True)
class Pulse:
    """A controller's buzz."""

    side: Side
    strength: float  # 0 to 1
    seconds: float


@record
class Frame:
    input: FrameInput
    views: tuple[View, ...]  # none if nothing is to be drawn, else one or two
    panel: Panel | None = None
    backdrop: Backdrop | None = None
    sprites: tuple[Sprite, ...] = ()  # over a single view, first to last, and under its captions
    boards: tuple[Board, ...] = ()  # first to last
    beams: tuple[Beam, ...] = ()
    caption_style: CaptionStyle = CaptionStyle()
    legend: tuple[Chip, ...] = ()  # with one, scenery and captions show how well each thing is known
    mono: bool = False  # both ears are to hear the same
    choosing: bool = False  # a menu is open, so from `end_frame` on a window's mouse points and does not look
    draft: str | None = None  # what a text field holds, while the keys are to write in it
    turn_head_to: Pose | None = None  # once: from `end_frame` on, a window's head is this, and at rest
    pulses: tuple[Pulse, ...] = ()  # for the rig to give at `end_frame`
    see_through: bool = False  # the rig shows the real world wherever the views' premultiplied alpha lets it


class Rig(Protocol):
    """A headset, a window or a replay: the only thing that differs between modes."""

    def begin_frame(self) -> Frame | None:
        """Waits for the next frame. None ends the visit."""

    def end_frame(self, frame: Frame) -> None: ...


@array_record
class ActorPose:
    actor: str
    model: str  # a key of the models that the renderer was given
    site_from_joint: Floats  # (J, 4, 4) float32, for the joints of the model's first skin, in its order
    morph_weights: Floats  # (M,) float32, in the order of the model's `morph_names`
    texture: str = ""  # one of the model's swaps, or empty for its own materials


@record
class Voice:
    """Speech that sounds now. Sound follows the timeline and never drives it."""

    id: str  # unique to this saying of the line
    utterance: Utterance
    elapsed: float  # seconds of the utterance already spoken
    position: Point  # the speaker's mouth, in the site
    facing: Point
    muffling: float = 0.0  # 0 in plain view to 1 behind a stone wall; the mixer smooths changes


@dataclass(frozen=True, slots=True, eq=False)
class Clip:
    """An effect or a loop. Keep it and never change it: it is uploaded once."""

    samples: NDArray[np.int16]  # mono
    rate: int


@record
class Sound:
    """A clip that sounds now. It plays once for each `id`, and dies away when snapshots cease to list it."""

    id: str
    clip: Clip
    elapsed: float  # seconds since it began
    position: Point | None = None  # in the site. None: a loop is all round her, and an effect is ahead
    gain: float = 1.0  # of amplitude, up to 4. At 1 and within `radius`, it is as loud as a voice at 1 m
    radius: float = 1.0  # metres. Beyond, it falls by 6 dB for each doubling of distance
    loop: bool = False
    speed: float = 1.0  # 0.5 to 2; it changes the pitch too
    muffling: float = 0.0  # as for a voice
    ducks: bool = True  # it is turned down while speech is heard


@dataclass(frozen=True, slots=True)
class Room:
    """How the place where she stands reverberates. The mixer blends from one to the next."""

    decay: float = 1.0  # seconds to fall by 60 dB, 0.1 to 20
    level: float = 0.0  # 0 for none, to 1 for a bare stone vault
    brightness: float = 0.7  # the treble's decay as a share of `decay`, 0.1 to 1: wood 0.5, stone 0.8
    size: float = 8.0  # metres across, which delays the first echoes


@record
class Caption:
    speaker: str
    text: str
    position: Point | None = None  # the speaker's mouth, in the site
    claims: tuple[Claim, ...] = ()  # the evidence for it
    chips: tuple[Chip, ...] = ()  # under the text. The renderer makes them of the claims
    minor: bool = False  # it may be left out where there is too little room; the guide's never is


@dataclass(frozen=True, slots=True, eq=False)
class TeleportAim:
    arc: Floats  # (N, 3) in the site, from the pointer to where it lands
    allowed: bool


@record
class Snapshot:
    time: float
    site_from_stage: Pose
    listener: Pose  # site_from_head
    actors: tuple[ActorPose, ...] = ()
    voices: tuple[Voice, ...] = ()
    captions: tuple[Caption, ...] = ()
    aim: TeleportAim | None = None
    fade: float = 0.0  # 1 is black
    vignette: float = 0.0  # 0 to 1: how far the edges of the view close in while she glides
    wanted: tuple[Line, ...] = ()  # speech that the visit newly needs; each line is asked for once
    talk: Talk = Talk()
    sounds: tuple[Sound, ...] = ()
    room: Room = Room()
