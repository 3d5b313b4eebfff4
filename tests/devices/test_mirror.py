"""The keys of the staff's window, on a real X server."""

import subprocess
import sys

import pytest

from tests.support.screen import virtual_screen
from tests.support.waiting import PATIENCE

PROBE = """
import subprocess, time
from contextlib import ExitStack
from vrguide_devices.openxr.mirror import Mirror

with ExitStack() as resources:
    mirror = Mirror("probe", resources)
    mirror.window.show()
    for key in ("f", "Escape", "Escape"):
        subprocess.run(["xdotool", "search", "--sync", "--onlyvisible", "probe", "windowfocus", "key", key])
        while not (mirror.wants_to_close() or mirror.controls.pressed):
            time.sleep(0.01)
        print(key, "closed" if mirror.closed else "full" if mirror.window.full_screen else "small")
"""


@pytest.mark.slow
def test_escape_leaves_the_full_screen_before_it_closes():
    with virtual_screen(800, 450) as screen:
        command = [sys.executable, "-c", PROBE]
        done = subprocess.run(command, env=screen.env, capture_output=True, text=True, timeout=PATIENCE)
    assert done.stdout.splitlines() == ["f full", "Escape small", "Escape closed"], done.stderr
