"""Run by scripts/fuzz, with its working folder, a reader, the seconds, and folders of files to start from.

A reader's module has LONGEST (bytes of an input), `seeds(folder)`, `changed(data, chance)` and
`exercise(data, folder)`, which raises at any fault. The folder is its own, for files.
"""

import importlib
import os
import random
import resource
import signal
import sys
import time
import traceback
from pathlib import Path

import atheris
import numpy as np

WATCHED = {
    "bml": "vrguide.bml.readers",
    "bvh": "vrguide.assets.bvh",
    "gltf": "vrguide.assets",
    "nmea": "vrguide_devices.sensors",
    "site": "vrguide.site",
}
HANG_SECONDS = 10  # of CPU, like the run's length, so that a busy machine changes neither
MOST_MEMORY = 6 * 2**30


class Hang(BaseException):
    pass


class Run:
    """Goes on after a fault, and keeps the first input for each line that raises."""

    def __init__(self, reader, work, seconds):
        self.reader, self.work, self.seconds = reader, work, seconds
        self.executions, self.faults, self.began = 0, set(), time.process_time()

    def __call__(self, data):
        self.executions += 1
        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        try:
            with np.errstate(all="raise", under="ignore"):
                self.reader.exercise(data, self.work / "files")
        except (Exception, Hang) as error:
            self.keep(data, error)
        signal.setitimer(signal.ITIMER_PROF, 0)
        if time.process_time() - self.began > self.seconds:
            self.end()

    def keep(self, data, error):
        frames = traceback.extract_tb(error.__traceback__)
        last = next((frame for frame in reversed(frames) if "/vrguide" in frame.filename), frames[-1])
        name = f"fault-{type(error).__name__}-{Path(last.filename).stem}-{last.lineno}"
        if name not in self.faults:
            self.faults.add(name)
            (self.work / name).write_bytes(data)
            traceback.print_exception(error, limit=-4)
            print(f"Kept as {self.work / name}", file=sys.stderr)

    def end(self, *_):
        spent = time.process_time() - self.began
        print(f"{self.work.name}: {self.executions} executions in {spent:.0f} s, {len(self.faults)} faults")
        sys.stdout.flush()
        os._exit(bool(self.faults))  # libFuzzer's loop never returns

    def mutate(self, data, most, seed):
        """Most changes keep the file's syntax, which few changes of bytes do."""
        chance = random.Random(seed)
        changed = self.reader.changed(data, chance) if chance.random() < 0.7 else None
        return changed[:most] if changed else atheris.Mutate(data, most)


def hang(*_):
    raise Hang


def main(work, name, seconds, *folders):
    with atheris.instrument_imports(include=["vrguide.files", WATCHED[name]]):
        reader = importlib.import_module(f"tests.fuzzing.{name}")
    work = Path(work) / name
    for folder in ("corpus", "files"):
        (work / folder).mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(reader.seeds(work / "files")):
        (work / "corpus" / f"seed-{number}").write_bytes(seed)
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    run = Run(reader, work, float(seconds))
    signal.signal(signal.SIGPROF, hang)
    signal.signal(signal.SIGTERM, run.end)
    options = [f"-max_len={reader.LONGEST}", "-len_control=0", "-timeout=600", "-rss_limit_mb=0"]
    arguments = [sys.argv[0], *options, f"-artifact_prefix={work}/", str(work / "corpus"), *folders]
    atheris.Setup(arguments, run, custom_mutator=run.mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
