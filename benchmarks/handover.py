"""`scripts/check-install`: vrguide as its users get it, away from the checkout and with no network.

The installs are unpinned. The visits have an empty home folder, so no voice or model has ever been fetched.
They share one cache, which starts empty unless VRGUIDE_CACHE names one.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np

from benchmarks.screen import screen

ROOT = Path(__file__).resolve().parents[1]
PYTHONS = ("3.11", "3.13")
_UV = (sys.executable, "-m", "uv", "--quiet", "--system-certs")
_OFFLINE = ("unshare", "--net", *(() if os.geteuid() == 0 else ("--map-current-user",)))
_PATIENCE = 1800  # seconds for one command
_PACKAGES = ("vrguide", "vrguide_devices", "vrguide_calibration", "vrguide_scenes")


class Failed(Exception):
    pass


def run(*command: object, cwd: Path | None = None, env: dict[str, str] | None = None) -> str:
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, cwd=cwd, env=env, capture_output=True, text=True, timeout=_PATIENCE)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failed(str(error)) from error
    if done.returncode or "Traceback" in done.stderr:
        raise Failed(f"{' '.join(words)} gave {done.returncode}:\n{done.stdout[-1000:]}{done.stderr[-3000:]}")
    return done.stdout.strip()


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failed(otherwise)


def interpreter(python: str, work: Path) -> str:
    """One that is installed, else conda-forge's. Failing that, uv is left to fetch it."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    for found in pyenv.glob(f"versions/{python}.*/bin/python"):
        return str(found)
    try:
        return run(*_UV, "python", "find", "--system", python)
    except Failed:
        if not shutil.which("micromamba"):
            return python
    run("micromamba", "create", "-y", "-p", work / python, "-c", "conda-forge", f"python={python}")
    return str(work / python / "bin" / "python")


def take_tour(venv: Path, work: Path, display: str) -> str:
    """Gives what was seen."""
    with TemporaryDirectory(dir=work) as folder:
        home = Path(folder)
        env = {
            "HOME": folder,
            "PATH": os.defpath,
            "VRGUIDE_CACHE": os.environ.get("VRGUIDE_CACHE") or str(work / "cache"),
            "NUMBA_CACHE_DIR": str(work / "kernels"),
        }

        def offline(program: str, *words: object, **more: str) -> str:
            return run(*_OFFLINE, venv / "bin" / program, *words, cwd=home, env=env | more)

        for package in _PACKAGES:
            file = offline("python", "-c", f"import {package}; print({package}.__file__)")
            require(Path(file).is_relative_to(venv), f"{package} comes from {file}")
        offline("vrguide", "--seconds", 2, "--stats", "stats.json", DISPLAY=display)
        stats = json.loads((home / "stats.json").read_text())
        require(stats["mode"] == "desktop" and stats["frames"], f"the window drew nothing: {stats}")
        tour = json.loads(offline("vrguide", "rehearse", "--json"))
        require(tour["presented"] and not tour["missed"], f"the tour missed {tour['missed']}")
        offline("vrguide", "record", "--out=tour.mp4", "--from=3", "--seconds=3", "--fps=1", "--size=320x180")
        _check_film(home / "tour.mp4")
    return f"a window, {len(tour['presented'])} stops in {tour['seconds']:.0f} s, and a film with sound"


def _check_film(file: Path) -> None:
    with av.open(str(file)) as film:
        contrast = next(film.decode(video=0)).to_ndarray(format="gray").std()
    with av.open(str(file)) as film:
        loudest = max(np.abs(part.to_ndarray()).max() for part in film.decode(audio=0))
    require(contrast > 10, "the film is blank")
    require(loudest > 0.01, "the film is silent")


def main(pythons: list[str]) -> int:
    failures = 0
    with TemporaryDirectory(prefix="vrguide-install-") as folder, screen() as display:
        work = Path(folder).resolve()
        run("git", "clone", "--quiet", ROOT, work / "source")
        run(*_UV, "build", "--out-dir", work / "dist", work / "source")  # by way of the source archive
        (wheel,) = (work / "dist").glob("*.whl")
        ways = {
            "the wheel": str(wheel),
            "a git URL, with the extras": f"vrguide[editor,questions] @ git+{(work / 'source').as_uri()}",
        }
        for python in pythons or PYTHONS:
            for way, requirement in ways.items():
                try:
                    venv = work / "venv"  # always the same path, so that the kernels are compiled once
                    run(*_UV, "venv", "--clear", "--python", interpreter(python, work), venv, cwd=work)
                    run(*_UV, "pip", "install", "--python", venv, requirement, cwd=work)
                    print(f"passed  Python {python}, {way}: {take_tour(venv, work, display)}", flush=True)
                except Failed as failure:
                    failures += 1
                    print(f"FAILED  Python {python}, {way}: {failure}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except Failed as failure:
        sys.exit(f"FAILED  {failure}")
