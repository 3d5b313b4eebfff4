"""SteamVR on Linux has hung applications as they let go of it (its issue 422), in calls that never return."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

LETTING_GO = 10.0  # seconds


@contextmanager
def ending_if_stuck(status: int, announce: Callable[[str], None]) -> Iterator[None]:
    """Ends the process with `status` if the body outlasts the deadline. Save first: nothing is tidied up."""

    def give_up() -> None:
        try:
            announce("The headset's software does not let go, so vrguide ends without it.")
        finally:
            os._exit(status)

    timer = threading.Timer(LETTING_GO, give_up)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
