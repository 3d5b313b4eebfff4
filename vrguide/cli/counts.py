"""`vrguide counts`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from vrguide.cli import options


def counts(
    site: options.Site = None,
    out: Annotated[Path | None, Option(help="Save a row for each day to this .csv file.")] = None,
    as_json: options.Json = False,
) -> None:
    """Show how many visits a kiosk has had."""
    from vrguide.app import counts, loading

    folder = counts.counts_folder(loading.find_site(site)[0])
    days = counts.read(folder)
    total = counts.total(days)
    if out:
        counts.write_table(days, out)
    if as_json:
        print(json.dumps({"version": counts.VERSION, "folder": str(folder), "total": total, "days": days}))
    elif days:
        print(f"From {min(days)} to {max(days)}, kept in {folder}")
        print(*(f"{number:9}  {name}" for name, number in total.items()), sep="\n")
    else:
        print(f"Nothing has been counted in {folder}. Visits count under: vrguide run --kiosk")
