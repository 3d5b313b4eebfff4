"""Starting runs from the editor's unsaved site. What cannot run is explained in the status line."""

from collections.abc import Callable
from xml.sax.saxutils import escape

from vrguide.editor.bench import Bench
from vrguide.editor.desk.playable import playable
from vrguide.editor.desk.running import Run
from vrguide.editor.desk.scripting import Scripting, written_scripts
from vrguide.editor.desk.typist import Typist
from vrguide.errors import UserError
from vrguide.site.site import GUIDE
from vrguide.site.story import sentences
from vrguide.visit.venue import Venue


class Controls:
    def __init__(self, bench: Bench, *, live: bool = True) -> None:
        self.run, self.typist = Run(bench.say, live=live), Typist(bench)
        self._bench = bench
        self._begun_at = -1  # the draft's revision

    @property
    def outdated(self) -> bool:
        """The site has changed since the run began."""
        return self.run.active and self._begun_at != self._bench.draft.revision

    def follow(self) -> None:
        """A stage gives way to an edit, which would otherwise not show. A tour plays on as it began."""
        if self.outdated and not self.run.touring:
            self.run.stop()
        self.run.hush()
        self.run.hear_from(self._bench.camera.pose)

    def run_from(self, feature: str | None) -> None:
        bench = self._bench
        if (venue := self._ready()) is None:
            return
        if not (tours := venue.site.tours):
            bench.say("There is no tour to run. Add a feature first.", bad=True)
            return
        with bench.draft.unsaved():  # the scripts are read for their lines
            self.run.start(
                venue, bench.language, bench.tour if bench.tour in tours else next(iter(tours)), feature
            )

    def send(self, bml: str, actor: str) -> None:
        """Into the run; or, if there is none, onto a stage."""
        self.typist.flush()
        self.follow()
        if not self.run.active and (venue := self._ready()):
            self.run.stage(venue, self._bench.language)
            self.bring_into_view(actor)
        self.run.send(bml, actor)

    def play(self, scripting: Scripting) -> None:
        if (venue := self._ready(scripting.venue)) and scripting.feature in venue.site.features:
            try:
                reading = scripting.reading()
            except UserError as error:
                self._bench.say(f"It cannot play. {error}", bad=True)
            else:
                self.run.play(venue, self._bench.language, scripting.feature, reading)
                self.bring_into_view(scripting.feature)

    def listen(self, row: str, language: str) -> None:
        """The guide says a row's words where he stands, to try how they sound."""
        self.typist.flush()
        text = self._bench.site.texts.get((row, language))
        if text and (venue := self._ready()):
            said = (escape(sentence.text) for sentence in sentences(text.body or text.title))
            self.run.stage(venue, language)
            block = '<bml composition="APPEND"><speech><text>{}</text></speech></bml>'
            self.run.send("\n".join(map(block.format, said)), GUIDE, last=True)

    def bring_into_view(self, name: str) -> None:
        """A character or a feature. The selection stays."""
        bench = self._bench
        thing = next((each.whole for each in bench.handles if each.whole.name == name), None)
        if thing and not bench.in_view(thing):
            bench.look_at(thing)

    def _ready(self, load: Callable[[], Venue] | None = None) -> Venue | None:
        bench = self._bench
        self.typist.flush()
        try:
            venue = load() if load else playable(bench.premises().venue)
        except UserError as error:
            bench.say(f"It cannot run yet. {str(error).splitlines()[0]}", bad=True)
            bench.wanted_tab = "Problems"
            return None
        self._begun_at = bench.draft.revision
        self.run.log.scripts = {
            feature: {block.id: script.source(block) for block in script.blocks}
            for feature, script in written_scripts(bench)
        }
        bench.say("")
        return venue
