"""The 3D view: the picture, all that is drawn over it, and its share of the mouse."""

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from vrguide.editor import landmarks, menus
from vrguide.editor.bench import Bench
from vrguide.editor.camera import Sight
from vrguide.editor.desk.running import Run
from vrguide.editor.gizmo import Gizmo
from vrguide.editor.pins import chip, draw_pins, pin_under, pins_in
from vrguide.editor.scene import Scene
from vrguide.editor.steering import Steering, walking
from vrguide.editor.style import BAD, DIM, GOOD, TEXT, WARN, Colour, em

_MOST_NOTES = 4


class View:
    def __init__(self, bench: Bench, scene: Scene, run: Run) -> None:
        self._bench, self._scene, self._run = bench, scene, run
        self._steering, self._gizmo = Steering(), Gizmo()
        self._looking = False
        self.advice = ""  # for the status line: what the mouse can do where it is

    def draw(self) -> None:
        """Fills the current window."""
        corner, room = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()
        self._place = (corner.x, corner.y), (max(int(room.x), 16), max(int(room.y), 16))
        hovered = imgui.is_window_hovered()
        landmarks.mark("view", (corner.x + room.x / 2, corner.y + room.y / 2))
        if self._run.active:
            self._play(hovered=hovered)
        else:
            self._edit(hovered=hovered)
        menus.add_here(self._bench)

    def _sight(self) -> Sight:
        return Sight(self._bench.camera.pose, *self._place)

    def _edit(self, *, hovered: bool) -> None:
        bench, mouse, steering = self._bench, imgui.get_io().mouse_pos, self._steering
        canvas, sight = imgui.get_window_draw_list(), self._sight()
        free = hovered and not (steering.busy or self._gizmo.using)
        under = pin_under(pins_in(bench, sight), mouse.x, mouse.y, bench.selected) if free else None
        canvas.channels_split(2)  # the gizmo must see the mouse first, but lies over the picture
        canvas.channels_set_current(1)
        taken = not steering.busy and self._gizmo.show(bench, sight, enabled=under is None)
        if steering.step(bench, sight, under, hovered=hovered and not taken):
            imgui.open_popup(menus.ADD_HERE)
        canvas.channels_set_current(0)
        sight = self._sight()
        self._scene.draw(sight, imgui.get_io().display_framebuffer_scale.x)
        self._show_picture(sight)
        canvas.channels_merge()
        pins = pins_in(bench, sight)
        marked = (bench.selected, steering.grip) if steering.grip else under and (under.thing, under.grip)
        draw_pins(bench, sight, pins, next((pin for pin in pins if (pin.thing, pin.grip) == marked), None))
        self._show_notes(sight, self._notes())
        if under:
            imgui.set_mouse_cursor(imgui.MouseCursor_.hand)
        self.advice = (
            "Drag it over any surface. Esc puts it back."
            if under or steering.grip
            else "Drag: circle   Right-drag: look   Wheel, W A S D: fly   Right-click: add   F1: all keys"
        )

    def _play(self, *, hovered: bool) -> None:
        bench, run, io = self._bench, self._run, imgui.get_io()
        touring, cast = run.touring, bench.cast
        self._looking = (self._looking or (hovered and any(io.mouse_clicked[:2]))) and any(io.mouse_down[:2])
        if touring:
            snapshot = run.step(io.delta_time, walking(looking=self._looking))
            sight = Sight(snapshot.listener, *self._place)
            self.advice = "You are the visitor.   Drag: look   W A S D: walk   Esc: back to editing"
        else:
            snapshot = run.step(io.delta_time)
            self._steering.step(bench, self._sight(), None, hovered=hovered)
            sight = self._sight()
            self.advice = "Drag: circle   Wheel, W A S D: fly   Esc: back to editing"
        self._scene.draw_visit(snapshot, cast, sight, io.display_framebuffer_scale.x)
        self._show_picture(sight)
        self._show_notes(
            sight, [(f"{icons.ICON_FA_PLAY}  {'Running' if touring else 'Playing'}. Esc stops.", GOOD)]
        )

    def _show_picture(self, sight: Sight) -> None:
        far_corner = np.add(sight.corner, sight.size).tolist()
        picture = imgui.ImTextureRef(self._scene.picture.texture)
        imgui.get_window_draw_list().add_image(picture, sight.corner, far_corner, (0, 1), (1, 0))

    def _notes(self) -> list[tuple[str, Colour]]:
        bench, world, warning = self._bench, self._bench.world, icons.ICON_FA_TRIANGLE_EXCLAMATION
        notes = [(f"{warning}  {trouble}", BAD) for trouble in self._scene.troubles]
        if bench.layers.route and (way := world.ways.value) and world.grounds.value:
            stops = f"{len(way.stops)} stop{'s' * (len(way.stops) != 1)}"
            notes.append((f"{icons.ICON_FA_ROUTE}  Tour “{bench.tour}”: {stops}, {way.metres:.0f} m", TEXT))
            if way.unreached:
                notes.append((f"{warning}  No way leads to {', '.join(way.unreached[:5])}", WARN))
        if bench.layers.evidence and not bench.site.evidence.parts:
            notes.append(("No part of the model is labelled with [[evidence]] in site.toml.", DIM))
        if world.grounds.busy:
            notes.append(("Finding the walkable ground...", DIM))
        return notes

    def _show_notes(self, sight: Sight, notes: list[tuple[str, Colour]]) -> None:
        left, top = sight.corner[0] + em(0.6), sight.corner[1] + em(0.6)
        for text, colour in notes[:_MOST_NOTES]:
            top += chip(text, left, top, colour, width=sight.size[0] - em(2)) + em(0.3)
