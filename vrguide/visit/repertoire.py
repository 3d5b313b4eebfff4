"""The speech that a visit has at hand, and that which it still has to ask for."""

from collections.abc import Iterable

from vrguide.bml.actions import Speech
from vrguide.site.site import Site
from vrguide.speech.languages import base_language, in_language
from vrguide.utterance import Line, Utterance

_KEPT = 32  # utterances, beyond those that waiting blocks need


def line_for(site: Site, language: str, actor: str, speech: Speech | str) -> Line:
    """An actor that the site does not know has the language's default voice.

    Whatever the site has a recording of, in that actor's voice, is played from it.
    """
    if isinstance(speech, str):
        speech = Speech(speech)
    language = speech.language or language
    voices = site.characters[actor].voices if actor in site.characters else {}
    pronunciations = in_language(site.pronunciations, language) or ()
    general = site.pronunciations.get(base_language(language), ())
    return Line(
        speech.text,
        language,
        in_language(voices, language) or "",
        pronunciations if pronunciations == general else general + pronunciations,
        speech.pauses,
        speech.rate,
        speech.recording or site.recordings.found.get((actor, language.casefold(), speech.text)),
        speech.sayings,
        str(site.baked.folder or ""),
    )


class Repertoire:
    def __init__(self) -> None:
        self._held: dict[Line, Utterance] = {}  # the least lately used first
        self._asked: set[Line] = set()
        self._wanted: list[Line] = []

    @property
    def awaited(self) -> int:
        """How many lines have been asked for and not yet made."""
        return len(self._asked)

    def get(self, line: Line) -> Utterance | None:
        """None if it has yet to be made, in which case it is asked for."""
        if utterance := self._held.pop(line, None):
            self._held[line] = utterance
        elif line not in self._asked:
            self._asked.add(line)
            self._wanted.append(line)
        return utterance

    def take_wanted(self) -> tuple[Line, ...]:
        wanted, self._wanted = tuple(self._wanted), []
        return wanted

    def learn(self, utterances: Iterable[Utterance]) -> None:
        for utterance in utterances:
            self._asked.discard(utterance.line)
            self._held[utterance.line] = utterance

    def forget_the_oldest(self) -> None:
        while len(self._held) > _KEPT:
            del self._held[next(iter(self._held))]
