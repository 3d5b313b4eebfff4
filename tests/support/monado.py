"""A real OpenXR runtime, whose head and controllers a test moves. See scripts/xr-runtime.sh."""

import ctypes
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.program import Program, environment
from tests.support.screen import Screen
from tests.support.waiting import PATIENCE, unavailable, wait_until

SCRIPT = Path(__file__).parents[2] / "scripts" / "xr-runtime.sh"
PROBE = Path(__file__).parents[1] / "devices" / "rig_probe.py"
FOLDER = Path(os.environ.get("VRGUIDE_TEST_XR") or Path.home() / ".cache" / "vrguide-test" / "xr")

_Pose = ctypes.c_float * 7  # an xyzw quaternion, then a position
_SWITCHES = (
    *("joints_on", "active", "system", "system_touch", "a", "a_touch", "b", "b_touch"),
    *("trigger_click", "trigger_touch", "stick_click", "stick_touch", "pad_touch"),
)


class _Controller(ctypes.Structure):
    _fields_ = (
        ("pose", _Pose),
        ("velocities", ctypes.c_float * 6),
        ("curl", ctypes.c_float * 5),
        ("trigger", ctypes.c_float),
        ("squeeze", ctypes.c_float * 2),
        ("stick", ctypes.c_float * 2),
        ("pad", ctypes.c_float * 3),
        *((name, ctypes.c_bool) for name in _SWITCHES),
    )


class _Packet(ctypes.Structure):
    """Version 3 of the wire format of Monado's remote driver: 376 bytes, sent whole for every change."""

    _fields_ = (
        ("magic", ctypes.c_char * 8),
        ("eyes", ctypes.c_float * 24),
        ("head", _Pose),
        ("use_eyes", ctypes.c_bool),
        ("left", _Controller),
        ("right", _Controller),
    )


class Monado:
    """The headset has Valve Index controllers. Poses are `vrguide.space.Pose`s on the stage."""

    def __init__(self, state, scale_percent):
        self._state, self._connection, self._packet = state, None, None
        self._service_env = environment(XR_STATE=str(state), XR_SCALE=str(scale_percent), XR_HZ="30")
        self.env = environment(XR_STATE=str(state), VRGUIDE_XR_VALIDATION="1")

    def start(self):
        """After a crash, the head and the hands are where they were."""
        self._script("start")
        self._connection = socket.socket(socket.AF_UNIX)
        self._connection.settimeout(PATIENCE)
        self._connection.connect(str(self._state / "remote.sock"))
        with self._connection.makefile("rb") as greeting:  # the default state, then the current one
            default = _Packet.from_buffer_copy(greeting.read(2 * ctypes.sizeof(_Packet)))
        self._packet = self._packet or default
        self._packet.magic = b"mndrmt3"
        self._send()
        self.screen = Screen(f":{(self._state / 'display').read_text().strip()}")

    def stop(self):
        self._hang_up()
        self._script("stop")

    def client(self, *command):
        """The command line that runs `command`, whose first word is a binary, against this runtime."""
        return [SCRIPT, "exec", FOLDER, *command]

    def move_head(self, pose):
        self._packet.head[:] = (*pose.orientation, *pose.position)
        self._send()

    def use_hand(
        self, side, *, pose=None, stick=(0.0, 0.0), trigger=0.0, squeeze=0.0, menu=False, active=True
    ):
        hand = getattr(self._packet, side)
        if pose:
            hand.pose[:] = (*pose.orientation, *pose.position)
        hand.stick[:], hand.trigger, hand.active = stick, trigger, active
        hand.squeeze[0], hand.b, hand.joints_on = squeeze, menu, active
        self._send()

    def use_bare_hand(self, side, pose, curls=(0,) * 5):
        """`curls` are 0 to 1, for the little finger, ring, middle, index and thumb."""
        hand = getattr(self._packet, side)
        hand.pose[:], hand.curl[:] = (*pose.orientation, *pose.position), curls
        hand.active, hand.joints_on = False, True
        self._send()

    def recentre(self):
        """As the headset's own button does."""
        self._script("ctl", "-c")

    @contextmanager
    def rival(self, folder):
        """A second application, which has the focus for as long as it runs."""
        with Program(self.client(sys.executable, PROBE, "headset"), self.env, folder / "rival") as program:
            program.until(lambda frame: frame.get("present") and frame["views"], "the rival's first frame")
            yield program

    def eyes(self):
        """What the compositor shows the left eye and the right, each (height, width, 3) RGB."""
        both = self.screen.picture(self.screen.window("Monado"))
        half = both.shape[1] // 2
        return both[:, :half], both[:, half : 2 * half]

    def crash(self):
        os.kill(self.service_id, signal.SIGKILL)
        self._hang_up()
        wait_until(lambda: self._script("status", check=False), "the runtime to die")

    def restart(self):
        """Crashes it first, if it still runs."""
        if self._connection:
            self.crash()
        self.start()

    @property
    def service_id(self):
        return int((self._state / "service.pid").read_text().split()[0])

    def _send(self):
        if self._connection:
            self._connection.sendall(bytes(self._packet))

    def _hang_up(self):
        if self._connection:
            self._connection.close()
        self._connection = None

    def _script(self, verb, *words, check=True):
        command = [SCRIPT, verb, FOLDER, *words]
        done = subprocess.run(
            command, env=self._service_env, capture_output=True, text=True, timeout=PATIENCE
        )
        assert not (check and done.returncode), done.stderr
        return done.returncode


def objections(program):
    """What the validation layer has complained of, through vrguide or by itself."""
    lines = (program.stdout + program.stderr).splitlines()
    return [line for line in lines if re.search("OpenXR validation:|VALID_(ERROR|WARNING)", line)]


@contextmanager
def running_monado(*, scale_percent=25):
    """Each eye gets `scale_percent` of 960x1080 pixels."""
    if not (FOLDER / "installed").is_file() or not (FOLDER / "installed").read_text():
        unavailable(f"no OpenXR runtime in {FOLDER}")
    # Not pytest's temporary folder, whose path can be too long for a socket.
    with tempfile.TemporaryDirectory(prefix="xr-") as state:
        monado = Monado(Path(state), scale_percent)
        try:
            monado.start()
            yield monado
        finally:
            monado.stop()
