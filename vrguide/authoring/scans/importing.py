"""Runs an import in a process of its own, since a damaged file can crash the libraries that read it."""

import os
import pickle
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from vrguide.authoring.scans.job import Imported, Options, Progress
from vrguide.errors import InputError


def import_scan(
    source: Path, target: Path, options: Options | None = None, progress: Progress | None = None
) -> Imported:
    """Writes `source` to `target` as one .glb in site metres. If it fails, `target` is left as it was."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".import-", dir=target.parent) as scratch:
            made = Path(scratch).absolute() / "scan.glb"
            imported = _run_worker(source, made, options or Options(), progress)
            made.replace(target)
    except OSError as error:
        raise InputError(
            target, f"cannot be written ({error.strerror})", "Choose a folder that you may write to."
        ) from error
    return imported


def _run_worker(source: Path, made: Path, options: Options, progress: Progress | None) -> Imported:
    command = [sys.executable, "-P", "-m", "vrguide.authoring.scans.worker"]
    with (
        (made.parent / "log").open("w+", errors="replace") as log,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log) as worker,
    ):
        assert worker.stdin
        assert worker.stdout
        try:
            with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
                pickle.dump((source, made, options), worker.stdin)
                worker.stdin.flush()
                while isinstance(message := pickle.load(worker.stdout), tuple):
                    if progress:
                        progress(*message)
                if isinstance(message, Imported):
                    return message
                raise message
        finally:
            worker.kill()
        log.seek(max(0, log.seek(0, os.SEEK_END) - 2000))
        last_words = "".join(f" ({line[:200]})" for line in log.read().strip().splitlines()[-1:])
    raise InputError(
        source,
        f"the import stopped{last_words}; the file is damaged, or needs more memory than there is",
        "Export the model again as .glb or .obj, with fewer triangles if it is very large.",
    )
