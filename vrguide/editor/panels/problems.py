"""The list of problems. A click goes to where one is mended."""

from collections.abc import Callable

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from vrguide.editor import style
from vrguide.editor.bench import Bench
from vrguide.editor.desk.findings import Findings, Whereabouts, short_place, whereabouts
from vrguide.editor.landmarks import mark
from vrguide.editor.panels import widgets
from vrguide.editor.style import em
from vrguide.site.problems import Problem

_SETTLED = 1.0  # seconds without a change, after which the site is checked again
_MOST_LISTED = 200


class Problems:
    def __init__(self, bench: Bench, go_to: Callable[[Whereabouts], None]) -> None:
        self.findings = Findings(bench.draft)
        self._bench, self._go_to = bench, go_to
        self._changed = bench.draft.revision, -_SETTLED  # and when

    @property
    def title(self) -> str:
        count = len(self.findings.problems)
        return f"Problems ({count})###Problems" if count else "Problems###Problems"

    def draw(self) -> None:
        findings, revision = self.findings, self._bench.draft.revision
        if revision != self._changed[0]:
            self._changed = revision, imgui.get_time()
        if imgui.get_time() - self._changed[1] >= _SETTLED:
            findings.check()
        problems = findings.problems
        errors = sum(problem.severity == "error" for problem in problems)
        if not findings.current:
            widgets.coloured(
                f"{icons.ICON_FA_HOURGLASS_HALF} Checking the ground, scripts and recordings…", style.DIM
            )
        elif not problems:
            widgets.coloured(f"{icons.ICON_FA_CIRCLE_CHECK} No problems were found.", style.GOOD)
        else:
            counts = ((errors, "error"), (len(problems) - errors, "warning"))
            summary = " and ".join(f"{count} {kind}{'s' * (count > 1)}" for count, kind in counts if count)
            widgets.coloured(f"{summary}. Click one to go there.", style.DIM)
        flags = imgui.TableFlags_.scroll_y | imgui.TableFlags_.borders_inner_h | imgui.TableFlags_.pad_outer_x
        if problems and imgui.begin_table("problems", 3, flags):
            imgui.table_setup_column("kind", imgui.TableColumnFlags_.width_fixed)
            imgui.table_setup_column("place", imgui.TableColumnFlags_.width_fixed, em(15))
            imgui.table_setup_column("message", imgui.TableColumnFlags_.width_stretch)
            for number, problem in enumerate(problems[:_MOST_LISTED]):
                self._draw_problem(number, problem)
            if len(problems) > _MOST_LISTED:
                imgui.table_next_row()
                imgui.table_set_column_index(2)
                style.hint(f"And {len(problems) - _MOST_LISTED} more, which vrguide check lists.")
            imgui.end_table()

    def _draw_problem(self, number: int, problem: Problem) -> None:
        draft = self._bench.draft
        imgui.table_next_row()
        imgui.table_set_column_index(1)
        top = imgui.get_cursor_pos_y()
        style.hint(short_place(problem, draft))
        height = imgui.get_item_rect_size().y
        imgui.table_set_column_index(2)
        style.hint(problem.message[:1].upper() + problem.message[1:], style.TEXT)
        height = max(height, imgui.get_item_rect_size().y)
        imgui.table_set_column_index(0)
        imgui.set_cursor_pos_y(top)
        icon, colour = widgets.problem_icon(problem)
        imgui.push_style_color(imgui.Col_.text, colour)
        imgui.push_style_color(imgui.Col_.header_hovered, (1, 1, 1, 0.07))
        if imgui.selectable(f"{icon}##{number}", False, imgui.SelectableFlags_.span_all_columns, (0, height))[
            0
        ]:
            self._go_to(whereabouts(problem, draft))
        imgui.pop_style_color(2)
        mark(f"problems.{number}")
