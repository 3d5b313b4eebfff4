"""The texts: every row with its gaps, and the chosen one in two languages side by side."""

from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from vrguide.authoring.draft import edits
from vrguide.editor import style
from vrguide.editor.bench import Bench
from vrguide.editor.desk.controls import Controls
from vrguide.editor.desk.scripting import written_scripts
from vrguide.editor.desk.wording import UNWRITTEN, Wording, length_of, linked, wordings
from vrguide.editor.kept import Kept
from vrguide.editor.landmarks import mark
from vrguide.editor.panels import widgets
from vrguide.editor.style import em
from vrguide.site.names import column
from vrguide.site.site import EGO
from vrguide.tablet.labels import Labels

_ICONS = {
    "feature": icons.ICON_FA_LOCATION_DOT,
    "object": icons.ICON_FA_CUBE,
    "character": icons.ICON_FA_USER,
    "line": icons.ICON_FA_COMMENT,
    "phrase": icons.ICON_FA_QUOTE_LEFT,
    "label": icons.ICON_FA_TAG,
    "other": icons.ICON_FA_FILE_LINES,
}
_MOST_COLUMNS = 12  # of languages, in the list


class Texts:
    def __init__(self, bench: Bench, controls: Controls) -> None:
        self._bench, self._controls, self._typist = bench, controls, controls.typist
        self._row, self._other, self._followed = "", "", ""
        self._search, self._new, self._gaps_only, self._reveal = "", "", False, False
        self._marked: tuple[str, int, int] = "", 0, 0  # a field, and the bytes that are selected in it
        self._all = Kept[list[Wording]]()

    @property
    def title(self) -> str:
        gaps = sum(len(kinds) for row in self._rows() for kinds in row.gaps.values())
        return f"Texts ({gaps} missing)###Texts" if gaps else "Texts###Texts"

    def show(self, names: tuple[str, ...], language: str = "") -> None:
        known = {row.id for row in self._rows()}
        self._row = next((name for name in names if name in known), self._row)
        self._other, self._followed = language or self._other, self._bench.selected.whole.name
        self._search, self._gaps_only, self._reveal = "", False, True

    def draw(self) -> None:
        if self._bench.selected.whole.name != self._followed:
            self.show((self._bench.selected.whole.name,))
        rows = self._rows()
        row = next((each for each in rows if each.id == self._row), next(iter(rows), None))
        languages = self._bench.site.languages
        imgui.begin_child("rows", (em(15.5 + 1.9 * min(len(languages), 4)), 0))
        self._draw_tools()
        self._draw_list(rows, row)
        imgui.end_child()
        if row is None or not languages:
            return
        shown = [*languages[:1], *([self._other] if self._other in languages[1:] else languages[1:2])]
        for number, language in enumerate(shown):
            imgui.same_line(0, em(0.8))
            room = imgui.get_content_region_avail().x
            imgui.begin_child(
                f"language{number}", ((room - em(0.8)) / 2 if number < len(shown) - 1 else 0, 0)
            )
            self._draw_language(row, language, choosable=number > 0 and len(languages) > 2)
            imgui.end_child()

    def _rows(self) -> list[Wording]:
        bench = self._bench

        def listed() -> list[Wording]:
            spoken = (
                row for _, text in written_scripts(bench) for each in text.blocks for row in text.rows(each)
            )
            return wordings(bench.site, bench.draft.rows(), spoken)

        return self._all.get(bench.draft.revision, listed)

    def _draw_tools(self) -> None:
        imgui.set_next_item_width(-em(7))
        self._search = imgui.input_text_with_hint(
            "##search", f"{icons.ICON_FA_MAGNIFYING_GLASS} Search", self._search
        )[1]
        imgui.same_line()
        self._gaps_only = imgui.checkbox("Gaps", self._gaps_only)[1]
        style.tip("List only the rows that lack something")
        imgui.same_line()
        if widgets.menu_button(icons.ICON_FA_PLUS, "Add a language or a row"):
            self._draw_adding()
            imgui.end_popup()
        mark("texts.add")

    def _draw_adding(self) -> None:
        bench = self._bench
        style.hint("A language's code, such as de, or a row's id, such as guide.welcome")
        if imgui.is_window_appearing():
            self._new = ""
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(em(20))
        self._new = imgui.input_text("##new", self._new)[1]
        name = self._new.strip().casefold()
        if name in bench.site.languages:
            if widgets.button("Remove the language", "Its columns stay in the spreadsheet"):
                with bench.editing(f"Remove the language {name}"):
                    edits.remove_language(bench.draft, name)
                imgui.close_current_popup()
        elif widgets.button("Add the language", enabled=bool(name)):
            with bench.editing(f"Add the language {name}"):
                edits.add_language(bench.draft, name)
                self._other = name
            imgui.close_current_popup()
        imgui.same_line()
        if widgets.button("Add the row", enabled=bool(name and bench.site.languages)):
            heading = column("text", bench.site.languages[0])
            with bench.editing(f"Add the row {name}"):
                bench.draft.set_cell(name, heading, bench.draft.cell(name, heading) or UNWRITTEN)
            self.show((name,))
            imgui.close_current_popup()

    def _draw_list(self, rows: list[Wording], chosen: Wording | None) -> None:
        languages = self._bench.site.languages[:_MOST_COLUMNS]
        listed = [
            r for r in rows if r.matches(self._search) and (r.has_gaps or r is chosen or not self._gaps_only)
        ]
        if not imgui.begin_table(
            "list", 1 + len(languages), imgui.TableFlags_.scroll_y | imgui.TableFlags_.pad_outer_x
        ):
            return
        imgui.table_setup_scroll_freeze(0, 1)
        imgui.table_setup_column("Row", imgui.TableColumnFlags_.width_stretch)
        for language in languages:
            imgui.table_setup_column(language, imgui.TableColumnFlags_.width_fixed)
        imgui.table_headers_row()
        clipper = imgui.ListClipper()
        clipper.begin(len(listed))
        if self._reveal and chosen in listed:
            clipper.include_item_by_index(listed.index(chosen))
        while clipper.step():
            for row in listed[clipper.display_start : clipper.display_end]:
                self._draw_row(row, languages, chosen=row is chosen)
        self._reveal = False
        imgui.end_table()

    def _draw_row(self, row: Wording, languages: tuple[str, ...], *, chosen: bool) -> None:
        imgui.table_next_column()
        if imgui.selectable(f"##{row.id}", chosen, imgui.SelectableFlags_.span_all_columns)[0]:
            self._row = row.id
            self._other = next((each for each in languages[1:] if row.gaps[each]), self._other)
            if row.role in ("feature", "character", "object") and self._bench.select(row.id):
                self._followed = row.id
        mark(f"texts.row.{row.id}")
        if row.role in ("phrase", "label", "other") and imgui.begin_popup_context_item():
            if imgui.menu_item_simple("Remove this row"):
                with self._bench.editing(f"Remove the row {row.id}"):
                    self._bench.draft.remove_row(row.id)
            imgui.end_popup()
        if chosen and self._reveal:
            imgui.set_scroll_here_y()
        imgui.same_line(0, 0)
        left = imgui.get_cursor_pos_x()
        widgets.coloured(_ICONS[row.role], style.DIM)
        imgui.same_line()
        imgui.set_cursor_pos_x(left + em(1.3))
        imgui.text_unformatted(row.id)
        for language in languages:
            imgui.table_next_column()
            if row.gaps[language]:
                widgets.coloured(icons.ICON_FA_TRIANGLE_EXCLAMATION, style.WARN)
            elif row.cell("text", language) or row.cell("title", language):
                widgets.coloured(icons.ICON_FA_CHECK, style.GOOD)

    def _draw_language(self, row: Wording, language: str, *, choosable: bool) -> None:
        site = self._bench.site

        def name(code: str) -> str:
            return Labels(site, code).language()

        if choosable:
            self._other = widgets.choice("##language", language, site.languages[1:], em(7), name) or language
            imgui.same_line()
        else:
            widgets.caption(name(language))
        imgui.set_next_item_width(-1)
        self._draw_cell(row, "title", language)
        known = site.texts.get((row.id, language))
        faults = [
            each for each in self._bench.draft.problems if known and known.body and each.where == known.place
        ]
        self._draw_cell(row, "text", language, widgets.room_to_complain(faults))
        widgets.complain(faults)
        text = row.cell("text", language)
        if widgets.button(f"{icons.ICON_FA_VOLUME_HIGH}##listen", "Hear how it sounds", enabled=bool(text)):
            self._controls.listen(row.id, language)
        imgui.same_line()
        self._draw_pointing(row, language)
        imgui.same_line()
        if "text" in row.gaps[language]:
            widgets.coloured(f"{icons.ICON_FA_TRIANGLE_EXCLAMATION} No text yet", style.WARN)
        elif text:
            widgets.coloured(length_of(known.body if known else text), style.DIM)

    def _draw_cell(self, row: Wording, kind: str, language: str, room_below: float = 0.0) -> None:
        heading = column(kind, language)
        field, gap = f"{row.id} {heading}", kind in row.gaps[language]
        text = self._typist.shown(field, row.cell(kind, language))

        def note_selection(data: imgui.InputTextCallbackData) -> int:
            ends = (
                (data.selection_start, data.selection_end) if data.has_selection() else (data.cursor_pos,) * 2
            )
            self._marked = field, *ends
            return 0

        imgui.push_style_var(imgui.StyleVar_.frame_border_size, float(gap))
        imgui.push_style_color(imgui.Col_.border, style.WARN)
        if kind == "title":
            result = imgui.input_text_with_hint(f"##{field}", "Title", text)
        else:
            flags = imgui.InputTextFlags_.word_wrap | imgui.InputTextFlags_.callback_always
            size = (-1, -imgui.get_frame_height_with_spacing() - room_below)
            result = imgui.input_text_multiline(f"##{field}", text, size, flags, note_selection)
        imgui.pop_style_color()
        imgui.pop_style_var()
        mark(f"texts.{heading}")
        write = partial(self._bench.draft.set_cell, row.id, heading)
        widgets.typed(self._typist, field, f"Write the {kind} of {row.id}", result, write)

    def _draw_pointing(self, row: Wording, language: str) -> None:
        bench, heading = self._bench, column("text", language)
        tip = "Select some words, and then what the guide points at as he says them"
        ready = self._marked[0] == f"{row.id} {heading}" and bool(row.cell("text", language))
        if widgets.menu_button(f"{icons.ICON_FA_HAND_POINT_RIGHT} Point at", tip, enabled=ready):
            site, text = bench.site, row.cell("text", language)
            own = list(site.features[row.id].sights())[1:] if row.id in site.features else []
            first = [row.id] if row.id in site.features else []
            for target in dict.fromkeys(
                [*first, *own, *site.features, *site.places, *site.objects, *site.characters, EGO]
            ):
                if imgui.menu_item_simple(target):
                    start, end = (len(text.encode()[:at].decode(errors="ignore")) for at in self._marked[1:])
                    with bench.editing(f"Point at {target}"):
                        bench.draft.set_cell(row.id, heading, linked(text, start, end, target))
                    self._marked = "", 0, 0
            imgui.end_popup()
        mark(f"texts.point.{language}")
