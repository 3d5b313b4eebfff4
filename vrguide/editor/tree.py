"""The list of all that is in the site. Its selection and the view's are one."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from vrguide.editor import landmarks
from vrguide.editor.bench import Bench
from vrguide.editor.legend import LOOKS
from vrguide.editor.style import DIM, TEXT, WARN, bold, em, packed, tip
from vrguide.editor.things import POINTS, Thing, wholes_of

_GROUPS = {
    "Features": ("feature",),
    "Characters": ("character",),
    "Objects": ("object", "prop"),
    "Lights": ("light",),
    "Sounds": ("sound",),
    "Areas": ("keep_out", "boundary"),
    "Places": ("place",),
}
_TITLED = ("feature", "character", "object")


class Tree:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._sought = bench, ""
        self._shown = bench.selected
        self._reveal = False

    def draw(self) -> None:
        bench = self._bench
        imgui.set_next_item_width(-1)
        self._sought = imgui.input_text_with_hint(
            "##find", f"{icons.ICON_FA_MAGNIFYING_GLASS}  Find", self._sought
        )[1]
        self._reveal, self._shown = bench.selected != self._shown, bench.selected
        sought = self._sought.strip().casefold()
        wholes = [
            each for each in wholes_of(bench.site) if sought in f"{each.name} {self._label(each)}".casefold()
        ]
        imgui.begin_child("things")
        for thing in wholes:
            if thing.kind in ("site", "sky", "visitor"):
                self._row(thing, 0)
        for title, kinds in _GROUPS.items():
            if members := [thing for thing in wholes if thing.kind in kinds]:
                self._group(title, members, forced=bool(sought))
        imgui.end_child()

    def _group(self, title: str, members: list[Thing], *, forced: bool) -> None:
        chosen = self._bench.selected.whole
        if forced or (self._reveal and chosen in members):
            imgui.set_next_item_open(True)
        flags = imgui.TreeNodeFlags_.default_open | imgui.TreeNodeFlags_.no_tree_push_on_open
        with bold():
            imgui.push_style_color(imgui.Col_.text, DIM)
            unfolded = imgui.tree_node_ex(
                f"{title}  {len(members)}###{title}", flags | imgui.TreeNodeFlags_.span_avail_width
            )
            imgui.pop_style_color()
        for thing in members if unfolded else ():
            self._row(thing, 1)
            if thing == chosen:
                for part in self._bench.handles:
                    if part.kind in POINTS and part.whole == thing:
                        self._row(part, 2)

    def _row(self, thing: Thing, depth: int) -> None:
        bench, look, start = self._bench, LOOKS[thing.kind], imgui.get_cursor_screen_pos()
        chosen = thing == (bench.selected if bench.selected.kind in POINTS else bench.selected.whole)
        unplaced = thing.kind == "feature" and bench.site.features[thing.owner].unplaced
        if imgui.selectable(f"##{thing}", chosen, imgui.SelectableFlags_.allow_double_click)[0]:
            bench.selected = self._shown = thing
            if imgui.is_mouse_double_clicked(0) or not (unplaced or bench.in_view(thing)):
                bench.look_at(thing)
        if chosen and self._reveal and not imgui.is_item_visible():
            imgui.set_scroll_here_y()
        if not imgui.is_item_visible():
            return
        landmarks.mark(f"tree {thing.name}")
        canvas, left = imgui.get_window_draw_list(), start.x + em(0.3 + 0.9 * depth)
        middle = left + em(0.5) - imgui.calc_text_size(look.icon).x / 2
        canvas.add_text((round(middle), start.y), packed(look.colour), look.icon)
        label = self._label(thing) + " (unplaced)" * unplaced
        canvas.add_text((round(left + em(1.5)), start.y), packed(WARN if unplaced else TEXT), label)
        tip("Its place is only a guess. Select it, and put it where it belongs." * unplaced)

    def _label(self, thing: Thing) -> str:
        bench = self._bench
        if thing.kind in _TITLED:
            return bench.site.title(thing.owner, bench.language)
        if thing.kind in POINTS:
            return f"{LOOKS[thing.kind].name} ({thing.name})"
        return (
            bench.site.name if thing.kind == "site" else thing.name if thing.owner else LOOKS[thing.kind].name
        )
