"""Visitors use a kiosk for a simulated day. The status is 1 if anything that the process holds has grown."""

import argparse
import json
import os
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from benchmarks.day.booth import Booth
from benchmarks.day.gauges import ALLOWED_GROWTH, FEWEST_READINGS, Holdings, holdings, trends
from benchmarks.day.public import Public
from vrguide.app.console import announce
from vrguide.app.hosting import House
from vrguide.app.loading import choose
from vrguide.errors import UserError

_READINGS = 100  # in a day
_DUTIFUL_EVERY = 50  # visitors; such a one hears the whole tour, if the day is long enough
_LONGEST_STAY, _SHORTEST_STAY = 1800.0, 10.0  # seconds
_TURNOVER = 20.0  # seconds that a visit spends in menus and at its end
# OpenAL Soft then plays every source, but its filters no longer take half of the time.
_PLAIN_MIXING = "hrtf-mode = ambi1\nhrtf-size = 8\noutput-limiter = false\nexcludefx = eaxreverb,reverb\n"
_NEEDED = ("frames_drawn", "frames_with_sound", "sentences", "stories")


def spend_day(booth: Booth, visits: int, seconds: float, seed: int) -> Iterator[Holdings]:
    """Until both are reached. It is read between two visitors, when the kiosk should be as it was."""
    public, chance = Public(booth.foyer, seed), random.Random(seed)
    while (done := booth.work["visits"]) < visits or booth.time < seconds:
        left, dutiful = seconds - booth.time, done % _DUTIFUL_EVERY == 0
        share = left / max(visits - done, 1) - _TURNOVER
        stay = min(left / 4, _LONGEST_STAY) if dutiful else share * chance.uniform(0.2, 1.8)
        for _ in booth.admit(public.visit(max(stay, _SHORTEST_STAY), dutiful=dutiful)):
            pass
        if (done + 1) % max(visits // _READINGS, 1) == 0:
            yield holdings()


def main() -> int:
    asked = _arguments()
    os.environ.setdefault("VRGUIDE_VOICE", "espeak")
    os.environ.setdefault("VRGUIDE_QUESTIONS", "keywords")
    programme = choose(asked.site, None, None)
    premises = programme.load()
    house, readings = House(programme, premises), []
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="vrguide-")))
        # The day's counts are nobody's, and with no speech in the cache its worker has work to do.
        os.environ.update(VRGUIDE_CONFIG=str(scratch / "config"), VRGUIDE_CACHE=str(scratch / "cache"))
        (mixing := scratch / "alsoft.conf").write_text(_PLAIN_MIXING)
        os.environ.setdefault("ALSOFT_CONF", str(mixing))
        booth = Booth(programme, premises, house, stack)
        for reading in spend_day(booth, asked.visits, asked.hours * 3600, asked.seed):
            readings.append(reading)
            when = {"visits": booth.work["visits"], "hours": round(booth.time / 3600, 2)}
            print(json.dumps(when | {"cpu_s": round(time.process_time()), **reading}), file=sys.stderr)
    found, work = trends(readings), {"hours": round(booth.time / 3600, 2), **booth.work}
    idle = [kind for kind in (*_NEEDED, *["scripts"] * bool(premises.venue.scripts)) if not work.get(kind)]
    if asked.json:
        rows = [asdict(trend) | {"flat": trend.flat} for trend in found]
        print(json.dumps({"version": 1, "work": work, "gauges": rows}, indent=1))
    else:
        print(", ".join(f"{amount:g} {kind.replace('_', ' ')}" for kind, amount in work.items()))
        print(f"{'':23} {'2nd quarter':>12} {'last quarter':>12} {'may grow':>9} {'most':>10}")
        for t in found:
            figures = f"{t.early:12.0f} {t.late:12.0f} {ALLOWED_GROWTH[t.gauge]:9.0f} {t.most:10.0f}"
            print(f"{'flat' if t.flat else 'GREW'} {t.gauge:18} {figures}")
    if idle:
        announce(f"The day had no {', '.join(idle)}, so it proves too little. Make it longer.")
    return 0 if all(trend.flat for trend in found) and not idle else 1


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/endure", description=__doc__)
    parser.add_argument("--site", help="default: the sample site")
    parser.add_argument("--visits", type=int, default=500, help="at least so many (default: 500)")
    parser.add_argument("--hours", type=float, default=12.0, help="at least so many (default: 12)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--json", action="store_true", help="print JSON only")
    asked = parser.parse_args()
    if asked.visits < FEWEST_READINGS or not 0 <= asked.hours <= 1000:
        parser.error(f"give at least {FEWEST_READINGS} visits, and 0 to 1000 hours")
    if sys.platform != "linux":
        parser.error("it reads /proc, and so needs Linux")
    return asked


if __name__ == "__main__":
    try:
        sys.exit(main())
    except UserError as error:
        announce(str(error))
        sys.exit(2)
