"""Which page stands before her, and what its buttons do."""

from collections.abc import Iterable
from dataclasses import replace

from vrguide.desk import Shortcut
from vrguide.foyer.choices import ChangeSettings, Choice
from vrguide.foyer.menus import pages, questions
from vrguide.foyer.menus.map_page import site_map
from vrguide.foyer.menus.pieces import Back, Close, Effect, Open, PageMaker, Swap
from vrguide.foyer.menus.situation import Phase, Situation
from vrguide.questions import MOST_CHARACTERS
from vrguide.wishes import Ask

ASKING_SECONDS = 20.0
_OF_PHASE = {Phase.ATTRACT: pages.attract, Phase.WELCOME: pages.welcome, Phase.GOODBYE: pages.goodbye}


class Course:
    def __init__(self, *, flat: bool) -> None:
        self._flat, self._draft = flat, ""
        self._opened: list[tuple[PageMaker, int]] = []  # by her, each with its sheet
        self._phase: Phase | None = None
        self.seconds_in_phase = 0.0
        self.asking = 0.0  # seconds for which the next thing that she looks at is asked about

    @property
    def paused(self) -> bool:
        return self._phase is Phase.TOUR and bool(self._opened)

    @property
    def draft(self) -> str | None:
        """What she has typed, while there is a field for it."""
        writing = self._flat and self._opened[-1:] == [(questions.questions, 0)]
        return self._draft if writing else None

    def write(self, typed: str) -> list[Choice]:
        if self.draft is None:
            self._draft = ""
            return []
        for sign in typed:
            if sign == "\n" and self._draft.strip():
                question, self._draft = self._draft, ""
                return self.do((Ask(question), Close()))
            if sign == "\b":
                self._draft = self._draft[:-1]
            elif sign.isprintable() and len(self._draft) < MOST_CHARACTERS:
                self._draft += sign
        return []

    def advance(self, phase: Phase, seconds: float) -> bool:
        """Whether the phase is a new one."""
        self.seconds_in_phase += seconds
        self.asking = max(self.asking - seconds, 0.0)
        if changed := phase is not self._phase:
            self._phase, self._opened, self.seconds_in_phase, self.asking = phase, [], 0.0, 0.0
        return changed

    def current(self, now: Situation) -> tuple[PageMaker, int] | None:
        if now.reset_in is not None:
            return pages.still_there, 0
        if self._opened:
            return self._opened[-1]
        if now.talk.offer and now.phase is Phase.TOUR and not self._flat:
            return questions.offer, 0
        return (_OF_PHASE[now.phase], 0) if now.phase in _OF_PHASE else None

    def do(self, effects: Iterable[Effect]) -> list[Choice]:
        """Turns the pages, and gives what is left for the kiosk."""
        choices: list[Choice] = []
        for effect in effects:
            if isinstance(effect, Open):
                self._opened.append((effect.page, 0))
            elif isinstance(effect, Swap):
                self._opened[-1:] = [(effect.page, effect.sheet)]
            elif isinstance(effect, Back):
                del self._opened[-1:]
            elif isinstance(effect, Close):
                self._opened, self.asking = [], ASKING_SECONDS if effect.pointing else 0.0
            else:
                choices.append(effect)
        return choices

    def toggle(self, page: PageMaker) -> None:
        """A button that opens a page also closes it. The menu's closes any."""
        if self._phase is Phase.TOUR:
            closes = bool(self._opened) and page in (pages.main, self._opened[-1][0])
            self._opened, self.asking = [] if closes else [(page, 0)], 0.0

    def shortcut(self, key: object, now: Situation) -> list[Choice]:
        if key is Shortcut.PAUSE:
            self.toggle(pages.main)
        elif key is Shortcut.MAP:
            self.toggle(site_map)
        elif key is Shortcut.QUESTION and now.tour:
            self.toggle(questions.questions)
        elif key is Shortcut.EVIDENCE:
            return [ChangeSettings(replace(now.settings, evidence=not now.settings.evidence))]
        elif key is Shortcut.CAPTIONS:
            style = now.settings.captions
            return [ChangeSettings(replace(now.settings, captions=replace(style, shown=not style.shown)))]
        return []
