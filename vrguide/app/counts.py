"""A kiosk's anonymous counts: totals for each day, in a file for each month. No single visit is kept."""

import csv
import datetime
import json
import re
import uuid
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from vrguide.app.console import announce
from vrguide.app.outputs import writing
from vrguide.cache import replacing
from vrguide.errors import InputError
from vrguide.files import decode, read_bytes
from vrguide.foyer.tally import Count
from vrguide.site.site import Site
from vrguide_calibration.profiles import config_folder

FORMAT, VERSION = "vrguide-counts", 1
_MOST_BYTES = 5_000_000  # a month of a site with 200 features takes a twentieth of it
_DAY, _NAME = re.compile(r"\d{4}-\d\d-\d\d"), re.compile(r"\w[^\x00-\x1f]*")
_FIRST = ("visits", "seconds", "restarts")

Days = dict[str, Counter[str]]


def counts_folder(site: Site) -> Path:
    """By the site's name, so that counts carry on when its folder is moved or replaced."""
    return config_folder() / "counts" / (re.sub(r"\W+", "-", site.name.casefold()).strip("-")[:60] or "site")


def add(folder: Path, counts: Mapping[str, int], day: datetime.date | None = None) -> None:
    """A failure is announced and no more: counting must never stop a visit."""
    day = day or datetime.date.today()
    file = folder / f"{day:%Y-%m}.json"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        days = _read_or_set_aside(file)
        days.setdefault(day.isoformat(), Counter()).update(counts)
        with replacing(file) as draft:
            document = {"format": FORMAT, "version": VERSION, "days": days}
            draft.write_text(json.dumps(document, indent=1, sort_keys=True), encoding="utf-8")
    except OSError as error:
        announce(f"{file}: the counts cannot be saved ({error.strerror}). Make room, or check your rights.")


@contextmanager
def counting(folder: Path) -> Iterator[Count]:
    """Saves on a thread, since a frame must not wait for a disk."""
    with ThreadPoolExecutor(1, "counts") as clerk:

        def count(counts: Mapping[str, int]) -> None:
            clerk.submit(add, folder, counts)

        yield count


def read(folder: Path) -> Days:
    """All days, oldest first."""
    files = sorted(folder.glob("[0-9][0-9][0-9][0-9]-[0-9][0-9].json"))
    return dict(sorted((day, counts) for file in files for day, counts in _read(file).items()))


def total(days: Days) -> dict[str, int]:
    summed = sum(days.values(), Counter[str]())
    return {name: summed[name] for name in (*_FIRST, *sorted(summed.keys() - _FIRST))}


def write_table(days: Days, path: Path) -> None:
    columns = list(total(days))
    with writing(path), replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        rows = ([day, *(counts[name] for name in columns)] for day, counts in days.items())
        csv.writer(file).writerows([["day", *columns], *rows])


def _read_or_set_aside(file: Path) -> Days:
    try:
        return _read(file) if file.exists() else {}
    except InputError as error:
        kept = file.rename(file.with_name(f"{file.stem}-unread-{uuid.uuid4().hex[:6]}.json"))
        announce(f"{file}: {error.cause}. It is kept as {kept.name}, and the month begins anew.")
        return {}


def _read(file: Path) -> Days:
    damaged = InputError(file, "these counts are damaged", "Restore the file, or move it out of the folder.")
    try:
        document = json.loads(decode(read_bytes(file, _MOST_BYTES)))
    except (ValueError, RecursionError):
        raise damaged from None
    match document:
        case {"format": "vrguide-counts", "version": int(version)} if version > VERSION:
            raise InputError(file, f"these counts have version {version}", "Upgrade vrguide.")
        case {"format": "vrguide-counts", "version": 1, "days": dict(days)} if all(map(_fits, days.items())):
            return {day: Counter(counts) for day, counts in days.items()}
    raise damaged


def _fits(entry: tuple[str, object]) -> bool:
    day, counts = entry
    return (
        bool(_DAY.fullmatch(day))
        and isinstance(counts, dict)
        and all(_NAME.fullmatch(name) and type(n) is int and n >= 0 for name, n in counts.items())
    )
