"""What the mouse and the keys do in the view."""

import math
from dataclasses import dataclass

import numpy as np
from imgui_bundle import imgui

from vrguide.editor import changing
from vrguide.editor.bench import Bench
from vrguide.editor.camera import Sight
from vrguide.editor.desk.running import Steer
from vrguide.editor.dragging import Drag
from vrguide.editor.pins import Pin
from vrguide.editor.things import Thing
from vrguide.space import Point, as_point, flat_distance, rotate

_LEFT, _RIGHT, _MIDDLE = 0, 1, 2
_CLICK = 4.0  # pixels that the mouse may slip in a click
_TURN = 0.005  # radians for each pixel
_KEY_TURN, _WALK, _HURRY = 1.5, 1.6, 3.0  # radians and metres a second, and the factor for Shift
_LONGEST_STEP = 0.25  # seconds
_NOTCH = 0.18  # of the way to what is under the mouse
_NOWHERE = 12.0  # metres to the pivot where the mouse is over the sky
_BODY_RADIUS, _BODY_HEIGHT = 0.3, 1.8
_DRAG_STEP = "drag in the view"
_K = imgui.Key


@dataclass(slots=True)
class _Press:
    button: int
    at: tuple[float, float]
    pin: Pin | None
    pivot: Point
    moved: bool = False


class Steering:
    def __init__(self) -> None:
        self._press: _Press | None = None
        self._drag: Drag | None = None
        self.grip = ""  # of the pin that is being dragged

    @property
    def busy(self) -> bool:
        return self._press is not None

    def step(self, bench: Bench, sight: Sight, pin: Pin | None, *, hovered: bool) -> bool:
        """Gives whether she has asked for the menu of things to add."""
        io, mouse = imgui.get_io(), _mouse()
        if not bench.wanted_field:
            _fly(bench)
        if hovered and io.mouse_wheel:
            way = np.subtract(_pivot(bench, sight), sight.pose.position)
            length = max(float(np.linalg.norm(way)), 1e-6)
            bench.camera = bench.camera.shifted(way / length * max(length * _NOTCH, 0.3) * io.mouse_wheel)
        if hovered and self._press is None:
            self._begin(bench, sight, pin)
        if (press := self._press) is None:
            return False
        if imgui.is_key_pressed(_K.escape):
            self._finish(bench)
            return False
        press.moved |= math.dist(mouse, press.at) > _CLICK
        if press.moved:
            self._move(bench, sight, press)
        if imgui.is_mouse_down(press.button):
            return False
        if bench.held:
            changing.put(bench, bench.held, _DRAG_STEP)
        elif not (press.moved or press.pin):
            _click(bench, sight, selecting=press.button == _LEFT)
        if not press.moved and io.mouse_clicked_last_count[_LEFT] == 2 and press.button == _LEFT:
            bench.camera = bench.camera.framing(press.pivot, 6, bench.surfaces)
        self._finish(bench)
        return press.button == _RIGHT and not press.moved

    def _begin(self, bench: Bench, sight: Sight, pin: Pin | None) -> None:
        button = next(filter(imgui.is_mouse_clicked, (_LEFT, _RIGHT, _MIDDLE)), None)
        if button is None:
            return
        if (
            imgui.get_io().want_text_input and button != _LEFT
        ):  # or the keys that fly would write in the field
            imgui.internal.clear_active_id()
        self._press = _Press(button, _mouse(), pin if button == _LEFT else None, _pivot(bench, sight))
        if self._press.pin:
            bench.selected = self._press.pin.thing

    def _finish(self, bench: Bench) -> None:
        self._press = self._drag = bench.held = None
        self.grip = ""
        bench.draft.seal()

    def _move(self, bench: Bench, sight: Sight, press: _Press) -> None:
        io = imgui.get_io()
        across, down = io.mouse_delta.x, io.mouse_delta.y
        if press.pin:
            self._pull(bench, sight, press.pin, press.at)
        elif press.button == _MIDDLE or io.key_shift:
            metres = math.dist(press.pivot, bench.camera.position) / sight.focal
            slide = rotate(bench.camera.pose.orientation, (-across * metres, down * metres, 0.0))
            bench.camera = bench.camera.shifted(slide)
        elif press.button == _RIGHT:
            bench.camera = bench.camera.turned(-across * _TURN, -down * _TURN)
        else:
            bench.camera = bench.camera.orbited(press.pivot, -across * _TURN, -down * _TURN)

    def _pull(self, bench: Bench, sight: Sight, pin: Pin, grasped: tuple[float, float]) -> None:
        if self._drag is None and pin.grip == "side":
            changing.add_corner(bench, pin.thing, pin.point, _DRAG_STEP)
        if bench.selected not in bench.handles:  # undone, or removed by another program, in mid-drag
            return
        if self._drag is None:
            bench.held, self.grip = bench.handles[bench.selected], pin.grip
            offset = pin.at[0] - grasped[0], pin.at[1] - grasped[1]
            self._drag = Drag.of(bench.held, pin.grip, offset, bench.surfaces)
        bench.held = self._drag.to(*_mouse(), sight, bench.surfaces) or bench.held


