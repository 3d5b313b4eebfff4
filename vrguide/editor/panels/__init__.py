"""The tabs under the view, the controls of a run, and the prompts."""

from typing import Protocol

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from vrguide.editor import style
from vrguide.editor.bench import Bench
from vrguide.editor.desk.controls import Controls
from vrguide.editor.desk.findings import Whereabouts
from vrguide.editor.landmarks import mark
from vrguide.editor.panels import widgets
from vrguide.editor.panels.console import Console
from vrguide.editor.panels.problems import Problems
from vrguide.editor.panels.prompts import Prompts
from vrguide.editor.panels.script import Script
from vrguide.editor.panels.texts import Texts
from vrguide.editor.panels.tours import Tours
from vrguide.editor.style import em
from vrguide.tablet.labels import Labels
from vrguide.wishes import Repeat, Skip

_LAST_CHECK = 5.0  # seconds for which closing waits for a check that is under way


class Tab(Protocol):
    @property
    def title(self) -> str: ...

    def draw(self) -> None: ...


class Panels:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._controls = controls = Controls(bench)
        self.run, self.run_from, self.typist = controls.run, controls.run_from, controls.typist
        self._texts, self._script = Texts(bench, controls), Script(bench, controls)
        self._problems, self._prompts = Problems(bench, self._go_to), Prompts(bench)
        tours, console = Tours(bench, controls), Console(bench, controls)
        self.tabs: tuple[Tab, ...] = (self._texts, tours, self._script, console, self._problems)
        bench.settle = controls.typist.leave

    def toolbar(self) -> None:
        bench, site = self._bench, self._bench.site
        if self.run.active:
            self._draw_running()
            return
        feature = bench.feature
        if style.primary_button(f"{icons.ICON_FA_PLAY} Run{' from here' * bool(feature)}###run", em(8)):
            self.run_from(feature)
        style.tip(f'Take the tour from "{feature}" (F5)' if feature else "Take the tour from its start (F5)")
        mark("run")
        if feature:
            imgui.same_line()
            if widgets.button(icons.ICON_FA_BACKWARD_STEP, "Take the tour from its start (Shift+F5)"):
                self.run_from(None)
        if len(site.tours) > 1:
            imgui.same_line()
            bench.tour = widgets.choice("##tour", bench.tour, site.tours, em(7)) or bench.tour
            style.tip("The tour that is run, and whose route is drawn")
        if len(site.languages) > 1:
            imgui.same_line()
            picked = widgets.choice(
                "##language",
                bench.language,
                site.languages,
                em(7),
                lambda code: Labels(site, code).language(),
            )
            bench.language = picked or bench.language
            style.tip("The language of runs and scripts")

    def prompts(self) -> None:
        """Every frame, outside any window."""
        self._controls.typist.follow(imgui.get_time())
        self._controls.follow()
        self._prompts.draw()
        if imgui.is_key_pressed(imgui.Key.f5, False) and not self._prompts.asking:
            if self.run.touring:
                self.run.stop()
            else:
                self.run_from(None if imgui.get_io().key_shift else self._bench.feature)

    def may_close(self) -> bool:
        self._controls.typist.leave()
        self._prompts.leaving = self._bench.draft.dirty
        return not self._prompts.leaving

    def close(self) -> None:
        self.run.close()
        self._problems.findings.wait(_LAST_CHECK)

    def _draw_running(self) -> None:
        run, visit = self.run, self.run.visit
        if style.primary_button(f"{icons.ICON_FA_STOP} Stop###run", em(8)):
            run.stop()
        style.tip("Back to editing (Esc)")
        mark("run")
        imgui.same_line()
        if widgets.button(
            f"{icons.ICON_FA_PLAY if run.paused else icons.ICON_FA_PAUSE}###pause", "Pause, or go on"
        ):
            run.paused = not run.paused
        if run.touring:
            for icon, tip, wish in (
                (icons.ICON_FA_REPEAT, "Say that again", Repeat()),
                (icons.ICON_FA_FORWARD_STEP, "Skip to the next stop", Skip()),
            ):
                imgui.same_line()
                if widgets.button(icon, tip):
                    run.wish(wish)
        if visit is None:
            return
        imgui.same_line()
        at = visit.guide.feature.id if visit.guide and visit.guide.feature else None
        doing = (
            "making speech"
            if run.awaits_speech
            else f"{visit.guide.doing.name.lower()} {at or ''}"
            if visit.guide
            else ""
        )
        widgets.coloured(f"{int(visit.time // 60)}:{int(visit.time % 60):02}  {doing}", style.DIM)
        if self._controls.outdated and run.touring:
            imgui.same_line()
            if widgets.button(
                f"{icons.ICON_FA_ARROWS_ROTATE} Run the changes", "This run began before your last edit"
            ):
                self.run_from(at)

    def _go_to(self, place: Whereabouts) -> None:
        bench = self._bench
        bench.wanted_tab = place.tab
        if place.tab == "Texts":
            self._texts.show(place.names, place.language)
        elif place.tab == "Script":
            self._script.show(place.names[0], place.line)
        elif place.tab == "Tours":
            bench.tour = next(iter(place.names), bench.tour)
        elif not any(map(bench.go_to, place.names)):
            bench.say("That has no place in the view. Mend it in the file that it names.")
