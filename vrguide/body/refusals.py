"""Why a body cannot do what it is asked to."""

import difflib
from collections.abc import Iterable

from vrguide.bml.timing import Failure, Refusal

LONGEST_WORD = 60  # letters of an unknown word that are compared and quoted


def plain_word(word: str) -> str:
    """As the vocabularies spell it."""
    return word.strip().upper().replace("-", "_").replace(" ", "_")


def unknown_target(target: str) -> Refusal:
    return Refusal(
        Failure.NO_SUCH_TARGET, f'There is no target "{target}". Name a person or a point of the site.'
    )


def unknown_word(
    kind: str, word: str, known: Iterable[str], aliases: Iterable[str] = (), likely: str | None = None
) -> Refusal:
    """Lists the `known` words. One of the `aliases` is only named if it is the nearest."""
    word, words = word[:LONGEST_WORD], sorted(known)
    spellings = {name.upper(): name for name in (*aliases, *words)}
    nearest = difflib.get_close_matches(word.upper(), spellings, 1)
    likely = likely or (spellings[nearest[0]] if nearest else None)
    guess = f" Did you mean {likely}?" if likely else ""
    return Refusal(
        Failure.CANNOT_CREATE_BEHAVIOR, f'There is no {kind} "{word}".{guess} Use one of {", ".join(words)}.'
    )
