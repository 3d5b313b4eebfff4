"""Installs whatever vrguide still lacks on this computer. `scripts/start` and `scripts/test` run it first.

It uses only the standard library, and writes only to standard error. With --tests it adds the test tools,
and with --bench the engines that the benchmark compares.
"""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
PINS, TEST_PINS = ROOT / "requirements.txt", ROOT / "requirements-dev.txt"
BENCH_PINS = ROOT / "requirements-bench.txt"
XR_RUNTIME = Path(os.environ.get("VRGUIDE_TEST_XR") or Path.home() / ".cache" / "vrguide-test" / "xr")
UV = "uv==0.13.15"  # installs the pins several times faster than pip

# Debian's and Ubuntu's packages for each library or program.
LIBRARIES = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libGLX_mesa.so.0": "libglx-mesa0 libgl1-mesa-dri",
    "libEGL_mesa.so.0": "libegl-mesa0 libgl1-mesa-dri",
    "libX11.so.6": "libx11-6",  # this and the next four are for glfw
    "libXcursor.so.1": "libxcursor1",
    "libXi.so.6": "libxi6",
    "libXinerama.so.1": "libxinerama1",
    "libXrandr.so.2": "libxrandr2",
    "libgthread-2.0.so.0": "libglib2.0-0",  # for OpenCV
}
TEST_PROGRAMS = {
    "Xvfb": "xvfb",
    "xdotool": "xdotool",
    "ip": "iproute2",
    "unshare": "util-linux",
    "gs": "ghostscript",
    "activemq": "activemq",  # it comes with no instance enabled, so installing it starts no broker
}
BENCH_PROGRAMS = {"Xvfb": "xvfb", "godot3": "godot3"}
TEST_DATA = {"/usr/share/pocketsphinx/test/data": "pocketsphinx-testdata"}  # human speech
SYSTEM_PATH = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", "/sbin"])


class Unprepared(Exception):
    """Names what is missing and how to get it."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def succeeds(*command: object, **settings: str) -> bool:
    """Runs a command with its output on standard error."""
    with suppress(OSError):
        words, env = [str(word) for word in command], os.environ | settings
        return subprocess.call(words, stdin=subprocess.DEVNULL, stdout=sys.stderr, env=env, cwd=ROOT) == 0
    return False


def output_of(*command: object) -> str:
    """Nothing, if it fails."""
    with suppress(OSError, subprocess.CalledProcessError):
        return subprocess.run(
            [str(word) for word in command], capture_output=True, text=True, check=True
        ).stdout
    return ""


def missing_packages(tests: bool, bench: bool) -> list[str]:
    if sys.platform != "linux":
        return []
    # Where the linker cannot be asked, vrguide itself says what it lacks.
    listing = output_of(shutil.which("ldconfig", path=SYSTEM_PATH) or "ldconfig", "-p").split()
    wanted = [names for library, names in LIBRARIES.items() if listing and library not in listing]
    programs = TEST_PROGRAMS if tests else BENCH_PROGRAMS if bench else {}
    wanted += [names for tool, names in programs.items() if not shutil.which(tool, path=SYSTEM_PATH)]
    if tests:
        wanted += [names for folder, names in TEST_DATA.items() if not Path(folder).is_dir()]
    if not PYTHON.exists() and not importlib.util.find_spec("ensurepip"):
        wanted.append("python{}.{}-venv".format(*sys.version_info))
    return sorted(set(" ".join(wanted).split()))


def apt_get(*words: str) -> bool:
    return succeeds(
        "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300", *words, DEBIAN_FRONTEND="noninteractive"
    )


def install_packages(packages: list[str]) -> None:
    if not packages:
        return
    names = " ".join(packages)
    if not shutil.which("apt-get"):
        raise Unprepared(f"System packages are missing. Install what Debian calls: {names}")
    if os.geteuid() == 0:
        say(f"Installing system packages: {names}")
        apt_get("update")  # it fails if any one source does, and the rest may well be enough
        if apt_get("install", "-y", "--no-install-recommends", "-o", "Dpkg::Use-Pty=0", *packages):
            return
    raise Unprepared(f"System packages are missing. Install them with:\n  sudo apt-get install {names}")


def install_xr_runtime() -> None:
    script = ROOT / "scripts" / "xr-runtime.sh"
    if succeeds(script, "installed", XR_RUNTIME):
        return
    say(f"Installing an OpenXR runtime for the tests in {XR_RUNTIME}")
    if not succeeds(script, "install", XR_RUNTIME):
        say("The headset tests need Debian on amd64. They will be skipped, or fail if CI is set.")


def prepare_system(packages: list[str], tests: bool) -> None:
    install_packages(packages)
    if tests:
        install_xr_runtime()


def stamp_for(pins: Path) -> Path:
    """A file that says these pins are installed. An editable install also depends on the checkout's path."""
    recipe = bytes(ROOT) + pins.read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    return VENV / f"installed-{hashlib.sha256(recipe).hexdigest()[:16]}"


def install_project(pins: Path) -> None:
    if stamp_for(pins).exists() and PYTHON.exists() and shutil.which("vrguide", path=PROGRAMS):
        return
    say(f"Installing vrguide's Python packages in {VENV}")
    unfinished = VENV / "unfinished"
    usable = output_of(PYTHON, "-c", "import sys, pip; assert sys.version_info >= (3, 11); print(sys.prefix)")
    if unfinished.exists() or not usable:
        if not succeeds(sys.executable, "-m", "venv", "--clear", VENV):
            raise Unprepared(f"{VENV} cannot be made. Check that this folder is yours to write to.")
        unfinished.touch()
    current = [stamp_for(each) for each in (PINS, TEST_PINS, BENCH_PINS) if each != pins and each.exists()]
    for old in set(VENV.glob("installed-*")) - set(current):
        old.unlink()
    pip = (PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    uv = (PYTHON, "-m", "uv", "pip", "install", "--quiet", "--system-certs", "--python", PYTHON)
    wanted = ("--requirement", pins.name, "--editable", ".")
    afresh = ("--reinstall-package", "vrguide")  # its command may be what is missing
    # uv ignores pip's settings, so behind a private mirror it may be pip that gets through.
    if not ((succeeds(*pip, UV) and succeeds(*uv, *wanted, *afresh)) or succeeds(*pip, *wanted)):
        raise Unprepared("The Python packages could not be installed. Check the network, and try again.")
    unfinished.unlink(missing_ok=True)
    stamp_for(pins).touch()
    stamp_for(PINS).touch()  # the other pins include these


@contextmanager
def one_at_a_time() -> Iterator[None]:
    with Path(__file__).open("rb") as lock:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def main(tests: bool, bench: bool) -> int:
    packages = missing_packages(tests, bench)
    try:
        with one_at_a_time(), ThreadPoolExecutor() as beside:
            system = beside.submit(prepare_system, packages, tests)
            if any(package.endswith("-venv") for package in packages):
                system.result()
            install_project(TEST_PINS if tests else BENCH_PINS if bench else PINS)
    except Unprepared as lack:
        say(str(lack))
        return 2
    try:
        system.result()
    except Unprepared as lack:
        say(str(lack))
        return 2 if tests or bench else 0  # commands that draw nothing work without these libraries
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(tests="--tests" in sys.argv[1:], bench="--bench" in sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
