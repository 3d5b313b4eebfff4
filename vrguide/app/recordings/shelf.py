"""Which file in a site's folder of recordings holds which part."""

import difflib
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest
from pathlib import Path

from vrguide.app.recordings.parts import Part, parts_of, words_of
from vrguide.bml.reading import Reading
from vrguide.errors import InputError
from vrguide.files import decode, is_inside, read_bytes
from vrguide.site.problems import Problem
from vrguide.site.site import Site
from vrguide.site.story import marked_words
from vrguide.speech.languages import base_language
from vrguide.utterance import Recording

REPLACED = "replaced"  # the folder that earlier takes are moved to
TRANSCRIPT = ".txt"
MOST_FILES = 20_000
# Where a part has several files, the first of these is played.
_SOUNDS = (
    ".wav", ".flac", ".aiff", ".aif", ".caf", ".au", ".m4a", ".ogg", ".oga", ".opus", ".mp3", ".aac", ".mp4",
    ".webm", ".wma",
)  # fmt: skip
_LITTER = ("thumbs.db", "desktop.ini")
_ALSO_CALLED = {"en": ("eng", "english"), "nb": ("no", "nor", "nob", "norsk", "norwegian")}
_MOST_TRANSCRIPT_BYTES = 1_000_000


@dataclass(slots=True)
class Shelf:
    folder: Path
    parts: list[Part]
    files: dict[Part, list[Path]] = field(default_factory=dict)  # the first is played
    stale: dict[Part, Problem] = field(default_factory=dict)
    trusted: set[Part] = field(default_factory=set)
    strays: list[Problem] = field(default_factory=list)

    def playable(self) -> dict[Part, Path]:
        return {
            part: self.files[part][0] for part in self.parts if part in self.files and part not in self.stale
        }


def shelf_of(site: Site, scripts: Mapping[str, Reading]) -> Shelf:
    """Opens no sound file."""
    shelf = Shelf(site.locate(site.recordings.folder).absolute(), parts_of(site, scripts))
    paths = list(islice(_files(shelf.folder), MOST_FILES + 1))
    if len(paths) > MOST_FILES:
        raise InputError(
            shelf.folder, f"there are more than {MOST_FILES} files", "Move out what is not used."
        )
    names = _names_ever(shelf.parts, site) if paths else {}
    transcripts = {}
    for path in paths:
        words = words_of(str(path.relative_to(shelf.folder).with_suffix("")))
        unnumbered = words_of(str(path.parent.relative_to(shelf.folder) / path.stem.lstrip("0123456789")))
        part, suffix = names.get(words) or names.get(unnumbered), path.suffix.casefold()
        if not is_inside(path, site.file.parent):
            shelf.strays.append(_stray(path, "it leads outside the site's folder", "Copy the file here."))
        elif suffix == TRANSCRIPT:
            transcripts[part] = path
        elif suffix not in _SOUNDS:
            remedy = "Save sound as WAV, FLAC, Ogg, MP3 or M4A. Its words belong in the site's texts."
            shelf.strays += [] if suffix == ".bml" else [_stray(path, "it is no sound file", remedy)]
        elif part is None:
            shelf.strays.append(_stray(path, "no line has this name", _nearest(path, shelf)))
        else:
            shelf.files.setdefault(part, []).append(path)
    for part, files in shelf.files.items():
        files.sort(key=lambda path: _SOUNDS.index(path.suffix.casefold()))
        shelf.strays += [_stray(twin, f"{files[0].name} is the same line", "Keep one.") for twin in files[1:]]
        called = (files[0].name, files[0].relative_to(shelf.folder).as_posix(), part.stem)
        if any(name.casefold() in site.recordings.trusted for name in called):
            shelf.trusted.add(part)
        elif part in transcripts and (problem := _staleness(part, files[0], transcripts[part])):
            shelf.stale[part] = problem
    return shelf


def with_recordings(site: Site, scripts: Mapping[str, Reading]) -> tuple[Site, list[Problem]]:
    """The site, knowing where in which file each recorded sentence lies."""
    if not site.locate(site.recordings.folder).is_dir():
        return site, []
    shelf = shelf_of(site, scripts)
    found: dict[tuple[str, str, str], Recording] = {}
    for part, path in shelf.playable().items():
        first, whole = 0, Recording(str(path), whole=part.text, trusted=part in shelf.trusted)
        for text in part.lines:
            found.setdefault((part.actor, part.language, text), replace(whole, first_word=first))
            first += len(text.split())
    return replace(site, recordings=replace(site.recordings, found=found)), list(shelf.stale.values())


def _files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] not in "._" and name.casefold() != REPLACED)
        kept = (name for name in sorted(names) if name[0] not in ".~" and name.casefold() not in _LITTER)
        yield from (path for name in kept if (path := Path(parent, name)).is_file())


def _names_ever(parts: Sequence[Part], site: Site) -> dict[tuple[str, ...], Part]:
    """Also under an id that a feature had earlier, unless something else has that now."""
    earlier = {}
    for part in parts:
        owner, dot, rest = part.name.partition(".")
        for old in site.recordings.formerly.get(owner, ()):
            earlier[replace(part, name=old + dot + rest)] = part
    names = {words: earlier[part] for words, part in _names([*earlier], site.languages[0]).items()}
    return names | _names(parts, site.languages[0])


def _names(parts: Sequence[Part], first_language: str) -> dict[tuple[str, ...], Part]:
    """By the words of a file's path. The language may come first or last, or for the first, be left out."""
    names = {words_of(part.stem): part for part in parts}
    for part in parts:
        base, name = base_language(part.language), words_of(part.name)
        for code in map(words_of, (part.language, base, *_ALSO_CALLED.get(base, ()))):
            for words in (name + code, code + name, code + name + code):
                names.setdefault(words, part)
        if part.language == first_language:
            names.setdefault(name, part)
    return names


def _stray(path: Path, cause: str, remedy: str) -> Problem:
    return Problem(str(path), f"{cause}, so it is not played", remedy, "warning")


def _nearest(path: Path, shelf: Shelf) -> str:
    stems = [part.stem for part in shelf.parts] if len(shelf.strays) < 100 else []  # each search is slow
    close = difflib.get_close_matches(path.stem.casefold(), stems, 1)
    guess = f'Did you mean "{close[0]}{path.suffix}"? ' if close else ""
    return f"{guess}`vrguide recordings` lists the names."


def _staleness(part: Part, sound: Path, transcript: Path) -> Problem | None:
    try:
        read = words_of(" ".join(marked_words(decode(read_bytes(transcript, _MOST_TRANSCRIPT_BYTES)))[0]))
    except InputError as error:
        return Problem.of(error)
    now = words_of(part.text)
    if read == now:
        return None
    at = max(next(at for at, (old, new) in enumerate(zip_longest(read, now)) if old != new) - 2, 0)
    was, has = (" ".join(words[at : at + 6]) for words in (read, now))
    return Problem(
        str(sound),
        f'the text has changed since it was recorded ("{was}" is now "{has}"), so it is synthesised',
        f"Record it again, or if the recording will do, delete {transcript.name}.",
    )
