"""Runs Panda3D and Godot, each in a process of its own."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.screen import screen

_HERE = Path(__file__).parent
_SIDE = 720  # pixels
_TIMED_FRAMES, _PICTURE_FRAMES = 450, 3
_PATIENCE = 900  # seconds
_GODOT_PROJECT = f"""config_version=4
[display]
window/size/width={_SIDE}
window/size/height={_SIDE}
window/vsync/use_vsync=false
[importer_defaults]
texture={{"compress/mode": 0, "detect_3d": false}}
[rendering]
vram_compression/import_etc2=false
"""


def run_panda(folder: Path, scenes: Sequence[Mapping[str, object]], *, drawn: bool) -> list[dict[str, Any]]:
    """A scene that is `drawn` names its picture. The others are timed with no rasteriser."""
    command = [sys.executable, str(_HERE / "peer_panda.py"), "job.json"]
    return _run(
        command,
        folder,
        scenes,
        drawn,
        {"EGL_PLATFORM": "surfaceless", "XDG_CACHE_HOME": str(folder / ".home")},
    )


def run_godot(folder: Path, scenes: Sequence[Mapping[str, object]], *, drawn: bool) -> list[dict[str, Any]]:
    shutil.copy(_HERE / "peer_godot.gd", folder)
    with screen() as display:
        settings = {"DISPLAY": display} | {
            f"XDG_{kind}_HOME": str(folder / ".home") for kind in ("CONFIG", "DATA", "CACHE")
        }
        _import_into_godot(folder, settings)
        command = ["godot3", "--audio-driver", "Dummy", "--fixed-fps", "90", "--script", "peer_godot.gd"]
        return _run(command, folder, scenes, drawn, settings)


def environment(*, drawn: bool) -> dict[str, str]:
    return {**os.environ, "GALLIUM_NOOP": "0" if drawn else "1"}


def _run(
    command: list[str],
    folder: Path,
    scenes: Sequence[Mapping[str, object]],
    drawn: bool,
    settings: dict[str, str],
) -> list[dict[str, Any]]:
    frames = _PICTURE_FRAMES if drawn else _TIMED_FRAMES
    job = {"side": _SIDE, "frames": frames, "scenes": [{"picture": None, **scene} for scene in scenes]}
    (folder / "job.json").write_text(json.dumps(job))
    done = subprocess.run(
        command,
        cwd=folder,
        env=environment(drawn=drawn) | settings,
        capture_output=True,
        text=True,
        timeout=_PATIENCE,
    )
    answers = [json.loads(line) for line in done.stdout.splitlines() if line.startswith('{"')]
    if len(answers) != len(scenes):
        raise SystemExit(f"{' '.join(command)} failed with status {done.returncode}:\n{done.stderr[-2000:]}")
    return answers


def _import_into_godot(folder: Path, settings: dict[str, str]) -> None:
    """Only its editor imports. That needs a rasteriser, and cannot be told to quit when it has finished."""

    def imported() -> bool:
        return all(
            any(
                done.stat().st_mtime >= file.stat().st_mtime
                for done in folder.glob(f".import/{file.name}-*.md5")
            )
            for file in folder.glob("*.glb")
        )

    if imported():
        return
    shutil.rmtree(folder / ".import", ignore_errors=True)
    (folder / "project.godot").write_text(_GODOT_PROJECT)
    command, until = ["godot3", "--audio-driver", "Dummy", "--editor"], time.monotonic() + _PATIENCE
    with (
        (folder / "import.log").open("w") as log,
        _running(
            command, cwd=folder, env=environment(drawn=True) | settings, stdout=log, stderr=log
        ) as editor,
    ):
        while not imported():
            if editor.poll() is not None or time.monotonic() > until:
                raise SystemExit(f"Godot did not import the models. See {log.name}.")
            time.sleep(0.5)


@contextmanager
def _running(command: list[str], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
