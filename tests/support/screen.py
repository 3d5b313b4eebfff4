"""A real X server with no window manager, and xdotool as the visitor's hands."""

import shutil
import subprocess
from contextlib import contextmanager

import numpy as np
from PIL import ImageGrab

from benchmarks.screen import screen
from tests.support.program import environment
from tests.support.waiting import PATIENCE, unavailable, wait_until


class Screen:
    def __init__(self, display):
        self.display = display
        self.env = environment(DISPLAY=display)

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=PATIENCE).stdout

    def window(self, name):
        """The id of the visible window whose title or class matches `name`, once there is one."""
        found = wait_until(lambda: self.xdotool("search", "--onlyvisible", name).split(), f"window {name}")
        return found[0]

    def box(self, window):
        """x, y, width and height."""
        facts = dict(line.split("=") for line in self.xdotool("getwindowgeometry", "--shell", window).split())
        return tuple(int(facts[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))

    def picture(self, window):
        """(height, width, 3) RGB, as the screen shows it."""
        x, y, width, height = self.box(window)
        return np.asarray(ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.display).convert("RGB"))


@contextmanager
def virtual_screen(width, height):
    for tool in ("Xvfb", "xdotool"):
        if not shutil.which(tool):
            unavailable(f"no {tool}")
    with screen(width, height) as display:
        yield Screen(display)
