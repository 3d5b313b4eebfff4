"""`vrguide recordings --record`: the curator reads each line aloud, and keeps the takes that she likes."""

import os
import sys
import textwrap
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vrguide.app.console import announce
from vrguide.app.outputs import check_writable, writing
from vrguide.app.recordings.parts import Part
from vrguide.app.recordings.review import heard
from vrguide.app.recordings.shelf import REPLACED, TRANSCRIPT, Shelf
from vrguide.errors import DeviceError
from vrguide.files import find_file
from vrguide.site.site import Site
from vrguide_devices.audio.microphone import Microphone
from vrguide_devices.audio.outputs import play_aloud
from vrguide_devices.speech.service import SpeechService
from vrguide_devices.video import WaveFile

RATE = 48_000
_LONGEST_TAKE = 599.0  # seconds
_SPARE_TIME, _TIME_A_LETTER = 10.0, 0.2  # three times what a reader needs
_SHORTEST_TAKE = 0.3
_FAINT = 0.01  # of full scale, at the peak
_MOST_CLIPPED = 0.001  # of the samples
_METER_WIDTH, _METER_INTERVAL = 30, 0.05


def record(site: Site, shelf: Shelf, parts: list[Part], speech: SpeechService) -> int:
    """How many takes were kept. Each is saved at once, so the work can be left at any point."""
    kept, draft = 0, shelf.folder / f".take-{os.getpid()}.wav"
    with Microphone() as microphone:
        announce(f"Recording from {microphone.name}.")
    with writing(shelf.folder):
        shelf.folder.mkdir(exist_ok=True)
    check_writable(draft)
    try:
        for number, part in enumerate(parts, 1):
            speaker = site.title(part.actor, part.language)
            _tell(f"\n{number} of {len(parts)}: {part.stem}, said by {speaker}\n")
            _tell(*(textwrap.fill(f"  {line}", 90, subsequent_indent="    ") for line in part.lines))
            choice = _ask("\nEnter to record, s to skip, q to quit: ", "sq")
            while choice in ("", "r"):
                choice = _verdict(site, part, _take(part), draft, speech)
            if choice == "k":
                keep(draft, part, shelf)
                kept += 1
            elif choice == "q":
                break
    finally:
        draft.unlink(missing_ok=True)
    return kept


def keep(take: Path, part: Part, shelf: Shelf) -> None:
    """Earlier recordings of the part are moved aside, never overwritten."""
    path = shelf.folder / f"{part.stem}.wav"
    with writing(path):
        for old in shelf.files.get(part, []):
            for file in filter(Path.exists, (old, find_file(old.parent, old.stem + TRANSCRIPT))):
                (shelf.folder / REPLACED).mkdir(exist_ok=True)
                names = (shelf.folder / REPLACED / f"{part.stem}.{n}{file.suffix}" for n in count(1))
                file.rename(next(name for name in names if not name.exists()))
        take.replace(path)
        path.with_suffix(TRANSCRIPT).write_text("\n".join(part.lines) + "\n", encoding="utf-8")


def flaw(samples: NDArray[np.int16]) -> str:
    """What is plainly wrong with a take, or nothing."""
    levels = np.abs(samples / 32768)
    if len(samples) < _SHORTEST_TAKE * RATE:
        return "The take is too short. Press Enter only when you have finished reading."
    if levels.max() < _FAINT:
        return (
            "Almost nothing was heard. See that the right microphone is the system's default, and not muted."
        )
    if np.mean(levels > 0.99) > _MOST_CLIPPED:
        return "The take is so loud that it distorts. Move back, or turn the microphone down."
    return ""


def _take(part: Part) -> NDArray[np.int16]:
    longest = min(_SPARE_TIME + _TIME_A_LETTER * len(part.text), _LONGEST_TAKE)
    with Microphone(RATE, longest) as microphone:
        microphone.start()
        with _meter(microphone):
            _ask("Read now, and press Enter when you have finished.\n", "")
        return microphone.stop()


def _verdict(site: Site, part: Part, samples: NDArray[np.int16], draft: Path, speech: SpeechService) -> str:
    """Hers on a take, which is left in `draft`: k, r, s or q."""
    with WaveFile(draft, RATE, channels=1) as file:
        file.add_sound(samples[:, None] / 32768)
    utterance = heard(site, part, draft, speech)
    trouble = flaw(samples) or utterance.problem.removeprefix(f"{draft}: ")
    _tell(trouble or f"That matches the text: {utterance.duration:.1f} s.")
    usual = "Enter to record again, k to keep" if trouble else "Enter to keep, r to record again"
    while (choice := _ask(f"{usual}, p to play, s to skip, q to quit: ", "krpsq")) == "p":
        try:
            play_aloud(utterance)
        except DeviceError as error:
            announce(str(error))
    return choice or ("r" if trouble else "k")


@contextmanager
def _meter(microphone: Microphone) -> Iterator[None]:
    done = threading.Event()

    def show() -> None:
        while not done.wait(_METER_INTERVAL):
            bar = "#" * round(microphone.poll() * _METER_WIDTH)
            state = "full: press Enter" if microphone.full else f"{microphone.seconds:5.1f} s"
            if sys.stderr.isatty():
                print(f"\r[{bar:<{_METER_WIDTH}}] {state} ", end="", file=sys.stderr, flush=True)

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _tell(*lines: str) -> None:
    print(*lines, sep="\n", file=sys.stderr, flush=True)


def _ask(question: str, letters: str) -> str:
    """One of the letters, or nothing for Enter alone. The end of the input is q."""
    while True:
        print(question, end="", file=sys.stderr, flush=True)
        if not (answer := sys.stdin.readline()):
            return "q"
        if (letter := answer.strip().casefold()[:1]) in letters or not letters:
            return letter
