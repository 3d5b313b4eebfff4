"""Works the editor with a real mouse and keyboard, finding things by the report that it writes."""

import json
import sys

from tests.support.waiting import wait_until


def editor_command(site):
    return [sys.executable, "-m", "vrguide", "edit", site]


class Curator:
    def __init__(self, screen, report, program=None):
        self.screen, self._report, self._program = screen, report, program

    @property
    def state(self):
        assert not self._program or self._program.process.poll() is None, self._program.stderr
        return json.loads(self._report.read_text()) if self._report.exists() else None

    def until(self, condition, what):
        return wait_until(lambda: (state := self.state) and condition(state) and state, what)

    def place(self, where):
        """Of a name in the report, once it has stopped moving; or pixels as they are."""
        if not isinstance(where, str):
            return where
        first = self.until(lambda state: where in state["places"], f"{where} on the screen")
        later = self.until(lambda state: state["frame"] > first["frame"], "the next frame")
        return place if (place := first["places"][where]) == later["places"].get(where) else self.place(where)

    def point(self, where):
        self.screen.xdotool("mousemove", *self.place(where))

    def click(self, where, button=1):
        self.screen.xdotool("mousemove", *self.place(where), "click", button)

    def pull(self, start, end, button=1):
        """Leaves the button down."""
        (x0, y0), (x1, y1) = self.place(start), self.place(end)
        self.screen.xdotool("mousemove", x0, y0, "mousedown", button)
        self.screen.xdotool("mousemove", (x0 + x1) // 2, (y0 + y1) // 2, "mousemove", x1, y1)

    def drag(self, start, end, button=1):
        self.pull(start, end, button)
        self.screen.xdotool("mouseup", button)

    def press(self, *keys):
        self.screen.xdotool("key", *keys)

    def type(self, text):
        self.screen.xdotool("type", "--delay", 1, text)
