"""`vrguide view`: one model, framed, in a neutral studio. Only drawing it needs OpenGL."""

import math
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

from vrguide.assets.clips import clip_duration, sample_clip
from vrguide.assets.model import Clip, Model, Node
from vrguide.assets.placement import bounds, drawn_triangles, model_from_nodes, rest_posture
from vrguide.assets.rigging import with_one_skin
from vrguide.cache import replacing
from vrguide.errors import InputError
from vrguide.frame import ActorPose, FieldOfView, Frame, FrameInput, Panel, Snapshot, View
from vrguide.space import ORIGIN, Floats, Point, Pose, as_point, rotation_matrices, yaw_pitch_rotation

if TYPE_CHECKING:
    from vrguide_devices.window_input import WindowInput

_SIZE = 2.0  # metres. Every model is scaled to this, for which shadows and the near plane are made
_HALF_FIELD = math.radians(15)  # of the picture's shorter side
_MARGIN = 1.1
_YAW, _PITCH = math.radians(25), math.radians(-15)
_FLAT = 0.3  # a model this much thinner than it is wide is shown square on, like a picture
_LONG = 2.0  # and one this much longer one way than the other, from its long side
_TURN_RATE = 0.006  # radians for each unit that the mouse moves
_KEY_TURN_RATE = 1.5  # radians a second
_ZOOM_STEP = 0.88
_DISTANCES = (0.1, 60.0)
_WINDOW_SIZE = (1280, 720)
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
_HELP = (
    ("Drag, arrows", "Turn"),
    ("Right drag", "Move"),
    ("Wheel", "Zoom"),
    ("R", "Frame it again"),
    ("F1", "Hide this"),
    ("Esc", "Close"),
)


def describe(model: Model) -> dict[str, Any]:
    """`bounds` are of the rest pose, with skins and default morph weights applied."""
    return {
        "triangles": drawn_triangles(model),
        "bounds": bounds(model).tolist(),
        "joints": len({joint for skin in model.skins for joint in skin.joints}),
        "morph_targets": len(model.morph_names),
        "animations": len(model.clips),
    }


@dataclass(frozen=True, slots=True)
class Orbit:
    """A camera that circles a point."""

    middle: Point
    yaw: float
    pitch: float
    distance: float

    @property
    def pose(self) -> Pose:
        return Pose(self.middle, yaw_pitch_rotation(self.yaw, self.pitch)) @ Pose((0.0, 0.0, self.distance))

    def steered(self, given: "WindowInput", seconds: float, height: int) -> "Orbit":
        right, down = given.motion
        held, middle = given.held, self.middle
        turn = _KEY_TURN_RATE * seconds
        yaw = self.yaw + turn * (("right" in held) - ("left" in held))
        pitch = self.pitch + turn * (("down" in held) - ("up" in held))
        if "mouse_left" in held:
            yaw, pitch = yaw - right * _TURN_RATE, pitch - down * _TURN_RATE
        elif held & {"mouse_right", "mouse_middle"}:
            step = 2 * self.distance * math.tan(_HALF_FIELD) / height
            middle = self.pose.apply((-right * step, down * step, -self.distance))
        distance = np.clip(self.distance * _ZOOM_STEP**given.scroll, *_DISTANCES)
        return Orbit(middle, yaw, float(np.clip(pitch, -math.pi / 2, math.pi / 2)), float(distance))


def framing(extent: Floats, size: tuple[int, int]) -> Orbit:
    """The nearest orbit from which a box of half size `extent` at the origin fits a picture of `size`."""
    wide, high, deep = extent
    yaw, pitch = _YAW, _PITCH
    if deep <= _FLAT * min(wide, high):
        yaw = pitch = 0.0
    elif wide > _LONG * deep:
        yaw = 0.0
    elif deep > _LONG * wide:
        yaw = _YAW - math.pi / 2
    signs = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
    corners = signs * extent @ rotation_matrices(yaw_pitch_rotation(yaw, pitch))
    field = _field(size)
    needed = np.abs(corners[:, :2]) * _MARGIN / np.tan([field.right, field.up]) + corners[:, 2:]
    return Orbit(ORIGIN, yaw, pitch, max(float(needed.max()), _DISTANCES[0]))


def save_picture(model: Model, path: Path, size: tuple[int, int] = _WINDOW_SIZE) -> None:
    if path.suffix.lower() not in _PICTURE_SUFFIXES:
        raise InputError(path, "this kind of picture cannot be written", "End the name in .png or .jpg.")
    image = Image.fromarray(picture(model, size))
    try:
        with replacing(path) as draft:
            image.save(draft)
    except OSError as error:
        cause = f"cannot write the picture ({error.strerror or error})"
        raise InputError(path, cause, "Choose a folder that exists and that you can write to.") from error


