"""The tours: which features each takes in, and in what order."""

from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from vrguide.authoring.draft import edits
from vrguide.editor import style
from vrguide.editor.bench import Bench
from vrguide.editor.desk.controls import Controls
from vrguide.editor.desk.markup import free_name
from vrguide.editor.landmarks import mark
from vrguide.editor.panels import widgets
from vrguide.editor.style import em
from vrguide.site.names import column
from vrguide.site.site import LABEL, Tour
from vrguide.tablet.labels import Labels

_NAMES = f"{LABEL}tour."  # and a tour's id: the row of its names


class Tours:
    title = "Tours"

    def __init__(self, bench: Bench, controls: Controls) -> None:
        self._bench, self._controls = bench, controls
        self._name: str | None = None  # as it is being typed

    def draw(self) -> None:
        bench = self._bench
        imgui.begin_child("tours", (em(11), 0))
        self._draw_list()
        imgui.end_child()
        if (tour := bench.site.tours.get(bench.tour)) is None:
            return
        imgui.same_line(0, em(1))
        imgui.begin_child("settings", (em(19), 0))
        self._draw_settings(bench.tour, tour)
        imgui.end_child()
        imgui.same_line(0, em(1))
        imgui.begin_child("stops")
        self._draw_stops(bench.tour, tour)
        imgui.end_child()

    def _draw_list(self) -> None:
        bench, tours = self._bench, self._bench.site.tours
        if widgets.button(f"{icons.ICON_FA_PLUS} Tour", "A copy of the chosen one", enabled=bool(tours)):
            name = free_name("tour", tours)
            with bench.editing("Add a tour"):
                edits.set_tour(bench.draft, name, features=tours[bench.tour].features)
            bench.tour = name
        mark("tours.add")
        imgui.same_line()
        if widgets.button(icons.ICON_FA_TRASH_CAN, "Remove the chosen tour", enabled=len(tours) > 1):
            with bench.editing(f"Remove the tour {bench.tour}"):
                self._move_names(bench.tour, None)
                edits.remove_tour(bench.draft, bench.tour)
        for name, tour in bench.site.tours.items():
            if imgui.selectable(f"  {name}", name == bench.tour)[0]:
                bench.tour = name
            count = str(len(tour.features))
            widgets.align_right(imgui.calc_text_size(count).x + em(0.3))
            widgets.coloured(count, style.DIM)

    def _draw_settings(self, name: str, tour: Tour) -> None:
        bench, typist = self._bench, self._controls.typist
        widgets.caption("Id")
        imgui.set_cursor_pos_x(em(5.5))
        imgui.set_next_item_width(-1)
        changed, typed = imgui.input_text(f"##id {name}", name if self._name is None else self._name)
        mark("tours.id")
        self._name = typed if changed else self._name
        if imgui.is_item_deactivated() and self._name is not None:
            wanted, self._name = self._name.strip().casefold(), None
            with bench.editing("Rename a tour"):
                edits.rename_tour(bench.draft, name, wanted)
                self._move_names(name, wanted)
                bench.tour = wanted
            return
        for language in bench.site.languages:
            widgets.caption(f"Name in {language}")
            imgui.set_cursor_pos_x(em(5.5))
            imgui.set_next_item_width(-1)
            row, heading = _NAMES + name, column("text", language)
            field, stock = f"{row} {heading}", Labels(bench.site, language).tour(name)
            result = imgui.input_text_with_hint(
                f"##{field}", stock, typist.shown(field, bench.draft.cell(row, heading))
            )
            style.tip("What visitors see on the menu")
            widgets.typed(typist, field, "Name a tour", result, partial(bench.draft.set_cell, row, heading))
        if imgui.checkbox("Keep to the order of the list", tour.ordered)[0]:
            with bench.editing("Change a tour's order"):
                edits.set_tour(bench.draft, name, ordered=not tour.ordered)
        style.tip("Otherwise the guide finds a short way round")
        if imgui.checkbox("Step-free", tour.step_free)[0]:
            with bench.editing("Change a tour's way"):
                edits.set_tour(bench.draft, name, step_free=not tour.step_free)
        style.tip("The guide takes no stairs")
        if name == next(iter(bench.site.tours)):
            style.hint("Visitors get this tour unless they choose another.")

    def _draw_stops(self, name: str, tour: Tour) -> None:
        bench, stops = self._bench, list(tour.features)
        if not imgui.begin_table("stops", 3, imgui.TableFlags_.scroll_y):
            return
        imgui.table_setup_column("on", imgui.TableColumnFlags_.width_fixed)
        imgui.table_setup_column("feature", imgui.TableColumnFlags_.width_stretch)
        imgui.table_setup_column("tools", imgui.TableColumnFlags_.width_fixed)
        for feature in dict.fromkeys([*stops, *bench.site.features]):
            imgui.push_id(feature)
            at = stops.index(feature) if feature in stops else None
            imgui.table_next_column()
            imgui.begin_disabled(stops == [feature])
            if imgui.checkbox("##on", at is not None)[0]:
                self._set(name, [*stops, feature] if at is None else stops[:at] + stops[at + 1 :])
            imgui.end_disabled()
            mark(f"tours.stop.{feature}")
            imgui.table_next_column()
            number = f"{at + 1}. " if at is not None and tour.ordered else ""
            imgui.align_text_to_frame_padding()
            if imgui.selectable(number + bench.site.title(feature, bench.language), feature == bench.feature)[
                0
            ]:
                bench.go_to(feature)
            imgui.table_next_column()
            if at is not None:
                self._draw_stop_tools(name, stops, at)
            imgui.pop_id()
        imgui.end_table()

    def _draw_stop_tools(self, name: str, stops: list[str], at: int) -> None:
        for icon, tip, to in (
            (icons.ICON_FA_ARROW_UP, "Earlier", at - 1),
            (icons.ICON_FA_ARROW_DOWN, "Later", at + 1),
        ):
            if widgets.button(icon, tip, enabled=0 <= to < len(stops)):
                moved = stops.copy()
                moved[at], moved[to] = moved[to], moved[at]
                self._set(name, moved, ordered=True)
            imgui.same_line()
        if widgets.button(icons.ICON_FA_PLAY, "Run the tour from here"):
            self._controls.run_from(stops[at])

    def _move_names(self, old: str, new: str | None) -> None:
        draft = self._bench.draft
        if old != new and (row := draft.row(_NAMES + old)):
            draft.remove_row(_NAMES + old)
            if new:
                draft.set_cells(_NAMES + new, {key: text for key, text in row.written.items() if key != "id"})

    def _set(self, name: str, stops: list[str], ordered: bool | None = None) -> None:
        with self._bench.editing("Change a tour's stops"):
            edits.set_tour(self._bench.draft, name, features=stops, ordered=ordered)
