"""The selection's name, its place and its page."""

from collections.abc import Callable

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from vrguide.editor import changing, landmarks
from vrguide.editor.bench import Bench
from vrguide.editor.desk.typist import Typist
from vrguide.editor.inspector.form import Form
from vrguide.editor.inspector.pages import PAGES
from vrguide.editor.legend import LOOKS
from vrguide.editor.style import bold, em, heading, hint, primary_button, tip
from vrguide.editor.things import POINTS, Thing
from vrguide.site.site import GUIDE


class Inspector:
    def __init__(self, bench: Bench, typist: Typist, run_from: Callable[[str], None]) -> None:
        self._bench, self._typist, self._run_from = bench, typist, run_from
        self._forms: dict[Thing, Form] = {}

    def draw(self) -> None:
        """A feature's own page stays under that of any of its points."""
        bench, thing = self._bench, self._bench.selected
        shown = [thing, thing.whole] if thing.kind in POINTS else [thing]
        self._forms = {each: self._forms.get(each) or Form(bench, self._typist, each) for each in shown}
        self._title(thing)
        for each, form in self._forms.items():
            if bench.selected != thing:  # it has just been renamed or removed
                bench.wake()
                return
            imgui.push_id(str(each))
            if each != thing:
                heading(LOOKS[each.kind].name)
            self._page(form)
            imgui.pop_id()

    def _page(self, form: Form) -> None:
        bench, thing = self._bench, form.thing
        if handle := bench.handles.get(thing):
            form.placement(handle)
        if page := PAGES.get(thing.kind):
            page(form)
        if thing.kind == "feature":
            if primary_button(f"{icons.ICON_FA_PLAY}  Run from here", -1):
                self._run_from(thing.owner)
            landmarks.mark("run from here")
        if thing.kind in changing.RENAMED and thing != Thing("character", GUIDE):
            form.identity()
        if thing.kind not in ("feature", *POINTS) and LOOKS[thing.kind].meaning:
            hint(LOOKS[thing.kind].meaning)

    def _title(self, thing: Thing) -> None:
        bench, look = self._bench, LOOKS[thing.kind]
        imgui.align_text_to_frame_padding()
        imgui.text_colored(look.colour, look.icon or LOOKS[thing.whole.kind].icon)
        imgui.same_line()
        with bold():
            imgui.text(look.name)
        tip(look.meaning)
        if thing.owner:
            imgui.same_line()
            imgui.text_disabled(thing.name)
        if thing.kind in ("site", "sky"):
            return
        imgui.same_line(imgui.get_cursor_start_pos().x + imgui.get_content_region_avail().x - em(4.2))
        if imgui.button(icons.ICON_FA_BINOCULARS, (em(1.9), 0)):
            bench.look_at(thing)
        tip("Go to it (F)")
        imgui.same_line(0, em(0.4))
        reason = changing.why_it_stays(bench, thing)
        imgui.begin_disabled(bool(reason))
        if imgui.button(icons.ICON_FA_TRASH, (em(1.9), 0)):
            changing.remove(bench, thing)
        imgui.end_disabled()
        tip(reason or "Remove it (Delete)")
