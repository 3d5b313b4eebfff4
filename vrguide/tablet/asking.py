"""Asking the guide on a tablet: a button, a sheet of questions, and the answer to his offer of a walk."""

from collections.abc import Iterator

from vrguide.answering.suggestions import suggestions
from vrguide.frame import Sprite
from vrguide.site.site import Site
from vrguide.tablet import cards
from vrguide.tablet.labels import Labels
from vrguide.tablet.layout import Box, Layout
from vrguide.tablet.status import Status
from vrguide.talk import Turn
from vrguide.wishes import Ask, Consent, Listen, Wish

_ROW, _WIDEST = 2.3, 24.0  # ems
_MOST_SUGGESTED = 4

_Button = tuple[Box, str, Wish | None]  # with no wish it opens or shuts the sheet


class Asking:
    def __init__(self, site: Site, language: str) -> None:
        self._site, self._language, self._labels = site, language, Labels(site, language)
        self._open = False
        self._shown: list[_Button] = []
        self._wishes: list[Wish] = []

    def take_wishes(self) -> tuple[Wish, ...]:
        wishes, self._wishes = tuple(self._wishes), []
        return wishes

    def hide(self) -> None:
        self._open, self._shown = False, []

    def press(self, place: tuple[float, float]) -> bool:
        """Whether it was meant for these controls. A touch beside the sheet shuts it."""
        touched = [wish for box, _, wish in self._shown if box.holds(place)]
        was_open, self._open = self._open, touched == [None] and not self._open
        self._wishes += filter(None, touched)
        return bool(touched) or was_open

    def sprites(self, status: Status, layout: Layout) -> Iterator[Sprite]:
        self._shown = list(self._buttons(status, layout))
        for box, text, wish in self._shown:
            chief = wish in (Listen(), Consent())
            yield Sprite(cards.button(text, box.size, layout.em, chief=chief), box.left, box.top)

    def _buttons(self, status: Status, layout: Layout) -> Iterator[_Button]:
        labels, talk, own = self._labels, status.talk, layout.ask
        if talk.turn is Turn.LISTENING:
            yield own, labels("listening"), Listen()
            return
        yield (
            own,
            labels("cancel" if self._open else "thinking" if talk.turn is Turn.THINKING else "ask"),
            None,
        )
        rows: list[tuple[str, Wish]] = []
        if talk.offer:
            rows = [(labels("offer_yes"), Consent()), (labels("offer_no"), Consent(given=False))]
        elif talk.halted:
            rows = [(labels("go_on"), Consent())]
        width = round(layout.em * _WIDEST / 2.5)
        if self._open:
            offered = suggestions(self._site, self._language, status.subject, status.asked, _MOST_SUGGESTED)
            rows = [(labels("speak"), Listen())] if status.can_hear else []
            rows += [(text, Ask(text)) for text in offered]
            width = round(layout.em * _WIDEST)
        right, height = own.left - layout.gap, round(_ROW * layout.em)
        width = max(min(width, right - layout.gap), layout.em)
        for above, (text, wish) in enumerate(reversed(rows)):
            top = own.bottom - height - above * (height + layout.gap // 2)
            yield Box(right - width, top, width, height), text, wish
