"""A kiosk's anonymous counts: totals for each day, in a file for each month. No single visit is kept."""

import csv
import datetime
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from vrguide.app.console import announce
from vrguide.app.logbook import Logbook
from vrguide.app.outputs import writing
from vrguide.cache import replacing
from vrguide.foyer.tally import Count
from vrguide.site.site import Site
from vrguide_calibration.profiles import config_folder

FORMAT, VERSION = "vrguide-counts", 1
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

    def added(days: dict[str, dict[str, int]]) -> dict[str, dict[str, int]]:
        summed = Counter(days.get(day.isoformat()))
        summed.update(counts)
        return dict(sorted({**days, day.isoformat(): dict(sorted(summed.items()))}.items()))

    try:
        _MONTH.revise(file, added)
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
    days = {day: Counter(counts) for file in files for day, counts in _MONTH.read(file).items()}
    return dict(sorted(days.items()))


def total(days: Days) -> dict[str, int]:
    summed = sum(days.values(), Counter[str]())
    return {name: summed[name] for name in (*_FIRST, *sorted(summed.keys() - _FIRST))}


def write_table(days: Days, path: Path) -> None:
    columns = list(total(days))
    with writing(path), replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        rows = ([day, *(counts[name] for name in columns)] for day, counts in days.items())
        csv.writer(file).writerows([["day", *columns], *rows])


def _fits(entry: tuple[str, object]) -> bool:
    day, counts = entry
    return (
        bool(_DAY.fullmatch(day))
        and isinstance(counts, dict)
        and all(_NAME.fullmatch(name) and type(n) is int and n >= 0 for name, n in counts.items())
    )


_MONTH: Logbook[dict[str, dict[str, int]]] = Logbook(
    format=FORMAT,
    version=VERSION,
    key="days",
    empty=dict,
    fits=lambda days: isinstance(days, dict) and all(map(_fits, days.items())),
    most_bytes=5_000_000,  # a month of a site with 200 features takes a twentieth of it
    noun="counts",
    whole="month",
    remedy="Restore the file, or move it out of the folder.",
)
