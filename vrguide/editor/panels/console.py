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
from vrguide.editor.style import em
from vrguide.site.site import GUIDE

_MOST_REMEMBERED = 20
_EVERYONE = "Everyone"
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
        self._field = widgets.CodeField("##bml", "Pick a template, or write BML.")
        self._rows = Kept[list[tuple[Entry, int]]]()  # each with a line of its XML, or -1 for its heading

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
                bench.go_to(picked)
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
        rows = self._rows.get(
            (self._log.count, self._only, frozenset(self._kinds)),
            lambda: [(entry, line) for entry in self._entries() for line in range(-1, len(entry.lines))],
        )
        imgui.push_style_color(imgui.Col_.child_bg, widgets.WELL)
        imgui.begin_child(
            "log",
            (0, 0),
            imgui.ChildFlags_.always_use_window_padding,
            imgui.WindowFlags_.horizontal_scrollbar,
        )
        imgui.pop_style_color()
        if not rows:
            style.hint("Every block that a character performs in a run is listed here, with any fault.")
        imgui.push_style_var(imgui.StyleVar_.item_spacing, ImVec2(0, 2))
        with style.mono():
            clipper = imgui.ListClipper()
            clipper.begin(len(rows), imgui.get_text_line_height_with_spacing())
            while clipper.step():
                for entry, line in rows[clipper.display_start : clipper.display_end]:
                    self._draw_row(entry, line)
        imgui.pop_style_var()
        if imgui.get_scroll_y() >= imgui.get_scroll_max_y() - 1:  # she has not scrolled back
            imgui.set_scroll_here_y(1.0)
        imgui.end_child()

    def _draw_row(self, entry: Entry, line: int) -> None:
        if line < 0:
            colour = {"warning": style.BAD, "news": style.GOOD}.get(entry.kind, style.DIM)
            actor = widgets.actor_colour(entry.actor, self._bench.site.characters)
            parts = [
                (f"{entry.time:6.1f}  ", style.DIM),
                (entry.actor and f"{entry.actor} ", actor),
                (entry.heading, colour),
            ]
        else:
            parts = [
                (" " * 8, style.DIM),
                *((stretch, widgets.INKS[ink]) for ink, stretch in entry.lines[line]),
            ]
        imgui.begin_group()
        for number, (text, colour) in enumerate(parts):
            if number:
                imgui.same_line()
            widgets.coloured(text, colour)
        imgui.end_group()
        style.tip(
            "Double-click to take it into the field"
            if entry.xml
            else entry.heading
            if entry.kind == "warning"
            else ""
        )
        if entry.xml and imgui.is_item_hovered() and imgui.is_mouse_double_clicked(0):
            self._text, self._actor = entry.xml, entry.actor
