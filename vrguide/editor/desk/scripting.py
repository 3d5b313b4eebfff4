"""The script of one feature, open in the editor: its text, its chosen block and its timing."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from vrguide.app.stories import is_story, read_story
from vrguide.authoring.draft import edits
from vrguide.authoring.draft.draft import Draft
from vrguide.bml.readers.files import read_file
from vrguide.bml.reading import Reading
from vrguide.editor.bench import Bench
from vrguide.editor.desk.markup import quoted
from vrguide.editor.desk.playable import playable
from vrguide.editor.desk.script_text import EMPTY_SCRIPT, ScriptText, WrittenBlock, joined_time, shifted
from vrguide.editor.desk.timing import Timing
from vrguide.editor.desk.wording import UNWRITTEN
from vrguide.editor.kept import Kept
from vrguide.errors import UserError
from vrguide.site.names import column
from vrguide.site.problems import Problem, SiteError
from vrguide.site.site import GUIDE
from vrguide.utterance import Line, Utterance
from vrguide.visit.venue import Venue


class Scripting:
    def __init__(self, bench: Bench, voices: Mapping[Line, Utterance]) -> None:
        self.feature = ""
        self.chosen = ""  # a block
        self.timing: Timing | None = None  # the last that was finished
        self.problems: list[Problem] = []
        self._bench, self._voices = bench, voices
        self._coming: Timing | None = None
        self._timed: object = None
        self._text, self._loaded = Kept[ScriptText](), Kept[Venue]()

    @property
    def file(self) -> Path | None:
        feature = self._bench.site.features.get(self.feature)
        return feature.script if feature else None

    @property
    def script(self) -> ScriptText:
        draft = self._bench.draft
        return self._text.get((draft.revision, self.feature), lambda: _text_of(draft, self.file))

    @property
    def in_blocks(self) -> bool:
        """A story in plain English, or a sequence, can be changed only as text."""
        text = self.script.text.lstrip()
        return text.startswith("<") or not (text or (self.file and self.file.suffix.lower() != ".xml"))

    @property
    def block(self) -> WrittenBlock | None:
        return self.script.block(self.chosen)

    @property
    def timed(self) -> bool:
        """The timing is that of the text as it stands."""
        return self._coming is None and self._timed == self._state()

    def open(self, feature: str) -> None:
        if feature != self.feature:
            self.feature, self.chosen, self.timing, self.problems = feature, "", None, []

    def choose_line(self, line: int) -> None:
        self.chosen = next((block.id for block in self.script.blocks if line in block.lines), self.chosen)

    def problems_of(self, block: WrittenBlock) -> list[Problem]:
        return [problem for problem in self.problems if line_of(problem) in block.lines]

    def reading(self) -> Reading:
        file, site = self.file, self._bench.site
        if file is None:
            return Reading(())
        with self._bench.draft.unsaved():
            return read_story(file, site) if is_story(file) else read_file(file, (site.file.parent,))

    def work(self) -> bool:
        """Brings the timing a little nearer to the text. Says whether there is more to do."""
        state = self._state()
        voiced = self._coming is None and self.timing and not self.timing.guessed.isdisjoint(self._voices)
        if state != self._timed or voiced:
            self._timed, self._coming = state, self._begin() if self.file else None
        if self._coming and self._coming.work():
            self.timing, self.problems, self._coming = self._coming, self._coming.problems, None
        return self._coming is not None

    def write(self, text: str, feature: str = "") -> None:
        edits.set_script(self._bench.draft, feature or self.feature, text)

    def change(
        self, label: str, edit: Callable[[ScriptText, WrittenBlock], str], merge: str | None = None
    ) -> None:
        """Of the chosen block, as one step to undo."""
        if block := self.block:
            with self._bench.editing(label, merge):
                self.write(edit(self.script, block))

    def add_block(self, behaviour: str | None) -> None:
        """With no behaviour it speaks a new row of the texts."""
        with self._bench.editing("Add a block"):
            actor = (self.block and self.block.actor) or GUIDE
            script = self.script if self.script.text.strip() else ScriptText(EMPTY_SCRIPT)
            stem = "act" if behaviour else "line"
            text, name = script.with_block(stem, actor, behaviour or self._new_line())
            self.write(text)
            self.chosen = name

    def add_behaviour(self, behaviour: str | None) -> None:
        self.change(
            "Add a behaviour", lambda text, block: text.with_behaviour(block, behaviour or self._new_line())
        )

    def remove(self) -> None:
        """Its words stay in the texts, unless they were never written."""
        if block := self.block:
            draft, rows = self._bench.draft, self.script.rows(block)
            with self._bench.editing("Remove a block"):
                self.write(self.script.without(block))
                for name in rows:
                    row = draft.row(name)
                    if row and {text for key, text in row.cells.items() if text and key != "id"} == {
                        UNWRITTEN
                    }:
                        draft.remove_row(name)

    def rename(self, name: str) -> None:
        if name != self.chosen:
            taken = self.script.block(name)
            self.change("Rename a block", lambda text, block: text.renamed(block, name))
            self.chosen = name if self.script.block(name) and not taken else self.chosen

    def move_block(self, seconds: float, tie: str | None = None) -> None:
        """By so many seconds, or else onto the sync point `tie`."""
        self.change(
            "Move a block",
            lambda text, block: text.with_time(
                block, joined_time(tie, 0) if tie else shifted(block.time, seconds)
            ),
        )

    def move_behaviour(self, name: str, seconds: float) -> None:
        self.change("Move a behaviour", lambda text, block: text.with_behaviour_moved(block, name, seconds))

    def ties(self) -> dict[str, float]:
        """The sync points that the chosen block can wait for, earliest first."""
        if not (self.block and self.timing):
            return {}
        barred = self.script.waiting_for(self.block)
        points = sorted(self.timing.points().items(), key=lambda point: point[1])
        return {name: time for name, time in points if name.partition(":")[0] not in barred}

    def _state(self) -> object:
        return self._bench.draft.revision, self.feature, self._bench.language

    def _new_line(self) -> str:
        draft, taken = self._bench.draft, {name for name, _ in self._bench.site.texts}
        names = (f"{self.feature}.line{number}" for number in range(1, len(taken) + 2))
        row = next(name for name in names if name not in taken)
        draft.set_cell(row, column("text", next(iter(self._bench.site.languages), "en")), UNWRITTEN)
        return f'<speech id="say" vgs:text={quoted(row)}/>'

    def venue(self) -> Venue:
        """Loading takes seconds, and other words or times need none of it."""
        bench = self._bench
        recipe = bench.draft.get(()), bench.world.period, list(bench.site.features), self.script.models()
        venue = self._loaded.get(recipe, lambda: playable(bench.premises().venue))
        return replace(venue, site=replace(venue.site, texts=bench.site.texts))

    def _begin(self) -> Timing | None:
        try:
            reading, venue = self.reading(), self.venue()
        except UserError as error:
            own = [Problem(error.place, error.cause, error.remedy)]
            self.problems = error.problems if isinstance(error, SiteError) else own
            return None
        if self.feature not in venue.site.features:
            cause = "it lacks a kind of point, so its script cannot play"
            self.problems = [Problem(self.feature, cause, "Add one.")]
            return None
        return Timing(venue, self.feature, self._bench.language, reading, self._voices)


def line_of(problem: Problem) -> int:
    number = problem.where.rpartition(" line ")[2].partition(",")[0]
    return int(number) if number.isdecimal() else 0


def written_scripts(bench: Bench) -> Iterator[tuple[str, ScriptText]]:
    """Each with its feature."""
    for feature in bench.site.features.values():
        if feature.script:
            yield feature.id, _text_of(bench.draft, feature.script)


def _text_of(draft: Draft, file: Path | None) -> ScriptText:
    with suppress(UserError):  # the problems name a file that cannot be read
        return ScriptText(draft.text(file).replace("\r\n", "\n") if file else "")
    return ScriptText("")
