"""Failures that the user can put right. The command line prints them without a traceback."""

import difflib
import io
import sys
from collections.abc import Iterable


class UserError(Exception):
    """Names the place, the cause and the remedy."""

    def __init__(self, place: object, cause: str, remedy: str) -> None:
        super().__init__(str(place), cause, remedy)
        self.place, self.cause, self.remedy = str(place), cause, remedy

    def __str__(self) -> str:
        return f"{self.place}: {self.cause.rstrip('.')}. {self.remedy}"


class InputError(UserError):
    """A file or an argument is missing or wrong."""


class DeviceError(UserError):
    """A display, headset, sound card or driver is missing or refuses."""


def announce(message: str) -> None:
    """A notice on standard error. It is lost if that goes to a full disk or a closed terminal."""
    try:
        print(f"vrguide: {message}", file=sys.stderr, flush=True)
    except OSError:  # a buffer would keep it, and fail again at each fork and at the exit
        bare = io.FileIO(sys.stderr.fileno(), "w", closefd=False)
        sys.stderr = io.TextIOWrapper(bare, sys.stderr.encoding, "backslashreplace", write_through=True)


def suggest(name: str, known: Iterable[str], otherwise: str = "") -> str:
    """A remedy for an unknown name: the nearest known one, or else `otherwise` or a list of them."""
    by_folded = {option.casefold(): option for option in known}
    if close := difflib.get_close_matches(name.casefold()[:100], by_folded, n=1):
        return f'Did you mean "{by_folded[close[0]]}"?'
    shown = list(by_folded.values())
    return otherwise or (
        f"Use one of: {', '.join(shown[:12])}{', ...' if len(shown) > 12 else '.'}" if shown else "Remove it."
    )