def _mouse() -> tuple[float, float]:
    place = imgui.get_io().mouse_pos
    return place.x, place.y


def _pivot(bench: Bench, sight: Sight) -> Point:
    eye, way = sight.pose.position, sight.ray(*_mouse())
    return bench.surfaces.hit(eye, way) or as_point(np.add(eye, np.multiply(way, _NOWHERE)))


def _click(bench: Bench, sight: Sight, *, selecting: bool) -> None:
    """Puts the cursor there. A click on a person or an object also selects that."""
    eye, way = sight.pose.position, sight.ray(*_mouse())
    hit = bench.surfaces.hit(eye, way)
    reach = math.dist(eye, hit) if hit else math.inf
    for thing, handle in bench.handles.items() if selecting else ():
        if thing.kind == "character":
            middle = np.add(handle.position, (0, _BODY_HEIGHT / 2, 0))
            along = float((middle - eye) @ way)
            passing = as_point(np.add(eye, np.multiply(way, along)))
            upright = abs(passing[1] - middle[1]) < _BODY_HEIGHT / 2
            if 0 < along < reach and upright and flat_distance(passing, handle.position) < _BODY_RADIUS:
                bench.selected = thing
                return
    bench.cursor = hit or bench.cursor
    if selecting and (name := bench.surfaces.owner(eye, way)):
        bench.selected = Thing("object", name)


def _axis(more: tuple[imgui.Key, ...], less: tuple[imgui.Key, ...]) -> float:
    io = imgui.get_io()
    if io.want_text_input or io.key_ctrl or imgui.is_popup_open("", imgui.PopupFlags_.any_popup):
        return 0.0
    return any(map(imgui.is_key_down, more)) - any(map(imgui.is_key_down, less))


def _keys() -> tuple[float, float, float, float]:
    """Right, up, ahead and turning left, each from -1 to 1."""
    return (
        _axis((_K.d,), (_K.a,)),
        _axis((_K.e, _K.page_up), (_K.q, _K.page_down)),
        _axis((_K.w, _K.up_arrow), (_K.s, _K.down_arrow)),
        _axis((_K.left_arrow,), (_K.right_arrow,)),
    )


def _fly(bench: Bench) -> None:
    """The higher above the ground, the faster."""
    *way, turn = _keys()
    if any(way) or turn:
        io, camera = imgui.get_io(), bench.camera
        seconds = min(io.delta_time, _LONGEST_STEP)
        floor = bench.surfaces.below(camera.position) or bench.cursor
        speed = min(3 + abs(camera.position[1] - floor[1]), 100) * (_HURRY if io.key_shift else 1)
        bench.camera = camera.flown(*(each * speed * seconds for each in way)).turned(
            turn * _KEY_TURN * seconds, 0
        )
        bench.wake()


def walking(*, looking: bool) -> Steer:
    """The visitor's steps in a run. While she is `looking`, the mouse turns her head."""
    io = imgui.get_io()
    right, _, ahead, turn = _keys()
    speed = _WALK * (2 if io.key_shift else 1) / max(math.hypot(right, ahead), 1)
    across, down = (io.mouse_delta.x * _TURN, io.mouse_delta.y * _TURN) if looking else (0.0, 0.0)
    turn *= _KEY_TURN * min(io.delta_time, _LONGEST_STEP)
    return Steer((right * speed, ahead * speed), turn - across, -down)
