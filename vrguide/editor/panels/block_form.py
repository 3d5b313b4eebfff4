"""The chosen block of a script: its name, actor, time, words and BML."""

from functools import partial

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from vrguide.editor import style
from vrguide.editor.bench import Bench
from vrguide.editor.desk.script_text import ScriptText, WrittenBlock, joined_time, split_time
from vrguide.editor.desk.scripting import Scripting, line_of
from vrguide.editor.desk.templates import SPEECH, templates
from vrguide.editor.desk.typist import Typist
from vrguide.editor.desk.wording import UNWRITTEN
from vrguide.editor.landmarks import mark
from vrguide.editor.panels import widgets
from vrguide.editor.panels.code import CodeField
from vrguide.editor.style import em
from vrguide.site.names import column
from vrguide.site.site import GUIDE


class BlockForm:
    def __init__(self, bench: Bench, scripting: Scripting, typist: Typist) -> None:
        self._bench, self._scripting, self._typist = bench, scripting, typist
        self._code = CodeField("##block")
        self._name: str | None = None  # as it is being typed
        # While its BML is typed it may be no block at all, so the script as it was before is kept.
        self._before: tuple[ScriptText, WrittenBlock] | None = None

    def draw(self) -> None:
        scripting = self._scripting
        script, block = self._before or (scripting.script, scripting.block)
        if block is None:
            widgets.notice(
                "Click a block to change it, and drag it to another time. Ctrl and the wheel zoom."
            )
            return
        self._draw_head(block)
        self._draw_time(block)
        for row in script.rows(block)[:2]:
            self._draw_words(row)
        self._draw_code(script, block)

    def _draw_head(self, block: WrittenBlock) -> None:
        bench, scripting = self._bench, self._scripting
        imgui.set_next_item_width(-em(12.2))
        changed, typed = imgui.input_text(
            f"##name {block.id}", block.id if self._name is None else self._name
        )
        self._name = typed if changed else self._name
        style.tip("The block's name")
        if imgui.is_item_deactivated() and self._name is not None:
            name, self._name = self._name.strip(), None
            scripting.rename(name)
        imgui.same_line()
        cast = dict.fromkeys([*bench.site.characters, *scripting.script.created()])
        if actor := widgets.choice("##actor", block.actor or GUIDE, cast, em(7)):
            scripting.change("Give a block to another", lambda text, own: text.with_actor(own, actor))
        style.tip("Who performs it")
        imgui.same_line()
        if widgets.menu_button(icons.ICON_FA_PLUS, "Add a behaviour to this block"):
            if template := widgets.template_items(templates(bench.site, scripting.feature)):
                scripting.add_behaviour(None if template.name == SPEECH else template.xml)
            imgui.end_popup()
        imgui.same_line()
        if widgets.button(icons.ICON_FA_TRASH_CAN, "Remove this block"):
            scripting.remove()
        mark("script.remove")

    def _draw_time(self, block: WrittenBlock) -> None:
        scripting, (point, offset) = self._scripting, split_time(block.time)
        widgets.caption("Starts")
        imgui.set_next_item_width(em(4.2))
        changed, seconds = imgui.drag_float("##offset", offset, 0.02, format="%.2f s")
        style.tip("Drag, or double-click to type")
        if changed:
            time = joined_time(point, seconds)
            scripting.change("Move a block", lambda text, own: text.with_time(own, time), merge="offset")
        if imgui.is_item_deactivated():
            self._bench.draft.seal()
        imgui.same_line()
        widgets.caption("after")
        picked = widgets.choice("##point", point, ["", *scripting.ties()], -1, lambda p: p or "the beginning")
        if picked is not None:
            scripting.change("Tie a block", lambda text, own: text.with_time(own, joined_time(picked, 0)))

    def _draw_words(self, row: str) -> None:
        bench, heading = self._bench, column("text", self._bench.language)
        field = f"{row} {heading}"
        widgets.caption("Says  ")
        imgui.set_next_item_width(-1)
        text = self._typist.shown(field, bench.draft.cell(row, heading))
        flags = imgui.InputTextFlags_.auto_select_all if text == UNWRITTEN else 0
        result = imgui.input_text_with_hint(f"##{field}", f"No words in {bench.language} yet", text, flags)
        style.tip(f"The row {row} of the texts, in {bench.language}")
        mark("script.words")
        widgets.typed(
            self._typist,
            field,
            f"Write the text of {row}",
            result,
            partial(bench.draft.set_cell, row, heading),
        )

    def _draw_code(self, script: ScriptText, block: WrittenBlock) -> None:
        scripting, field = self._scripting, f"block {self._scripting.feature} {block.id}"
        problems = scripting.problems_of(block)
        faulty = [line_of(problem) - block.lines.start + 1 for problem in problems]
        size = ImVec2(-1, -widgets.room_to_complain(problems))
        result = self._code.draw(self._typist.shown(field, script.source(block)), size, faulty)
        mark("script.code")
        self._before = (script, block) if imgui.is_item_active() else None
        feature = scripting.feature

        def write(source: str) -> None:
            scripting.write(script.with_source(block, source), feature)
            if scripting.block is None:
                scripting.choose_line(block.lines.start)

        widgets.typed(self._typist, field, "Write a block", result, write)
        widgets.complain(problems)
