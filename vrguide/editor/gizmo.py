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
        turning = _gizmo.is_over(_gizmo.OPERATION.rotate_y)
        snap = _gizmo.Matrix3([_SNAP_DEG if turning else _SNAP] * 3) if imgui.get_io().key_ctrl else None
        view, projection = _as_gizmos(sight.eye_from_site), _as_gizmos(_projection(sight))
        moved = _gizmo.manipulate(
            view, projection, _ways(handle), _gizmo.MODE.world, self._matrix, None, snap
        )
        if moved:
            bench.held = self._read(bench, handle)
        was, self.using = self.using, _gizmo.is_using()
        if was and not self.using and bench.held:
            changing.put(bench, bench.held)
        return self.using or (enabled and _gizmo.is_over())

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


def _ways(handle: Handle) -> "imguizmo.im_guizmo.OPERATION":
    each = _gizmo.OPERATION
    ways = each.translate_x.value | each.translate_z.value
    ways |= 0 if handle.thing.kind in ON_FOOT else each.translate_y.value
    return each(ways | (0 if handle.yaw is None else each.rotate_y.value))


def _projection(sight: Sight) -> Floats:
    """The library expects OpenGL's usual depth, and not the renderer's reversed one."""
    across, up = (2 * sight.focal / side for side in sight.size)
    depth = (0, 0, (_FAR + _NEAR) / (_NEAR - _FAR), 2 * _FAR * _NEAR / (_NEAR - _FAR))
    return np.array([(across, 0, 0, 0), (0, up, 0, 0), depth, (0, 0, -1, 0)])


def _as_gizmos(matrix: Floats) -> "imguizmo.im_guizmo.Matrix16":
    return _gizmo.Matrix16(matrix.T.ravel().tolist())
