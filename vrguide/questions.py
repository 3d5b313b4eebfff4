"""A visitor's question, and what the site has to say to it."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

RATE = 16_000  # of a spoken question
LONGEST_QUESTION = 30.0  # seconds: all that Whisper takes in at once
MOST_CHARACTERS = 500  # of a typed one

Command: TypeAlias = Literal["go_to", "repeat", "stop", "go_on", "skip", "farewell", "thanks", "yes", "no"]
Kind: TypeAlias = Literal[
    "answer",  # the curator's words answer it
    "related",  # they are on its subject, but may not answer it
    "command",
    "declined",  # the site does not cover it
    "unheard",  # there were no words in it
    "deaf",  # it was spoken, and speech cannot be recognised here
]


@dataclass(frozen=True, slots=True)
class Question:
    """Typed, or spoken if it has samples. What exceeds the limits is ignored."""

    number: int  # the asker's own; it comes back in the answer
    language: str
    text: str = ""
    samples: NDArray[np.int16] | None = field(default=None, compare=False, repr=False)  # mono, at RATE
    near: str | None = None  # the feature that "this" and "here" would mean


@dataclass(frozen=True, slots=True)
class Answer:
    number: int
    kind: Kind
    heard: str = ""  # the question in words
    feature: str | None = None  # where it can be seen, or where `go_to` leads; None for the site as a whole
    text: str = ""  # whole sentences of the curator's, with their [links](target)
    command: Command | None = None
