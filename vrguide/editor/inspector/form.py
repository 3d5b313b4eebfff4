"""Labelled fields that write to the draft as they are changed. One spell in a field is one step to undo."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from imgui_bundle import imgui

from vrguide.editor import changing, landmarks
from vrguide.editor.bench import Bench
from vrguide.editor.desk.typist import Typist
from vrguide.editor.menus import shown_as
from vrguide.editor.style import DIM, em, tip
from vrguide.editor.things import Handle, Thing
from vrguide.site.names import column
from vrguide.space import FARTHEST, Point, as_point

_LABELS = 5.6  # ems
_CLAMPED = imgui.SliderFlags_.always_clamp


class Form:
    """For one thing. A `key` is that of a setting in its table."""

    def __init__(self, bench: Bench, typist: Typist, thing: Thing) -> None:
        self.bench, self._typist, self.thing = bench, typist, thing
        self._typed_id = ""

    def row(self, label: str, meaning: str = "") -> str:
        """Starts a line, and gives the id for its field."""
        imgui.align_text_to_frame_padding()
        imgui.text_colored(DIM, label)
        tip(meaning)
        imgui.same_line(em(_LABELS))
        imgui.set_next_item_width(-1)
        return f"##{label}"

    def done(self, label: str, meaning: str = "") -> None:
        landmarks.mark(f"field {label}")
        if imgui.is_item_deactivated():
            self._typist.leave()
        elif not imgui.is_item_active():
            tip(meaning)

    def write(self, key: str, value: object, label: str) -> None:
        with self.bench.editing(f"Change {label.lower()} of {self.thing.whole.name}", f"{self.thing} {key}"):
            self.bench.draft.set((*self.thing.keys, key), value)

    def slider(
        self, label: str, value: float, limits: tuple[float, float], shown: str, meaning: str = ""
    ) -> float | None:
        """The new value, if it was changed. A wide range is logarithmic."""
        wide = limits[1] > 30 * limits[0] > 0
        flags = _CLAMPED | (imgui.SliderFlags_.logarithmic if wide else 0)
        changed, value = imgui.slider_float(self.row(label, meaning), value, *limits, shown, flags)
        self.done(label, f"{meaning} Ctrl+click to type a number.".strip())
        return round(value, 3) if changed else None

    def number(
        self, label: str, key: str, value: float, limits: tuple[float, float], shown: str, meaning: str = ""
    ) -> None:
        if (new := self.slider(label, value, limits, shown, meaning)) is not None:
            self.write(key, new, label)

    def flag(self, label: str, key: str, value: bool, meaning: str) -> None:
        changed, value = imgui.checkbox(label, value)
        if changed:
            self.write(key, value, label)
        self.done(label, meaning)

    def colour(self, label: str, key: str, value: Point) -> None:
        changed, parts = imgui.color_edit3(self.row(label), list(value), imgui.ColorEditFlags_.display_hex)
        if changed:
            self.write(key, "#" + bytes(round(min(max(part, 0), 1) * 255) for part in parts).hex(), label)
        self.done(label)

    def pick(self, label: str, current: str, options: Iterable[str]) -> str | None:
        """`options` is read only while the list is open."""
        picked = None
        if imgui.begin_combo(self.row(label), shown_as(current), imgui.ComboFlags_.height_large):
            for option in options:
                if imgui.selectable(shown_as(option), option == current)[0] and option != current:
                    picked = option
            imgui.end_combo()
        return picked

    def choice(self, label: str, key: str, current: str, options: Iterable[str]) -> None:
        if picked := self.pick(label, current, options):
            self.write(key, picked, label)
            self.bench.draft.seal()

    def identity(self) -> None:
        """It is changed when she leaves the field, since half a name may be another's."""
        meaning = "Its name in the spreadsheet, in scripts and in links such as [the well](well)."
        name = imgui.input_text(self.row("Id", meaning), self.thing.owner)[1]
        if imgui.is_item_edited():
            self._typed_id = name
        if imgui.is_item_deactivated_after_edit():
            changing.rename(self.bench, self.thing, self._typed_id)
        self.done("Id", meaning)

    def cell(self, kind: str, lines: int = 1) -> None:
        """The thing's "title" or "text" in the spreadsheet, in the language that is shown."""
        bench, name = self.bench, self.thing.owner
        heading = column(kind, bench.language)
        text = self._typist.shown(f"{name} {heading}", bench.draft.cell(name, heading))
        if lines == 1:
            field = self.row(f"Title ({bench.language})")
            self._take_keys(kind)
            changed, text = imgui.input_text(field, text)
        else:
            imgui.text_colored(DIM, f"What the guide says ({bench.language})")
            self._take_keys(kind)
            size = -1, em(lines + 0.6)
            changed, text = imgui.input_text_multiline("##story", text, size, imgui.InputTextFlags_.word_wrap)
        if changed:
            write = partial(bench.draft.set_cell, name, heading)
            self._typist.type(
                f"{name} {heading}", f"Write the {kind} of {name}", text, write, imgui.get_time()
            )
        self.done(kind)

    def _take_keys(self, field: str) -> None:
        if self.bench.wanted_field == field:
            self.bench.wanted_field = None
            imgui.set_keyboard_focus_here()

    def placement(self, handle: Handle) -> None:
        """Its position; and its turn and scale, if it has them."""
        meaning = "Metres east, up and south. Drag a number, or double-click to type it."
        field = self.row("Position", meaning)
        changed, position = imgui.drag_float3(
            field, list(handle.position), 0.02, -FARTHEST, FARTHEST, "%.2f", _CLAMPED
        )
        self.done("Position", meaning)
        if changed:
            self.put(replace(handle, position=as_point(position)), "position")
        if handle.yaw is not None:
            degrees = math.degrees(math.remainder(handle.yaw, math.tau))
            if (
                turn := self.slider("Turn", degrees, (-180, 180), "%.0f°", "To the left, from south.")
            ) is not None:
                self.put(replace(handle, yaw=math.radians(turn)), "turn")
        if handle.scale is not None and (scale := self.slider("Scale", handle.scale, (0.001, 100), "%.3g ×")):
            self.put(replace(handle, scale=scale), "scale")

    def put(self, handle: Handle, field: str) -> None:
        changing.put(self.bench, handle, f"{handle.thing} {field}")


def buttons(labels: Sequence[str], meanings: Sequence[str]) -> int | None:
    """A line of equal buttons. Gives the place of the one that was pressed."""
    gap, pressed = imgui.get_style().item_spacing.x, None
    width = (imgui.get_content_region_avail().x - gap * (len(labels) - 1)) / len(labels)
    for at, (label, meaning) in enumerate(zip(labels, meanings, strict=True)):
        if at:
            imgui.same_line()
        pressed = at if imgui.button(label, (width, 0)) else pressed
        tip(meaning)
    return pressed
