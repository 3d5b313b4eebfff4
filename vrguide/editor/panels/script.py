"""The script editor: a feature's blocks on a timeline, in a list or as text."""

import time
from functools import partial

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from vrguide.editor import style
from vrguide.editor.bench import Bench
from vrguide.editor.desk.controls import Controls
from vrguide.editor.desk.script_text import WrittenBlock
from vrguide.editor.desk.scripting import Scripting, line_of
from vrguide.editor.desk.templates import SPEECH, templates
from vrguide.editor.landmarks import mark
from vrguide.editor.panels import widgets
from vrguide.editor.panels.block_form import BlockForm
from vrguide.editor.panels.code import CodeField
from vrguide.editor.panels.timeline import Timeline
from vrguide.editor.style import em
from vrguide.site.site import GUIDE

_VIEWS = ("Timeline", "List", "Text")
_WORK_IN_A_FRAME = 0.04, 0.2  # seconds, least and most


class Script:
    title = "Script"

    def __init__(self, bench: Bench, controls: Controls) -> None:
        self._bench, self._controls = bench, controls
        self._scripting = scripting = Scripting(bench, controls.run.voices)
        self._timeline, self._form = Timeline(scripting), BlockForm(bench, scripting, controls.typist)
        self._source, self._view = CodeField("##source"), _VIEWS[0]

    def show(self, feature: str, line: int) -> None:
        self._bench.select(feature)
        self._scripting.open(feature)
        self._scripting.choose_line(line)
        self._source.show_line = line
        if line and self._scripting.block is None:
            self._view = "Text"

    def draw(self) -> None:
        bench, scripting, features = self._bench, self._scripting, self._bench.site.features
        scripted = (name for name, each in features.items() if each.script)
        kept = (
            scripting.feature if scripting.feature in features else next(scripted, next(iter(features), ""))
        )
        if (wanted := bench.feature or kept) != scripting.feature:
            self._controls.typist.flush()
            scripting.open(wanted)
            self._timeline.fit()
        if not wanted:
            widgets.notice("A script stages a scene at a feature. Add a feature first.")
            return
        if not (scripting.timing and self._controls.run.awaits_speech):  # or each line would begin it anew
            self._work()
        side = min(max(imgui.get_content_region_avail().x * 0.36, em(21)), em(40))
        beside = scripting.file is not None and (self._view != "Text" or not scripting.in_blocks)
        imgui.begin_child("whole", (-side - em(0.8) if beside else 0, 0))
        self._draw_tools()
        if scripting.file is None:
            widgets.notice(
                "This feature has no script, so the guide just tells its text. With one, others can "
                "appear, act and talk with him afterwards. Add a block to begin."
            )
        elif not beside:
            self._draw_source()
        else:
            self._draw_blocks()
        imgui.end_child()
        if beside:
            imgui.same_line(0, em(0.8))
            imgui.begin_child("block")
            if scripting.in_blocks:
                self._form.draw()
            else:
                self._draw_source()
            imgui.end_child()

    def _work(self) -> None:
        """For about as long as drawing takes, or slow frames would make it slower still."""
        least, most = _WORK_IN_A_FRAME
        until = time.perf_counter() + min(max(imgui.get_io().delta_time / 2, least), most)
        while self._scripting.work():
            if time.perf_counter() > until:
                self._bench.wake()
                return

    def _draw_tools(self) -> None:
        bench, scripting, run = self._bench, self._scripting, self._controls.run

        def named(feature: str) -> str:
            return feature + (f"  {icons.ICON_FA_SCROLL}" if bench.site.features[feature].script else "")

        if picked := widgets.choice("##feature", scripting.feature, bench.site.features, em(8), named):
            bench.select(picked)
        imgui.same_line()
        if run.script:
            if widgets.button(f"{icons.ICON_FA_STOP} Stop###play"):
                run.stop()
        elif widgets.button(
            f"{icons.ICON_FA_PLAY} Play###play", "The script alone", enabled=scripting.file is not None
        ):
            self._controls.play(scripting)
        mark("script.play")
        imgui.same_line()
        if widgets.menu_button(
            f"{icons.ICON_FA_PLUS} Block", "After the last one", enabled=scripting.in_blocks
        ):
            if template := widgets.template_items(templates(bench.site, scripting.feature)):
                scripting.add_block(None if template.name == SPEECH else template.xml)
            imgui.end_popup()
        mark("script.add")
        if scripting.file is None:
            return
        if timing := scripting.timing:
            imgui.same_line()
            length = f"{'about ' * bool(timing.guessed)}{timing.length:.0f} s"
            widgets.coloured(length if scripting.timed else icons.ICON_FA_HOURGLASS_HALF, style.DIM)
            style.tip("Speech is reckoned from its letters until it has been played" * bool(timing.guessed))
        if scripting.problems:
            imgui.same_line()
            widgets.coloured(f"{icons.ICON_FA_CIRCLE_XMARK} {len(scripting.problems)}", style.BAD)
            style.tip("\n\n".join(f"Line {line_of(each)}: {each.message}" for each in scripting.problems[:5]))
        if scripting.in_blocks:
            self._draw_views()

    def _draw_views(self) -> None:
        padding = 2 * imgui.get_style().frame_padding.x + 2
        widgets.align_right(sum(imgui.calc_text_size(view).x + padding for view in _VIEWS))
        for view in _VIEWS:
            imgui.push_style_color(imgui.Col_.text, style.ACCENT if view == self._view else style.DIM)
            if imgui.button(view):
                self._view = view
            imgui.pop_style_color()
            mark(f"script.view.{view}")
            imgui.same_line(0, 2)
        imgui.new_line()

    def _draw_blocks(self) -> None:
        scripting, run = self._scripting, self._controls.run
        if self._view == "List" and scripting.in_blocks:
            self._draw_list()
            return
        imgui.push_style_color(imgui.Col_.child_bg, widgets.WELL)
        imgui.begin_child("timeline")
        imgui.pop_style_color()
        if scripting.timing:
            playhead = run.visit.time if run.visit and run.script == scripting.feature else None
            self._timeline.draw(scripting.timing, list(self._bench.site.characters), playhead)
        else:
            imgui.indent(em(0.6))
            widgets.notice(str(scripting.problems[0]) if scripting.problems else "Playing it through…")
        imgui.end_child()

    def _draw_list(self) -> None:
        scripting = self._scripting
        timed = scripting.timing.blocks if scripting.timing else {}
        if not imgui.begin_table("blocks", 4, imgui.TableFlags_.scroll_y | imgui.TableFlags_.pad_outer_x):
            return
        imgui.table_setup_scroll_freeze(0, 1)
        for heading in ("Time", "Actor", "Block"):
            imgui.table_setup_column(heading, imgui.TableColumnFlags_.width_fixed)
        imgui.table_setup_column("What he does", imgui.TableColumnFlags_.width_stretch)
        imgui.table_headers_row()
        for block in sorted(
            scripting.script.blocks, key=lambda b: timed[b.id].start if b.id in timed else 1e9
        ):
            self._draw_listed(block)
        imgui.end_table()

    def _draw_listed(self, block: WrittenBlock) -> None:
        scripting, actor = self._scripting, block.actor or GUIDE
        timed = scripting.timing.blocks.get(block.id) if scripting.timing else None
        imgui.table_next_column()
        label = f"{timed.start:.1f} s" if timed else "never"
        if imgui.selectable(
            f"{label}##{block.id}", block.id == scripting.chosen, imgui.SelectableFlags_.span_all_columns
        )[0]:
            scripting.chosen = block.id
        imgui.table_next_column()
        widgets.coloured(actor, widgets.actor_colour(actor, self._bench.site.characters))
        imgui.table_next_column()
        imgui.text_unformatted(block.id)
        imgui.table_next_column()
        if problems := scripting.problems_of(block):
            widgets.problem_line(problems[0])
        elif timed:
            widgets.coloured("  ·  ".join(bar.label for row in timed.rows() for bar in row), style.DIM)

    def _draw_source(self) -> None:
        scripting, typist = self._scripting, self._controls.typist
        field, problems = f"script {scripting.feature}", scripting.problems
        text = typist.shown(field, scripting.script.text)
        size = ImVec2(-1, -widgets.room_to_complain(problems))
        if scripting.in_blocks:
            result = self._source.draw(text, size, map(line_of, problems))
        else:
            result = imgui.input_text_multiline("##story", text, size, imgui.InputTextFlags_.word_wrap)
        mark("script.source")
        widgets.typed(
            typist, field, "Write a script", result, partial(scripting.write, feature=scripting.feature)
        )
        widgets.complain(problems)
