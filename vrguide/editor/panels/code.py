"""A text field whose XML is coloured. imgui's own letters are made clear, and ours are drawn under them."""

from collections.abc import Iterable

from imgui_bundle import ImVec2, imgui

from vrguide.editor import style
from vrguide.editor.desk.markup import Ink, Stretches, inked
from vrguide.editor.kept import Kept
from vrguide.editor.panels.widgets import WELL
from vrguide.editor.style import Colour, em, packed, rgb

INKS: dict[Ink, Colour] = {
    "text": style.TEXT,
    "tag": rgb(0x7DB8F5),
    "attribute": rgb(0xC9A6F0),
    "value": rgb(0x9BD6A0),
    "comment": rgb(0x848E9C),
    "punctuation": style.DIM,
}
_CLEAR = rgb(0, 0)
_LONGEST_INKED = 200_000  # characters


class CodeField:
    """The field is as large as its text, inside a window that scrolls both ways after the caret."""

    def __init__(self, label: str, hint: str = "") -> None:
        self.show_line = 0  # it scrolls there once
        self._label, self._hint = label, hint
        self._lines, self._width = Kept[list[Stretches]](), Kept[float]()
        self._caret = self._followed = -1  # bytes

    def draw(self, text: str, size: ImVec2, faulty: Iterable[int] = ()) -> tuple[bool, str]:
        """The `faulty` lines, counted from 1, are marked. The field stays imgui's last item."""
        with style.mono():
            if len(text) > _LONGEST_INKED:
                return imgui.input_text_multiline(self._label, text, size)
            imgui.begin_group()
            imgui.push_style_color(imgui.Col_.child_bg, WELL)
            imgui.begin_child(self._label, size, 0, imgui.WindowFlags_.horizontal_scrollbar)
            imgui.pop_style_color()
            corner = imgui.get_cursor_screen_pos() + imgui.get_style().frame_padding
            changed, text = self._edit(text)
            self._paint(text, corner, faulty)
            self._scroll(text)
            imgui.end_child()
            imgui.end_group()
        return changed, text

    def _edit(self, text: str) -> tuple[bool, str]:
        def note_caret(data: imgui.InputTextCallbackData) -> int:
            self._caret = data.cursor_pos
            return 0

        room = imgui.get_content_region_avail()
        width = self._width.get((text, em(1)), lambda: imgui.calc_text_size(text).x + em(2.5))
        size = max(room.x, width), max(room.y, em(text.count("\n") + 1.7))
        imgui.push_style_color(imgui.Col_.text, _CLEAR)
        imgui.push_style_color(imgui.Col_.frame_bg, _CLEAR)
        imgui.push_style_color(imgui.Col_.input_text_cursor, style.TEXT)
        result = imgui.input_text_multiline(
            "##text", text, size, imgui.InputTextFlags_.callback_always, note_caret
        )
        imgui.pop_style_color(3)
        if imgui.is_item_active() and (state := imgui.internal.get_input_text_state(imgui.get_id("##text"))):
            state.scroll = ImVec2(0, 0)  # a paste may have outgrown the field for one frame
        return result

    def _paint(self, text: str, corner: ImVec2, faulty: Iterable[int]) -> None:
        draw, height = imgui.get_window_draw_list(), em(1)
        low, high = draw.get_clip_rect_min(), draw.get_clip_rect_max()
        for number in set(faulty):
            y = corner.y + (number - 1) * height
            draw.add_rect_filled((low.x, y), (high.x, y + height), packed(style.BAD, 0.2))
        lines = self._lines.get(text, lambda: inked(text) if text else [[("comment", self._hint)]])
        first, last = (max(int((edge.y - corner.y) / height), 0) for edge in (low, high))
        for number, line in enumerate(lines[first : last + 1], first):
            before = ""  # each stretch is measured from the line's start, since imgui rounds widths up
            for ink, stretch in line:
                if (left := corner.x + imgui.calc_text_size(before).x) > high.x:
                    break
                draw.add_text((left, corner.y + number * height), packed(INKS[ink]), stretch)
                before += stretch

    def _scroll(self, text: str) -> None:
        if self.show_line:
            imgui.set_scroll_y(em(max(self.show_line - 3, 0)))
            self.show_line = 0
        if self._caret != self._followed:
            self._followed = self._caret
            before = text.encode()[: self._caret].decode(errors="ignore")
            x, y = imgui.calc_text_size(before.rpartition("\n")[2]).x, em(before.count("\n"))
            seen = imgui.get_window_size() - ImVec2(em(3.5), em(2.5))
            imgui.set_scroll_x(min(max(imgui.get_scroll_x(), x - seen.x), max(x - em(1), 0)))
            imgui.set_scroll_y(min(max(imgui.get_scroll_y(), y - seen.y), y))
