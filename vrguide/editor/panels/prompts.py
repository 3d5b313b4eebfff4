"""The questions that must be answered before work goes on: a crash's leftovers, a clash, unsaved work."""

from collections.abc import Callable, Sequence
from functools import partial

from imgui_bundle import imgui

from vrguide.editor import style
from vrguide.editor.bench import Bench
from vrguide.editor.landmarks import mark
from vrguide.editor.style import em
from vrguide.errors import UserError

_POLL = 1.0  # seconds between looks at the disk
_MOST_NAMED = 8
_POPUP = "###prompt"

Answers = dict[str, Callable[[], object]]  # the first is the safe one


class Prompts:
    def __init__(self, bench: Bench) -> None:
        self.leaving = False  # she has asked to close the window, with work unsaved
        self._bench = bench
        self._polled = 0.0
        self._fault = ""

    @property
    def asking(self) -> bool:
        return bool(self.leaving or self._bench.draft.recovery or self._bench.draft.conflicts)

    def draw(self) -> None:
        draft = self._bench.draft
        self._poll()
        if recovery := draft.recovery:
            self._ask(
                "Bring back your unsaved work?",
                f"The editor was last used on {recovery.when:%d %B at %H:%M}, and did not close properly. "
                "Changes to these files were not saved:",
                recovery.names,
                {"Bring it back": draft.recover, "Discard it": draft.discard_recovery},
            )
        elif draft.conflicts:
            self._ask(
                "Changed both here and in another program",
                "All other changes from both sides have been kept. Which should stand in these places?",
                draft.conflicts,
                {
                    "Keep mine": partial(draft.resolve, keep_mine=True),
                    "Take the file's": partial(draft.resolve, keep_mine=False),
                },
            )
        elif self.leaving:
            self._ask(
                "Save before closing?",
                f"{draft.site.name} has changes that are not saved.",
                (),
                {"Save": self._save_and_close, "Close without saving": self._close, "Cancel": self._stay},
            )

    def _poll(self) -> None:
        """Not in the middle of a drag, whose thing might vanish."""
        if imgui.get_time() - self._polled < _POLL or imgui.is_mouse_down(0):
            return
        self._polled = imgui.get_time()
        try:
            if names := self._bench.draft.poll():
                imgui.internal.clear_active_id()  # a field that is open would write its old text back
                self._bench.say(f"Read again, since another program changed it: {', '.join(names)}")
        except UserError as error:
            self._bench.say(str(error), bad=True)

    def _ask(self, title: str, words: str, places: Sequence[str], answers: Answers) -> None:
        if not imgui.is_popup_open(_POPUP):
            imgui.open_popup(_POPUP)
            self._bench.wake()
        imgui.set_next_window_pos(imgui.get_main_viewport().get_center(), imgui.Cond_.always, (0.5, 0.5))
        imgui.set_next_window_size((em(30), 0))
        imgui.push_style_var(imgui.StyleVar_.window_padding, imgui.ImVec2(em(1.3), em(1.1)))
        flags = imgui.WindowFlags_.no_title_bar | imgui.WindowFlags_.no_resize | imgui.WindowFlags_.no_move
        opened = imgui.begin_popup_modal(_POPUP, None, flags)[0]
        imgui.pop_style_var()
        if not opened:
            return
        with style.bold(style.FONT_SIZE * 1.2):
            imgui.text_unformatted(title)
        imgui.spacing()
        style.hint(words, style.TEXT)
        for place in places[:_MOST_NAMED]:
            style.hint(f"  •  {place}")
        if len(places) > _MOST_NAMED:
            style.hint(f"  and {len(places) - _MOST_NAMED} more")
        if self._fault:
            style.hint(self._fault, style.BAD)
        imgui.dummy((0, em(0.5)))
        imgui.push_style_color(imgui.Col_.button, imgui.get_style_color_vec4(imgui.Col_.button_hovered))
        for number, (label, act) in enumerate(answers.items()):
            pressed = imgui.button(label) if number else style.primary_button(label, em(7))
            mark(f"prompt.{label}")
            imgui.same_line()
            if pressed or (label == "Cancel" and imgui.is_key_pressed(imgui.Key.escape)):
                self._answer(act)
        imgui.pop_style_color()
        imgui.end_popup()

    def _answer(self, act: Callable[[], object]) -> None:
        try:
            act()
        except UserError as error:
            self._fault = str(error)
        else:
            self._fault = ""
            imgui.close_current_popup()
        self._bench.wake()

    def _save_and_close(self) -> None:
        self._bench.draft.save()
        self._close()

    def _close(self) -> None:
        self.leaving, self._bench.closing = False, True

    def _stay(self) -> None:
        self.leaving = False
