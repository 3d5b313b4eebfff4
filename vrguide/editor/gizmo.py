"""Arrows and a ring that move the selection along one axis, lift it off a surface, or turn it."""

import math
from dataclasses import replace

import numpy as np
from imgui_bundle import imgui, imguizmo

from vrguide.editor import changing
from vrguide.editor.bench import Bench
from vrguide.editor.camera import Sight
from vrguide.editor.style import em
from vrguide.editor.things import ON_FOOT, Handle
from vrguide.space import Floats, Pose, as_point, yaw_pitch_rotation

_gizmo = imguizmo.im_guizmo
_WAYS = _gizmo.OPERATION
_WITHOUT = ("activation", "guide", "corner", "edge")  # these are only ever dragged over the floor
_NEAR, _FAR = 0.1, 5000.0
_SNAP_DEG, _SNAP = 15.0, 0.25


class Gizmo:
    def __init__(self) -> None:
        self._matrix = _gizmo.Matrix16()
        self.using = False
        style = _gizmo.get_style()
        style.translation_line_thickness, style.translation_line_arrow_size = 3.5, 8
        style.rotation_line_thickness, style.center_circle_size = 3.5, 0
        _gizmo.allow_axis_flip(False)

    def show(self, bench: Bench, sight: Sight, *, enabled: bool) -> bool:
        """Gives whether it has the mouse."""
        handle = bench.handles.get(bench.selected)
        if handle is None or handle.thing.kind in _WITHOUT or sight.project(handle.position)[0, 2] <= _NEAR:
            self.using = False
            return False
        _gizmo.begin_frame()
        _gizmo.set_drawlist(imgui.get_window_draw_list())
        _gizmo.set_rect(*sight.corner, *sight.size)
        _gizmo.set_gizmo_size_clip_space(em(9) / sight.size[0])
        _gizmo.enable(enabled or self.using)
        if not self.using:
            self._matrix = _as_gizmos(Pose(handle.position, yaw_pitch_rotation(handle.yaw or 0.0)).matrix())
        view, projection = _as_gizmos(sight.eye_from_site), _as_gizmos(_projection(sight))
        over = False
        for way in _ways(handle):  # the Python binding cannot combine them in one call
            step = _SNAP_DEG if way == _WAYS.rotate_y else _SNAP
            snap = _gizmo.Matrix3([step] * 3) if imgui.get_io().key_ctrl else None
            _gizmo.push_id(way.value)
            if _gizmo.manipulate(view, projection, way, _gizmo.MODE.world, self._matrix, None, snap):
                bench.held = self._read(bench, handle)
            over |= _gizmo.is_over()
            _gizmo.pop_id()
        was, self.using = self.using, _gizmo.is_using_any()
        if was and not self.using and bench.held:
            changing.put(bench, bench.held)
        return self.using or (enabled and over)

    def _read(self, bench: Bench, handle: Handle) -> Handle:
        matrix = np.array(self._matrix.values, float).reshape(4, 4).T
        yaw = math.atan2(matrix[0, 2], matrix[2, 2])
        if handle.yaw is not None and abs(math.remainder(yaw - handle.yaw, math.tau)) > 1e-4:
            return replace(handle, yaw=yaw)
        position = matrix[:3, 3]
        if handle.thing.kind in ON_FOOT:
            position = bench.surfaces.draped(np.array([(position[0], handle.position[1], position[2])]), 0.6)[
                0
            ]
        return replace(handle, position=as_point(position))


def _ways(handle: Handle) -> list["imguizmo.im_guizmo.OPERATION"]:
    level = [_WAYS.translate_x, _WAYS.translate_z]
    upwards = [] if handle.thing.kind in ON_FOOT else [_WAYS.translate_y]
    return [*level, *upwards, *([] if handle.yaw is None else [_WAYS.rotate_y])]


def _projection(sight: Sight) -> Floats:
    """The library expects OpenGL's usual depth, and not the renderer's reversed one."""
    across, up = (2 * sight.focal / side for side in sight.size)
    depth = (0, 0, (_FAR + _NEAR) / (_NEAR - _FAR), 2 * _FAR * _NEAR / (_NEAR - _FAR))
    return np.array([(across, 0, 0, 0), (0, up, 0, 0), depth, (0, 0, -1, 0)])


def _as_gizmos(matrix: Floats) -> "imguizmo.im_guizmo.Matrix16":
    return _gizmo.Matrix16(matrix.T.ravel().tolist())
