"""The window's layout: menus and tools above, the view with its panels, and the status line below."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from vrguide.editor import landmarks, menus
from vrguide.editor.bench import Bench
from vrguide.editor.inspector.inspector import Inspector
from vrguide.editor.keys_help import show_help
from vrguide.editor.menus import Command
from vrguide.editor.panels import Panels
from vrguide.editor.scene import Scene
from vrguide.editor.style import ACCENT, BAD, DIM, GOOD, INK, em, packed, tip
from vrguide.editor.tree import Tree
from vrguide.editor.view import View

_GAP = 4.0  # pixels between panes, by which they are resized
_LAYER_ICONS = {
    "names": icons.ICON_FA_TAG,
    "zones": icons.ICON_FA_CIRCLE_DOT,
    "route": icons.ICON_FA_ROUTE,
    "ground": icons.ICON_FA_SHOE_PRINTS,
    "person": icons.ICON_FA_PERSON,
    "evidence": icons.ICON_FA_PALETTE,
}
_W = imgui.WindowFlags_
_FIXED = _W.no_scrollbar | _W.no_scroll_with_mouse
_WHOLE = _W.no_decoration | _W.no_move | _W.no_bring_to_front_on_focus | _W.no_background | _FIXED


class Shell:
    def __init__(self, bench: Bench, scene: Scene, panels: Panels) -> None:
        self._bench, self._panels = bench, panels
        self._view, self._tree = View(bench, scene, panels.run), Tree(bench)
        self._inspector = Inspector(bench, panels.typist, panels.run_from)
        self._side, self._dock, self._list = 21.0, 14.0, 0.4  # ems, ems, and a share of the side's height
        self._folded = self._helping = self._in_field = False

    def draw(self) -> None:
        self._bench.keep_selection_real()
        self._menus()
        self._bench.keep_selection_real()
        screen = imgui.get_main_viewport()
        imgui.set_next_window_pos(screen.work_pos)
        imgui.set_next_window_size(screen.work_size)
        imgui.push_style_var(imgui.StyleVar_.window_padding, (0, 0))
        imgui.push_style_var(imgui.StyleVar_.window_border_size, 0)
        imgui.begin("editor", None, _WHOLE)
        imgui.pop_style_var(2)
        self._panes(screen.work_size.x, screen.work_size.y)
        imgui.end()
        self._helping = self._helping and show_help()
        self._panels.prompts()
        self._in_field = imgui.is_any_item_active() or imgui.is_popup_open("", imgui.PopupFlags_.any_popup)

    def ask_to_close(self) -> None:
        self._bench.closing = self._panels.may_close()

    def _panes(self, width: float, height: float) -> None:
        top, bottom = em(2.7), height - em(1.8)
        left = width - min(max(em(self._side), em(17)), width / 2)
        dock = bottom - (em(2.6) if self._folded else min(max(em(self._dock), em(7)), (bottom - top) * 0.8))
        split = top + (bottom - top) * min(max(self._list, 0.15), 0.8)
        with _pane("tools", 0, 0, width, top - 1, _FIXED):
            self._tools()
        # The inspector comes before the view, so that a click there ends a field's edit before it selects.
        with _pane("inspector", left, split, width, bottom):
            self._bench.keep_selection_real()
            self._inspector.draw()
        with _pane("list", left, top, width, split - _GAP):
            self._tree.draw()
        with _pane("dock", 0, dock, left - _GAP, bottom, _FIXED):
            self._tabs()
        with _pane("view", 0, top, left - _GAP, dock - _GAP, _FIXED, padded=False):
            self._bench.keep_selection_real()
            self._view.draw()
        if moved := _divider("side", left - _GAP, top, _GAP, bottom - top):
            self._side = (width - moved.x) / em(1)
        if moved := _divider("dock", 0, dock - _GAP, left - _GAP, _GAP):
            self._dock, self._folded = (height - em(1.8) - moved.y) / em(1), False
        if moved := _divider("list", left, split - _GAP, width - left, _GAP):
            self._list = (moved.y - top) / (bottom - top)
        self._status(width, bottom)

    def _menus(self) -> None:
        bench, run = self._bench, self._panels.run
        titles = [_title(tab.title) for tab in self._panels.tabs]
        listed = {
            "File": [
                Command("Save", bench.save, ["Ctrl+S"], while_typing=True),
                Command("Quit", self.ask_to_close, ["Ctrl+Q"], while_typing=True),
            ],
            "Edit": [] if run.touring else menus.edit_commands(bench),
            "Add": [] if run.touring else menus.add_commands(bench),
            "View": menus.view_commands(bench),
            "Panels": [
                *(
                    Command(title, partial(self._open, title), [f"Ctrl+{at}"], while_typing=True)
                    for at, title in enumerate(titles, 1)
                ),
                Command("Hide the panels", self._fold, ["Ctrl+0"], ticked=self._folded, while_typing=True),
            ],
            "Help": [Command("Mouse and keys", self._help, ["F1"], while_typing=True)],
        }
        if imgui.begin_main_menu_bar():
            for title, commands in listed.items():
                if imgui.begin_menu(title, bool(commands)):
                    if title == "Add":
                        menus.add_items(bench)
                    for command in commands if title != "Add" else ():
                        command.item()
                    imgui.end_menu()
            imgui.end_main_menu_bar()
        if not (imgui.is_popup_open("", imgui.PopupFlags_.any_popup) or bench.held):
            for command in (command for commands in listed.values() for command in commands):
                command.heed_keys()
        if imgui.is_key_pressed(imgui.Key.escape, False):
            imgui.internal.close_popups_except_modals()
            if not self._in_field:
                self._helping = False
                run.stop()

    def _open(self, title: str) -> None:
        self._bench.wanted_tab = title

    def _fold(self) -> None:
        self._folded = not self._folded

    def _help(self) -> None:
        self._helping = not self._helping

    def _tools(self) -> None:
        bench, draft = self._bench, self._bench.draft
        if _tool(f"{icons.ICON_FA_FLOPPY_DISK}  Save", "Save (Ctrl+S)", enabled=draft.dirty):
            bench.save()
        if _tool(
            icons.ICON_FA_ROTATE_LEFT,
            f"Undo {draft.undo_label or ''} (Ctrl+Z)",
            enabled=bool(draft.undo_label),
        ):
            bench.undo()
        if _tool(
            icons.ICON_FA_ROTATE_RIGHT,
            f"Redo {draft.redo_label or ''} (Ctrl+Y)",
            enabled=bool(draft.redo_label),
        ):
            bench.redo()
        imgui.same_line(0, em(1.2))
        if _tool(f"{icons.ICON_FA_PLUS}  Add", "Add something at the yellow cursor"):
            imgui.open_popup(menus.ADD_HERE)
        landmarks.mark("add")
        menus.add_here(bench)
        imgui.same_line(0, em(1.2))
        for name, (label, meaning) in menus.LAYERS.items():
            if _tool(_LAYER_ICONS[name], f"{label}. {meaning}", lit=(on := getattr(bench.layers, name))):
                setattr(bench.layers, name, not on)
        imgui.same_line(0, em(1.2))
        self._panels.toolbar()

    def _tabs(self) -> None:
        wanted, self._bench.wanted_tab = self._bench.wanted_tab, None
        self._folded &= wanted is None
        if not imgui.begin_tab_bar("panels", imgui.TabBarFlags_.draw_selected_overline):
            return
        for tab in self._panels.tabs:
            title = _title(tab.title)
            forward = imgui.begin_tab_item(
                tab.title, None, imgui.TabItemFlags_.set_selected if title == wanted else 0
            )[0]
            landmarks.mark(f"tab {title}")
            self._folded &= not imgui.is_item_clicked()
            if forward and not self._folded:
                imgui.begin_child(title)
                tab.draw()
                imgui.end_child()
            if forward:
                imgui.end_tab_item()
        arrow = icons.ICON_FA_CHEVRON_UP if self._folded else icons.ICON_FA_CHEVRON_DOWN
        if imgui.tab_item_button(f"{arrow}###fold", imgui.TabItemFlags_.trailing):
            self._fold()
        tip("Show or hide the panels (Ctrl+0)")
        imgui.end_tab_bar()

    def _status(self, width: float, top: float) -> None:
        bench, canvas, corner = self._bench, imgui.get_window_draw_list(), imgui.get_window_pos()
        text, bad = bench.message.text, bench.message.bad
        y = round(corner.y + top + em(0.4))
        canvas.add_text(
            (em(0.7), y), packed(BAD if bad else GOOD if text else DIM), text or self._view.advice
        )
        if text and imgui.get_mouse_pos().y > y - em(0.4):
            imgui.set_tooltip(text.replace(". ", ".\n"))
        state = "Unsaved changes" if bench.draft.dirty else "All saved"
        left = width - imgui.calc_text_size(state).x - em(0.7)
        canvas.add_rect_filled((left - em(0.7), y), (width, y + em(1.3)), packed(INK))
        canvas.add_text((round(left), y), packed(ACCENT if bench.draft.dirty else DIM), state)


def _title(label: str) -> str:
    return label.rpartition("###")[2]


@contextmanager
def _pane(
    name: str, left: float, top: float, right: float, bottom: float, flags: int = 0, *, padded: bool = True
) -> Iterator[None]:
    imgui.set_cursor_pos((round(left), round(top)))
    imgui.push_style_color(imgui.Col_.child_bg, imgui.get_style_color_vec4(imgui.Col_.window_bg))
    size = round(right) - round(left), round(bottom) - round(top)
    imgui.begin_child(name, size, imgui.ChildFlags_.always_use_window_padding if padded else 0, flags)
    imgui.pop_style_color()
    yield
    imgui.end_child()


def _divider(name: str, left: float, top: float, width: float, height: float) -> imgui.ImVec2 | None:
    """Where the mouse is in the window, while it drags this gap."""
    imgui.set_cursor_pos((left, top))
    imgui.invisible_button(f"{name} divider", (width, height))
    if imgui.is_item_hovered() or imgui.is_item_active():
        imgui.set_mouse_cursor(
            imgui.MouseCursor_.resize_ew if width < height else imgui.MouseCursor_.resize_ns
        )
        imgui.get_window_draw_list().add_rect_filled(
            imgui.get_item_rect_min(), imgui.get_item_rect_max(), packed(ACCENT, 0.6)
        )
    return imgui.get_mouse_pos() - imgui.get_window_pos() if imgui.is_item_active() else None


def _tool(label: str, meaning: str, *, enabled: bool = True, lit: bool | None = None) -> bool:
    """A button, after which the line goes on. One that can be `lit` is a switch."""
    imgui.begin_disabled(not enabled)
    imgui.push_style_color(
        imgui.Col_.text,
        imgui.get_style_color_vec4(imgui.Col_.text) if lit is None else ACCENT if lit else DIM,
    )
    imgui.push_style_color(
        imgui.Col_.button, imgui.get_style_color_vec4(imgui.Col_.header if lit else imgui.Col_.button)
    )
    pressed = imgui.button(label, (em(2.1) if len(label) == 1 else 0, 0))
    imgui.pop_style_color(2)
    imgui.end_disabled()
    tip(meaning)
    imgui.same_line(0, em(0.25))
    return pressed
