"""The BML console: what is sent in a run, and a field to send more."""

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from vrguide.editor import style
from vrguide.editor.bench import Bench
from vrguide.editor.desk.controls import Controls
from vrguide.editor.desk.log import Entry, Kind
from vrguide.editor.desk.markup import with_free_id
from vrguide.editor.desk.templates import templates
from vrguide.editor.kept import Kept
from vrguide.editor.landmarks import mark
from vrguide.editor.panels import widgets
from vrguide.editor.panels.code import INKS, CodeField
from vrguide.editor.style import em
from vrguide.site.site import GUIDE

_MOST_REMEMBERED = 20
_EVERYONE = "Everyone"
_MARGIN = " " * 7  # where the times stand
_Parts = list[tuple[str, style.Colour]]  # a line of the log
_OPTIONAL: dict[Kind, tuple[str, str]] = {
    "progress": ("Sync points", "Each sync point, as it is passed"),
    "idle": ("Idling", "The glances and shifts of weight that characters add themselves"),
}


class Console:
    title = "Console"

    def __init__(self, bench: Bench, controls: Controls) -> None:
        self._bench, self._controls, self._log = bench, controls, controls.run.log
        self._text, self._actor, self._only = "", GUIDE, _EVERYONE
        self._sent: list[str] = []
        self._kinds: set[Kind] = {"block", "warning", "news"}
        self._field = CodeField("##bml", "Pick a template, or write BML.")
        self._rows = Kept[list[tuple[Entry, _Parts]]]()
        self._folded: dict[tuple[int, int], list[_Parts]] = {}  # by entry and width

    def draw(self) -> None:
        imgui.begin_child("sending", (max(imgui.get_content_region_avail().x * 0.42, em(22)), 0))
        self._draw_input()
        imgui.end_child()
        imgui.same_line(0, em(0.8))
        imgui.begin_child("logged")
        self._draw_filters()
        self._draw_log()
        imgui.end_child()

    def _cast(self) -> list[str]:
        visit = self._controls.run.visit
        onstage = (name for name, each in self._bench.site.characters.items() if not each.offstage)
        return visit.troupe.actors() if visit else list(onstage)

    def _draw_input(self) -> None:
        bench = self._bench
        if picked := widgets.choice("##actor", self._actor, self._cast(), em(6.5)):
            self._actor = picked
            if not self._controls.run.touring:
                self._controls.bring_into_view(picked)
        style.tip("Who performs a block that names nobody")
        imgui.same_line()
        if widgets.menu_button(f"{icons.ICON_FA_PLUS} Template", "Adds a behaviour to the block"):
            if template := widgets.template_items(templates(bench.site, bench.feature)):
                self._text = f"{self._text.rstrip()}\n{with_free_id(template.xml, self._text)}".lstrip()
            imgui.end_popup()
        mark("console.templates")
        imgui.same_line()
        if widgets.menu_button(
            icons.ICON_FA_CLOCK_ROTATE_LEFT, "Blocks that you have sent", enabled=bool(self._sent)
        ):
            for number, text in enumerate(self._sent):
                if imgui.menu_item_simple(f"{' '.join(text.split())[:80]}##{number}"):
                    self._text = text
            imgui.end_popup()
        widgets.align_right(em(5))
        send = style.primary_button(f"{icons.ICON_FA_PAPER_PLANE} Send", em(5))
        style.tip("Ctrl+Enter")
        mark("console.send")
        self._text = self._field.draw(self._text, ImVec2(-1, -1))[1]
        mark("console.input")
        keys = (imgui.Key.enter, imgui.Key.keypad_enter)
        if send or (imgui.get_io().key_ctrl and any(imgui.is_key_pressed(key, False) for key in keys)):
            self._send()

    def _send(self) -> None:
        if not self._text.strip():
            self._bench.say("There is nothing to send. Pick a template, or write a block.", bad=True)
            return
        self._sent = list(dict.fromkeys([self._text, *self._sent]))[:_MOST_REMEMBERED]
        self._controls.send(self._text, self._actor)

    def _draw_filters(self) -> None:
        self._only = widgets.choice("##only", self._only, [_EVERYONE, *self._cast()], em(7)) or self._only
        style.tip("Whose blocks are listed")
        for kind, (label, tip) in _OPTIONAL.items():
            imgui.same_line()
            if imgui.checkbox(label, kind in self._kinds)[0]:
                self._kinds ^= {kind}
            style.tip(tip)
        widgets.align_right(em(4.4))
        if widgets.button(icons.ICON_FA_COPY, "Copy the log"):
            imgui.set_clipboard_text("\n".join(map(str, self._entries())))
        imgui.same_line()
        if widgets.button(icons.ICON_FA_TRASH_CAN, "Clear the log"):
            self._log.clear()

    def _entries(self) -> list[Entry]:
        return self._log.entries(self._kinds, "" if self._only == _EVERYONE else self._only)

    def _draw_log(self) -> None:
        imgui.push_style_color(imgui.Col_.child_bg, widgets.WELL)
        flags = imgui.ChildFlags_.always_use_window_padding, imgui.WindowFlags_.always_vertical_scrollbar
        imgui.begin_child("log", (0, 0), *flags)
        imgui.pop_style_color()
        imgui.push_style_var(imgui.StyleVar_.item_spacing, ImVec2(0, 2))
        with style.mono():
            letter = imgui.calc_text_size("m" * 100).x / 100
            columns = max(int(imgui.get_content_region_avail().x / letter) - len(_MARGIN) - 1, 20)
            recipe = self._log.count, self._only, frozenset(self._kinds), columns
            rows = self._rows.get(recipe, lambda: self._laid_out(columns))
            clipper = imgui.ListClipper()
            clipper.begin(len(rows), imgui.get_text_line_height_with_spacing())
            while clipper.step():
                for entry, parts in rows[clipper.display_start : clipper.display_end]:
                    self._draw_row(entry, parts)
        imgui.pop_style_var()
        if not rows:
            style.hint("Every block that a character performs in a run is listed here, with any fault.")
        if imgui.get_scroll_y() >= imgui.get_scroll_max_y() - 1:  # she has not scrolled back
            imgui.set_scroll_here_y(1.0)
        imgui.end_child()

    def _laid_out(self, columns: int) -> list[tuple[Entry, _Parts]]:
        known, entries = self._folded, self._entries()
        self._folded = {
            (e.number, columns): known.get((e.number, columns)) or self._fold(e, columns) for e in entries
        }
        return [(entry, parts) for entry in entries for parts in self._folded[entry.number, columns]]

    def _fold(self, entry: Entry, columns: int) -> list[_Parts]:
        (first, *more), xml = entry.lines(columns)
        colour = {"warning": style.BAD, "news": style.TEXT}.get(entry.kind, style.DIM)
        actor = entry.actor, widgets.actor_colour(entry.actor, self._bench.site.characters)
        return [
            [(f"{entry.time:5.1f}  ", style.DIM), actor, (first.removeprefix(entry.actor), colour)],
            *([(_MARGIN + line, colour)] for line in more),
            *([(_MARGIN, colour), *((stretch, INKS[ink]) for ink, stretch in line)] for line in xml),
        ]

    def _draw_row(self, entry: Entry, parts: _Parts) -> None:
        imgui.begin_group()
        for number, (text, colour) in enumerate(parts):
            if number:
                imgui.same_line()
            widgets.coloured(text, colour)
        imgui.end_group()
        if entry.xml and imgui.is_item_hovered() and imgui.is_mouse_double_clicked(0):
            self._text, self._actor = entry.xml, entry.actor