def picture(model: Model, size: tuple[int, int]) -> Any:
    """(height, width, 3) RGB of the rest pose."""
    from vrguide_devices.offscreen import Offscreen

    staged, extent = _staged(model)
    with Offscreen(*size) as screen:
        from vrguide.render.detail import STILL_LIFE
        from vrguide.render.lighting import STUDIO
        from vrguide.render.renderer import Renderer

        with Renderer(staged, {}, STUDIO, detail=STILL_LIFE) as renderer:
            eye = framing(extent, size).pose
            renderer.draw(Snapshot(0.0, Pose(), eye), _frame(0.0, eye, screen.framebuffer, size))
        return screen.read()


def show(model: Model, title: str) -> None:
    """Until the window is closed. Space goes through the clips, and then the rest pose."""
    from vrguide_devices.window import Window

    staged, extent = _staged(model)
    playable = staged.clips if drawn_triangles(staged) else ()
    puppets = {"model": with_one_skin(staged)} if playable else {}
    clips: list[Clip | None] = [*playable, None]
    with Window(title, _WINDOW_SIZE) as window:
        from vrguide.render.lighting import STUDIO
        from vrguide.render.renderer import Renderer

        with Renderer(Model((), ()) if puppets else staged, puppets, STUDIO) as renderer:
            orbit, helping = framing(extent, _WINDOW_SIZE), True
            began = previous = time.monotonic()
            while not (given := window.poll(0.0 if all(window.size) else 0.1)).closing:
                if given.pressed & {"escape", "q"}:
                    break
                now, size = time.monotonic(), window.size
                if not all(size):
                    continue
                if "space" in given.pressed:
                    clips, began = [*clips[1:], clips[0]], now
                if "f11" in given.pressed:
                    window.toggle_full_screen()
                helping ^= "f1" in given.pressed
                orbit = framing(extent, size) if "r" in given.pressed else orbit
                orbit, previous = orbit.steered(given, now - previous, size[1]), now
                actors = tuple(clip_pose(puppet, clips[0], now - began) for puppet in puppets.values())
                panel = _panel(title, clips) if helping else None
                frame = replace(_frame(now, orbit.pose, 0, size), panel=panel)
                renderer.draw(Snapshot(now, Pose(), orbit.pose, actors), frame)
                window.swap()


def clip_pose(puppet: Model, clip: Clip | None, seconds: float) -> ActorPose:
    """For a model from `with_one_skin`. The clip loops; None is the rest pose."""
    posture = (
        sample_clip(puppet, clip, seconds % (clip_duration(clip) or 1)) if clip else rest_posture(puppet)
    )
    joints = model_from_nodes(puppet, posture)[list(puppet.skins[0].joints)]
    weights = np.concatenate([np.zeros(0), *posture.morph_weights.values()])
    return ActorPose("model", "model", joints.astype(np.float32), weights.astype(np.float32))


def _staged(model: Model) -> tuple[Model, Floats]:
    """The model under a new root that centres and scales it, and its half size then.

    Only the finest level of detail is kept, and lights are put out.
    """
    nodes = [
        replace(
            node,
            parent=0 if node.parent is None else node.parent + 1,
            visible=node.visible and (node.draw_range is None or node.draw_range[0] <= 0),
            draw_range=None,
            light=None,
        )
        for node in model.nodes
    ]
    low, high = bounds(model)
    scale = _SIZE / (float((high - low).max()) or _SIZE)
    root = Node("studio", translation=as_point(-(low + high) / 2 * scale), scale=(scale, scale, scale))
    skins = tuple(replace(skin, joints=tuple(joint + 1 for joint in skin.joints)) for skin in model.skins)
    clips = tuple(
        replace(clip, channels=tuple(replace(channel, node=channel.node + 1) for channel in clip.channels))
        for clip in model.clips
    )
    return replace(model, nodes=(root, *nodes), skins=skins, clips=clips), (high - low) / 2 * scale


def _field(size: tuple[int, int]) -> FieldOfView:
    across, up = (math.atan(math.tan(_HALF_FIELD) * side / min(size)) for side in size)
    return FieldOfView(-across, across, up, -up)


def _frame(now: float, eye: Pose, framebuffer: int, size: tuple[int, int]) -> Frame:
    return Frame(FrameInput(now, eye), (View(eye, _field(size), framebuffer, (0, 0, *size)),))


def _panel(title: str, clips: list[Clip | None]) -> Panel:
    if len(clips) == 1:
        return Panel(title, _HELP)
    playing = (clips[0].name or "unnamed clip") if clips[0] else "rest pose"
    return Panel(title, (("Space", f"Next clip (now: {playing})"), *_HELP))
