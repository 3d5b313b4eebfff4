"""Which processes are alive, from /proc."""

from contextlib import suppress
from pathlib import Path


def in_session(leader):
    """The ids of the living processes in the session that `leader` began, orphans included."""
    found = []
    for file in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, _, _, session = file.read_text().rpartition(")")[2].split()[:4]
            if int(session) == leader and state != "Z":
                found.append(int(file.parent.name))
    return found
