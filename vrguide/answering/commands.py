"""Tells an order from a question. Only the whole utterance counts: "why did they stop?" stops nothing."""

from collections.abc import Iterator
from typing import cast

from vrguide.answering.words import Tongue, Words, words
from vrguide.questions import Command


def command_in(text: str, tongue: Tongue) -> tuple[Command, str] | None:
    """The command, and for `go_to` the words that say where."""
    forms = list(_barer_and_barer(words(text), tongue))
    for form in forms:
        for command, phrases in tongue.commands.items():
            if command != "go_to" and any(_says(form, phrase) for phrase in phrases):
                return cast(Command, command), ""
    for form in reversed(forms):
        for phrase in tongue.commands["go_to"]:
            if len(form) > len(phrase) and form[: len(phrase)] == phrase:
                return "go_to", " ".join(form[len(phrase) :])
    return None


def _says(form: Words, phrase: Words) -> bool:
    """Once, or over and over."""
    return form == phrase * (len(form) // len(phrase))


def _barer_and_barer(said: Words, tongue: Tongue) -> Iterator[Words]:
    """With one courtesy after another taken off its end, and then off its start."""
    while said:
        yield said
        shorter = [said[: -len(each)] for each in tongue.courtesy if said[-len(each) :] == each]
        shorter += [said[len(each) :] for each in tongue.courtesy if said[: len(each)] == each]
        said = shorter[0] if shorter else ()
