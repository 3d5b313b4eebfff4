"""A script's blocks on a timeline: lanes for actors, bars for behaviours and marks for sync points."""

import math
from dataclasses import dataclass

from imgui_bundle import ImVec2, imgui

from vrguide.bml.readers.expressions import POINTS
from vrguide.editor import style
from vrguide.editor.desk.script_text import split_time
from vrguide.editor.desk.scripting import Scripting
from vrguide.editor.desk.timing import Bar, TimedBlock, Timing
from vrguide.editor.landmarks import mark
from vrguide.editor.panels import widgets
from vrguide.editor.style import Colour, em, packed

_STEPS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300)  # seconds between the ruler's marks
_GRID = 0.05  # seconds to which a drag is rounded
_MOST_ZOOM = 40.0
_PHASES = {*POINTS.values()}


@dataclass(slots=True)
class _Drag:
    block: str
    behaviour: str | None
    seconds: float = 0.0
    tie: str | None = None


class Timeline:
    def __init__(self, scripting: Scripting) -> None:
        self._scripting = scripting
        self._zoom, self._first = 1.0, 0.0  # and the time at the left edge
        self._left, self._scale = 0.0, 1.0  # the pixel of that time, and pixels a second
        self._drag: _Drag | None = None
        self._dropped: tuple[_Drag, Timing | None] | None = None  # it shows until that timing is renewed
        self._tops: dict[str, float] = {}  # of each block, on the screen

    def fit(self) -> None:
        self._zoom, self._first = 1.0, 0.0

    def draw(self, timing: Timing, cast: list[str], playhead: float | None) -> None:
        if self._dropped and (self._dropped[1] is not timing or self._scripting.timed):
            self._dropped = None
        draw, corner = imgui.get_window_draw_list(), imgui.get_cursor_screen_pos()
        low, size = imgui.get_window_pos(), imgui.get_window_size()
        right, bottom, ruler = corner.x + imgui.get_content_region_avail().x, low.y + size.y, low.y + em(1.3)
        self._left = corner.x + em(4.6)
        self._navigate(max(timing.length * 1.03, 2.0), right - self._left - em(0.4), playhead)
        self._draw_ruler(low.y, ruler, right, bottom)
        y, self._tops = corner.y + em(1.5), {}
        imgui.push_clip_rect((corner.x, ruler), (right, bottom), True)
        for actor, tracks in timing.lanes().items():
            colour = widgets.actor_colour(actor, cast)
            draw.add_text((corner.x + em(0.5), y + em(0.1)), packed(colour), _cut(actor, em(4)))
            imgui.push_clip_rect((self._left - em(0.3), ruler), (right, bottom), True)
            for track in tracks:
                y += max([self._draw_block(block, y, colour) for block in track]) + em(0.25)
            imgui.pop_clip_rect()
            draw.add_line((corner.x, y), (right, y), packed(style.DIM, 0.2))
            y += em(0.3)
        imgui.pop_clip_rect()
        imgui.push_clip_rect((self._left - em(0.3), low.y), (right, bottom), True)
        self._draw_tie(timing, ruler, bottom)
        if playhead is not None:
            draw.add_line((self._x(playhead), low.y), (self._x(playhead), bottom), packed(style.TEXT), 2)
        imgui.pop_clip_rect()
        imgui.set_cursor_screen_pos((corner.x, y))
        imgui.dummy((1, 1))

    def _x(self, time: float) -> float:
        return self._left + (time - self._first) * self._scale

    def _navigate(self, length: float, width: float, playhead: float | None) -> None:
        io, width = imgui.get_io(), max(width, 1.0)
        if imgui.is_window_hovered(imgui.HoveredFlags_.allow_when_blocked_by_active_item):
            if io.key_ctrl and io.mouse_wheel:
                under = self._first + (io.mouse_pos.x - self._left) / self._scale
                self._zoom = min(max(self._zoom * 1.3**io.mouse_wheel, 1.0), _MOST_ZOOM)
                self._first = under - (io.mouse_pos.x - self._left) * length / (width * self._zoom)
            sideways = io.mouse_wheel_h + (io.mouse_wheel if io.key_shift else 0)
            held = (
                imgui.is_mouse_down(1)
                or imgui.is_mouse_down(2)
                or (imgui.is_mouse_down(0) and not self._drag)
            )
            self._first -= (sideways * em(3) + (io.mouse_delta.x if held else 0)) / self._scale
        self._scale, shown = width * self._zoom / length, length / self._zoom
        if playhead is not None and not self._first <= playhead <= self._first + shown:
            self._first = playhead
        self._first = min(max(self._first, 0.0), length - shown)

    def _draw_ruler(self, top: float, ruler: float, right: float, bottom: float) -> None:
        draw = imgui.get_window_draw_list()
        step = next((each for each in _STEPS if each * self._scale >= em(3)), _STEPS[-1])
        count = math.ceil(self._first / step)
        while (x := self._x(count * step)) < right:
            draw.add_line((x, ruler - em(0.9)), (x, bottom), packed(style.DIM, 0.13))
            draw.add_text(
                imgui.get_font(),
                em(0.85),
                (x + em(0.2), top + em(0.25)),
                packed(style.DIM),
                f"{count * step:g} s",
            )
            count += 1

    def _draw_block(self, block: TimedBlock, top: float, colour: Colour) -> float:
        """Gives its height."""
        scripting, draw, rows = self._scripting, imgui.get_window_draw_list(), block.rows()
        moved = self._moved(block.id, None)
        left, height = self._x(block.start + moved), em(1.1) + em(1.15) * len(rows)
        right, self._tops[block.id] = max(self._x(block.end + moved) - 1, left + em(0.6)), top
        written, chosen = scripting.script.block(block.id), block.id == scripting.chosen
        faulty = written is not None and bool(scripting.problems_of(written))
        imgui.push_id(block.id)
        imgui.set_cursor_screen_pos((left, top))
        imgui.set_next_item_allow_overlap()
        imgui.invisible_button("block", (right - left, height))
        mark(f"script.block.{block.id}", ((left + right) / 2, top + em(0.5)))
        self._handle(block, None, f"{block.id}: {block.start:.1f} to {block.end:.1f} s")
        draw.add_rect_filled((left, top), (right, top + height), packed(colour, 0.24 if chosen else 0.13), 3)
        edge = packed(style.TEXT) if chosen else packed(style.BAD) if faulty else packed(colour, 0.45)
        draw.add_rect((left, top), (right, top + height), edge, 3)
        _label(ImVec2(left + 3, top + 1), right, block.id, style.BAD if faulty else colour)
        for number, row in enumerate(rows):
            for bar in row:
                self._draw_bar(block, bar, top + em(1.05 + 1.15 * number), colour)
        imgui.pop_id()
        return height

    def _draw_bar(self, block: TimedBlock, bar: Bar, top: float, colour: Colour) -> None:
        draw, moved = (
            imgui.get_window_draw_list(),
            self._moved(block.id, None) + self._moved(block.id, bar.id),
        )
        left, bottom = self._x(bar.start + moved) + 1, top + em(1.05)
        right, speaks = max(self._x(bar.end + moved) - 2, left + em(0.35)), bar.element == "speech"
        imgui.set_cursor_screen_pos((left, top))
        imgui.invisible_button(f"bar {bar.id}", (right - left, bottom - top))
        mark(f"script.bar.{block.id}.{bar.id}")
        points = "\n".join(f"{time:6.2f} s   {bar.id}:{point}" for point, time in bar.points.items())
        self._handle(block, bar.id, f"<{bar.element}> {bar.label}\n\n{points}")
        lit = 0.15 * imgui.is_item_hovered()
        draw.add_rect_filled((left, top), (right, bottom), packed(colour, (0.85 if speaks else 0.3) + lit), 2)
        _label(ImVec2(left + 3, top), right, bar.label, style.INK if speaks else style.TEXT)
        for point, time in bar.points.items():
            x, size = self._x(time + moved), em(0.22)
            if point in ("stroke", "attackPeak") or point not in _PHASES:
                draw.add_ngon_filled((x, bottom - 1), size + 1.5, packed(style.INK), 4)
                draw.add_ngon_filled((x, bottom - 1), size, packed(style.TEXT), 4)
            elif point not in ("start", "end"):
                draw.add_line((x, bottom - size), (x, bottom), packed(style.TEXT, 0.8))

    def _moved(self, block: str, behaviour: str | None) -> float:
        drag = self._drag or (self._dropped[0] if self._dropped else None)
        return drag.seconds if drag and (drag.block, drag.behaviour) == (block, behaviour) else 0.0

    def _handle(self, block: TimedBlock, behaviour: str | None, tip: str) -> None:
        """The mouse on the last item. A behaviour is dragged only in the chosen block."""
        scripting = self._scripting
        if imgui.is_item_activated():
            self._drag = _Drag(block.id, behaviour if scripting.chosen == block.id else None)
            scripting.chosen = block.id
        if (drag := self._drag) is None:
            style.tip(tip)
        elif imgui.is_item_active() and scripting.block and (pixels := imgui.get_mouse_drag_delta().x):
            drag.seconds, drag.tie = max(round(pixels / self._scale / _GRID) * _GRID, -block.end), None
            if drag.behaviour is None:
                self._snap(drag, block)
            imgui.set_tooltip(f"At {drag.tie}" if drag.tie else f"{drag.seconds:+.2f} s")
        elif imgui.is_item_deactivated():
            self._drag, self._dropped = None, (drag, scripting.timing) if drag.seconds else self._dropped
            if drag.behaviour and drag.seconds:
                scripting.move_behaviour(drag.behaviour, drag.seconds)
            elif drag.seconds:
                scripting.move_block(drag.seconds, drag.tie)

    def _snap(self, drag: _Drag, block: TimedBlock) -> None:
        """Onto a sync point that is near, unless Alt is held."""
        start, ties = block.start + drag.seconds, self._scripting.ties()
        near = min(ties, key=lambda name: abs(ties[name] - start), default=None)
        if near and abs(ties[near] - start) * self._scale < em(0.35) and not imgui.get_io().key_alt:
            drag.seconds, drag.tie = ties[near] - block.start, near
        else:
            drag.seconds = max(drag.seconds, -block.start)

    def _draw_tie(self, timing: Timing, ruler: float, bottom: float) -> None:
        """From the sync point that the chosen block waits for."""
        written, draw = self._scripting.block, imgui.get_window_draw_list()
        point = (self._drag and self._drag.tie) or (split_time(written.time)[0] if written else "")
        time, owner = timing.points().get(point), point.partition(":")[0]
        if written and written.id in self._tops and time is not None:
            x, colour = self._x(time), packed(style.TEXT, 0.9)
            ends = [min(max(self._tops[name] + em(0.5), ruler), bottom) for name in (owner, written.id)]
            start = self._x(timing.blocks[written.id].start + self._moved(written.id, None))
            draw.add_line((x, ends[0]), (x, ends[1]), colour, 1.5)
            draw.add_line((x, ends[1]), (start, ends[1]), colour, 1.5)
            draw.add_circle_filled((x, ends[0]), em(0.22), colour)


def _cut(text: str, width: float) -> str:
    text = text[:200]
    if (whole := imgui.calc_text_size(text).x) <= width:
        return text
    kept = text[: max(int(len(text) * (width - em(0.8)) / whole), 0)].rstrip()
    return f"{kept}…" if len(kept) > 1 else ""


def _label(corner: ImVec2, right: float, text: str, colour: Colour) -> None:
    imgui.push_font(None, style.FONT_SIZE * 0.88)
    imgui.get_window_draw_list().add_text(corner, packed(colour), _cut(text, right - corner.x - 1))
    imgui.pop_font()
