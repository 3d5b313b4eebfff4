"""The headset's probe on Monado, and how to read the compositor's picture of it."""

import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tests.support.monado import objections
from tests.support.program import Program
from tests.support.waiting import wait_until
from vrguide.frame import EYE_HEIGHT
from vrguide.space import Pose

UPRIGHT = Pose((0.0, EYE_HEIGHT, 0.0))


class Probe(Program):
    def __init__(self, monado, folder, switches=(), quirks=(), env=None):
        self.monado, self._folder = monado, folder
        folder.mkdir(parents=True, exist_ok=True)
        for name in quirks:
            (folder / name).touch()
        command = monado.client(sys.executable, "-m", "tests.devices.headset_probe", *switches)
        super().__init__(
            command, (env or monado.env) | {"PYTHONPATH": str(Path(__file__).parents[2])}, folder
        )

    @contextmanager
    def quirk(self, name):
        self.skip_to_now()
        (self._folder / name).touch()
        try:
            yield
        finally:
            (self._folder / name).unlink(missing_ok=True)

    def reconnect(self):
        with self.quirk("loss_pending"):
            self.told("session lost")
        self.asked("session")

    def skip_to_now(self):
        self._looked_at = len(self.catch_up())

    def frame(self, condition, what):
        return self.until(lambda record: "time" in record and condition(record), what)

    def seen(self):
        return self.frame(lambda frame: frame["present"] and frame["views"], "a frame in the headset")

    def asked(self, kind):
        return self.until(lambda record: record.get("asked") == kind, f"the rig to ask for a {kind}")

    def told(self, words):
        return self.until(lambda record: words in record.get("announced", ""), f"the notice '{words}'")

    @property
    def frames(self):
        return [record for record in self.catch_up() if "time" in record]

    def open_files(self):
        return len(list(Path(f"/proc/{self.process.pid}/fd").iterdir()))

    def leave(self):
        screen = self.monado.screen
        screen.xdotool("windowfocus", screen.window("probe"), "key", "Escape")
        return self.finish()


@contextmanager
def visiting(monado, folder, *switches, quirks=(), env=None):
    """It also checks that the validation layer stayed silent."""
    monado.move_head(UPRIGHT)
    with Probe(monado, folder, switches, quirks, env) as probe:
        probe.seen()
        yield probe
        assert not objections(probe)


def spot(eye):
    """How far across the eye's picture the white spot lies, from 0 to 1; None if it is not there."""
    _, columns = np.nonzero(eye.min(axis=2) > 220)
    return (columns.mean() + 0.5) / eye.shape[1] if len(columns) else None


def spots_once(monado, condition=lambda left, right: left > right):
    def look():
        left, right = map(spot, monado.eyes())
        return left and right and condition(left, right) and (left, right)

    return wait_until(look, "the compositor's picture")
