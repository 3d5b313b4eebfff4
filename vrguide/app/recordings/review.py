"""Whether each of a site's recordings says its text, and which lines have none."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from vrguide.app.console import announce, progress
from vrguide.app.recordings.parts import Part
from vrguide.app.recordings.shelf import Shelf, shelf_of
from vrguide.app.scripts import read_scripts
from vrguide.site.problems import Problem
from vrguide.site.site import Site
from vrguide.utterance import Recording, Utterance
from vrguide.visit.repertoire import line_for
from vrguide_devices.speech.service import SpeechService


def heard(site: Site, part: Part, path: Path, speech: SpeechService) -> Utterance:
    """The whole recording, aligned. It is the same line that a visit cuts up, and so is cached for that."""
    line = line_for(site, part.language, part.actor, part.text)
    speech.request([replace(line, recording=Recording(str(path)))])
    return speech.collect(wait=True)[0]


def recording_problems(site: Site) -> Iterator[Problem]:
    """Those that finding the site does not bring up."""
    shelf = shelf_of(site, read_scripts(site))
    yield from shelf.strays
    with SpeechService(announce) as speech:
        yield from faults(site, shelf, speech).values()


def faults(site: Site, shelf: Shelf, speech: SpeechService) -> dict[Part, Problem]:
    found: dict[Part, Problem] = {}
    if not (files := shelf.playable()):
        return found
    with progress("Listening to the recordings") as report:
        for count, (part, path) in enumerate(files.items()):
            report(path.name, count / len(files))
            if problem := heard(site, part, path, speech).problem:
                cause, _, remedy = problem.removeprefix(f"{path}: ").partition(". ")
                found[part] = Problem(
                    str(path), cause, remedy, "warning" if part in shelf.trusted else "error"
                )
    return found


def survey(site: Site, shelf: Shelf, parts: list[Part], speech: SpeechService) -> dict[str, Any]:
    """The JSON of `vrguide recordings`."""
    chosen = set(parts)
    troubles = {part: problem for part, problem in shelf.stale.items() if part in chosen}
    troubles |= faults(site, replace(shelf, parts=parts), speech)

    def row(part: Part) -> dict[str, str]:
        path = shelf.files[part][0] if part in shelf.files else shelf.folder / f"{part.stem}.wav"
        is_faulty = part in troubles and part not in shelf.trusted
        state = "faulty" if is_faulty else "recorded" if part in shelf.files else "missing"
        return {
            "id": part.name,
            "language": part.language,
            "kind": part.kind,
            "character": part.actor,
            "state": "stale" if part in shelf.stale else state,
            "file": str(path),
            "text": part.text,
        }

    rows = [row(part) for part in parts]
    return {
        "version": 1,
        "folder": str(shelf.folder),
        "recorded": [each for each in rows if each["state"] == "recorded"],
        "missing": [each for each in rows if each["state"] != "recorded"],
        "problems": [problem.as_row() for problem in (*troubles.values(), *shelf.strays)],
    }
