"""`vrguide run --kiosk`: the visit under a supervisor."""

import time
from dataclasses import replace
from functools import partial

from vrguide.app import counts, live
from vrguide.app.supervisor import Heart, supervise
from vrguide.errors import InputError


def run(session: live.Session) -> int:
    """Gives the exit status."""
    if session.sources:
        raise InputError("--kiosk", "a visit on site has no kiosk", "Leave out --kiosk, or --mode ar.")
    folder = counts.counts_folder(session.programme.site)
    return supervise(
        partial(_work, session, time.time()), on_restart=lambda: counts.add(folder, {"restarts": 1})
    )


def _work(session: live.Session, started: float, heart: Heart) -> None:
    if session.seconds is not None and heart.restarted:  # closing time stays where it was
        session = replace(session, seconds=max(session.seconds - (time.time() - started), 0.0))
    live.visit(replace(session, heart=heart))
