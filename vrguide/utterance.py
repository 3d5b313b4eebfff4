"""Speech as the rest of the product sees it: what is asked for, and the timed sound that comes back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

# Times in a sound, each with the time at which it is wanted. They rise from (0, 0) to its end.
Pace: TypeAlias = Sequence[tuple[float, float]]


@dataclass(frozen=True, slots=True)
class Span:
    """A word or a phoneme, in seconds from the start of its utterance."""

    text: str
    start: float
    end: float


@dataclass(frozen=True, slots=True)
class Recording:
    """A sound file that stands in for synthesis, with what its side file says of it."""

    path: str
    words: tuple[Span, ...] = ()  # one for each word of the line, or none
    phonemes: tuple[Span, ...] = ()  # IPA
    whole: str = ""  # all that the file says, if the line is to be cut out of that
    first_word: int = 0  # of the line, among the words of `whole`
    trusted: bool = False  # the excerpt is played even if the file seems not to say `whole`


@dataclass(frozen=True, slots=True)
class Saying:
    """How one written word is to be said."""

    word: int  # an index into `text.split()`
    alias: str | None = None  # what is read in its place; empty for nothing
    ipa: str = ""
    kind: str = ""  # SSML's: characters, digits, cardinal, ordinal or year
    rate: float = 1.0  # of the line's
    gain: float = 1.0


@dataclass(frozen=True, slots=True)
class Line:
    """Something to say. `voice` names a Piper voice or its file; empty takes the language's default.

    `pronunciations` pairs words with IPA, or with `~` and a respelling. They match in any case, and with
    punctuation or a genitive's ending attached.
    """

    text: str
    language: str = "en"
    voice: str = ""
    pronunciations: tuple[tuple[str, str], ...] = ()
    pauses: tuple[tuple[int, float], ...] = ()  # seconds of silence, each after that many words
    rate: float = 1.0  # of the voice's usual speed
    recording: Recording | None = None
    sayings: tuple[Saying, ...] = ()  # in order, and at most one for a word
    baked: str = ""  # the folder of what its site's bundle brings, where it is looked for first


@dataclass(frozen=True, slots=True, eq=False)
class Utterance:
    """A spoken line.

    `words` has one entry for each of `line.text.split()`, in order; a silent one has no length.
    `phonemes` are IPA without stress marks, in order; a gap between two is silence.
    """

    line: Line
    words: tuple[Span, ...]
    phonemes: tuple[Span, ...]
    samples: NDArray[np.int16]  # mono
    rate: int
    problem: str = ""  # cause and remedy, if the line could not be given as it was asked for
    pace: Pace = ()  # if any, `samples` are stretched to it as they play; the spans already are

    @property
    def duration(self) -> float:
        return self.pace[-1][1] if self.pace else len(self.samples) / self.rate

    def fitted(self, pace: Pace) -> "Utterance":
        """The same speech at another pace. It processes no sound, so a frame can afford it."""
        whole = pace
        if self.pace:
            played = np.union1d([wanted for _, wanted in self.pace], [own for own, _ in pace])
            own = np.interp(played, *np.transpose(self.pace)[::-1])
            whole = list(zip(own.tolist(), np.interp(played, *np.transpose(pace)).tolist(), strict=True))
        return replace(
            self, words=paced(self.words, pace), phonemes=paced(self.phonemes, pace), pace=tuple(whole)
        )


def paced(spans: Sequence[Span], pace: Pace) -> tuple[Span, ...]:
    edges = np.interp([(span.start, span.end) for span in spans], *np.transpose(pace)).tolist()
    return tuple(Span(span.text, *times) for span, times in zip(spans, edges, strict=True))


def in_order(spans: Iterable[Span], duration: float) -> tuple[Span, ...]:
    """Inside 0 to `duration`, with each cut short where the next starts."""
    ordered = []
    for span in reversed(list(spans)):
        end = min(max(round(span.end, 4), 0.0), duration)
        duration = min(max(round(span.start, 4), 0.0), end)
        ordered.append(Span(span.text, duration, end))
    return tuple(reversed(ordered))
